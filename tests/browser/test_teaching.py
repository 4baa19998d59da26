import csv
import io
import json
from xml.etree import ElementTree

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

import lvqdash
from lvqdash.export.report import as_html
from lvqdash.export.table import as_csv
from lvqdash.scenario import read_scenario
from tests.support import scenario, scenario_of_link


def drawn(visitor):
    return visitor.page.evaluate("probe.all('.js-plotly-plot').map((plot) => plot.id.slice(5))")


def test_the_gallery_fills_in_as_it_comes_into_view_and_opens_a_figure_live(visit):
    visitor = visit("/gallery")
    assert 0 < len(drawn(visitor)) <= 6
    visitor.page.get_by_role("link", name="A continuous transition").click()
    visitor.until("() => document.querySelector('#plot-phases-03-b .main-svg')").settle()
    assert "online-09-a" not in drawn(visitor)
    visitor.click("Open live: Figure 3 (equilibrium): (b) Mean cost", "link")
    assert (visitor.page.title(), visitor.box("Prior p₁").input_value()) == ("Equilibrium · lvqdash", "0.8")
    visitor.page.go_back()
    expect(visitor.settle().page.locator("#plot-phases-03-b .main-svg").first).to_be_in_viewport()
    visitor.click("Dark theme")
    assert visitor.plot("phases-03-b", "plot.layout.paper_bgcolor") == "#181d27"


def test_a_lesson_asks_before_it_answers(visit):
    visitor = visit("/lessons")
    visitor.page.get_by_role("link", name="Clusters in high dimensions").click()
    visitor.settle().click("Next step", "link")
    assert (visitor.page.get_by_role("slider").count(), visitor.page.locator(".answer").count()) == (2, 0)
    assert visitor.click("It falls").text(".answer").startswith("Not quite. The answer: It rises")
    assert round(dict(visitor.type("Separation ℓ", 1).traces("curve"))["best linear decision"][-1], 3) == 0.240
    visitor.page.reload()
    expect(visitor.settle().page.get_by_role("button", name="It falls")).to_have_attribute("aria-pressed", "true")
    assert scenario_of_link(visitor.click("Open with all controls").link).clusters[0].ell == 1


def test_share_gives_a_task_its_qr_code_and_an_iframe(visit, server):
    visitor = visit().type("Window δ", 2).click("Share")
    visitor.box("Title").fill("<b>Week_3</b> & more")
    visitor.box("Question").fill("Lower, or higher?")
    visitor.page.get_by_role("checkbox", name="Hide the numbers").check()
    visitor.page.get_by_text("Embed in a web page").click()
    visitor.page.locator("#share").get_by_label("Prototypes among the data").uncheck()
    visitor.page.wait_for_timeout(400)
    link, snippet = (visitor.settle().box(name).input_value() for name in ("Link", "Iframe snippet"))
    code = Image.open(io.BytesIO(visitor.page.locator("#share-code").screenshot()))
    assert zxingcpp.read_barcode(code).text == link

    student = visit(link.removeprefix(server.url))
    assert student.text(".banner").startswith("<b>Week_3</b> & more\n\nLower, or higher?")
    assert "0.2" not in student.text(".results")
    assert "wrong after" in student.click("Show the numbers").text(".headline")

    student.page.goto(f"{server.url}/healthz")
    student.page.evaluate("(snippet) => (document.body.innerHTML = snippet)", snippet)
    frame = student.page.frame_locator("iframe")
    expect(frame.locator(".js-plotly-plot")).to_have_count(1, timeout=60_000)
    expect(frame.get_by_role("slider")).to_have_count(2)
    expect(frame.get_by_role("navigation")).to_be_hidden()
    assert frame.get_by_role("textbox", name="Window δ").input_value() == "2"


def test_exports_have_their_size_and_carry_their_scenario(visit):
    visitor = visit(dark=True).click("Export")
    shown, width = scenario_of_link(visitor.link), visitor.box("Width in mm")
    width.fill("85")
    visitor.box("Type size in pt").fill("7,5")
    svg = ElementTree.fromstring(visitor.download("SVG"))
    assert float(svg.get("width").removesuffix("mm")) == pytest.approx(85, abs=0.2)
    assert {"font-size: 10px" in text.get("style") for text in svg.findall(".//{*}text")} == {True}
    png = Image.open(io.BytesIO(visitor.download("PNG")))
    assert png.width / png.info["dpi"][0] * 25.4 == pytest.approx(85, abs=0.2)
    assert png.convert("RGB").getpixel((1, 1)) == (255, 255, 255)
    for origin in (svg.find("{*}metadata").text, png.info["Description"]):
        assert (
            json.loads(origin).items() >= {"lvqdash_version": lvqdash.__version__, "scenario": shown.filled()}.items()
        )
    of_page, of_command = visitor.download("CSV of the whole run").decode(), as_csv(lvqdash.run(shown))
    assert [row[:-2] for row in csv.reader(of_page.splitlines())] == list(csv.reader(of_command.splitlines()))
    assert read_scenario(json.loads(visitor.download("Scenario file"))["scenario"]) == shown
    exec(visitor.box("Python program").input_value(), names := {})
    assert names["result"].scenario == shown
    width.fill("9")
    assert visitor.click("SVG").text("#export-problem") == "Width: must be a number from 50 to 500, not '9'."


def test_a_dropped_file_opens_and_a_bad_one_changes_nothing(visit):
    visitor = visit("/lessons")
    visitor.drop("a.json", json.dumps(scenario(eta="0,25")).encode("utf-16"))
    visitor.until("() => location.hash.includes('eta=0.25')").settle()
    link = visitor.link
    visitor.drop("b.toml", b"eta = 0,5")
    expect(visitor.page.locator("#notice-text")).to_contain_text("b.toml was not opened: not valid TOML")
    assert (visitor.link, visitor.box("Learning rate η").input_value()) == (link, "0.25")


@pytest.mark.slow
def test_the_projector_has_large_type_and_thick_lines_and_is_remembered(visit):
    visitor = visit()
    sizes = "[plot.layout.font.size, plot.data[0].line.width, parseFloat(getComputedStyle(plot).fontSize)]"
    before = visitor.plot("curve", sizes)
    visitor.click("Projector").page.reload()
    assert all(now > 1.2 * then for now, then in zip(visitor.settle().plot("curve", sizes), before, strict=True))


def test_a_report_draws_itself_without_a_network(browser, tmp_path):
    (tmp_path / "report.html").write_bytes(as_html(lvqdash.run(scenario())).encode())
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator(".gtitle")).to_have_count(4, timeout=60_000)
