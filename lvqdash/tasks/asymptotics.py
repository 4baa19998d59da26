"""The task `asymptotics`."""

import math
from collections.abc import Callable, Collection
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from lvqdash.jobs.journal import Journal, JournalledJob, Outcome, Replay
from lvqdash.jobs.runner import Runner
from lvqdash.prices.limit import whole_estimate
from lvqdash.scenario.asymptotics import Asymptotics
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.schema.values import Label
from lvqdash.solvers.online.asymptotics import Limit, find_limit
from lvqdash.solvers.online.stationary import critical_rate, critical_window
from lvqdash.solvers.online.stepwise import errors_of, reported_run
from lvqdash.status import Status
from lvqdash.tasks.dynamics import DynamicsResult, unchecked_approximation
from lvqdash.tasks.result import Measure, Reading, Result, cells, plain

_BEHAVIOURS = {Status.OK: "stationary", Status.DIVERGED: "divergent"}


class AsymptoticsResult(Result):
    """`error` is the limit of the generalisation error; the true one lies within `uncertainty` of it."""

    reported = (
        "behaviour", "error", "uncertainty", "one_label", "quantisation_error", "delta_q", "critical_delta",
        "critical_eta",
    )  # fmt: skip
    made_of = ("run",)
    scenario: Asymptotics

    def __init__(self, scenario: Asymptotics, journal: Journal, critical: Outcome | None = None) -> None:
        found = journal.read("limit")
        self.critical_delta: float | None = plain(critical.numbers[0]) if critical else None
        self.critical_eta: float | None = plain(critical.numbers[1]) if critical else None
        self.scenario, self.trajectory, self.complete = scenario, reported_run(journal, scenario), found is not None
        numbers, self.ending, self._reason = found or Outcome([math.nan] * 4, Status.UNDECIDED)
        limit = Limit(*map(float, numbers))
        self.error, self.uncertainty = limit.error, limit.uncertainty
        self.quantisation_error: float | None = plain(limit.quantisation_error)
        self.delta_q: float | None = plain(limit.delta_q)
        self.status = Status.OK if self.ending in _BEHAVIOURS or not self.complete else self.ending

    @cached_property
    def one_label(self) -> Label | None:
        """The label that the learner gives to every example in the limit, if it has come to that."""
        scenario, errors = self.scenario, errors_of(self.trajectory, self.scenario)
        if self.ending not in _BEHAVIOURS or not scenario.rule.supervised:
            return None
        priors, labels = scenario.priors(self.trajectory.times[-1:])[0], scenario.cluster_labels
        label = scenario.labels[int(errors.win_share[-1].argmax())]
        others = np.array([own != label for own in labels]) & (priors > 0)
        ignored = others.any() and errors.cluster_error[-1, others].min() > 0.99
        return label if ignored and abs(self.error - priors[others].sum()) <= self.uncertainty + 1e-5 else None

    @property
    def behaviour(self) -> str:
        return _BEHAVIOURS.get(self.ending, self.ending.value)

    @property
    def message(self) -> str | None:
        if self.ending == Status.COLLAPSED:
            return self.ending.message.format(when=f"{self.scenario.time_symbol} = {self.trajectory.times[-1]:.3g}")
        label = (
            [] if self.one_label is None else [f"The learner ends up giving every example the label {self.one_label}."]
        )
        return " ".join(filter(None, [*label, self._reason, unchecked_approximation(self.scenario)])) or None

    @cached_property
    def run(self) -> DynamicsResult:
        """Return the run that was followed, over all its decades."""
        return DynamicsResult(self.scenario.as_task(Dynamics, {"alpha_max": 1}), self.trajectory)

    def detailed(self, names: Collection[str], runner: Runner) -> Self:
        """Of its run, only the best linear decision is shown."""
        return super().detailed({"best_planes"}.intersection(names), runner)

    def rows(self) -> list[dict[str, Any]]:
        return [cells(**{name: getattr(self, name) for name in self.reported})]

    def reading(self, measure: Measure) -> Reading:
        if self.ending == Status.UNDECIDED:
            return Reading(self.ending, (None,))
        values = (getattr(self, measure.loss),)
        return Reading(self.ending, values, uncertainty=self.uncertainty, one_label=self.one_label is not None)


def _run_job(label: str, function: Callable[[Replay], object], scenario: Asymptotics, runner: Runner) -> Journal:
    is_quick = whole_estimate(scenario).seconds < 0.2
    return runner.run(JournalledJob([label, scenario.to_dict()], label, function, is_quick))


def _followed(scenario: Asymptotics, runner: Runner) -> Journal:
    return _run_job("Following the run", partial(find_limit, learner=scenario), scenario, runner)


def compute_limit(scenario: Asymptotics, runner: Runner) -> AsymptoticsResult:
    """Return the result without the critical values, which can cost more than the limit."""
    return AsymptoticsResult(scenario, _followed(scenario, runner))


def compute(scenario: Asymptotics, runner: Runner) -> AsymptoticsResult:
    def find(replay: Replay) -> None:
        replay.report(critical=[critical_window(scenario), critical_rate(replay, scenario)])

    followed = _followed(scenario, runner)
    critical = _run_job("Finding critical values", find, scenario, runner).read("critical")
    return AsymptoticsResult(scenario, followed, critical)
