"""The task `equilibrium`, and what the other tasks at given α̃ share with it."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.equilibrium import Equilibrium, StoredSet
from lvqdash.solvers.equilibrium.barriers import RUNAWAY, Barriers, Pass
from lvqdash.solvers.equilibrium.branch import Branch
from lvqdash.solvers.equilibrium.branches import BranchTracing
from lvqdash.solvers.equilibrium.minima import MinimaSearch
from lvqdash.solvers.equilibrium.transitions import Transition
from lvqdash.tasks.columns import Offer
from lvqdash.tasks.result import Measure, Reading, Record, Result, cells
from lvqdash.tasks.transitions import as_records
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import Configuration

_Ways = Mapping[int | None, Pass | None]
"""The lowest way from one minimum to each `Barrier.to`, or None where it was looked for in vain."""


class EquilibriumState(Record):
    """A minimum of the free energy. For β > 0 it also has the mean costs `e_train` and `e_test`.

    Attributes:
        f: The free energy, α̃ · energy − entropy.
        quantisation_error: The mean cost on new examples if only the nearest prototype counts.
        specialisation: The largest difference between two prototypes' overlaps R with one cluster.
        R: The overlaps w·B, with the shape [prototype, cluster].
        Q: The overlaps w·w, with the shape [prototype, prototype].
    """

    f: float
    energy: float
    entropy: float
    quantisation_error: float
    specialisation: float
    R: Floats
    Q: Floats


class Barrier(Record):
    """The rise in f on the lowest way out of a minimum.

    If that way leads through other minima, `via` is the index of the first.
    """

    to: int | None
    """The index of the minimum that is reached. Its own index means a mirror image, and None a run-away."""
    height: float


def _state_names(beta: float) -> list[str]:
    names = list(EquilibriumState.__annotations__)
    return [*names, "e_train", "e_test"] if beta else names


def _record(state: Configuration) -> EquilibriumState:
    return EquilibriumState({name: getattr(state, name) for name in _state_names(state.ensemble.beta)})


def _state_rows(kind: str, alphas: Sequence[float], listed: Sequence[Sequence[Record]]) -> list[dict[str, Any]]:
    return [
        {"kind": kind, "alpha": alpha} | cells(**state)
        for alpha, states in zip(alphas, listed, strict=True)
        for state in states
    ]


def _barriers(ways: _Ways) -> list[Barrier]:
    """Return the barriers on the ways that have been found, lowest first."""
    barriers = []
    for to, way in ways.items():
        if way:
            barriers.append(Barrier(to=to, height=way.height))
            if way.via is not None:
                barriers[-1]["via"] = way.via
    return sorted(barriers, key=lambda barrier: barrier.height)


def _counted_from_one(barrier: Barrier) -> dict[str, Any]:
    return {key: value if key == "height" or value is None else value + 1 for key, value in barrier.items()}


def find_minima(
    ensemble: Ensemble, alphas: Sequence[float], runner: Runner, branches: Sequence[Branch] = ()
) -> tuple[list[list[Configuration]], bool]:
    """Return the minima at each α̃, including those on some branches, and whether every search has ended."""
    searches = [MinimaSearch(ensemble, alpha, branches) for alpha in alphas]
    reached = list(zip(searches, runner.run_all(searches), strict=True))
    ended = all(search.is_done(progress) for search, progress in reached)
    return [search.minima(progress) for search, progress in reached], ended


class MinimaResult(Result):
    """A result that has the minima at each of its `alphas`.

    `states` has them as `Configuration`s, from which figures read more than is reported. `searched` is False while the
    search for them is still under way.
    """

    measured_row_words = "the lowest minimum at the last α̃"
    scenario: StoredSet

    def __init__(self, scenario: StoredSet, states: list[list[Configuration]], searched: bool, complete: bool) -> None:
        self.scenario, self.alphas, self.states = scenario, scenario.alphas, states
        self.searched, self.complete = searched, complete

    @cached_property
    def minima(self) -> list[list[EquilibriumState]]:
        """Return the minima as [α̃][minimum], lowest first."""
        return [list(map(_record, states)) for states in self.states]

    def offer(self) -> Offer:
        """Return the names of the lowest minimum's numbers. All else that is reported is a list."""
        return self._offer_with(self.measured_row(), self.reported)._replace(lacking=("e_train", "e_test"))

    def measured_row(self) -> dict[str, Any]:
        """Return the lowest minimum at the last α̃. If there is none, each of its numbers is None."""
        K, M = len(self.scenario.labels), len(self.scenario.clusters)
        shapes = {"R": (K, M), "Q": (K, K)}
        unknown = {name: np.full(shapes.get(name, ()), np.nan) for name in _state_names(self.scenario.beta)}
        return cells(alpha=self.alphas[-1], **next(iter(self.minima[-1]), unknown))


class EquilibriumResult(MinimaResult):
    """The minima of the free energy at each α̃, and the transitions between the least and the largest α̃.

    Attributes:
        alphas: The sizes α̃ of the training set, as the scenario gives them.
        minima: The states of the minima as [α̃][minimum], lowest first. Each state has `f`, `energy`, `entropy`,
            `quantisation_error`, `specialisation`, `R` [prototype, cluster] and `Q` [prototype, prototype], and for
            β > 0 also `e_train` and `e_test`.
        runaway: The states of the prototypes that stay when others run away, as [α̃][state].
        transitions: The list of the transitions, by ascending α̃. Each has a `kind` ("continuous", "first_order",
            "appears" or "vanishes") and its α̃ `alpha_c`. A first-order one may have the spinodals `alpha_s`, where the
            new state first exists, and `alpha_d`, where the old one ceases to.
        barriers: The barriers as [α̃][minimum][barrier], lowest first, or None unless the scenario asks for them. Each
            has its `height` in f, and leads `to` the minimum with that index. The minimum's own index means its mirror
            image, and None a prototype that runs away. `via` is the first other minimum on the way, if there is one.
        barriers_not_found: Each `to` towards which a barrier was looked for in vain, as [α̃][minimum][target], or None
            like `barriers`.
    """

    reported = ("alphas", "minima", "runaway", "transitions", "barriers", "barriers_not_found")
    scenario: Equilibrium
    barriers: list[list[list[Barrier]]] | None = None
    barriers_not_found: list[list[list[int | None]]] | None = None

    def __init__(
        self, scenario: Equilibrium, states: list[list[Configuration]], runaway_states: list[list[Configuration]],
        transitions: list[Transition], searched: bool, ways: list[list[_Ways]] | None = None,
    ) -> None:  # fmt: skip
        awaits_barriers = scenario.barriers and ways is None
        super().__init__(scenario, states, searched, complete=searched and not awaits_barriers)
        self.runaway_states, self._transitions = runaway_states, transitions
        self.transitions = as_records(transitions)
        if ways is not None:
            self.barriers = [list(map(_barriers, of_minima)) for of_minima in ways]
            self.barriers_not_found = [[[to for to in one if not one[to]] for one in of_minima] for of_minima in ways]

    @cached_property
    def runaway(self) -> list[list[EquilibriumState]]:
        """Return the states of the prototypes that stay when others run away, as [α̃][state]."""
        return [list(map(_record, states)) for states in self.runaway_states]

    def rows(self) -> list[dict[str, Any]]:
        """Return a row for each minimum, run-away state, transition and barrier. The column `kind` tells them apart."""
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


def _find_ways(states: list[list[Configuration]], runner: Runner) -> list[list[_Ways]] | None:
    """Return the ways from each minimum at each α̃, or None while some are still being found."""
    found: list[list[_Ways]] = []
    for minima in states:
        if not minima:
            found.append([])
            continue
        job = Barriers(minima)
        progress = runner.run(job)
        if job.is_done(progress):
            passes = job.passes(progress)
            found.append([{None if to == RUNAWAY else to: way for to, way in ways.items()} for ways in passes])
    return found if len(found) == len(states) else None


def compute(scenario: Equilibrium, runner: Runner) -> EquilibriumResult:
    """Trace the branches between the least and the largest α̃, and then find the minima and their barriers."""
    ensemble = scenario.ensemble()
    low, high = scenario.bounds
    branches, transitions = list[Branch](), list[Transition]()
    runaway: list[list[Configuration]] = [[] for _ in scenario.alphas]
    if low < high:
        tracing = BranchTracing(ensemble, low, high)
        traced = runner.run(tracing)
        if traced.transitions is None:
            return EquilibriumResult(scenario, [[] for _ in scenario.alphas], runaway, [], searched=False)
        branches, transitions = tracing.branches(traced), traced.transitions
    states, searched = find_minima(ensemble, scenario.alphas, runner, branches)
    for rest in ensemble.staying():
        found, ended = find_minima(rest, scenario.alphas, runner)
        runaway = [old + new for old, new in zip(runaway, found, strict=True)]
        searched = searched and ended
    ways = _find_ways(states, runner) if scenario.barriers and searched else None
    return EquilibriumResult(scenario, states, runaway, transitions, searched, ways)
