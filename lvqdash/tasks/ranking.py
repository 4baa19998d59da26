"""The task `ranking`: which rule does best on a table."""

from functools import partial
from typing import Any

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.data import Ranking
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.solvers.data.ranking import rank_rules
from lvqdash.tasks import dynamics
from lvqdash.tasks.on_table import job_on, prepared
from lvqdash.tasks.result import Record, Result, plain


class RankedRule(Record):
    """A rule at the setting that cross-validation chose for it."""

    title: str
    rule: dict[str, Any]
    eta: float
    validation_error: float
    test_error: float
    uncertainty: float
    """One standard error, from the number of held-out rows and of runs."""
    behind: float
    """Its held-out error less the first rule's, on the same rows."""
    behind_uncertainty: float
    within_noise: bool
    """Whether that difference is less than two standard errors."""
    theory_error: float | None


def _joined(titles: list[str]) -> str:
    return f"{', '.join(titles[:-1])} and {titles[-1]}" if len(titles) > 1 else titles[0]


class RankingResult(Result):
    """`table` has the rules from the best on, and `settings` the whole grid."""

    reported = ("table", "verdict", "settings", "notes")
    scenario: Ranking

    def __init__(
        self, scenario: Ranking, table: list[RankedRule], settings: list[Record], notes: list[str], complete: bool
    ) -> None:
        self.scenario, self.table, self.settings, self.notes, self.complete = scenario, table, settings, notes, complete

    @property
    def verdict(self) -> str:
        if not self.table:
            return ""
        predicted = min(self.table, key=lambda row: 1.0 if row.theory_error is None else row.theory_error)
        is_wrong = predicted.behind > 0 and not predicted.within_noise
        return self._about_choice() + f" The theory would pick {predicted.title}, which does worse." * is_wrong

    def _about_choice(self) -> str:
        first, *others = self.table
        chosen = f"Cross-validation chooses {first.title}"
        if better := [row.title for row in others if row.behind < 0 and not row.within_noise]:
            return f"{chosen}, but the held-out rows favour {_joined(better)}: these data do not settle it."
        close = [row.title for row in others if row.within_noise]
        if not close:
            return f"{chosen}, and on the held-out rows it beats every other rule by more than noise."
        whom = "every other rule" if len(close) == len(others) else _joined(close)
        return f"{chosen}, but on the held-out rows the difference from {whom} is within noise."

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"rule": row.title}
            | {f"rule.{key}": str(v) if isinstance(v, list) else v for key, v in row.rule.items() if key != "name"}
            | {key: plain(value) for key, value in row.items() if key not in ("title", "rule")}
            for row in self.table
        ]


def compute(scenario: Ranking, runner: Runner) -> RankingResult:
    table, fit, _ = prepared(scenario, runner)
    job = job_on(scenario, table, "Ranking the rules", partial(rank_rules, scenario=scenario, table=table))
    scenario.learner(fit, Dynamics, rule="lvq1", eta=1)  # the labels are checked now, and not inside the job
    journal = runner.run(job)
    if not (tested := journal.read("tested")) or not (validated := journal.read("validated")):
        return RankingResult(scenario, [], [], fit.notes, False)
    entrants = [Record(title=title, **setting) for title, own in scenario.entrants.items() for setting in own]
    settings = [Record(each, validation_error=e) for each, e in zip(entrants, validated.numbers.tolist(), strict=True)]
    ranked, complete = [], True
    for index, error, behind, spread, spread_behind in tested.numbers.reshape(-1, 5).tolist():
        setting, predicted = settings[int(index)], None
        if "function" not in setting.rule:
            keys = {"rule": setting.rule, "eta": setting.eta, "times": [scenario.end]}
            theory = dynamics.compute(scenario.learner(fit, Dynamics, **keys), runner)
            predicted, complete = float(theory.error[-1]) if len(theory.times) else None, complete and theory.complete
        ranked.append(RankedRule(
            setting, test_error=error, uncertainty=spread, behind=behind, behind_uncertainty=spread_behind,
            within_noise=abs(behind) < 2 * spread_behind, theory_error=predicted,
        ))  # fmt: skip
    return RankingResult(scenario, ranked, settings, fit.notes, complete)
