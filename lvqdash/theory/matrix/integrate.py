"""Integrating the flow one step at a time, with the Runge–Kutta pair of Bogacki and Shampine.

The state has up to 260,000 entries, which rules out a method that needs its Jacobian. All that a later step needs is
in a `Position`, so a run can be put aside after any step and goes on exactly as it would have.
"""

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Flags, Floats
from lvqdash.status import Status
from lvqdash.theory.averages.tables import RuleTable
from lvqdash.theory.matrix.flow import Gaussians, cluster_errors, flow
from lvqdash.theory.matrix.state import State
from lvqdash.theory.online.course import Course, Stage
from lvqdash.theory.state import ETA, LEAST_D, PARAMETER

TOLERANCE = 3e-4
"""The error that one step may make in the prototypes, in their covariance and in Ω, as a share of each."""
EVALUATIONS_A_STEP = 3
TIMES_A_STEP = 12
"""A step passes at most so many of the times that are measured, which bounds its work."""
_FIRST_STEP = 1e-3
_OUTSIDE = 25
"""A prototype is far outside the clusters if its squared length is so many times that of an example."""
_CRAWL = 1e-3
"""The solver crawls if its steps are shorter than this share of the time that has passed."""


@dataclass(frozen=True, eq=False)
class Problem:
    """All that a run depends on, besides its start."""

    clusters: Gaussians
    table: RuleTable
    """The rule, whose f must sum to 0."""
    right: Flags
    """Whether a cluster and a prototype have the same label, with the shape [cluster, prototype]."""
    course: Course
    """Its stages give η and the rule's parameter. The priors are those of the `clusters`."""
    times: Floats
    """The ascending times that are measured, of which none lies beyond the course."""
    budget: int
    """The number of steps after which a run is given up, besides those that its stages and its times force."""
    tolerance: float = TOLERANCE


class Position(NamedTuple):
    """The point that a run has reached."""

    state: State
    time: float = 0.0
    step: float = _FIRST_STEP
    """The length of the next step to try."""
    tried: int = 0
    """The number of steps that have been tried."""
    status: Status = Status.OK


def measured(problem: Problem, state: State) -> Floats:
    """Return the error in each cluster, followed by the relevance of each column, which is the diagonal of Λ."""
    relevances = np.sum(state.scaled_omega**2, axis=0)
    return np.concatenate([cluster_errors(problem.clusters, problem.right, state), relevances])


class Run:
    """A run of the theory, which goes on from a position.

    Attributes:
        rows: What has been `measured` at each of the times that this object has passed.
        evaluations: The number of evaluations of the flow that this object has made.
    """

    def __init__(self, problem: Problem, position: Position) -> None:
        self.problem, self.position, self.evaluations = problem, position, 0
        self._shape = position.state.w.shape
        self._vector = position.state.vector()
        self._slope: Floats | None = None
        self._begins = [stage.begin for stage in problem.course.stages]
        self._budget = problem.budget + 2 * len(self._begins) + len(problem.times) // TIMES_A_STEP
        self.rows: list[Floats] = []
        if not position.tried:
            self.rows += [measured(problem, position.state) for time in problem.times if time <= position.time]

    @property
    def has_ended(self) -> bool:
        """Return whether the run is at the end of its course, or cannot go on."""
        return self.position.status != Status.OK or self.position.time >= self.problem.course.stages[-1].end

    def _state(self, vector: Floats) -> State:
        return State.of(vector, *self._shape)

    def _flow(self, stage: Stage, time: float, vector: Floats) -> Floats:
        problem, course = self.problem, self.problem.course
        eta, parameter = (stage.settings + (time - stage.begin) * stage.slopes)[[ETA, PARAMETER]].tolist()
        self.evaluations += 1
        return flow(
            problem.clusters, problem.table, self._state(vector), eta, parameter, course.metric_rate,
            course.weight_decay,
        ).vector()  # fmt: skip

    def _excess(self, error: State, state: State) -> float:
        """Return a step's error in units of the tolerance, which is ∞ if the step has overflowed.

        The prototypes are measured by how far they lie apart, since the winner depends on that however small it is.
        """
        norm, least = np.linalg.norm, LEAST_D * self.problem.clusters.variance
        apart = norm(state.w - state.w.mean(axis=0)) ** 2 + abs(np.trace(state.C)) + least
        sizes = np.sqrt(apart), norm(state.omega), norm(state.C) + apart / len(state.C)
        excess = float(norm([norm(each) / size for each, size in zip(error, sizes, strict=True)]))
        return excess / self.problem.tolerance if math.isfinite(excess + sum(sizes)) else math.inf

    def _has_diverged(self, before: State, after: State, time: float, h: float) -> bool:
        """Return whether a step of at most the length h, which has led to this time, has left a prototype too far out.

        The rate of Ω grows as w², so the solver crawls long before a prototype is `far`. It then suffices that one is
        far outside the clusters, and that its length grows faster than in proportion to the time.
        """
        length = after.lengths.max()
        runs_away = length > before.lengths.max() * (1 + 2 * h / time)
        is_lost = runs_away and h < _CRAWL * time and length > _OUTSIDE * self.problem.clusters.mean_square
        return bool(is_lost or length > self.problem.course.sizes.far)

    @np.errstate(all="ignore")  # A trial step may overflow, and is then rejected.
    def step(self) -> None:
        """Try one step. If its error is small enough, take it and measure at the times that it passes."""
        (state, time, wanted, tried, status), times = self.position, self.problem.times
        stage, passed = self.problem.course.stages[bisect_right(self._begins, time) - 1], bisect_right(times, time)
        end = min(time + wanted, stage.end, *times[passed + TIMES_A_STEP - 1 :][:1].tolist())
        h, before = end - time, self._vector
        first = self._slope = self._flow(stage, time, before) if self._slope is None else self._slope
        second = self._flow(stage, time + h / 2, before + h / 2 * first)
        third = self._flow(stage, time + 3 * h / 4, before + 3 * h / 4 * second)
        after = before + h / 9 * (2 * first + 3 * second + 4 * third)
        last = self._flow(stage, end, after)
        error = h / 72 * (6 * second + 8 * third - 5 * first - 9 * last)
        excess = self._excess(self._state(error), self._state(after))
        following = h * min(max(0.9 / max(excess, 1e-9) ** (1 / 3), 0.1), 5.0)
        if excess <= 1:
            ends = np.stack([before, h * first, after, h * last])
            for moment in times[passed : bisect_right(times, end)]:
                self.rows.append(measured(self.problem, self._state(_cubic((moment - time) / h) @ ends)))
            if end < time + wanted:
                following = max(following, wanted)  # The step was cut short, and says little about the next.
            if self._has_diverged(state, self._state(after), end, wanted):
                status = Status.DIVERGED
            state, time = self._state(after), end
            self._vector, self._slope = after, None if end == stage.end else last
        if time >= self.problem.course.stages[-1].end:
            status = Status.OK
        elif status == Status.OK and (tried + 1 >= self._budget or time + following == time):
            status = Status.STOPPED
        self.position = Position(state, time, following, tried + 1, status)


def _cubic(x: float) -> Floats:
    """Return the weights of the value and the slope at 0, and of those at 1, in Hermite's cubic at x."""
    return np.array([(1 + 2 * x) * (1 - x) ** 2, x * (1 - x) ** 2, x**2 * (3 - 2 * x), x**2 * (x - 1)])
