"""The learning page: curves that follow the sliders.

The page lays out the controls and the cards. All that it shows in them comes from its modes.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from dash import html

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Link
from lvqdash.scenario.simulation import DIMENSION, RUNS, SEED, STORED_SET
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.page import Edits
from lvqdash.web.framework.revision import Revision
from lvqdash.web.framework.screen import Places, Screen, Slot
from lvqdash.web.pages.learner import LearnerPage, LearnerState
from lvqdash.web.pages.learning.drawing import Drawing, has_drawing, search_button
from lvqdash.web.pages.learning.features import Features, has_features
from lvqdash.web.pages.learning.opened_point import AtOpenedPoint
from lvqdash.web.pages.learning.simulated import Simulated, offer_button
from lvqdash.web.pages.learning.single_run import RUN_DIMENSION, OneRun
from lvqdash.web.pages.learning.theory import Theory
from lvqdash.web.pages.learning.view import MAIN_TITLES, TABS, LearningView
from lvqdash.web.pages.mode import Cards, Headline, Mode
from lvqdash.web.pages.studies.stored_sets import pointers
from lvqdash.web.panels.formulas import rule_in_formulas
from lvqdash.web.panels.learner import learner_panel
from lvqdash.web.panels.pins import show_pins
from lvqdash.web.panels.player import player
from lvqdash.web.panels.simulation import simulate_controls
from lvqdash.web.panels.steps import OtherPage

_MODES: tuple[type[Mode], ...] = (Drawing, AtOpenedPoint, Simulated, OneRun, Theory)
"""The modes whose static methods the page calls."""


def _modes_of(state: LearnerState, context: Context, screen: Screen) -> list[Mode]:
    """Return the modes that are on, in the order in which they build on each other."""
    shared = state, context, screen
    modes: list[Mode] = [Theory(*shared)]
    if has_features(state):
        modes.append(Features(*shared))
    if has_drawing(state.scenario):
        modes.append(Drawing(*shared))
    if state.view.point:
        modes.append(AtOpenedPoint(*shared))
    return [*modes, Simulated(*shared), OneRun(*shared)]


def _show_cards(state: LearnerState, cards: Cards, context: Context, screen: Screen) -> None:
    """Fill the slots `main` and `details` with the cards, and draw the plots that are in view."""
    rule, further = state.scenario.rule, cards.further(state.view.tab)
    screen.slots["main"] = cards.slot(cards.main)
    if state.view.tab == "rule":
        in_use = has_features(state), state.scenario.learns_relevances
        details = Slot([rule.title, rule.normalised, in_use], lambda: rule_in_formulas(rule, *in_use))
    else:
        details = cards.slot(further)
    screen.slots["details"] = Slot(details.shape, lambda: controls.cards(details.build()))
    screen.figures = context.figures(screen.plots, [*cards.main, *further])


def _main_tabs() -> html.Div:
    """Return the tabs that choose the main plots. Their wrapper tells them from a study's, for the style sheets."""
    key, name = "view.main", "Main plots"
    marks = controls.attributes(data_control=key, data_name=name)
    return html.Div(controls.tabs(key, name, MAIN_TITLES), className="main-tabs", **marks)


def _to_playground() -> html.P:
    """Return the sentence that says where actual points are learnt from."""
    marks = controls.attributes(data_page="/playground")
    anchor = html.A("Playground", href=controls.address("/playground"), **marks)
    return html.P(["For actual points, painted or from a table, go to the ", anchor, "."], className="facts online")


class LearningPage(LearnerPage[LearningView]):
    """The page that shows one learner over time, in the modes that its view asks for."""

    name, path, title = "learning", "/", "Learning"
    view_type = LearningView
    other_page = OtherPage(
        "Study it →", "Takes your rule to the studies, beside the built-in ones.", "/studies", {"study": "rules"}
    )

    def frame(self, presets: html.Div, slot: Places) -> list[Any]:
        sliders = {"N": DIMENSION, "runs": RUNS, "seed": SEED, "training_set": STORED_SET}
        help_text = "Train prototypes on random examples, beside the theory."
        simulation = simulate_controls(help_text, sliders)
        tools = [player(stepping=False), offer_button(), search_button(), controls.button("pin.add", "Pin this run")]
        return controls.two_columns(
            panel=learner_panel(presets, slot, simulation, pointers(), _to_playground()),
            main=[slot("main")],
            under=[
                controls.slider("view.dimension", RUN_DIMENSION),
                html.Div(tools, className="toolbar"),
                slot("pins"),
            ],
            details=[controls.tabs("view.tab", "Further plots", TABS), slot("details")],
            above=_main_tabs(),
        )

    def show(self, state: LearnerState, context: Context) -> Screen:
        for kind in _MODES:
            state = kind.state_shown(state, context)
        screen, cards = Screen(), Cards()
        modes = _modes_of(state, context, screen)
        self.show_panel(state, screen)
        self.show_preset(state, context, screen)
        show_pins(state, context.theme, screen, beside_runs=state.view.simulate)
        for mode in modes:
            mode.show_controls()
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
