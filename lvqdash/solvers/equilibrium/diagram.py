"""Branch diagrams, reduced to the numbers that are plotted."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import Job, Numbers, Progress
from lvqdash.solvers.equilibrium.branches import BranchSet, BranchTracing, on_branch, point
from lvqdash.solvers.equilibrium.transitions import Phases, Transition
from lvqdash.theory.equilibrium.ensemble import Ensemble, State

QUANTITIES = ("R", "Q", "delta", "energy", "quantisation_error", "f", "excess")


class Stretch(Progress):
    """Part of a branch along which its standing is the same."""

    branch: int = Field(ge=-1, le=100)
    standing: Literal["lowest", "metastable", "unstable"]
    alphas: Numbers
    values: dict[str, Annotated[list[Annotated[list[float | None], Field(max_length=1000)]], Field(max_length=5)]]
    """For each quantity, one or more curves."""


class BranchDiagram(Progress):
    traced: BranchSet | None = None
    """Dropped at the end, being most of the size."""
    drawn: int = 0
    """How many points the diagram had when the stretches were made."""
    stretches: Annotated[list[Stretch], Field(max_length=300)] = []
    transitions: Annotated[list[Transition], Field(max_length=300)] = []


def quantities(state: State) -> dict[str, Any]:
    """One or more numbers for each quantity that a state has by itself."""
    return {
        "R": np.sort(state.R[:, 0]),
        "Q": np.sort(np.diag(state.Q)),
        "delta": [state.specialisation],
        "energy": [state.e_test, state.e_train][: 1 + bool(state.ensemble.beta)],
        "quantisation_error": [state.quantisation_error],
    }


def _stretch(branch: int, standing: str, states: Sequence[State], phases: Phases) -> Stretch:
    lowest, floor = phases.lowest_f(alphas := [state.alpha for state in states])
    rows = [
        quantities(state) | {"f": [state.f], "excess": [state.f - f if i >= 0 else None]}
        for state, i, f in zip(states, lowest, floor, strict=True)
    ]
    measures = {name: [row[name] for row in rows] for name in QUANTITIES}
    values = {
        name: [[value and float(f"{value:.7g}") for value in curve] for curve in zip(*rows, strict=True)]
        for name, rows in measures.items()
    }
    return Stretch.model_validate({"branch": branch, "standing": standing, "alphas": alphas, "values": values})


def _thinned(states: Sequence[State], low: float, high: float) -> list[State]:
    """Without the crowd of points that closing in on the end of a branch leaves."""
    least, kept = 2e-4 * np.log(high / low), list(states[:1])
    for state in states[1:-1]:
        if abs(np.log(state.alpha / kept[-1].alpha)) > least or not state.resembles(kept[-1], 5e-3):
            kept.append(state)
    return [*kept, states[-1]]


class DiagramTracing(Job[BranchDiagram]):
    """The branch diagram over a range, drawn as far as it has been traced."""

    def __init__(self, ensemble: Ensemble, low: float, high: float) -> None:
        self.tracing = BranchTracing(ensemble, low, high, with_unstable=True)
        self.question, self.label, self.quick = ["diagram", self.tracing.question], self.tracing.label, ensemble.K == 2

    def begin(self) -> BranchDiagram:
        return BranchDiagram(traced=BranchSet())

    def share_done(self, progress: BranchDiagram) -> float:
        return min(self.tracing.share_done(progress.traced), 0.99) if progress.traced else 1.0

    def advance(self, progress: BranchDiagram) -> float:
        tracing, diagram = self.tracing, progress.traced or BranchSet()
        ensemble, low, high = tracing.ensemble, tracing.low, tracing.high
        spent = tracing.advance(diagram)
        finished = tracing.is_done(diagram)
        # Measuring every point again after each part would soon cost more than the tracing.
        points = sum(len(branch.alphas) for branch in (*diagram.stable, *diagram.unstable))
        if not finished and points < 1.2 * progress.drawn:
            return spent
        progress.drawn = points
        phases = Phases(
            ensemble, sorted(diagram.stable, key=lambda branch: branch.alphas[0]), low, high, exact=finished
        )
        progress.stretches = []
        for index, (branch, states) in enumerate(zip(phases.branches, phases.states, strict=True)):
            for begin, end, lowest in phases.stretches(index):
                cuts = [
                    on_branch(ensemble, branch, alpha)
                    for alpha in (begin, end)
                    if finished and alpha not in branch.alphas
                ]
                inside = [state for state in (*states, *cuts) if state and begin <= state.alpha <= end]
                if inside:
                    ordered = _thinned(sorted(inside, key=lambda state: state.alpha), low, high)
                    progress.stretches.append(_stretch(index, "lowest" if lowest else "metastable", ordered, phases))
        for branch in diagram.unstable:
            if len(branch.alphas) > 2:
                states = [point(ensemble, branch, i) for i in range(1, len(branch.alphas))]
                progress.stretches.append(_stretch(-1, "unstable", states, phases))
        if finished:
            progress.traced, progress.transitions = None, phases.transitions()
        return spent
