"""Finding the local minima of the free energy at one α̃, from fixed starts and from the minima that those give."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import Packed
from lvqdash.jobs.journal import Journal
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.branch import Branch
from lvqdash.solvers.equilibrium.job import EnsembleJob
from lvqdash.solvers.equilibrium.starts import LIFTS, lifted, starts
from lvqdash.theory.equilibrium.effort import MOST_LIFTED
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import ALIKE, Configuration, F

_STEP_OFF = 0.15
_MOST_MINIMA, _MOST_SEEN = 400, 4000


def in_order(state: Configuration) -> Configuration:
    """Return the state with its prototypes ordered from the first centre towards the last, and far ones at the end."""
    centres, sizes = state.ensemble.mixture.centres, state.alpha * np.diag(state.C)
    along = np.round(state.alpha * state.positions @ (centres[-1] - centres[0]), 5)
    order = np.lexsort([np.round(sizes, 5), along, np.where(sizes > 20 * sizes.min(), sizes, 0)])
    ordered = Configuration(state.ensemble, state.alpha, state.ensemble.permuted(state.x, order.tolist()))
    ordered.softest = state.softest
    return ordered


def stepped_off(state: Configuration) -> list[Floats]:
    """Return the points on either side of a state, along its softest mode."""
    step = _STEP_OFF * state.modes[1][0] * state.ensemble.spread(state.x)
    return [state.x + step, state.x - step]


def _is_new(state: Configuration, seen: list[Floats]) -> bool:
    """Return whether the state's signature is not among those `seen`. If so, it is added to them."""
    state.ensemble.charge("look-up")
    state.ensemble.charge("signature seen", len(seen))
    if seen and np.abs(np.array(seen) - state.signature).max(axis=1).min() < ALIKE:
        return False
    seen.append(state.signature)
    return True


def minima_below(
    ensemble: Ensemble, alpha: float, x: Floats, seen: list[Floats], depth: int = 3
) -> Iterator[Configuration]:
    """Yield the minima that lie downhill of x, stepping off at most `depth` saddles on the way.

    `seen` has the signatures of the stationary points that are known. A way ends at any of these, and new ones are
    added.
    """
    bottom = ensemble.polish(alpha, x)
    if bottom is None:
        return
    state = Configuration(ensemble, alpha, bottom)
    if not _is_new(state, seen):
        return
    if state.is_minimum:
        yield in_order(state)
    elif depth:
        for side in stepped_off(state):
            yield from minima_below(ensemble, alpha, side, seen, depth - 1)


class FoundMinima(Journal):
    """The progress of `MinimaSearch`."""

    tried: int = Field(default=0, ge=0)
    """The number of starts, and after them of branches, that have been tried."""
    lifts: Annotated[list[tuple[int, int, float]], Field(max_length=20)] = []
    """The lifts that are still to be tried, as (minimum, prototype, rise in ρ)."""
    lifted: Annotated[list[int], Field(max_length=MOST_LIFTED)] = []
    """The minima whose lifts have been planned."""
    seen: Annotated[list[Packed], Field(max_length=_MOST_SEEN)] = []
    """The signatures of the stationary points that have been reached."""
    minima: Annotated[list[Packed], Field(max_length=_MOST_MINIMA)] = []
    """The rows of the minima, in the order of finding. `softest` has the least scaled curvature of each."""
    softest: Annotated[list[float], Field(max_length=_MOST_MINIMA)] = []


class MinimaSearch(EnsembleJob[FoundMinima]):
    """The job that finds the minima at one α̃.

    A move descends from one of the fixed starts. After those it *lifts* a minimum: it moves one prototype further from
    span(B), and lets it go. Last, it adds the minima that lie on the given `branches`.
    """

    label = "Finding the minima"
    progress_type = FoundMinima

    def __init__(self, ensemble: Ensemble, alpha: float, branches: Sequence[Branch] = ()) -> None:
        self.branches = [branch for branch in branches if branch.low <= alpha <= branch.high]
        super().__init__(ensemble, "minima", alpha, [float(branch.rows[:, F].sum()) for branch in self.branches])
        self.alpha, self.quick = alpha, ensemble.K < 4

    @cached_property
    def starts(self) -> list[Callable[[], Floats]]:
        """Return the fixed starts, each as a function that makes its state x."""
        return starts(self.ensemble, self.alpha)

    def move(self, progress: FoundMinima) -> None:
        ensemble, alpha = self.ensemble, self.alpha
        seen = list(progress.seen)
        found: list[Configuration] = []
        if progress.lifts:
            index, k, lift = progress.lifts[-1]
            x = lifted(Configuration.from_row(ensemble, progress.minima[index]), k, lift)
            found += minima_below(ensemble, alpha, x, seen)
        elif progress.tried < len(self.starts):
            found += minima_below(ensemble, alpha, self.starts[progress.tried](), seen)
        elif self._plan_lifts(progress):
            return
        elif progress.tried < len(self.starts) + len(self.branches):
            state = self.branches[progress.tried - len(self.starts)].at(alpha)
            if state and _is_new(state, seen):
                found.append(in_order(state))
        else:
            progress.share, progress.seen = 1.0, []
            return
        found = found[: _MOST_MINIMA - len(progress.minima)]
        progress.minima += [state.row for state in found]
        progress.softest += [state.softest for state in found]
        progress.seen = seen[:_MOST_SEEN]
        if progress.lifts:
            progress.lifts.pop()
        else:
            progress.tried += 1
            progress.share = 0.9 * min(progress.tried / len(self.starts), 1.0)

    def _plan_lifts(self, progress: FoundMinima) -> bool:
        """Plan the lifts of the lowest minimum that has had none. Return False if no more are to have any."""
        waiting = [index for index in range(len(progress.minima)) if index not in progress.lifted]
        if not waiting or len(progress.lifted) >= MOST_LIFTED or self.ensemble.K == 1:
            return False
        index = min(waiting, key=lambda index: progress.minima[index][F])
        progress.lifted.append(index)
        far = Configuration.from_row(self.ensemble, progress.minima[index]).far
        progress.lifts = [(index, k, lift) for k in range(self.ensemble.K) if k not in far for lift in LIFTS]
        return True

    def minima(self, progress: FoundMinima) -> list[Configuration]:
        """Return the minima that have been found, lowest first."""
        states = [Configuration.from_row(self.ensemble, row) for row in progress.minima]
        for state, softest in zip(states, progress.softest, strict=True):
            state.softest = softest
        return sorted(states, key=lambda state: state.f)
