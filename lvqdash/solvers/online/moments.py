"""Moments in a run. Each is sought on times of its own, and so is the same whatever times were asked for."""

import math

import numpy as np

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Timed
from lvqdash.solvers.online.stepwise import begun, errors_of, extended, zoomed
from lvqdash.status import Status
from lvqdash.theory.online.integrate import Trajectory
from lvqdash.theory.online.minimum import least_value

_A_DECADE, _FINER = 24, 16


def _scan(scenario: Timed) -> Floats:
    """Even in log time, from long before the prototypes can have moved far, and at the knots."""
    first = math.floor(math.log10(1e-3 / max(scenario.fastest_rate, scenario.drift + scenario.weight_decay, 1e-9)))
    powers = np.arange(first * _A_DECADE, math.log10(max(scenario.end, 1e-300)) * _A_DECADE)
    return np.union1d(10 ** (powers / _A_DECADE), scenario.knots)


def plateau_length(replay: Replay, scenario: Timed) -> float | None:
    """The time at which two like prototypes first differ by a fifth of ℓ in some R; None if none do."""
    K, M, enough = len(scenario.labels), len(scenario.clusters), 0.2 * float(scenario.mixture.ell.max())

    def excess(run: Trajectory) -> Floats:
        R = run.states[:, : K * M].reshape(-1, K, M)
        return np.max([np.abs(R[:, S] - R[:, T]).max(axis=1) for S, T in scenario.like_prototypes], axis=0) - enough

    run, times = begun(scenario), _scan(scenario)
    if not enough or excess(run)[0] >= 0:
        return 0.0 if enough else None
    for power in range(1, 10):
        if run.status == Status.OK and excess(run).max() < 0:
            run = extended(replay, scenario, run, min(10.0**power, scenario.end), lambda _: times)
    if excess(run).max() < 0:
        return None
    for zoom in (True, True, True, False):
        after = int(np.argmax(excess(run) >= 0)) or len(run.times) - 1
        run = zoomed(replay, scenario, run, after - 1, after, _FINER) if zoom else run.at(np.array([after - 1, after]))
    return float(np.interp(0, excess(run), run.times))


def least_over_time(replay: Replay, scenario: Timed, loss: str) -> tuple[float, float]:
    """When the error is least, and what it is then."""
    times = _scan(scenario)
    run = extended(replay, scenario, begun(scenario), scenario.end, lambda _: times)
    best = int(np.argmin(getattr(errors_of(run, scenario), loss)))
    run = zoomed(replay, scenario, run, max(best - 1, 0), min(best + 1, len(run.times) - 1), 2 * _FINER)
    return least_value(run.times, getattr(errors_of(run, scenario), loss), scenario.knots)
