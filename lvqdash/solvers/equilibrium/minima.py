"""Finding the local minima of the free energy at one α̃, from fixed starts and from the minima that those give."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.branch import Branch, continued
from lvqdash.solvers.equilibrium.resumable import EnsembleJob, Packed, Resumable
from lvqdash.solvers.equilibrium.starts import LIFTS, Spots, Start, lifted, starts
from lvqdash.theory.equilibrium.effort import MOST_LIFTED
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import ALIKE, Configuration, F

_STEP_OFF = 0.15
_MOST_MINIMA, _MOST_SEEN = 400, 4000


def in_order(state: Configuration) -> Configuration:
    """With the prototypes ordered along the line from the first centre to the last, and far ones at the end."""
    centres, sizes = state.ensemble.mixture.centres, state.alpha * np.diag(state.C)
    along = np.round(state.alpha * state.positions @ (centres[-1] - centres[0]), 5)
    order = np.lexsort([np.round(sizes, 5), along, np.where(sizes > 20 * sizes.min(), sizes, 0)])
    ordered = Configuration(state.ensemble, state.alpha, state.ensemble.permuted(state.x, order.tolist()))
    ordered.softest = state.softest
    return ordered


def stepped_off(state: Configuration) -> list[Floats]:
    """The points on either side of a state, along its softest mode."""
    step = _STEP_OFF * state.modes[1][0] * state.ensemble.spread(state.x)
    return [state.x + step, state.x - step]


def _is_new(state: Configuration, seen: list[Floats]) -> bool:
    """Whether its signature is not among those seen, which it then joins."""
    state.ensemble.ledger.spend(15 + 0.3 * len(seen))
    if seen and np.abs(np.array(seen) - state.signature).max(axis=1).min() < ALIKE:
        return False
    seen.append(state.signature)
    return True


def minima_below(
    ensemble: Ensemble, alpha: float, x: Floats, seen: list[Floats], depth: int = 3
) -> Iterator[Configuration]:
    """The minima that lie downhill, except those reached by way of a stationary point that has been `seen`."""
    bottom = ensemble.polish(alpha, x)
    if bottom is None or not _is_new(state := Configuration(ensemble, alpha, bottom), seen):
        return
    if state.is_minimum:
        yield in_order(state)
    elif depth:
        for side in stepped_off(state):
            yield from minima_below(ensemble, alpha, side, seen, depth - 1)


class FoundMinima(Resumable):
    tried: int = Field(default=0, ge=0)
    """Of the starts, and then of the branches."""
    lifts: Annotated[list[tuple[int, int, float]], Field(max_length=20)] = []
    """Those still to try: (minimum, prototype, by how much)."""
    lifted: Annotated[list[int], Field(max_length=MOST_LIFTED)] = []
    ended: bool = False
    seen: Annotated[list[Packed], Field(max_length=_MOST_SEEN)] = []
    minima: Annotated[list[Packed], Field(max_length=_MOST_MINIMA)] = []
    """Their rows, in the order of finding."""
    softest: Annotated[list[float], Field(max_length=_MOST_MINIMA)] = []


class MinimaSearch(EnsembleJob[FoundMinima]):
    """The minima at one α̃, with those on some branches."""

    label = "Finding the minima"

    def __init__(self, ensemble: Ensemble, alpha: float, branches: Sequence[Branch] = ()) -> None:
        self.on_branches = [rows for branch in branches if len(rows := branch.around(alpha))]
        super().__init__(ensemble, "minima", alpha, [float(rows[0, F]) for rows in self.on_branches])
        self.alpha, self.quick = alpha, ensemble.K < 4

    @cached_property
    def starts(self) -> list[tuple[Start, Spots]]:
        return starts(self.ensemble)

    def begin(self) -> FoundMinima:
        return FoundMinima()

    def is_done(self, progress: FoundMinima) -> bool:
        return progress.ended

    def share_done(self, progress: FoundMinima) -> float:
        return 1.0 if progress.ended else 0.9 * min(progress.tried / len(self.starts), 1.0)

    def move(self, progress: FoundMinima) -> None:
        ensemble, alpha, seen = self.ensemble, self.alpha, list(progress.seen)
        found: list[Configuration] = []
        if progress.lifts:
            index, k, lift = progress.lifts[-1]
            x = lifted(Configuration.from_row(ensemble, progress.minima[index]), k, lift)
            found += minima_below(ensemble, alpha, x, seen)
        elif progress.tried < len(self.starts):
            start, chosen = self.starts[progress.tried]
            found += minima_below(ensemble, alpha, start(ensemble, alpha, chosen), seen)
        elif self._plan_lifts(progress):
            return
        elif rows := self.on_branches[progress.tried - len(self.starts) :]:
            state = continued(ensemble, rows[0], alpha)
            found += [in_order(state)] if state and _is_new(state, seen) else []
        else:
            progress.ended, seen = True, []
        found = found[: _MOST_MINIMA - len(progress.minima)]
        progress.minima += [state.row for state in found]
        progress.softest += [state.softest for state in found]
        progress.seen, progress.tried = seen[:_MOST_SEEN], progress.tried + (not progress.lifts)
        del progress.lifts[-1:]

    def _plan_lifts(self, progress: FoundMinima) -> bool:
        """Of the lowest minimum that has had none, if more may have them."""
        waiting = [index for index in range(len(progress.minima)) if index not in progress.lifted]
        if not waiting or len(progress.lifted) >= MOST_LIFTED or self.ensemble.K == 1:
            return False
        progress.lifted.append(index := min(waiting, key=lambda index: progress.minima[index][F]))
        far = Configuration.from_row(self.ensemble, progress.minima[index]).far
        progress.lifts = [(index, k, lift) for k in range(self.ensemble.K) if k not in far for lift in LIFTS]
        return True

    def minima(self, progress: FoundMinima) -> list[Configuration]:
        """Lowest first."""
        states = [Configuration.from_row(self.ensemble, row) for row in progress.minima]
        for state, softest in zip(states, progress.softest, strict=True):
            state.softest = softest
        return sorted(states, key=lambda state: state.f)
