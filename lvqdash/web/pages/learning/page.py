"""The learning page: curves that follow the sliders.

The page lays out the controls and the cards. All that it shows in them comes from its modes.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from dash import html

from lvqdash.content.schema import Preset
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Link
from lvqdash.scenario.simulation import DIMENSION, RUNS, SEED, STORED_SET
from lvqdash.tables.dataset import TEST_SHARE
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.page import Edits
from lvqdash.web.framework.revision import Revision
from lvqdash.web.framework.screen import Places, Screen, Slot
from lvqdash.web.pages.learner import LearnerPage, LearnerState
from lvqdash.web.pages.learning.drawing import Drawing, has_drawing, search_button
from lvqdash.web.pages.learning.opened_point import AtOpenedPoint
from lvqdash.web.pages.learning.simulated import Simulated, offer_button
from lvqdash.web.pages.learning.single_run import RUN_DIMENSION, OneRun, SingleExamples, SingleRun
from lvqdash.web.pages.learning.tables.data_source import DataSource, WaitingTable
from lvqdash.web.pages.learning.tables.panel import source_picker, table_dialog
from lvqdash.web.pages.learning.tables.source import are_alike, source_of
from lvqdash.web.pages.learning.tables.training import TableTraining, rank_button
from lvqdash.web.pages.learning.theory import Theory
from lvqdash.web.pages.learning.view import MAIN_TITLES, TABS, LearningView
from lvqdash.web.pages.mode import Cards, Headline, Mode
from lvqdash.web.panels.formulas import rule_in_formulas
from lvqdash.web.panels.learner import learner_panel
from lvqdash.web.panels.pins import show_pins
from lvqdash.web.panels.simulation import simulate_controls
from lvqdash.web.panels.steps import OtherPage

_MODES: tuple[type[Mode], ...] = (DataSource, Drawing, AtOpenedPoint, Simulated, SingleRun, Theory)
"""The modes whose static methods the page calls. `DataSource` is first, since the others need its fitted clusters."""


def _modes_of(state: LearnerState, context: Context, screen: Screen) -> list[Mode]:
    """Return the modes that are on, in the order in which they build on each other."""
    shared = state, context, screen
    modes: list[Mode] = [Theory(*shared)]
    if has_drawing(state.scenario):
        modes.append(Drawing(*shared))
    if state.view.point:
        modes.append(AtOpenedPoint(*shared))
    source = source_of(state.view, context)
    if source is None:
        modes.append(Simulated(*shared))
    elif not source.fit or state.view.awaits_check:
        modes.append(WaitingTable(*shared, is_usable=source.fit is not None))
    elif not state.view.search:
        modes.append(TableTraining(*shared, source, source.fit))
    return [*modes, DataSource(*shared, source), OneRun(*shared), SingleExamples(*shared)]


def _show_cards(state: LearnerState, cards: Cards, context: Context, screen: Screen) -> None:
    """Fill the slots `main` and `details` with the cards, and draw the plots that are in view."""
    rule, further = state.scenario.rule, cards.further(state.view.tab)
    screen.slots["main"] = cards.slot(cards.main)
    if state.view.tab == "rule":
        details = Slot([rule.title, rule.normalised], lambda: rule_in_formulas(rule))
    else:
        details = cards.slot(further)
    screen.slots["details"] = Slot(details.shape, lambda: controls.cards(details.build()))
    screen.figures = context.figures(screen.plots, [*cards.main, *further])


def _main_tabs() -> html.Div:
    """Return the tabs that choose the main plots. Their wrapper tells them from a study's, for the style sheets."""
    key, name = "view.main", "Main plots"
    marks = controls.attributes(data_control=key, data_name=name)
    return html.Div(controls.tabs(key, name, MAIN_TITLES), className="main-tabs", **marks)


def _player() -> html.Div:
    def step(name: str, label: str, key: str) -> html.Button:
        marks = controls.attributes(aria_label=label, aria_keyshortcuts=key)
        return html.Button(id=name, className="icon step for-steps", title=label, **marks)

    transport = html.Div([
        step("step-back", "Previous example", "ArrowLeft"),
        controls.plain_button(id="play", className="icon primary", aria_label="Play"),
        step("step-forward", "Next example", "ArrowRight"),
        controls.plain_button("Fast", id="fast", className="quiet for-steps", aria_pressed="false"),
    ], className="transport")  # fmt: skip
    scrub = controls.Input(type="range", id="scrub", min=0, max=1000, aria_label="Time shown")
    readout = html.Output(id="readout", **controls.attributes(aria_live="off"))
    return html.Div([transport, scrub, readout], className="player", **controls.attributes(data_control="player"))


class LearningPage(LearnerPage[LearningView]):
    """The page that shows one learner over time, in the modes that its view asks for."""

    name, path, title = "learning", "/", "Learning"
    view_type = LearningView
    other_page = OtherPage(
        "Study it →", "Takes your rule to the studies, beside the built-in ones.", "/studies", {"study": "rules"}
    )

    def frame(self, presets: html.Div, slot: Places) -> list[Any]:
        sliders = {"N": DIMENSION, "runs": RUNS, "seed": SEED, "training_set": STORED_SET}
        sliders["dataset.test_share"] = TEST_SHARE
        help_text = "Train prototypes on random examples, beside the theory."
        simulation = simulate_controls(help_text, sliders, controls.text("training-title"))
        tools = [_player(), offer_button(), rank_button(), search_button(), controls.button("pin.add", "Pin this run")]
        columns = controls.two_columns(
            panel=learner_panel(presets, slot, simulation, source=source_picker()),
            main=[slot("main")],
            under=[
                controls.slider("view.dimension", RUN_DIMENSION),
                html.Div(tools, className="toolbar"),
                slot("pins"),
            ],
            details=[controls.tabs("view.tab", "Further plots", TABS), slot("details")],
            above=_main_tabs(),
        )
        return [*columns, table_dialog(slot)]

    def show(self, state: LearnerState, context: Context) -> Screen:
        for kind in _MODES:
            state = kind.state_shown(state, context)
        screen, cards = Screen(), Cards()
        modes = _modes_of(state, context, screen)
        self.show_panel(state, screen)
        self.show_preset(state, context, screen)
        show_pins(state, context.theme, screen, beside_runs=state.view.simulate and Simulated in map(type, modes))
        for mode in modes:
            mode.show_controls()
        modes = [mode for mode in modes if mode.stands_alone] or modes
        for mode in modes:
            mode.arrange(cards)
        _show_cards(state, cards, context, screen)
        headline = Headline()
        for mode in modes:
            mode.show_results(headline)
        screen.headline = str(headline)
        return screen

    def link_for(self, scenario: Scenario) -> Link | None:
        return None if scenario.sweep else next(filter(None, (kind.link_for(scenario) for kind in _MODES)), None)

    def is_preset(self, state: LearnerState, preset: Preset) -> bool:
        """Compare all but the clusters if the preset names a table, since its clusters are only a stand-in."""
        if state.view.source == "model":
            return "source" not in preset.view and super().is_preset(state, preset)
        return preset.view.get("source") == state.view.source and are_alike(state, self.read(preset.as_link()))

    def revised(self, state: LearnerState, edits: Edits, context: Context) -> Revision[Dynamics, LearningView]:
        for kind in _MODES:
            state = kind.before_edits(state, edits, context)
        revision = super().revised(state, edits, context)
        for kind in _MODES:
            revision.state = kind.after_all_edits(state, revision.state, context)
        return revision

    def edit(self, state: LearnerState, key: str, value: Any, context: Context) -> LearnerState:
        for kind in _MODES:
            if edited := kind.edit(state, key, value, context):
                return edited
        return super().edit(state, key, value, context)

    def changed(self, state: LearnerState, changes: Mapping[str, Any], context: Context) -> LearnerState:
        *_, key = changes
        after = super().changed(state, changes, context)
        for kind in _MODES:
            after = kind.after_edit(state, after, key, context)
        return after

    def side_effects(self, before: LearnerState, after: LearnerState, key: str) -> Iterator[str]:
        yield from super().side_effects(before, after, key)
        for kind in _MODES:
            yield from kind.side_effects(before, after, key)
