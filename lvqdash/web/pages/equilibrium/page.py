"""The equilibrium page: free-energy landscapes and phase transitions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from dash import html

from lvqdash.figures.equilibrium.branches import jump_value, transition_name
from lvqdash.figures.equilibrium.states import state_name, state_words
from lvqdash.figures.parts import Figure
from lvqdash.figures.text import format_number
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.equilibrium import SET_SIZE, Equilibrium
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.links import Link
from lvqdash.schema.values import number
from lvqdash.solvers.equilibrium.diagram import QUANTITIES
from lvqdash.web.framework import controls
from lvqdash.web.framework.page import Page, Places, State
from lvqdash.web.framework.reply import Drawing, Slot
from lvqdash.web.pages.equilibrium.minima_table import show_states
from lvqdash.web.pages.equilibrium.plots import (
    HIGH,
    LOW,
    PARAMETERS,
    PHASE_AXES,
    SIMULATION_SLIDERS,
    TABS,
    EquilibriumView,
    Sheet,
)
from lvqdash.web.panels.data import show_data, with_clusters
from lvqdash.web.panels.formulas import free_energy_in_formulas
from lvqdash.web.panels.pins import show_pins
from lvqdash.web.panels.simulation import simulate_controls

_PLOTS_OF_TAB = {
    "minima": ["prototypes"],
    "branches": [name for name in QUANTITIES if name != "R"],
    "profile": ["profile"],
    "phases": ["phases"],
    "theory": [],
}


def _summary(sheet: Sheet) -> tuple[str, str]:
    K, count = sheet.ensemble.K, len(sheet.minima)
    parts = ["Neural Gas" if sheet.scenario.lam else "VQ", f"α̃ = {format_number(sheet.alpha, 5)}"]
    if not sheet.searched:
        return " · ".join([*parts, "finding the minima"]), ""
    if not count:
        return " · ".join([*parts, "no finite minimum"]), "With so few examples a prototype can only run away."
    lowest = sheet.minima[0]
    parts += [f"{count} minima · lowest: {state_name(lowest, K)}" if count > 1 else state_name(lowest, K)]
    caveat = " For K > 3 or many clusters the search is not known to be complete." * (
        K > 3 or len(sheet.ensemble.p) > 2
    )
    return " · ".join([*parts, f"E = {format_number(lowest.quantisation_error)}"]), state_words(lowest, K) + caveat


def _chips(sheet: Sheet) -> html.Div:
    chips = [
        controls.button("jump", transition_name(each), jump_value(each), title="Look closer")
        for each in sheet.chart.transitions
    ]
    chips += [controls.button("jump", "Whole range")] * (sheet.bounds == sheet.view.zoom)
    return html.Div([html.Span("Transitions" if sheet.chart.transitions else ""), *chips], className="chips")


def _plots(sheet: Sheet) -> dict[str, Callable[[], Figure]]:
    titles = {name: title[0].upper() + title[1:] for name, title in QUANTITIES.items()}
    return {name: partial(sheet.branches, name, title) for name, title in titles.items()} | {
        "landscape": sheet.landscape,
        "branches": lambda: sheet.branches(sheet.view.quantity),
        "prototypes": sheet.prototypes,
        "profile": sheet.profile,
        "phases": sheet.phases,
    }


def _details(sheet: Sheet, drawing: Drawing) -> Slot:
    tab, K, chosen = sheet.view.tab, sheet.ensemble.K, sheet.chosen()
    if tab == "theory":
        return Slot(tab, lambda: controls.cards(free_energy_in_formulas()))
    if tab != "minima":
        tools = [controls.tabs("view.against", "Against", PHASE_AXES, "segments")] * (tab == "phases")
        return Slot(tab, lambda: controls.cards(controls.plot(name, *tools) for name in _PLOTS_OF_TAB[tab]))
    drawing.values["view.state"] = chosen
    drawing.texts["words"] = state_words(sheet.states[chosen], K) if sheet.states else ""
    table = show_states(sheet.states, K, sheet.barriers(), drawing)

    def build() -> html.Div:
        listing = [html.H2("Minima, lowest first"), table.build(), html.P(controls.text("words"))]
        return controls.cards([html.Section(listing, className="card prose"), controls.plot("prototypes")])

    return Slot([tab, table.shape], build)


class EquilibriumPage(Page[Equilibrium, EquilibriumView]):
    name, path, title = "equilibrium", "/equilibrium", "Equilibrium"
    scenario_type, view_type = Equilibrium, EquilibriumView

    def frame(self, slot: Places) -> list[Any]:
        relief = controls.tabs(
            "view.relief", "How the landscape is shown", {"map": "Map", "surface": "3-D"}, "segments"
        )
        quantity = controls.select(
            "view.quantity", "Show", QUANTITIES, "The quantity that is followed along the branches."
        )
        return controls.workbench(
            panel=[
                self.preset_picker(),
                controls.group("Data", slot("data")),
                controls.group("Learner", *(controls.slider(key, PARAMETERS[key]) for key in ("K", "lambda", "beta"))),
                simulate_controls("Lay Langevin training on stored examples over the branches.", SIMULATION_SLIDERS),
                controls.more(
                    "More",
                    controls.group("Clusters", slot("plane-picker"), slot("clusters")),
                    controls.group(
                        "Range",
                        *(controls.slider(f"view.{k}", p, rescales=True) for k, p in (("low", LOW), ("high", HIGH))),
                    ),
                ),
            ],
            stage=[controls.plot("landscape", relief), controls.plot("branches", quantity)],
            under=[
                html.Div([slot("size"), controls.button("pin.add", "Pin this")], className="toolbar"),
                html.Div([slot("chips"), slot("pins")], className="shelf"),
            ],
            details=[controls.tabs("view.tab", "Further plots", TABS), slot("details")],
        )

    def admit(self, scenario: Equilibrium) -> Equilibrium:
        """The page shows one α̃ at a time."""
        scenario = super().admit(scenario)
        return (
            scenario
            if len(scenario.alphas) == 1
            else Equilibrium.read(scenario.to_dict() | {"alphas": scenario.alphas[-1]})
        )

    def with_data(self, fields: Fields, data: Scenario) -> Fields:
        """A prior that follows a schedule counts by its first value."""
        theirs, priors = data.to_dict(), data.priors(np.zeros(1))[0].round(12).tolist()
        clusters = [cluster | {"p": p} for cluster, p in zip(theirs["clusters"], priors, strict=True)]
        fields = assigned(fields, "K", len(data.labels)) | {"clusters": clusters, "overlaps": theirs.get("overlaps")}
        return fields | {"beta": 0} if len(data.labels) > 2 or fields["beta"] * data.mixture.v.max() >= 1 else fields

    def edit_scenario(self, link: Link, key: str, value: Any) -> Fields:
        if key in ("clusters.add", "clusters.remove"):
            return with_clusters(Equilibrium.read(link.scenario), key, value)[0]
        if key == "jump":
            alpha, *zoom = str(value).split(" ")
            link.view["zoom"] = zoom or None
            return assigned(link.scenario, "alphas", alpha) if alpha else link.scenario
        if key == "K" and number(value, -1e9, 1e9) > 2:
            link.scenario["beta"] = 0
        return assigned(link.scenario, key, value)

    def draw(self, state: State[Equilibrium, EquilibriumView], drawing: Drawing) -> None:
        scenario, view = state.scenario, state.view
        sheet = Sheet(state, drawing, show_pins(state, drawing))
        show_data(scenario, view, drawing)
        drawing.values |= {"lambda": scenario.lam, "alphas": sheet.alpha}
        drawing.values |= {
            f"view.{key}": getattr(view, key) for key in ("tab", "relief", "quantity", "against", "low", "high")
        }
        drawing.values |= {"beta": scenario.beta} if len(scenario.labels) == 2 else {}
        drawing.show(_plots(sheet), ["landscape", "branches", *_PLOTS_OF_TAB[view.tab]])
        (headline, remark), description = _summary(sheet), self.show_preset(state, drawing)
        drawing.values |= {
            f"view.{key}": getattr(view, key) for key in ("simulate", *(SIMULATION_SLIDERS if view.simulate else ()))
        }
        drawing.texts |= {"headline": headline, "remark": sheet.simulated[1] or description or remark}
        drawing.cursor, drawing.scenarios = sheet.alpha, lambda: sheet.scenarios(drawing.figures)
        size = replace(SET_SIZE, slider=sheet.bounds)
        drawing.slots["size"] = Slot(sheet.bounds, lambda: controls.slider("alphas", size, positions=600))
        if drawing.only:
            return
        drawing.slots["chips"] = Slot([sheet.chart.transitions, sheet.bounds], lambda: _chips(sheet))
        drawing.slots["details"] = _details(sheet, drawing)
