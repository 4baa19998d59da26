"""Branch diagrams, reduced to the numbers that are plotted."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import Numbers, Progress
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.branch import Branch
from lvqdash.solvers.equilibrium.branches import BranchSet, BranchTracing
from lvqdash.solvers.equilibrium.resumable import EnsembleJob, Resumable
from lvqdash.solvers.equilibrium.transitions import Phases, Transition
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import ALPHA, E_TEST, E_TRAIN, QUANTISATION_ERROR, F
from lvqdash.theory.training_set.state import axis_match

QUANTITIES = ("R", "Q", "delta", "energy", "quantisation_error", "f", "excess")
_REDRAWN_AT = 1.2
"""The growth since the last drawing. To draw every point again after each part would cost more than the tracing."""
_FEW_NUMBERS = 15_000


class DiagramStretch(Progress):
    """Part of a branch along which its standing is the same."""

    branch: int = Field(ge=-1, le=100)
    standing: Literal["lowest", "metastable", "unstable"]
    alphas: Numbers
    values: dict[str, Annotated[list[Annotated[list[float | None], Field(max_length=1000)]], Field(max_length=5)]]
    """For each quantity, one or more curves."""


class BranchDiagram(Resumable):
    traced: BranchSet | None = None
    """Dropped at the end, being most of the size."""
    drawn: int = 0
    """How many numbers had been traced when the stretches were made."""
    stretches: Annotated[list[DiagramStretch], Field(max_length=300)] = []
    transitions: Annotated[list[Transition], Field(max_length=300)] = []


def quantities(ensemble: Ensemble, rows: Floats) -> dict[str, Floats]:
    """[curve, state] for each quantity that a state has by itself."""
    x = rows[:, -ensemble.size :]
    positions = x[:, ensemble.places]
    R = positions @ ensemble.mixture.B.T
    return {
        "R": np.sort(R[:, :, 0]).T,
        "Q": np.sort(np.sum(positions**2, axis=2) + np.exp(2 * x[:, ensemble.rho])).T,
        "delta": np.ptp(R, axis=1).max(axis=1)[None],
        "energy": rows[:, [E_TEST, E_TRAIN][: 1 + bool(ensemble.beta)]].T,
        "quantisation_error": rows[:, [QUANTISATION_ERROR]].T,
    }


def _matches(ensemble: Ensemble, rows: Floats) -> Floats:
    """Of the axis of two prototypes with the line of two centres."""
    x, signs = rows[:, -ensemble.size :], np.array([1.0, -1.0])
    along = signs @ x[:, ensemble.places]
    outside = np.array([signs @ ensemble.decode(np.ascontiguousarray(each))[1] @ signs for each in x])
    return axis_match(ensemble.mixture.centres, along, np.sum(along**2, axis=1) + outside)[None]


def _seven_digits(values: Floats) -> list[list[float | None]]:
    return [[None if math.isnan(value) else float(f"{value:.7g}") for value in curve] for curve in values.tolist()]


def _thinned(ensemble: Ensemble, rows: Floats, low: float, high: float) -> Floats:
    """Without the crowd of points that closing in on the end of a branch leaves."""
    least, kept, x = 2e-4 * math.log(high / low), [0], rows[:, -ensemble.size :]
    logs = np.log(rows[:, ALPHA]).tolist()
    for index in range(1, len(rows) - 1):
        last = kept[-1]
        if logs[index] - logs[last] > least or np.abs((x[index] - x[last]) / ensemble.spread(x[last])).max() > 5e-3:
            kept.append(index)
    return rows[[*kept, -1]]


class DiagramTracing(EnsembleJob[BranchDiagram]):
    """The branch diagram over a range, drawn as far as it has been traced."""

    def __init__(self, ensemble: Ensemble, low: float, high: float) -> None:
        super().__init__(ensemble, "diagram", low, high)
        self.tracing = BranchTracing(ensemble, low, high, with_unstable=True)
        self.label, self.quick = self.tracing.label, ensemble.K == 2

    def begin(self) -> BranchDiagram:
        return BranchDiagram(traced=BranchSet())

    def is_done(self, progress: BranchDiagram) -> bool:
        return progress.traced is None

    def share_done(self, progress: BranchDiagram) -> float:
        return min(self.tracing.share_done(progress.traced), 0.99) if progress.traced else 1.0

    def move(self, progress: BranchDiagram) -> None:
        traced = progress.traced or BranchSet()
        if traced.transitions is not None:
            progress.stretches = self._stretches(traced)
            progress.traced, progress.transitions = None, traced.transitions
        elif (numbers := traced.numbers) > max(_REDRAWN_AT * progress.drawn, _FEW_NUMBERS):
            progress.stretches, progress.drawn = self._stretches(traced), numbers
        else:
            self.tracing.move(traced)

    def advance(self, progress: BranchDiagram) -> float:
        """A small diagram is drawn as a part ends. To draw a large one is a move of its own."""
        super().advance(progress)
        traced = progress.traced
        if traced and traced.transitions is None and _REDRAWN_AT * progress.drawn < traced.numbers <= _FEW_NUMBERS:
            progress.stretches, progress.drawn = self._stretches(traced), traced.numbers
        return self.ensemble.ledger.work

    def _stretch(self, branch: int, standing: str, rows: Floats, lowest: Floats) -> DiagramStretch:
        self.ensemble.ledger.spend(200 + len(rows) * (6 + 1.5 * self.ensemble.K))
        excess = np.where(lowest < 1e300, rows[:, F] - lowest, np.nan)
        curves = quantities(self.ensemble, rows) | {"f": rows[:, [F]].T, "excess": excess[None]}
        values = {name: _seven_digits(curves[name]) for name in QUANTITIES}
        if self.ensemble.K == len(self.ensemble.p) == 2:
            values["match"] = _seven_digits(_matches(self.ensemble, rows))
        return DiagramStretch.model_validate(
            {"branch": branch, "standing": standing, "alphas": rows[:, ALPHA].tolist(), "values": values}
        )

    def _stretches(self, traced: BranchSet) -> list[DiagramStretch]:
        """Until the tracing has ended, from the points that it has, without another evaluation."""
        low, high, finished = self.tracing.low, self.tracing.high, traced.transitions is not None
        phases, pieces = Phases(self.tracing.branches(traced), low, high), []
        for index, begin, end, lowest in phases.stretches(traced.crossings if finished else phases.crossings(False)):
            branch = phases.branches[index]
            cuts = (branch.at(alpha) for alpha in (begin, end) if finished and alpha not in branch.alphas)
            inside = branch.rows[(begin <= branch.alphas) & (branch.alphas <= end)]
            if len(rows := np.vstack([inside, *(state.row for state in cuts if state)])):
                pieces.append((index, "lowest" if lowest else "metastable", rows[rows[:, ALPHA].argsort()]))
        pieces = [(index, standing, _thinned(self.ensemble, rows, low, high)) for index, standing, rows in pieces]
        unstable = (Branch(self.ensemble, stored).rows for stored in traced.unstable)
        pieces += [(-1, "unstable", rows[1:]) for rows in unstable if len(rows) > 2]
        if not pieces:
            return []
        floor = phases.lowest_f(np.concatenate([rows[:, ALPHA] for *_, rows in pieces]))[1]
        floors = np.split(floor, np.cumsum([len(rows) for *_, rows in pieces[:-1]], dtype=int))
        return [self._stretch(*piece, lowest) for piece, lowest in zip(pieces, floors, strict=True)]
