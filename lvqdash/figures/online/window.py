"""The shape of a rule's window: its f for two prototypes, against the difference of their distances."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.integrate import cumulative_simpson
from scipy.special import expit

from lvqdash.figures.online.curves import Pin
from lvqdash.figures.parts import Figure, axis, blank, figure, line, round_range
from lvqdash.figures.text import format_number, markup, symbols
from lvqdash.figures.theme import Theme, translucent
from lvqdash.kernels import Floats
from lvqdash.rules import Rule
from lvqdash.rules.regions import Averaging
from lvqdash.tasks.dynamics import DynamicsResult, time_symbol
from lvqdash.theory.state import PARAMETER, PRIORS

_GAP = "d<sub>J</sub> − d<sub>W</sub>"


def modulation(rule: Rule, parameter: float, gaps: Floats) -> Floats:
    """[gap, (f_J, f_W)] for a right prototype J and a wrong one W with d_J − d_W = gap."""
    f, right = np.zeros((len(gaps), 2)), np.array([True, False])
    for row, d in zip(f, np.column_stack([gaps, np.zeros(len(gaps))]), strict=True):
        rule.modulate(d, right, parameter, row)
    return f


def _gap_moments(result: DynamicsResult) -> tuple[Floats, Floats]:
    """The mean and spread, in each cluster at the last time, of d_J − d_W; of d_1 − d_2 where labels play no part."""
    scenario, mixture = result.scenario, result.scenario.mixture
    m = np.diag(result.Q[-1])[:, None] - 2 * mixture.ell * result.R[-1]
    signs = [
        1 if label == scenario.labels[0] or not scenario.rule.supervised else -1 for label in scenario.cluster_labels
    ]
    return signs * (m[0] - m[1]), 2 * np.sqrt(mixture.v) * max(result.distances[-1, 0, 1], 1e-5)


def _gaps(result: DynamicsResult, parameters: Floats) -> Floats:
    rule = result.scenario.rule
    half_width = rule.window * parameters.max() if rule.window and np.isfinite(parameters).all() else 0.0
    reach = round_range([[0, max(3.2 * half_width if rule.soft else 1.6 * half_width, 0.1 if half_width else 5)]])[1]
    # Points on both sides of each step make it upright.
    steps = np.outer([0, *parameters[np.isfinite(parameters)], *-parameters[np.isfinite(parameters)]], [1, 1])
    gaps = np.union1d(np.linspace(-reach, reach, 160), steps + np.array([-1e-6, 1e-6]) * reach)
    return gaps[np.abs(gaps) <= reach]


def window_shape(result: DynamicsResult, theme: Theme, pins: Sequence[Pin] = ()) -> Figure:
    scenario, rule = result.scenario, result.scenario.rule
    ends = np.array([result.times[-1] if len(result.times) else 0.0, 0.0])
    parameters = scenario.settings(ends)[:, PARAMETER]
    pinned = [(pin, pin.result.scenario.settings(ends[:1])[:, PARAMETER]) for pin in pins]
    gaps = np.unique(np.concatenate([_gaps(result, parameters), *(_gaps(pin.result, own) for pin, own in pinned)]))
    names = ("f<sub>J</sub>, the right prototype", "f<sub>W</sub>, the wrong one") if rule.supervised else ("f₁", "f₂")
    traces, values = [], []
    for moment, parameter in enumerate(dict.fromkeys(parameters)):
        values.append(modulation(rule, parameter, gaps))
        for S, name in enumerate(names):
            stroke = theme.stroke(theme.neutral(-S), 2.2, "dot" if moment else "solid")
            fill = {} if moment else {"fill": "tozeroy", "fillcolor": translucent(theme.neutral(-S), 0.08)}
            traces.append(line(gaps, values[-1][:, S], name + (", at the start" if moment else ""), stroke, **fill))
    for pin, (parameter,) in pinned:
        values.append(modulation(pin.result.scenario.rule, parameter, gaps)[:, 0])
        traces.append(line(gaps, values[-1], symbols(pin.name), theme.pin_stroke(pin.number)))
    title = (
        f"← classified rightly     {_GAP}     wrongly →"
        if rule.supervised
        else "← w₁ nearer     d₁ − d₂     w₂ nearer →"
    )
    x, y = (
        axis(theme, title, gaps[[0, -1]].tolist()),
        axis(theme, "strength of the step f", round_range([*values, [0.0]])),
    )
    return figure(theme, "The step that an example causes", traces, x, y, legend=True)


def penalty(result: DynamicsResult, theme: Theme) -> Figure:
    """The cost of one example, as the integral of f_J/2; beside a bell's, the logistic function of the same slope."""
    rule, parameters = result.scenario.rule, result.scenario.settings(result.times[-1:])[:, PARAMETER]
    shown, title = _gaps(result, parameters), "The cost of one example"
    if not rule.soft:
        return blank(theme, title, "Only GLVQ and RSLVQ descend a smooth cost.")
    gaps = np.linspace(4 * shown[0], shown[-1], 501)
    f = modulation(rule, parameters[0], gaps)[:, 0]
    cost = cumulative_simpson(f / 2, x=gaps, initial=0)
    traces = [line(gaps[300:], cost[300:], rule.title, theme.stroke(theme.neutral(0), 2.2))]
    if rule.averaging == Averaging.BELL:
        stroke = theme.stroke(theme.neutral(1), 1.8, "dash")
        traces.append(line(gaps[300:], expit(2 * f.max() * gaps[300:]), "logistic function", stroke))
    x, y = axis(theme, _GAP, shown[[0, -1]].tolist()), axis(theme, "cost", round_range([cost]))
    return figure(theme, title, traces, x, y, legend=True)


def gap_density(result: DynamicsResult, theme: Theme) -> Figure:
    """Where the examples fall relative to the window, for two prototypes."""
    scenario, rule = result.scenario, result.scenario.rule
    means, spreads = _gap_moments(result)
    settings = scenario.settings(result.times[-1:])[0]
    bounds = round_range([means - 3 * spreads, means + 3 * spreads])
    gaps = np.unique(means + np.outer(np.linspace(-4, 4, 120 // len(means) + 21), spreads))
    densities = (
        settings[PRIORS:] * np.exp(-0.5 * ((gaps[:, None] - means) / spreads) ** 2) / spreads / math.sqrt(2 * math.pi)
    )
    traces, heights = [], []
    for index, label in enumerate(scenario.classes):
        heights.append(densities @ [own == label for own in scenario.cluster_labels])
        fill = {"fill": "tozeroy", "fillcolor": translucent(theme.class_colour(index), 0.1)}
        traces.append(
            line(gaps, heights[-1], f"class {markup(label)}", theme.stroke(theme.class_colour(index)), **fill)
        )
    shapes = []
    if rule.window and math.isfinite(half_width := rule.window * settings[PARAMETER]):
        inside = modulation(rule, settings[PARAMETER], np.array([-half_width / 2]))[0, 0] != 0
        shapes.append({
            "type": "rect", "x0": -half_width if inside else 0, "x1": half_width, "yref": "paper", "y0": 0, "y1": 1,
            "fillcolor": translucent(theme.colours.accent, 0.1), "line": {"width": 0}, "layer": "below",
            "name": "window", "showlegend": True,
        })  # fmt: skip
    title = f"Where the examples fall at {time_symbol(scenario)} = {format_number(result.times[-1])}"
    x = axis(theme, _GAP if rule.supervised else "d₁ − d₂", bounds, zeroline=True, zerolinecolor=theme.colours.muted)
    y = axis(theme, "density", round_range([*heights, [0.0]], floor=0, least_span=1e-15))
    return figure(theme, title, traces, x, y, legend=True, shapes=shapes)
