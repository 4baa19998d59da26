"""The task `asymptotics`."""

import math
from typing import Any

from lvqdash.jobs.executors import Workers
from lvqdash.jobs.journal import Journal, JournalledJob, Replay
from lvqdash.scenario.learner import Learner
from lvqdash.solvers.online.asymptotics import BEHAVIOURS, REASONS, Limit, limit_of
from lvqdash.solvers.online.stationary import critical_rate, critical_window
from lvqdash.solvers.online.stepwise import grown
from lvqdash.tasks.result import Result, cells


def asymptotics_job(learner: Learner) -> JournalledJob:
    def script(log: Replay) -> None:
        limit_of(log, learner)
        log.report(critical=log.once(lambda: [critical_window(learner), critical_rate(log, learner)]))

    return JournalledJob(["asymptotics", learner.to_dict()], script)


def _known(value: float) -> float | None:
    return value if math.isfinite(value) else None


class AsymptoticsResult(Result):
    """`error` is the limit of the generalisation error; the true one lies within `uncertainty` of it."""

    reported = ("behaviour", "error", "uncertainty", "quantisation_error", "delta_q", "critical_delta", "critical_eta")
    scenario: Learner

    def __init__(self, scenario: Learner, journal: Journal) -> None:
        self.scenario, self.trajectory, limit = (
            scenario,
            grown(journal, scenario),
            Limit(*journal.read("limit").tolist()),
        )
        self.behaviour, self._reason = BEHAVIOURS[int(limit.behaviour)], REASONS[int(limit.reason)]
        self.error, self.uncertainty = limit.error, limit.uncertainty
        self.quantisation_error, self.delta_q = _known(limit.quantisation_error), _known(limit.delta_q)
        self.critical_delta, self.critical_eta = map(_known, journal.read("critical").tolist() or [math.nan] * 2)

    @property
    def message(self) -> str | None:
        return self._reason or None

    def rows(self) -> list[dict[str, Any]]:
        return [cells(**{name: getattr(self, name) for name in self.reported})]


def run(scenario: Learner, workers: Workers) -> AsymptoticsResult:
    return AsymptoticsResult(scenario, asymptotics_job(scenario).finish(workers.report))
