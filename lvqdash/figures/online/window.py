"""The shape of a rule's window: the strength f of its step for two prototypes, against the gap.

The gap is d_J − d_W, which is an example's squared distance from the right prototype less that from the wrong one. For
a rule without labels it is d₁ − d₂.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from lvqdash.figures.online.common import note_left_out
from lvqdash.figures.parts import Canvas, Figure, axis, blank, filled, round_range
from lvqdash.figures.text import class_name, csv_name, format_number, symbols, worded
from lvqdash.figures.theme import translucent
from lvqdash.kernels import Floats
from lvqdash.rules.regions import Averaging
from lvqdash.tasks.dynamics import DynamicsResult

GAP = "d<sub>J</sub> − d<sub>W</sub>"
_GAP_TITLE = f"← classified rightly     {GAP}     wrongly →"
_NEARER_TITLE = "← w₁ nearer     d₁ − d₂     w₂ nearer →"
_BY_CLASS = (
    worded("right prototype f<sub>J</sub>", "f<sub>J</sub>, the right prototype"),
    worded("wrong prototype f<sub>W</sub>", "f<sub>W</sub>, the wrong one"),
)
_BY_NUMBER = worded("first prototype f₁", "f₁"), worded("second prototype f₂", "f₂")


def _gaps(result: DynamicsResult, times: Sequence[float]) -> Floats:
    """Return gaps over a range that shows the window at these times."""
    rule = result.scenario.rule
    parameters = np.array([result.parameter_at(time) for time in times])
    half_width = rule.window * parameters.max() if rule.window and np.isfinite(parameters).all() else 0.0
    if rule.edges:
        half_width = max(map(abs, rule.edges))
    widths_shown = 3.2 if rule.soft else 1.6
    reach = max(widths_shown * half_width, 0.1) if half_width else 5
    return gaps_around(result, times, round_range([[0, reach]])[1])


def gaps_around(result: DynamicsResult, times: Sequence[float], reach: float) -> Floats:
    """Return gaps within ±reach. Points on both sides of each step that the rule has at these times make it upright."""
    widths = np.array([width for width in map(result.parameter_at, times) if math.isfinite(width)])
    steps = np.outer([0, *widths, *-widths, *(result.scenario.rule.edges or ())], [1, 1])
    gaps = np.union1d(np.linspace(-reach, reach, 160), steps + np.array([-1e-6, 1e-6]) * reach)
    return gaps[np.abs(gaps) <= reach]


def window_shape(result: DynamicsResult, canvas: Canvas) -> Figure:
    """Draw f of both prototypes at the end, and at the start if it differs. A pin shows f of the first prototype."""
    theme, rule, pins = canvas.theme, result.scenario.rule, canvas.pins(result.scenario)
    end = float(result.times[-1])
    moments = [end] if result.parameter_at(0) == result.parameter_at(end) else [end, 0.0]
    # With labels the axis runs from right to wrong, and without them from one prototype to the other.
    foreign = [pin for pin in pins if pin.result.scenario.rule.supervised != rule.supervised]
    ends = [(pin, float(pin.result.times[-1])) for pin in pins if pin not in foreign]
    gaps = np.unique(np.concatenate([_gaps(result, moments), *(_gaps(pin.result, [last]) for pin, last in ends)]))
    names = _BY_CLASS if rule.supervised else _BY_NUMBER
    for index, time in enumerate(moments):
        for S, f in enumerate(result.step_shape(gaps, time).T):
            colour = theme.neutral(-S)
            if index == 0:
                canvas.line(gaps, f, names[S], theme.stroke(colour, 2.2), **filled(colour, 0.08))
            else:
                name = worded(f"{names[S]}, at the start", f"{csv_name(names[S])}, at the start")
                canvas.line(gaps, f, name, theme.stroke(colour, 2.2, "dot"))
    for pin, last in ends:
        f = pin.result.step_shape(gaps, last)[:, 0]
        canvas.line(gaps, f, symbols(pin.name), theme.pin_stroke(pin.number))
    title = _GAP_TITLE if rule.supervised else _NEARER_TITLE
    x = axis(theme, title, gaps[[0, -1]].tolist())
    y = axis(theme, "strength of the step f", round_range([*canvas.values(), [0.0]]))
    note_left_out(canvas, foreign, "rules with and without labels share no axis")
    return canvas.figure("The step that an example causes", x, y, legend=True, annotations=[])


def penalty(result: DynamicsResult, canvas: Canvas) -> Figure:
    """Draw the cost of one example. If f is a bell, the logistic function of the same slope stands beside it."""
    theme = canvas.theme
    rule, end = result.scenario.rule, float(result.times[-1])
    title = "The cost of one example"
    if not rule.soft:
        return blank(theme, title, "Only GLVQ and RSLVQ descend a smooth cost.")
    shown = _gaps(result, [end])
    # The gaps begin far to the left, and the last 201 of them are in view.
    gaps = np.linspace(4 * shown[0], shown[-1], 501)
    f, cost = result.step_shape(gaps, end)[:, 0], result.example_cost(gaps, end)
    canvas.line(gaps[300:], cost[300:], rule.title, theme.stroke(theme.neutral(0), 2.2))
    if rule.averaging == Averaging.BELL:
        stroke = theme.stroke(theme.neutral(1), 1.8, "dash")
        canvas.line(gaps[300:], expit(2 * f.max() * gaps[300:]), "logistic function", stroke)
    x, y = axis(theme, worded(_GAP_TITLE, GAP), shown[[0, -1]].tolist()), axis(theme, "cost", round_range([cost]))
    return canvas.figure(title, x, y, legend=True)


def gap_density(result: DynamicsResult, canvas: Canvas) -> Figure:
    """Draw the density of each class's gaps at the last time, with the window behind it, for two prototypes."""
    theme = canvas.theme
    scenario, rule = result.scenario, result.scenario.rule
    end = float(result.times[-1])
    means, spreads = result.gap_moments()
    bounds = round_range([means - 3 * spreads, means + 3 * spreads])
    gaps, densities = result.gap_density()
    shapes = []
    for index, label in enumerate(scenario.classes):
        colour = theme.class_colour(index)
        canvas.line(gaps, densities[:, index], class_name(label), theme.stroke(colour), **filled(colour, 0.1))
    half_width = rule.window * result.parameter_at(end) if rule.window else math.inf
    if math.isfinite(half_width):
        inside = result.step_shape(np.array([-half_width / 2]), end)[0, 0] != 0
        shapes.append({
            "type": "rect", "x0": -half_width if inside else 0, "x1": half_width, "yref": "paper", "y0": 0, "y1": 1,
            "fillcolor": translucent(theme.colours.accent, 0.1), "line": {"width": 0}, "layer": "below",
            "name": "window", "showlegend": True,
        })  # fmt: skip
    title = f"Where the examples fall at time {scenario.time_symbol} = {format_number(end)}"
    gap = worded(_GAP_TITLE, GAP) if rule.supervised else worded(_NEARER_TITLE, "d₁ − d₂")
    x = axis(theme, gap, bounds, zeroline=True, zerolinecolor=theme.colours.muted)
    y = axis(
        theme, worded("density of examples", "density"), round_range([densities, [0.0]], floor=0, least_span=1e-15)
    )
    return canvas.figure(title, x, y, legend=True, shapes=shapes)
