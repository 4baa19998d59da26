"""The playground's panel: the data, the learner, and how it is judged."""

from dataclasses import replace
from typing import Any

from dash import html

from lvqdash.rules import RULES
from lvqdash.scenario.data import Data
from lvqdash.scenario.edits.on_rows import count_of
from lvqdash.schema.parameters import Schedule, parameters_of
from lvqdash.simulation.matrix import MOST_COLUMNS
from lvqdash.tables.dataset import DEFAULT_ROWS
from lvqdash.tables.shapes import SHAPES
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.screen import Importance, Places, Screen, Slot
from lvqdash.web.pages.playground.fitted_model import onward_buttons
from lvqdash.web.pages.playground.painting import show_brushes
from lvqdash.web.pages.playground.source import SOURCES, Source
from lvqdash.web.pages.playground.start import PLACES
from lvqdash.web.pages.playground.table_panel import show_table
from lvqdash.web.pages.playground.view import PlaygroundState
from lvqdash.web.pages.studies.stored_sets import pointers
from lvqdash.web.panels.data import show_data, show_fields
from lvqdash.web.panels.features import about_metric, feature_controls, show_groups
from lvqdash.web.panels.learner import rule_choice, rule_sliders, show_rule
from lvqdash.web.panels.steps import show_steps

_DECLARED = parameters_of(Data)
_PARAMETERS = _DECLARED | {
    "eta": replace(
        _DECLARED["eta"], zero=False,
        help="The size of a step, which goes η/N of the way to an example: in a plane, η = 1 goes half way.",
    ),
    "rule.lambda": replace(_DECLARED["rule.lambda"], slider=(0.05, 20), step=None, zero=True),
    "lambda_decay": replace(_DECLARED["lambda_decay"], name="Shrinking"),
    "metric_rate": replace(
        _DECLARED["metric_rate"],
        help="How fast the distance learns a matrix (GMLVQ), as a multiple of η. At 0 all columns count alike.",
    ),
    "K": replace(_DECLARED["K"], step=None),
    "runs": replace(_DECLARED["runs"], slider=(1, 100)),
}  # fmt: skip
_MOST_ROWS = 8


def _slider(key: str) -> html.Div:
    return controls.slider(key, _PARAMETERS[key], rescales=key in ("epochs", "alpha_max"))


def _grid_menu(rows: int) -> html.Div:
    """Return the menu of a map's rows, which offers the present number too."""
    options = {1: "a chain"} | {count: f"{count} rows" for count in (*range(2, _MOST_ROWS + 1), max(rows, 2))}
    return controls.select("rule.rows", "Grid", options, "How the prototypes are tied. K moves to fill the rows.")


def panel(presets: html.Div, slot: Places) -> list[Any]:
    """Return all controls of the panel. Those that do not apply to a state are hidden."""
    data = [
        controls.select("source", "Data", {}, "The points to learn from: made, painted, or a table's rows.", SOURCES),
        slot("data"),
        *map(_slider, ("dataset.rows", "dataset.noise", "dataset.dimension", "label_noise")),
        controls.switch("dataset.labelled", "With labels", "Without them, only VQ, Neural Gas and the map learn."),
    ]
    learner = [
        *rule_choice(slot, RULES.values()),
        slot("grid"),
        _slider("K"),
        *rule_sliders(_PARAMETERS),
        *map(_slider, ("metric_rate", "epochs", "alpha_max")),
        controls.select("init.at", "Start at", PLACES, "Where the prototypes are before the first example."),
        *map(_slider, ("eta_decay", "lambda_decay")),
    ]
    orders = {"random": "at random", "in_turn": "in turn"}
    further = [
        controls.select("order", "Examples come", orders, "How each example is picked from the training points."),
        *map(_slider, ("weight_decay", "init.asymmetry")),
        slot("clusters"),
    ]
    return [
        presets,
        controls.group("Data", *data),
        controls.group("Learner", *learner),
        feature_controls(slot, with_metric=False),
        controls.group("Testing", *map(_slider, ("dataset.test_share", "runs", "seed")), onward_buttons()),
        pointers(),
        controls.more("More", *further),
    ]


def _show_learner(scenario: Data, source: Source, screen: Screen) -> None:
    """Show the controls that apply to the scenario's learner."""
    rule, fields = scenario.rule, scenario.model_dump(mode="json", by_alias=True, exclude={"dataset"})
    show_rule(scenario, fields, screen)
    keys = ["alpha_max" if scenario.epochs is None else "epochs", "order", "weight_decay", "runs", "seed"]
    if not isinstance(scenario.eta if scenario.eta_ratio is None else rule.parameter, Schedule):
        keys.append("eta_decay")
    if rule.parameter_key == "lambda" and not isinstance(rule.parameter, Schedule):
        keys.append("lambda_decay")
    screen.slots["grid"] = Slot()
    if rule.is_map:
        rows = fields["rule"]["rows"]
        screen.slots["grid"] = Slot(max(rows, _MOST_ROWS), lambda: _grid_menu(rows))
        keys.append("rule.rows")
    show_fields(screen, fields, keys)
    screen.values["K"] = count_of(scenario, source.fit)
    screen.values["init.at"] = "points" if scenario.init.points else scenario.init.at or "rows"


def _show_metric(state: PlaygroundState, source: Source, screen: Screen) -> None:
    """Show the rate of the metric, and while it is put aside, why. Rows without labels have no such slider."""
    scenario, kept, fit = state.scenario, state.view.kept, source.fit
    if fit and not fit.labels and not scenario.metric_rate:
        return
    screen.values["metric_rate"] = scenario.metric_rate or kept.metric_rate
    if kept.metric_rate and not scenario.rule.can_learn_metric:
        screen.say(Importance.FINDING, about_metric(scenario, kept))
    elif kept.metric_rate and fit and fit.N > MOST_COLUMNS:
        limit = f"A matrix is learned for at most {MOST_COLUMNS} columns, and there are {fit.N:,}"
        screen.say(Importance.WARNING, f"{limit}, so ρ waits until there are fewer.")


def show_panel(state: PlaygroundState, source: Source, context: Context, screen: Screen) -> None:
    """Fill the panel's slots, and show the values of the controls that apply to these rows."""
    scenario, dataset = state.scenario, state.scenario.dataset
    screen.slots |= {name: Slot() for name in ("data", "clusters", "groups", "preview", "table-classes")}
    screen.values |= {"source": dataset.name or "own", "dataset.test_share": dataset.test_share}
    if dataset.name in SHAPES or scenario.is_on_clusters:
        screen.values["dataset.rows"] = dataset.rows or DEFAULT_ROWS
        screen.values["dataset.labelled"] = dataset.labelled is not False
    if dataset.name in SHAPES:
        screen.values["dataset.noise"] = 1 if dataset.noise is None else dataset.noise
    elif scenario.is_on_clusters:
        show_data(scenario, state.view, screen)
        show_groups(scenario, state.view.kept, screen)
        screen.values |= {"dataset.dimension": scenario.dimension, "label_noise": scenario.label_noise}
    elif dataset.is_drawn:
        show_brushes(state, context.theme, screen)
    else:
        show_table(state, source, context.in_view.get("preview", False), screen)
    _show_learner(scenario, source, screen)
    _show_metric(state, source, screen)
    show_steps(scenario, state.view.kept, None, screen)
    screen.texts["vocabulary"] = "learning"
