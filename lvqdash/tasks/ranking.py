"""The task `ranking`: which rule does best on a table."""

from functools import partial
from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.data import Ranking
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.solvers.data.ranking import TESTED, rank_rules
from lvqdash.tables.fit import Fit
from lvqdash.tasks import dynamics
from lvqdash.tasks.on_table import TableResult, job_on, prepared
from lvqdash.tasks.result import Record, plain
from lvqdash.tasks.verdict import Gaps, Verdict, cannot_tell, verdict_on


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
    train_error: float
    theory_error: float | None
    """What the theory predicts for `train_error`."""
    model_fits: bool | None
    """Whether those two agree; None where that cannot be told."""


def _joined(titles: list[str]) -> str:
    return f"{', '.join(titles[:-1])} and {titles[-1]}" if len(titles) > 1 else titles[0]


class RankingResult(TableResult):
    """`table` has the rules from the best on, and `settings` the whole grid."""

    reported = ("label", "table", "verdict", "settings", "notes")
    scenario: Ranking

    def __init__(
        self, scenario: Ranking, fit: Fit, table: list[RankedRule], settings: list[Record], on_model: Verdict
    ) -> None:
        self.scenario, self.table, self.settings = scenario, table, settings
        self.label, self.notes = fit.choice.label, fit.notes
        self.model_fits, self._about_model = on_model

    @property
    def verdict(self) -> str:
        if not self.table:
            return ""
        sentences = [self._about_choice(), self._about_model]
        predicted = min(self.table, key=lambda row: 1.0 if row.theory_error is None else row.theory_error)
        if predicted.behind > 0 and not predicted.within_noise:
            sentences.append(f"The theory would pick {predicted.title}, which does worse.")
        return " ".join(sentences)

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


def _on_model(scenario: Ranking, fit: Fit, compared: list[tuple[float, float]]) -> Verdict:
    """Judge the model by some rules, each given as its gap to the theory and the standard error of that gap."""
    if not compared:
        return cannot_tell("no rule's theory reaches the end")
    values, noise = np.array(compared).T
    return verdict_on(fit, scenario.dataset.whiten, Gaps(values, noise, scenario.runs))


def compute(scenario: Ranking, runner: Runner) -> RankingResult:
    table, fit, _ = prepared(scenario, runner)
    job = job_on(scenario, table, "Ranking the rules", partial(rank_rules, scenario=scenario, table=table))
    scenario.learner(fit, Dynamics, rule="lvq1", eta=1)  # the labels are checked now, and not inside the job
    journal = runner.run(job)
    if not (tested := journal.read("tested")) or not (validated := journal.read("validated")):
        result = RankingResult(scenario, fit, [], [], cannot_tell("no rule has been trained yet"))
        result.complete = False
        return result
    entrants = [Record(title=title, **setting) for title, own in scenario.entrants.items() for setting in own]
    settings = [Record(each, validation_error=e) for each, e in zip(entrants, validated.numbers.tolist(), strict=True)]
    ranked, compared, complete = [], [], True
    for numbers in tested.numbers.reshape(-1, len(TESTED)).tolist():
        found = dict(zip(TESTED, numbers, strict=True))
        setting, noise = settings[int(found.pop("index"))], found.pop("train_noise")
        row = RankedRule(setting, **found, theory_error=None, model_fits=None)
        row["within_noise"] = abs(row.behind) < 2 * row.behind_uncertainty
        if "function" not in setting.rule:
            keys = {"rule": setting.rule, "eta": setting.eta, "times": [scenario.end]}
            theory = dynamics.compute(scenario.learner(fit, Dynamics, **keys), runner)
            complete = complete and theory.complete
            if len(theory.times):
                row["theory_error"] = float(theory.error[-1])
                compared.append((row.train_error - theory.error[-1], noise))
                row["model_fits"] = _on_model(scenario, fit, compared[-1:]).fits
        ranked.append(row)
    result = RankingResult(scenario, fit, ranked, settings, _on_model(scenario, fit, compared))
    result.complete = complete
    return result
