"""What an edit takes out comes back."""

import numpy as np
import pytest

from tests.web.browsing import EQUILIBRIUM, LEARNING, STUDIES, Tab

DATA = "v=1&clusters.0.p=0.5&clusters.1.p=0.5&alpha_max=9"
THIRD_CLASS = [("clusters.add", ""), ("clusters.2.label", "cat")]


@pytest.mark.parametrize(
    "learner",
    [
        "rule.name=lvq21&rule.delta=2&eta=1",
        "rule.name=lfm&eta=0",
        "rule.name=lvq21&rule.delta.times=0,9&rule.delta.values=8,1&eta.times=0,9&eta.values=1,0.1",
        "rule.name=glvq&rule.v_g=2&rule.normalised=true&eta_ratio=0.25",
        "rule.name=rslvq&rule.v_soft.times=0,9&rule.v_soft.values=4,1&eta_ratio=0.5",
        "rule.name=ng&rule.lambda=1.5&eta=1&prototypes=2,2,1",
    ],
)
def test_a_learner_is_the_same_after_other_rules_and_pages(learner):
    tab = Tab(f"{DATA}&{learner}&end")
    before = tab.scenario
    for name in ("lvq1", "rslvq", "vq", "lfm", "glvq", "ng"):
        tab.edit(("rule.name", name)).go(EQUILIBRIUM, STUDIES, LEARNING)
    assert tab.edit(("rule.name", before.rule.name)).scenario == before


def test_a_rate_that_follows_a_scheduled_softness_keeps_its_course_under_another_rule():
    tab = Tab(f"{DATA}&rule.name=glvq&rule.v_g.times=0,9&rule.v_g.values=4,1&eta_ratio=0.5&end")
    assert tab.edit(("rule.name", "lvq1")).scenario.eta.values == (2, 0.5)


def test_holding_the_ratio_says_that_it_replaces_a_schedule_and_gives_it_back():
    tab = Tab(f"{DATA}&rule.name=glvq&rule.v_g=2&eta.times=0,9&eta.values=1,0.1&end")
    before = tab.state
    assert "not its own schedule" in tab.edit(("hold", True)).notes
    assert tab.edit(("hold", False)).state == before


@pytest.mark.parametrize("start", [[], [("start.3", (1, -1))], [("start.3", (1, -1)), ("init.Q.3.3", 9)]])
@pytest.mark.parametrize("page", [LEARNING, EQUILIBRIUM])
def test_labels_and_start_return_with_their_prototypes(start, page):
    tab = Tab().edit(("K", 4), ("prototypes.1", "1"), *start)
    before = tab.state
    for K in (3, 2, 5, 4):
        tab.go(page).edit(("K", K)).go(LEARNING)
    assert (tab.state, before.scenario.labels) == (before, (1, 1, 1, 2))


def test_the_page_says_when_prototypes_must_change():
    assert "labels are now 1, 2" in Tab().edit(("K", 3), ("prototypes.2", "2"), ("prototypes.1", "1"), ("K", 2)).notes
    assert Tab().edit(*THIRD_CLASS).notes == "K is now 3: LVQ 2.1 needs a prototype for each class."


@pytest.mark.parametrize("page", [LEARNING, EQUILIBRIUM])
def test_prototypes_follow_a_class_that_is_renamed_and_a_start_follows_its_clusters(page):
    tab = Tab().edit(("K", 3), ("prototypes.2", "2"), ("init.off_plane", 2), ("clusters.add", ""), ("init.R.0.2", 3))
    tab.go(page).edit(("clusters.1.label", "dog"), ("clusters.2.v", 4), ("clusters.remove", 0), ("overlaps.0.1", 0.5))
    scenario = tab.go(LEARNING).scenario
    assert (scenario.labels, scenario.init.off_plane) == ((1, "dog", "dog"), 2)
    np.testing.assert_array_equal(scenario.init.R, [[0, 3], [0, 0], [0, 0]])


def test_a_rule_that_cannot_learn_another_pages_data_returns_when_it_can():
    tab = Tab().edit(("rule.delta", 2), *THIRD_CLASS)
    before = tab.state
    assert tab.go(EQUILIBRIUM).edit(("K", 2)).go(LEARNING).notes.startswith("The rule is VQ for now")
    assert tab.go(EQUILIBRIUM).edit(("K", 3)).go(LEARNING).state == before


@pytest.mark.parametrize(("page", "key", "away", "back"), [(EQUILIBRIUM, "K", 3, 2), (LEARNING, "clusters.0.v", 4, 1)])
def test_beta_is_0_only_for_as_long_as_it_must_be(page, key, away, back):
    tab = Tab(path=EQUILIBRIUM).edit(("beta", 0.3), ("lambda", 0.2), ("pin.add", ""))
    before = tab.state
    notes = tab.go(page).edit((key, away)).notes + tab.go(EQUILIBRIUM).notes
    assert (tab.scenario.beta, notes.startswith("β = 0 for now")) == (0, True)
    assert tab.go(page).edit((key, back)).go(EQUILIBRIUM).state == before


def test_the_plane_stays_on_its_clusters_when_an_earlier_one_goes():
    tab = Tab().edit(*[("clusters.add", "")] * 2, ("view.x", 2), ("view.y", 3), ("clusters.remove", 0))
    assert (tab.state.view.x, tab.state.view.y) == (1, 2)
