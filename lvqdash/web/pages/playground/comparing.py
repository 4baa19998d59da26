"""The modes that train many learners on the rows, to ask how many prototypes are needed and which rule is best."""

from dataclasses import dataclass
from functools import partial

from dash import html

from lvqdash.figures.plot import Plot
from lvqdash.prices.limit import training_estimate
from lvqdash.scenario.data import Data, Ranking
from lvqdash.scenario.edits import on_rows
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.links import Address, write_link
from lvqdash.scenario.rows_start import MOST_ON_ROWS
from lvqdash.schema.errors import ScenarioError
from lvqdash.simulation.matrix import MOST_COLUMNS
from lvqdash.solvers.data.setup import Setup
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import FOLDS, fit_to
from lvqdash.tables.table import Table
from lvqdash.tasks.ranking import RankingResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.limits import check_training
from lvqdash.web.framework.screen import Importance, Slot
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.mode import Cards, Headline, PageMode
from lvqdash.web.pages.playground.training import checked
from lvqdash.web.pages.playground.untrained import Refused
from lvqdash.web.panels.simulation import PAGE_SECONDS

_STEPS_IN_K = 12
_RUNS_AT_EACH_K = 3
_ELBOW = "Look for the elbow, where the curve flattens: further prototypes add little. A ring marks your K."
_METHOD = (
    f"Each rule's η and width are chosen by {FOLDS}-fold cross-validation on the training rows, which also gives the "
    "order. ± is one standard error, and a difference is within noise if it is less than two of its own. The theory "
    "is of the training rows."
)


def _counts(setup: Setup[Data]) -> list[int]:
    """Return the numbers of prototypes to try. They stay the same while K moves a little, and so are not tried anew."""
    unit = setup.rule.to_dict()["rows"] if setup.rule.is_map else 1
    least = len(setup.classes) if setup.rule.supervised else unit
    stride = unit
    while stride * _STEPS_IN_K < min(max(1.5 * setup.K, 2 * least), MOST_ON_ROWS):
        stride *= 2
    counts = {least, setup.K, *range(stride, stride * _STEPS_IN_K + 1, stride)}
    return sorted(K for K in counts if least <= K <= min(MOST_ON_ROWS, len(setup.fit.train.xi)))


@dataclass
class Comparing(PageMode[Data]):
    """The plots `elbow` and `ranking`. Each is stated, and so computed, only when it is asked for."""

    setup: Setup[Data]
    table: Table

    def _sweep(self) -> Data:
        """Return the sweep over K."""
        setup, counts = self.setup, _counts(self.setup)
        start = {"at": "rows" if setup.place == "points" else setup.place}
        each = {"K": counts[0], "init": start, "runs": _RUNS_AT_EACH_K, "points": 2}
        measure = "error" if setup.rule.supervised else "distortion"
        return self.scenario.as_task(Data, each | {"sweep": {"key": "K", "values": counts}, "measure": measure})

    def _check_sweep(self, sweep: Data) -> None:
        """Raise `ScenarioError` if the sweep does not suit the rows, or is too much for a page."""
        fit, counts = self.setup.fit, _counts(self.setup)
        Setup(sweep.as_task(Data, {"K": counts[-1]}), fit)
        costs = [training_estimate(sweep, fit, K) for K in counts]
        check_training(costs[-1]._replace(seconds=sum(cost.seconds for cost in costs)), PAGE_SECONDS)

    def _to_rank(self) -> tuple[Data, Kept]:
        """Return the scenario with held-out rows, and with prototypes that a supervised rule can use."""
        scenario, kept, dataset = self.scenario, self.view.kept, self.scenario.dataset
        if len(self.setup.classes) < 2:
            raise ScenarioError("the rules are ranked by their errors, which takes labels of two classes or more")
        if not dataset.test_share:
            scenario = scenario.as_task(Data, {"dataset": dataset.to_dict() | {"test_share": Dataset().test_share}})
        if scenario.rule.supervised:
            return scenario, kept
        return on_rows.edited(scenario, kept, "rule.name", "lvq1", self.setup.fit)

    def _ranking(self) -> Ranking:
        """Return the ranking, or raise `ScenarioError`. It stays the same while the user tries its rules."""
        scenario, kept = self._to_rank()
        metric_rate = (scenario.metric_rate or kept.metric_rate) if self.setup.fit.N <= MOST_COLUMNS else 0
        rule = scenario.rule.to_dict() if scenario.rule.is_own else "lvq1"
        return scenario.as_task(Ranking, {"rule": rule, "eta": 0.5, "lambda_decay": 1, "metric_rate": metric_rate})

    def _check_ranking(self, ranking: Ranking) -> None:
        """Raise `ScenarioError` if the ranking does not suit the rows, or is too much for a page."""
        fit = fit_to(self.table, ranking.dataset, ranking.seed)
        if len(fit.test.xi) == 0 or fit.counts.min() < FOLDS:
            raise ScenarioError(f"each class needs {FOLDS} training rows, and some more to hold out")
        checked(ranking, fit)

    def _plot(self, name: str) -> Plot:
        """Return one of the two plots. If it is refused, it stays blank and the page says why."""
        stated: Data | Ranking = self.setup.scenario
        try:
            if name == "ranking":
                stated = self._ranking()
                self._check_ranking(stated)
                return Plot(name, stated)
            stated = self._sweep()
            self._check_sweep(stated)
            return Plot(name, stated, options=self.view.options()._replace(marker=(self.setup.K, 0)))
        except ScenarioError as error:
            self.screen.say(Importance.REFUSAL, f"Not compared: {in_words(error)}.")
            return Refused(name, stated, refusal=in_words(error))

    def arrange(self, cards: Cards) -> None:
        self.screen.plots |= {name: partial(self._plot, name) for name in ("elbow", "ranking")}
        cards.special["elbow"] = Slot(None, lambda: controls.plot("elbow", under=html.P(_ELBOW)))
        help_text = "Sets its rule, width and η."
        use = partial(controls.button, "ranking.use", "Use the first", control="ranking.use", title=help_text)
        cards.special["ranking"] = Slot(None, lambda: controls.plot("ranking", use(), under=html.P(_METHOD)))

    def _show_ranking(self, result: RankingResult) -> None:
        self.screen.say(Importance.FINDING, result.verdict or "Each rule is being trained at several settings.")
        if not result.table or self.view.hide:
            return
        first = result.table[0]
        best, kept = on_rows.edited(*self._to_rank(), "rule.name", first.rule["name"], self.setup.fit)
        best = best.as_task(Data, {"rule": first.rule, "eta": first.eta})
        if best != self.scenario:
            link = write_link(self.state.with_scenario(best, kept).link())
            self.screen.values["ranking.use"] = True
            self.screen.links["ranking.use"] = Address("/playground", link)

    def show_results(self, headline: Headline) -> None:
        shown = self.context.only or [self.view.beside]
        if "ranking" in shown and not (plot := self._plot("ranking")).refusal:
            self._show_ranking(self.context.result(plot.scenario))
