"""Edits of the priors, with and without a schedule."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.properties import examples
from tests.web.browsing import EQUILIBRIUM, LEARNING, STUDIES, Tab

ADD = ("clusters.add", "")
SWITCH = [("priors.shape", "switch"), ("priors.time", 20), ("priors.other", 0.1)]
ON_THE_SECOND = (
    "v=1&clusters.0.p=1&clusters.1.p.times=0,5,9&clusters.1.p.values=0.4,0.9,0.2&rule=lvq1&eta=1&alpha_max=9&end"
)


def course(tab, sigma=0):
    return tab.scenario.to_dict()["clusters"][sigma]["p"]


def test_three_priors_end_as_typed_without_a_word():
    tab = Tab().edit(ADD, ("clusters.0.p", ".4"), ("clusters.1.p", ".35"), ("clusters.2.p", ".25"))
    assert (tab.priors, tab.notes) == ([0.4, 0.35, 0.25], "")
    assert tab.edit(("clusters.2.p", 0.5)).priors == [0.15, 0.35, 0.5]
    assert tab.notes == "p₁ gave way, so that the priors sum to 1."


@examples(25)
@given(st.data(), st.integers(2, 12), st.sampled_from([(LEARNING, []), (LEARNING, SWITCH), (EQUILIBRIUM, [])]))
def test_any_priors_typed_in_any_order_end_as_typed_and_again(data, M, place):
    tab = Tab(path=place[0]).edit(*place[1], *[ADD] * (M - 2))
    for _ in range(2):
        cuts = sorted(data.draw(st.lists(st.integers(0, 100), min_size=M - 1, max_size=M - 1)))
        wanted = (np.diff([0, *cuts, 100]) / 100).tolist()
        for sigma in data.draw(st.permutations(range(M))):
            assert sum(tab.edit((f"clusters.{sigma}.p", wanted[sigma])).priors) == pytest.approx(1, abs=1e-9)
        assert tab.priors == pytest.approx(wanted, abs=1e-10)


def test_under_a_switch_the_table_shows_the_priors_at_the_start():
    tab = Tab().edit(*SWITCH, ADD)
    assert tab.priors == pytest.approx([0.7, 0.15, 0.15])
    np.testing.assert_allclose(tab.scenario.priors(np.zeros(1))[0], tab.priors)


def test_another_prior_leaves_the_switch_in_place():
    assert course(Tab().edit(*SWITCH, ("clusters.1.p", 0.4))) == {"times": [20, 20], "values": [0.6, 0.1]}
    tab = Tab().edit(*SWITCH, ADD, ("clusters.1.p", 0.2))
    assert (course(tab), tab.priors) == ({"times": [20, 20], "values": [0.7, 0.1]}, [0.7, 0.2, 0.1])


@pytest.mark.parametrize("edit", [("clusters.0.p", 0.75), ("clusters.1.p", 0.25)])
def test_any_schedule_on_any_cluster_only_starts_elsewhere(edit):
    tab = Tab(ON_THE_SECOND)
    assert (tab.priors, tab.values["priors.shape"]) == ([0.6, 0.4], "")
    assert course(tab.edit(edit), 1) == {"times": [0, 5, 9], "values": [0.25, 0.9, 0.2]}
    assert tab.edit(("priors.shape", "constant")).scenario.knots == []


def test_a_course_comes_back_after_constant_priors():
    assert Tab().edit(*SWITCH, ("priors.shape", "constant"), SWITCH[0]).state == Tab().edit(*SWITCH).state


def test_a_schedule_goes_only_with_its_cluster_and_the_page_says_so():
    assert course(Tab(ON_THE_SECOND).edit(ADD, ("clusters.remove", 0)))["values"] == [0.4, 0.9, 0.2]
    assert Tab().edit(*SWITCH, ADD, ("clusters.remove", 0)).notes.startswith("p₁ no longer follows a schedule.")


@pytest.mark.parametrize("page", [LEARNING, STUDIES])
def test_a_switch_outlasts_a_visit_to_the_equilibrium_and_takes_what_was_changed_there(page):
    tab = Tab().edit(*SWITCH).go(EQUILIBRIUM)
    assert tab.priors == [0.7, 0.3]
    tab.edit(("clusters.0.p", 0.6), ("clusters.1.v", 2)).go(page)
    assert (course(tab), tab.scenario.clusters[1].v) == ({"times": [20, 20], "values": [0.6, 0.1]}, 2)


def test_a_switch_that_is_removed_on_one_page_does_not_return_through_the_equilibrium():
    tab = Tab().edit(*SWITCH).go(STUDIES).edit(("priors.shape", "constant")).go(EQUILIBRIUM, LEARNING)
    assert course(tab) == 0.7


def test_an_oscillation_lasts_as_long_as_each_page_trains():
    tab = Tab().edit(("priors.shape", "oscillation"), ("priors.time", 2), ("alpha_max", 6))
    assert (course(tab.go(STUDIES))["times"][-1], course(tab.go(LEARNING))["times"][-1]) == (20, 6)
