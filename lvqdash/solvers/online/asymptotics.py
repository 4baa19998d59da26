"""What becomes of a learner: it is followed decade by decade, until it rests on a stable root or runs off."""

import math
from typing import NamedTuple

import numpy as np

from lvqdash.jobs.journal import Outcome, Replay
from lvqdash.kernels import Floats
from lvqdash.scenario.learner import Learner
from lvqdash.solvers.online.stationary import NEUTRAL, critical_window, root_near
from lvqdash.solvers.online.stepwise import begun, extended, report_run
from lvqdash.status import Status
from lvqdash.theory.online.integrate import Trajectory
from lvqdash.theory.state import PARAMETER

_UNSTABLE = "The start is exactly symmetric, and the state that it leads to is unstable: any asymmetry ends elsewhere."
_NO_LIMIT = "The prototypes diverge, and the error shows no clear limit."
_OUT_OF_REACH = "The window is just above δ_c, so a stationary state should exist, but it lies too far out to reach."
_DECADES = 13
_ACCURACY = 1e-6


class Limit(NamedTuple):
    error: float
    uncertainty: float
    quantisation_error: float = math.nan
    delta_q: float = math.nan


def _sizes(learner: Learner, run: Trajectory) -> Floats:
    """The largest Q_SS at each time."""
    K, M = len(learner.labels), len(learner.clusters)
    return np.maximum(run.states[:, K * M : K * M + K].max(axis=1), 1e-300)


def _at_rest(learner: Learner, run: Trajectory) -> Outcome:
    """With a `Limit` if the run has come to a root and stays there, else with no numbers."""
    root = root_near(learner, run.states[-1])
    # Newton's method cannot tell a neutral mode from a very slow drift, but a decade of time can.
    earlier = run.states[np.searchsorted(run.times, run.times[-1] / 3)]
    if root is None or np.abs(earlier - root.state).max() > 1e-3 * np.abs(root.state).max() + 1e-9:
        return Outcome([], Status.UNDECIDED)
    stable = root.growth < NEUTRAL
    if not stable and run.times[-1] < 1e9:
        return Outcome([], Status.UNDECIDED)
    states = np.array([root.state, run.states[-1]])
    (error, reached), (quantisation, _) = learner.errors(run.times[[-1, -1]], states)[:2]
    delta_q = math.sqrt(max(root.state[-1], 0)) if len(learner.labels) == 2 else math.nan
    if not stable:
        return Outcome(Limit(error, max(error, 1 - error)), Status.UNDECIDED, _UNSTABLE)
    return Outcome(Limit(error, abs(error - reached) + _ACCURACY, quantisation, delta_q))


def _extrapolated(sizes: Floats, errors: Floats) -> tuple[float, float] | None:
    """The limit of an error that approaches it as a power of the prototypes' size, by Aitken's method."""
    rising = len(sizes) - int(np.argmin(np.append(np.diff(sizes)[::-1] > 0, False))) - 1
    logs, errors = np.log(sizes[rising:]), errors[rising:]
    samples = np.interp(logs[-1] - min((logs[-1] - logs[0]) / 4, 1.0) * np.arange(3, -1, -1), logs, errors)
    steps = np.diff(samples)
    if np.abs(steps[1:]).max() < 2 * _ACCURACY:
        return float(samples[-1]), 4 * _ACCURACY
    ratios = steps[1:] / np.where(steps[:-1] == 0, 1e-300, steps[:-1])
    if np.abs(ratios).max() > 0.9:
        return None
    earlier, limit = samples[2:] + steps[1:] * ratios / (1 - ratios)
    return float(np.clip(limit, 0, 1)), float(abs(limit - samples[-1]) + abs(limit - earlier) + _ACCURACY)


def _unsettled(learner: Learner, run: Trajectory) -> Outcome:
    sizes, (errors, quantisation) = _sizes(learner, run), learner.errors(run.times, run.states)[:2]
    late = errors[run.times >= run.times[-1] / 100]
    guess = Outcome(Limit(errors[-1], max(float(np.ptp(late)), 0.01)), Status.UNDECIDED, Status.UNDECIDED.message)
    if run.status == Status.COLLAPSED:
        return Outcome(Limit(errors[-1], float(np.ptp(errors[-3:])) + _ACCURACY, quantisation[-1]), run.status)
    growth = np.diff(np.interp(run.times[-1] * np.array([0.01, 0.1, 1]), run.times, np.log(sizes)))
    steady = growth.min() > 0.2 and growth[1] > 0.7 * growth[0] and sizes[-1] > 1e3 * learner.mixture.v.max()
    if run.status != Status.DIVERGED and not steady:
        return guess
    if (narrowest := critical_window(learner)) and learner.settings(run.times[-1:])[0, PARAMETER] > narrowest:
        return guess._replace(message=_OUT_OF_REACH)
    limit = _extrapolated(sizes, errors)
    return Outcome(Limit(*limit), Status.DIVERGED) if limit else guess._replace(message=_NO_LIMIT)


def find_limit(replay: Replay, learner: Learner) -> None:
    """Reports the `run`, and then its `limit`."""
    run, last_knot = begun(learner), max(learner.knots, default=0.0)

    def rest() -> Outcome:
        replay.spend(1000 + 3 * run.states.shape[1] * learner.flow_cost)
        return _at_rest(learner, run)

    def wanted(last: float) -> Floats:
        # The last stretch of a run that diverges or collapses is where all happens.
        return np.union1d(last * np.geomspace(0.01, 1, 25), [] if last == end else last * np.linspace(0.2, 1, 33))

    for decade in range(_DECADES):
        end = last_knot + 10.0**decade
        run = extended(replay, learner, run._replace(evaluations=0, status=Status.OK), end, wanted)
        report_run(replay, (decade + 1) / _DECADES, run)
        if run.status in (Status.DIVERGED, Status.COLLAPSED):
            break
        if run.times[-1] > 3 * last_knot and decade:
            if len((found := replay.outcome(rest)).numbers):
                replay.report(limit=found)
                return
            if run.status == Status.STOPPED:
                break
    replay.report(limit=replay.outcome(lambda: _unsettled(learner, run)))
