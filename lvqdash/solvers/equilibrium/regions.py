"""The kind of state that is the lowest, along a range of α̃."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from lvqdash.solvers.equilibrium.branch import Branch
from lvqdash.solvers.equilibrium.transitions import Crossing, Phases
from lvqdash.theory.equilibrium.state import Configuration

_ALIKE = 2e-4
"""Prototypes are on one position if their R differ by less than this, in units of the thermal spread 1/√α̃."""
_LONGER = 1e-3
"""Prototypes differ in length if their ρ differ by more than this."""
_MARGIN, _STEP = 5e-3, 0.1
"""A branch is read this far from its ends, where it may be about to lose its symmetry, and at these steps in ln α̃."""


class StateKind(NamedTuple):
    """The traits by which a phase diagram names a state."""

    far: int = 0
    """The number of prototypes that lie far out."""
    groups: Annotated[tuple[int, ...], Field(max_length=10)] = ()
    """The number of the others on each position in span(B), most first. It is empty if there is no minimum."""
    rarer: bool = False
    """True if the one largest group serves a cluster that is not the commonest."""
    unequal: bool = False
    """True if prototypes on one position differ in length."""


class PhaseRegion(NamedTuple):
    """A range of α̃ in which the lowest state is of one kind."""

    begin: float
    end: float
    kind: StateKind


def kind_of(state: Configuration) -> StateKind:
    """Return the kind of a state."""
    near = [k for k in range(len(state.R)) if k not in state.far]
    R, p = state.R[near], state.ensemble.p
    first_alike = (np.abs(R[:, None] - R).max(axis=2) <= _ALIKE / state.alpha**0.5).argmax(axis=1)
    sizes = np.bincount(first_alike)
    groups = tuple(sorted(sizes[sizes > 0].tolist(), reverse=True))
    rarer = len(groups) > 1 and groups[0] > groups[1] and p[state.served[near[sizes.argmax()]]] < p.max() - 1e-9
    rho = state.x[state.ensemble.rho][near]
    return StateKind(len(state.far), groups, bool(rarer), bool(np.abs(rho - rho[first_alike]).max() > _LONGER))


def _along(branch: Branch, begin: float, end: float) -> list[PhaseRegion]:
    """Return the regions along a piece of a branch.

    The kind can change without a transition, as when a far prototype comes in gradually.
    """
    logs = np.log(branch.alphas)
    low, high = math.log(begin), math.log(end)
    inside = np.flatnonzero((logs > low + _MARGIN) & (logs < high - _MARGIN))
    spaced = inside[np.unique(np.round(logs[inside] / _STEP), return_index=True)[1]].tolist()
    rows = spaced or [int(np.abs(logs - (low + high) / 2).argmin())]
    cuts = [begin, *(math.exp((logs[one] + logs[other]) / 2) for one, other in pairwise(rows)), end]
    return [PhaseRegion(*ends, kind_of(branch.state(row))) for ends, row in zip(pairwise(cuts), rows, strict=True)]


def lowest_regions(phases: Phases, crossings: Sequence[Crossing]) -> tuple[PhaseRegion, ...]:
    """Return the regions that cover the range from end to end. Neighbours differ in kind."""
    lowest = sorted((begin, end, index) for index, begin, end, is_lowest in phases.stretches(crossings) if is_lowest)
    pieces = [piece for begin, end, index in lowest for piece in _along(phases.branches[index], begin, end)]
    edges = [phases.low, *(alpha for begin, end, _ in lowest for alpha in (begin, end)), phases.high]
    pieces += [PhaseRegion(begin, end, StateKind()) for begin, end in zip(edges[::2], edges[1::2], strict=True)]
    regions: list[PhaseRegion] = []
    # Where two branches join, they leave a sliver that belongs to neither.
    for piece in sorted(piece for piece in pieces if math.log(piece.end / piece.begin) > 0.1 * _MARGIN):
        if regions and regions[-1].kind == piece.kind:
            regions[-1] = regions[-1]._replace(end=piece.end)
        else:
            regions.append(piece._replace(begin=regions[-1].end if regions else phases.low))
    return tuple(regions)
