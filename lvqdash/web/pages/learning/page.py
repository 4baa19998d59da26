"""The learning page: curves that follow the sliders."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

from dash import html

from lvqdash.figures.online.curves import Curves, Pin, measure
from lvqdash.figures.online.dimensions import Sample
from lvqdash.figures.online.plane import Trajectories
from lvqdash.figures.online.window import gap_density, penalty, window_shape
from lvqdash.figures.parts import Figure, packed
from lvqdash.figures.text import format_number, subscript
from lvqdash.scenario.dynamics import TRAINING_TIME, Dynamics
from lvqdash.scenario.keys import assigned
from lvqdash.scenario.simulation import DIMENSION, RUNS, SEED, Simulation
from lvqdash.schema.values import one_of
from lvqdash.tasks.dynamics import DynamicsResult, time_symbol
from lvqdash.web.framework import controls
from lvqdash.web.framework.page import Places, State
from lvqdash.web.framework.reply import Drawing, Slot
from lvqdash.web.pages.learner import LearnerPage
from lvqdash.web.pages.learning.runs import doubt_about, run_for_page
from lvqdash.web.panels.formulas import rule_in_formulas
from lvqdash.web.panels.pins import show_pins
from lvqdash.web.panels.simulation import SimulatingView, simulate, simulate_controls

TABS = {
    "order": "Order parameters",
    "window": "Window",
    "cost": "Cost",
    "geometry": "Geometry",
    "dimensions": "Why it is hard",
    "rule": "The rule in formulas",
}
_DEAD = 1e-3
"""A prototype that is nearest to fewer examples than this is called a dead unit."""


class LearningView(SimulatingView):
    tab: Annotated[str, one_of(*TABS)] = "order"
    log_time: bool = False


def _headline(result: DynamicsResult) -> str:
    scenario = result.scenario
    attribute, _, symbol = measure(scenario)
    value, when = getattr(result, attribute)[-1], f"{time_symbol(scenario)} = {format_number(result.times[-1])}"
    parts = [
        scenario.rule.title,
        f"{symbol} = {f'{value:.3f}' if 1e-3 <= value < 1 else format_number(value)} at {when}",
    ]
    if attribute == "error" and result.best_linear_error is not None:
        parts.append(f"best linear {result.best_linear_error[-1]:.3f}")
    return " · ".join(parts + [result.status] * (result.status != "ok"))


def _remark(result: DynamicsResult) -> str:
    dead = [f"w{subscript(S)}" for S, share in enumerate(result.win_share[-1]) if share < _DEAD]
    if result.message or not dead:
        return result.message or ""
    ending = "is nearest to hardly any example: a dead unit" if len(dead) == 1 else "are nearest to hardly any example"
    return f"At the end {' and '.join(dead)} {ending}."


def _plots(curves: Curves, view: LearningView) -> dict[str, Callable[[], Figure]]:
    result, theme, plane = curves.result, curves.theme, view.plane(len(curves.scenario.clusters))
    sample = cache(lambda: Sample(result, theme, view.N, view.seed))
    return {
        "curve": curves.learning_curve,
        "plane": lambda: Trajectories(result, theme, plane, curves.pins, curves.simulated).figure(),
        "R": lambda: curves.overlaps(plane),
        "Q": curves.lengths,
        "window": lambda: window_shape(result, theme, curves.pins),
        "penalty": lambda: penalty(result, theme),
        "cost": curves.cost,
        "classes": curves.class_errors,
        "wins": curves.win_shares,
        "distance": curves.distances,
        "angle": curves.angle,
        "span": lambda: sample().on_span(plane),
        "learnt": lambda: sample().on_prototypes(),
        "random": lambda: sample().on_random_directions(),
        "shares": lambda: sample().windows(),
    } | ({"gaps": lambda: gap_density(result, theme)} if result.delta_q is not None else {})


def _plots_of_tab(tab: str, scenario: Dynamics) -> list[str]:
    two, supervised = len(scenario.labels) == 2, scenario.rule.supervised
    return {
        "order": ["R", "Q"],
        "window": ["window", *["gaps"] * two, *["penalty"] * scenario.rule.soft],
        "cost": ["cost", "classes" if supervised else "wins"],
        "geometry": ["distance", "angle" if two and supervised else "wins"],
        "dimensions": ["span", "learnt", "random", "shares"],
    }.get(tab, [])


def _plainly(simulation: Simulation) -> Simulation:
    """The same runs, without the long list of the times that are plotted."""
    return Simulation.read(assigned(simulation.to_dict(), "alpha_max", max(simulation.end, TRAINING_TIME.limits[0])))


def _toolbar() -> html.Div:
    player = html.Div([
        html.Button(id="play", className="icon primary", **controls.attributes(aria_label="Play")),
        controls.Input(type="range", id="scrub", min=0, max=1000, aria_label="Time shown"),
        html.Output(id="readout", **controls.attributes(aria_live="off")),
    ], className="player", **controls.attributes(data_control="player"))  # fmt: skip
    offer = controls.button("view.simulate", "Check by simulation", "true", kind="primary", **{"data-control": "offer"})
    return html.Div([player, offer, controls.button("pin.add", "Pin this run")], className="toolbar")


class LearningPage(LearnerPage[LearningView]):
    name, path, title = "learning", "/", "Learning"
    view_type = LearningView

    def frame(self, slot: Places) -> list[Any]:
        log_time = controls.switch("view.log_time", "log time", "Spread out the early times, on all plots.")
        sliders = {"N": DIMENSION, "runs": RUNS, "seed": SEED}
        return controls.workbench(
            panel=self.panel(slot, simulate_controls("Train real prototypes beside the theory.", sliders)),
            stage=[controls.plot("curve", log_time), controls.plot("plane", slot("plane-picker"))],
            under=[_toolbar(), slot("pins")],
            details=[controls.tabs("view.tab", "Further plots", TABS), slot("details")],
        )

    def draw(self, state: State[Dynamics, LearningView], drawing: Drawing) -> None:
        scenario, view, theme = state.scenario, state.view, drawing.theme
        self.show_panel(state, drawing)
        drawing.values |= {"view.tab": view.tab, "view.log_time": view.log_time, "player": True}
        names = show_pins(state, drawing)
        result, whole = run_for_page(scenario, drawing.work, "run")
        pins = [Pin(n, name, run_for_page(state.pins[n], drawing.work, f"pin{n}")[0]) for n, name in names.items()]
        description, doubt = self.show_preset(state, drawing), doubt_about(result, drawing.work) if whole else ""
        runs, warning = simulate(result if whole else None, view, drawing)
        drawing.values |= {"view.N": view.N} if view.tab == "dimensions" else {}
        counted = f" · {runs.runs} run{'s' * (runs.runs > 1)} at N = {view.N:,}" if runs and runs.runs else ""
        drawing.texts["headline"] = _headline(result) + counted
        drawing.texts["remark"] = warning or result.message or doubt or description or _remark(result)
        drawing.values |= {"offer": True} if doubt and not view.simulate else {}
        drawing.result = result if whole else None
        drawing.scenarios = lambda: [scenario, *state.pins.values(), *([_plainly(runs.scenario)] if runs else [])]

        details = _plots_of_tab(view.tab, scenario)
        drawing.show(_plots(Curves(result, theme, pins, view.log_time, runs), view), ["curve", "plane", *details])
        if view.tab == "rule":
            shape = [scenario.rule.title, scenario.rule.normalised]
            drawing.slots["details"] = Slot(shape, lambda: controls.cards(rule_in_formulas(scenario.rule)))
        else:
            drawing.slots["details"] = Slot(list(details), lambda: controls.cards(map(controls.plot, details)))
        attribute, _, symbol = measure(scenario)
        drawing.timeline = {
            "times": packed(result.times, "f8"), "values": packed(getattr(result, attribute)),
            "symbols": [time_symbol(scenario), symbol], "log": view.log_time,
        }  # fmt: skip
