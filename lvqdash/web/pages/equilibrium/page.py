"""The equilibrium page: free-energy landscapes and phase transitions."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dash import html

from lvqdash.figures.equilibrium.branches import QUANTITY_NAMES
from lvqdash.figures.names import equation
from lvqdash.figures.text import format_number
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits import equilibrium
from lvqdash.scenario.edits.features import Groups
from lvqdash.scenario.equilibrium import SET_SIZE, TRAINING_BETA, Equilibrium, Landscape, Langevin, StoredSet
from lvqdash.scenario.learner import RATE
from lvqdash.scenario.links import Link
from lvqdash.scenario.simulation import DIMENSION, SEED
from lvqdash.schema.parameters import parameters_of
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.screen import Places, Screen, Slot
from lvqdash.web.pages.clusters import ClustersPage, is_adjusted
from lvqdash.web.pages.equilibrium.minima_table import minima_cards
from lvqdash.web.pages.equilibrium.plots import EquilibriumPlots, EquilibriumState
from lvqdash.web.pages.equilibrium.summary import show_summary, transition_buttons
from lvqdash.web.pages.equilibrium.view import HIGH, LOW, NARROWEST, PHASE_AXES, TABS, EquilibriumView
from lvqdash.web.pages.spacing import short
from lvqdash.web.pages.studies.stored_sets import StoredTraining, pointers, show_pointers
from lvqdash.web.panels.data import plane_picker, show_data, show_plane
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
_TIME_TO_SETTLE = 300
_OWN_AXIS = "the page draws the phase diagram over its own range; `lvqdash run` computes the file's"

_ROUND = (
    "The equilibrium is for round clusters alone. Your groups of features are left out here, and return on Learning."
)


def _details(state: EquilibriumState, context: Context, screen: Screen) -> Slot:
    """Return the cards under the chosen tab, and show the texts of the table of minima if that is among them."""
    tab = state.view.tab
    if tab == "theory":
        return Slot(tab, lambda: controls.cards(free_energy_in_formulas()))
    if tab == "minima":
        return minima_cards(context.result(screen.plots["minima"]().scenario), state.view.state, screen)
    against = "The setting that changes across the phase diagram."
    tools = [controls.select("view.against", "Against", PHASE_AXES, against)] if tab == "phases" else []
    return Slot(tab, lambda: controls.cards(controls.plot(name, *tools) for name in _PLOTS_OF_TAB[tab]))


def _as_training(state: EquilibriumState) -> StoredTraining:
    """Return the training of the page's prototypes on the set that its simulation stores, without the shaking."""
    scenario, view = state.scenario, state.view
    rule = {"name": "ng", "lambda": scenario.lam} if scenario.lam else "vq"
    learner = scenario.as_task(Dynamics, {"rule": rule, "eta": RATE.default, "alpha_max": _TIME_TO_SETTLE})
    return StoredTraining(learner, short(scenario.alphas[0] / view.beta, 2), view.N)


def _show_controls(state: EquilibriumState, bounds: tuple[float, float], screen: Screen) -> None:
    """Show the panel's controls, and the slider for α̃ over the range that the plots show."""
    scenario, view = state.scenario, state.view
    show_data(scenario, view, screen)
    show_plane(scenario, view, screen)
    screen.slots["plane-picker"] = plane_picker(scenario)
    screen.slots["size"] = Slot(
        bounds, lambda: controls.slider("alphas", replace(SET_SIZE, slider=bounds), positions=600)
    )
    screen.texts["vocabulary"] = "equilibrium"
    screen.show_view(view, "tab", "relief", "quantity", "against", "low", "high", "simulate")
    if view.simulate:
        screen.show_view(view, *_SIMULATION_SLIDERS)
    show_pointers("equilibrium", _as_training(state), screen)
    screen.values |= {"lambda": scenario.lam, "alphas": scenario.alphas[0]}
    if len(scenario.labels) == 2:
        screen.values["beta"] = scenario.beta


class EquilibriumPage(ClustersPage[Equilibrium, EquilibriumView]):
    """The page that shows the minima of the free energy at one α̃, and their branches over a range of α̃."""

    name, path, title = "equilibrium", "/equilibrium", "Equilibrium"
    scenario_type, view_type = Equilibrium, EquilibriumView
    edits = equilibrium

    def frame(self, presets: html.Div, slot: Places) -> list[Any]:
        reliefs = {"map": "Map", "surface": "3-D"}
        relief = controls.tabs("view.relief", "How the landscape is shown", reliefs, "segments")
        quantity = controls.select(
            "view.quantity", "Show", QUANTITY_NAMES, "The quantity that is followed as the training set grows."
        )
        ends = (controls.slider(f"view.{key}", end, rescales=True) for key, end in (("low", LOW), ("high", HIGH)))
        return controls.two_columns(
            panel=[
                presets,
                controls.group(
                    "Data",
                    slot("data"),
                    html.P(_ROUND, className="facts", **controls.attributes(data_control="features")),
                ),
                controls.group("Learner", *(controls.slider(key, _PARAMETERS[key]) for key in ("K", "lambda", "beta"))),
                simulate_controls("Lay Langevin training on stored examples over the outcomes.", _SIMULATION_SLIDERS),
                pointers(),
                controls.more(
                    "More",
                    controls.group("Clusters", slot("plane-picker"), slot("clusters")),
                    controls.group("Range", *ends),
                ),
            ],
            main=[controls.plot("landscape", relief), controls.plot("branches", quantity)],
            under=[
                html.Div([slot("size"), controls.button("pin.add", "Pin these settings")], className="toolbar"),
                html.Div([slot("chips"), slot("pins")], className="chip-row"),
            ],
            details=[controls.tabs("view.tab", "Further plots", TABS), slot("details")],
        )

    def admit(self, scenario: Equilibrium) -> Equilibrium:
        """Return the scenario with only its last α̃, since the page shows one at a time."""
        if len(scenario.alphas) == 1 and not scenario.sweep and scenario.barriers is None:
            return scenario
        return scenario.as_task(Equilibrium, {"alphas": scenario.alphas[-1], "barriers": None})

    def groups_of(self, state: EquilibriumState) -> Groups | None:
        """Return the groups that wait for the way back, since the clusters here are round."""
        return state.view.kept.features

    def main_slider(self, state: EquilibriumState) -> str:
        return "alphas"

    def link_for(self, scenario: Scenario) -> Link | None:
        if not isinstance(scenario, StoredSet):
            return None
        low, high = scenario.bounds
        faults = []
        view: dict[str, Any] = {"low": low, "high": high} if high > NARROWEST**2 * low else {}
        if scenario.sweep:
            axis, *others = scenario.sweep
            measure = scenario.measure or next(iter(scenario.measures), None)
            if others or measure != "transitions" or axis.key not in PHASE_AXES:
                return None
            view = {"tab": "phases", "against": axis.key}
            faults.append(_OWN_AXIS)
        elif isinstance(scenario, Langevin):
            view |= {"simulate": True, "N": scenario.N, "beta": scenario.training_beta, "seed": scenario.seed}
        elif isinstance(scenario, Landscape) and scenario.plane:
            view |= dict(zip("xy", scenario.plane, strict=True))
        elif scenario.task == "profile":
            view["tab"] = "profile"
        return Link(scenario.as_task(Equilibrium).to_dict(), view, faults=faults)

    def edit(self, state: EquilibriumState, key: str, value: Any, context: Context) -> EquilibriumState:
        """End a zoom when the range is set, since the zoom would hide the new range."""
        state = super().edit(state, key, value, context)
        return state.with_view_fields(zoom=None) if key in ("view.low", "view.high") else state

    def side_effects(self, before: EquilibriumState, after: EquilibriumState, key: str) -> Iterator[str]:
        yield from super().side_effects(before, after, key)
        alpha, beta = after.scenario.alphas[0], after.scenario.beta
        if is_adjusted(before, after, key) and before.scenario.beta != beta and key != "beta":
            why = "again" if beta else "for now: the annealed approximation needs two prototypes and β·v < 1"
            yield f"{equation('β', beta)} {why}."
        if key == "data" and after.view.kept.features:
            yield _ROUND
        if (key == "view.low" and alpha < after.view.low) or (key == "view.high" and alpha > after.view.high):
            yield f"The plots still reach to α̃ = {format_number(alpha, 5)}, where its slider stands."

    def edit_scenario(self, state: EquilibriumState, key: str, value: Any) -> EquilibriumState:
        """Take the key `jump` too, whose value is an α̃ and the two ends of a zoom, or is empty to end the zoom."""
        if key == "jump":
            alpha, *zoom = str(value).split(" ")
            state = state.with_view({"zoom": zoom or None})
            return self.edit_scenario(state, "alphas", alpha) if alpha else state
        return state.with_scenario(*equilibrium.edited(state.scenario, state.view.kept, key, value))

    def show(self, state: EquilibriumState, context: Context) -> Screen:
        plots = EquilibriumPlots(state)
        screen = Screen(plots=plots.by_name(), cursor=plots.alpha)
        show_pins(state, context.theme, screen, beside_runs=state.view.simulate)
        _show_controls(state, plots.bounds, screen)
        show_summary(context.result(state.scenario), screen)
        self.show_preset(state, context, screen)
        if state.view.kept.features:
            screen.values["features"] = True
        if state.view.simulate:
            with screen.refusing("Not simulated"):
                plots.add_simulation()
        screen.figures = context.figures(screen.plots, ["landscape", "branches", *_PLOTS_OF_TAB[state.view.tab]])
        if not context.only:
            branches = context.result(plots.branches)
            screen.slots["chips"] = transition_buttons(branches, zoomed=plots.bounds == state.view.zoom)
            screen.slots["details"] = _details(state, context, screen)
        return screen
