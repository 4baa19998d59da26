"""Playing a run among its points without the server, dragging its starts, and painting points."""

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

from lvqdash.figures.inputs import Pin
from lvqdash.rules.lvq21 import LVQ21
from tests.browser.test_devices import is_uncovered
from tests.figures.scenes import SINGLES
from tests.figures.test_points import CROWD, FEW, drawn, words

_MOONS = "/playground#task=data&dataset.name=moons&dataset.rows=100&rule.name=lvq1&eta=0.4&epochs=10&runs=1"
_EASEL = "/playground#task=data&dataset.name=drawn&dataset.test_share=0&rule.name=vq&K=2&epochs=5&runs=1"
_NOTE_CAPTIONS = """() => { window.captions = new Set();
    probe.on("drawn", (plot) => plot.name === "points"
        && captions.add(plot.overlay.querySelector(".caption").textContent)); }"""
_AT_CURSOR = """([figure, cursor]) => {
    probe.clock.cursor = cursor;
    const { data, layout } = probe.compose(JSON.parse(figure));
    const places = data.map(({ x, y }) => [x, y].map((v) => [...(v.dtype ? probe.numbersOf(v) : v)]));
    return [JSON.stringify(places), layout.annotations[0].text];
}"""


@pytest.mark.slow
def test_the_browser_draws_each_moment_as_the_server_does(visit):
    page = visit().page
    windowed = replace(FEW, half_widths=np.linspace(2, 1, len(FEW.times)))
    in_turn = {"points": FEW.singles.points, "classes": FEW.singles.classes, "held_out": np.zeros(SINGLES, bool)}
    from_the_origin = replace(windowed, w=np.concatenate([0 * FEW.w[:1], FEW.w[1:]]), arrive_in_turn=True, **in_turn)
    a_map = replace(CROWD, lattice=np.array([[0, 1], [1, 2]]), dead=np.arange(20) < 2)
    metrics = np.linspace(np.eye(2), [[1.6, 0.7], [0.7, 0.4]], len(FEW.times))
    stretched = replace(windowed, has_matrix=True, metrics=metrics)
    for scene, pins, cursors in [
        (from_the_origin, [], [0, 0.5, 4]),
        (replace(windowed, rule=LVQ21()), [Pin(1, "pin", SimpleNamespace(scene=CROWD))], [0, 7.5, 100]),
        (a_map, [], [1, 200]),
        (stretched, [Pin(1, "pin", SimpleNamespace(scene=stretched))], [0.5, 7.5, 100]),
    ]:
        end = json.dumps(drawn(scene, pins))
        for cursor in cursors:
            wanted, (places, caption) = drawn(scene, pins, cursor=cursor), page.evaluate(_AT_CURSOR, [end, cursor])
            assert caption == words(wanted, "caption")
            for found, trace in zip(json.loads(places), wanted["data"], strict=True):
                both = np.array(found, dtype=float), [trace["x"].exact, trace["y"].exact]
                np.testing.assert_allclose(*both, atol=2e-3, err_msg=f"{trace['name']} at {cursor}")


def shown(visitor, name):
    """Return the points of a trace of the plot `points`, as [point, axis]."""
    return np.column_stack([dict(visitor.traces("points", axis))[name] for axis in "xy"])


def in_window(visitor, x, y):
    area = visitor.page.locator("#plot-points").bounding_box()
    return np.add([area["x"], area["y"]], visitor.pixel_of("points", x, y))


def stroke(visitor, start, end):
    mouse = visitor.page.mouse
    mouse.move(*in_window(visitor, *start))
    mouse.down()
    mouse.move(*in_window(visitor, *end), steps=5)
    mouse.up()


def painted(visitor):
    traces = zip(visitor.traces("points", "x"), visitor.traces("points", "y"), strict=True)
    parts = [np.column_stack([x, y]) for (name, x), (_, y) in traces if name == "points" or name.startswith("class")]
    points = np.concatenate(parts)
    return points[~np.isnan(points[:, 0])]


def test_a_student_steps_by_button_and_key_and_plays_to_the_end_without_a_request(visit):
    visitor = visit(_MOONS + "&K=2&view.cursor=0")
    page, asked = visitor.page, len(visitor.requests)
    caption = page.locator('[data-plot="points"] .caption')
    expect(caption).to_contain_text("wait for the first example")
    visitor.click("Step forward")
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"]:
        page.keyboard.press(key)
    assert visitor.settle().text("#readout") == "Example 4 of 700"
    assert page.locator("#plot-points .annotation:visible").all_text_contents()[0].startswith("●\xa0class 1")
    assert "new text" not in page.locator("#plot-points").text_content()

    page.emulate_media(reduced_motion="no-preference")
    page.evaluate(_NOTE_CAPTIONS)
    visitor.click("Step forward").until("() => location.hash.includes('cursor=2.5')").settle()
    *growing, whole = page.evaluate("[...captions]")
    assert whole.startswith("Example 5 is labelled class") and " moves " in whole
    assert growing and all(map(whole.startswith, growing))

    page.click("#play")
    visitor.until("() => probe.clock.cursor > 2.5").page.click("#play")
    assert round(page.evaluate("2 * probe.clock.cursor"), 6) in range(6, 60)
    page.fill("#scrub", str(int(page.get_attribute("#scrub", "max")) - 3))
    # The curve's axis is in epochs, each of which has 70 examples in two dimensions.
    epoch = page.evaluate("probe.clock.cursor") * 2 / 70
    assert visitor.settle().text("#readout") == f"Epoch {round(epoch, 1):g} of 10"
    line = page.locator('[data-plot="curve"] .cursor').evaluate("(line) => parseFloat(line.style.left)")
    assert line == pytest.approx(visitor.pixel_of("curve", epoch, 0)[0], abs=0.1)
    visitor.click("Play").until("() => probe.clock.cursor === null")
    expect(caption).to_contain_text("The large markers are the prototypes.")
    assert len(visitor.requests) == asked
    assert visitor.type("Epochs T", 12).text("#readout") == "Epoch 12 of 12"

    page.fill("#scrub", "5")
    expect(caption).to_have_text(whole)
    assert whole.partition("\n")[0] in visitor.click("Export").download("SVG").decode()


@pytest.mark.slow
def test_the_starts_of_a_crowd_are_dragged_while_the_player_stands_at_the_start(visit):
    visitor = visit(_MOONS + "&K=8")
    expect(visitor.page.locator(".handle")).to_have_count(0)
    visitor.page.fill("#scrub", "0")
    expect(visitor.page.locator('[data-plot="points"] .handle')).to_have_count(8)
    before = shown(visitor.settle(), "prototypes, class 1")
    stroke(visitor, before[0], (1, 2))
    after = shown(visitor.settle(), "prototypes, class 1")
    np.testing.assert_allclose(after, [(1, 2), *before[1:]], atol=0.03)


def test_no_stroke_is_lost_each_is_a_step_back_and_none_zooms(visit):
    visitor = visit(_EASEL)
    page, ranges = visitor.page, visitor.ranges("points")
    expect(page.locator("#plot-points")).to_contain_text("Click or drag")
    page.mouse.move(*in_window(visitor, -3, -2))
    page.mouse.down()
    page.mouse.move(*in_window(visitor, 0, -2), steps=3)
    # In the midst of the stroke, the reply to earlier ones starts the training, and so replaces the card.
    page.evaluate("['-2,3', '0,3', '2,3'].forEach((paint) => probe.relay.act({ paint }))")
    np.testing.assert_allclose(painted(visitor.settle()), [(-2, 3), (0, 3), (2, 3)])
    page.mouse.move(*in_window(visitor, 3, -2), steps=3)
    page.mouse.up()
    sprayed = painted(visitor.settle())[3:]
    assert len(sprayed) == 38 and np.abs(sprayed[:, 1] + 2).max() < 0.52 and sprayed[:, 1].std() > 0.05
    assert page.locator(".dab").count() == 0
    np.testing.assert_allclose(visitor.ranges("points"), ranges, atol=0.05)
    page.go_back()
    assert len(painted(visitor.settle())) == 3

    for place in [in_window(visitor, x, 3) for x in (0.5, 1, 1.5)]:
        page.mouse.click(*place)
    np.testing.assert_allclose(painted(visitor.settle())[3:], [(0.5, 3), (1, 3), (1.5, 3)], atol=0.03)
    page.focus(".easel")
    for key in ("ArrowRight", "Shift+ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert painted(visitor.settle())[-1].tolist() == [0.25, -1]
    stroke(visitor.click("Eraser", "radio"), (-1, 3), (3, 3))
    np.testing.assert_allclose(painted(visitor.settle()), [(-2, 3), (0.25, -1)], atol=0.03)


@pytest.mark.slow
def test_a_finger_paints_and_does_not_scroll(visit):
    visitor = visit(_EASEL, phone=True)
    (x, y), (_, top) = in_window(visitor, 0, -2), in_window(visitor, 0, 2)
    visitor.swipe(x, y, 0, top - y)
    assert np.ptp(painted(visitor)[:, 1]) == pytest.approx(4, abs=1)
    assert visitor.page.evaluate("scrollY") == 0


@pytest.mark.slow
def test_a_small_phone_shows_the_brushes_wherever_it_shows_the_points(visit):
    visitor = visit(_EASEL, phone=True).resize(360, 640)
    for scrolled in (0, 700):
        visitor.page.evaluate(f"scrollTo(0, {scrolled})")
        assert is_uncovered(visitor.page.get_by_role("radio", name="Eraser"))
        assert is_uncovered(visitor.page.locator(".easel"))


def test_many_painted_points_have_brushes_on_the_stage_and_say_why_they_have_no_qr_code(visit):
    visitor = visit("/playground").choose("Data", "Paint your own")
    visitor.click("Share")
    expect(visitor.page.locator("#share-problem")).to_contain_text("too long for a QR code")
    expect(visitor.page.locator("#share-problem")).to_be_in_viewport()
    visitor.page.keyboard.press("Escape")
    visitor.click("Stage").page.locator("#stage-sliders").get_by_role("radio", name="Eraser").click()
    assert "view.brush=0" in visitor.settle().link
