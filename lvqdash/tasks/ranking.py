"""The task `ranking`: which rule does best on a table."""

from functools import partial
from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.data import Ranking
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.schema.errors import ScenarioError
from lvqdash.solvers.data.ranking import TESTED, rank_rules
from lvqdash.solvers.data.setup import Setup
from lvqdash.tables.fit import Fit
from lvqdash.tasks import dynamics
from lvqdash.tasks.on_table import TableJob, TableResult, prepared
from lvqdash.tasks.result import Record, plain, rule_cells
from lvqdash.tasks.verdict import Gaps, Verdict, cannot_tell, no_theory, verdict_on


class RankedRule(Record):
    """A rule at the setting that cross-validation chose for it. Its errors are means over the runs.

    Attributes:
        title: The rule's name as it is shown.
        rule: The rule with its parameter, as the key `rule` of a scenario takes it.
        eta: The learning rate.
        metric_rate: The rate at which it learns a matrix. It is there only if the scenario has a `metric_rate`.
        validation_error: The error in the cross-validation on the training rows.
        test_error: The error on the held-out rows.
        uncertainty: One standard error of `test_error`, from the number of held-out rows and of runs.
        behind: Its `test_error` less that of the first rule, on the same rows.
        behind_uncertainty: One standard error of that difference.
        within_noise: It is true if that difference is less than two standard errors.
        train_error: The error on the training rows.
        theory_error: The theory's prediction of `train_error`. It is None if the theory diverges, or there is
            none.
        model_fits: It is true if those two agree, and None if that cannot be told.
    """

    title: str
    rule: dict[str, Any]
    eta: float
    validation_error: float
    test_error: float
    uncertainty: float
    behind: float
    behind_uncertainty: float
    within_noise: bool
    train_error: float
    theory_error: float | None
    model_fits: bool | None


def _joined(titles: list[str]) -> str:
    return f"{', '.join(titles[:-1])} and {titles[-1]}" if len(titles) > 1 else titles[0]


class RankingResult(TableResult):
    """The rules in the order of their error in a cross-validation on a table.

    Attributes:
        label: The name of the column that the labels were taken from.
        table: A list with a `RankedRule` for each rule, from the best on.
        verdict: A few sentences on which rule wins, whether it does so by more than noise, and whether the model fits.
        settings: A list of all settings that were tried, each with its `title`, `rule`, `eta` and `validation_error`.
        notes: A list of sentences on what was left out of the table, filled in or guessed.
        model_fits: It is true if the theory describes the training rows, and None if that cannot be told.
    """

    reported = ("label", "table", "verdict", "settings", "notes")
    why_not_measured = "a row for each rule"
    scenario: Ranking

    def __init__(
        self, scenario: Ranking, fit: Fit, table: list[RankedRule], settings: list[Record], on_model: Verdict,
        complete: bool,
    ) -> None:  # fmt: skip
        self.scenario, self.table, self.settings, self.complete = scenario, table, settings, complete
        self.label, self.notes = fit.choice.label, fit.notes
        self.model_fits, self._about_model = on_model

    @property
    def verdict(self) -> str:
        """Return the conclusion in words, or "" while no rule has been trained."""
        if not self.table:
            return ""
        sentences = [self._about_choice(), *self._about_metric(), self._about_model]
        predicted = min(self.table, key=lambda row: 1.0 if row.theory_error is None else row.theory_error)
        if predicted.theory_error is not None and predicted.behind > 0 and not predicted.within_noise:
            sentences.append(f"The theory would pick {predicted.title}, which does worse.")
        return " ".join(sentences)

    def _about_metric(self) -> list[str]:
        """Return the sentence on the rules that are ranked without the matrix that the others learn, if any."""
        if not self.scenario.metric_rate:
            return []
        plain_rules = [row.title for row in self.table if not row.metric_rate]
        return [f"{_joined(plain_rules)} cannot learn a metric; the other rules learn a matrix."]

    def _about_choice(self) -> str:
        """Return a sentence on whether the held-out rows bear out the choice of the cross-validation."""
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
        """Return one row for each rule, with its parameters in columns such as `rule.delta`."""
        return [
            {"rule": row.title}
            | rule_cells(row.rule)
            | {key: plain(value) for key, value in row.items() if key not in ("title", "rule")}
            for row in self.table
        ]


def _on_model(scenario: Ranking, fit: Fit, compared: list[tuple[float, float]]) -> Verdict:
    """Judge the model by some rules, each given as its gap to the theory and the standard error of that gap."""
    if not compared:
        return cannot_tell("no rule's theory reaches the end")
    values, noise = np.array(compared).T
    return verdict_on(fit, Gaps(values, noise, scenario.runs))


def compute(scenario: Ranking, runner: Runner) -> RankingResult:
    """Rank the rules on the scenario's table, and compare each with its theory, as far as the runner allows."""
    # Under a rule with labels, these are checked now, and not inside the job.
    table, setup = prepared(scenario.as_task(Ranking, {"rule": "lvq1", "eta": 1}), runner)
    fit = setup.fit
    why_no_theory = "it is not compared in a ranking with a learned matrix" if setup.has_matrix else setup.why_no_theory
    if not len(fit.test.xi):
        raise ScenarioError("the classes have too few rows to hold any out, so the rules cannot be tested", "dataset")
    job = TableJob(scenario, table, "Ranking the rules", partial(rank_rules, scenario=scenario, table=table))
    journal = runner.run(job)
    tested, validated = journal.read("tested"), journal.read("validated")
    if not tested or not validated:
        return RankingResult(scenario, fit, [], [], cannot_tell("no rule has been trained yet"), complete=False)
    entrants = [Record(title=title, **setting) for title, own in scenario.entrants.items() for setting in own]
    settings = [Record(each, validation_error=e) for each, e in zip(entrants, validated.numbers.tolist(), strict=True)]
    ranked, compared = [], []
    complete = True
    for numbers in tested.numbers.reshape(-1, len(TESTED)).tolist():
        found = dict(zip(TESTED, numbers, strict=True))
        setting = settings[int(found.pop("index"))]
        noise = found.pop("train_noise")
        row = RankedRule(setting, **found, theory_error=None, model_fits=None)
        row["within_noise"] = abs(row.behind) < 2 * row.behind_uncertainty
        own = Setup(scenario.as_task(Ranking, {"rule": setting.rule, "eta": setting.eta}), fit)
        if not own.why_no_theory and not setup.has_matrix:
            theory = dynamics.compute(own.on_model(Dynamics, times=[own.timed.end]), runner)
            complete = complete and theory.complete
            if len(theory.times):
                row["theory_error"] = float(theory.error[-1])
                compared.append((row.train_error - theory.error[-1], noise))
                row["model_fits"] = _on_model(scenario, fit, compared[-1:]).fits
        ranked.append(row)
    on_model = no_theory(why_no_theory) if why_no_theory else _on_model(scenario, fit, compared)
    return RankingResult(scenario, fit, ranked, settings, on_model, complete)
