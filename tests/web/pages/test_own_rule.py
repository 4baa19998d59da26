from functools import partial

import numpy as np
import pytest
from pytest import approx

import lvqdash
from lvqdash import Rule
from lvqdash.theory.observables import gap_density
from lvqdash.theory.state import pack
from tests.support import THREE_CLUSTERS, scenario
from tests.web.asking import ask, check_figures, dropped, finish, replies, state_of
from tests.web.browsing import EQUILIBRIUM, LEARNING, STUDIES, Tab

DATA = "v=1&clusters.0.p=0.7&clusters.1.p=0.3&alpha_max=10"
MARGIN = f"{DATA}&eta=0.5&rule.name=steps&rule.edges=-2&rule.right=0,1&rule.wrong=0,-1&end"
OWN, SEARCH = ("rule.name", "steps"), ("view.search", "true")


def going_on(reply):
    return {"link": reply["link"], "work": reply["work"]}


@pytest.mark.parametrize(
    ("edits", "said"),
    [
        ([], "are LVQ 2.1, exactly"),
        ([("K", 3)], "only approximate LVQ 2.1, as it treats two prototypes"),
        ([("rule.name", "glvq"), ("hold", True)], "only approximate GLVQ, whose window is smooth"),
    ],
)
def test_the_menu_starts_from_the_chosen_rule_and_says_how_near_it_is(edits, said):
    before, reply = ask(*edits), ask(*edits, OWN)
    check_figures(reply)
    assert said in reply["texts"]["remark"]
    assert reply["values"]["eta"] == approx(before["values"]["eta"])
    assert "approximate" not in ask(*edits, OWN, ("rule.right.0", 0.3))["texts"]["remark"]
    assert state_of(ask(*edits, OWN, ("rule.name", before["values"]["rule.name"]))) == state_of(before)


def test_a_drawing_can_be_restored_and_is_swapped_with_a_newer_one():
    tab = Tab(MARGIN)
    first = tab.scenario.rule
    assert tab.edit(("rule.name", "lvq1"), OWN).scenario.rule.edges == (0,)
    second = tab.edit(("rule.right.1", 0.5)).scenario.rule
    assert [tab.edit(("rule.restore", "")).scenario.rule for _ in range(3)] == [first, second, first]
    assert "rule.restore" not in Tab().edit(OWN, ("rule.name", "lfm")).values


def test_a_drawing_outlasts_data_that_it_cannot_learn():
    tab = Tab(MARGIN)
    drawn = tab.scenario.rule
    assert tab.go(EQUILIBRIUM).edit(("clusters.remove", 1)).go(LEARNING).scenario.rule == Rule(name="vq")
    assert tab.edit(("clusters.add", "")).scenario.rule == drawn


@pytest.mark.parametrize(
    ("edits", "refusal"),
    [
        ([("rule.split", [3, 0]), ("rule.edges.1", "-5")], "the edges must rise, but -5 follows -2"),
        ([("rule.right.1", 0), ("rule.wrong.1", 0)], "with every height at 0 the prototypes would never move"),
        ([("rule.wrong.0", "low")], "must be a number from -1000 to 1000"),
        ([("rule.right.7", 1)], "from 0 to 1"),
        ([("rule.split", [-2, 0])], "there is an edge at -2 already"),
        ([("rule.merge", "")] * 2, "only one step is left"),
        ([("rule.name", "lfm"), ("rule.split", "")], "LFM-W has no steps"),
        ([("rule.name", "lfm"), SEARCH], "choose your own rule first"),
        ([("K", 5), *[("rule.split", "")] * 58, SEARCH], "use fewer steps"),
    ],
)
def test_a_refusal_says_why(edits, refusal):
    (said,) = Tab(MARGIN).edit(*edits).refused.values()
    assert refusal in said


def test_pins_are_named_by_the_step_that_differs():
    reply = ask(("pin.add", ""), ("rule.wrong.1", -0.5), ("pin.add", ""), ("rule.name", "lfm"), link=MARGIN)
    assert reply["texts"]["pin1"] != reply["texts"]["pin2"]
    assert reply["texts"]["pin1"].startswith("Your own rule, 2 steps")
    assert ask(("pin.add", ""), ("rule.wrong.1", -0.5), link=MARGIN)["texts"]["pin1"] == "f_W on step 2 = −1"


@pytest.mark.parametrize("K", [2, 3, 5])
def test_the_examples_behind_the_steps_are_those_of_the_run(K):
    start = {"R": np.random.default_rng(K).uniform(-1, 1, (K, 3)), "off_plane": 0.3}
    rule = {"name": "steps", "edges": [-6, 6], "right": [0, 1, 0], "wrong": [0, -1, 0]}
    result = lvqdash.run(scenario(**THREE_CLUSTERS, K=K, rule=rule, init=start, times=[0, 0.5]))
    gaps, random, given = np.linspace(-25, 25, 201), np.random.default_rng(0), result.scenario
    sigma = random.choice(3, 200_000, p=given.priors(np.zeros(1))[0])
    noise = random.multivariate_normal(np.zeros(K), result.Q[-1], len(sigma)) * np.sqrt(given.mixture.v)[sigma, None]
    d = np.diag(result.Q[-1]) - 2 * (given.mixture.ell[sigma, None] * result.R[-1].T[sigma] + noise)
    sampled = np.where(given.right[sigma], d, np.inf).min(axis=1) - np.where(given.right[sigma], np.inf, d).min(axis=1)
    states = pack(result.group_R, result.group_Q)
    density = partial(gap_density, given.table(), given.mixture, given.priors(result.times), states)
    _, own_gaps, drawn = result.gap_frames()
    np.testing.assert_allclose(drawn, density(own_gaps), atol=1e-9)
    below = np.cumsum(density(gaps)[-1]) * 0.25
    np.testing.assert_allclose(below, np.mean(sampled[:, None] < gaps + 0.125, axis=0), atol=0.006)
    early, late = (result.figure("editor", cursor=time).data[0].y for time in (0, None))
    assert not np.allclose(early, late)


def test_the_search_changes_the_shape_as_it_goes_and_ends_as_the_library_does():
    shown = list(replies(("preset", "16-own-rule"), SEARCH))
    start, last = state_of(shown[0]).scenario, state_of(shown[-1])
    errors = [reply["figures"]["curve"]["data"][0]["y"].exact[-1] for reply in shown]
    assert errors == sorted(errors, reverse=True)
    assert len({reply["values"]["rule.wrong.4"] for reply in shown}) > 5
    found = lvqdash.run(start.to_dict() | {"task": "rule_search"})
    assert (last.scenario, last.pins, last.view.search) == (found.runs["optimised"].scenario, {1: start}, False)
    assert shown[-1]["texts"]["headline"].startswith("The best rule found gets 22.28\xa0% wrong")
    assert ask(("eta", 1), link=shown[-1]["link"])["texts"]["headline"].startswith("Your own rule")


@pytest.mark.parametrize("edit", [("view.search", False), ("eta", 0.7), ("pin.add", ""), ("init.R.0.0", 0.1)], ids=str)
def test_stop_or_an_edit_keeps_the_best_so_far(edit):
    searching = replies(("preset", "16-own-rule"), SEARCH)
    midway = next(reply for reply in searching if reply["pending"]["share"] > 0.1)
    reply = ask(edit, **going_on(midway))
    state = state_of(reply)
    assert (reply["pending"], state.view.search, state.view.found) == (None, False, False)
    assert state.scenario.rule != state_of(midway).scenario.rule
    assert ask(("view.log_time", True), **going_on(midway))["pending"]


def test_tall_steps_are_traded_for_the_rate_before_a_search():
    reply = ask(("rule.right.1", 4), SEARCH, link=MARGIN)
    state = state_of(reply)
    assert (state.scenario.rule.wrong, state.scenario.eta) == ((0, -0.25), 2)
    assert "the same run" in reply["notes"][0]


def test_the_file_of_a_search_opens_as_one_and_a_link_that_cannot_search_does_not():
    fields = state_of(ask(link=MARGIN)).scenario.to_dict() | {"task": "rule_search"}
    assert state_of(finish(link=dropped(str(fields).replace("'", '"'))["link"])).view.found
    assert not state_of(ask(link=f"{DATA}&rule.name=lvq1&eta=1&view.search=true&end")).view.search


def test_the_least_error_is_drawn_and_named_only_where_it_applies():
    def shown(*edits):
        reply = ask(("rule.name", "steps"), *edits)
        names = [trace["name"] for trace in reply["figures"]["curve"]["data"]]
        return "least possible error" in names, "The least possible is 20.8" in reply["texts"]["headline"]

    assert shown() == (True, True)
    assert shown(("clusters.0.v", 2)) == shown(("eta", 0)) == shown(("rule.name", "vq")) == (False, False)


def test_a_schedules_points_are_moved_added_and_removed():
    tab = Tab(f"{DATA}&rule.name=lvq1&eta=1&view.study=schedule&view.own=eta&end", STUDIES)
    course = tab.edit(("view.knot.1", [3, 0.7]), ("view.knot.add", [1, 5]), ("view.knot.remove", 3)).state.view.course
    assert (course.times, course.values[1:3]) == ((0, 1, 3, 7.5, 10), (5, 0.7))
    assert tab.edit(("view.knot.add", ""), ("view.knot.remove", "")).state.view.course == course
    assert "ascending" in tab.edit(("view.knot.1", [9, 1])).refused["view.knot.1"]
    assert tab.edit(*[("view.knot.remove", "")] * 5).refused == {"view.knot.remove": "only one point is left"}


def test_the_range_of_a_search_belongs_to_what_is_searched():
    tab = Tab(f"{DATA}&rule.name=lvq21&eta=1&view.study=schedule&view.high=30&end", STUDIES)
    assert tab.edit(("view.searched", "eta")).values["view.high"] == 10
    assert tab.edit(("view.high", 2), ("view.searched", "parameter")).values["view.high"] == 30
    assert tab.edit(("rule.name", "lvq1")).values["view.high"] == 2


def test_a_drawing_goes_to_the_studies_and_back():
    path, link = ask(link=MARGIN)["links"]["rule.onward"]
    compared = finish(path=path, link=link)
    assert compared["figures"]["verdicts"]["data"][0]["cells"]["values"][0][-1].startswith("Your own rule")
    path, link = compared["links"]["rule.onward"]
    assert state_of(ask(path=path, link=link)) == state_of(ask(link=MARGIN))
