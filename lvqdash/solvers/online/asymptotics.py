"""The fate of a learner. It is followed decade by decade, until it rests on a stable root or runs off."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from lvqdash.jobs.journal import Outcome, Replay
from lvqdash.kernels import Floats
from lvqdash.scenario.learner import Learner
from lvqdash.solvers.online.stationary import NEUTRAL, critical_window, root_near, scales, switched_off
from lvqdash.solvers.online.stepwise import begun, errors_of, extended, report_run
from lvqdash.solvers.online.tails import ACCURACY, limit_in_size, limit_in_time, swings
from lvqdash.status import Status
from lvqdash.theory.online.integrate import Trajectory
from lvqdash.theory.state import PARAMETER, Sums, summed

_UNSTABLE = "The start is exactly symmetric, and the state that it leads to is unstable: any asymmetry ends elsewhere."
_NO_LIMIT = "The prototypes diverge, and the error shows no clear limit."
_OUT_OF_REACH = "The window is just above δ_c, so a stationary state should exist, but it lies too far out to reach."
_SWINGS = "The prototypes keep circling, and the error swings between {:.3f} and {:.3f} without settling."
_CREEPS = "The error has settled, while the prototypes still {} at the last time that could be reached."
_DECADES = 13


class Limit(NamedTuple):
    """The values after endless training, with NaN for those that are unknown. `uncertainty` is that of the error."""

    error: float
    uncertainty: float
    quantisation_error: float = math.nan
    delta_q: float = math.nan


class Rest(NamedTuple):
    """The state in which a run has come to rest, and the growth rates of small deviations from it."""

    state: Floats
    growth_rates: Floats


def read_limit(numbers: Floats, learner: Learner) -> tuple[Limit, Rest | None]:
    """Return the parts of the numbers that `find_limit` reports. There is a `Rest` only if a root was found."""
    count = len(Limit._fields)
    limit, state, growth_rates = np.split(numbers, [count, count + len(learner.start_state)])
    return Limit(*limit.tolist()), Rest(state, growth_rates) if len(state) else None


def _parts(learner: Learner, states: Floats) -> Sums:
    return summed(states, len(learner.labels), len(learner.clusters))


def _sizes(learner: Learner, run: Trajectory) -> Floats:
    """Return the largest Q_SS at each time."""
    return np.maximum(_parts(learner, run.states).lengths.max(axis=1), 1e-300)


def _at_rest(replay: Replay, learner: Learner, run: Trajectory, last_chance: bool) -> Outcome:
    """Return a `Limit` and a `Rest` if the run has come to a root and stays there, or else an outcome without numbers.

    If this is the `last_chance`, an unstable root counts too, but leaves the limit undecided.
    """
    # Newton's method cannot tell a neutral mode from a very slow drift, but a decade of time can.
    earlier, state = run.states[np.searchsorted(run.times, run.times[-1] / 3)], run.states[-1]
    moved = np.abs(earlier - state) / scales(learner, state, shared=True)
    root = root_near(replay, learner, state) if moved[~switched_off(learner, state)].max() < 1e-3 else None
    replay.spend(1000)
    if root is None or not (root.growth < NEUTRAL or last_chance):
        return Outcome([], Status.UNDECIDED)
    (error, reached), (quantisation, _) = learner.errors(run.times[[-1, -1]], np.array([root.state, state]))[:2]
    rest = [*root.state, *root.growth_rates]
    if root.growth >= NEUTRAL:
        return Outcome([*Limit(error, max(error, 1 - error)), *rest], Status.UNDECIDED, _UNSTABLE)
    delta_q = math.sqrt(max(_parts(learner, root.state).distances[0], 0)) if len(learner.labels) == 2 else math.nan
    return Outcome([*Limit(error, abs(error - reached) + ACCURACY, quantisation, delta_q), *rest])


def _rests_out_of_reach(learner: Learner, run: Trajectory) -> bool:
    """Return whether two prototypes still move apart quickly, under a window that must stop them in the end."""
    distance = _parts(learner, run.states).distances[:, 0]
    earlier, last = np.interp([run.times[-1] / 10, run.times[-1]], run.times, distance)
    narrowest = critical_window(learner) if last > 1.5 * earlier else None
    return bool(narrowest and learner.settings(run.times[-1:])[0, PARAMETER] > narrowest)


def _unsettled(replay: Replay, learner: Learner, run: Trajectory, begin: float, unit: float) -> Outcome:
    """Return the likely `Limit` of a run that has not come to rest, with a status and a message on how it behaves.

    The settings are constant from `begin` on, and `unit` is the time 1/η in which the prototypes move.
    """
    replay.spend(1000)
    sizes = _sizes(learner, run)
    errors, quantisation = errors_of(run, learner)[:2]
    if run.status == Status.COLLAPSED:
        return Outcome(Limit(errors[-1], float(np.ptp(errors[-3:])) + ACCURACY, quantisation[-1]), run.status)
    elapsed, late = run.times - begin, errors[run.times >= run.times[-1] / 100]
    guess = Outcome(Limit(errors[-1], max(float(np.ptp(late)), 0.01)), Status.UNDECIDED, Status.UNDECIDED.message)
    growth = np.diff(np.interp(elapsed[-1] * np.array([0.01, 0.1, 1]), elapsed, np.log(sizes)))
    steady = growth.min() > 0.2 and growth[1] > 0.7 * growth[0] and sizes[-1] > 1e3 * learner.mixture.v.max()
    runs_off = run.status == Status.DIVERGED or steady
    if runs_off and _rests_out_of_reach(learner, run) and np.ptp(late) > ACCURACY:
        return guess._replace(message=_OUT_OF_REACH)
    if runs_off and (limit := limit_in_size(sizes, errors)):
        return Outcome(Limit(*limit), Status.DIVERGED)
    if elapsed[-1] > 1e4 * unit and (limit := limit_in_time(elapsed, errors)):
        if _rests_out_of_reach(learner, run) and limit[1] > 10 * ACCURACY:
            return guess._replace(message=_OUT_OF_REACH)
        if runs_off or (growth.min() > 1e-3 and growth[1] > 0.5 * growth[0]):
            return Outcome(Limit(*limit), Status.DIVERGED, "" if runs_off else _CREEPS.format("move outwards slowly"))
        return Outcome(Limit(*limit, quantisation[-1]), Status.OK, _CREEPS.format("drift a little"))
    if not runs_off and (ends := swings(elapsed, errors)):
        return Outcome(Limit(sum(ends) / 2, (ends[1] - ends[0]) / 2), Status.UNDECIDED, _SWINGS.format(*ends))
    return guess._replace(message=_NO_LIMIT) if runs_off else guess


def find_limit(replay: Replay, learner: Learner) -> None:
    """Follow a learner, and report its `run` after each decade and its `limit` at the end."""
    run = begun(learner)
    begin, unit = learner.last_knot, 1 / (learner.last_rate or 1.0)

    def wanted(last: float) -> Floats:
        # The last stretch of a run that diverges or collapses is where all happens.
        return last * np.union1d(np.geomspace(0.01, 1, 25), [] if last == end else np.linspace(0.2, 1, 33))

    for decade in range(_DECADES):
        end = begin + unit * 10.0**decade
        run = extended(replay, learner, run._replace(evaluations=0, status=Status.OK), end, wanted)
        report_run(replay, (decade + 1) / _DECADES, run)
        if run.status in (Status.DIVERGED, Status.COLLAPSED):
            break
        if run.times[-1] > 3 * begin and decade:
            found = replay.outcome(partial(_at_rest, replay, learner, run, last_chance=decade >= 9))
            if len(found.numbers):
                replay.report(limit=found)
                return
            if run.status == Status.STOPPED:
                break
    replay.report(limit=replay.outcome(partial(_unsettled, replay, learner, run, begin, unit)))
