"""The modes that let the user choose the data, and that keep the page's clusters fitted to a table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import OnTable, Ranking
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.dataset import completed, is_fitted, on_fit
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.learner import ALTERING
from lvqdash.scenario.links import Link
from lvqdash.tables.built_in import built_in_table
from lvqdash.tables.fit import fit_to
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.page import Edits
from lvqdash.web.framework.scenario_page import BEGIN_ANEW
from lvqdash.web.framework.screen import Importance, Slot
from lvqdash.web.pages.learner import LearnerState, shown_learner
from lvqdash.web.pages.learning.tables.panel import show_source, waiting_card
from lvqdash.web.pages.learning.tables.source import Source, edited, is_of_the_table, refitted, source_of, with_source
from lvqdash.web.pages.mode import Headline, Mode

_NO_TABLE = "Drop a CSV, TSV or xlsx file here, with a row for each example and a column of labels."
_ONLY_THE_MODEL = (
    "This link carries only the model, and not its table. The rows stayed in their owner's browser; "
    "drop the file here to train on them."
)


@dataclass
class WaitingTable(Mode):
    """A card that says what a table needs, while it cannot be used or its owner has not checked it.

    No curve is shown, since it would be taken for the table's.
    """

    is_usable: bool
    stands_alone = True

    def show_results(self, headline: Headline) -> None:
        headline.subject, headline.finding = "The table", "waits for you to choose its columns and classes"
        self.screen.slots["main"] = Slot(["waiting", self.is_usable], lambda: waiting_card(self.is_usable))
        self.screen.slots["details"] = Slot()


@dataclass
class DataSource(Mode):
    """The menu of the data, and the controls of the table that is at hand, if there is one. It is always on."""

    source: Source | None

    def show_controls(self) -> None:
        show_source(self.view, self.source, self.context.in_view.get("preview", False), self.screen)
        if self.source:
            self.screen.texts["training-title"] = "Real training"
            self.screen.show_view(self.view, "runs", "seed")

    def show_results(self, headline: Headline) -> None:
        if self.source:
            self.name_theory_in_player()
        elif self.view.source == "own":
            self.screen.say(Importance.REFUSAL, _ONLY_THE_MODEL if self.view.table else _NO_TABLE)

    @staticmethod
    def link_for(scenario: Scenario) -> Link | None:
        """Give the user's own table a stand-in for its clusters, with the right labels, until the page fits them."""
        if not isinstance(scenario, OnTable):
            return None
        name = scenario.dataset.name
        if name:
            table = built_in_table(name)
            learner = scenario.learner(fit_to(table, completed(table, scenario.dataset), scenario.seed), Dynamics)
        else:
            labels = list(dict.fromkeys(scenario.prototypes or ()))
            labels = labels if len(labels) > 1 else [1, 2]
            clusters = [{"p": 1 / len(labels), "label": label} for label in labels]
            init = scenario.init.to_dict() | {"R": None, "Q": None}
            learner = scenario.as_task(Dynamics, {"clusters": clusters, "init": init})
        view: dict[str, Any] = {"source": name or "own", "dataset": scenario.dataset.to_dict() | {"name": None}}
        view |= {"runs": scenario.runs, "seed": scenario.seed, "rank": isinstance(scenario, Ranking)}
        return Link(shown_learner(learner).to_dict(), view)

    @staticmethod
    def before_edits(state: LearnerState, edits: Edits, context: Context) -> LearnerState:
        """Put a link's state on the table's fit. A link may hold an older fit, and the pins that shared it follow."""
        source = source_of(state.view, context)
        if not source or not source.fit or is_fitted(state.scenario, source.fit):
            return state
        held = state.scenario.clusters, state.scenario.overlaps
        pins = {
            number: on_fit(pin, Kept(), source.fit)[0] if (pin.clusters, pin.overlaps) == held else pin
            for number, pin in state.pins.items()
        }
        return replace(refitted(state, context), pins=pins)

    @staticmethod
    def edit(state: LearnerState, key: str, value: Any, context: Context) -> LearnerState | None:
        return edited(state, key, value, context) if is_of_the_table(key) else None

    @staticmethod
    def after_edit(before: LearnerState, after: LearnerState, key: str, context: Context) -> LearnerState:
        """Keep the user's table at hand through a preset, and leave a table once the clusters are not its fit."""
        if key in BEGIN_ANEW:
            chosen = None if after.view.source == "own" else with_source(before, "model").view.chosen
            after = after.with_view_fields(table=before.view.table, chosen=chosen, unchecked=before.view.unchecked)
            return refitted(after, context)
        of_data = attrgetter("clusters", "overlaps", *ALTERING)
        if of_data(before.scenario) == of_data(after.scenario) or is_of_the_table(key):
            return after
        return with_source(after, "model")

    @staticmethod
    def side_effects(before: LearnerState, after: LearnerState, key: str) -> Iterator[str]:
        if is_of_the_table(key):
            for altered, parameter in ALTERING.items():
                if getattr(before.scenario, altered) != getattr(after.scenario, altered):
                    yield f"The {parameter.name.lower()} is now 0: a table's rows stay as they are."
        elif before.view.source != after.view.source and key not in BEGIN_ANEW:
            yield "These are no longer the clusters that were fitted to the table, so real training is off."

    @staticmethod
    def state_shown(state: LearnerState, context: Context) -> LearnerState:
        return refitted(state, context)
