import csv
import io

from playwright.sync_api import expect

from lvqdash.cli import main
from tests.driver import Visitor

LESSON = """title = "=Week 3"

[[steps]]
title = "Find"
text = "Set $\\\\eta$."
plots = ["curve", "plane"]
sliders = ["view.log_time", "player"]
question = "What is the error?"
number = { of = "best_linear_error", tolerance = 0.005 }
scenario = { clusters = [{ p = 0.5 }, { p = 0.5 }], rule = "lvq1", eta = 1, alpha_max = 5 }

[[steps]]
title = "Reach"
text = "More prototypes."
plots = ["curve"]
sliders = ["K"]
question = "Bring E below −0.2."
goal = { of = "quantisation_error", below = -0.2 }
scenario = { clusters = [{ p = 0.5 }, { p = 0.5 }], rule = "vq", eta = 1, alpha_max = 5 }
"""


def test_answers_are_judged_kept_and_handed_in(visit, server):
    visitor = visit("/lessons#view.lesson=3-soft-rules", phone=True)
    assert visitor.click("Yes, as it did for LVQ1").text(".answer").startswith("Not quite. The answer: No, the curve")
    assert visitor.click("No, the curve hardly changes").text(".answer").startswith("Right.\n")
    expect(visitor.page.locator(".answer p").last).to_be_in_viewport(ratio=0.95)

    visitor.click("5", "link").type("Window δ", 2)
    assert (visitor.text("#goal"), visitor.page.locator(".answer").count()) == (
        "Now the error ε is 0.2827, or 28.27\xa0%. The goal: below 0.25.",
        0,
    )
    expect(visitor.type("Training time α", 1000).page.locator(".answer")).to_contain_text("Goal reached.")
    reached = visitor.settle().link
    assert visitor.type("Training time α", 30).text("#verdict") == "Not reached yet."

    visitor.open("/lessons#view.lesson=4-plateaus&view.step=5")
    assert visitor.type("Your number", "about 20").text("#typed-problem") == "Type one number, such as 0.25."
    assert visitor.type("Your number", "30").text(".answer").startswith("Not quite. The number: 23.")
    assert visitor.type("Your number", " 21,5").text("#verdict") == "Right."

    # Opening someone's link gives no answer of one's own.
    visitor.open("/lessons#view.lesson=3-soft-rules&view.step=2&view.guess=3").page.evaluate("sessionStorage.clear()")
    visitor.open("/lessons").page.reload()
    assert "2 of 5 answered" in visitor.settle().page.get_by_role("link", name="Mistakes and soft rules").inner_text()
    visitor.click("Your answers", "link").box("Name").fill('=Ada "L"')
    # A choice is set in the same type as a typed number.
    looks = "(all) => all.map((b) => getComputedStyle(b.firstElementChild ?? b)).map((s) => s.color + s.fontSize)"
    assert len(set(visitor.page.locator(".given > b").evaluate_all(looks))) == 1
    rows = [row for row in csv.DictReader(io.StringIO(visitor.download("Download").decode("utf-8-sig"))) if row["link"]]
    assert [(row["name"], row["step"], row["answer"], row["verdict"], row["first_answer"]) for row in rows] == [
        ('\'=Ada "L"', "1", "No, the curve hardly changes", "right", "Yes, as it did for LVQ1"),
        ('\'=Ada "L"', "5", "ε = 0.24639", "right", "ε = 0.24639"),
        ('\'=Ada "L"', "5", "21.5", "right", "30"),
    ]
    assert rows[1]["link"] == reached
    visitor.open(rows[2]["link"].removeprefix(server.url))
    assert (visitor.box("Your number").input_value(), visitor.text("#verdict")) == ("21.5", "Right.")

    visitor.open("/lessons").page.get_by_role("link", name="Mistakes and soft rules").click()
    assert visitor.settle().text("#verdict") == "Right."
    visitor.page.on("dialog", lambda asked: asked.accept())
    visitor.click("Your answers", "link").click("Clear").click("← Back to the step", "link")
    assert visitor.page.locator(".answer, .done").count() == 0


def from_disk(browser, path):
    reader = Visitor(browser, path.as_uri())
    reader.page.context.set_offline(True)
    return reader.open("")


def close(reader):
    reader.page.context.close()
    assert reader.errors == []
    assert [url for url in reader.requests if not url.startswith((reader.origin, "data:", "blob:"))] == []


def test_a_saved_page_works_from_a_disk_and_draws_what_the_live_one_does(visit, browser, tmp_path):
    visitor = visit().click("Pin this run").click("Export")
    visitor.page.get_by_text("Web page that needs no server").click()
    visitor.choose("Slider", "Prototypes K").box("Question").fill(r"Which $\eta$?")
    visitor.page.get_by_role("checkbox", name="Hide the curves too").check()
    started_and_cancelled = """() => ["start", "cancel"].map((name) => {
        document.getElementById(`saving-${name}`).click();
        return document.getElementById("saving-bar").checkVisibility();
    })"""
    assert visitor.page.evaluate(started_and_cancelled) == [True, False]
    with visitor.page.expect_download(timeout=300_000) as download:
        visitor.click("Save as HTML")
    download.value.save_as(path := tmp_path / "page.html")
    assert path.stat().st_size < 10_000_000

    reader = from_disk(browser, path)
    assert (reader.traces("curve"), reader.page.locator(".banner math").count()) == ([], 1)
    assert reader.click("I have predicted: show me").page.get_by_role("slider").count() == 2
    reader.slider("Prototypes K").press("ArrowRight")
    visitor.click("Close").type("Prototypes K", 3)
    for each in (visitor, reader):
        each.click("Dark theme").slider("Time shown").fill("300")
        each.settle()
    for part in (".summary", ".pins button:first-child", ".player"):
        assert reader.text(part) == visitor.text(part)
    for name in ("curve", "plane"):
        assert str(reader.traces(name)) == str(visitor.traces(name))
    assert reader.plot("curve", "plot.layout.paper_bgcolor") == "#181d27"
    assert reader.type("Prototypes K", "3,9").box("Prototypes K").input_value() == "4"
    reader.page.reload()
    assert reader.settle().box("Prototypes K").input_value() == "4"
    assert reader.click("Reset").box("Prototypes K").input_value() == "2"
    close(reader)


def test_a_saved_lesson_sets_homework(browser, tmp_path):
    (tmp_path / "week.toml").write_text(LESSON, "utf-8")
    assert main(["export", str(tmp_path / "week.toml"), "-o", str(tmp_path / "week.html")]) == 0
    reader = from_disk(browser, tmp_path / "week.html")
    assert reader.click("log time", "switch").plot("curve", "plot.layout.xaxis.type") == "log"
    assert reader.type("Your number", "24 %").text(".answer") == "Right. The number: 0.240."
    reader.click("Next step", "link").slider("Prototypes K").press("End")
    expect(reader.page.locator("#verdict")).to_have_text("Goal reached.")
    assert "Generalisation error" in reader.settle().click("Glossary", "link").text("main")
    assert reader.click("← Back to the step", "link").box("Prototypes K").input_value() == "5"
    rows = list(
        csv.DictReader(io.StringIO(reader.click("Your answers", "link").download("Download").decode("utf-8-sig")))
    )
    assert [(row["lesson"], row["verdict"]) for row in rows] == [("'=Week 3", "right")] * 2
    reader.page.goto(rows[0]["link"])
    assert (reader.settle().box("Your number").input_value(), reader.text("#verdict")) == ("0.24", "Right.")
    close(reader)
