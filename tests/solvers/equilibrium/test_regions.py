import numpy as np
import pytest

import lvqdash
from lvqdash.figures.equilibrium.phases import region_name, shade_regions
from lvqdash.figures.parts import Canvas, axis
from lvqdash.figures.theme import Theme
from lvqdash.jobs.runner import Runner
from lvqdash.solvers.equilibrium.branches import BranchTracing
from lvqdash.solvers.equilibrium.regions import PhaseRegion, StateKind, kind_of, lowest_regions
from lvqdash.solvers.equilibrium.transitions import Phases

NONE, UNSPECIALISED, SPECIALISED = "no valley", "unspecialised", "specialised"
UNEQUAL, APART, TOGETHER = "unspecialised, unequal lengths", "specialised, all apart", "specialised, two together"


@pytest.mark.parametrize(
    ("p", "K", "lam", "bounds", "names", "borders"),
    [
        (0.8, 2, 0, (1, 6), [NONE, UNSPECIALISED, SPECIALISED], [2 / (np.pi - 2), 3.718741]),
        (0.8, 2, 0, (0.2, 1), [NONE], []),
        # The continuous transition at 3.72 is that of a metastable state, and no border.
        (0.8, 2, 0.1, (1, 6), ["one far out"], []),
        (0.8, 2, 0.5, (0.45, 8), [UNEQUAL, UNSPECIALISED, SPECIALISED], [0.585429, 6.411339]),
        (0.2, 3, 0, (4, 5), [UNSPECIALISED, TOGETHER], [4.373597]),
        (0.5, 3, 0, (2.3, 4), [UNSPECIALISED, APART, TOGETHER], [2.482246, 3.459653]),
    ],
)
def test_a_region_is_named_after_the_lowest_minimum_in_it(p, K, lam, bounds, names, borders):
    scenario = lvqdash.Equilibrium(clusters=[{"p": p}, {"p": 1 - p}], K=K, lam=lam, alphas=[1])
    job = BranchTracing(scenario.ensemble(), *bounds)
    progress = Runner().run(job)
    regions = lowest_regions(Phases(job.branches(progress), *bounds), progress.crossings)
    assert [region_name(region.kind).partition(":")[0] for region in regions] == names
    assert [region.end for region in regions] == pytest.approx([*borders, bounds[1]], rel=3e-4)
    for begin, end, kind in regions:
        (minima,) = lvqdash.run(scenario.to_dict() | {"alphas": [(begin * end) ** 0.5]}).states
        assert kind == (kind_of(minima[0]) if minima else StateKind())


def test_a_region_tapers_where_it_ends_and_nothing_is_shaded_between_unlike_columns():
    none, alike, apart, far = StateKind(), StateKind(0, (2,)), StateKind(0, (1, 1)), StateKind(1, (1,))
    columns = [
        [PhaseRegion(1, 2, none), PhaseRegion(2, 4, alike), PhaseRegion(4, 9, apart)],
        [PhaseRegion(1, 3, none), PhaseRegion(3, 9, apart)],
        [PhaseRegion(1, 5, far), PhaseRegion(5, 9, apart)],
    ]
    canvas = Canvas()
    shade_regions(canvas, np.arange(3.0), columns, axis(Theme(), "", [1, 9]))
    traces, labels = canvas.traces, canvas.notes
    assert [label["text"] for label in labels] == [region_name(kind) for kind in (none, alike, apart)]
    assert traces[1]["y"].exact[:4].tolist() == [2, 3, 3, 4]
    assert max(np.nanmax(trace["x"].exact) for trace in traces) == 1
