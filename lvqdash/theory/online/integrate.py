"""Integrating the flow with LSODA, up to where it diverges, collapses or has spent its budget.

It uses `odeint`, whose loop is compiled: the loop of `solve_ivp` alone would cost more than a whole curve.
"""

import warnings
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.integrate import ODEintWarning, odeint

from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.status import Status
from lvqdash.theory.averages.tables import RuleTable
from lvqdash.theory.mixture import Mixture
from lvqdash.theory.online.course import Course, Stage
from lvqdash.theory.online.flow import COLLAPSED, DIVERGED, HEALTHY, OVERFLOWED, Flow, constants_of, typed_flow
from lvqdash.theory.state import filled, twins

BUDGET = 10_000
"""The number of evaluations of the flow after which a run is given up."""
BUDGET_PER_STAGE = 100
"""The evaluations that each further stage adds to the budget, since the solver starts afresh there."""
_STATUS = {DIVERGED: Status.DIVERGED, COLLAPSED: Status.COLLAPSED, OVERFLOWED: Status.DIVERGED}

# A failure of the solver is read from its report and becomes the result's status.
warnings.filterwarnings("ignore", category=ODEintWarning, module=__name__)


class Trajectory(NamedTuple):
    """A run of the theory, as its states at ascending times."""

    times: Floats
    states: Floats
    """The states, with the shape [time, entry]."""
    status: Status = Status.OK
    stopped_at: float | None = None
    """The time at which it ended, if that was before the end of its course."""
    evaluations: int = 0
    """The number of evaluations of the flow that it took."""
    errors: Floats | None = None
    """The `Errors` side by side, with the shape [time, column], if they were measured along the way."""

    def at(self, rows: Flags | Ints) -> "Trajectory":
        """Return the run at some of its rows, which are given as indices or as a mask."""
        errors = None if self.errors is None else self.errors[rows]
        return self._replace(times=self.times[rows], states=self.states[rows], errors=errors)

    def near(self, times: Floats) -> "Trajectory":
        """Return the run at those of these times that it has reached. It must have a row for each."""
        return self.at(self.times.searchsorted(times[times <= self.times.max(initial=-1)]))


class _Halt(Exception):
    def __init__(self, status: Status, time: float) -> None:
        self.status, self.time = status, time


class _Run:
    """The passes through the stages. `odeint` has no events, so the right-hand side watches and raises `_Halt`.

    Entries that symmetry keeps equal are integrated once. `kept` indexes those that are integrated, and `copies` makes
    a whole state of them.
    """

    def __init__(
        self, table: RuleTable, mixture: Mixture, course: Course, start: Floats, roles: Sequence[Hashable], budget: int,
        flow: Flow,
    ) -> None:  # fmt: skip
        self.table, self.mixture, self.course, self.start = table, mixture, course, start
        self.budget, self.evaluations, self.flow = budget, 0, flow
        first = twins(start, len(mixture.v), roles)
        self.kept = np.flatnonzero(first == np.arange(len(first)))
        self.copies = self.kept.searchsorted(first)
        fine = course.sizes.fine
        self.atol = 1e-11 * filled(start, len(roles), len(mixture.v), fine**0.5, fine, fine, 100)[self.kept]

    def states(self, times: Floats) -> Floats:
        """Return the states at these times, from one pass that has the whole budget."""
        stages, budget = self.course.stages, self.budget
        state = self.start[self.kept]
        states = np.tile(state, (len(times), 1))
        for stage in stages:
            if not len(times) or stage.begin >= times[-1]:
                break
            first, last = np.searchsorted(times, [stage.begin, stage.end], side="right")
            wanted = np.concatenate([[stage.begin], times[first:last], [min(stage.end, times[-1])]])
            solved, budget = self._cross(stage, state, wanted - stage.begin, budget)
            states[first:last], state = solved[1:-1], solved[-1]
        return np.ascontiguousarray(states[:, self.copies])

    def _cross(self, stage: Stage, start: Floats, elapsed: Floats, budget: int) -> tuple[Floats, int]:
        """Return the states at the times `elapsed` into a stage, and what is left of the budget."""
        constants = constants_of(self.table, self.mixture, self.course, stage)
        branch, edges, values = self.table.branch, self.table.edges, self.table.values
        kept, copies, change = self.kept, self.copies, np.empty(len(self.copies))
        reduced, evaluate = len(kept) < len(copies), self.flow
        tried = accepted = 0.0
        health = HEALTHY

        def right_hand_side(state: Floats, time: float) -> Floats:
            nonlocal tried, accepted, health, budget
            # The solver moves on only from a step that it accepts; a rejected trial may be wild and proves nothing.
            if time > tried:
                accepted = tried
                if health != HEALTHY:
                    raise _Halt(_STATUS[health], stage.begin + accepted)
            tried, budget = time, budget - 1
            health = evaluate(time, state[copies] if reduced else state, change, constants, branch, edges, values)
            if budget < 0 or health == OVERFLOWED:
                raise _Halt(_STATUS.get(health, Status.STOPPED), stage.begin + accepted)
            return change[kept] if reduced else change

        # With h0 and tcrit fixed the steps do not depend on the times wanted, so a second pass repeats the first.
        length = stage.end - stage.begin
        first_step, given = min(max(1e-6, 1e-5 * stage.begin), length / 2), budget
        try:
            solved, report = odeint(
                right_hand_side, start, elapsed, rtol=1e-8, atol=self.atol, h0=first_step, tcrit=[length],
                mxstep=10 * BUDGET, full_output=True,
            )  # fmt: skip
        finally:
            self.evaluations += given - budget
        if report["message"] != "Integration successful.":
            raise _Halt(Status.STOPPED, stage.begin + accepted)
        return solved, budget


def budget_for(stages: int) -> int:
    """Return the number of evaluations of the flow that a run with so many stages may take."""
    return BUDGET + BUDGET_PER_STAGE * (stages - 1)


def field(table: RuleTable, mixture: Mixture, course: Course, flow: Flow) -> Callable[[Floats], Floats]:
    """Return d(state)/dα as a function of the state, with the settings that a course begins with."""
    constants = constants_of(table, mixture, course, course.stages[0])

    def change_of(state: Floats) -> Floats:
        change = np.empty(len(state))
        flow(0.0, np.ascontiguousarray(state), change, constants, table.branch, table.edges, table.values)
        return change

    return change_of


def integrate(
    table: RuleTable, mixture: Mixture, course: Course, start: Floats, roles: Sequence[Hashable],
    times_until: Callable[[float], Floats], budget: int | None = None, flow: Flow | None = None,
) -> Trajectory:  # fmt: skip
    """Return the run from the state `start` to the end of the course, or to the last time that can be trusted.

    Args:
        roles: A value for each prototype, which is equal for those that the rule cannot tell apart.
        times_until: A function that takes the time at which the run ends, and returns the times to keep.
        budget: The most evaluations of the flow, by default `budget_for` the course's stages.
        flow: A stand-in for the compiled flow, such as one that can pause.
    """
    budget, flow = budget or budget_for(len(course.stages)), flow or typed_flow(table.branch)
    run = _Run(table, mixture, course, start, roles, budget, flow)
    status, stopped_at = Status.OK, None
    begin, end = course.stages[0].begin, course.stages[-1].end
    while True:
        times = times_until(end)
        try:
            return Trajectory(times, run.states(times), status, stopped_at, run.evaluations)
        except _Halt as halt:
            # Adding a stage's beginning rounds, so stay a hair short. Halving ends the loop if passes should differ.
            end = max(halt.time * (1 - 1e-12), begin) if stopped_at is None else (min(halt.time, end) + begin) / 2
            status, stopped_at = halt.status, end
