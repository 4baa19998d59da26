"""The task `branches`."""

from typing import Any

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.equilibrium import Branches
from lvqdash.solvers.equilibrium.diagram import QUANTITIES, BranchDiagram, DiagramTracing
from lvqdash.tasks.result import Record, cells
from lvqdash.tasks.transitions import TransitionsResult


class BranchStretch(Record):
    """A piece of a branch along which its standing is the same. `BranchesResult` lists its curves."""

    branch: int
    """The index of the stable branch, or −1 for an unstable one."""
    standing: str
    alphas: list[float]


class BranchesResult(TransitionsResult):
    """The stable and unstable states over a range of α̃.

    A stretch is a piece of a branch, and has the index of its `branch` (−1 if unstable), its `standing` ("lowest",
    "metastable" or "unstable") and its `alphas`. Each of its quantities has the shape [curve][α̃]:

    - `R` and `Q` have a curve for each prototype, in ascending order: the overlaps with the first cluster, and the
      squared lengths.
    - `energy` has the mean cost on new examples, and for β > 0 as a second curve that on the stored ones.
    - `delta` (the specialisation), `quantisation_error`, `f` and `excess` (f above the lowest minimum) have one curve.
    - Two prototypes with two clusters also have `match`, which is |cos| of the angle between their line and that of the
      centres.

    Attributes:
        branches: The list of the stretches.
        transitions: The list of the transitions, by ascending α̃, as in a `TransitionsResult`.
    """

    reported = ("branches", "transitions")
    why_not_measured = "rows for each branch"
    scenario: Branches

    def __init__(self, scenario: Branches, diagram: BranchDiagram, complete: bool) -> None:
        super().__init__(scenario, diagram.transitions, complete)
        self.branches = [
            BranchStretch(branch=stretch.branch, standing=stretch.standing, alphas=stretch.alphas, **stretch.values)
            for stretch in diagram.stretches
        ]

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each α̃ of each stretch, and then one for each transition."""
        points = [
            {"kind": stretch.standing, "stretch": number, "alpha": alpha}
            | cells(**{name: [curve[index] for curve in stretch[name]] for name in QUANTITIES if name != "excess"})
            | cells(excess=stretch["excess"][0][index])
            for number, stretch in enumerate(self.branches, 1)
            for index, alpha in enumerate(stretch.alphas)
        ]
        return [*points, *self.transitions]


def compute(scenario: Branches, runner: Runner) -> BranchesResult:
    """Trace the branches over the scenario's range, and draw them."""
    job = DiagramTracing(scenario.ensemble(), *scenario.bounds)
    diagram = runner.run(job)
    return BranchesResult(scenario, diagram, job.is_done(diagram))
