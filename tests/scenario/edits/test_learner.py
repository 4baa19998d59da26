"""Edits of a learner, as the page makes them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqdash.rules import RULES_WITH_THEORY
from tests.properties import examples
from tests.strategies import slider
from tests.web.asking import ask, state_of

EDITS = st.one_of(
    st.tuples(st.just("rule.name"), st.sampled_from(list(RULES_WITH_THEORY))),
    *(st.tuples(st.just(key), slider(key)) for key in ("K", "eta", "rule.delta", "rule.v_soft")),
    st.tuples(
        st.sampled_from(["clusters.add", "clusters.remove", "pin.add", "pin.open", "pin.remove", "hold", "init.reset"]),
        st.integers(0, 3),
    ),
    st.tuples(
        st.sampled_from(
            [
                "clusters.0.p",
                "clusters.2.p",
                "clusters.1.label",
                "overlaps.0.1",
                "init.R.1.0",
                "init.Q.0.1",
                "prototypes.0",
                "view.x",
            ]
        ),
        st.sampled_from(["0", "1", "2", "0,4", "-1", "", "x"]),
    ),
    st.tuples(st.sampled_from(["start.0", "start.2"]), st.just([1.5, -1])),
)


@examples(120)
@given(st.lists(EDITS, max_size=8))
def test_any_edits_leave_a_valid_state_whose_priors_sum_to_one(edits):
    scenario = state_of(ask(*edits)).scenario
    assert sum(cluster.p for cluster in scenario.clusters) == pytest.approx(1, abs=1e-9)


def test_the_ratio_is_held_while_the_softness_changes():
    held = [("rule.name", "glvq"), ("eta", 0.5), ("hold", True), ("rule.v_g", 20)]
    assert ask(*held)["values"]["eta"] == 2
    assert state_of(ask(*held, ("eta", 1))).scenario.eta_ratio == 0.05
    assert state_of(ask(*held, ("rule.name", "lvq1"))).scenario.eta == 2


def test_labels_trade_places_so_that_no_class_is_left_without_a_prototype():
    assert state_of(ask(("prototypes.0", "2"))).scenario.labels == (2, 1)
    assert state_of(ask(("K", 3), ("prototypes.2", "2"))).scenario.labels == (1, 2, 2)
    assert state_of(ask(("clusters.add", ""), ("clusters.2.label", "cat"))).scenario.labels == (1, 2, "cat")


def test_edits_that_are_only_valid_together():
    assert "too small for R" in ask(("init.Q.0.0", "1"), ("init.R.0.0", "2"))["refused"]["init.R.0.0"]
    assert ask(("init.Q.0.0", "1"), ("init.R.0.0", "2"), ("init.Q.0.0", "5"))["refused"] == {}


def test_a_course_of_the_priors_survives_adding_and_removing_a_cluster():
    edits = [("priors.shape", "oscillation"), ("clusters.add", ""), ("clusters.remove", 2)]
    assert [ask(*edits[:count])["values"]["priors.shape"] for count in (2, 3)] == ["oscillation"] * 2
