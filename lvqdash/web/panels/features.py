"""The controls that make some of the features noisy and that learn the metric, with the words for other groups."""

from dataclasses import replace
from typing import Any

import numpy as np
from dash import html

from lvqdash.figures.text import format_number
from lvqdash.rules import RULES_WITH_METRIC
from lvqdash.scenario.edits.features import NOISY, Groups, has_sliders, on_sliders
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.edits.rule import METRIC_RATE, waiting_rate
from lvqdash.scenario.features import FeatureGroup
from lvqdash.scenario.learner import Learner
from lvqdash.schema.parameters import parameters_of
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Importance, Places, Screen, Slot
from lvqdash.web.panels.phrases import counted

_DECLARED = parameters_of(FeatureGroup)
_THEIR = "Noisy features' "
_SLIDERS = {
    "share": replace(
        _DECLARED["share"], name=f"{_THEIR}share", slider=(0, _DECLARED["share"].slider[1]),
        help="The share of the N features that are noisy. At 0 the clusters are round.",
    ),
    "variance": replace(
        _DECLARED["variance"], name=f"{_THEIR}variance",
        help="The factor by which the noisy features multiply the clusters' variance v.",
    ),
    "signal": replace(
        _DECLARED["signal"], name=f"{_THEIR}signal",
        help="The share of each centre's squared length that lies in the noisy features. At 0 they are irrelevant.",
    ),
}  # fmt: skip
"""The declarations of a group, in the words that suit the noisy one."""


def feature_controls(slot: Places, with_metric: bool = True) -> html.Section:
    """Return the section of the panel with the three sliders, the way back to round, and if asked the metric."""
    to_round = "Puts these groups of features aside."
    back = "Returns to the groups of features that you put aside."
    parts: list[Any] = [
        *(controls.slider(f"{NOISY}.{name}", parameter, understood=_THEIR) for name, parameter in _SLIDERS.items()),
        html.P(controls.text("groups"), className="facts", **controls.attributes(data_control="features")),
        slot("groups"),
        controls.button("features.round", "Make the clusters round", control="features.round", title=to_round),
        controls.button("features.restore", "Restore the groups", control="features.restore", title=back),
    ]
    if with_metric:
        parts.append(controls.slider("metric_rate", METRIC_RATE))
    return html.Section([html.H2("Noisy features"), *parts], className="group features")


def _span(values: Any, digits: int = 3) -> str:
    low, high = (format_number(end, digits) for end in (np.min(values), np.max(values)))
    return low if low == high else f"{low} to {high}"


def _about_groups(groups: Groups) -> str:
    """Return what the sliders do not say of these groups, or "" if they say all."""
    if has_sliders(groups):
        first = groups[0].variance
        return "" if first == 1 else f"The other features have {_span(first)} times the variance v."
    factors = _span(np.concatenate([np.ravel(group.variance) for group in groups]))
    return f"These clusters have {counted(len(groups), 'group')} of features, with {factors} times the variance v."


def _rows(scenario: Learner) -> list[tuple[str, list[str]]]:
    """Return each group's number, with its share, its variance and its signal. The last two may vary by cluster."""
    signals = np.diagonal(scenario.mixture.group_T, axis1=1, axis2=2).round(3)
    return [
        (str(g + 1), [format_number(group.share, 2), _span(group.variance, 2), _span(signals[g], 2)])
        for g, group in enumerate(scenario.features or ())
    ]


def _table(rows: list[tuple[str, list[str]]]) -> html.Details:
    heads = [f"{name} {parameter.symbol}" for name, parameter in _DECLARED.items()]
    return controls.more("Each group", controls.grid("A range runs over the clusters", heads, rows, "listing"))


def about_metric(scenario: Learner, kept: Kept) -> str:
    """Return why the metric's slider has no effect although it is above 0, or "" if there is nothing to say."""
    rule = scenario.rule
    if waiting_rate(scenario, kept):
        if rule.can_learn_metric:
            return "Sato and Yamada's form learns a metric only on the playground, so ρ waits until that form is off."
        if rule.is_balanced:
            return (
                "A metric needs steps that push as hard as they pull, with f_W = −f_J, so ρ waits for such a drawing."
            )
        *others, last = (kind.titles[0] for kind in RULES_WITH_METRIC.values())
        return f"{rule.title} cannot learn a metric, so ρ waits for {', '.join(others)} or {last}."
    if scenario.metric_rate and scenario.mixture.is_round:
        return "The clusters are round, so the metric has nothing to weigh yet. Make some of the features noisy."
    return ""


def show_features(scenario: Learner, kept: Kept, screen: Screen) -> None:
    """Show the controls that apply to the scenario's groups. A rate of the metric shows even while it is put aside."""
    screen.values["metric_rate"] = scenario.metric_rate or waiting_rate(scenario, kept)
    screen.say(Importance.FINDING, about_metric(scenario, kept))
    show_groups(scenario, kept, screen)


def show_groups(scenario: Learner, kept: Kept, screen: Screen) -> None:
    """Show the controls of the groups alone."""
    groups = on_sliders(scenario, kept)
    if has_sliders(groups):
        noisy = groups[1]
        screen.values[f"{NOISY}.share"] = noisy.share if scenario.features else 0.0
        screen.values |= {f"{NOISY}.variance": noisy.variance, f"{NOISY}.signal": noisy.signal_or_share}
    else:
        screen.values["features.round"] = True
    rows = [] if has_sliders(groups) else _rows(scenario)
    screen.slots["groups"] = Slot(rows, lambda: _table(rows) if rows else [])
    if kept.features:
        screen.values["features.restore"] = True
    if scenario.features and (facts := _about_groups(scenario.features)):
        screen.values["features"], screen.texts["groups"] = True, facts
