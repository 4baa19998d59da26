"""Branch diagrams, reduced to the numbers that are plotted."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import Numbers, Progress
from lvqdash.jobs.journal import Journal, Replay
from lvqdash.kernels import Floats
from lvqdash.prices.ensemble import price_list
from lvqdash.solvers.equilibrium.branch import Branch
from lvqdash.solvers.equilibrium.branches import BranchSet, BranchTracing
from lvqdash.solvers.equilibrium.job import EnsembleJob
from lvqdash.solvers.equilibrium.transitions import Phases, Transition
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import ALPHA, E_TEST, E_TRAIN, QUANTISATION_ERROR, F
from lvqdash.theory.training_set.state import axis_match

QUANTITIES = ("R", "Q", "delta", "energy", "quantisation_error", "f", "excess")
"""The quantities that a diagram has for each state. `BranchStretch` in `tasks/branches.py` explains them."""
_REDRAWN_AT = 1.2
"""A diagram is drawn anew once it has grown by this factor. To draw it after each part would outweigh the tracing."""
_FEW_NUMBERS = 15_000
"""A diagram of no more numbers than this is quick enough to be drawn on top of a part."""
_Standing = Literal["lowest", "metastable", "unstable"]


class DiagramStretch(Progress):
    """A piece of a branch along which its standing is the same."""

    branch: int = Field(ge=-1, le=100)
    standing: _Standing
    alphas: Numbers
    values: dict[str, Annotated[list[Annotated[list[float | None], Field(max_length=1000)]], Field(max_length=5)]]
    """The curves of each quantity, with the shape [curve, α̃]."""


class BranchDiagram(Journal):
    """The progress of `DiagramTracing`."""

    traced: BranchSet = Field(default_factory=BranchSet)
    """The progress of the tracing. It is most of the size, and is emptied at the end."""
    drawn: int = 0
    """The count of the numbers that had been traced when the stretches were made."""
    stretches: Annotated[list[DiagramStretch], Field(max_length=300)] = []
    transitions: Annotated[list[Transition], Field(max_length=300)] = []


def quantities(ensemble: Ensemble, rows: Floats) -> dict[str, Floats]:
    """Return the quantities that a state has by itself, for some rows of states. Each has the shape [curve, state]."""
    x = rows[:, -ensemble.size :]
    positions = x[:, ensemble.places]
    R = positions @ ensemble.mixture.B.T
    return {
        "R": np.sort(R[:, :, 0]).T,
        "Q": np.sort(np.sum(positions**2, axis=2) + np.exp(2 * x[:, ensemble.rho])).T,
        "delta": np.ptp(R, axis=1).max(axis=1)[None],
        "energy": rows[:, [E_TEST, E_TRAIN] if ensemble.beta else [E_TEST]].T,
        "quantisation_error": rows[:, [QUANTISATION_ERROR]].T,
    }


def _matches(ensemble: Ensemble, rows: Floats) -> Floats:
    """Return |cos| of the angle between the line of two prototypes and that of two centres, as [1, state]."""
    x, signs = rows[:, -ensemble.size :], np.array([1.0, -1.0])
    along = signs @ x[:, ensemble.places]
    outside = np.array([signs @ ensemble.decode(np.ascontiguousarray(each))[1] @ signs for each in x])
    return axis_match(ensemble.mixture.centres, along, np.sum(along**2, axis=1) + outside)[None]


def _seven_digits(values: Floats) -> list[list[float | None]]:
    return [[None if math.isnan(value) else float(f"{value:.7g}") for value in curve] for curve in values.tolist()]


def _thinned(ensemble: Ensemble, rows: Floats, low: float, high: float) -> Floats:
    """Return the rows without the crowd of points that closing in on the end of a branch leaves."""
    least = 2e-4 * math.log(high / low)
    logs, x = np.log(rows[:, ALPHA]).tolist(), rows[:, -ensemble.size :]
    kept = [0]
    for index in range(1, len(rows) - 1):
        last = kept[-1]
        if logs[index] - logs[last] > least or np.abs((x[index] - x[last]) / ensemble.spread(x[last])).max() > 5e-3:
            kept.append(index)
    return rows[[*kept, -1]]


class DiagramTracing(EnsembleJob[BranchDiagram]):
    """The job that traces the branches over a range of α̃, and draws them as far as they have been traced."""

    progress_type = BranchDiagram

    def __init__(self, ensemble: Ensemble, low: float, high: float) -> None:
        super().__init__(ensemble, "diagram", low, high)
        self.tracing = BranchTracing(ensemble, low, high, with_unstable=True)
        self.label, self.quick = self.tracing.label, ensemble.K == 2

    def move(self, progress: BranchDiagram) -> None:
        traced = progress.traced
        if traced.transitions is not None:
            progress.stretches = self._stretches(traced)
            progress.traced, progress.transitions = BranchSet(), traced.transitions
            progress.share = 1.0
        elif traced.numbers > max(_REDRAWN_AT * progress.drawn, _FEW_NUMBERS):
            progress.stretches, progress.drawn = self._stretches(traced), traced.numbers
        else:
            self.tracing.move(traced)
            progress.share = min(traced.share, 0.99)

    def advance(self, progress: BranchDiagram) -> float:
        """Do a part, and then draw the diagram if it is small. To draw a large one is a move of its own."""
        spent = super().advance(progress)
        traced = progress.traced
        if traced.transitions is None and _REDRAWN_AT * progress.drawn < traced.numbers <= _FEW_NUMBERS:
            unpaused = Replay(Journal(), math.inf)
            with self.ensemble.working_for(unpaused, price_list(self.ensemble)):
                progress.stretches, progress.drawn = self._stretches(traced), traced.numbers
            spent += unpaused.spent
        return spent

    def _stretch(self, branch: int, standing: _Standing, rows: Floats, lowest: Floats) -> DiagramStretch:
        """Return the stretch through some rows of states. `lowest` has the least f of any branch at each row."""
        self.ensemble.charge("stretch")
        self.ensemble.charge("stretch point", len(rows))
        excess = np.where(np.isfinite(lowest), rows[:, F] - lowest, np.nan)
        curves = quantities(self.ensemble, rows) | {"f": rows[:, [F]].T, "excess": excess[None]}
        if self.ensemble.K == len(self.ensemble.p) == 2:
            curves["match"] = _matches(self.ensemble, rows)
        values = {name: _seven_digits(each) for name, each in curves.items()}
        return DiagramStretch(branch=branch, standing=standing, alphas=rows[:, ALPHA].tolist(), values=values)

    def _stretches(self, traced: BranchSet) -> list[DiagramStretch]:
        """Return the whole diagram. Until the tracing has ended, only its points are used, and f is not evaluated."""
        low, high = self.tracing.low, self.tracing.high
        finished = traced.transitions is not None
        phases = Phases(self.tracing.branches(traced), low, high)
        crossings = traced.crossings if finished else phases.crossings(exact=False)
        pieces: list[tuple[int, _Standing, Floats]] = []
        for index, begin, end, lowest in phases.stretches(crossings):
            branch = phases.branches[index]
            cuts = (branch.at(alpha) for alpha in (begin, end) if finished and alpha not in branch.alphas)
            inside = branch.rows[(begin <= branch.alphas) & (branch.alphas <= end)]
            rows = np.vstack([inside, *(state.row for state in cuts if state)])
            if len(rows):
                rows = _thinned(self.ensemble, rows[rows[:, ALPHA].argsort()], low, high)
                pieces.append((index, "lowest" if lowest else "metastable", rows))
        unstable = (Branch(self.ensemble, stored).rows for stored in traced.unstable)
        pieces += [(-1, "unstable", rows[1:]) for rows in unstable if len(rows) > 2]
        if not pieces:
            return []
        floor = phases.heights(np.concatenate([rows[:, ALPHA] for *_, rows in pieces])).min(axis=0, initial=np.inf)
        floors = np.split(floor, np.cumsum([len(rows) for *_, rows in pieces[:-1]], dtype=int))
        return [self._stretch(*piece, lowest) for piece, lowest in zip(pieces, floors, strict=True)]
