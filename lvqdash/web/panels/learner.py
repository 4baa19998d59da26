"""The panel of a learner: the rule, its parameters, what changes during training, and the start."""

from collections.abc import Iterable, Mapping
from itertools import combinations_with_replacement
from typing import Any

from dash import html

from lvqdash.figures.text import format_number, subscript
from lvqdash.rules import RULES_WITH_THEORY, Rule
from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.edits.drift_course import DRIFT_TIME, drift_course_of
from lvqdash.scenario.edits.kept import DRIFT_SHAPES, Kept
from lvqdash.scenario.edits.prior_course import OTHER_PRIOR, PRIOR_TIME, SHAPES, course_of
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.learner import Learner
from lvqdash.schema.parameters import Parameter, Schedule, parameters_of
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Places, Screen, Slot
from lvqdash.web.panels.data import show_fields
from lvqdash.web.panels.features import feature_controls

PARAMETERS = parameters_of(Learner)
FURTHER = [key for key in PARAMETERS if "." not in key and key not in ("K", "eta", "eta_ratio", "metric_rate")]
"""The learner's parameters that have no place of their own. A new one gets its slider and its sweep from here."""


def _slider(key: str) -> html.Div:
    return controls.slider(key, PARAMETERS[key])


def rule_choice(slot: Places, rules: Iterable[type[Rule]]) -> list[Any]:
    """Return the menu of these rules, and the controls of a drawn one."""
    titles = {rule.identifier: rule.long_title() for rule in rules}
    restore = "Returns to the rule that you drew before you chose another."
    return [
        controls.select("rule.name", "Rule", titles, "How an example moves the prototypes."),
        controls.button("rule.restore", "Restore your drawing", kind="quiet", control="rule.restore", title=restore),
        slot("typed-steps"),
    ]


def rule_sliders(parameters: Mapping[str, Parameter]) -> list[Any]:
    """Return the controls of η and of all rules' own settings, as a page declares them."""
    return [
        controls.slider("eta", parameters["eta"]),
        *(controls.slider(key, parameter) for key, parameter in parameters.items() if key.startswith("rule.")),
        controls.switch("hold", ["Hold ", controls.text("ratio")], "η follows the softness: steps keep their size."),
        controls.switch(
            "rule.normalised", "Sato and Yamada's form",
            "Divide by d_J + d_W as the original GLVQ does. The window is then wider in a cluster of larger variance.",
        ),
    ]  # fmt: skip


def learner_panel(presets: html.Div, slot: Places, *further: Any) -> list[Any]:
    """Return the panel of a page with a learner. The `further` groups follow its own."""
    learner = [
        *rule_choice(slot, RULES_WITH_THEORY.values()),
        _slider("K"),
        slot("labels"),
        *rule_sliders(PARAMETERS),
        controls.slider("alpha_max", TRAINING_TIME, rescales=True, symbol_text="time"),
    ]
    further_keys = [key for key in FURTHER if key != "drift"]
    return [
        presets,
        controls.group("Data", slot("data")),
        controls.group("Learner", *learner, slot("study-panel")),
        feature_controls(slot),
        *further,
        controls.more("Drift, noise and decay", *_drift_controls(), *map(_slider, further_keys), *_prior_controls()),
        controls.more("More", controls.group("Clusters", slot("clusters")), _start_controls(slot)),
    ]


def _drift_controls() -> list[Any]:
    """Return the drift's slider, and the controls that let the drift set in, build up or stop."""
    help_text = "Lets the drift set in suddenly, build up steadily, or stop suddenly. c is then its full speed."
    return [
        _slider("drift"),
        controls.select("drift.shape", "The drift", {"": "follows a schedule"} | DRIFT_SHAPES, help_text),
        controls.slider("drift.time", DRIFT_TIME),
    ]


def _prior_controls() -> list[Any]:
    """Return the controls that let the first cluster's prior follow a ramp, a sudden switch or an oscillation."""
    help_text = "Lets p₁ change during training; the other priors adjust."
    return [
        controls.select("priors.shape", "The priors", {"": "follow a schedule"} | SHAPES, help_text),
        controls.slider("priors.other", OTHER_PRIOR, "₁′"),
        controls.slider("priors.time", PRIOR_TIME, "′"),
    ]


def _start_controls(slot: Places) -> html.Div:
    reset = controls.button("init.reset", "Start from the origin", title="Puts the prototypes' start back at 0.")
    group = controls.group("Start", _slider("init.asymmetry"), _slider("init.off_plane"), slot("start"), reset)
    return html.Div(group, **controls.attributes(data_control="init"))


def _labels(K: int, classes: list[str]) -> html.Div:
    entries = {str(S): f"Label of prototype {S + 1}" for S in range(K)}
    options = {label: label for label in classes}
    return controls.select_row(
        "prototypes", "Their labels", entries, options, "The class that each prototype stands for."
    )


def _start_grids(K: int, M: int) -> list[html.Div]:
    """Return the grids for R(0), and for the lower half of the symmetric Q(0)."""

    def R(S: int, sigma: int) -> Any:
        return controls.cell(f"init.R.{S}.{sigma}", f"Starting R of prototype {S + 1} and cluster {sigma + 1}")

    def Q(S: int, T: int) -> Any:
        return controls.cell(f"init.Q.{T}.{S}", f"Starting Q of prototypes {T + 1} and {S + 1}") if T <= S else ""

    names = [f"w{subscript(S)}" for S in range(K)]
    directions = [f"B{subscript(sigma)}" for sigma in range(M)]
    return [
        controls.grid(
            "Positions R(0) towards the clusters",
            directions,
            [(names[S], [R(S, sigma) for sigma in range(M)]) for S in range(K)],
        ),
        controls.grid(
            "Lengths and dot products Q(0)", names, [(names[S], [Q(S, T) for T in range(K)]) for S in range(K)]
        ),
    ]


def show_learner(scenario: Learner, kept: Kept, screen: Screen) -> None:
    """Fill the slots `labels` and `start`, and show the controls that apply to the scenario's rule and start."""
    K, M = len(scenario.labels), len(scenario.clusters)
    rule = scenario.rule
    classes = list(map(str, scenario.classes))
    screen.slots["labels"] = Slot([K, classes], lambda: _labels(K, classes))
    screen.slots["start"] = Slot([K, M], lambda: _start_grids(K, M))
    screen.texts["time"] = scenario.time_symbol
    keys = list(FURTHER)
    if len(set(scenario.roles)) < K:
        keys.append("init.asymmetry")
    if scenario.init.Q is None:
        keys.append("init.off_plane")
    fields = scenario.to_dict()
    show_fields(screen, fields, keys)
    show_rule(scenario, fields, screen)
    _show_drift(fields, kept, screen)
    if M > 1:
        course = course_of(fields)
        screen.values["priors.shape"] = course.shape if course else ""
        if course and course.shape != "constant":
            screen.values |= {"priors.other": course.other, "priors.time": course.time}
    R, Q = scenario.plain_start
    screen.values |= {f"prototypes.{S}": str(label) for S, label in enumerate(scenario.labels)}
    screen.values |= {f"init.R.{S}.{sigma}": R[S, sigma] for S in range(K) for sigma in range(M)}
    screen.values |= {f"init.Q.{S}.{T}": Q[S, T] for S, T in combinations_with_replacement(range(K), 2)}
    if rule.supervised:
        screen.values["prototypes"] = True


def _show_drift(fields: Fields, kept: Kept, screen: Screen) -> None:
    """Show the course of the drift. If its controls did not make the schedule, they say only that there is one."""
    course = drift_course_of(fields, kept)
    screen.values["drift.shape"] = course.shape if course else ""
    if course and course.shape != "constant":
        screen.values |= {"drift": course.speed, "drift.time": course.time}


def show_rule(scenario: Learner, fields: Fields, screen: Screen) -> None:
    """Show the menu of the rules, η, and the settings that the scenario's rule has. `fields` are the scenario's."""
    rule = scenario.rule
    show_fields(screen, fields, ["rule.name", "eta", *([f"rule.{rule.parameter_key}"] if rule.parameter_key else [])])
    if rule.soft:
        _show_ratio(scenario, screen)
    if "normalised" in rule.known_keys():
        screen.values["rule.normalised"] = bool(rule.normalised)


def _show_ratio(scenario: Learner, screen: Screen) -> None:
    """Show the switch that holds the ratio of η to a soft rule's softness, and the η that follows from it."""
    ratio, softness = scenario.eta_ratio, scenario.rule.parameter
    symbol = PARAMETERS[f"rule.{scenario.rule.parameter_key}"].symbol
    screen.values["hold"] = ratio is not None
    screen.texts["ratio"] = f"the ratio η/{symbol} " + ("fixed" if ratio is None else f"at {format_number(ratio)}")
    if ratio is not None:
        screen.values["eta"] = "schedule" if isinstance(softness, Schedule) else ratio * (softness or 0)
