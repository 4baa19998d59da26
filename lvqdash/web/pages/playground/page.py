"""The playground: prototypes that are trained on actual points.

The page lays out the controls and the cards, and hands each edit to its module. All that it shows in the cards comes
from its modes.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dash import html

from lvqdash.rules.steps import Steps
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import Data, Ranking
from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.edits import on_rows
from lvqdash.scenario.links import Link
from lvqdash.scenario.moved import single_examples
from lvqdash.scenario.simulation import Walkthrough
from lvqdash.schema.errors import ScenarioError
from lvqdash.solvers.data.setup import Setup, model_of
from lvqdash.tables.fit import Fit
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.page import Edits
from lvqdash.web.framework.revision import Revision
from lvqdash.web.framework.scenario_page import ScenarioPage
from lvqdash.web.framework.screen import Places, Screen, Slot
from lvqdash.web.pages.clusters import ClustersPage
from lvqdash.web.pages.learner import kept_anew
from lvqdash.web.pages.mode import Cards, Headline, PageMode
from lvqdash.web.pages.playground import painting, table_edits
from lvqdash.web.pages.playground.comparing import Comparing
from lvqdash.web.pages.playground.fitted_model import FittedModel, MissingTable
from lvqdash.web.pages.playground.learned_metric import LearnedMetric, matrix_in_formulas
from lvqdash.web.pages.playground.notes import notes_on
from lvqdash.web.pages.playground.panel import panel, show_panel
from lvqdash.web.pages.playground.source import (
    Source,
    put_aside,
    source_of,
    suited,
    with_clusters_of,
    with_fitted_model,
    with_source,
)
from lvqdash.web.pages.playground.start import with_dragged_start
from lvqdash.web.pages.playground.table_panel import table_dialog
from lvqdash.web.pages.playground.training import Training, checked, measured
from lvqdash.web.pages.playground.untrained import Untrained, WaitingTable
from lvqdash.web.pages.playground.view import BESIDE, TABS, PlaygroundState, PlaygroundView
from lvqdash.web.panels.formulas import rule_in_formulas
from lvqdash.web.panels.pins import show_pins
from lvqdash.web.panels.player import player

_NEED_THE_ROWS = ("K", "rule.name", "rule.restore", "rule.rows")
"""The keys of the learner's edits that look at the classes."""
_CHANGE_THE_ROWS = ("dataset.", "clusters.add", "clusters.remove", "features.")
"""The beginnings of the keys whose edits can change the classes or the columns."""


def _trainable_pins(state: PlaygroundState, context: Context) -> dict[str, Setup[Data]]:
    """Return the pins that can be trained, each put on its own rows."""
    found = {}
    for role, pin in state.pins_by_role.items():
        fit = source_of(replace(state, scenario=pin), context).fit
        if fit and not (pin.dataset.is_own and state.view.unchecked):
            with suppress(ScenarioError):
                found[role] = checked(measured(pin), fit)
    return found


def _modes_of(state: PlaygroundState, source: Source, context: Context, screen: Screen) -> list[PageMode[Data]]:
    """Return the modes that are on, in the order in which they build on each other."""
    shared, dataset, (table, fit, problem) = (state, context, screen), state.scenario.dataset, source
    if problem and dataset.is_made:
        return [Untrained(*shared, None, problem)]
    if table is None:
        return [MissingTable(*shared)]
    if fit is None or (dataset.is_own and state.view.unchecked):
        return [WaitingTable(*shared, is_usable=fit is not None)]
    try:
        setup = checked(measured(state.scenario), fit)
    except ScenarioError as error:
        return [Untrained(*shared, fit, error)]
    pins = _trainable_pins(state, context)
    training = Training(*shared, setup, pins, has_images=table.image is not None)
    metric = [LearnedMetric(*shared, setup, pins)] if setup.has_matrix else []
    return [training, *metric, Comparing(*shared, setup, table), FittedModel(*shared, setup, pins)]


def _show_tabs(key: str, name: str, titles: Mapping[str, str], chosen: str, screen: Screen) -> None:
    """Fill the slot that is named after a key of the view with tabs, of which there may be none."""
    screen.slots[key] = Slot(list(titles), lambda: controls.tabs(f"view.{key}", name, titles) if titles else None)
    if titles:
        screen.values[f"view.{key}"] = chosen


def _formulas(scenario: Data, fit: Fit | None, has_theory: bool) -> Slot:
    """Return the cards about the rule, and about the theory if there is one."""
    rule = scenario.rule
    if scenario.metric_rate:
        return Slot([rule.title, rule.normalised, "matrix"], lambda: matrix_in_formulas(rule))
    model = model_of(scenario, fit) if fit and has_theory else None
    has_groups = bool(model and model.get("features"))
    shape = [rule.title, rule.normalised, has_theory, has_groups]
    return Slot(shape, lambda: rule_in_formulas(rule, has_groups)[: 2 if has_theory else 1])


def _show_cards(state: PlaygroundState, fit: Fit | None, cards: Cards, context: Context, screen: Screen) -> None:
    """Fill the slots of the tabs and the cards, and draw the plots that are in view. No tab is empty."""
    view = state.view
    second = [name for name in BESIDE if name in screen.plots] if "points" in screen.plots else []
    chosen = view.beside if view.beside in second else "curve"
    _show_tabs("beside", "Second plot", {name: BESIDE[name] for name in second}, chosen, screen)
    tabs = {name: title for name, title in TABS.items() if cards.tabs.get(name) or name == "rule"}
    tab = view.tab if view.tab in tabs else next(iter(tabs))
    _show_tabs("tab", "Further plots", tabs, tab, screen)
    further = cards.further(tab)
    details = _formulas(state.scenario, fit, "theory" in tabs) if tab == "rule" else cards.slot(further)
    screen.slots["main"] = cards.slot(cards.main)
    screen.slots["details"] = Slot(details.shape, lambda: controls.cards(details.build()))
    reserve = [name for name in cards.reserve if name not in further]
    screen.slots["reserve"] = cards.slot(reserve)
    drawn = [name for name in (*cards.main, *further, *reserve) if name in screen.plots]
    screen.figures = context.figures(screen.plots, drawn)


def _with_learner(state: PlaygroundState, key: str, value: Any, context: Context) -> PlaygroundState:
    """Return the state after an edit in `_NEED_THE_ROWS`. A start by R and Q that it would drop becomes points."""
    fit = source_of(state, context).fit
    scenario, kept = on_rows.edited(state.scenario, state.view.kept, key, value, fit)
    if state.scenario.init.is_spelt_out and not scenario.init.is_spelt_out:
        with suppress(ScenarioError):
            placed = with_dragged_start(state, context).scenario
            scenario, kept = on_rows.edited(placed, state.view.kept, key, value, fit)
    return state.with_scenario(scenario, kept)


def _with_metric(before: PlaygroundState, after: PlaygroundState, key: str, context: Context) -> PlaygroundState:
    """Return the state `after` an edit, with a metric only where it can be learned. Switching it on opens its tab."""
    if not after.scenario.metric_rate:
        return after
    fit = source_of(after, context).fit
    after = after.with_scenario(*on_rows.with_metric_if_possible(after.scenario, after.view.kept, fit))
    is_switched_on = key == "metric_rate" and after.scenario.metric_rate and not before.scenario.metric_rate
    return after.with_view_fields(tab="metric") if is_switched_on else after


class PlaygroundPage(ClustersPage[Data, PlaygroundView]):
    """The page that trains one learner on points that can be seen: shapes, painted ones, or the rows of a table."""

    name, path, title = "playground", "/playground", "Playground"
    scenario_type, view_type = Data, PlaygroundView
    edits = on_rows

    def frame(self, presets: html.Div, slot: Places) -> list[Any]:
        tools = [player(stepping=True), controls.button("pin.add", "Pin this run")]
        marks = controls.attributes(data_control="view.beside", data_name="Second plot")
        columns = controls.two_columns(
            panel=panel(presets, slot),
            main=[slot("main")],
            under=[html.Div(tools, className="toolbar"), slot("pins")],
            details=[slot("tab"), slot("details"), slot("reserve")],
            above=html.Div(slot("beside"), className="main-tabs", **marks),
        )
        return [*columns, table_dialog(slot)]

    def show(self, state: PlaygroundState, context: Context) -> Screen:
        screen, cards, source = Screen(), Cards(), source_of(state, context)
        show_panel(state, source, context, screen)
        self.show_preset(state, context, screen)
        show_pins(state, context.theme, screen, beside_runs=False)
        screen.show_view(state.view, "log_time")
        modes = _modes_of(state, source, context, screen)
        for mode in modes:
            mode.show_controls()
            mode.arrange(cards)
        _show_cards(state, source.fit, cards, context, screen)
        headline = Headline(state.scenario.rule.title)
        for mode in modes:
            mode.show_results(headline)
        screen.headline = str(headline)
        return screen

    def link_for(self, scenario: Scenario) -> Link | None:
        if isinstance(scenario, Walkthrough) and scenario.N == 2 and not (scenario.sweep or scenario.metric_rate):
            return Link(single_examples(scenario, scenario.seed).to_dict(), {"beside": "kmeans"})
        if scenario.sweep or not isinstance(scenario, (Data, Ranking)):
            return None
        view = {"beside": "ranking"} if isinstance(scenario, Ranking) else {}
        if scenario.metric_rate:
            view["tab"] = "metric"
        return Link(self.admit(scenario.as_task(Data)).to_dict(), view)

    def admit(self, scenario: Data) -> Data:
        """Leave out a sweep, the list of each run, and the times, since the page chooses when it measures."""
        if scenario.each_run:
            scenario = scenario.as_task(Data, {"each_run": False})
        if scenario.times:
            return scenario.as_task(Data, {"alpha_max": max(scenario.end, TRAINING_TIME.limits[0]), "points": None})
        return scenario.as_task(Data, {"points": None}) if scenario.sweep or scenario.points else scenario

    def main_slider(self, state: PlaygroundState) -> str:
        return "eta"

    def begun_anew(
        self, state: PlaygroundState, fresh: PlaygroundState, given: Sequence[PlaygroundState]
    ) -> PlaygroundState:
        """Put the user's data and drawing aside in the fresh state, from where they can come back."""
        scenario, view, aside = state.scenario, state.view, put_aside(state)
        if any(scenario.dataset.points == each.scenario.dataset.points for each in given):
            aside["painted"] = view.painted
        if any(scenario.clusters == each.scenario.clusters for each in given):
            aside["model"] = view.model
        if fresh.scenario.dataset.is_own:
            aside |= {"chosen": None, "model": fresh.view.model, "table": view.table or fresh.view.table}
        kept = kept_anew(state, fresh, given)
        return super().begun_anew(state, fresh, given).with_view_fields(kept=kept, **aside)

    def revised(self, state: PlaygroundState, edits: Edits, context: Context) -> Revision[Data, PlaygroundView]:
        revision = super().revised(state, edits, context)
        revision.state = with_fitted_model(revision.state, context)
        return revision

    def edit(self, state: PlaygroundState, key: str, value: Any, context: Context) -> PlaygroundState:
        return _with_metric(state, self._edited(state, key, value, context), key, context)

    def _edited(self, state: PlaygroundState, key: str, value: Any, context: Context) -> PlaygroundState:
        if key == "source":
            return with_source(state, value, context)
        if key == "data":
            return with_clusters_of(state, value, context)
        if key in painting.PAINT_KEYS:
            return painting.edited(state, key, value, context)
        if table_edits.OF_THE_TABLE.fullmatch(key):
            return table_edits.edited(state, key, value, context)
        if key.startswith("start."):
            return with_dragged_start(state, context, key.removeprefix("start."), value)
        if (key, value) == ("init.at", "points"):
            return with_dragged_start(state, context)
        if key in _NEED_THE_ROWS:
            after = _with_learner(state, key, value, context)
            is_newly_drawn = isinstance(after.scenario.rule, Steps) and after.scenario.rule != state.scenario.rule
            return after.with_view_fields(beside="editor") if is_newly_drawn else after
        after = super().edit(state, key, value, context)
        if key.startswith(_CHANGE_THE_ROWS) or (key.startswith("clusters.") and key.endswith(".label")):
            return suited(after, source_of(state, context).fit, context)
        return after

    def edit_scenario(self, state: PlaygroundState, key: str, value: Any) -> PlaygroundState:
        return state.with_scenario(*on_rows.edited(state.scenario, state.view.kept, key, value, None))

    def side_effects(self, before: PlaygroundState, after: PlaygroundState, key: str) -> Iterator[str]:
        if before.scenario.is_on_clusters and after.scenario.is_on_clusters:
            yield from super().side_effects(before, after, key)
        else:
            yield from ScenarioPage.side_effects(self, before, after, key)
        yield from notes_on(before, after, key)
