import re

from playwright.sync_api import expect

from lvqdash.figures.theme import DARK, LIGHT
from lvqdash.web.server.scripts import SCRIPTS

PRINT = "dispatchEvent(new Event('beforeprint'))"
INKED = """(canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data
    .filter((value, index) => index % 4 === 1 && value > 0 && value < 240).length / (canvas.width * canvas.height)"""


def colours(palette):
    return [colour for part in palette for colour in re.findall(r"#(\w{6})", str(part))]


def test_the_script_has_the_light_colour_for_each_dark_one():
    pairs = re.findall(r'"(\w{6})", "(\w{6})"', (SCRIPTS / "printing/colours.js").read_text("utf-8"))
    assert set(pairs) == set(zip(colours(DARK), colours(LIGHT), strict=True))


def test_a_page_prints_whole_and_light_with_what_was_never_in_view(visit):
    visitor = visit("/equilibrium?projector#view.relief=surface", dark=True).drag("Prior p₁", 0.8, 0.7, steps=3)
    page = visitor.page
    assert not visitor.plot("prototypes", "plot.children.length")
    page.evaluate(PRINT)
    page.emulate_media(media="print")
    expect(page.locator(".printed:has(svg):visible")).to_have_count(3)
    assert page.locator(".printed canvas").evaluate(INKED) > 0.05
    papers = page.locator(".printed svg:first-child").evaluate_all("(all) => all.map((svg) => svg.style.background)")
    assert set(papers) == {"rgb(255, 255, 255)"}
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(28, 35, 48)"
    expect(visitor.box("Prior p₁")).to_be_visible()
    assert page.locator("button:visible:not([data-key=jump]), [type=range]:visible").count() == 0
    page.emulate_media(media="screen")

    # All but two of the gallery's figures are taken away, since the whole takes a minute.
    visitor.click("Gallery", "link")
    page.evaluate("probe.all('article:not(#online-01, #online-05) [data-plot]').forEach((card) => card.remove())")
    page.evaluate("probe.relay.refresh()")
    visitor.settle().page.evaluate(PRINT)
    expect(page.locator("#online-05 .printed")).to_contain_text(["Not computed yet"] * 2)
    page.evaluate(f"void (window.print = () => {PRINT})")
    page.keyboard.press("Control+p")
    expect(page.locator(".printed:has(svg)")).to_have_count(5, timeout=60_000)
    assert visitor.settle().page.evaluate("probe.look()") == {"dark": True, "compact": False, "projector": True}
