"""The limits on how hard each search tries. The searches and their estimates both read them."""

import math

from lvqdash.theory.equilibrium.ensemble import Ensemble

MOST_STARTS = 60
"""The most plain starts for each number of far prototypes. Two clusters never have so many."""
MOST_EXTRA_STARTS = 12
"""The most starts of each further kind."""
MOST_LIFTED = 6
"""The most minima from which further ones are looked for."""
MOST_WITH_BARRIERS = 8
"""The most minima whose barriers are looked for, counted from the lowest."""
MOST_BRANCHES, RANGE_STEPS = 40, 40
"""The most stable branches that are traced, and the fewest steps in which a drawn one crosses the range of α̃."""
SEARCHES, FEW_SEARCHES = 9, 4
"""The most α̃ of a range at which minima are looked for. A phase diagram takes few, since it has many ranges."""
PROFILE_POINTS, PROFILE_EVALUATIONS = 48, 150
"""The number of lengths in a profile, and the most evaluations of f in one search at a length."""


def branch_step(low: float, high: float, drawn: bool) -> float:
    """Return the longest step along a branch, in ln α̃. A branch that is `drawn` needs shorter steps."""
    span = math.log(high / low)
    step = max(0.15, span / (2 * RANGE_STEPS))
    return min(step, span / RANGE_STEPS) if drawn else step


def search_count(ensemble: Ensemble, low: float, high: float, most: int) -> int:
    """Return the number of α̃ from `low` to `high` at which minima are looked for."""
    density = 2 if ensemble.K < 4 else 0.7
    count = min(2 + int(math.log(high / low) * density), most)
    return min(count, FEW_SEARCHES) if ensemble.K > 4 else count


def routes_between(ensemble: Ensemble) -> int:
    """Return the number of copies of one minimum towards which another is dragged."""
    return 3 if ensemble.K < 5 else 1


def landscape_points(ensemble: Ensemble) -> tuple[int, int]:
    """Return the number of points along each side of a page's preview, and of the grid itself."""
    return (21, 61) if ensemble.K < 4 else (11, 21)


def landscape_seeds(ensemble: Ensemble) -> int:
    """Return the most states that one band of a landscape starts from."""
    return 24 if ensemble.K < 4 else 8
