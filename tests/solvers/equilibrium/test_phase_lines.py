import numpy as np
from pytest import approx

import lvqdash
from lvqdash.figures.equilibrium.phases import transition_lines
from lvqdash.solvers.equilibrium.transitions import Transition
from tests.support import two_clusters


def test_the_transitions_of_equal_clusters_are_not_joined_to_those_beside_them():
    sweep = [{"key": "clusters.0.p", "values": [0.42, 0.46, 0.5]}]
    result = lvqdash.run(lvqdash.Transitions(clusters=two_clusters(), K=3, alphas=[2.3, 4], sweep=sweep))
    drawn = {trace.name: np.array(trace.y, dtype=float) for trace in result.figure("phases").data}
    assert drawn["jump (first order)"] == approx([2.56753, 2.50310, np.nan, 3.45965, np.nan], abs=1e-5, nan_ok=True)
    assert drawn["gradual change (continuous)"] == approx([2.48225, np.nan], abs=1e-5, nan_ok=True)


def test_lines_that_cross_keep_to_their_states():
    def appears(alpha, share):
        return Transition("appears", alpha, patterns="2+1 at 2+1", shares=(share, 1 - share))

    rows = [[appears(3, 0.2), appears(4, 0.45)], [appears(3.1, 0.45), appears(3.9, 0.2)]]
    assert [[each.alpha_c for _, each in line] for line in transition_lines(rows)] == [[3, 3.9], [4, 3.1]]


def test_the_regions_of_a_phase_diagram_are_named():
    sweep = [{"key": "clusters.0.p", "values": [0.7, 0.8]}]
    result = lvqdash.run(lvqdash.Transitions(clusters=two_clusters(), alphas=[1, 6], sweep=sweep))
    names = [note.text.partition(":")[0] for note in result.figure("phases").layout.annotations]
    assert names == ["no valley", "unspecialised", "specialised"]
