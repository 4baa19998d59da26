"""The task `rule_search`."""

from functools import partial
from typing import Any

from lvqdash.jobs.journal import Journal, JournalledJob
from lvqdash.jobs.runner import Runner
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.rule_search import RuleSearch
from lvqdash.solvers.online.best_rule import best_heights, first_heights, with_heights
from lvqdash.status import Status
from lvqdash.tasks import dynamics
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.result import Measure, Reading, Result
from lvqdash.tasks.schedule import FoundRun, summary


class RuleSearchResult(Result):
    """`runs` has the learning curves of the `start` and of the best rule found, which is `optimised`."""

    reported = ("start", "optimised")
    made_of = ("runs",)
    scenario: RuleSearch
    start: FoundRun
    optimised: FoundRun

    def __init__(self, scenario: RuleSearch, runs: dict[str, DynamicsResult], searched: bool) -> None:
        self.scenario, self.runs = scenario, runs
        self.complete = searched and all(run.complete for run in runs.values())
        self.start, self.optimised = summary(runs["start"]), summary(runs["optimised"])
        self.status = self.optimised.status if self.complete else Status.OK

    @property
    def message(self) -> str | None:
        if self.status != Status.OK:
            return f"No rule that was tried reaches the end. {self.runs['optimised'].message}"
        return "The search cut the heights of its start to ±1." if self.scenario.rule.strength > 1 else None

    def rows(self) -> list[dict[str, Any]]:
        """The steps of the best rule found."""
        rule = self.runs["optimised"].scenario.rule
        steps = zip((None, *rule.edges), (*rule.edges, None), rule.right, rule.wrong, strict=True)
        ending = {"error": self.optimised.error}
        return [dict(zip(("from", "to", "right", "wrong"), step, strict=True)) | ending for step in steps]

    def reading(self, measure: Measure) -> Reading:
        return Reading(self.status, (self.optimised[measure.loss] if self.status == Status.OK else None,))


def compute(scenario: RuleSearch, runner: Runner) -> RuleSearchResult:
    question = ["rule search", scenario.to_dict()]
    job = JournalledJob(question, "Finding the best rule", partial(best_heights, search=scenario))

    def best_in(journal: Journal) -> DynamicsResult:
        heights = found.numbers if (found := journal.read("heights")) else first_heights(scenario)
        rule = with_heights(scenario.rule, heights).to_dict()
        return dynamics.compute(scenario.as_task(Dynamics, {"rule": rule}), runner)

    # A part of the search leaves a page no room for a curve, so those of the part before come first.
    runs = {
        "start": dynamics.compute(scenario.as_task(Dynamics), runner),
        "optimised": best_in(runner.progress_before(job)),
    }
    searched = job.is_done(journal := runner.run(job))
    return RuleSearchResult(scenario, runs | ({"optimised": best_in(journal)} if searched else {}), searched)
