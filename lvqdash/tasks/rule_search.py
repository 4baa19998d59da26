"""The task `rule_search`: the best heights for the steps of a rule."""

from functools import partial
from typing import Any

from lvqdash.jobs.journal import Journal, JournalledJob
from lvqdash.jobs.runner import Runner
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.searches import RuleSearch
from lvqdash.solvers.online.best_rule import best_heights, first_heights, with_heights
from lvqdash.status import Status
from lvqdash.tasks import dynamics
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.schedule import FoundRun, SearchResult


class RuleSearchResult(SearchResult):
    """The step rule with the least error at the end that a search has found.

    Attributes:
        start: The run of the rule that the search began with. It has its `status`, its last `error` and
            `quantisation_error`, and a `scenario` that replays it, as a dict.
        optimised: The run of the best rule found, in the same form.
        runs: A dict with the `DynamicsResult` of each of those two, by its name.
    """

    reported = ("start", "optimised")
    scenario: RuleSearch
    start: FoundRun

    @property
    def message(self) -> str | None:
        if self.status != Status.OK:
            return f"No rule that was tried reaches the end. {self.runs['optimised'].message}"
        return "The search cut the heights of its start to ±1." if self.scenario.rule.strength > 1 else None

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each step of the best rule found."""
        rule = self.runs["optimised"].scenario.rule
        steps = zip((None, *rule.edges), (*rule.edges, None), rule.right, rule.wrong, strict=True)
        ending = {"error": self.optimised.error}
        return [dict(zip(("from", "to", "right", "wrong"), step, strict=True)) | ending for step in steps]


def compute(scenario: RuleSearch, runner: Runner) -> RuleSearchResult:
    """Search for the best heights, as far as the runner allows, and solve the curves of the start and the best."""
    question = ["rule search", scenario.to_dict()]
    job = JournalledJob(question, "Finding the best rule", partial(best_heights, search=scenario))

    def best_in(journal: Journal) -> DynamicsResult:
        found = journal.read("heights")
        rule = with_heights(scenario, found.numbers if found else first_heights(scenario)).to_dict()
        return dynamics.compute(scenario.as_task(Dynamics, {"rule": rule}), runner)

    # A part of the search leaves a page no room for a curve, so those of the part before come first.
    runs = {
        "start": dynamics.compute(scenario.as_task(Dynamics), runner),
        "optimised": best_in(runner.progress_before(job)),
    }
    journal = runner.run(job)
    if job.is_done(journal):
        runs["optimised"] = best_in(journal)
    return RuleSearchResult(scenario, runs, job.is_done(journal))
