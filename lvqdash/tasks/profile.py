"""The task `profile`."""

from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.equilibrium import Profile
from lvqdash.solvers.equilibrium.profile import ProfileCurve
from lvqdash.tasks.equilibrium import MinimaResult, find_minima
from lvqdash.tasks.result import rows_of
from lvqdash.theory.equilibrium.state import Configuration


class ProfileResult(MinimaResult):
    """The least free energy against the squared length of the longest prototype, at one α̃.

    Attributes:
        alphas: A tuple of the one size α̃ of the training set.
        minima: The states of the minima as [α̃][minimum], lowest first, as in an `EquilibriumResult`.
        lengths: The squared lengths Q_kk, ascending, with the shape [length].
        f: The free energy, minimised over all else, with the shape [length]. It is NaN where none is known.
    """

    reported = ("alphas", "minima", "lengths", "f")
    scenario: Profile

    def __init__(
        self, scenario: Profile, states: list[list[Configuration]], searched: bool, lengths: Floats,
        heights: list[float | None],
    ) -> None:  # fmt: skip
        super().__init__(scenario, states, searched, complete=len(heights) >= len(lengths))
        self.lengths = lengths
        self.f = np.full(len(lengths), np.nan)
        self.f[: len(heights)] = np.array(heights, dtype=float)

    def rows(self) -> list[dict[str, Any]]:
        return rows_of(length=self.lengths, f=self.f)


def compute(scenario: Profile, runner: Runner) -> ProfileResult:
    """Find the minima, and then the profile through them."""
    ensemble = scenario.ensemble()
    states, searched = find_minima(ensemble, scenario.alphas, runner)
    job = ProfileCurve(ensemble, scenario.alphas[0], states[0])
    progress = runner.run(job) if searched else job.begin()
    return ProfileResult(scenario, states, searched, job.lengths, progress.f)
