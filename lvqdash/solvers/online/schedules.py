"""Three schedules of η or the rule's parameter: the best constant, the greedy one, and the best found."""

import math
from collections.abc import Sequence
from functools import cache, partial
from itertools import count

import numpy as np
from scipy.optimize import brentq, minimize, minimize_scalar

from lvqdash.jobs.journal import Outcome, Replay
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Dynamics, plotting_grid
from lvqdash.scenario.searches import ScheduleSearch
from lvqdash.solvers.online.counted import counted_errors, counted_flow
from lvqdash.solvers.online.stepwise import begun, final_loss, run_to
from lvqdash.status import Status
from lvqdash.theory.observables import Errors
from lvqdash.theory.online.integrate import Trajectory, field
from lvqdash.theory.state import ETA, LEAST_D, filled, summed

KINDS = ("fixed", "local", "optimised")
KNOTS = 11
"""The number of times at which the optimised schedule has a value of its own."""
_LOCAL_KNOTS = 80
_SCAN = 11


def scheduled(search: ScheduleSearch, times: Sequence[float], values: Sequence[float]) -> Dynamics:
    """Return the learner whose searched setting has these values at these times. A single value is a constant."""
    # A constant η of 0 would mean the limit of small rates, and not a pause.
    is_constant = len(values) == 1 and (values[0] or not search.of_eta)
    setting = values[0] if is_constant else {"times": list(times), "values": list(values)}
    if search.of_eta:
        return search.as_task(Dynamics, {"eta": setting})
    return search.as_task(Dynamics, {"rule": search.rule.to_dict() | {str(search.rule.parameter_key): setting}})


class Scheduler:
    """The three searches. They express a value by u, which runs from 0 to 1 logarithmically between the bounds."""

    def __init__(self, search: ScheduleSearch, replay: Replay) -> None:
        self.search, self.replay, self.end = search, replay, search.alpha_max
        self.unit = 1.0 if search.rule.supervised else max(search.mixture.v.max(), search.mixture.ell.max() ** 2)
        """The unit of the loss, since the quantisation error is a squared length."""
        self.offset = 0.0 if search.bounds[0] else 0.01 * search.bounds[1]
        """A shift of the logarithmic scale, by which it can reach a lower bound of 0."""

    def values(self, u: Floats) -> Floats:
        """Return the values of the setting that these u stand for."""
        low, high = (bound + self.offset for bound in self.search.bounds)
        return np.clip(low * (high / low) ** u - self.offset, self.search.bounds[0], self.search.bounds[1])

    def _losses(self, times: Floats, states: Floats) -> Floats:
        columns = counted_errors(self.replay, self.search, times, states)
        return getattr(Errors.of_columns(columns, len(self.search.clusters)), self.search.loss)

    def loss(self, times: Floats, u: Floats) -> float:
        """Return the loss at the end of the run, under the schedule that has these u at these times."""

        def solve() -> list[float]:
            learner = scheduled(self.search, times.tolist(), self.values(u).tolist())
            self.replay.spend(500)
            return [final_loss(self.replay, learner, self.end, self.unit)]

        return float(self.replay.once(solve)[0])

    def fixed(self) -> Floats:
        """Return the best constant u, as an array of one number."""

        def loss(u: float) -> float:
            return self.loss(np.zeros(1), np.array([u]))

        grid = np.linspace(0, 1, 17)
        scanned = [loss(u) for u in grid]
        best = int(np.argmin(scanned))
        refined = minimize_scalar(
            loss, bounds=(grid[max(best - 1, 0)], grid[min(best + 1, 16)]), options={"xatol": 1e-4}
        )
        return np.array([refined.x if refined.fun < scanned[best] else grid[best]])

    def _greedy(self, time: float, state: Floats) -> float:
        """Return the u with the least dε/dα in this state (Witoelar et al. 2010, equation 6.1).

        It scans all u, and then twice more finely around the best.
        """
        search, u = self.search, 0.5
        flow = counted_flow(self.replay, search)
        course = search.course(time + 1e-9 * self.end, time)
        K, M = len(search.labels), len(search.clusters)
        gaps = summed(state, K, M).distances + LEAST_D * search.sizes.fine
        scale = filled(state, K, M, math.sqrt(gaps.min()), math.sqrt(gaps.min()), gaps, 1.0)
        for reach in (0.5, 0.05, 0.005):
            grid, changes = np.clip(u + reach * np.linspace(-1, 1, _SCAN), 0, 1), []
            for value in self.values(grid):
                course.stages[0].settings[search.column] = value
                if search.eta_ratio:
                    course.stages[0].settings[ETA] = search.eta_ratio * value
                changes.append(field(search.table(), search.mixture, course, flow)(state))
            step = np.array(changes) * 1e-5 / (np.abs(changes / scale).max() + 1e-300)
            ahead, behind = (self._losses(np.full(_SCAN, time), state + side * step) for side in (1, -1))
            # A window wider than all the data is as good as any wider one; the narrowest of equals is taken.
            slopes = np.nan_to_num(ahead - behind)
            u = float(grid[np.argmax(slopes <= slopes.min() + 1e-6 * np.ptp(slopes))])
        self.replay.spend(1500)
        return u

    def _step(self, run: Trajectory, end: float, guess: float) -> Outcome:
        """Return the state at `end`, followed by the constant u that leads there and is greedy there.

        Choosing u at the beginning of the step instead would overshoot, and make it swing between the bounds.
        """

        @cache
        def trial(u: float) -> Outcome:
            def solve() -> Outcome:
                steady = scheduled(self.search, [0], self.values(np.array([u])).tolist())
                ahead = run_to(self.replay, steady, end, run)
                return Outcome(np.append(ahead.states[-1], self._greedy(end, ahead.states[-1])), ahead.status)

            return self.replay.outcome(solve)

        def miss(u: float) -> float:
            return float(trial(u).numbers[-1] - u)

        u = guess + miss(guess)
        if abs(miss(u)) > 2e-3 and miss(u) * miss(guess) < 0:
            u = brentq(miss, guess, u, xtol=2e-3)
        return Outcome(np.append(trial(u).numbers[:-1], u), trial(u).status)

    def local(self) -> tuple[Floats, Floats]:
        """Return the times and the u of the greedy schedule, which lowers the error fastest at each moment."""
        times, chosen = plotting_grid(self.end, _LOCAL_KNOTS), [0.5]
        run = begun(self.search, measured=False)
        for end in times[1:].tolist():
            step = self.replay.outcome(partial(self._step, run, end, chosen[-1]))
            *state, u = step.numbers.tolist()
            chosen.append(u)
            run = begun(self.search, end, np.array(state), measured=False)
            if step.status != Status.OK:
                break
        return (times[:-1] + np.diff(times) / 2)[: len(chosen) - 1], np.array(chosen[1:])

    def optimised(self, start: Floats, times: Floats) -> Floats:
        """Return the best u found at these times, by L-BFGS-B with the gradient by differences.

        It reports each schedule that it accepts on the way.
        """
        first, shares = self.loss(times, start), count(0.22, 0.021)

        def accepted(u: Floats) -> None:
            self.replay.report(next(shares), optimised=[times, self.values(u)])

        options = {"eps": 2e-4, "maxiter": 36, "maxfun": 40 * (KNOTS + 1), "ftol": 3e-6, "maxls": 6}
        found = minimize(
            lambda u: 100 * (self.loss(times, u) - first), start, method="L-BFGS-B", bounds=[(0, 1)] * len(times),
            callback=accepted, options=options,
        )  # fmt: skip
        return found.x


def best_schedules(replay: Replay, search: ScheduleSearch) -> None:
    """Find a schedule of each of the `KINDS`, and report it under that name, as its times and then its values."""
    scheduler = Scheduler(search, replay)
    fixed = np.zeros(1), replay.once(scheduler.fixed)
    replay.report(0.08, fixed=[fixed[0], scheduler.values(fixed[1])])
    times, u = replay.once(lambda: np.concatenate(scheduler.local())).reshape(2, -1)
    replay.report(0.2, local=[times, scheduler.values(u)])
    losses = scheduler.loss(*fixed), scheduler.loss(times, u)
    best = fixed if losses[0] <= losses[1] else (times, u)
    knots = search.alpha_max * np.linspace(0, 1, KNOTS) ** 1.25
    found = knots, scheduler.optimised(np.interp(knots, *best), knots)
    times, u = found if scheduler.loss(*found) < min(losses) else best
    replay.report(optimised=[times, scheduler.values(u)])
