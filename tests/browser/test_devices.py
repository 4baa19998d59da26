"""Projectors, phones, tablets, frames and the keyboard."""

import numpy as np
import pytest
from playwright.sync_api import expect

import lvqdash
from lvqdash.content.schema import Preset
from tests.browser.labels import FAULTS
from tests.support import scenario_of_link

AREAS = """[...probe.plots.values()].filter((plot) => plot.isVisible && plot.element._fullLayout)
    .map(({ element: { _fullLayout: { _size } } }) => Math.min(_size.w, _size.h))"""


def go(visitor, path, link=""):
    visitor.page.evaluate("([path, link]) => probe.go(path, link)", [path, link])
    return (
        visitor.settle().until("() => [...probe.plots.values()].every((plot) => plot.isVisible !== undefined)").settle()
    )


def is_uncovered(locator):
    return locator.evaluate("""(element) => {
        const { x, width, top, bottom } = element.getBoundingClientRect();
        return [top + 3, bottom - 3].every((y) => element.contains(document.elementFromPoint(x + width / 2, y)));
    }""")


def test_a_link_turns_the_projector_on_for_one_window_and_nothing_is_cut(visit):
    visitor = visit("/?projector").resize(1024, 768)
    for place in [
        ("/",),
        ("/equilibrium",),
        ("/lessons", "view.lesson=2-windows"),
        ("/gallery", "view.entry=online-01"),
        ("/studies", "view.study=rules"),
    ]:
        assert go(visitor, *place).cut() == [], place
        assert min(visitor.page.evaluate(AREAS)) > 170, place
    assert visitor.resize(1280, 720).cut() == []
    link, button = visitor.link, visitor.page.get_by_role("button", name="Projector")
    assert "/studies?projector#" in link
    assert lvqdash.run(link).scenario == scenario_of_link(link)
    assert Preset.read({"title": "Week 3", "link": link}).page == "studies"
    assert visitor.page.evaluate("localStorage.projector") is None
    visitor.page.go_back()
    expect(button).to_have_attribute("aria-pressed", "true")
    visitor.settle().click("Projector").page.go_back()
    assert "projector" not in visitor.settle().link
    expect(button).to_have_attribute("aria-pressed", "false")


def test_fingers_on_a_phone_and_a_tablet(visit):
    visitor = visit(phone=True)
    ring = visitor.page.get_by_role("button", name="Start of prototype 1").bounding_box()
    visitor.swipe(ring["x"] + 1, ring["y"] + ring["height"] / 2, 25, 0)
    first, second = lvqdash.run(scenario_of_link(visitor.link)).R[0]
    assert first[0] > 0.5
    np.testing.assert_allclose(second, 0)

    visitor.drag("Training time α", 0.4, 0.6, steps=3)
    for size in [(390, 844), (844, 390)]:
        assert visitor.resize(*size).cut() == []
        for part in visitor.page.locator(".summary, .main-plots .card").all():
            assert is_uncovered(part), size
        visitor.page.evaluate("scrollTo(0, 0)")

    before = visitor.resize(820, 1180).ranges("curve")
    assert visitor.swipe(500, 450, 30, -200).ranges("curve") == before
    assert visitor.page.evaluate("scrollY") > 100

    go(visitor.resize(390, 844), "/gallery", "view.entry=online-05")
    visitor.click("Open live: Figure 5 (on-line): Lengths of the prototypes", "link")
    assert is_uncovered(visitor.page.locator("[data-plot=Q]"))


@pytest.mark.slow
def test_the_gallery_knows_the_figure_in_view_and_opens_it_in_view(visit):
    visitor = visit("/gallery#view.entry=online-06")
    assert visitor.page.evaluate("probe.plotInView()") == "online-06-a"
    visitor.click("Open live: Figure 6 (on-line): GLVQ, η → 0", "link")
    assert is_uncovered(visitor.page.locator("[data-plot=cost]"))
    assert "?" not in visitor.link
    assert go(visitor, "/").page.evaluate("probe.plotInView()") == "curve"


@pytest.mark.slow
def test_a_frame_draws_all_its_plots_and_leaves_the_history_alone(visit):
    visitor = visit("/lessons")
    source = "/#view.plots=curve,plane,R,Q,cost,classes&view.sliders=eta"
    visitor.page.goto(f"{visitor.origin}/healthz")
    visitor.page.evaluate(f"document.body.innerHTML = '<iframe src=\"{source}\" width=1000 height=530></iframe>'")
    expect(visitor.page.frame_locator("iframe").locator(".js-plotly-plot")).to_have_count(6, timeout=60_000)
    frame, steps = visitor.page.frames[1], visitor.page.evaluate("history.length")
    assert min(frame.evaluate(AREAS)) > 100
    assert is_uncovered(frame.get_by_role("slider"))
    frame.get_by_role("slider").press("Home")
    frame.wait_for_function("() => /&eta=0&/.test(location.hash)")
    assert visitor.page.evaluate("history.length") == steps


def test_the_focus_outlives_a_control_that_goes(visit):
    visitor = visit("/#view.title=Task&view.hide=true")

    def press(name, key="Enter"):
        visitor.page.get_by_role("button", name=name).press(key)
        return visitor.settle().page.locator(":focus")

    expect(press("Show the numbers")).to_be_visible()
    press("Pin this run")
    expect(press("Remove pin 1")).to_have_text("Pin this run")
    visitor.plot("plane", "Plotly.relayout(plot, {'xaxis.range': [-0.3, 0.3], 'yaxis.range': [-0.3, 0.3]}) && 0")
    # Seven steps take the handle out of this view, and the eighth must still reach it.
    press("Start of prototype 1", "Shift+ArrowRight")
    for _ in range(7):
        visitor.settle().page.keyboard.press("Shift+ArrowRight")
    assert lvqdash.run(scenario_of_link(visitor.settle().link)).R[0, 0, 0] == 0.4


@pytest.mark.slow
def test_the_narrowest_phones_offer_the_stage_beside_the_name(visit):
    visitor = visit(phone=True)
    for width in (360, 320):
        visitor.resize(width, 640)
        name, stage = (visitor.page.locator(each).bounding_box() for each in ("header h1", "#stage-enter"))
        assert stage["y"] < name["y"] + name["height"] / 2 < stage["y"] + stage["height"]


@pytest.mark.slow
def test_a_lesson_on_a_phone_has_legible_notes_and_shows_its_slider_with_the_answer(visit):
    visitor = visit("/lessons#v=1&view.lesson=1-order-parameters&view.step=2&end", phone=True)
    assert [fault for fault in visitor.page.locator("#plot-curve").evaluate(FAULTS) if " meets " in fault] == []
    visitor.click("It rises")
    assert is_uncovered(visitor.page.locator("#verdict"))
    assert is_uncovered(visitor.slider("Separation ℓ"))


@pytest.mark.slow
def test_the_notes_of_a_narrow_plot_keep_clear_of_each_other(visit):
    visitor = visit("/lessons?projector")
    for plot, step in (("points", "0-k-means&view.step=3"), ("curve", "1-order-parameters&view.step=2")):
        go(visitor, "/lessons", f"view.lesson={step}")
        for size in ((1280, 720), (1024, 768)):
            assert visitor.resize(*size).page.locator(f"#plot-{plot}").evaluate(FAULTS) == [], (plot, size)
    notes = "plot.layout.annotations.map(({ text }) => text)"
    assert visitor.plot("curve", notes) == ["best linear", "out of reach"]
    assert visitor.resize(1920, 1080).plot("curve", notes) == ["best linear decision", "shaded: out of reach"]


@pytest.mark.slow
def test_export_says_where_there_is_nothing_to_export(visit):
    visitor = visit("/lessons").click("Export")
    assert ("nothing to export" in visitor.text("#export"), "Cite" in visitor.text("#export")) == (True, False)
    visitor.open("/").click("Export")
    assert ("nothing to export" in visitor.text("#export"), "Cite" in visitor.text("#export")) == (False, True)


@pytest.mark.slow
def test_a_projector_shows_a_steps_choices_and_the_planes_key_in_one_line(visit):
    visitor = visit("/lessons?projector#v=1&view.lesson=2-windows&view.step=2&end").resize(1280, 720)
    assert is_uncovered(visitor.page.locator("button.choice").last)
    assert "<br>" not in visitor.plot("plane", "plot.layout.annotations.find(({ name }) => name === 'key').text")
    assert visitor.text("[data-control='alpha_max'] label") == "Training time α̃"
