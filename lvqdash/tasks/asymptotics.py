"""The task `asymptotics`: the state after endless training."""

import math
from collections.abc import Callable, Collection
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from lvqdash.jobs.journal import Journal, JournalledJob, Outcome, Replay
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.prices.limit import whole_estimate
from lvqdash.scenario.dynamics import Asymptotics, Dynamics
from lvqdash.schema.values import Label
from lvqdash.solvers.online.asymptotics import Limit, find_limit, read_limit
from lvqdash.solvers.online.stationary import critical_rate, critical_window
from lvqdash.solvers.online.stepwise import errors_of, reported_run
from lvqdash.status import Status
from lvqdash.tasks.columns import Offer
from lvqdash.tasks.dynamics import DynamicsResult, unchecked_approximation
from lvqdash.tasks.result import Measure, Reading, Result, cells, plain
from lvqdash.theory.state import relevances_of, unpack

_BEHAVIOURS = {Status.OK: "stationary", Status.DIVERGED: "divergent"}


class AsymptoticsResult(Result):
    """The fate of a learner after endless training. There are K prototypes and M clusters.

    Attributes:
        behaviour: "stationary" if the prototypes come to rest, "divergent" if they run off, or else the `status`, which
            is "collapsed" or "undecided".
        error: The limit of the generalisation error.
        uncertainty: The distance from `error` within which the true limit lies.
        one_label: The label that the learner ends up giving to every example, or None if it tells classes apart.
        quantisation_error: The limit of ⟨min_S d_S − ξ²⟩/2, or None if none is known.
        delta_q: The distance |w_1 − w_2| of two prototypes that come to rest, or else None.
        critical_delta: The window of LFM-W below which two prototypes move apart without end, or else None.
        critical_eta: The learning rate of VQ above which the clusters are never found, or else None.
        R: The overlaps w·B at rest, with the shape [K, M]. It and the next three are None unless the run ends in a
            fixed point. That may be an unstable one if the start is exactly symmetric.
        Q: The overlaps w·w at rest, with the shape [K, K].
        relevances: Each group's relevance λ at rest, if the features have groups.
        growth_rates: The real parts of the eigenvalues of the equations at rest, the largest first. A small deviation
            is a sum of modes, each of which changes as exp(rate · time). So the state is stable if all are negative.
        run: The `DynamicsResult` of the run that was followed, over all its decades.
    """

    reported = (
        "behaviour", "error", "uncertainty", "one_label", "quantisation_error", "delta_q", "critical_delta",
        "critical_eta", "R", "Q", "relevances", "growth_rates",
    )  # fmt: skip
    made_of = ("run",)
    scenario: Asymptotics
    critical_delta: float | None = None
    critical_eta: float | None = None
    R: Floats | None = None
    Q: Floats | None = None
    relevances: Floats | None = None
    growth_rates: Floats | None = None

    def __init__(self, scenario: Asymptotics, journal: Journal) -> None:
        found = journal.read("limit")
        self.scenario = scenario
        self.trajectory = reported_run(journal, scenario)
        self.complete = found is not None
        numbers, self.ending, self._reason = found or Outcome(np.array(Limit(math.nan, math.nan)), Status.UNDECIDED)
        limit, rest = read_limit(numbers, scenario)
        self.error, self.uncertainty = limit.error, limit.uncertainty
        self.quantisation_error: float | None = plain(limit.quantisation_error)
        self.delta_q: float | None = plain(limit.delta_q)
        self.status = Status.OK if self.ending in _BEHAVIOURS or not self.complete else self.ending
        if rest:
            K, M, mixture = len(scenario.labels), len(scenario.clusters), scenario.mixture
            group_R, group_Q, _ = unpack(rest.state[None], K, M)
            self.R, self.Q, self.growth_rates = group_R[0].sum(axis=0), group_Q[0].sum(axis=0), rest.growth_rates
            if scenario.features or scenario.metric_rate:
                self.relevances = relevances_of(rest.state, K, M, mixture.shares)

    @cached_property
    def one_label(self) -> Label | None:
        """Return the label that the learner gives to every example in the limit, if it has come to that."""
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
        """Return the word for how the run ends."""
        return _BEHAVIOURS.get(self.ending, self.ending.value)

    @property
    def message(self) -> str | None:
        if self.ending == Status.COLLAPSED:
            return self.ending.message.format(when=f"{self.scenario.time_symbol} = {self.trajectory.times[-1]:.3g}")
        sentences = [self._reason, unchecked_approximation(self.scenario)]
        if self.one_label is not None:
            sentences.insert(0, f"The learner ends up giving every example the label {self.one_label}.")
        return " ".join(filter(None, sentences)) or None

    @cached_property
    def run(self) -> DynamicsResult:
        """Return the run that was followed, over all its decades."""
        return DynamicsResult(self.scenario.as_task(Dynamics, {"alpha_max": 1}), self.trajectory)

    def detailed(self, names: Collection[str], runner: Runner) -> Self:
        """Return the result with the best linear decision of its run, which is the only detail that is shown."""
        return super().detailed({"best_planes"}.intersection(names), runner)

    def rows(self) -> list[dict[str, Any]]:
        """Return a single row."""
        return [cells(**{name: getattr(self, name) for name in self.reported})]

    def offer(self) -> Offer:
        """Count the state at rest even of a run that finds none, and as lacking what these settings cannot have."""
        scenario, rule = self.scenario, self.scenario.rule
        K, M = len(scenario.labels), len(scenario.clusters)
        offer = self._offer_with(self.measured_row() | cells(R=np.zeros((K, M)), Q=np.zeros((K, K))))
        possible = {"critical_delta": rule.has_critical_window, "critical_eta": rule.has_critical_rate}
        possible["relevances"] = bool(scenario.features or scenario.metric_rate)
        lacking = [name for name, is_possible in possible.items() if not is_possible]
        undecided = [name for name in offer.undecided if name not in lacking]
        firsts = [f"{name}_1" for name in ("relevances", "growth_rates") if name in undecided]
        return offer._replace(numbers=[*offer.numbers, *firsts], undecided=undecided, lacking=lacking)

    def reading(self, measure: Measure) -> Reading:
        if measure.name not in ("limit", "limit_or_least"):
            return super().reading(measure)._replace(status=self.ending)
        if self.ending == Status.UNDECIDED:
            return Reading(self.ending, (None,))
        values = (getattr(self, measure.loss),)
        return Reading(self.ending, values, uncertainty=self.uncertainty, one_label=self.one_label is not None)


def _run_job(label: str, function: Callable[[Replay], object], scenario: Asymptotics, runner: Runner) -> Journal:
    is_quick = whole_estimate(scenario).seconds < 0.2
    return runner.run(JournalledJob([label, scenario.to_dict()], label, function, is_quick))


def compute_limit(scenario: Asymptotics, runner: Runner) -> AsymptoticsResult:
    """Return the result without the critical values, which can cost more than the limit."""
    journal = _run_job("Following the run", partial(find_limit, learner=scenario), scenario, runner)
    return AsymptoticsResult(scenario, journal)


def compute(scenario: Asymptotics, runner: Runner) -> AsymptoticsResult:
    """Find the limit, and then the critical values."""

    def find(replay: Replay) -> None:
        replay.report(critical=[critical_window(scenario), critical_rate(replay, scenario)])

    result = compute_limit(scenario, runner)
    if critical := _run_job("Finding critical values", find, scenario, runner).read("critical"):
        result.critical_delta, result.critical_eta = plain(critical.numbers)
    return result
