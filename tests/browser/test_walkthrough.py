"""Stepping through single examples, without the server."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.web.asking import ask, dialog, plotted

_NOTE_CAPTIONS = """() => { window.captions = new Set();
    probe.on("drawn", (plot) => plot.name === "walkthrough"
        && captions.add(plot.overlay.querySelector(".caption").textContent)); }"""


def test_a_student_steps_by_button_and_key_and_takes_the_example_to_the_whole_page(visit):
    visitor = visit("/lessons#view.lesson=0-k-means&view.step=3")
    page, asked = visitor.page, len(visitor.requests)
    caption = page.locator('[data-plot="walkthrough"] .caption')
    expect(caption).to_contain_text("wait for the first example")
    visitor.click("Next example")
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"]:
        page.keyboard.press(key)
    assert visitor.settle().text("#readout") == "Example 4 of 80"
    assert page.locator("#plot-walkthrough .annotation:visible").all_text_contents()[0].startswith("● class 1")
    assert "new text" not in page.locator("#plot-walkthrough").text_content()

    page.emulate_media(reduced_motion="no-preference")
    page.evaluate(_NOTE_CAPTIONS)
    visitor.click("Next example").until("() => location.hash.includes('cursor=2.5')").settle()
    whole = "Example 5 is of class 2. w₁ is nearest, and wrong.\nw₁ moves away, by 20\xa0% of its distance."
    captions = page.evaluate("[...captions]")
    assert captions[-1] == whole
    assert len(captions) > 1 and all(map(whole.startswith, captions))
    assert len(visitor.requests) == asked

    assert visitor.click("Open with all controls").text("#readout") == "Example 5 of 80"
    expect(caption).to_have_text(whole)
    assert "w₁ is nearest, and wrong." in visitor.click("Export").download("SVG").decode()
    page.keyboard.press("Escape")
    page.click("#play")
    visitor.until("() => probe.clock.cursor > 2.5").page.click("#play")
    assert round(page.evaluate("2 * probe.clock.cursor"), 6) in range(6, 80)
    page.fill("#scrub", "78")
    visitor.click("Fast").click("Play").until("() => probe.clock.cursor === null")
    assert visitor.click("The theory", "radio").text("#readout").startswith("time α = 40")
    expect(page.get_by_role("button", name="Next example")).to_be_hidden()
    assert visitor.click("Single examples", "radio").text("#readout") == "Example 0 of 80"


@pytest.mark.slow
def test_the_browser_draws_each_example_as_the_server_does(visit):
    edits = [("pin.add", ""), ("rule.name", "rslvq"), ("K", 3), ("start.0", [1, -1]), ("view.main", "walkthrough")]
    visitor = visit("/#" + ask(*edits, ("view.cursor", 0))["link"])
    # Plotly leaves out the numbers of an empty trace, so this reads what it was given.
    given = "JSON.stringify(plot.data.map(({ x, y }) => [x, y].map((v) => [...(v.dtype ? probe.numbersOf(v) : v)])))"
    for number in range(4):
        drawn = plotted(dialog("figure", *edits, plot="walkthrough", cursor=number / 2)["figure"])
        for shown, (name, x, y, _) in zip(json.loads(visitor.plot("walkthrough", given)), drawn, strict=True):
            np.testing.assert_allclose(np.array(shown, dtype=float), [x, y], atol=1e-4, err_msg=name)
        visitor.page.keyboard.press("ArrowRight")
        visitor.settle()
