"""The task `comparison`: the rules side by side."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.rules import RULES, Rule
from lvqdash.scenario.dynamics import Asymptotics, Comparison, Dynamics
from lvqdash.solvers.online.decisions import best_decision
from lvqdash.solvers.online.stationary import critical_window
from lvqdash.status import Status
from lvqdash.tasks import dynamics
from lvqdash.tasks.asymptotics import compute_limit
from lvqdash.tasks.dynamics import DynamicsResult, unchecked_approximation
from lvqdash.tasks.readings import ReadingsJob
from lvqdash.tasks.result import Measure, Reading, Record, Result, cells, plain
from lvqdash.theory.state import ETA

_WIDTHS = {"lvq21": (1, 5, 20), "lfm": (1.05, 1.25, 2), "glvq": (2, 5, 50), "rslvq": (1, 2, 20), "lvq1": ()}
"""The rules of the on-line paper's Table 1. Widths are in units of δ_c where there is one, else of the variance."""


class ComparedRule(Record):
    """The limits of one rule at several widths. Each of its lists has an entry for each width.

    Attributes:
        rule: The rule's title.
        widths: The values of the rule's parameter. The list is empty for a rule without one, which has one limit.
        statuses: The way in which each run ends.
        limits: The errors after endless training, with None for one that is undecided.
        uncertainties: The distances within which the true limits lie.
        one_label: An entry is true if the learner ends up giving every example one label.
        least: The least of the limits. A run that collapses has a last error, but no limit.
        least_width: The width that reaches it.
        spread: The largest limit less the least, or None unless there are several widths and each has a limit.
        above_best_linear: The least limit less the error of the best linear decision, for two classes.
    """

    rule: str
    widths: list[Any]
    statuses: list[Status]
    limits: list[float | None]
    uncertainties: list[float | None]
    one_label: list[bool]
    least: float | None
    least_width: Any
    spread: float | None
    above_best_linear: float | None


def _entrants(scenario: Comparison, kind: type[Rule], widths: Sequence[float]) -> list[Dynamics]:
    """Return the learners of one rule at each of its widths.

    A soft rule takes the scenario's η as its η/softness, which gives steps of like size.
    """
    eta = 0.0 if scenario.small_eta else float(scenario.settings(np.zeros(1))[0, ETA])
    changes = {"eta_ratio" if kind.soft else "eta": eta, "prototypes": scenario.labels}
    changes["metric_rate"] = scenario.metric_rate if kind.is_balanced else 0.0

    def at(width: float | None) -> Dynamics:
        parameter = {kind.parameter_key: float(f"{width:.3g}")} if width else {}
        return scenario.as_task(Dynamics, changes | {"rule": {"name": kind.identifier} | parameter})

    unit = float(scenario.priors(np.zeros(1))[0] @ scenario.mixture.v)
    if kind.has_critical_window:
        unit = critical_window(at(None).as_task(Dynamics, {"metric_rate": 0})) or 4 * (eta or 1) * unit
    return [at(width * unit) for width in widths] or [at(None)]


def _row(title: str, entrants: Sequence[Dynamics], readings: Sequence[Reading], best: float | None) -> ComparedRule:
    limits = [reading.values[0] if reading.values else None for reading in readings]
    # A run that collapses has a last error, but no limit.
    known = {
        index: limit
        for index, limit in enumerate(limits)
        if limit is not None and readings[index].status != Status.COLLAPSED
    }
    least = min(known.values(), default=None)
    return ComparedRule(
        rule=title,
        widths=[entrant.rule.parameter for entrant in entrants if entrant.rule.parameter is not None],
        statuses=[reading.status for reading in readings],
        limits=limits,
        uncertainties=[reading.uncertainty for reading in readings],
        one_label=[reading.one_label for reading in readings],
        least=least,
        least_width=next((entrants[index].rule.parameter for index in known if known[index] == least), None),
        spread=float(np.ptp(list(known.values()))) if len(known) == len(entrants) > 1 else None,
        above_best_linear=None if least is None or best is None else least - best,
    )


class ComparisonResult(Result):
    """The rules side by side, on the same data.

    Attributes:
        curves: A dict with a `DynamicsResult` for each rule's title, which is its run at its middle width.
        table: A list with a row for each `rule`. Its lists `statuses`, `limits`, `uncertainties` and `one_label` have
            an entry for each of its `widths`. It also has the `least` limit, its `least_width`, how far it is
            `above_best_linear`, and the `spread` of the limits, which is None unless every width has one.
        best_linear_error: The error of the best hyperplane, or None unless there are two classes.
    """

    reported = ("curves", "table", "best_linear_error")
    why_not_measured = "rows for each rule"
    made_of = ("curves",)
    scenario: Comparison

    def __init__(
        self, scenario: Comparison, entrants: dict[str, list[Dynamics]], curves: dict[str, DynamicsResult],
        readings: Sequence[Reading],
    ) -> None:  # fmt: skip
        self.scenario, self.curves = scenario, curves
        waiting = iter(readings)
        self.best_linear_error = best_decision(scenario).error if len(scenario.classes) == 2 else None
        self.table = [
            _row(title, listed, list(islice(waiting, len(listed))), self.best_linear_error)
            for title, listed in entrants.items()
        ]
        self.complete = len(readings) == sum(map(len, entrants.values())) and all(c.complete for c in curves.values())

    @property
    def message(self) -> str | None:
        warnings = (unchecked_approximation(curve.scenario) for curve in self.curves.values())
        return " ".join(filter(None, [next(filter(None, warnings), ""), self._without_metric])) or None

    @property
    def _without_metric(self) -> str:
        """Return a sentence on the rules that keep the plain distance while the others learn a metric, or ""."""
        plain_ones = [title for title, curve in self.curves.items() if not curve.scenario.metric_rate]
        if not self.scenario.learns_relevances:
            return ""
        keep = "keeps" if len(plain_ones) == 1 else "keep"
        return f"{' and '.join(plain_ones)} cannot learn a metric, and {keep} the plain distance."

    def rows(self) -> list[dict[str, Any]]:
        """Return the rows of all curves, and then one for each limit. The column `kind` tells them apart."""
        curves = [
            {"kind": "curve", "rule": title} | cells(width=run.scenario.rule.parameter) | row
            for title, run in self.curves.items()
            for row in run.rows()
        ]
        limits = [
            {"kind": "limit", "rule": row.rule, "status": plain(status)}
            | cells(width=width, error=limit, uncertainty=uncertainty, one_label=one_label)
            for row in self.table
            for width, status, limit, uncertainty, one_label in zip(
                row.widths or [None], row.statuses, row.limits, row.uncertainties, row.one_label, strict=False
            )
        ]
        return curves + limits


def compute(scenario: Comparison, runner: Runner) -> ComparisonResult:
    """Solve each rule's curve, and then find the limits at all widths, as far as the runner allows."""
    entrants = {RULES[name].titles[-1]: _entrants(scenario, RULES[name], widths) for name, widths in _WIDTHS.items()}
    if scenario.rule.is_own:
        changes = {} if scenario.rule.can_learn_metric else {"metric_rate": 0}
        entrants[scenario.rule.title] = [scenario.as_task(Dynamics, changes)]
    curves = {title: dynamics.compute(listed[len(listed) // 2], runner) for title, listed in entrants.items()}
    learners = [entrant.as_task(Asymptotics) for listed in entrants.values() for entrant in listed]

    def limit(index: int, runner: Runner) -> Reading:
        return compute_limit(learners[index], runner).reading(Measure("limit", "error"))

    question = ["comparison", [learner.to_dict() for learner in learners]]
    readings = runner.run(ReadingsJob(question, "Finding the limits", len(learners), limit)).done
    return ComparisonResult(scenario, entrants, curves, readings)
