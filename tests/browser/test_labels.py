"""No label lies across a curve or another label."""

import pytest

from tests.browser.labels import FAULTS


def assert_clear(visitor, name, *wanted):
    plot = visitor.page.locator(f"#plot-{name}")
    assert plot.evaluate(FAULTS) == []
    shown = "".join(plot.locator(".annotation").all_text_contents()).replace(" ", "")
    assert [words for words in wanted if words.replace(" ", "") not in shown] == []


@pytest.mark.slow
def test_a_remark_stays_under_a_key_that_a_phone_has_wrapped(visit):
    visitor = visit("/playground", phone=True).click("Pin this run").type("Prototypes K", 6).settle_after_a_frame()
    notes = visitor.page.locator("#plot-curve .annotation-text")
    key, remark = (notes.filter(has_text=words) for words in ("pinned", "No theory"))
    assert key.locator(".line").count() > 3
    above = key.bounding_box()
    assert above["y"] + above["height"] <= remark.bounding_box()["y"] + 1


def test_labels_keep_clear_during_a_drag_on_a_phone_and_on_paper(visit, browser):
    visitor = visit("/equilibrium").choose("Preset", "Colder training")
    assert_clear(visitor, "branches", "valley appears at 1.645", "gradual change at 1.864")
    visitor.drag("Separation ℓ", 0.2, 0.17, steps=3, release=False)
    assert_clear(visitor, "branches", "valley appears", "gradual change")
    visitor.page.mouse.up()
    visitor.choose("Preset", "Three prototypes: a jump")
    marks = ["jump at 4.374", "new valley appears at 4.369", "old valley vanishes at 4.407"]
    assert_clear(visitor, "branches", *marks)

    visitor.click("Export").page.locator("#export-plot").select_option("branches")
    visitor.box("Width in mm").fill("85")
    paper = browser.new_page()
    paper.set_content(visitor.download("SVG").decode())
    assert (paper.locator("body > svg").evaluate(FAULTS), paper.locator(".annotation").count()) == ([], 3)
    paper.close()

    visitor.page.keyboard.press("Escape")
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    visitor.until("() => document.getElementById('plot-branches').layout.font.size === 10").settle()
    assert_clear(visitor, "branches", marks[0], "lowest", "metastable", "unstable")
