"""The mode that trains on a table's rows beside the theory, and ranks the rules by such training."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from dash import html

from lvqdash.figures.plot import Plot
from lvqdash.prices.limit import check_seconds, training_estimate
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import Data, OnTable, Ranking
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.dataset import is_fitted
from lvqdash.scenario.edits.learner import with_setting
from lvqdash.scenario.links import Address, write_link
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.fit import FOLDS, Fit
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.ranking import RankingResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Importance, Slot
from lvqdash.web.pages.learning.tables.source import Source
from lvqdash.web.pages.mode import Cards, Headline, Mode
from lvqdash.web.panels.curve import at_the_end, how_well, loss_in_words
from lvqdash.web.panels.phrases import NO_BREAK, significant
from lvqdash.web.panels.simulation import PAGE_SECONDS

Task = TypeVar("Task", bound=OnTable)
_MEASURED_TIMES = 60
_METHOD = (
    f"Each rule's η and width are chosen by {FOLDS}-fold cross-validation on the training rows, which also gives the "
    "order. ± is one standard error, and a difference is within noise if it is less than two of its own. The theory "
    "is of the training rows."
)


def rank_button() -> html.Button:
    """Return the button that opens the ranking."""
    name = "Which rule?"
    help_text = "Ranks the rules by real training, each at its best η and width."
    return controls.button("view.rank", name, "true", control="view.rank", title=help_text, data_name=name)


def _ranking_card() -> html.Figure:
    use = controls.button("ranking.use", "Use the first", control="ranking.use", title="Sets its rule, width and η.")
    close = controls.button("view.rank", "×", "false", "Close the ranking", "quiet", control="ranking.close")
    return controls.plot("ranking", use, close, under=html.P(_METHOD))


def _tell_of_training(result: DataResult, theory: DynamicsResult, headline: Headline) -> None:
    """Let the headline state the losses on the held-out rows and the training rows, once a run has reached the end."""
    if not len(result.times) or result.stopped_at is not None:
        return
    learner, loss = theory.scenario, theory.scenario.loss
    held_out, uncertainty = getattr(result, f"test_{loss}")[-1], getattr(result, f"test_{loss}_uncertainty")[-1]
    if learner.rule.supervised:
        # A lesson asks for this error as a plain number.
        spread = f"{held_out:.3f}{NO_BREAK}±{NO_BREAK}{uncertainty:.3f}"
    else:
        spread = f"±{NO_BREAK}{significant(uncertainty, 2)}"
    headline.finding = f"{how_well(learner, held_out)} on the rows held out ({spread})"
    headline.addition = f"Training rows give {loss_in_words(learner, getattr(result, f'train_{loss}')[-1])}"
    if theory.times[-1] == learner.end:
        headline.addition += f", the theory {loss_in_words(learner, getattr(theory, loss)[-1])}"
    headline.addition += "."


@dataclass
class TableTraining(Mode):
    """The training on a table that has a fit."""

    source: Source
    fit: Fit
    data: Data | None = None
    """The training of the page's learner. It stays None if it is refused."""
    ranking: Ranking | None = None
    """The ranking of the rules. It stays None if it is refused or not asked for."""

    def _stated(self, kind: type[Task], learner: Dynamics, **changes: Any) -> Task:
        """Return a learner's task on the table, or raise `ScenarioError` if it cannot be run."""
        keys = {"clusters": None, "overlaps": None, "runs": self.view.runs, "seed": self.view.seed}
        task = learner.as_task(kind, keys | {"dataset": self.source.dataset.to_dict()} | changes)
        check_seconds(training_estimate(task, self.fit, len(learner.labels)), PAGE_SECONDS)
        return task

    def _pin(self, pin: Dynamics) -> Scenario:
        """Return a pin as it is shown. It is trained on the table if it has this fit, and is a theory otherwise."""
        with suppress(ScenarioError):
            if is_fitted(pin, self.fit):
                return self._stated(Data, pin, points=_MEASURED_TIMES)
        return pin

    def _add_plots(self) -> None:
        """State the training and the ranking, and add their plots. A plot that is refused stays blank."""
        plots, options = self.screen.plots, self.view.options()
        absent = partial(Plot, scenario=self.scenario, refusal="Not trained")
        plots["prototypes"] = partial(absent, "prototypes", title="The prototypes")
        with self.screen.refusing("Not trained"):
            self.data = self._stated(Data, self.scenario, points=_MEASURED_TIMES)
            pins = {role: self._pin(pin) for role, pin in self.state.pins_by_role.items()}
            plots |= {name: partial(Plot, name, self.data, pins, options) for name in ("curve", "plane")}
            plots["prototypes"] = partial(Plot, "prototypes", self.data, options=options)
        if self.view.rank:
            plots["ranking"] = partial(absent, "ranking", title="Which rule?")
            # The ranking does not depend on a built-in rule or on η, so it stays while the user tries its rules.
            rule = self.scenario.rule.to_dict() if self.scenario.rule.is_own else "lvq1"
            with self.screen.refusing("Not ranked"):
                self.ranking = self._stated(Ranking, self.scenario, rule=rule, eta=0.5)
                plots["ranking"] = partial(Plot, "ranking", self.ranking)

    def arrange(self, cards: Cards) -> None:
        """Make the prototypes a third main plot. A phone or a projector fits two, so images replace the plane."""
        self._add_plots()
        theme, has_images = self.context.theme, self.source.table.image
        cards.spare.append("prototypes")
        cards.special["ranking"] = Slot(None, _ranking_card)
        if self.view.rank:
            cards.main[1] = "ranking"
        elif not theme.compact and theme.scale == 1:
            cards.main.append("prototypes")
        elif has_images and cards.main[1] == "plane":
            cards.main[1] = "prototypes"
        if has_images and "prototypes" in cards.main:
            cards.special["prototypes"] = Slot("images", lambda: controls.plot("prototypes", kind="images"))

    def _show_ranking(self, result: RankingResult) -> None:
        self.screen.say(Importance.FINDING, result.verdict or "Each rule is being trained at several settings.")
        if result.table and not self.view.hide:
            first = result.table[0]
            best, kept = with_setting(self.scenario, self.view.kept, first.rule, first.eta)
            if best != self.scenario:
                self.screen.values["ranking.use"] = True
                self.screen.links["ranking.use"] = Address("/", write_link(self.state.with_scenario(best, kept).link()))

    def show_results(self, headline: Headline) -> None:
        self.screen.drop_messages(below=Importance.WARNING)
        headline.finding, headline.addition = at_the_end(self.theory, name_theory=True), ""
        if self.data:
            result: DataResult = self.context.result(self.data)
            _tell_of_training(result, self.theory, headline)
            importance = Importance.WARNING if result.message else Importance.FINDING
            self.screen.say(importance, " ".join(filter(None, [result.message, result.verdict])))
        if self.ranking:
            self._show_ranking(self.context.result(self.ranking))
        self.screen.values["ranking.close" if self.view.rank else "view.rank"] = True
