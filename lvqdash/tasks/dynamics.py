"""The task `dynamics`. Whatever derives from the order parameters is computed when it is first asked for."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import JournalledJob, Replay
from lvqdash.jobs.runner import AT_ONCE, Runner
from lvqdash.kernels import Floats
from lvqdash.prices.online import (
    flow_price,
)
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import TRAINING_TIME, Dynamics, Timed
from lvqdash.scenario.learner import Learner
from lvqdash.solvers.online.counted import SoftCosts
from lvqdash.solvers.online.decisions import best_decisions
from lvqdash.solvers.online.gaps import GapDensities
from lvqdash.solvers.online.moments import least_over_time, plateau_length
from lvqdash.solvers.online.stepwise import errors_of
from lvqdash.solvers.online.trajectory import trajectory
from lvqdash.status import Status
from lvqdash.tasks.result import Measure, Reading, Result, cells, plain
from lvqdash.theory import state
from lvqdash.theory.linear import Hyperplane
from lvqdash.theory.observables import Errors
from lvqdash.theory.online import window
from lvqdash.theory.online.integrate import Trajectory
from lvqdash.theory.online.least_error import least_error
from lvqdash.theory.online.symmetry import split_clusters, split_prototypes
from lvqdash.theory.state import PARAMETER, PRIORS

_FRAMES = 34
_AGREEMENT = 5e-3
_CLUSTERS_ALIKE = (
    "Clusters {} and {} are exactly alike, so rounding decided when and which way the prototypes split between them. "
    "The mirror image is as likely; a small difference between the clusters settles it."
)
_PROTOTYPES_ALIKE = "Prototypes {} and {} came so close that rounding decides whether, when and which way they part."


class DynamicsResult(Result):
    """The order parameters along a run. Arrays have time as their first axis."""

    reported = (
        "stopped_at", "time_unit", "times", "R", "Q", "error", "classes", "class_error", "quantisation_error", "cost",
        "delta_q", "angle", "best_linear_error", "least_error", "plateau_length", "approximation_error",
    )  # fmt: skip
    scenario: Timed

    def __init__(self, scenario: Timed, run: Trajectory, complete: bool = True, runner: Runner = AT_ONCE) -> None:
        """What derives from the run may be work for the `runner` too. Until that is done, it is unknown."""
        self.scenario, self.complete, self._trajectory, self._runner = scenario, complete, run, runner
        self.times, self._states, self.status, self.stopped_at = run[:4]
        self.time_unit = "alpha_tilde" if scenario.small_eta else "alpha"
        self.classes = scenario.classes
        self.R, self.Q, self._D = state.unpack(self._states, len(scenario.labels), len(scenario.clusters))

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
        """A warning, where the averages are sums over points and a second set of points gives another curve."""
        gap = self.approximation_error if self.complete else None
        if gap is None or gap <= _AGREEMENT:
            return ""
        approximate = f"{self.scenario.rule.title} is approximate for K > 3"
        return f"{approximate}, and here two sets of points disagree by {gap:.2g}. A simulation is exact."

    @cached_property
    def _by_rounding(self) -> str:
        """A sentence, if rounding has broken a symmetry."""
        scenario, ell = self.scenario, float(self.scenario.mixture.ell.max())
        if not scenario.like_prototypes or not ell or not scenario.rule.has_theory:
            return ""
        whole = compute(self._whole_run(), self._runner) if scenario.times else self
        # Under a supervised rule, like prototypes often merge for good.
        changes = [] if scenario.rule.supervised else [time for time in scenario.knots if time < scenario.end]
        R, last_change = whole.R[1:] / ell, int(whole.times.searchsorted(max(changes, default=0)))
        if pair := split_clusters(R, scenario.like_clusters):
            return _CLUSTERS_ALIKE.format(*(sigma + 1 for sigma in pair))
        pair = split_prototypes(R, scenario.like_prototypes, last_change)
        return _PROTOTYPES_ALIKE.format(*(S + 1 for S in pair)) if pair else ""

    @cached_property
    def settings(self) -> Floats:
        """[time, (η, the rule's parameter, the priors)]."""
        return self.scenario.settings(self.times)

    def _averaged(self, by_cluster: Floats) -> Floats:
        return np.sum(self.settings[:, PRIORS:] * by_cluster, axis=1)

    @cached_property
    def _errors(self) -> Errors:
        return errors_of(self._trajectory, self.scenario)

    @property
    def error(self) -> Floats:
        """The probability that the nearest prototype has the wrong label."""
        return self._errors.error

    @cached_property
    def class_error(self) -> Floats:
        """[time, class]: the error among the examples of each of `classes`."""
        return self.scenario.by_class(self.settings[:, PRIORS:], self._errors.cluster_error)

    @property
    def quantisation_error(self) -> Floats:
        """⟨min_S d_S − ξ²⟩/2."""
        return self._errors.quantisation_error

    @property
    def win_share(self) -> Floats:
        """[time, prototype]: the share of the examples to which each prototype is nearest."""
        return self._errors.win_share

    @cached_property
    def cost(self) -> Floats | None:
        """The cost per example that GLVQ or RSLVQ descends."""
        scenario, v = self.scenario, self.scenario.mixture.v
        if not scenario.rule.soft:
            return None
        scale = v / self._averaged(v)[:, None] if scenario.rule.normalised else np.ones(len(v))
        widths = self.settings[:, PARAMETER, None] * scale
        job = SoftCosts(scenario, widths, self._states)
        if not self._runner.in_parts or len(self.times) * flow_price(scenario) < PART / 25:
            return self._averaged(job.of_rows(slice(None)))
        progress = self._runner.run(job)
        self.complete &= job.is_done(progress)
        return self._averaged(job.known(progress))

    @cached_property
    def distances(self) -> Floats:
        """[time, S, T]: |w_S − w_T|."""
        return np.sqrt(self._D)

    @property
    def delta_q(self) -> Floats | None:
        """|w_1 − w_2|, for two prototypes."""
        return self.distances[:, 0, 1] if len(self.scenario.labels) == 2 else None

    @cached_property
    def best_planes(self) -> list[Hyperplane] | None:
        if len(self.classes) != 2 or not len(self.times):
            return None
        planes = best_decisions(self.scenario, self.settings[:, PRIORS:], self._runner)
        self.complete &= planes is not None
        return planes

    @cached_property
    def best_linear_error(self) -> Floats | None:
        """The error of the best linear decision at each time, for two classes."""
        return np.array([plane.error for plane in self.best_planes]) if self.best_planes else None

    @cached_property
    def least_error(self) -> Floats | None:
        """The least that any learner can have at each time, if it starts without knowing the clusters' directions."""
        scenario = self.scenario
        known = len(scenario.clusters) == len(self.classes) == 2 and scenario.clusters[0].v == scenario.clusters[1].v
        if not known or scenario.priors_change or scenario.drift or scenario.small_eta or scenario.start[0].any():
            return None
        return least_error(scenario.mixture, scenario.priors(np.zeros(1))[0], self.times)

    @cached_property
    def angle(self) -> Floats | None:
        """The angle, in radians, between the learnt boundary and the best linear one, for two prototypes.

        Where either has no direction, they count as perpendicular.
        """
        if self.delta_q is None or not self.best_planes:
            return None
        positions = self.scenario.mixture.positions(self.R)
        towards_first = (positions[:, 0] - positions[:, 1]) * (1 if self.scenario.labels[0] == self.classes[0] else -1)
        along = np.sum(towards_first * [plane.normal for plane in self.best_planes], axis=1)
        along = along if self.scenario.rule.supervised else np.abs(along)
        return np.arccos(np.clip(np.divide(along, self.delta_q, out=0 * along, where=self.delta_q > 0), -1, 1))

    def _whole_run(self) -> Dynamics:
        return self.scenario.as_task(Dynamics, {"alpha_max": max(self.scenario.end, TRAINING_TIME.limits[0])})

    def _found(self, name: str, label: str, find: Callable[[Replay, Timed], Any], count: int = 1) -> list[float]:
        """The numbers that a search along the whole run gives; NaN until it has ended."""
        run = self._whole_run()
        job = JournalledJob([name, run.to_dict()], label, lambda replay: replay.report(found=find(replay, run)), True)
        found = self._runner.run(job).read("found")
        self.complete &= found is not None
        return found.numbers.tolist() if found else [math.nan] * count

    @cached_property
    def plateau_length(self) -> float | None:
        """The time at which two like prototypes first differ by a fifth of ℓ in some R; None if none do."""
        if not self.scenario.like_prototypes:
            return None
        return plain(self._found("plateau", "Timing the plateau", plateau_length)[0])

    @cached_property
    def approximation_error(self) -> float | None:
        """For RSLVQ with K > 3, whose averages are sums over points: how far a second set of points disagrees.

        It is the largest |x − x′|/(1 + |x|) in R, Q and the error, over the whole run.
        """
        scenario = self.scenario
        if not scenario.is_approximate or not scenario.end:
            return None
        whole = self._whole_run()
        return (compute(whole, self._runner) if scenario.times else self).differs_from(compute(whole, self._runner, 1))

    def differs_from(self, other: "DynamicsResult") -> float:
        """The largest |x − x′|/(1 + |x|) in R, Q and the error, over the times that both have."""
        _, mine, theirs = np.intersect1d(self.times, other.times, return_indices=True)
        pairs = ((getattr(self, name)[mine], getattr(other, name)[theirs]) for name in ("R", "Q", "error"))
        return max(float((np.abs(x - y) / (1 + np.abs(x))).max(initial=0)) for x, y in pairs)

    def gap_moments(self) -> tuple[Floats, Floats]:
        """The mean and spread of d_J − d_W in each cluster at the last time; of d₁ − d₂ where labels play no part."""
        scenario, mixture = self.scenario, self.scenario.mixture
        m = np.diag(self.Q[-1])[:, None] - 2 * mixture.ell * self.R[-1]
        signs = np.where(scenario.right[:, 0] | (not scenario.rule.supervised), 1, -1)
        return signs * (m[0] - m[1]), 2 * np.sqrt(mixture.v) * max(self.distances[-1, 0, 1], 1e-5)

    def gap_density(self) -> tuple[Floats, Floats]:
        """Values of that gap, and its density [gap, class]."""
        gaps, densities = window.gap_densities(*self.gap_moments())
        members = [[label == name for name in self.classes] for label in self.scenario.cluster_labels]
        return gaps, (self.settings[-1, PRIORS:] * densities) @ members

    def gap_frames(self, gaps: Floats) -> tuple[Floats, Floats]:
        """Some times from the first to the last, and at each the density of a drawn rule's gap [time, gap]."""
        rows = np.unique(np.linspace(0, len(self.times) - 1, _FRAMES).astype(int))
        job = GapDensities(self.scenario, gaps, self.times[rows], self._states[rows])
        if not self._runner.in_parts or len(rows) * job.cost < PART / 10:
            return job.times, job.of_rows(slice(None))
        progress = self._runner.run(job) if self.complete else job.begin()
        return job.times, job.known(progress)

    def parameter_at(self, time: float) -> float:
        return float(self.scenario.settings(np.array([time]))[0, PARAMETER])

    def step_shape(self, gaps: Floats, time: float) -> Floats:
        """[gap, (f_J, f_W)] for two prototypes."""
        return window.modulation(self.scenario.rule, self.parameter_at(time), gaps)

    def example_cost(self, gaps: Floats, time: float) -> Floats:
        """The cost of one example with each gap, under a soft rule."""
        return window.example_cost(self.scenario.rule, self.parameter_at(time), gaps)

    def reading(self, measure: Measure) -> Reading:
        if measure.name == "plateau_length":
            return Reading(self.status, (self.plateau_length,))
        if measure.name in ("early_stopping", "limit_or_least"):
            find = partial(least_over_time, loss=measure.loss)
            time, least = plain(self._found(measure.loss, "Finding the least error", find, 2))
            # A sweep asks for the second only of a run whose limit diverges.
            return Reading(self.status if measure.name == "early_stopping" else Status.DIVERGED, (least,), time)
        return reading_in_time(self, measure)

    def rows(self) -> list[dict[str, Any]]:
        names = (
            "error",
            "class_error",
            "quantisation_error",
            "cost",
            "delta_q",
            "angle",
            "best_linear_error",
            "least_error",
            "R",
            "Q",
        )
        return rows_in_time(self, names)


def rows_in_time(result: Any, names: Sequence[str]) -> list[dict[str, Any]]:
    series = {result.time_unit: result.times} | {name: getattr(result, name) for name in names}
    known = {name: np.asarray(values) for name, values in series.items() if values is not None}
    if not (count := len(result.times)):
        return []
    heads = list(cells(**{name: values[0] for name, values in known.items()}))
    table = np.column_stack([values.reshape(count, -1) for values in known.values()])
    return [dict(zip(heads, row, strict=True)) for row in plain(table)]


def reading_in_time(result: Any, measure: Measure) -> Reading:
    """A quantity at the measure's times, with None for those that the run did not reach."""
    series = getattr(result, measure.loss if measure.name == "error" else measure.name)
    found = {} if series is None else dict(zip(result.times.tolist(), series.tolist(), strict=True))
    last = result.times[-1] if result.status == Status.OK else None
    times = [last if time in (None, result.scenario.end) else time for time in measure.times]
    return Reading(result.status, tuple(map(found.get, times)))


def compute(scenario: Timed, runner: Runner, point_set: int = 0) -> DynamicsResult:
    # The library's runner may hold an executor, which would keep a result from being pickled.
    return DynamicsResult(scenario, *trajectory(scenario, runner, point_set), runner if runner.in_parts else AT_ONCE)


def unchecked_approximation(scenario: Scenario) -> str:
    """Return a warning for a task whose theory is approximate, and which does not measure by how much."""
    if not isinstance(scenario, Learner) or not scenario.is_approximate:
        return ""
    unchecked = "this result does not count that error; a single learning curve measures it"
    return f"{scenario.rule.title} is approximate for K > 3, and {unchecked}."
