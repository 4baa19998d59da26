"""The learning page: curves that follow the sliders."""

from collections.abc import Callable
from typing import Annotated, Any

from dash import html

from lvqdash.figures.curves import Curves, Pin, measure
from lvqdash.figures.dimensions import Sample
from lvqdash.figures.parts import Figure, figures_of, packed, subscript
from lvqdash.figures.plane import Trajectories
from lvqdash.figures.window import gap_density, window_shape
from lvqdash.scenario.base import one_of
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import TRAINING_TIME, Dynamics
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.links import Link
from lvqdash.scenario.simulation import DIMENSION, RUNS, SEED
from lvqdash.tasks.dynamics import DynamicsResult, solve, time_symbol
from lvqdash.theory.integrate import Trajectory
from lvqdash.web import controls
from lvqdash.web.cache import Cache
from lvqdash.web.data_panel import show_data
from lvqdash.web.formulas import rule_in_formulas
from lvqdash.web.learner_edits import edit_learner, with_data
from lvqdash.web.learner_panel import change_controls, learner_controls, show_learner, start_controls
from lvqdash.web.page import Drawing, Page, Slot, State
from lvqdash.web.pins import show_pins
from lvqdash.web.simulate import SimulatingView, simulate, simulate_controls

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


def cached_run(scenario: Dynamics, cache: Cache) -> DynamicsResult:
    return DynamicsResult(scenario, Trajectory(*cache.remember(scenario.to_dict(), lambda: solve(scenario))))


def _headline(result: DynamicsResult) -> str:
    scenario = result.scenario
    attribute, _, symbol = measure(scenario)
    value, when = getattr(result, attribute)[-1], f"{time_symbol(scenario)} = {figures_of(result.times[-1])}"
    parts = [scenario.rule.title, f"{symbol} = {f'{value:.3f}' if 1e-3 <= value < 1 else figures_of(value)} at {when}"]
    if attribute == "error" and result.best_linear_error is not None:
        parts.append(f"best linear {result.best_linear_error[-1]:.3f}")
    return " · ".join(parts + [result.status] * (result.status != "ok"))


def _remark(result: DynamicsResult) -> str:
    dead = [f"w{subscript(S)}" for S, share in enumerate(result.win_share[-1]) if share < _DEAD]
    if result.message or not dead:
        return result.message or ""
    ending = "is nearest to hardly any example: a dead unit" if len(dead) == 1 else "are nearest to hardly any example"
    return f"At the end {' and '.join(dead)} {ending}."


def _details(view: LearningView, curves: Curves, plane: tuple[int, int]) -> dict[str, Figure]:
    result, theme = curves.result, curves.theme
    match view.tab:
        case "dimensions":
            sample = Sample(result, theme, view.N, view.seed)
            views = {"span": sample.on_span(plane), "learnt": sample.on_prototypes()}
            return views | {"random": sample.on_random_directions(), "shares": sample.windows()}
        case "order":
            return {"R": curves.overlaps(plane), "Q": curves.lengths()}
        case "window" if result.delta_q is not None:
            return {"window": window_shape(result, theme), "gaps": gap_density(result, theme)}
        case "window":
            return {"window": window_shape(result, theme)}
        case "cost" if result.scenario.rule.definition.supervised:
            return {"cost": curves.cost(), "classes": curves.class_errors()}
        case "cost":
            return {"cost": curves.cost(), "wins": curves.win_shares()}
        case "geometry" if result.angle is not None and result.scenario.rule.definition.supervised:
            return {"distance": curves.distances(), "angle": curves.angle()}
        case "geometry":
            return {"distance": curves.distances(), "wins": curves.win_shares()}
    return {}


def _player() -> html.Div:
    return html.Div([
        html.Button(id="play", className="icon primary", **controls.attributes(aria_label="Play")),
        controls.Input(type="range", id="scrub", min=0, max=1000, aria_label="Time shown"),
        html.Output(id="readout", **controls.attributes(aria_live="off")),
        controls.button("pin.add", "Pin this run"),
    ], className="toolbar")  # fmt: skip


class LearningPage(Page[Dynamics, LearningView]):
    name, path, title = "learning", "/", "Learning"
    scenario_type, view_type = Dynamics, LearningView

    def frame(self, slot: Callable[[str], html.Div]) -> list[Any]:
        time = controls.slider("alpha_max", TRAINING_TIME, rescales=True)
        log_time = controls.switch("view.log_time", "log time", "Spread out the early times, on all plots.")
        sliders = {"N": DIMENSION, "runs": RUNS, "seed": SEED}
        return controls.workbench(
            panel=[
                self.preset_picker(),
                controls.group("Data", slot("data")),
                controls.group("Learner", *learner_controls(slot("labels")), time),
                simulate_controls("Train real prototypes on random examples, beside the theory.", sliders),
                controls.more(
                    "More",
                    controls.group("Clusters", slot("clusters")),
                    controls.group("Start", *start_controls(slot("start"))),
                    controls.group("Change", *change_controls()),
                ),
            ],
            stage=[controls.plot("curve", log_time), controls.plot("plane", slot("plane-picker"))],
            under=[_player(), slot("pins")],
            details=[controls.tabs("view.tab", "Further plots", TABS), slot("details")],
        )

    def admit(self, scenario: Dynamics) -> Dynamics:
        """The page chooses its own times, up to the last one wanted."""
        scenario = super().admit(scenario)
        if scenario.times:
            return Dynamics.read(assigned(scenario.to_dict(), "alpha_max", max(scenario.end, TRAINING_TIME.limits[0])))
        return scenario

    def edit_scenario(self, link: Link, key: str, value: Any) -> Fields:
        plane = LearningView.read(link.view).plane(len(link.scenario["clusters"]))
        return edit_learner(link.scenario, key, value, plane)

    def with_data(self, fields: Fields, data: Scenario) -> Fields:
        return with_data(fields, data)

    def draw(self, state: State[Dynamics, LearningView], drawing: Drawing) -> None:
        scenario, view, theme = state.scenario, state.view, drawing.theme
        show_data(scenario, view, drawing)
        show_learner(scenario, drawing)
        drawing.values |= {"alpha_max": scenario.alpha_max, "view.tab": view.tab, "view.log_time": view.log_time}
        names = show_pins(state, drawing)
        pins = [Pin(number, name, cached_run(state.pins[number], drawing.work.cache)) for number, name in names.items()]
        result = cached_run(scenario, drawing.work.cache)
        description, (runs, warning) = self.show_preset(state, drawing), simulate(result, view, drawing)
        drawing.values |= {"view.N": view.N} if view.tab == "dimensions" else {}
        counted = f" · {runs.runs} run{'s' * (runs.runs > 1)} at N = {view.N:,}" if runs and runs.runs else ""
        drawing.texts["headline"] = _headline(result) + counted
        drawing.texts["remark"] = warning or result.message or description or _remark(result)

        curves, plane = Curves(result, theme, pins, view.log_time, runs), view.plane(len(scenario.clusters))
        details = _details(view, curves, plane)
        drawing.figures |= {
            "curve": curves.learning_curve(),
            "plane": Trajectories(result, theme, plane, pins, runs).figure(),
        }
        drawing.figures |= details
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
