import numpy as np
import pytest
from pytest import approx

import lvqdash
from tests.support import two_clusters
from tests.web.asking import finish


def barriers(alpha, p, **more):
    return lvqdash.run(lvqdash.Equilibrium(clusters=two_clusters(p), alphas=[alpha], barriers=True, **more))


def test_the_barrier_to_run_away_grows_smoothly_through_the_transition():
    results = [barriers(alpha, 0.8) for alpha in np.linspace(3.4, 4.6, 7)]
    heights = [way.height for result in results for way in result.barriers[0][0] if way.to is None]
    assert [result.barriers_not_found for result in results] == [[[[]]]] * 7
    assert heights[4] == approx(-1.756133 + 2.159287, abs=1e-5)
    assert np.all((np.diff(heights, 2) > 0) & (np.diff(heights, 2) < 0.003))


@pytest.mark.parametrize("alpha", [1.9, 2.26, 2.5, 3.7])
def test_one_saddle_parts_the_far_state_from_the_useful_one(alpha):
    result = barriers(alpha, 0.5, lam=0.2)
    (minima,), (ways,) = result.minima, result.barriers
    there, back = (minima[i].f + way.height for i in (0, 1) for way in ways[i] if way.to == 1 - i)
    assert (there, result.barriers_not_found) == (approx(back), [[[], []]])


def test_a_way_through_another_minimum_is_as_high_as_its_highest_saddle():
    result = barriers(4.396, 0.8, K=3)
    (split, whole), (low, high) = ({way.to: way for way in ways} for ways in result.barriers[0]), result.minima[0]
    assert split[0] == {"to": 0, "height": approx(split[1].height), "via": 1}
    assert high.f + whole[None].height == approx(low.f + split[None].height)


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ([("alphas", 4.2)], "0.0024 to its mirror\n0.4 to run away"),
        ([("preset", "04-held")], "0.21 to 2\n0.21 to its mirror, via 2"),
        ([("preset", "05-trap")], "none found to its mirror or to 2"),
        ([("lambda", 1)], "none: no other state"),
    ],
)
def test_the_table_says_what_there_is_and_what_there_is_not(edits, words):
    reply = finish(*edits, path="/equilibrium", plots={"landscape": False, "branches": False})
    assert words in str(reply).replace("\\n", "\n")
