"""The stage, the projector mode, and the room that a bar of progress and an iframe take."""

import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import lvqdash
from tests.driver import CALLBACK
from tests.support import scenario_of_link

SHARE_OF_SCREEN = """[...probe.plots.values()].filter((plot) => plot.card.closest(".main-plots") && plot.isVisible)
    .map((plot) => probe.axesOf(plot.element))
    .reduce((sum, [x, y]) => sum + x.length * y.length, 0) / innerWidth / innerHeight"""


def cards(visitor):
    return visitor.page.locator("[data-plot]:visible").evaluate_all("(all) => all.map((card) => card.dataset.plot)")


def sliders(visitor):
    return visitor.page.get_by_role("slider").evaluate_all("(all) => all.map((slider) => slider.ariaLabel)")


def press(visitor, key):
    visitor.page.keyboard.press(key)
    return visitor.settle_after_a_frame()


def assert_fits_the_screen(visitor):
    assert visitor.cut() == []
    size = visitor.page.viewport_size
    for part in visitor.page.locator("[data-stage=shown]:visible, #stage").all():
        box = part.bounding_box()
        assert 0 <= box["y"] <= box["y"] + box["height"] <= size["height"]


@pytest.mark.slow
def test_the_stage_begins_with_the_sliders_of_noisy_features_and_of_the_metric(visit):
    visitor = visit().type("Noisy features' share ψ", 0.5).type("Learn the metric ρ", 0.2).resize(1024, 768)
    visitor.click("Stage").settle_after_a_frame()
    assert sliders(visitor)[-2:] == ["Noisy features' variance u", "Learn the metric ρ"]
    assert_fits_the_screen(visitor)


def test_a_lecture_on_the_stage_by_mouse(visit):
    visitor = visit().resize(1280, 720).click("Stage").settle_after_a_frame()
    assert visitor.page.evaluate("document.fullscreenElement !== null")
    assert cards(visitor) == ["curve", "plane"]
    assert sliders(visitor) == ["Time shown", "Learning rate η", "Window δ"]
    assert visitor.page.evaluate(SHARE_OF_SCREEN) > 0.4
    assert_fits_the_screen(visitor)
    assert not Axe().run(visitor.page, "#stage").response["violations"]

    visitor.page.click("#stage-pick")
    visitor.click("Prior p₁", "checkbox").click("Learning rate η", "checkbox").drag("Prior p₁", 0.7, 0.4, steps=5)
    result = lvqdash.run(scenario_of_link(visitor.link))
    assert result.scenario.clusters[0].p < 0.5
    np.testing.assert_allclose(visitor.traces("curve")[0][1], result.error, atol=1e-6)

    # The link opens on the same stage, and Back undoes the drag without leaving it.
    other = visit(visitor.link.removeprefix(visitor.origin))
    assert (cards(other), sliders(other)) == (["curve", "plane"], ["Time shown", "Prior p₁", "Window δ"])
    visitor.page.go_back()
    assert visitor.settle().box("Prior p₁").filter(visible=True).input_value() == "0.7"
    assert "?stage&sliders=rule.delta,clusters.0.p#" in visitor.click("Share").box("Link").input_value()
    visitor.click("Close").click("Leave the stage").settle_after_a_frame()
    assert "stage" not in visitor.link
    assert visitor.page.evaluate("[document.fullscreenElement, probe.look().projector]") == [None, False]
    assert "Variance v₁" in sliders(visitor)


def test_any_plot_by_keyboard_and_the_way_back(visit):
    visitor = visit("/equilibrium")
    opener = visitor.page.locator("[data-plot=prototypes] .enlarge")
    opener.focus()
    scroll = visitor.settle_after_a_frame().page.evaluate("scrollY")
    assert scroll > 0
    assert cards(press(visitor, "Enter")) == ["prototypes"]
    assert visitor.page.locator("#plot-prototypes").bounding_box()["width"] > 1300
    assert max(scenario_of_link(press(visitor, "End").link).alphas) > 5

    visitor.page.locator("#stage-pick").focus()
    assert cards(press(press(visitor, "Enter"), "Escape")) == ["prototypes"]
    expect(visitor.page.locator("#stage-choices")).to_be_hidden()
    assert "landscape" in cards(press(visitor, "Escape"))
    expect(opener).to_be_focused()
    assert visitor.page.evaluate("scrollY") == scroll


def test_the_stage_follows_the_main_plots_and_the_rule_and_pins(visit):
    visitor = visit("/?stage&sliders=rule.name,rule.delta").click("Pin").choose("Rule", "Your own rule")
    assert cards(visitor) == ["curve", "editor"]
    expect(visitor.page.locator(".pins li")).to_be_visible()
    menu = visitor.page.locator("#stage-select-rule\\.name")
    menu.focus()
    menu.select_option("rslvq")
    assert cards(visitor.settle_after_a_frame()) == ["curve", "plane"]
    expect(visitor.page.locator("#stage [data-control='rule.v_soft']")).to_be_visible()
    expect(menu).to_be_focused()


def test_a_link_with_unknown_names_shows_the_main_plots_and_another_page_leaves_the_stage(visit):
    visitor = visit("/studies?stage=nothing&sliders=nothing")
    assert cards(visitor) == ["sweep"]
    x, y = (visitor.traces("sweep", axis)[0][1][10] for axis in "xy")
    assert re.fullmatch(r"[^?]*/#.*", visitor.click_point("sweep", x, y).link)
    expect(visitor.page.get_by_role("navigation", name="Pages")).to_be_visible()
    assert "stage" not in visitor.open("/lessons?stage").link


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080), (390, 844), (844, 390)])
def test_the_stage_fits_each_screen(visit, size):
    visitor = visit().resize(*size)
    for path in [
        "/?stage&sliders=eta,K,rule.name#view.title=A task&view.question=What happens%3F",
        "/equilibrium?stage=landscape&sliders=alphas#view.relief=surface",
        "/lessons?stage&sliders=eta#view.lesson=0-k-means",
        "/gallery?stage=online-06-a",
    ]:
        assert cards(visitor.open(path).settle_after_a_frame()), path
        assert_fits_the_screen(visitor)


def test_a_projector_has_no_introduction_and_gives_its_room_to_the_plots(visit):
    visitor = visit().resize(1280, 720)
    intro = visitor.page.get_by_role("region", name="Introduction")
    expect(intro).to_be_visible()
    assert visitor.click("Projector").settle_after_a_frame().page.evaluate(SHARE_OF_SCREEN) > 0.3
    expect(intro).to_be_hidden()
    visitor.click("Introduction")
    expect(intro).to_be_visible()


def test_the_bar_of_progress_stands_beside_the_headline(visit):
    visitor = visit().resize(1024, 768)
    # The work never gets its next part.
    visitor.page.route(
        CALLBACK, lambda route: route.abort() if '"advance":true' in route.request.post_data else route.continue_()
    )
    visitor.page.evaluate("probe.relay.act({'view.simulate': true, 'view.runs': 37, 'view.seed': 91})")
    bar = visitor.page.locator("#progress")
    expect(bar).to_be_visible()
    words = visitor.page.locator(".summary").bounding_box()
    assert words["x"] + words["width"] <= bar.bounding_box()["x"]


@pytest.mark.slow
def test_the_plots_do_not_jump_as_the_bar_comes_and_goes_during_a_drag(visit):
    visitor = visit("/equilibrium?stage").resize(1024, 768)
    visitor.page.evaluate("""() => {
        window.heights = [];
        new ResizeObserver(([{ target }]) => heights.push(target.clientHeight)).observe(probe.one(".main-plots .plot"));
    }""")
    heights = visitor.drag("Training set α̃", 0.5, 0.8, steps=8, pause=300, release=False).page.evaluate("heights")
    assert heights == sorted(heights, reverse=True)


@pytest.mark.slow
def test_an_iframe_of_six_plots_has_the_height_that_it_needs(visit):
    visitor = visit("/#view.plots=curve,plane,R,Q,cost,classes&view.sliders=eta,rule.delta,player")
    visitor.page.evaluate("document.querySelector('[data-dialog=share]').click()")
    snippet = visitor.settle().page.locator("#share-frame").input_value()
    visitor.page.goto(f"{visitor.origin}/healthz")
    visitor.page.set_content(snippet)
    expect(visitor.page.frame_locator("iframe").locator(".js-plotly-plot")).to_have_count(6, timeout=60_000)
    for width in (700, 850, 1000, 1300):
        visitor.page.locator("iframe").evaluate("(frame, width) => (frame.width = width)", width)
        visitor.page.frames[1].wait_for_function(f"() => innerWidth === {width} && probe.isAtRest()")
        assert visitor.page.frames[1].evaluate("document.documentElement.scrollHeight === innerHeight"), width


@pytest.mark.slow
def test_a_main_plot_that_a_projector_has_no_room_for_is_enlarged_and_printed_alone(visit):
    visitor = visit("/playground#task=data&dataset.name=wine&rule.name=glvq&rule.v_g=5&eta=1&metric_rate=0.5&epochs=2")
    page = visitor.page
    page.locator("[data-plot=relevances] .enlarge").click()
    visitor.settle_after_a_frame()
    assert page.locator(".card:visible").evaluate_all("(all) => all.map((card) => card.dataset.plot)") == ["relevances"]
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert (page.locator(".printed:visible").count(), page.locator(".panel").is_visible()) == (1, False)
    page.emulate_media(media="screen")
