"""A run that is integrated in stretches, so that a slow one can be shown as far as it has come."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import Journal, JournalledJob, Outcome, Replay
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Timed, plotting_grid
from lvqdash.scenario.learner import Learner
from lvqdash.status import Status
from lvqdash.theory.averages.tables import table
from lvqdash.theory.online.integrate import Trajectory, budget_for, integrate
from lvqdash.theory.state import pack

STRETCH_OVERHEAD, _LONGEST_STRETCH = 600, 4e6
"""In microseconds."""
_MOST_STRETCHES = 8


def _as_outcome(run: Trajectory) -> Outcome:
    return Outcome(np.append(np.column_stack([run.times, run.states]), run.evaluations), run.status)


def _as_trajectory(outcome: Outcome, learner: Learner) -> Trajectory:
    rows = outcome.numbers[:-1].reshape(-1, 1 + len(pack(*learner.start)))
    stopped_at = None if outcome.status == Status.OK else float(rows[-1, 0])
    return Trajectory(rows[:, 0].copy(), rows[:, 1:].copy(), outcome.status, stopped_at, int(outcome.numbers[-1]))


def _allowance(learner: Learner) -> int:
    """The evaluations after which a stretch pauses. The solver starts afresh then, so they may not be too few."""
    return int(max(2 * PART / learner.flow_cost, min(400, _LONGEST_STRETCH / learner.flow_cost), 80))


def extended(
    replay: Replay, learner: Learner, run: Trajectory, end: float, wanted: Callable[[float], Floats], point_set: int = 0
) -> Trajectory:
    """A run continued to `end` or as far as it goes, with the times `wanted(that far)` and the last one.

    Its `evaluations` count against the budget.
    """
    budget, allowance = budget_for(len(learner.knots) + _MOST_STRETCHES), _allowance(learner)

    def stretch() -> Outcome:
        begin, left = float(run.times[-1]), max(budget - run.evaluations, 1)

        def times_until(last: float) -> Floats:
            times = np.union1d(wanted(last), [*wanted(end), last])
            return times[(times > begin) & (times <= last)]

        rule, course = (
            table(learner.rule, learner.labels, learner.cluster_labels, point_set),
            learner.course(end, begin),
        )
        more = integrate(
            rule, learner.mixture, course, run.states[-1], learner.roles, times_until, min(left, allowance)
        )
        replay.spend(STRETCH_OVERHEAD + more.evaluations * learner.flow_cost)
        if more.status == Status.STOPPED and len(more.times) and left > allowance:
            kept = np.isin(more.times, [*wanted(end), more.times[-1]])
            return _as_outcome(Trajectory(more.times[kept], more.states[kept], evaluations=run.evaluations + allowance))
        return _as_outcome(more._replace(evaluations=run.evaluations + more.evaluations))

    while run.status == Status.OK and run.times[-1] < end:
        more = replay.outcome(stretch)
        run = _as_trajectory(more._replace(numbers=np.append(_as_outcome(run).numbers[:-1], more.numbers)), learner)
    return run


def begun(learner: Learner) -> Trajectory:
    return Trajectory(np.zeros(1), pack(*learner.start)[None])


def integrate_stepwise(replay: Replay, scenario: Timed, point_set: int = 0) -> Trajectory:
    """From α = 0 through the scenario's times. The solver starts afresh for each stretch, so they are few."""
    count = min(math.ceil(1000 * scenario.flow_cost / PART), _MOST_STRETCHES)
    grid, run = plotting_grid(scenario.end), begun(scenario)
    ends = grid[np.linspace(0, len(grid) - 1, count + 1).astype(int)[1:]]
    for index, end in enumerate(ends.tolist()):
        report_run(replay, index / count, run)
        # A run that ends early gets a finer grid up to there.
        run = extended(
            replay,
            scenario,
            run,
            end,
            lambda last: scenario.times_until(scenario.end if last in ends else last),
            point_set,
        )
        if run.status != Status.OK:
            break
    report_run(replay, 1, run)
    return run


def stepwise_job(scenario: Timed, point_set: int = 0) -> JournalledJob:
    return JournalledJob(
        ["run", scenario.to_dict(), point_set],
        "Checking the approximation" if point_set else "Integrating",
        partial(integrate_stepwise, scenario=scenario, point_set=point_set),
        quick=scenario.seconds < 1.5 and not point_set,
    )


def report_run(replay: Replay, share: float, run: Trajectory) -> None:
    replay.report(share, run=_as_outcome(run))


def reported_run(journal: Journal, learner: Learner) -> Trajectory:
    """As far as `report_run` has been told."""
    outcome = journal.read("run")
    return _as_trajectory(outcome, learner) if outcome else begun(learner)
