"""Branch diagrams, which follow each state of equilibrium as the training set grows.

A state's standing says whether it is the lowest minimum, a higher one, or unstable. A spinodal is the size at which a
state of a first-order transition appears or vanishes.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.keys import Margin, in_lines, key_above
from lvqdash.figures.labels import position, upright
from lvqdash.figures.parts import SILENT, Canvas, Figure, PlotAxis, axis, round_range
from lvqdash.figures.text import csv_name, format_number, loss_title, symbols, tinted, worded
from lvqdash.figures.theme import Theme, translucent
from lvqdash.kernels import Floats
from lvqdash.tasks.branches import BranchesResult, BranchStretch
from lvqdash.tasks.transitions import FoundTransition

KIND_NAMES = {
    "continuous": worded("gradual change", "continuous"),
    "first_order": worded("jump", "first order"),
    "appears": worded("valley appears", "appears"),
    "vanishes": worded("valley vanishes", "vanishes"),
}
KIND_TERMS = {"continuous": "continuous", "first_order": "first order"}
"""The physicist's terms, which follow the words where there is room."""
SPINODAL_MEANINGS = {
    "alpha_s": worded("new valley appears", "new state appears"),
    "alpha_d": worded("old valley vanishes", "old state vanishes"),
}
QUANTITY_NAMES = {
    "R": "positions R",
    "Q": "lengths Q",
    "delta": "specialisation Δ",
    "energy": "mean cost ⟨e⟩",
    "quantisation_error": "quantisation error",
    "f": "free energy f",
    "excess": "excess free energy",
}
_STANDINGS = {"lowest": (2.6, "solid"), "metastable": (2, "dash"), "unstable": (1.3, "dot")}
"""The width and the dashes of a branch of each standing."""
_STANDING_NAMES = {"lowest": "lowest valley", "metastable": "higher (metastable)", "unstable": "unstable"}
_SIGNS = {"lowest": "━", "unstable": "···", "metastable": "– –", "simulated": "○"}
_SHORT_NAME = 15
"""The most letters of a transition's name for which a phone is sure to have room."""
_LEAST_GAP = 0.015
"""The share of the axis by which a spinodal must be off a transition to have a line of its own."""
_Y_TITLES = {
    "R": worded("position towards cluster 1, R<sub>k1</sub>", "overlaps R<sub>k1</sub> with cluster 1"),
    "Q": "squared lengths Q<sub>kk</sub>",
    "delta": worded("how far the prototypes part, Δ", "specialisation Δ"),
    "energy": worded("cost of a new example, energy ⟨e⟩", "energy ⟨e⟩"),
    "quantisation_error": loss_title("quantisation_error"),
    "f": worded("height of the valley, free energy f", "free energy f"),
    "excess": worded("height above the lowest valley, f − f<sub>min</sub>", "f − f of the lowest minimum"),
}


def set_size_axis(theme: Theme, low: float, high: float) -> PlotAxis:
    """Return the axis of α̃, which is logarithmic unless its range is narrow."""
    title = worded("size of the training set α̃", "training set α̃ = βP / N")
    return axis(theme, title, [low, high], log=high > 3 * low)


def transition_name(transition: FoundTransition) -> str:
    """Return what happens at a transition, and at which α̃."""
    kind, alpha = KIND_NAMES[transition.kind], format_number(transition.alpha_c, 4)
    return worded(f"{kind} at {alpha}", f"{csv_name(kind)} {alpha}")


def _spinodals(transitions: Sequence[FoundTransition], x: PlotAxis) -> Iterator[tuple[float, str]]:
    """Yield the α̃ and the key of each spinodal that can be told from the transitions on this axis."""
    low, high = x["range"]
    taken = [position(x, transition.alpha_c) for transition in transitions]
    for transition, key in product(transitions, SPINODAL_MEANINGS):
        alpha = transition.get(key, transition.alpha_c)
        place = position(x, alpha)
        if low < place < high and min(abs(place - other) for other in taken) > _LEAST_GAP * (high - low):
            yield alpha, key


def _mark_transitions(canvas: Canvas, transitions: Sequence[FoundTransition], x: PlotAxis, y: PlotAxis) -> None:
    """Add an upright line and a label for each transition and spinodal. A click on a triangle jumps there."""
    theme = canvas.theme
    ends = np.interp([0, 0.985], [0, 1], y["range"])
    bottom, top = 10**ends if y["type"] == "log" else ends

    def mark(alpha: float, event: str, name: str, term: str | None, opacity: float, on_the_right: bool = False) -> None:
        stroke, place = theme.stroke(translucent(theme.colours.muted, opacity), 1), position(x, alpha)
        canvas.line([alpha, alpha], [bottom, top], name, stroke, showlegend=False, **SILENT)
        # A notebook does not place labels, and shows only those that are apart.
        apart = all(abs(place - label["x"]) > 0.045 * np.ptp(x["range"]) for label in canvas.notes)
        # Where room is short, what follows the colon is dropped. On a phone that is a long name's number.
        words = f"{name}: {term}" if term else name
        if theme.compact and len(name) > _SHORT_NAME:
            words = f"{event}: {format_number(alpha, 4)}"
        upright(canvas, words, place, on_the_right, visible=apart)

    for transition in transitions:
        name, alpha = transition_name(transition), transition.alpha_c
        mark(alpha, KIND_NAMES[transition.kind], name, KIND_TERMS.get(transition.kind), 0.45)
        click = {
            "meta": {"edit": "jump"},
            "customdata": [jump_value(transition)],
            "hovertemplate": f"{name}: click to look closer<extra></extra>",
        }
        marker = theme.marker(theme.colours.ink, 11, "triangle-down", rim=0)
        canvas.dots([alpha], [top], name, marker, cliponaxis=False, showlegend=False, **click)
    for alpha, key in _spinodals(transitions, x):
        meaning, number = SPINODAL_MEANINGS[key], format_number(alpha, 4)
        name = worded(f"{meaning} at {number}", f"spinodal {number}: {csv_name(meaning)}")
        mark(alpha, meaning, name, "spinodal", 0.25, key == "alpha_d")


def jump_value(transition: FoundTransition) -> str:
    """Return the value of the edit `jump`: the transition's α̃, and a range that shows what happens around it."""
    alpha = transition.alpha_c
    low, high = min(transition.get("alpha_s", alpha), alpha), max(transition.get("alpha_d", alpha), alpha)
    margin = min(max((high / low) ** 0.5, 1.002), 1.3) if low < high else 1.12
    return f"{alpha:.6g} {low / margin:.4g} {high * margin:.4g}"


def _add_small_key(canvas: Canvas) -> Margin:
    """Add a key as text above the plot, and return margins with room for it. A legend would take far more."""
    drawn = {trace["name"] for trace in canvas.traces}
    lines = in_lines([f"{sign} {_STANDING_NAMES.get(name, name)}" for name, sign in _SIGNS.items() if name in drawn])
    pinned = (trace for trace in canvas.traces if trace.get("showlegend"))
    lines += [f"{tinted('– –', trace['line']['color'])} {trace['name']}" for trace in pinned]
    return key_above(canvas, lines, canvas.theme.margin)


def _add_stretch(canvas: Canvas, stretch: BranchStretch, quantity: str, pin: Pin | None) -> None:
    """Add the curves of a quantity along a stretch of a branch, which is one of the `pin` if that is given."""
    theme = canvas.theme
    width, dash = _STANDINGS[stretch.standing]
    colour = theme.neutral(-stretch.branch) if stretch.branch >= 0 else theme.colours.muted
    name = symbols(pin.name) if pin else stretch.standing
    for index, curve in enumerate(stretch[quantity]):
        if quantity == "energy" and index == 1:
            name, width = f"{name}, on the training set", width / 2
        stroke = theme.pin_stroke(pin.number) if pin else theme.stroke(colour, width, dash)
        in_legend = bool(pin) and all(other["name"] != name for other in canvas.traces)
        canvas.line(stretch.alphas, curve, name, stroke, showlegend=in_legend)


def _quantity_axis(theme: Theme, result: BranchesResult, quantity: str, values: Sequence[Floats]) -> PlotAxis:
    """Return an axis that holds the values. It is logarithmic for lengths that differ widely."""
    title = _Y_TITLES[quantity]
    if quantity == "energy" and any(len(stretch[quantity]) > 1 for stretch in result.branches):
        title = worded("cost on new examples ⟨e⟩; thin: on stored ones", "test error ⟨e⟩; thin: training error")
    elif theme.compact:
        title = worded(QUANTITY_NAMES[quantity], csv_name(title))
    if quantity == "Q" and values:
        every = np.concatenate(values)
        low, high = every.min(), every.max()
        if high > 30 * low:
            return axis(theme, title, [0.7 * low, min(1.5 * high, 1e7 * low)], log=True)
    return axis(theme, title, round_range(values, least_span=1e-7 if quantity == "excess" else 1e-3))


def branch_diagram(result: BranchesResult, canvas: Canvas, quantity: str, title: str) -> Figure:
    """Draw a `quantity`, which is a key of `QUANTITY_NAMES`, along the branches.

    Colour tells the branches apart, and the line's style their standing. A pin shows only its lowest branch.
    """
    theme = canvas.theme
    low, high = result.scenario.bounds
    # Unstable states may lie far off, and do not set the range, unless it would otherwise be empty.
    has_metastable = any(stretch.standing == "metastable" for stretch in result.branches)
    unstable_in_range = quantity == "excess" and (high < 1.5 * low or not has_metastable)
    stretches: list[tuple[BranchStretch, Pin | None]] = [(stretch, None) for stretch in result.branches]
    for pinned in canvas.pins(result.scenario):
        stretches += [(stretch, pinned) for stretch in pinned.result.branches if stretch.standing == "lowest"]
    values = []
    for stretch, pin in stretches:
        _add_stretch(canvas, stretch, quantity, pin)
        if stretch.standing != "unstable" or unstable_in_range:
            values += [np.array(curve, float)[np.array(stretch.alphas) <= high] for curve in stretch[quantity]]
    runs = canvas.beside.get("simulation")
    measured = zip(runs.alphas, runs.means, strict=True) if runs else ()
    if points := [(alpha, value) for alpha, means in measured for value in means.get(quantity, ())]:
        across, up = np.array(points).T
        canvas.dots(across, up, "simulated", theme.marker(theme.colours.ink, 8, "circle-open"))
        values.append(up)
    x, y = set_size_axis(theme, low, high), _quantity_axis(theme, result, quantity, values)
    _mark_transitions(canvas, result.transitions, x, y)
    if result.complete and not result.branches:
        canvas.note("No valley in this range")
    margin = _add_small_key(canvas) if theme.is_cramped else theme.margin
    for name, style in _STANDINGS.items():
        canvas.line([np.nan] * 2, [np.nan] * 2, _STANDING_NAMES[name], theme.stroke(theme.colours.muted, *style))
    return canvas.figure(title, x, y, legend=not theme.is_cramped, meta={"cursor": True}, margin=margin, annotations=[])
