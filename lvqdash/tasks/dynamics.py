"""The task `dynamics`. Whatever derives from the order parameters is computed when it is first asked for."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Timed
from lvqdash.solvers.online.stepwise import STRETCH_OVERHEAD, reported_run, stepwise_job
from lvqdash.status import Status
from lvqdash.tasks.result import Measure, Reading, Result, cells
from lvqdash.theory import observables, state
from lvqdash.theory.averages.tables import is_sampled, table
from lvqdash.theory.linear import Hyperplane, best_linear
from lvqdash.theory.mixture import Mixture
from lvqdash.theory.observables import Errors
from lvqdash.theory.online import window
from lvqdash.theory.online.integrate import Trajectory, integrate
from lvqdash.theory.online.minimum import least_value
from lvqdash.theory.state import PARAMETER, PRIORS

_QUICK = 0.1
"""The estimated seconds up to which a run is never cut into parts."""


def solve(scenario: Timed, point_set: int = 0) -> Trajectory:
    course, start = scenario.course(scenario.end), state.pack(*scenario.start)
    rule = table(scenario.rule, scenario.labels, scenario.cluster_labels, point_set)
    return integrate(rule, scenario.mixture, course, start, scenario.roles, scenario.times_until)


@lru_cache(maxsize=16)
def _remembered_planes(v: bytes, ell: bytes, T: bytes, first_class: tuple[bool, ...], p: bytes) -> list[Hyperplane]:
    """One search costs more than a curve, and most sliders leave the data alone."""
    M = len(first_class)
    mixture = Mixture(np.frombuffer(v), np.frombuffer(ell), np.frombuffer(T).reshape(M, M))
    return best_linear(mixture, np.array(first_class), np.frombuffer(p).reshape(-1, M))


class DynamicsResult(Result):
    """The order parameters along a run. Arrays have time as their first axis."""

    reported = (
        "stopped_at", "time_unit", "times", "R", "Q", "error", "classes", "class_error", "quantisation_error", "cost",
        "delta_q", "angle", "best_linear_error", "plateau_length", "approximation_error",
    )  # fmt: skip
    scenario: Timed

    def __init__(self, scenario: Timed, trajectory: Trajectory, complete: bool = True) -> None:
        self.scenario, self.complete = scenario, complete
        self.times, self._states, self.status, self.stopped_at = trajectory[:4]
        self.time_unit = "alpha_tilde" if scenario.small_eta else "alpha"
        self.classes = scenario.classes
        self.R, self.Q, self._D = state.unpack(self._states, len(scenario.labels), len(scenario.clusters))

    @property
    def message(self) -> str | None:
        if self.stopped_at is None:
            return None
        return self.status.message.format(when=f"{self.scenario.time_symbol} = {self.stopped_at:.3g}")

    @cached_property
    def settings(self) -> Floats:
        """[time, (η, the rule's parameter, the priors)]."""
        return self.scenario.settings(self.times)

    def _averaged(self, by_cluster: Floats) -> Floats:
        return np.sum(self.settings[:, PRIORS:] * by_cluster, axis=1)

    @cached_property
    def _errors(self) -> Errors:
        return self.scenario.errors(self.times, self._states)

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
        return self._averaged(observables.soft_cost(scenario.table, scenario.mixture, widths, self._states))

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
        mixture, priors = self.scenario.mixture, self.settings[:, PRIORS:]
        steady = bool(np.all(priors == priors[0]))
        planes = _remembered_planes(
            mixture.v.tobytes(), mixture.ell.tobytes(), mixture.T.tobytes(),
            tuple(label == self.classes[0] for label in self.scenario.cluster_labels),
            (priors[0] if steady else priors).tobytes(),
        )  # fmt: skip
        return planes * len(priors) if steady else planes

    @cached_property
    def best_linear_error(self) -> Floats | None:
        """The error of the best linear decision at each time, for two classes."""
        return np.array([plane.error for plane in self.best_planes]) if self.best_planes else None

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

    @cached_property
    def plateau_length(self) -> float | None:
        """The time at which two like prototypes first differ by a fifth of ℓ in some R; None if none do."""
        roles, enough = self.scenario.roles, 0.2 * float(self.scenario.mixture.ell.max())
        gaps = [
            np.abs(self.R[:, S] - self.R[:, T]).max(axis=1)
            for S, T in combinations(range(len(roles)), 2)
            if roles[S] == roles[T]
        ]
        spread = np.max(gaps, axis=0) if gaps and enough else np.zeros(0)
        if not np.any(spread >= enough):
            return None
        after = int(np.argmax(spread >= enough))
        around = slice(max(after - 1, 0), after + 1)
        return float(np.interp(enough, spread[around], self.times[around]))

    def differs_from(self, other: "DynamicsResult") -> float:
        """The largest |x − x′|/(1 + |x|) in R, Q and the error, over the times that both have."""
        _, mine, theirs = np.intersect1d(self.times, other.times, return_indices=True)
        pairs = ((getattr(self, name)[mine], getattr(other, name)[theirs]) for name in ("R", "Q", "error"))
        return max(float((np.abs(x - y) / (1 + np.abs(x))).max(initial=0)) for x, y in pairs)

    @cached_property
    def approximation_error(self) -> float | None:
        """For RSLVQ with K > 3, whose averages are sums over points: how far a second set of points disagrees."""
        return approximation_error(self, Runner())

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
        if measure.name == "early_stopping":
            time, least = least_value(self.times, getattr(self, measure.loss), self.scenario.knots)
            return Reading(self.status, (least,), time)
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
            "R",
            "Q",
        )
        return rows_in_time(self, names)


def rows_in_time(result: Any, names: Sequence[str]) -> list[dict[str, Any]]:
    series = {result.time_unit: result.times} | {name: getattr(result, name) for name in names}
    return [cells(**{name: v[t] for name, v in series.items() if v is not None}) for t in range(len(result.times))]


def reading_in_time(result: Any, measure: Measure) -> Reading:
    """A quantity at the measure's times, with None for those that the run did not reach."""
    series = getattr(result, measure.loss if measure.name == "error" else measure.name)
    found = {} if series is None else dict(zip(result.times.tolist(), series.tolist(), strict=True))
    last = result.times[-1] if result.status == Status.OK else None
    times = [last if time in (None, result.scenario.end) else time for time in measure.times]
    return Reading(result.status, tuple(map(found.get, times)))


def _as_asked(run: Trajectory, scenario: Timed) -> Trajectory:
    """Without the further times at which a run in stretches has paused, unless it ends early on a grid of its own."""
    if scenario.times is None and run.times[-1] < scenario.end:
        return run
    wanted = scenario.times_until(scenario.end)
    kept = np.searchsorted(run.times, wanted[wanted <= run.times[-1]])
    return run._replace(times=run.times[kept], states=run.states[kept])


def compute(scenario: Timed, runner: Runner, point_set: int = 0) -> DynamicsResult:
    if runner.in_parts and (scenario.seconds >= _QUICK or point_set):
        job = stepwise_job(scenario, point_set)
        journal = runner.run(job)
        return DynamicsResult(scenario, _as_asked(reported_run(journal, scenario), scenario), job.is_done(journal))

    def whole() -> Trajectory:
        run = solve(scenario, point_set)
        if runner.in_parts:
            runner.spend(STRETCH_OVERHEAD + run.evaluations * scenario.flow_cost)
        return run

    times, states, status, stopped_at, _ = runner.remember(scenario.to_dict, whole)
    return DynamicsResult(scenario, Trajectory(times, states, Status(status), stopped_at))


def approximation_error(result: DynamicsResult, runner: Runner) -> float | None:
    if not is_sampled(result.scenario.rule.averaging, len(result.scenario.labels)):
        return None
    return result.differs_from(compute(result.scenario, runner, point_set=1))
