"""The task `langevin`."""

from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.equilibrium import Langevin
from lvqdash.solvers.equilibrium.diagram import quantities
from lvqdash.solvers.equilibrium.langevin import LangevinTraining
from lvqdash.tasks.result import Record, Result, cells
from lvqdash.theory.equilibrium.state import Configuration


def _means(samples: list[Configuration]) -> Record:
    measured = quantities(samples[0].ensemble, np.array([state.row for state in samples]))
    measured["energy"] = measured["energy"][:1]
    return Record({name: curves.mean(axis=1) for name, curves in measured.items()})


class LangevinResult(Result):
    """The states that simulated training reaches, to be laid over a branch diagram.

    Attributes:
        alphas: The list of the sizes α̃ that have been simulated.
        means: A list with the means over the last steps at each α̃. `R` and `Q` have the shape [prototype], in
            ascending order: the overlaps with the first cluster, and the squared lengths. `delta` (the specialisation),
            `energy` and `quantisation_error` have the shape [1].
    """

    reported = ("alphas", "means")
    scenario: Langevin

    def __init__(self, scenario: Langevin, samples: list[list[Configuration]], complete: bool) -> None:
        self.scenario, self.complete = scenario, complete
        self.alphas = [states[0].alpha for states in samples]
        self.means = list(map(_means, samples))

    def rows(self) -> list[dict[str, Any]]:
        return [cells(alpha=alpha, **means) for alpha, means in zip(self.alphas, self.means, strict=True)]


def compute(scenario: Langevin, runner: Runner) -> LangevinResult:
    """Train at each of the scenario's α̃."""
    job = LangevinTraining(scenario)
    progress = runner.run(job)
    return LangevinResult(scenario, job.states(progress), job.is_done(progress))
