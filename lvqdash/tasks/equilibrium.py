"""The task `equilibrium`."""

from functools import partial
from typing import Any

from lvqdash.jobs.executors import Workers
from lvqdash.scenario.equilibrium import Equilibrium
from lvqdash.solvers.equilibrium.branches import BranchSet, BranchTracing, on_branch
from lvqdash.solvers.equilibrium.minima import MinimaSearch, in_order, staying
from lvqdash.solvers.equilibrium.transitions import Phases
from lvqdash.tasks.result import Record, Result, cells
from lvqdash.theory.equilibrium.ensemble import Ensemble, State


def _record(state: State) -> Record:
    names = ["f", "energy", "entropy", "quantisation_error", "specialisation", "R", "Q"]
    names += ["e_train", "e_test"] if state.ensemble.beta else []
    return Record({name: getattr(state, name) for name in names})


def _minima(ensemble: Ensemble, alpha: float, diagram: BranchSet | None = None) -> list[Record]:
    continued = [on_branch(ensemble, branch, alpha) for branch in diagram.stable] if diagram else []
    search = MinimaSearch(ensemble, alpha)
    return list(map(_record, search.minima(search.finish(), [in_order(state) for state in continued if state])))


class EquilibriumResult(Result):
    """`minima` and `runaway` have a list of states for each of `alphas`."""

    reported = ("alphas", "minima", "runaway", "transitions")
    scenario: Equilibrium

    def __init__(self, scenario: Equilibrium, workers: Workers) -> None:
        self.scenario, self.alphas = scenario, scenario.alphas
        ensemble, low, high = scenario.ensemble(), min(scenario.alphas), max(scenario.alphas)
        diagram = (
            BranchTracing(ensemble, low, high).finish(lambda share: workers.report(share / 2))
            if low < high
            else BranchSet()
        )
        rest = Workers(workers.executor, lambda share: workers.report((1 + share) / 2))
        self.minima = list(rest.map(partial(_minima, ensemble, diagram=diagram), self.alphas))
        smaller = staying(ensemble)
        self.runaway = [[state for each in smaller for state in _minima(each, alpha)] for alpha in self.alphas]
        self.transitions = [
            Record({name: value for name, value in transition._asdict().items() if value is not None})
            for transition in Phases(ensemble, diagram.stable, low, high).transitions()
        ]

    def rows(self) -> list[dict[str, Any]]:
        states = [
            {"kind": kind, "alpha": alpha} | cells(**state)
            for kind, listed in (("minimum", self.minima), ("runaway", self.runaway))
            for alpha, found in zip(self.alphas, listed, strict=True)
            for state in found
        ]
        return [*states, *self.transitions]
