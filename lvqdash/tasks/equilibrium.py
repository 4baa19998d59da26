"""The task `equilibrium`, and what the other tasks at given α̃ share with it."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.equilibrium import Equilibrium, StoredSet
from lvqdash.solvers.equilibrium.barriers import RUNAWAY, Barriers, Pass
from lvqdash.solvers.equilibrium.branch import Branch
from lvqdash.solvers.equilibrium.branches import BranchTracing
from lvqdash.solvers.equilibrium.minima import MinimaSearch
from lvqdash.solvers.equilibrium.transitions import Transition
from lvqdash.tasks.result import Measure, Reading, Record, Result, cells
from lvqdash.tasks.transitions import FoundTransition, as_records
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import Configuration


class EquilibriumState(Record):
    f: float
    energy: float
    entropy: float
    quantisation_error: float
    specialisation: float
    R: Floats
    Q: Floats


class Barrier(Record):
    """Where the lowest way leads through other minima, it also has `via`, the index of the first."""

    to: int | None
    """The index of a minimum, its own for a mirror image; None for a prototype that runs away."""
    height: float


def _record(state: Configuration) -> EquilibriumState:
    names = [*EquilibriumState.__annotations__, *(["e_train", "e_test"] if state.ensemble.beta else [])]
    return EquilibriumState({name: getattr(state, name) for name in names})


def _state_rows(kind: str, alphas: Sequence[float], listed: Sequence[Sequence[Record]]) -> list[dict[str, Any]]:
    return [
        {"kind": kind, "alpha": alpha} | cells(**state)
        for alpha, states in zip(alphas, listed, strict=True)
        for state in states
    ]


def _counted_from_one(barrier: Barrier) -> dict[str, Any]:
    return {key: value if key == "height" or value is None else value + 1 for key, value in barrier.items()}


def find_minima(
    ensemble: Ensemble, alphas: Sequence[float], runner: Runner, branches: Sequence[Branch] = ()
) -> tuple[list[list[Configuration]], bool]:
    """The minima at each α̃, with those on some branches, and whether every search has ended."""
    searches = [MinimaSearch(ensemble, alpha, branches) for alpha in alphas]
    reached = list(zip(searches, runner.run_all(searches), strict=True))
    return [search.minima(progress) for search, progress in reached], all(progress.ended for _, progress in reached)


class MinimaResult(Result):
    """`minima` has a list of states for each of `alphas`, lowest first."""

    scenario: StoredSet

    def __init__(self, scenario: StoredSet, states: list[list[Configuration]], searched: bool) -> None:
        self.scenario, self.alphas, self.states = scenario, scenario.alphas, states
        self.searched = self.complete = searched

    @cached_property
    def minima(self) -> list[list[EquilibriumState]]:
        return [list(map(_record, states)) for states in self.states]

    def reading(self, measure: Measure) -> Reading:
        """The quantisation error of the lowest minimum at the last α̃."""
        return Reading(self.status, (self.states[-1][0].quantisation_error if self.states[-1] else None,))


class EquilibriumResult(MinimaResult):
    """`runaway` lists, for each of `alphas`, the states of the prototypes that stay when others run away."""

    reported = ("alphas", "minima", "runaway", "transitions", "barriers", "barriers_not_found")
    scenario: Equilibrium
    barriers: list[list[list[Barrier]]] | None = None
    """If asked for: [α̃][minimum], lowest first."""
    barriers_not_found: list[list[list[int | None]]] | None = None
    """Likewise: each `to` towards which a barrier was looked for in vain."""

    def __init__(
        self, scenario: Equilibrium, states: list[list[Configuration]], runaway_states: list[list[Configuration]],
        transitions: list[Transition], searched: bool,
    ) -> None:  # fmt: skip
        super().__init__(scenario, states, searched)
        self.runaway_states, self._transitions = runaway_states, transitions
        self.transitions: list[FoundTransition] = as_records(transitions)

    @cached_property
    def runaway(self) -> list[list[EquilibriumState]]:
        return [list(map(_record, states)) for states in self.runaway_states]

    def rows(self) -> list[dict[str, Any]]:
        barriers = [
            {"kind": "barrier", "alpha": alpha, "from": index + 1} | _counted_from_one(barrier)
            for alpha, of_minima in zip(self.alphas, self.barriers or (), strict=False)
            for index, listed in enumerate(of_minima)
            for barrier in listed
        ]
        # A prototype that runs away has unbounded entropy. A state's own numbers are those of the prototypes that stay.
        runaway = [
            row | {"f": -math.inf, "entropy": math.inf, "f_staying": row["f"], "entropy_staying": row["entropy"]}
            for row in _state_rows("runaway", self.alphas, self.runaway)
        ]
        return [*_state_rows("minimum", self.alphas, self.minima), *runaway, *self.transitions, *barriers]

    def reading(self, measure: Measure) -> Reading:
        if measure.name == "transitions":
            return Reading(self.status, transitions=tuple(self._transitions))
        return super().reading(measure)


def _passes(minima: Sequence[Configuration], runner: Runner) -> list[dict[int | None, Pass | None]] | None:
    """None while they are being found."""
    if not minima:
        return []
    job = Barriers(minima)
    if not job.is_done(progress := runner.run(job)):
        return None
    return [{None if to == RUNAWAY else to: way for to, way in ways.items()} for ways in job.passes(progress)]


def _barriers(ways: Mapping[int | None, Pass | None]) -> list[Barrier]:
    found = sorted(((way, to) for to, way in ways.items() if way), key=lambda pair: pair[0].height)
    return [
        Barrier({"to": to, "height": height} | ({} if via is None else {"via": via})) for (height, via), to in found
    ]


def compute(scenario: Equilibrium, runner: Runner) -> EquilibriumResult:
    ensemble, (low, high) = scenario.ensemble(), scenario.bounds
    branches, transitions = list[Branch](), list[Transition]()
    if low < high:
        tracing = BranchTracing(ensemble, low, high)
        if (traced := runner.run(tracing)).transitions is None:
            nothing: list[list[Configuration]] = [[] for _ in scenario.alphas]
            return EquilibriumResult(scenario, nothing, nothing, [], searched=False)
        branches, transitions = tracing.branches(traced), traced.transitions
    states, searched = find_minima(ensemble, scenario.alphas, runner, branches)
    runaway: list[list[Configuration]] = [[] for _ in scenario.alphas]
    for rest in ensemble.staying():
        found, ended = find_minima(rest, scenario.alphas, runner)
        runaway, searched = [[*old, *new] for old, new in zip(runaway, found, strict=True)], searched and ended
    result = EquilibriumResult(scenario, states, runaway, transitions, searched)
    if scenario.barriers and searched:
        passes = [each for minima in states if (each := _passes(minima, runner)) is not None]
        result.complete = len(passes) == len(states)
        if result.complete:
            result.barriers = [list(map(_barriers, each)) for each in passes]
            result.barriers_not_found = [[[to for to in ways if not ways[to]] for ways in each] for each in passes]
    return result
