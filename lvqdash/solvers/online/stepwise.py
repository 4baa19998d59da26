"""A run that is integrated in stretches, so that a slow one can be shown as it grows."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import Journal, JournalledJob, Replay
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Timed, plotting_grid
from lvqdash.scenario.learner import Learner
from lvqdash.theory import observables
from lvqdash.theory.averages.tables import table
from lvqdash.theory.online.integrate import Trajectory, budget_for, integrate
from lvqdash.theory.state import pack

STATUSES = ("ok", "diverged", "collapsed", "stopped")
_OVERHEAD, _LONGEST_STRETCH = 600, 4e6
"""In microseconds."""
_MOST_STRETCHES = 8


def _flat(run: Trajectory) -> Floats:
    return np.append(np.column_stack([run.times, run.states]), [run.evaluations, STATUSES.index(run.status)])


def trajectory_of(numbers: Floats, learner: Learner) -> Trajectory:
    rows, status = numbers[:-2].reshape(-1, 1 + len(pack(*learner.start))), STATUSES[int(numbers[-1])]
    stopped_at = None if status == "ok" else float(rows[-1, 0])
    return Trajectory(rows[:, 0].copy(), rows[:, 1:].copy(), status, stopped_at, int(numbers[-2]))


def _allowance(learner: Learner) -> int:
    """The evaluations after which a stretch pauses. The solver starts afresh then, so they may not be too few."""
    return int(max(2 * PART / learner.flow_cost, min(400, _LONGEST_STRETCH / learner.flow_cost), 80))


def extended(
    log: Replay, learner: Learner, run: Trajectory, end: float, wanted: Callable[[float], Floats], point_set: int = 0
) -> Trajectory:
    """A run continued to `end` or as far as it goes, with the times `wanted(that far)` and the last one.

    Its `evaluations` count against the budget.
    """
    budget, allowance = budget_for(len(learner.knots) + _MOST_STRETCHES), _allowance(learner)

    def stretch() -> Floats:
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
        log.spend(_OVERHEAD + more.evaluations * learner.flow_cost)
        if more.status == "stopped" and len(more.times) and left > allowance:
            kept = np.isin(more.times, [*wanted(end), more.times[-1]])
            return _flat(Trajectory(more.times[kept], more.states[kept], evaluations=run.evaluations + allowance))
        return _flat(more._replace(evaluations=run.evaluations + more.evaluations))

    while run.status == "ok" and run.times[-1] < end:
        run = trajectory_of(np.concatenate([_flat(run)[:-2], log.once(stretch)]), learner)
    return run


def begun(learner: Learner) -> Trajectory:
    return Trajectory(np.zeros(1), pack(*learner.start)[None])


def grow(log: Replay, scenario: Timed, point_set: int = 0) -> Trajectory:
    """From α = 0 through the scenario's times. The solver starts afresh for each stretch, so they are few."""
    count = min(math.ceil(1000 * scenario.flow_cost / PART), _MOST_STRETCHES)
    grid, run = plotting_grid(scenario.end), begun(scenario)
    ends = grid[np.linspace(0, len(grid) - 1, count + 1).astype(int)[1:]]
    for index, end in enumerate(ends.tolist()):
        log.report(index / count, run=_flat(run))
        # A run that ends early gets a finer grid up to there.
        run = extended(
            log,
            scenario,
            run,
            end,
            lambda last: scenario.times_until(scenario.end if last in ends else last),
            point_set,
        )
        if run.status != "ok":
            break
    log.report(run=_flat(run))
    return run


def growing(scenario: Timed, point_set: int = 0) -> JournalledJob:
    return JournalledJob(
        ["growth", scenario.to_dict(), point_set], partial(grow, scenario=scenario, point_set=point_set)
    )


def grown(journal: Journal, learner: Learner) -> Trajectory:
    """As far as a script has reported its `run`."""
    return trajectory_of(journal.read("run"), learner) if "run" in journal.outcome else begun(learner)


def report_run(log: Replay, share: float, run: Trajectory) -> None:
    log.report(share, run=_flat(run))


def losses(learner: Learner, times: Floats, states: Floats) -> tuple[Floats, Floats]:
    """The generalisation error and the quantisation error of some states."""
    wins, energy = observables.competition(learner.mixture, len(learner.labels), np.ascontiguousarray(states))
    wrong, priors = (
        [[own != label for own in learner.labels] for label in learner.cluster_labels],
        learner.priors(times),
    )
    return np.sum(priors * np.sum(wins * wrong, axis=2), axis=1), np.sum(priors * energy, axis=1)
