import dataclasses
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqdash import ScenarioError
from lvqdash.scenario import TASKS
from lvqdash.schema.parameters import parameters_of
from lvqdash.web.offline.plan import MOST_POSITIONS, SliderAxis, Survey, planned
from lvqdash.web.offline.positions import positions

DECLARED = list(dict.fromkeys(each for task in TASKS.values() for each in parameters_of(task).values()))


@given(st.sampled_from(DECLARED), st.floats(0, 1), st.sampled_from(list(MOST_POSITIONS.values())))
def test_a_slider_keeps_its_own_value_and_its_ends_and_every_position_is_valid(parameter, share, most):
    low, high = parameter.slider
    own = (round if parameter.whole else float)(low + share * (high - low))
    stops, needed = positions(dataclasses.asdict(parameter), own, [1e30], most)
    assert stops[0] == own
    assert {low, high} <= set(stops[:needed])
    assert (None in stops, parameter.zero and 0 not in stops) == (parameter.unlimited, False)
    step = parameter.step or (1 if parameter.whole else None)
    on_the_slider = round((high - low) / step) + 1 if step else most
    assert min(most / 3, on_the_slider) <= len(set(stops)) == len(stops) <= most
    for stop in stops:
        assert stop is None or parameter.check(stop) == stop


def test_a_narrow_range_gets_round_numbers_and_a_question_its_own():
    scale = {"slider": (4.35, 4.43), "step": None, "zero": False, "unlimited": False, "whole": False}
    stops, needed = positions(scale, 4.36, [4.369], 12)
    assert sorted(stops) == [4.35, 4.36, 4.369, 4.37, 4.38, 4.39, 4.4, 4.41, 4.42, 4.43]
    assert 4.369 in stops[:needed]


def survey(sizes, seconds):
    return Survey(
        axes=[SliderAxis(key="k", values=list(range(size)), needed=min(size, 3)) for size in sizes], seconds=seconds
    )


@given(st.lists(st.lists(st.integers(1, 9), max_size=2), min_size=1, max_size=4), st.sampled_from([0.01, 3]))
def test_a_file_that_is_cut_off_after_any_refinement_has_whole_grids(scenes, seconds):
    refinements, written = planned([survey(sizes, seconds) for sizes in scenes]), [[] for _ in scenes]
    needed = [refinement.needed for refinement in refinements]
    assert needed == sorted(needed, reverse=True)
    for refinement in refinements:
        written[refinement.scene] += refinement.states
        assert sorted(written[refinement.scene]) == list(product(*map(range, refinement.counts)))


def test_slow_states_get_fewer_positions_and_very_slow_ones_a_refusal():
    assert [len(planned([survey([50], seconds)])) for seconds in (0.1, 9, 100)] == [50, 10, 3]
    with pytest.raises(ScenarioError, match="would take about 900 s, and the limit is 600 s"):
        planned([survey([50], 300)])
