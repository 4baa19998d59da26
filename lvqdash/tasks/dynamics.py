"""The task `dynamics`. Whatever derives from the order parameters is computed when it is first asked for."""

import math
from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np

from lvqdash.jobs.journal import Journal, JournalledJob, Replay
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats, Ints
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Timed
from lvqdash.scenario.learner import Learner
from lvqdash.solvers.online.decisions import best_decision
from lvqdash.solvers.online.details import DETAILS, Detail
from lvqdash.solvers.online.roc import last_pair_area
from lvqdash.solvers.online.stepwise import errors_of
from lvqdash.solvers.online.trajectory import trajectory
from lvqdash.status import Status
from lvqdash.tasks.columns import Offer, finite
from lvqdash.tasks.in_time import TimedResult
from lvqdash.tasks.result import Measure, Reading, plain
from lvqdash.theory import state
from lvqdash.theory.linear import Hyperplane
from lvqdash.theory.observables import Errors, differences
from lvqdash.theory.online import window
from lvqdash.theory.online.integrate import Trajectory
from lvqdash.theory.online.least_error import least_error
from lvqdash.theory.online.symmetry import split_clusters, split_prototypes
from lvqdash.theory.roc import area_under
from lvqdash.theory.state import DRIFT, PARAMETER

_AGREEMENT = 5e-3
_CLUSTERS_ALIKE = (
    "Clusters {} and {} are exactly alike, so rounding decided when and which way the prototypes split between them. "
    "The mirror image is as likely; a small difference between the clusters settles it."
)
_PROTOTYPES_ALIKE = "Prototypes {} and {} came so close that rounding decides whether, when and which way they part."


class DynamicsResult(TimedResult):
    """The theory of one run, for N → ∞: the order parameters, and all that follows from them.

    Attributes:
        times: The times, with the shape [time]. They end early if the run does.
        time_unit: "alpha" for α, the examples per dimension, or "alpha_tilde" for α̃ = ηα in the limit η → 0.
        stopped_at: The time at which the run diverged, collapsed or was given up, or else None.
        R: The overlaps w_S·B_σ, with the shape [time, prototype, cluster].
        Q: The overlaps w_S·w_T, with the shape [time, prototype, prototype].
        group_R, group_Q: The parts of R and Q in each group of features, with a further axis: [time, group, …].
        relevances: The weight λ of each group in the distance, with the shape [time, group] and the mean 1 over the
            features. It is None if the scenario has neither `features` nor a `metric_rate`.
        error: The probability that the nearest prototype has the wrong label, with the shape [time].
        classes: The labels of the classes.
        class_error: The error among the examples of each class, with the shape [time, class].
        quantisation_error: The mean ⟨min_S d_S − ξ²⟩/2, with the shape [time].
        cost: The cost per example that GLVQ or RSLVQ descends, with the shape [time]. It is None for other rules.
        delta_q: The distance |w_1 − w_2|, with the shape [time]. It is None for more than two prototypes.
        angle: The angle in radians between the learnt boundary and the best linear one, with the shape [time]. It is
            None unless there are two prototypes and two classes.
        best_linear_error: The error of the best hyperplane, with the shape [time], or None unless there are two
            classes.
        least_error: The least error that any learner can have after so many examples, with the shape [time]. It is
            known only for two classes of one unchanging cluster each, of equal covariance, with η > 0 and R(0) = 0.
        plateau_length: The time at which two like prototypes first differ by a fifth of ℓ in some R, or else None.
        approximation_error: The disagreement with a second set of points where the averages are sums over points, as
            for RSLVQ with K > 3, or else None.
        roc: The ROC curve at the last time, as [point, (false positive rate, true positive rate)] from (0, 0) to
            (1, 1). The second class is the positive one. It is None unless a supervised rule has two classes.
        auc: The area under that curve. `to_dict` reports it only for two prototypes, and never the curve.
        distances: The distances |w_S − w_T|, with the shape [time, prototype, prototype].
        win_share: The share of the examples to which each prototype is nearest, with the shape [time, prototype].
        settings: The learning rate, the rule's parameter and then each prior, with the shape [time, setting].
    """

    series = (
        "error", "class_error", "quantisation_error", "cost", "delta_q", "angle", "best_linear_error", "least_error",
        "R", "Q", "relevances",
    )  # fmt: skip
    reported = (
        "stopped_at", "time_unit", "times", "R", "Q", "error", "classes", "class_error", "quantisation_error", "cost",
        "delta_q", "angle", "best_linear_error", "least_error", "plateau_length", "approximation_error", "relevances",
    )  # fmt: skip
    scenario: Timed

    def __init__(
        self,
        scenario: Timed,
        whole: Trajectory,
        complete: bool = True,
        done_as_jobs: Mapping[str, Floats | None] = {},
    ) -> None:
        """`whole` is the run at all times that were solved, of which a scenario may list only some.

        `done_as_jobs` has the numbers of the details that a page has worked on, with None for an unfinished one.
        """
        self.scenario, self.complete, self._whole = scenario, complete, whole
        is_as_asked = not scenario.times or whole.times.tolist() == list(scenario.times)
        self._trajectory = whole if is_as_asked else whole.near(np.array(scenario.times))
        self.times = self._trajectory.times
        self.status, self.stopped_at = whole.status, whole.stopped_at
        self.time_unit = "alpha_tilde" if scenario.small_eta else "alpha"
        self.classes = scenario.classes
        self._counts = len(scenario.labels), len(scenario.clusters)
        self.group_R, self.group_Q, self._group_D = state.unpack(self._trajectory.states, *self._counts)
        self.R, self.Q = self.group_R.sum(axis=1), self.group_Q.sum(axis=1)
        self._done_as_jobs = done_as_jobs

    def _detail(self, name: str) -> Any:
        return DETAILS[name](self.scenario, self._trajectory, self._whole)

    def _numbers(self, name: str) -> Floats | None:
        """Return a detail's numbers as one flat array, or None while a page is still working on them."""
        if name in self._done_as_jobs:
            return self._done_as_jobs[name]
        return np.array(self._detail(name).find(Replay(Journal(), math.inf)), dtype=float).ravel()

    def detailed(self, names: Collection[str], runner: Runner) -> Self:
        found = {}
        for name in names:
            detail = self._detail(name)
            if name not in self._done_as_jobs and detail.is_long:
                must_wait = detail.waits_for_run and not self.complete
                found[name] = None if must_wait else _as_job(detail, runner)
        if not found:
            return self
        complete = self.complete and all(each is not None for each in found.values())
        return type(self)(self.scenario, self._whole, complete, {**self._done_as_jobs, **found})

    @property
    def message(self) -> str | None:
        when = f"{self.scenario.time_symbol} = {self.stopped_at or 0:.3g}"
        sentences = [self.status.message.format(when=when), self._by_rounding, self.doubt]
        return " ".join(filter(None, sentences)) or None

    @property
    def progress(self) -> str:
        reached = self.times[-1] if len(self.times) else 0.0
        if reached == self.scenario.end:
            return "the run without all that derives from it"
        return f"the run up to {self.scenario.time_symbol} = {reached:.3g} of {self.scenario.end:g}"

    @property
    def doubt(self) -> str:
        """Return a warning if the averages are sums over points and a second set gives another curve, or else ""."""
        gap = self.approximation_error
        if gap is None or gap <= _AGREEMENT:
            return ""
        approximate = f"{self.scenario.rule.title} is approximate for K > 3"
        return f"{approximate}, and here two sets of points disagree by {gap:.2g}. A simulation is exact."

    @cached_property
    def _by_rounding(self) -> str:
        """Return a sentence if rounding has broken a symmetry, or else ""."""
        scenario, ell = self.scenario, float(self.scenario.mixture.ell.max())
        if not scenario.like_prototypes or not ell or not scenario.rule.has_theory:
            return ""
        R = state.summed(self._whole.states, *self._counts).R[1:] / ell
        # Under a supervised rule, like prototypes often merge for good.
        changes = [] if scenario.rule.supervised else [time for time in scenario.knots if time < scenario.end]
        last_change = int(self._whole.times.searchsorted(max(changes, default=0)))
        if pair := split_clusters(R, scenario.like_clusters):
            return _CLUSTERS_ALIKE.format(*(sigma + 1 for sigma in pair))
        pair = split_prototypes(R, scenario.like_prototypes, last_change)
        return _PROTOTYPES_ALIKE.format(*(S + 1 for S in pair)) if pair else ""

    @cached_property
    def settings(self) -> Floats:
        """Return η, the rule's parameter and the priors at each time."""
        return np.delete(self.scenario.settings(self.times), DRIFT, axis=1)

    @cached_property
    def _weights(self) -> Floats:
        """Return λ as [time, group], which is 1 where it is not learned."""
        if not self.scenario.learns_relevances:
            return np.ones(self.group_R.shape[:2])
        return state.relevances_of(self._trajectory.states, *self._counts, self.scenario.mixture.shares)

    @property
    def relevances(self) -> Floats | None:
        """Return the weight λ of each group of features in the distance, as [time, group]."""
        return self._weights if self.scenario.features or self.scenario.metric_rate else None

    @cached_property
    def _errors(self) -> Errors:
        return errors_of(self._trajectory, self.scenario)

    @property
    def error(self) -> Floats:
        """Return the probability that the nearest prototype has the wrong label, at each time."""
        return self._errors.error

    @cached_property
    def class_error(self) -> Floats:
        """Return the error among the examples of each of the `classes`, as [time, class]."""
        return self.scenario.by_class(self.scenario.priors(self.times), self._errors.cluster_error)

    @property
    def quantisation_error(self) -> Floats:
        """Return ⟨min_S d_S − ξ²⟩/2 at each time."""
        return self._errors.quantisation_error

    @property
    def win_share(self) -> Floats:
        """Return the share of the examples to which each prototype is nearest, as [time, prototype]."""
        return self._errors.win_share

    @cached_property
    def cost(self) -> Floats | None:
        """Return the cost per example that GLVQ or RSLVQ descends, at each time."""
        if not self.scenario.rule.soft:
            return None
        costs = self._numbers("cost")
        return np.full(len(self.times), np.nan) if costs is None else costs

    @cached_property
    def distances(self) -> Floats:
        """Return |w_S − w_T| as [time, S, T]."""
        return np.sqrt(self._group_D.sum(axis=1))

    @property
    def delta_q(self) -> Floats | None:
        """Return |w_1 − w_2| at each time, for two prototypes."""
        return self.distances[:, 0, 1] if len(self.scenario.labels) == 2 else None

    @cached_property
    def best_planes(self) -> list[Hyperplane] | None:
        """Return the best linear decision at each time, for two classes."""
        if len(self.classes) != 2 or not len(self.times):
            return None
        if not self.scenario.priors_change and "best_planes" not in self._done_as_jobs:
            return [best_decision(self.scenario)] * len(self.times)
        if (numbers := self._numbers("best_planes")) is None:
            return None
        rows = numbers.reshape(-1, self.scenario.mixture.B.shape[1] + 2)
        planes = [Hyperplane(float(row[0]), row[1:-1], float(row[-1])) for row in rows]
        return planes if self.scenario.priors_change else planes * len(self.times)

    @cached_property
    def best_linear_error(self) -> Floats | None:
        """Return the error of the best linear decision at each time, for two classes."""
        return np.array([plane.error for plane in self.best_planes]) if self.best_planes else None

    @cached_property
    def least_error(self) -> Floats | None:
        """Return the least error at each time of any learner that starts without knowing the clusters' directions."""
        scenario = self.scenario
        v = scenario.mixture.variances
        known = len(scenario.clusters) == len(self.classes) == 2 and v[:, 0].tolist() == v[:, 1].tolist()
        if not known or scenario.priors_change or scenario.alterations or scenario.small_eta or scenario.start[0].any():
            return None
        return least_error(scenario.mixture, scenario.priors(np.zeros(1))[0], self.times)

    @cached_property
    def angle(self) -> Floats | None:
        """Return the angle, in radians, between the learnt boundary and the best linear one, for two prototypes.

        Where either has no direction, they count as perpendicular.
        """
        if self.delta_q is None or not self.best_planes:
            return None
        # The boundary's normal is w₁ − w₂, with each group's part weighted by its relevance.
        positions = self.scenario.mixture.signal_positions(self._weights[:, :, None, None] * self.group_R)
        length = np.sqrt(np.sum(self._weights**2 * self._group_D[:, :, 0, 1], axis=1))
        towards_first = (positions[:, 0] - positions[:, 1]) * (1 if self.scenario.labels[0] == self.classes[0] else -1)
        along = np.sum(towards_first * [plane.normal for plane in self.best_planes], axis=1)
        along = along if self.scenario.rule.supervised else np.abs(along)
        return np.arccos(np.clip(np.divide(along, length, out=0 * along, where=length > 0), -1, 1))

    @cached_property
    def plateau_length(self) -> float | None:
        """Return the time at which two like prototypes first differ by a fifth of ℓ in some R, or None if none do."""
        return self._number("plateau_length")

    @cached_property
    def approximation_error(self) -> float | None:
        """Return how far a second set of points disagrees, where the averages are sums over points."""
        return self._number("approximation_error")

    def _number(self, name: str) -> float | None:
        """Return a detail that is one number, and that is long wherever it exists."""
        numbers = self._numbers(name) if self._detail(name).is_long else None
        return None if numbers is None else plain(float(numbers[0]))

    @cached_property
    def roc(self) -> Floats | None:
        """Return the ROC curve at the last time, with the shape [point, 2], for two classes."""
        numbers = self._numbers("roc") if self._detail("roc").exists else None
        return None if numbers is None else numbers.reshape(-1, 2)

    @cached_property
    def auc(self) -> float | None:
        """Return the area under the ROC curve at the last time, for two classes."""
        if self._detail("roc").exists and len(self.scenario.labels) == 2:
            return last_pair_area(self.scenario, self._trajectory)
        return None if self.roc is None else area_under(self.roc)

    def roc_frames(self) -> tuple[Ints, Floats]:
        """Return the rows of some times, and their ROC curves [row, point, 2]. There are none if they take too long."""
        detail = self._detail("roc_frames")
        numbers = self._numbers("roc_frames") if detail.exists else None
        if numbers is None:
            return np.zeros(0, dtype=np.int64), np.zeros((0, 0, 2))
        return detail.rows, numbers.reshape(len(detail.rows), -1, 2)

    def gap_moments(self) -> tuple[Floats, Floats]:
        """Return the mean and the standard deviation of the gap for each kind of example, at the last time.

        With two prototypes, the *gap* is d_J − d_W: an example's squared distance to the prototype with the label that
        it carries, less that to the other. Where labels play no part, it is d₁ − d₂.
        """
        scenario = self.scenario
        means, spreads = (each[0, 0, 1] for each in differences(scenario.mixture, 2, self._trajectory.states[-1:]))
        is_first = [label == scenario.labels[0] or not scenario.rule.supervised for label in scenario.shown_labels]
        return np.where(is_first, 1, -1) * np.resize(means, len(is_first)), np.resize(spreads, len(is_first))

    def gap_density(self) -> tuple[Floats, Floats]:
        """Return some values of the gap, and its density at the last time, with the shape [gap, class]."""
        gaps, densities = window.gap_densities(*self.gap_moments())
        members = [[label == name for name in self.classes] for label in self.scenario.shown_labels]
        last = self.scenario.priors(self.times[-1:])[0]
        priors = np.concatenate([chance * last for chance, _ in self.scenario.labellings])
        return gaps, (priors * densities) @ members

    def gap_frames(self) -> tuple[Floats, Floats, Floats]:
        """Return some times, even values of d_J − d_W, and the density [time, gap] of a drawn rule's examples."""
        detail, densities = self._detail("gap_frames"), self._numbers("gap_frames")
        times, gaps = self.times[detail.rows], detail.gaps
        if densities is None:
            densities = np.zeros(len(times) * len(gaps))
        return times, gaps, densities.reshape(len(times), len(gaps))

    def parameter_at(self, time: float) -> float:
        """Return the value of the rule's parameter at a time, which is ∞ for a rule without one."""
        return float(self.scenario.settings(np.array([time]))[0, PARAMETER])

    def step_shape(self, gaps: Floats, time: float) -> Floats:
        """Return the rule's f for two prototypes at a time, with the shape [gap, (f_J, f_W)]."""
        return window.modulation(self.scenario.rule, self.parameter_at(time), gaps)

    def example_cost(self, gaps: Floats, time: float) -> Floats:
        """Return the cost of one example with each gap, under a soft rule."""
        return window.example_cost(self.scenario.rule, self.parameter_at(time), gaps)

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON that `lvqdash run` prints. It has `auc` for two prototypes, where that has a closed form."""
        fields = super().to_dict()
        if len(self.scenario.labels) == 2 and self.auc is not None:
            fields["auc"] = plain(self.auc)
        return fields

    def number(self, name: str, time: float | None = None) -> float | None:
        if name == "auc":
            return finite(self.auc) if self.stopped_at is None else None
        return super().number(name, time)

    def offer(self) -> Offer:
        """Return the names without working on any detail. Those that only a detail gives follow from the scenario."""
        undetailed = DynamicsResult(self.scenario, self._whole, self.complete, dict.fromkeys(DETAILS))
        offer, has_two_classes = TimedResult.offer(undetailed), len(self.classes) == 2
        exist = {
            "angle": has_two_classes and len(self.scenario.labels) == 2,
            "best_linear_error": has_two_classes,
            "auc": has_two_classes and self.scenario.rule.supervised,
        }
        numbers = dict.fromkeys([*offer.numbers, *compress(exist, exist.values())])
        return offer._replace(numbers=list(numbers), lacking={*offer.lacking, "auc"}.difference(numbers))

    def reading(self, measure: Measure) -> Reading:
        if measure.name in ("early_stopping", "limit_or_least"):
            found = self._numbers(*measure.details)
            time, least = (None, None) if found is None else plain(found)
            # A sweep asks for the second only of a run whose limit diverges.
            return Reading(self.status if measure.name == "early_stopping" else Status.DIVERGED, (least,), time)
        return super().reading(measure)


def _as_job(detail: Detail, runner: Runner) -> Floats | None:
    """Return a detail's numbers, or None if the runner has not finished them."""

    def report(replay: Replay) -> None:
        replay.report(found=detail.find(replay))

    found = runner.run(JournalledJob(detail.question, detail.label, report, quick=detail.is_quick)).read("found")
    return found.numbers if found else None


def compute(scenario: Timed, runner: Runner) -> DynamicsResult:
    """Solve the run, as far as the runner allows."""
    return DynamicsResult(scenario, *trajectory(scenario, runner))


def unchecked_approximation(scenario: Scenario) -> str:
    """Return a warning for a task whose theory is approximate, and which does not measure by how much."""
    if not isinstance(scenario, Learner) or not scenario.is_approximate:
        return ""
    unchecked = "this result does not count that error; a single learning curve measures it"
    return f"{scenario.rule.title} is approximate for K > 3, and {unchecked}."
