"""How hard each search tries, and the work of its pieces, in the units of `evaluation_cost`."""

import math
from typing import NamedTuple

from lvqdash.theory.equilibrium.ensemble import Ensemble

MOST_STARTS, MOST_EXTRA_STARTS = 60, 12
"""For each number of far prototypes, which two clusters never reach; and of each further kind of start."""
MOST_LIFTED = 6
"""The minima from which further ones are looked for."""
MOST_WITH_BARRIERS = 8
MOST_BRANCHES, RANGE_STEPS = 40, 40
SEARCHES, FEW_SEARCHES = 9, 4
"""The most α̃ of a range at which minima are looked for; few for a phase diagram, which repeats that many times."""
PROFILE_POINTS, PROFILE_EVALUATIONS = 48, 150
AFTER_A_PART = 15_000
"""The most work that a job does outside the steps of its ledger, such as drawing a small diagram."""
READING_BRANCHES = 80_000
"""The most work that it takes to draw the branches, or to read the transitions off them."""


def branch_step(low: float, high: float, drawn: bool) -> float:
    """The longest step along a branch, in ln α̃."""
    span = math.log(high / low)
    return min(span / RANGE_STEPS if drawn else math.inf, max(0.15, span / (2 * RANGE_STEPS)))


def search_count(ensemble: Ensemble, low: float, high: float, most: int) -> int:
    return min(
        2 + int(math.log(high / low) * (2 if ensemble.K < 4 else 0.7)), most, FEW_SEARCHES if ensemble.K > 4 else most
    )


def routes_between(ensemble: Ensemble) -> int:
    """Towards how many copies of one minimum another is dragged."""
    return 3 if ensemble.K < 5 else 1


def landscape_points(ensemble: Ensemble) -> tuple[int, int]:
    """Along each side of a page's preview, and of the grid itself."""
    return (21, 61) if ensemble.K < 4 else (11, 21)


def landscape_seeds(ensemble: Ensemble) -> int:
    """The most that one band starts from."""
    return 24 if ensemble.K < 4 else 8


def slsqp_work(ensemble: Ensemble) -> float:
    """Of SciPy's own, for each evaluation."""
    return 105 + 0.12 * ensemble.size**2


class TrainingWork(NamedTuple):
    drawing: float
    """Of the examples."""
    summing: float
    """Over them, as each call of the kernel begins."""
    step: float


def training_work(N: int, P: int, K: int) -> TrainingWork:
    return TrainingWork(300 + 0.01 * N * P, 50 + 0.002 * N * P * K, (4e-4 * N + 5e-3 * K) * P * K + 0.02 * K * N)
