"""The task `branches`."""

from typing import Any

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.equilibrium import Branches
from lvqdash.solvers.equilibrium.diagram import QUANTITIES, BranchDiagram, DiagramTracing
from lvqdash.tasks.result import Record, cells
from lvqdash.tasks.transitions import TransitionsResult


class BranchStretch(Record):
    """Part of a branch. For each of `QUANTITIES` it has one or more curves over its `alphas`."""

    branch: int
    """−1 for an unstable one."""
    standing: str
    alphas: list[float]


class BranchesResult(TransitionsResult):
    reported = ("branches", "transitions")
    scenario: Branches

    def __init__(self, scenario: Branches, diagram: BranchDiagram, complete: bool) -> None:
        super().__init__(scenario, diagram.transitions, complete)
        self.branches = [
            BranchStretch(branch=stretch.branch, standing=stretch.standing, alphas=stretch.alphas, **stretch.values)
            for stretch in diagram.stretches
        ]

    def rows(self) -> list[dict[str, Any]]:
        points = [
            {"kind": stretch.standing, "stretch": number, "alpha": alpha}
            | cells(**{name: [curve[index] for curve in stretch[name]] for name in QUANTITIES if name != "excess"})
            | cells(excess=stretch["excess"][0][index])
            for number, stretch in enumerate(self.branches, 1)
            for index, alpha in enumerate(stretch.alphas)
        ]
        return [*points, *self.transitions]


def compute(scenario: Branches, runner: Runner) -> BranchesResult:
    job = DiagramTracing(scenario.ensemble(), *scenario.bounds)
    diagram = runner.run(job)
    return BranchesResult(scenario, diagram, job.is_done(diagram))
