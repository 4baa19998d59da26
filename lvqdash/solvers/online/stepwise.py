"""A run that is integrated and measured in stretches, so that a slow one can be shown as far as it has come.

A *stretch* is a piece of the run for which the solver starts afresh. It is one step of a journal, and ends after a
number of evaluations of the flow. Where even that would take too long, each evaluation is a step of its own.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from lvqdash.jobs.job import LONGEST_STEP, PART
from lvqdash.jobs.journal import Journal, JournalledJob, Outcome, Replay
from lvqdash.kernels import Floats
from lvqdash.prices.online import curves_price, flow_price, solving_price
from lvqdash.scenario.dynamics import Timed, plotting_grid
from lvqdash.scenario.learner import Learner
from lvqdash.solvers.online.counted import counted_errors, counted_flow, error_columns
from lvqdash.status import Status
from lvqdash.theory.observables import Errors
from lvqdash.theory.online.integrate import Trajectory, budget_for, integrate

_MOST_STRETCHES = 8
_FAILED = 1e3
_FEW_EVALUATIONS, _MOST_NOTED = 1500, 40_000
"""The least evaluations that are worth a fresh start of the solver, and the most numbers that a stretch may note."""


def _rows(run: Trajectory) -> Floats:
    assert run.errors is not None
    return np.column_stack([run.times, run.states, run.errors])


def _as_outcome(run: Trajectory) -> Outcome:
    return Outcome(np.append(_rows(run), run.evaluations), run.status)


def _as_trajectory(outcome: Outcome, learner: Learner) -> Trajectory:
    size = 1 + len(learner.start_state)
    rows = outcome.numbers[:-1].reshape(-1, size + error_columns(learner))
    stopped_at = None if outcome.status == Status.OK else float(rows[-1, 0])
    times, states, errors = rows[:, 0].copy(), rows[:, 1:size].copy(), rows[:, size:]
    return Trajectory(times, states, outcome.status, stopped_at, int(outcome.numbers[-1]), errors)


def errors_of(run: Trajectory, learner: Learner) -> Errors:
    """Return the errors at each time of a run. They are computed unless it already has them."""
    if run.errors is None:
        return learner.errors(run.times, run.states)
    return Errors.of_columns(run.errors, len(learner.clusters))


def _is_light(learner: Learner) -> bool:
    """Return whether a whole stretch is short enough for one step, even if it ends early and so is solved twice."""
    return 2 * _FEW_EVALUATIONS * flow_price(learner) <= LONGEST_STEP


def _allowance(learner: Learner) -> int:
    """Return the number of evaluations after which a stretch ends."""
    return int(LONGEST_STEP / 2 / flow_price(learner) if _is_light(learner) else _MOST_NOTED / len(learner.start_state))


def extended(
    replay: Replay, learner: Learner, run: Trajectory, end: float, wanted: Callable[[float], Floats], point_set: int = 0
) -> Trajectory:
    """Return a run continued to `end`, or as far as it goes. Its `evaluations` so far count against the budget.

    Args:
        wanted: A function that takes the last time that is reached, and returns the times to keep besides that one.
        point_set: The number of the set of points, where the averages are sums over points.
    """
    budget, allowance = budget_for(len(learner.knots) + _MOST_STRETCHES), _allowance(learner)

    def stretch() -> Outcome:
        begin, left = float(run.times[-1]), max(budget - run.evaluations, 1)

        def times_until(last: float) -> Floats:
            times = np.union1d(wanted(last), [*wanted(end), last])
            return times[(times > begin) & (times <= last)]

        table = learner.table(point_set)
        course = learner.course(end, begin)
        flow = None if _is_light(learner) else counted_flow(replay, learner)
        more = integrate(
            table, learner.mixture, course, run.states[-1], learner.roles, times_until, min(left, allowance), flow
        )
        work = solving_price(learner, 0 if flow else more.evaluations, len(course.stages))
        if more.status == Status.STOPPED and len(more.times) and left > allowance:
            more = more.at(np.isin(more.times, [*wanted(end), more.times[-1]]))
            more = more._replace(status=Status.OK, evaluations=allowance)
        errors = counted_errors(replay, learner, more.times, more.states)
        replay.spend(work)
        return _as_outcome(more._replace(evaluations=run.evaluations + more.evaluations, errors=errors))

    while run.status == Status.OK and run.times[-1] < end:
        more = replay.outcome(stretch)
        run = _as_trajectory(more._replace(numbers=np.append(_rows(run), more.numbers)), learner)
    return run


def run_to(replay: Replay, learner: Learner, end: float, run: Trajectory | None = None) -> Trajectory:
    """Return a run continued to `end`, of which only the last state is wanted. By default it begins at the start."""
    return extended(replay, learner, run or begun(learner, measured=False), end, lambda _: np.zeros(0))


def begun(learner: Learner, time: float = 0.0, state: Floats | None = None, measured: bool = True) -> Trajectory:
    """Return a run of one state, by default the start. Unless it is `measured`, its errors are NaN."""
    times, states = np.array([time]), np.array([learner.start_state if state is None else state])
    unknown = np.full((1, error_columns(learner)), np.nan)
    return Trajectory(times, states, errors=np.column_stack(learner.errors(times, states)) if measured else unknown)


def final_loss(replay: Replay, learner: Learner, end: float, unit: float = 1.0) -> float:
    """Return the loss at `end` in a `unit`, or a penalty that steers a search away from runs that stop early."""

    def solve() -> list[float]:
        run = run_to(replay, learner, end)
        replay.spend(500)
        reached = getattr(errors_of(run, learner), learner.loss)[-1] / unit
        return [reached if run.status == Status.OK else _FAILED * (2 - run.times[-1] / end)]

    return float(replay.once(solve)[0])


def zoomed(replay: Replay, learner: Learner, run: Trajectory, first: int, last: int, count: int) -> Trajectory:
    """Return the piece of a run between two of its rows, solved again at `count` even steps and at the knots."""
    begin, end = run.times[[first, last]].tolist()
    times = np.union1d(np.linspace(begin, end, count + 1), learner.knots)
    return extended(replay, learner, begun(learner, begin, run.states[first]), end, lambda _: times)


def times_solved(scenario: Timed, end: float) -> Floats:
    """Return the times at which a run that lasts until `end` is kept.

    They are those that it reports. A plateau, a broken symmetry and the error of an approximation are judged on the
    whole run, so where one of them may arise, a list of times is filled up with the usual grid.
    """
    times = scenario.times_until(end)
    if scenario.times and (scenario.like_prototypes or scenario.is_approximate):
        return np.union1d(times, plotting_grid(end))
    return times


def integrate_stepwise(replay: Replay, scenario: Timed, point_set: int = 0) -> Trajectory:
    """Return the run from α = 0 through the scenario's times, and report it on the way.

    The solver starts afresh for each stretch, so they are few.
    """
    count = min(math.ceil(1000 * flow_price(scenario) / PART), _MOST_STRETCHES)
    grid, run = plotting_grid(scenario.end), begun(scenario)
    ends = grid[np.linspace(0, len(grid) - 1, count + 1).astype(int)[1:]]

    def wanted(last: float) -> Floats:
        """Return the times to keep. A run that ends early gets a finer grid up to there."""
        return times_solved(scenario, scenario.end if last in ends else last)

    for index, end in enumerate(ends.tolist()):
        report_run(replay, index / count, run)
        run = extended(replay, scenario, run, end, wanted, point_set)
        if run.status != Status.OK:
            break
    report_run(replay, 1, run)
    return run


def stepwise_job(scenario: Timed) -> JournalledJob:
    """Return the job of a run that takes too long for one piece."""
    integrating = partial(integrate_stepwise, scenario=scenario)
    return JournalledJob(["run", scenario.to_dict()], "Integrating", integrating, quick=curves_price(scenario) < 1.5e6)


def report_run(replay: Replay, share: float, run: Trajectory) -> None:
    """Report a run as far as it has come, for `reported_run` to read."""
    replay.report(share, run=_as_outcome(run))


def reported_run(journal: Journal, learner: Learner) -> Trajectory:
    """Return the run that `report_run` last reported, or just the start if it has reported none."""
    outcome = journal.read("run")
    return _as_trajectory(outcome, learner) if outcome else begun(learner)
