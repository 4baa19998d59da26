"""The task `profile`."""

from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.equilibrium import Profile
from lvqdash.solvers.equilibrium.profile import ProfileCurve
from lvqdash.tasks.equilibrium import MinimaResult, find_minima
from lvqdash.tasks.result import cells


class ProfileResult(MinimaResult):
    """`f` is the least free energy with the longest prototype at each of the squared `lengths`."""

    reported = ("alphas", "minima", "lengths", "f")
    scenario: Profile
    lengths: Floats
    f: Floats

    def rows(self) -> list[dict[str, Any]]:
        return [cells(length=length, f=f) for length, f in zip(self.lengths, self.f, strict=True)]


def compute(scenario: Profile, runner: Runner) -> ProfileResult:
    ensemble = scenario.ensemble()
    result = ProfileResult(scenario, *find_minima(ensemble, scenario.alphas, runner))
    job = ProfileCurve(ensemble, scenario.alphas[0], result.states[0])
    progress = runner.run(job) if result.searched else job.begin()
    result.lengths, result.f, result.complete = job.lengths, np.full(len(job.lengths), np.nan), job.is_done(progress)
    result.f[: len(progress.f)] = np.array(progress.f, dtype=float)
    return result
