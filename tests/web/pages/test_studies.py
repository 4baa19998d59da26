"""The studies page, without a browser."""

import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lvqdash
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.pages.studies.axes import sweepable
from lvqdash.web.pages.studies.view import STUDIES
from lvqdash.web.pages.studies.words import setting_words
from lvqdash.web.panels.phrases import percent
from lvqdash.web.server.cache import Cache
from tests.properties import examples
from tests.strategies import learners
from tests.web.asking import ask, assert_not_blank, dialog, finish, plotted, replies, state_of
from tests.web.browsing import Tab

STUDY = {"path": "/studies"}
PLOTS = {"sweep": ["sweep"], "asymptotics": ["limit", "size"], "rules": ["rivals", "verdicts"]}
PLOTS |= {"schedule": ["schedules", "outcomes"]}


def test_a_sweep_fills_in_and_is_the_same_from_the_cache_and_through_the_library(tmp_path):
    edits = [("view.up.key", "clusters.0.v"), ("view.across.count", 20), ("view.up.count", 12), ("view.at", "5")]
    cache = Cache(tmp_path, 10**8)
    maps = [r["figures"]["sweep"]["data"][0]["z"].exact for r in replies(*edits, **STUDY, cache=cache)]
    known = [np.isfinite(each).sum() for each in maps]
    assert (known[0], known[-1]) == (0, 240)
    assert len(known) > 2 and all(earlier < later for earlier, later in pairwise(known))
    again = ask(*edits, **STUDY, cache=cache)
    ground = again["figures"]["sweep"]["data"][0]
    np.testing.assert_array_equal(ground["z"].exact, maps[-1])
    fields = state_of(again, "/studies").scenario.to_dict() | {"alpha_max": 5}
    fields["rule"]["delta"], fields["clusters"][0]["v"] = ground["x"].exact[7], ground["y"].exact[3]
    assert maps[-1][3, 7] == pytest.approx(lvqdash.run(fields).error[-1], abs=1e-7)


def test_a_map_marks_the_divergent_region_and_the_best_point():
    edits = [("preset", "02-critical"), ("view.across.count", 3), ("view.up.count", 7)]
    _, diverging, best = finish(*edits, **STUDY)["figures"]["sweep"]["data"]
    assert (diverging["name"], best["name"][:13]) == ("diverges", "least: 0.2309")
    assert np.all(diverging["x"].exact < 4 * diverging["y"].exact)


def test_a_faster_drift_is_tracked_best_by_a_larger_rate():
    traces = finish(("preset", "03-drift"), **STUDY)["figures"]["sweep"]["data"]
    slow, middling, fast = (trace["x"].exact[0] for trace in traces if trace["name"].startswith("least"))
    assert slow < middling < fast < 10


def test_the_headline_of_a_sweep_gives_its_best_point_or_else_its_range():
    reply = finish(("view.across.count", 3), **STUDY)
    _, windows, errors, _ = plotted(reply["figures"]["sweep"])[2]
    best = f"does best with the window at {windows[errors.argmin()]:g}, and gets {percent(errors.min())} wrong"
    assert reply["texts"]["headline"] == f"LVQ 2.1 {best} after the longest training."
    reply = finish(("view.across.key", "clusters.1.v"), ("view.across.count", 2), ("view.at", "5"), **STUDY)
    low, high = map(percent, sorted(plotted(reply["figures"]["sweep"])[0][2]))
    assert reply["texts"]["headline"] == f"LVQ 2.1 gets {low} to {high} wrong, depending on the variance of cluster 2."


@pytest.mark.parametrize("rule", ["steps", "glvq", "ng"])
def test_each_setting_that_can_be_swept_has_words_of_its_own(rule):
    keys = sweepable(Tab(path="/studies").edit(("rule.name", rule)).scenario)
    words = {setting_words(key) for key in keys}
    assert len(words) == len(keys)
    assert all(re.fullmatch(r"the [a-z\d ]+", each) for each in words)


def test_the_long_run_gives_three_digits_in_its_headline_and_all_below_it():
    reply = finish(("preset", "05-long-run"), **STUDY)
    error = lvqdash.run(state_of(reply, "/studies").scenario.as_task(lvqdash.Asymptotics)).error
    assert (
        reply["texts"]["headline"]
        == f"LVQ 2.1 gets {percent(error)} wrong in the long run, and its prototypes diverge."
    )
    said, uncertainty = re.search(r"tends to (\S+) ± (\S+)\.$", reply["texts"]["remark"]).groups()
    assert abs(float(said) - error) <= float(uncertainty) < 1e-3


def test_the_long_run_shows_the_state_at_rest_only_if_there_is_one():
    diverging = ("preset", "05-long-run")
    assert list(finish(diverging, **STUDY)["figures"]) == ["limit", "size"]
    reply = finish(diverging, ("rule.name", "lvq1"), **STUDY)
    found = lvqdash.run(state_of(reply, "/studies").scenario.as_task(lvqdash.Asymptotics))
    _, *columns = reply["figures"]["rest"]["data"][0]["cells"]["values"]
    shown = [[float(cell.replace("−", "-")) for cell in column] for column in columns]
    np.testing.assert_allclose(shown, np.hstack([found.R, found.Q]), atol=5e-5)
    np.testing.assert_array_equal(reply["figures"]["growth_rates"]["data"][-1]["y"].exact, found.growth_rates)
    assert f"fades as exp(−{-found.growth_rates[0]:.2g} α)" in reply["texts"]["remark"]


def test_too_large_a_sweep_is_refused_at_once():
    edits = [("K", 5), ("view.up.key", "clusters.0.v"), ("view.across.count", 100), ("view.up.count", 100)]
    reply = ask(*edits, **STUDY)
    assert (reply["pending"], "use fewer points" in reply["texts"]["remark"]) == (None, True)


def test_a_schedule_of_ones_own_is_compared():
    edits = [("view.study", "schedule"), ("rule.name", "lvq1"), ("eta", 1), ("view.own", "eta")]
    reply = finish(*edits, *((f"view.course.values.{i}", "0,5") for i in range(5)), **STUDY)
    constant = lvqdash.run(state_of(reply, "/studies").scenario.to_dict() | {"eta": 0.5})
    assert reply["texts"]["ending-own"] == percent(constant.error[-1], 5)
    assert reply["texts"]["headline"].startswith(f"Your schedule gets {percent(constant.error[-1])} wrong at the end")


@examples(40)
@given(learners(most_clusters=3), st.sampled_from(list(STUDIES)), st.sampled_from(["error", "angle", "plateau_length"]))
def test_any_study_of_any_learner_begins(fields, study, measure):
    view = {"study": study, "measure": measure, "own": "parameter", "across": {"count": 3}}
    reply = ask(link=write_link(Link(lvqdash.Dynamics(**fields).to_dict(), view)), advance=True, **STUDY)
    assert reply["faults"] == []
    assert re.fullmatch(r"[A-Z][^·=εαδηΔ]{8,120}[.…]", reply["texts"]["headline"])
    if study == "training_set":
        covered = "curve" not in reply["figures"]
        assert (len(reply["figures"]), "stored.learning" in reply["links"]) == (1 + covered, True)
        return
    at_rest = study == "asymptotics" and re.search("come to rest|asymmetry grows", reply["texts"]["remark"])
    assert list(reply["figures"]) == PLOTS[study] + (["rest", "growth_rates"] if at_rest else [])
    if not reply["pending"] and study != "sweep" and "cannot be compared" not in reply["texts"]["headline"]:
        assert_not_blank(reply["figures"][PLOTS[study][-1]])


@pytest.mark.parametrize("axis", ["across", "up"])
def test_a_sweep_is_priced_by_its_points_and_not_by_the_scenario_shown(axis):
    other = "up" if axis == "across" else "across"
    edits = [("rule.name", "ng"), ("eta", 0.5), (f"view.{axis}.key", "K"), (f"view.{other}.key", "eta")]
    edits += [("clusters.add", "")] * 10
    reply = ask(*edits, (f"view.{other}.count", 100), ("view.measure", "limit"), **STUDY)
    assert (reply["pending"], "use fewer points" in reply["texts"]["remark"]) == (None, True)
    cheap = ask(("K", 5), (f"view.{axis}.high", 3), link=reply["link"], **STUDY)
    assert cheap["pending"]


@pytest.mark.parametrize(
    ("key", "end", "value", "cause"),
    [
        ("clusters.0.p", "high", 2, "at p₁ = 2, the prior p₁ must be a number from 0 to 1"),
        ("clusters.1.v", "low", 0, "the variance v₂ must be a number from 0.0001"),
        ("K", "high", 9, "K must be a whole number from 2 to 5"),
        ("eta", "low", 0, "the values may not mix 0"),
    ],
)
def test_a_range_that_leaves_what_is_allowed_says_why(key, end, value, cause):
    reply = ask(link=write_link(Link(view={"across": {"key": key, end: value}})), **STUDY)
    assert (reply["pending"], cause in reply["texts"]["remark"]) == (None, True)


def test_a_point_that_fails_has_its_reason_shown_and_logged(monkeypatch, caplog):
    solve = lvqdash.solvers.online.trajectory.solve
    monkeypatch.setattr(
        "lvqdash.solvers.online.trajectory.solve", lambda given, **_: 1 / 0 if given.rule.delta == 50 else solve(given)
    )
    reply = finish(("view.across.count", 3), **STUDY)
    assert reply["texts"]["remark"] == "1 of 3 points failed. This point could not be computed: division by zero."
    assert "ZeroDivisionError" in caplog.text


def test_times_are_named_in_the_unit_of_the_points():
    names = [
        name
        for name, *_ in plotted(
            finish(("view.across.key", "eta"), ("view.across.count", 3), **STUDY)["figures"]["sweep"]
        )
    ]
    assert names[:3] == ["time α = 2", "time α = 5", "time α = 20"]


@pytest.mark.parametrize("axis", ["across", "up"])
def test_the_rule_is_an_axis(axis):
    edits = [("eta", 0.5), ("view.at", "5"), ("view.across.key", "clusters.0.v"), ("view.across.count", 2)]
    reply = finish(*edits, (f"view.{axis}.key", "rule"), **STUDY)
    curves = [y for name, _, y, _ in plotted(reply["figures"]["sweep"]) if not name.startswith("least")]
    fields = state_of(reply, "/studies").scenario.to_dict() | {"rule": "lvq1", "alpha_max": 5}
    fields["clusters"][0]["v"] = 1 if axis == "across" else 0.1
    assert np.shape(curves) == ((1, 6) if axis == "across" else (6, 2))
    assert curves[0][0] == pytest.approx(lvqdash.run(fields).error[-1], abs=1e-7)


def test_a_point_that_is_not_there_is_refused():
    for point in ({"series": "0 0", "column": 99}, {"series": "x", "column": 0}, {"series": "-1 0", "column": 0}):
        assert "no longer" in dialog("point", ("view.across.count", 2), plot="sweep", request=STUDY, **point)["problem"]
