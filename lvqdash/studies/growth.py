"""A run that is integrated in stretches, so that a slow one can be shown as it grows."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Timed, plotting_grid
from lvqdash.scenario.learner import Learner
from lvqdash.studies.jobs import PART
from lvqdash.studies.scripts import Journal, Log, Scripted
from lvqdash.theory import observables
from lvqdash.theory.integrate import Trajectory, integrate
from lvqdash.theory.state import pack
from lvqdash.theory.tables import table

STATUSES = ("ok", "diverged", "collapsed", "stopped")
_OVERHEAD = 600


def _flat(run: Trajectory) -> Floats:
    return np.append(np.column_stack([run.times, run.states]), STATUSES.index(run.status))


def trajectory_of(numbers: Floats, learner: Learner) -> Trajectory:
    rows = numbers[:-1].reshape(-1, 1 + len(pack(*learner.start)))
    status = STATUSES[int(numbers[-1])]
    return Trajectory(rows[:, 0].copy(), rows[:, 1:].copy(), status, None if status == "ok" else float(rows[-1, 0]))


def extended(
    log: Log, learner: Learner, run: Trajectory, end: float, wanted: Callable[[float], Floats], point_set: int = 0
) -> Trajectory:
    """A run continued to `end` or as far as it goes, with the times `wanted(that far)` and the last one."""
    begin = float(run.times[-1])

    def times_until(last: float) -> Floats:
        times = np.union1d(wanted(last), [last])
        return times[(times > begin) & (times <= last)]

    def stretch() -> Floats:
        rule = table(learner.rule.name, learner.labels, learner.cluster_labels, point_set)
        more = integrate(rule, learner.mixture, learner.course(end, begin), run.states[-1], learner.roles, times_until)
        log.spend(_OVERHEAD + more.evaluations * learner.flow_cost)
        return _flat(more)

    numbers = np.concatenate([_flat(run)[:-1], log.once(stretch)])
    return trajectory_of(numbers, learner)


def begun(learner: Learner) -> Trajectory:
    return Trajectory(np.zeros(1), pack(*learner.start)[None])


def grow(log: Log, scenario: Timed, point_set: int = 0) -> Trajectory:
    """From α = 0 through the scenario's times. The solver starts afresh for each stretch, so they are few."""
    count = min(math.ceil(1000 * scenario.flow_cost / PART), 14)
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


def growing(scenario: Timed, point_set: int = 0) -> Scripted:
    return Scripted(["growth", scenario.to_dict(), point_set], partial(grow, scenario=scenario, point_set=point_set))


def grown(journal: Journal, learner: Learner) -> Trajectory:
    """As far as a script has reported its `run`."""
    return trajectory_of(journal.read("run"), learner) if "run" in journal.outcome else begun(learner)


def report_run(log: Log, share: float, run: Trajectory) -> None:
    log.report(share, run=_flat(run))


def losses(learner: Learner, times: Floats, states: Floats) -> tuple[Floats, Floats]:
    """The generalisation error and the quantisation error of some states."""
    wins, energy = observables.competition(learner.mixture, len(learner.labels), np.ascontiguousarray(states))
    wrong, priors = (
        [[own != label for own in learner.labels] for label in learner.cluster_labels],
        learner.priors(times),
    )
    return np.sum(priors * np.sum(wins * wrong, axis=2), axis=1), np.sum(priors * energy, axis=1)
