"""Branch diagrams."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Inputs
from lvqdash.figures.labels import Label, position, upright
from lvqdash.figures.parts import Figure, Trace, axis, dots, figure, line, note, round_range
from lvqdash.figures.plane import SILENT
from lvqdash.figures.text import format_number, symbols
from lvqdash.figures.theme import Theme, translucent
from lvqdash.tasks.branches import BranchesResult
from lvqdash.tasks.transitions import FoundTransition

SET_SIZE_TITLE = "training set α̃ = βP / N"
KIND_NAMES = {"continuous": "continuous", "first_order": "first order", "appears": "appears", "vanishes": "vanishes"}
SPINODAL_MEANINGS = {"alpha_s": "new state appears", "alpha_d": "old state vanishes"}
QUANTITY_NAMES = {
    "R": "overlaps R",
    "Q": "lengths Q",
    "delta": "specialisation Δ",
    "energy": "energy ⟨e⟩",
    "quantisation_error": "quantisation error",
    "f": "free energy f",
    "excess": "excess free energy",
}
_STANDINGS = {"lowest": (2.6, "solid"), "metastable": (2, "dash"), "unstable": (1.3, "dot")}
_SIGNS = {"lowest": "━", "metastable": "– –", "unstable": "···", "simulated": "○"}
_LEAST_GAP = 0.015
"""The share of the axis by which a spinodal must be off a transition to have a line of its own."""
_Y_TITLES = {
    "R": "overlaps R<sub>k1</sub> with cluster 1",
    "Q": "squared lengths Q<sub>kk</sub>",
    "delta": "specialisation Δ",
    "energy": "energy ⟨e⟩",
    "quantisation_error": "quantisation error E",
    "f": "free energy f",
    "excess": "f − f of the lowest minimum",
}


def set_size_axis(theme: Theme, low: float, high: float) -> dict[str, Any]:
    return axis(theme, SET_SIZE_TITLE, [low, high], log=high > 3 * low)


def transition_name(transition: FoundTransition) -> str:
    return f"{KIND_NAMES[transition.kind]} {format_number(transition.alpha_c, 4)}"


def _spinodals(transitions: Sequence[FoundTransition], x: dict[str, Any]) -> Iterator[tuple[float, str]]:
    """The α̃ and the key of each that can be told from the transitions on this axis."""
    (low, high), taken = x["range"], [position(x, transition.alpha_c) for transition in transitions]
    for transition, key in product(transitions, SPINODAL_MEANINGS):
        place = position(x, alpha := transition.get(key, transition.alpha_c))
        if low < place < high and min(abs(place - other) for other in taken) > _LEAST_GAP * (high - low):
            yield alpha, key


def _transition_marks(
    theme: Theme, transitions: Sequence[FoundTransition], x: dict[str, Any], y: dict[str, Any]
) -> tuple[list[Trace], list[Label]]:
    """An upright line and a label for each, and for its spinodals. A click on its triangle jumps there."""
    traces, labels = list[Trace](), list[Label]()
    ends = np.interp([0, 0.985], [0, 1], y["range"])
    bottom, top = 10**ends if y["type"] == "log" else ends

    def mark(alpha: float, name: str, opacity: float, on_the_right: bool = False) -> None:
        stroke, place = theme.stroke(translucent(theme.colours.muted, opacity), 1), position(x, alpha)
        traces.append(line([alpha, alpha], [bottom, top], name, stroke, showlegend=False, **SILENT))
        # A notebook does not place labels, and shows only those that are apart.
        apart = all(abs(place - label["x"]) > 0.045 * np.ptp(x["range"]) for label in labels)
        labels.append(upright(theme, name, place, on_the_right) | {"visible": apart})

    for transition in transitions:
        name, alpha = transition_name(transition), transition.alpha_c
        mark(alpha, name, 0.45)
        click = {
            "meta": {"edit": "jump"},
            "customdata": [jump_value(transition)],
            "hovertemplate": f"{name}: click to look closer<extra></extra>",
        }
        marker = theme.marker(theme.colours.ink, 11, "triangle-down", rim=0)
        traces.append(dots([alpha], [top], name, marker, cliponaxis=False, showlegend=False, **click))
    for alpha, key in _spinodals(transitions, x):
        mark(alpha, f"spinodal {format_number(alpha, 4)}: {SPINODAL_MEANINGS[key]}", 0.25, key == "alpha_d")
    return traces, labels


def jump_value(transition: FoundTransition) -> str:
    """For the edit `jump`: the transition's α̃, and a range that shows what happens around it."""
    alpha = transition.alpha_c
    low, high = min(transition.get("alpha_s", alpha), alpha), max(transition.get("alpha_d", alpha), alpha)
    margin = min(max((high / low) ** 0.5, 1.002), 1.3) if low < high else 1.12
    return f"{alpha:.6g} {low / margin:.4g} {high * margin:.4g}"


def _add_small_key(layout: dict[str, Any], traces: Sequence[Trace], theme: Theme) -> None:
    """Of what is drawn, as text above the plot. On a phone Plotly's legend would take a third of the height."""
    entries = [f"{sign} {name}" for name, sign in _SIGNS.items() if any(trace["name"] == name for trace in traces)]
    lines = ["   ".join(entries[start : start + 2]) for start in range(0, len(entries), 2)]
    pinned = (trace for trace in traces if trace.get("showlegend"))
    lines += [f'<span style="color:{trace["line"]["color"]}">– –</span> {trace["name"]}' for trace in pinned]
    place = {"xref": "x domain", "xanchor": "left", "yanchor": "bottom", "align": "left", "name": "key"}
    margin = layout["margin"]
    layout["annotations"].append(note(theme, "<br>".join(lines), 0, 1, xshift=18 - margin["l"], yshift=5, **place))
    margin["t"] += 1.25 * theme.type_size * len(lines) + 4


def branch_diagram(result: BranchesResult, inputs: Inputs, quantity: str, title: str) -> Figure:
    """Colour tells the branches apart, and the line's style their standing. Of a pin, the lowest branch shows."""
    theme, pins, bounds = inputs.theme, inputs.pins(result.scenario), result.scenario.bounds
    traces, values, alone = list[Trace](), [], all(stretch.standing != "metastable" for stretch in result.branches)
    for pin, stretch in [(owner, s) for owner in (None, *pins) for s in (owner.result if owner else result).branches]:
        if pin and stretch.standing != "lowest":
            continue
        width, dash = _STANDINGS[stretch.standing]
        colour = theme.neutral(-stretch.branch) if stretch.branch >= 0 else theme.colours.muted
        for index, curve in enumerate(np.array(stretch[quantity], dtype=float)):
            training = quantity == "energy" and index == 1
            stroke = theme.pin_stroke(pin.number) if pin else theme.stroke(colour, width / (1 + training), dash)
            name = (symbols(pin.name) if pin else stretch.standing) + (", on the training set" if training else "")
            keyed = bool(pin) and all(trace["name"] != name for trace in traces)
            traces.append(line(stretch.alphas, curve, name, stroke, showlegend=keyed))
            # Unstable states may lie far off, and do not set the range, unless it would otherwise be empty.
            if stretch.standing != "unstable" or (quantity == "excess" and (bounds[1] < 1.5 * bounds[0] or alone)):
                values.append(curve[np.array(stretch.alphas) <= bounds[1]])
    runs = inputs.beside.get("simulation")
    measured = zip(runs.alphas, runs.means, strict=True) if runs else ()
    if points := [(alpha, value) for alpha, means in measured for value in means.get(quantity, ())]:
        across, up = np.array(points).T
        traces.append(dots(across, up, "simulated", theme.marker(theme.colours.ink, 8, "circle-open")))
        values.append(up)
    y = axis(theme, _Y_TITLES[quantity], round_range(values, least_span=1e-7 if quantity == "excess" else 1e-3))
    if quantity == "Q" and values and (every := np.concatenate(values)).max() > 30 * every.min():
        y = axis(theme, _Y_TITLES[quantity], [0.7 * every.min(), min(1.5 * every.max(), 1e7 * every.min())], log=True)
    if quantity == "energy" and any(len(stretch[quantity]) > 1 for stretch in result.branches):
        y["title"]["text"] = "test error ⟨e⟩; thin: training error"
    x = set_size_axis(theme, *bounds)
    marks, notes = _transition_marks(theme, result.transitions, x, y)
    key = [
        line([np.nan] * 2, [np.nan] * 2, name, theme.stroke(theme.colours.muted, *style))
        for name, style in _STANDINGS.items()
    ]
    if result.complete and not result.branches:
        notes.append(note(theme, "No finite minimum in this range"))
    everything = [*traces, *marks, *key]
    drawn = figure(theme, title, everything, x, y, legend=not theme.compact, meta={"cursor": True}, annotations=notes)
    if theme.compact:
        _add_small_key(drawn["layout"], traces, theme)
    return drawn
