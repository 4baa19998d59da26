"""The Gaussian clusters that stand for the rows: their theory, and the way to the other pages."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from dash import html

from lvqdash.kernels import MOST_PROTOTYPES
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.on_rows import clusters_in
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.links import Address, Link, write_link
from lvqdash.schema.errors import ScenarioError
from lvqdash.solvers.data.setup import Setup
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Importance, Screen, Slot
from lvqdash.web.pages.mode import Cards, Headline, PageMode
from lvqdash.web.pages.playground.table_panel import missing_card
from lvqdash.web.pages.spacing import short
from lvqdash.web.pages.studies.stored_sets import StoredTraining, on_equilibrium, show_pointers
from lvqdash.web.panels.curve import LOG_TIME, at_the_end
from lvqdash.web.panels.data import plane_picker, show_plane
from lvqdash.web.panels.theory_plots import theory_plots

_PAGES = {"/": "Learning", "/studies": "Studies", "/equilibrium": "Equilibrium"}
_SAMPLE_DIMENSION = 100
_NO_TABLE = "Drop a CSV, TSV or xlsx file here, with a row for each example. A column of labels is optional."
_ONLY_THE_MODEL = (
    "This link carries only the model, and not its table. The rows stayed in their owner's browser; "
    "drop the file here to train on them."
)
_NO_ROWS = "This link does not carry its table. The rows stayed in their owner's browser; drop the file here."
_MATRIX_NEEDS_ROWS = "The theory of a learned matrix needs them too."


def onward_buttons() -> html.Div:
    """Return the buttons that take the model to the other pages."""
    help_text = "Opens the Gaussian clusters that stand for these data, with up to five prototypes."
    buttons = [controls.button(f"fitted.{title.lower()}", title, title=help_text) for title in _PAGES.values()]
    parts: list[Any] = [
        "Take the fitted model to",
        html.Div(buttons, className="row"),
        controls.text("onward", "facts"),
    ]
    marks = controls.attributes(data_control="fitted", data_name="Take the fitted model along")
    return html.Div(parts, className="fitted-model online", **marks)


def _nearest_learner(timed: Data, model: Fields, K: int) -> Dynamics:
    """Return the learner on the model's clusters that is most like this one, among those that the theory covers."""
    classes, rule = len(clusters_in(model).classes), timed.rule
    changes: Fields = {"K": min(max(K, 2), MOST_PROTOTYPES), "init": {}}
    if rule.normalised:
        changes["metric_rate"] = 0
    if rule.is_map:
        changes["rule"] = {"name": "ng", "lambda": rule.to_dict()["lambda"]}
    elif rule.supervised and not 2 <= classes <= changes["K"]:
        changes |= {"rule": "vq", "eta": timed.eta or timed.fastest_rate, "metric_rate": 0}
    return timed.on_clusters(Dynamics, model | changes)


@lru_cache(maxsize=8)
def _addresses(learner: Dynamics) -> dict[str, Address]:
    """Return the address of a learner on each of the other pages, by the key of its button."""
    link = write_link(Link(learner.brief()))
    return {
        f"fitted.{title.lower()}": on_equilibrium(learner) if path == "/equilibrium" else Address(path, link)
        for path, title in _PAGES.items()
    }


def _offer(learner: Dynamics, given: Data, screen: Screen) -> None:
    """Show the buttons that take a learner along, and say what differs there from the scenario that is `given`."""
    screen.links |= _addresses(learner)
    screen.values["fitted"] = True
    changes = []
    if learner.rule.name != given.rule.name:
        changes.append(f"There {learner.rule.title} stands in for {given.rule.title}.")
    if given.metric_rate:
        instead = "each group of features has one relevance" if learner.learns_relevances else "no metric is learned"
        changes.append(f"There is no matrix there: {instead}.")
    if learner.features:
        changes.append("Equilibrium makes the clusters round.")
    if changes:
        screen.texts["onward"] = " ".join(changes)


def _learner_of(setup: Setup[Data]) -> Dynamics | None:
    """Return the scenario's own learner on the model, if the theory covers that. It does not cover a matrix."""
    return setup.on_model(Dynamics) if setup.learner and setup.rule.has_theory and not setup.has_matrix else None


@dataclass
class FittedModel(PageMode[Data]):
    """The theory's own plots for rows that have a model, and the links that take the model along."""

    setup: Setup[Data]
    pins: Mapping[str, Setup[Data]]

    def arrange(self, cards: Cards) -> None:
        setup = self.setup
        learner = _learner_of(setup)
        if setup.model:
            with suppress(ScenarioError):
                onward = learner or _nearest_learner(setup.timed, setup.model, setup.K)
                _offer(onward, self.scenario, self.screen)
                if self.scenario.is_on_clusters:
                    size = short(len(setup.fit.train.xi) / setup.fit.N, 3)
                    show_pointers("playground", StoredTraining(onward, size, setup.fit.N), self.screen)
        if learner is None:
            return
        # Lessons and iframes can ask for these plots, even for those without a place.
        plots = theory_plots(learner, cache(self._pinned), self.view.options(), _SAMPLE_DIMENSION, self.scenario.seed)
        if setup.place == "origin":
            show_plane(learner, self.view, self.screen)
        else:
            del plots["plane"]
        self.screen.plots |= {name: plot for name, plot in plots.items() if name not in self.screen.plots}
        if not setup.why_no_theory:
            # The plane of a table outlines its clusters already.
            shapes = ["ellipses"] if learner.features and setup.has_own_model else []
            cards.tabs["theory"] = ["plane", *shapes, "R", "Q"]
            cards.add_tool("plane", plane_picker(learner, brief=self.context.theme.compact))

    def _pinned(self) -> dict[str, Dynamics]:
        return {role: learner for role, pin in self.pins.items() if (learner := _learner_of(pin))}


class MissingTable(PageMode[Data]):
    """What is shown in place of the user's table while this browser lacks it: the theory of its model, if any."""

    learner: Dynamics | None = None

    def _on_model(self, scenario: Data) -> Dynamics | None:
        """Return a scenario's learner on the model that the link carries, if the theory covers it."""
        model = self.view.model
        if not model or not self.view.table or scenario.init.at not in (None, "origin"):
            return None
        if scenario.metric_rate or (scenario.epochs and not model.epoch):
            return None
        try:
            count = {} if scenario.count else {"K": len(clusters_in(model.as_fields()).classes)}
            return scenario.in_alpha(model.epoch or 1).on_clusters(Dynamics, model.as_fields() | count)
        except ScenarioError:
            return None

    def arrange(self, cards: Cards) -> None:
        self.learner = learner = self._on_model(self.scenario)
        if learner is None:
            cards.main = ["missing"]
            cards.special["missing"] = Slot(None, missing_card)
            return
        own = {role: pin for role, pin in self.state.pins_by_role.items() if pin.dataset == self.scenario.dataset}
        pins = {role: found for role, pin in own.items() if (found := self._on_model(pin))}
        options = self.view.options()
        self.screen.plots |= theory_plots(learner, lambda: pins, options, _SAMPLE_DIMENSION, self.scenario.seed)
        # Two centres lie on a line, across which only the plane of the ellipses shows anything.
        plane = "ellipses" if learner.features and len(learner.clusters) == 2 else "plane"
        cards.main, cards.tabs["theory"] = [plane, "curve"], ["R", "Q"]
        cards.add_tool("curve", LOG_TIME)
        self.screen.values |= {"K": len(learner.labels), "init.at": "origin"}
        _offer(learner, self.scenario, self.screen)

    def show_results(self, headline: Headline) -> None:
        if self.learner:
            headline.finding = at_the_end(self.context.result(self.learner), name_theory=True)
            self.screen.say(Importance.REFUSAL, _ONLY_THE_MODEL)
        else:
            headline.finding = "waits for your table"
            for_matrix = f" {_MATRIX_NEEDS_ROWS}" if self.scenario.metric_rate and self.view.model else ""
            self.screen.say(Importance.REFUSAL, _NO_ROWS + for_matrix if self.view.table else _NO_TABLE)
