import numpy as np
import pytest
from playwright.sync_api import expect

import lvqdash
from lvqdash.figures.section import boundary_cuts, outline, window_cuts
from lvqdash.rules import RULES_WITH_THEORY
from tests.support import Server, scenario_of_link


def result_of(visitor):
    return lvqdash.run(scenario_of_link(visitor.link))


def assert_shows_its_link(visitor):
    np.testing.assert_allclose(visitor.traces("curve")[0][1], result_of(visitor).error, atol=1e-6)


def test_plots_repaint_during_a_drag_with_still_axes_and_end_on_the_last_value(visit):
    visitor = visit()
    before, steps = [visitor.ranges(name) for name in ("curve", "plane")], visitor.page.evaluate("history.length")
    visitor.plot("curve", "(window.paints = 0), plot.on('plotly_transitioning', () => paints++) && 0")
    visitor.drag("Window δ", 0.3, 0.85, steps=60, release=False)
    assert visitor.page.evaluate("paints") >= 8
    assert [visitor.ranges(name) for name in ("curve", "plane")] == before
    visitor.page.mouse.up()
    visitor.settle()
    assert result_of(visitor).scenario.rule.delta == float(visitor.box("Window δ").input_value()) > 20
    assert_shows_its_link(visitor)
    assert visitor.page.evaluate("history.length") == steps + 1


def test_the_ends_of_the_sliders_are_the_limits_and_the_keyboard_reaches_them(visit):
    visitor = visit()
    visitor.slider("Window δ").press("End")
    visitor.slider("Learning rate η").press("Home")
    visitor.slider("Prototypes K").press("ArrowRight")
    scenario = result_of(visitor.settle()).scenario
    assert (scenario.rule.delta, scenario.eta, len(scenario.labels)) == (None, 0, 3)
    expect(visitor.slider("Prototypes K")).to_be_focused()
    assert "α̃" in visitor.text(".headline")


def test_typed_entry(visit):
    visitor = visit().type("Prior p₁", "0,55").type("Learning rate η", "fast")
    assert visitor.notice == "Learning rate η: must be a number from 0 to 1000, not 'fast'."
    assert visitor.box("Learning rate η").input_value() == "fast"
    visitor.type("Learning rate η", "0.123")
    scenario = result_of(visitor).scenario
    assert (visitor.notice, scenario.eta, scenario.clusters[1].p) == ("", 0.123, 0.45)


def test_reload_back_and_a_pasted_link_restore_everything(visit, server):
    visitor = visit().click("Pin this run")
    at_first = visitor.traces("curve")
    visitor.choose("Rule", "RSLVQ: robust soft LVQ").click("Cost and errors", "radio").click("log time", "switch")
    link, curves = visitor.link, visitor.traces("curve")
    np.testing.assert_equal(visitor.click("Reset").traces("curve"), at_first)
    visitor.page.go_back()

    def assert_restored(each):
        assert each.settle().link == link
        np.testing.assert_equal(each.traces("curve"), curves)
        expect(each.page.get_by_role("radio", name="Cost and errors")).to_be_checked()
        assert each.text(".pins li").startswith("LVQ 2.1, window δ = 5")

    assert_restored(visitor)
    assert_restored(pasted := visit(link.removeprefix(server.url)))
    pasted.page.reload()
    assert_restored(pasted)


def test_a_damaged_link_says_what_is_wrong_and_opens_the_rest(visit):
    visitor = visit("/#v=1&clusters.0.p=0.9&clusters.1.p=0.1&rule.name=lvq1&eta=oops&alpha_max=7&end")
    assert "the learning rate η must be a number" in visitor.notice
    assert visitor.text(".headline").startswith("LVQ1")
    assert visitor.box("Prior p₁").input_value() == "0.9"
    assert "oops" in visitor.link


def test_playing_and_scrubbing_move_all_plots_without_the_server(visit):
    visitor = visit().type("Prototypes K", 3).click("Order parameters", "radio")
    result, asked = result_of(visitor), len(visitor.requests)
    visitor.page.get_by_role("button", name="Play").click()
    visitor.until("() => probe.clock.cursor > 1").click("Pause")
    assert 1 < visitor.page.evaluate("probe.clock.cursor") < 40
    visitor.slider("Time shown").fill("250")
    visitor.settle()
    assert visitor.requests[asked:] == []
    assert visitor.text("#readout").startswith("time α = 10 ")
    assert visitor.page.locator(".cursor:visible").count() == 3

    then = lvqdash.run(result.scenario.to_dict() | {"alpha_max": None, "times": [10]})
    shown = {axis: dict(visitor.traces("plane", axis)) for axis in "xy"}
    reach = visitor.page.evaluate("probe.plots.get('plane').meta.motion.reach")
    np.testing.assert_allclose([shown[axis]["w₂"][0] for axis in "xy"], then.R[0, 1], atol=1e-3)
    for name, cuts in (
        ("boundary", boundary_cuts([1, 2, 1])),
        ("window", window_cuts(result.scenario.rule, [1, 2, 1])),
    ):
        corners = outline(cuts, then.R[0], np.diag(then.Q[0]), 5, reach)
        np.testing.assert_allclose(np.column_stack([shown["x"][name], shown["y"][name]]), corners, atol=0.05)
    visitor.page.reload()
    assert visitor.settle().text("#readout").startswith("time α = 10 ")


def test_a_start_is_dragged_in_the_plane_or_moved_by_keys(visit):
    visitor = visit()
    handle = visitor.page.get_by_role("button", name="Start of prototype 2")
    unit = visitor.plot("plane", "plot._fullLayout.xaxis.d2p(1) - plot._fullLayout.xaxis.d2p(0)")
    area = handle.bounding_box()
    x, y = area["x"] + area["width"] / 2, area["y"] + area["height"] / 2
    visitor.page.mouse.move(x, y)
    visitor.page.mouse.down()
    visitor.page.mouse.move(x + 2 * unit, y + unit, steps=8)
    visitor.page.mouse.up()
    visitor.settle()
    handle.press("ArrowUp")
    np.testing.assert_allclose(result_of(visitor.settle()).R[0], [[0, 0], [2, -0.9]], atol=0.03)


def test_a_plot_that_comes_into_view_catches_up(visit):
    visitor = visit().type("Learning rate η", 2)
    visitor.page.locator("#plot-Q").scroll_into_view_if_needed()
    visitor.until("() => document.querySelector('#plot-Q .main-svg')").settle()
    np.testing.assert_allclose(visitor.traces("Q")[0][1], result_of(visitor).Q[:, 0, 0], rtol=1e-6)


def test_a_zoom_survives_a_drag(visit):
    visitor = visit()
    whole, area = visitor.ranges("curve"), visitor.page.locator("#plot-curve").bounding_box()
    visitor.page.mouse.move(area["x"] + 150, area["y"] + 150)
    visitor.page.mouse.down()
    visitor.page.mouse.move(area["x"] + 350, area["y"] + 350, steps=5)
    visitor.page.mouse.up()
    zoomed = visitor.settle().ranges("curve")
    assert visitor.drag("Learning rate η", 0.4, 0.45, steps=4).ranges("curve") == zoomed != whole
    assert visitor.click("Reset zoom").ranges("curve")[0] == whole[0]


def test_clusters_are_added_and_labels_stay_text(visit):
    visitor = visit().more().click("Add a cluster").type("Overlap of clusters 1 and 3", "0.5")
    visitor.type("Label of cluster 2", "<b>x</b> $a$").choose("Second direction of the plane", "cluster 3").click(
        "Cost and errors", "radio"
    )
    assert result_of(visitor).scenario.mixture.T[2, 0] == 0.5
    assert "class <b>x</b> $a$" in visitor.page.locator("#plot-classes .legendtext").all_text_contents()
    assert "towards cluster 3" in visitor.page.locator("#plot-plane .ytitle").text_content()
    assert_shows_its_link(visitor)


@pytest.mark.slow
def test_every_rule_has_its_formulas_typeset(visit):
    visitor = visit().click("The rule in formulas", "radio")
    for index in range(len(RULES_WITH_THEORY)):
        visitor.page.get_by_role("combobox", name="Rule").select_option(index=index)
        visitor.settle().until("() => document.querySelectorAll('.prose math[display]').length === 4")
        assert visitor.page.locator(".prose .unset").count() == 0


@pytest.mark.slow
def test_the_page_says_when_the_server_is_gone_and_recovers_with_the_edit(visit, tmp_path):
    with Server(tmp_path) as own:
        visitor = visit(origin=own.url)
        own.stop()
        visitor.slider("Prior p₁").press("Home")
        expect(visitor.page.get_by_role("alert")).to_contain_text("cannot be reached")
        own.launch().ready()
        assert visitor.settle().notice == ""
        assert result_of(visitor).scenario.clusters[0].p == 0.01
        assert_shows_its_link(visitor)


def test_a_laptop_shows_the_sliders_and_both_plots_at_once(visit):
    visitor = visit()
    for rule in ("LVQ 2.1: windowed LVQ", "GLVQ: generalised LVQ"):
        visitor.choose("Rule", rule)
        for part in (visitor.slider("Training time α"), *visitor.page.locator(".main-plots .card").all()):
            expect(part).to_be_in_viewport(ratio=0.99)


@pytest.mark.slow
def test_a_phone_keeps_the_plots_in_view_while_a_slider_moves(visit):
    visitor = visit(phone=True).drag("Training time α", 0.4, 0.6, steps=4)
    for card in visitor.page.locator(".main-plots .card").all():
        expect(card).to_be_in_viewport(ratio=0.99)
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 390
    assert_shows_its_link(visitor)
