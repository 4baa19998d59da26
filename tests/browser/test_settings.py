"""What the browser itself must keep: a stop, a student's work, the way of the data, and the player's moment."""

import csv
import io

import numpy as np
import pytest
from playwright.sync_api import expect

import lvqdash
from tests.support import scenario_of_link
from tests.web.asking import ask, state_of

SWITCH = [("priors.shape", "switch"), ("priors.time", 20)]


@pytest.mark.slow
def test_a_switch_of_priors_goes_through_the_equilibrium_and_a_forced_change_is_said(visit):
    visitor = visit("/#" + ask(*SWITCH)["link"]).click("Equilibrium", "link").type("Inverse temperature β", 0.2)
    visitor.type("Prior p₁", 0.6).page.reload()
    for page in ("Studies", "Learning"):
        prior = scenario_of_link(visitor.settle().click(page, "link").link).clusters[0].p
        assert (prior.times, prior.values, visitor.notice) == ((20, 20), (0.6, 0.3), "")
    assert visitor.type("Variance v₁", 9).click("Equilibrium", "link").notice.startswith("β = 0 for now")


@pytest.mark.slow
def test_a_stop_outlasts_pins_views_back_and_other_pages_and_a_double_click_counts_once(visit):
    visitor = visit("/lessons")
    visitor.page.goto(f"{visitor.origin}/#view.simulate=true&view.N=20000&view.runs=400")
    visitor.click("Stop").page.get_by_role("button", name="Pin this run").dblclick()
    assert (visitor.settle().page.locator(".pins li").count(), visitor.notice) == (1, "")
    visitor.click("log time", "switch").page.go_back()
    visitor.settle().click("Lessons", "link").click("Learning", "link")
    expect(visitor.page.get_by_role("button", name="Resume")).to_be_visible()


@pytest.mark.slow
def test_a_step_is_found_as_it_was_left_and_is_shared_without_its_answer(visit):
    visitor = visit("/lessons#view.lesson=1-order-parameters&view.step=2").click("It falls").type("Separation ℓ", 1)
    link = visitor.link
    visitor.click("Glossary", "link").page.reload()
    assert visitor.settle().click("← Back to the step", "link").link == link
    assert visitor.click("Next step", "link").click("Back", "link").link == link
    assert visitor.click("Share").box("Link").input_value() == link.replace("&view.guess=3", "") != link


def assert_same_traces(visitor, plot, figure):
    for axis in "xy":
        for (name, shown), trace in zip(visitor.traces(plot, axis), figure.data, strict=True):
            assert name == trace.name
            np.testing.assert_allclose(shown, trace[axis], atol=2e-3, err_msg=name)


def test_at_a_cursor_the_screen_the_library_and_an_export_show_the_same_clouds_pins_and_real_runs(visit):
    edits = [*SWITCH, ("eta", 0), ("pin.add", ""), ("eta", 0.5), ("pin.add", ""), ("K", 3), ("view.tab", "dimensions")]
    reply = ask(*edits, ("view.simulate", True), ("view.N", 20), ("view.runs", 2))
    visitor, state = visit("/#" + reply["link"]), state_of(reply)
    visitor.page.locator("#plot-learnt").scroll_into_view_if_needed()
    visitor.until("() => document.querySelector('#plot-learnt .main-svg')").settle()
    visitor.page.locator("#plot-plane").scroll_into_view_if_needed()
    asked = len(visitor.settle().requests)
    visitor.slider("Time shown").fill("333")
    assert visitor.settle().requests[asked:] == []

    fields, cursor = state.scenario.to_dict(), visitor.page.evaluate("probe.clock.cursor")
    runs = lvqdash.run(fields | {"task": "simulation", "N": 20, "runs": 2, "points": 80})
    pins = {f"pin{number}": lvqdash.run(pin) for number, pin in state.pins.items()}
    assert_same_traces(visitor, "plane", runs.figure("plane", pins, cursor=cursor))
    cloud = dict(visitor.traces("plane", "x"))["class 1"]
    visitor.page.locator("#plot-learnt").scroll_into_view_if_needed()
    sample = lvqdash.run(fields | {"task": "sample", "N": 20})
    for name in ("span", "learnt"):
        assert_same_traces(visitor.settle(), name, sample.figure(name, cursor=cursor))

    table = visitor.click("Export").choose("Plot", "Prototypes among the data").download("CSV of this plot")
    rows = csv.reader(io.StringIO(table.decode("utf-8-sig")))
    np.testing.assert_allclose([float(row[1]) for row in rows if row[0] == "class 1"], cloud, atol=1e-5)
    assert len(cloud) == 154


def test_a_slider_without_one_value_has_no_place_and_cannot_be_nudged(visit):
    visitor = visit().more().type("Separation of cluster 1", 0.5)
    assert (visitor.slider("Separation ℓ").is_disabled(), visitor.box("Separation ℓ").input_value()) == (True, "mixed")
    assert "different separations" in visitor.type("Separation ℓ", 2).notice
    visitor.slider("Separation ℓ").press("ArrowLeft")
    assert visitor.settle().box("Separation ℓ").input_value() == "1.95"
