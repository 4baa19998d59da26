"""The equilibrium page: free-energy landscapes and phase transitions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from dash import html

from lvqdash.figures.equilibrium.branches import QUANTITY_NAMES, jump_value, transition_name
from lvqdash.figures.equilibrium.listing import TITLE as MINIMA
from lvqdash.figures.equilibrium.states import listed_states, state_name, state_words
from lvqdash.figures.text import format_number
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.edits import equilibrium as edits
from lvqdash.scenario.equilibrium import SET_SIZE, TRAINING_BETA, Equilibrium, Landscape, Langevin, StoredSet
from lvqdash.scenario.links import Link
from lvqdash.scenario.simulation import DIMENSION, SEED
from lvqdash.schema.parameters import parameters_of
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.tasks.transitions import FoundTransition
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.scenario_page import Places, ScenarioPage
from lvqdash.web.framework.screen import Screen, Slot
from lvqdash.web.pages.equilibrium.minima_table import show_states
from lvqdash.web.pages.equilibrium.plots import EquilibriumPlots, EquilibriumState
from lvqdash.web.pages.equilibrium.view import HIGH, LOW, NARROWEST, PHASE_AXES, TABS, EquilibriumView
from lvqdash.web.panels.data import show_data, show_plane_picker
from lvqdash.web.panels.formulas import free_energy_in_formulas
from lvqdash.web.panels.pins import show_pins
from lvqdash.web.panels.simulation import simulate_controls

_PARAMETERS = parameters_of(Equilibrium)
_SIMULATION_SLIDERS = {"N": replace(DIMENSION, slider=(20, 400)), "beta": TRAINING_BETA, "seed": SEED}
_PLOTS_OF_TAB = {
    "minima": ["prototypes"],
    "branches": [name for name in QUANTITY_NAMES if name != "R"],
    "profile": ["profile"],
    "phases": ["phases"],
    "theory": [],
}
_OWN_AXIS = "the page draws the phase diagram over its own range; `lvqdash run` computes the file's"


def _summary(result: EquilibriumResult) -> tuple[str, str]:
    scenario, minima, K = result.scenario, result.states[0], len(result.scenario.labels)
    parts = [scenario.cost.title, f"α̃ = {format_number(result.alphas[0], 5)}"]
    if not result.searched:
        return " · ".join([*parts, "finding the minima"]), ""
    if not minima:
        return " · ".join([*parts, "no finite minimum"]), "With so few examples a prototype can only run away."
    lowest = minima[0]
    parts += [f"{len(minima)} minima · lowest: " * (len(minima) > 1) + state_name(lowest, K)]
    caveat = " For K > 3 or many clusters the search is not known to be complete."
    remark = state_words(lowest, K) + caveat * (K > 3 or len(scenario.clusters) > 2)
    return " · ".join([*parts, f"E = {format_number(lowest.quantisation_error)}"]), remark


def _transition_buttons(transitions: Sequence[FoundTransition], zoomed: bool) -> Slot:
    def build() -> html.Div:
        chips = [controls.button("jump", transition_name(t), jump_value(t), title="Look closer") for t in transitions]
        chips += [controls.button("jump", "Whole range")] * zoomed
        return html.Div([html.Span("Transitions" if transitions else ""), *chips], className="chips")

    return Slot([transitions, zoomed], build, holds_results=True)


def _details(state: EquilibriumState, context: Context, screen: Screen) -> Slot:
    tab, K = state.view.tab, len(state.scenario.labels)
    if tab == "theory":
        return Slot(tab, lambda: controls.cards(free_energy_in_formulas()))
    if tab != "minima":
        tools = [controls.tabs("view.against", "Against", PHASE_AXES, "segments")] * (tab == "phases")
        return Slot(tab, lambda: controls.cards(controls.plot(name, *tools) for name in _PLOTS_OF_TAB[tab]))
    result: EquilibriumResult = context.result(EquilibriumPlots(state).with_barriers)
    states, table = listed_states(result), show_states(result, screen)
    screen.values["view.state"] = chosen = min(state.view.state, max(len(states) - 1, 0))
    screen.texts["words"] = state_words(states[chosen], K) if states else ""

    def build() -> html.Div:
        listing = [html.H2(MINIMA), table.build(), html.P(controls.text("words"))]
        exported = controls.attributes(data_export="minima", data_label=MINIMA)
        return controls.cards([html.Section(listing, className="card prose", **exported), controls.plot("prototypes")])

    return Slot([tab, table.shape], build)


class EquilibriumPage(ScenarioPage[Equilibrium, EquilibriumView]):
    name, path, title = "equilibrium", "/equilibrium", "Equilibrium"
    scenario_type, view_type = Equilibrium, EquilibriumView

    def frame(self, presets: html.Div, slot: Places) -> list[Any]:
        reliefs = {"map": "Map", "surface": "3-D"}
        relief = controls.tabs("view.relief", "How the landscape is shown", reliefs, "segments")
        quantity = controls.select(
            "view.quantity", "Show", QUANTITY_NAMES, "The quantity that is followed along the branches."
        )
        ends = (controls.slider(f"view.{key}", end, rescales=True) for key, end in (("low", LOW), ("high", HIGH)))
        return controls.two_columns(
            panel=[
                presets,
                controls.group("Data", slot("data")),
                controls.group("Learner", *(controls.slider(key, _PARAMETERS[key]) for key in ("K", "lambda", "beta"))),
                simulate_controls("Lay Langevin training on stored examples over the branches.", _SIMULATION_SLIDERS),
                controls.more(
                    "More",
                    controls.group("Clusters", slot("plane-picker"), slot("clusters")),
                    controls.group("Range", *ends),
                ),
            ],
            stage=[controls.plot("landscape", relief), controls.plot("branches", quantity)],
            under=[
                html.Div([slot("size"), controls.button("pin.add", "Pin these settings")], className="toolbar"),
                html.Div([slot("chips"), slot("pins")], className="chip-row"),
            ],
            details=[controls.tabs("view.tab", "Further plots", TABS), slot("details")],
        )

    def admit(self, scenario: Equilibrium) -> Equilibrium:
        """The page shows one α̃ at a time."""
        if len(scenario.alphas) == 1 and not scenario.sweep and scenario.barriers is None:
            return scenario
        return scenario.as_task(Equilibrium, {"alphas": scenario.alphas[-1], "barriers": None})

    def main_slider(self, state: EquilibriumState) -> str:
        return "alphas"

    def link_for(self, scenario: Scenario) -> Link | None:
        if not isinstance(scenario, StoredSet):
            return None
        (low, high), faults = scenario.bounds, []
        view: dict[str, Any] = {"low": low, "high": high} if high > NARROWEST**2 * low else {}
        if scenario.sweep:
            (axis, *others), measure = scenario.sweep, scenario.measure or next(iter(scenario.measures), None)
            if others or measure != "transitions" or axis.key not in PHASE_AXES:
                return None
            view, faults = {"tab": "phases", "against": axis.key}, [_OWN_AXIS]
        elif isinstance(scenario, Langevin):
            view |= {"simulate": True, "N": scenario.N, "beta": scenario.training_beta, "seed": scenario.seed}
        elif isinstance(scenario, Landscape) and scenario.plane:
            view |= dict(zip("xy", scenario.plane, strict=True))
        elif scenario.task == "profile":
            view["tab"] = "profile"
        return Link(scenario.as_task(Equilibrium).to_dict(), view, faults=faults)

    def with_data(self, state: EquilibriumState, data: Scenario) -> EquilibriumState:
        return state.with_scenario(*edits.with_data(state.scenario, state.view.kept, data))

    def edit_cells(self, state: EquilibriumState, cells: Mapping[str, Any]) -> EquilibriumState:
        return replace(state, scenario=edits.with_cells(state.scenario, cells))

    def edit_view(self, state: EquilibriumState, key: str, value: Any) -> EquilibriumState:
        """Setting the range ends a zoom, which would hide it."""
        return state.with_view({key: value} | ({"zoom": None} if key in ("low", "high") else {}))

    def side_effects(self, before: EquilibriumState, after: EquilibriumState, key: str) -> list[str]:
        notes, alpha = super().side_effects(before, after, key), after.scenario.alphas[0]
        if (key == "view.low" and alpha < after.view.low) or (key == "view.high" and alpha > after.view.high):
            notes.append(f"The plots still reach to α̃ = {format_number(alpha, 5)}, where its slider stands.")
        return notes

    def edit_scenario(self, state: EquilibriumState, key: str, value: Any) -> EquilibriumState:
        if key == "jump":
            alpha, *zoom = str(value).split(" ")
            state = state.with_view({"zoom": zoom or None})
            return self.edit_scenario(state, "alphas", alpha) if alpha else state
        return state.with_scenario(*edits.edited(state.scenario, state.view.kept, key, value))

    def show(self, state: EquilibriumState, context: Context) -> Screen:
        scenario, view, plots = state.scenario, state.view, EquilibriumPlots(state)
        screen = Screen(plots=plots.by_name(), cursor=plots.alpha)
        show_pins(state, context.theme, screen, beside_runs=view.simulate)
        show_data(scenario, view, screen)
        show_plane_picker(scenario, view, screen)
        shown = [
            "tab",
            "relief",
            "quantity",
            "against",
            "low",
            "high",
            "simulate",
            *[*_SIMULATION_SLIDERS] * view.simulate,
        ]
        screen.values |= {f"view.{key}": getattr(view, key) for key in shown}
        screen.values |= {"lambda": scenario.lam, "alphas": plots.alpha}
        screen.values |= {"beta": scenario.beta} if len(scenario.labels) == 2 else {}
        size = replace(SET_SIZE, slider=plots.bounds)
        screen.slots["size"] = Slot(plots.bounds, lambda: controls.slider("alphas", size, positions=600))

        screen.headline, remark = _summary(context.result(scenario))
        description = self.show_preset(state, context, screen)
        screen.remark = plots.simulation[1] or description or remark
        screen.figures = context.figures(screen.plots, ["landscape", "branches", *_PLOTS_OF_TAB[view.tab]])
        if not context.only:
            transitions = context.result(plots.branches).transitions
            screen.slots["chips"] = _transition_buttons(transitions, zoomed=plots.bounds == view.zoom)
            screen.slots["details"] = _details(state, context, screen)
        return screen
