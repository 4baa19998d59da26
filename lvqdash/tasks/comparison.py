"""Many runs reduced to a few numbers each: a sweep of one measure, and the rules side by side."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lvqdash.jobs.journal import Journal, JournalledJob, Replay
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.keys import Fields, assigned_together
from lvqdash.scenario.studies import dynamics_of
from lvqdash.solvers.online.asymptotics import BEHAVIOURS, limit_of
from lvqdash.solvers.online.stationary import critical_window
from lvqdash.solvers.online.stepwise import grow
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.sweep import NUMERICAL_FAULTS
from lvqdash.theory.state import ETA

OUTCOMES = ("ok", "diverges", "collapses", "undecided", "failed")
_CODES = {
    "ok": 0,
    "stationary": 0,
    "diverged": 1,
    "divergent": 1,
    "collapsed": 2,
    "stopped": 3,
    "undecided": 3,
    "failed": 4,
}
MEASURES = {
    "error": "error at chosen times",
    "limit": "error ε(∞) in the limit",
    "delta_q": "distance Δq at the end",
    "angle": "angle φ at the end",
    "plateau_length": "length of the plateau",
}


class SweepAxis(NamedTuple):
    key: str
    values: Floats


def outcome_code(result: Any) -> int:
    return _CODES[getattr(result, "behaviour", result.status)]


def _measured(log: Replay, scenario: Dynamics, measure: str, times: Sequence[float]) -> list[Any]:
    """The outcome's code, then the measure: one number, or one for each time."""
    supervised = scenario.rule.supervised
    if measure == "limit":
        limit = limit_of(log, scenario)
        behaviour = BEHAVIOURS[int(limit.behaviour)]
        return [
            _CODES[behaviour],
            math.nan if behaviour == "undecided" else limit.error if supervised else limit.quantisation_error,
        ]
    result = DynamicsResult(scenario, grow(log, scenario))
    if measure == "plateau_length":
        return [outcome_code(result), result.plateau_length]
    name = "quantisation_error" if measure == "error" and not supervised else measure
    found = dict(zip(result.times.tolist(), np.atleast_1d(getattr(result, name)).tolist(), strict=False))
    values = np.array([found.get(time) for time in times or [scenario.end]], dtype=float)
    return [outcome_code(result), *(np.degrees(values) if measure == "angle" else values)]


def _rows_script(points: Sequence[Callable[[Replay], list[Any]]], width: int, log: Replay) -> None:
    def row(point: Callable[[Replay], list[Any]]) -> list[Any]:
        log.spend(500)
        try:
            return point(log)
        except NUMERICAL_FAULTS:
            return [_CODES["failed"], *[None] * (width - 1)]

    rows = []
    for point in points:
        rows.append(log.once(partial(row, point)))
        log.report(len(rows) / len(points))
    log.report(rows=rows)


class Rows(JournalledJob):
    """A row of numbers for each point, the first being its outcome's code. A point that fails has nothing else."""

    def __init__(self, question: Any, points: Sequence[Callable[[Replay], list[Any]]], width: int) -> None:
        super().__init__(question, partial(_rows_script, points, width))
        self.count, self.width = len(points), width

    def rows(self, journal: Journal) -> Floats:
        """NaN for the points that are still to come."""
        done = journal.read("rows") if journal.share == 1 else np.array(journal.steps[:1], dtype=float)
        rows = np.full((self.count, self.width), np.nan)
        rows.flat[: done.size] = done.ravel()
        return rows


def point_fields(fields: Fields, axes: Sequence[SweepAxis], values: Sequence[float]) -> Fields:
    return assigned_together(fields, {axis.key: value for axis, value in zip(axes, values, strict=True)})


def sweep_job(scenario: Dynamics, axes: Sequence[SweepAxis], measure: str, times: Sequence[float] = ()) -> Rows:
    """The last axis varies fastest. Without `times`, a measure is taken at each point's own end."""
    fields = scenario.to_dict()

    def point(values: Sequence[float], log: Replay) -> list[Any]:
        own = point_fields(fields, axes, values)
        if measure != "plateau_length":
            own |= {"alpha_max": None, "times": list(times) or [own["alpha_max"]]}
        return _measured(log, Dynamics.read(own), measure, times)

    grids = [axis.values.tolist() for axis in axes]
    question = ["sweep", fields, [axis.key for axis in axes], grids, measure, list(times)]
    return Rows(question, [partial(point, values) for values in product(*grids)], 1 + (len(times) or 1))


def rivals(scenario: Dynamics) -> dict[str, list[Dynamics]]:
    """The rules of the paper's Table 1 on a learner's data, each with a narrow, a middling and a wide window.

    Widths follow the variance. The soft rules take the learner's η as η/softness, which gives steps of like size.
    """
    eta = 0.0 if scenario.small_eta else float(scenario.settings(np.zeros(1))[0, ETA])
    v = float(scenario.priors(np.zeros(1))[0] @ scenario.mixture.v)
    prototypes = {"prototypes": scenario.labels, "K": None, "alpha_max": scenario.end}

    def rival(name: str, key: str | None = None, width: float | None = None) -> Dynamics:
        rate = {"eta": None, "eta_ratio": eta} if key in ("v_g", "v_soft") else {"eta": eta, "eta_ratio": None}
        rule = {"name": name} | ({key: float(f"{width:.3g}")} if key else {})
        return dynamics_of(scenario, rule=rule, **rate, **prototypes)

    narrowest = critical_window(rival("lfm")) or 4 * (eta or 1) * v
    return {
        "LVQ 2.1": [rival("lvq21", "delta", width * v) for width in (1, 5, 20)],
        "LFM-W": [rival("lfm", "delta", width * narrowest) for width in (1.05, 1.25, 2)],
        "GLVQ": [rival("glvq", "v_g", width * v) for width in (2, 5, 50)],
        "RSLVQ": [rival("rslvq", "v_soft", width * v) for width in (1, 2, 20)],
        "LVQ1": [rival("lvq1")],
    }


def comparison_job(entrants: dict[str, list[Dynamics]]) -> Rows:
    """ε(∞) of each entrant in turn."""
    listed = [scenario for scenarios in entrants.values() for scenario in scenarios]
    points = [partial(_measured, scenario=scenario, measure="limit", times=()) for scenario in listed]
    return Rows(["rivals", [scenario.to_dict() for scenario in listed]], points, 2)
