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
    """`means` has, for each of `alphas`, those quantities of a branch that can be measured."""

    reported = ("alphas", "means")
    scenario: Langevin

    def __init__(self, scenario: Langevin, samples: list[list[Configuration]], complete: bool) -> None:
        self.scenario, self.complete = scenario, complete
        self.alphas, self.means = [states[0].alpha for states in samples], list(map(_means, samples))

    def rows(self) -> list[dict[str, Any]]:
        return [cells(alpha=alpha, **means) for alpha, means in zip(self.alphas, self.means, strict=True)]


def compute(scenario: Langevin, runner: Runner) -> LangevinResult:
    job = LangevinTraining(scenario)
    progress = runner.run(job)
    return LangevinResult(scenario, job.states(progress), job.is_done(progress))
