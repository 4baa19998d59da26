"""The task `equilibrium`, and what the other tasks at given α̃ share with it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.equilibrium import Equilibrium, StoredSet
from lvqdash.solvers.equilibrium.barriers import RUNAWAY, Barriers
from lvqdash.solvers.equilibrium.branches import Branch, BranchSet, BranchTracing, on_branch
from lvqdash.solvers.equilibrium.minima import MinimaSearch, in_order, staying
from lvqdash.solvers.equilibrium.transitions import Phases, Transition
from lvqdash.tasks.result import Measure, Reading, Record, Result, cells
from lvqdash.tasks.transitions import FoundTransition, as_records
from lvqdash.theory.equilibrium.ensemble import Ensemble, State


class EquilibriumState(Record):
    f: float
    energy: float
    entropy: float
    quantisation_error: float
    specialisation: float
    R: Floats
    Q: Floats


class Barrier(Record):
    to: int | None
    """The index of a minimum, its own for a mirror image; None for a prototype that runs away."""
    height: float


def _record(state: State) -> EquilibriumState:
    names = [*EquilibriumState.__annotations__, *(["e_train", "e_test"] if state.ensemble.beta else [])]
    return EquilibriumState({name: getattr(state, name) for name in names})


def _state_rows(kind: str, alphas: Sequence[float], listed: Sequence[Sequence[Record]]) -> list[dict[str, Any]]:
    return [
        {"kind": kind, "alpha": alpha} | cells(**state)
        for alpha, states in zip(alphas, listed, strict=True)
        for state in states
    ]


def find_minima(
    ensemble: Ensemble, alphas: Sequence[float], runner: Runner, branches: Iterable[Branch] = ()
) -> tuple[list[list[State]], bool]:
    """The minima at each α̃, with those on some branches, and whether every search has ended."""
    searches = [MinimaSearch(ensemble, alpha) for alpha in alphas]
    found, ended = [], True
    for search, progress in zip(searches, runner.run_all(searches), strict=True):
        continued = (on_branch(ensemble, branch, search.alpha) for branch in branches)
        found.append(search.minima(progress, [in_order(state) for state in continued if state]))
        ended = ended and search.is_done(progress)
    return found, ended


class MinimaResult(Result):
    """`minima` has a list of states for each of `alphas`, lowest first."""

    scenario: StoredSet

    def __init__(self, scenario: StoredSet, states: list[list[State]], searched: bool) -> None:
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

    reported = ("alphas", "minima", "runaway", "transitions", "barriers")
    scenario: Equilibrium
    barriers: list[list[list[Barrier]]] | None = None
    """If asked for: [α̃][minimum], lowest first."""

    def __init__(
        self, scenario: Equilibrium, states: list[list[State]], runaway_states: list[list[State]],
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
            {
                "kind": "barrier",
                "alpha": alpha,
                "from": index + 1,
                "to": None if to is None else to + 1,
                "height": height,
            }
            for alpha, of_minima in zip(self.alphas, self.barriers or (), strict=False)
            for index, listed in enumerate(of_minima)
            for to, height in (barrier.values() for barrier in listed)
        ]
        states = _state_rows("minimum", self.alphas, self.minima) + _state_rows("runaway", self.alphas, self.runaway)
        return [*states, *self.transitions, *barriers]

    def reading(self, measure: Measure) -> Reading:
        if measure.name == "transitions":
            return Reading(self.status, transitions=tuple(self._transitions))
        return super().reading(measure)


def _barriers(minima: Sequence[State], runner: Runner) -> list[list[Barrier]] | None:
    """None while they are being found."""
    if not minima:
        return []
    job = Barriers(minima)
    if not job.is_done(progress := runner.run(job)):
        return None
    return [
        [
            Barrier(to=None if to == RUNAWAY else to, height=float(found[to]))
            for to in sorted(found, key=found.__getitem__)
        ]
        for found in job.heights(progress)
    ]


def compute(scenario: Equilibrium, runner: Runner) -> EquilibriumResult:
    ensemble, (low, high) = scenario.ensemble(), scenario.bounds
    branches = (runner.run(BranchTracing(ensemble, low, high)) if low < high else BranchSet()).stable
    states, searched = find_minima(ensemble, scenario.alphas, runner, branches)
    runaway: list[list[State]] = [[] for _ in scenario.alphas]
    for rest in staying(ensemble):
        found, ended = find_minima(rest, scenario.alphas, runner)
        runaway, searched = [[*old, *new] for old, new in zip(runaway, found, strict=True)], searched and ended
    result = EquilibriumResult(scenario, states, runaway, Phases(ensemble, branches, low, high).transitions(), searched)
    if scenario.barriers and searched:
        barriers = [each for minima in states if (each := _barriers(minima, runner)) is not None]
        result.complete = len(barriers) == len(states)
        result.barriers = barriers if result.complete else None
    return result
