"""Branch diagrams, phase diagrams, and the free energy's profile."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.online.curves import Pin
from lvqdash.figures.parts import (
    RUNS,
    Figure,
    Trace,
    axis,
    dots,
    figure,
    figures_of,
    line,
    note,
    round_range,
    symbols,
)
from lvqdash.figures.theme import Theme, translucent
from lvqdash.jobs.job import Pieces
from lvqdash.kernels import Floats
from lvqdash.schema.parameters import Parameter
from lvqdash.solvers.equilibrium.diagram import Chart
from lvqdash.solvers.equilibrium.profile import Profile
from lvqdash.solvers.equilibrium.transitions import KINDS, Transition
from lvqdash.theory.equilibrium.ensemble import State

SET_SIZE_TITLE = "training set α̃ = βP / N"
KIND_NAMES = {"continuous": "continuous", "first_order": "first order", "appears": "appears", "vanishes": "vanishes"}
_STANDINGS = {"lowest": (2.6, "solid"), "metastable": (2, "dash"), "unstable": (1.3, "dot")}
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


def transition_name(transition: Transition) -> str:
    return f"{KIND_NAMES[transition.kind]} {figures_of(transition.alpha_c, 4)}"


def _transition_marks(
    theme: Theme, transitions: Sequence[Transition], x: dict[str, Any], y: dict[str, Any]
) -> tuple[list[Trace], list[Any]]:
    """An upright line and a label for each; a click on its triangle jumps there."""
    traces, notes = [], []
    ends = np.interp([0, 0.985], [0, 1], y["range"])
    bottom, top = 10**ends if y["type"] == "log" else ends
    taken, width = -math.inf, x["range"][1] - x["range"][0]
    for transition in transitions:
        name, alpha = transition_name(transition), transition.alpha_c
        stroke = theme.stroke(translucent(theme.colours.muted, 0.45), 1)
        traces.append(
            line([alpha, alpha], [bottom, top], name, stroke, hoverinfo="skip", hovertemplate=None, showlegend=False)
        )
        click = {
            "meta": {"edit": "jump"},
            "customdata": [jump_value(transition)],
            "hovertemplate": f"{name}: click to look closer<extra></extra>",
        }
        marker = theme.marker(theme.colours.ink, 11, "triangle-down", rim=0)
        traces.append(dots([alpha], [top], name, marker, cliponaxis=False, showlegend=False, **click))
        place = math.log10(alpha) if x["type"] == "log" else alpha
        if place - taken > (0.09 if theme.compact else 0.045 * theme.scale**2) * width:
            taken = place
            notes.append(note(theme, name, place, 0.96, xref="x", textangle=-90, xanchor="right", yanchor="top"))
    return traces, notes


def jump_value(transition: Transition) -> str:
    """For the edit `jump`: the transition's α̃, and a range that shows what happens around it."""
    alpha = transition.alpha_c
    low, high = min(transition.alpha_s or alpha, alpha), max(transition.alpha_d or alpha, alpha)
    margin = min(max((high / low) ** 0.5, 1.002), 1.3) if low < high else 1.12
    return f"{alpha:.6g} {low / margin:.4g} {high * margin:.4g}"


def branch_diagram(
    title: str,
    chart: Chart,
    quantity: str,
    bounds: Sequence[float],
    theme: Theme,
    pins: Sequence[Pin] = (),
    measured: Sequence[tuple[float, list[float]]] = (),
) -> Figure:
    """Colour tells the branches apart, and the line's style their standing. Of a pin, the lowest branch shows."""
    traces, values, alone = list[Trace](), [], all(stretch.standing != "metastable" for stretch in chart.stretches)
    for pin, stretch in [(owner, s) for owner in (None, *pins) for s in (owner.result if owner else chart).stretches]:
        if pin and stretch.standing != "lowest":
            continue
        width, dash = _STANDINGS[stretch.standing]
        colour = theme.neutral(-stretch.branch) if stretch.branch >= 0 else theme.colours.muted
        curves = stretch.values.get(quantity, [])
        for index, curve in enumerate(np.array(curves, dtype=float)):
            training = quantity == "energy" and index == 1
            stroke = theme.pin_stroke(pin.number) if pin else theme.stroke(colour, width / (1 + training), dash)
            name = (symbols(pin.name) if pin else stretch.standing) + (", on the training set" if training else "")
            keyed = bool(pin) and all(trace["name"] != name for trace in traces)
            traces.append(line(stretch.alphas, curve, name, stroke, showlegend=keyed))
            # Unstable states may lie far off, and do not set the range, unless it would otherwise be empty.
            if stretch.standing != "unstable" or (quantity == "excess" and (bounds[1] < 1.5 * bounds[0] or alone)):
                values.append(curve[np.array(stretch.alphas) <= bounds[1]])
    if measured:
        across, up = np.array([(alpha, value) for alpha, found in measured for value in found]).T
        traces.append(dots(across, up, "simulated", theme.marker(theme.colours.ink, 8, "circle-open")))
        values.append(up)
    y = axis(theme, _Y_TITLES[quantity], round_range(values, least_span=1e-7 if quantity == "excess" else 1e-3))
    if quantity == "Q" and values and (every := np.concatenate(values)).max() > 30 * every.min():
        y = axis(theme, _Y_TITLES[quantity], [0.7 * every.min(), min(1.5 * every.max(), 1e7 * every.min())], log=True)
    if quantity == "energy" and any(len(stretch.values.get(quantity, [])) > 1 for stretch in chart.stretches):
        y["title"]["text"] = "test error ⟨e⟩; thin: training error"
    x = set_size_axis(theme, *bounds)
    marks, notes = _transition_marks(theme, chart.transitions, x, y)
    key = [
        line([np.nan] * 2, [np.nan] * 2, name, theme.stroke(theme.colours.muted, *style))
        for name, style in _STANDINGS.items()
    ]
    if chart.diagram is None and not chart.stretches:
        notes.append(note(theme, "No finite minimum in this range"))
    everything = [*traces, *marks, *key]
    return figure(theme, title, everything, x, y, legend=not theme.compact, meta={"cursor": True}, annotations=notes)


def profile_figure(
    theme: Theme, curves: Sequence[tuple[Pin | None, Profile, Pieces]], minima: Sequence[State], own: str = "f"
) -> Figure:
    """The first curve is the present one, named `own`, on which the minima are marked."""
    traces, values, lengths = [], [], np.concatenate([profile.lengths for _, profile, _ in curves])
    for pin, profile, progress in curves:
        values.append(np.array(progress.pieces, dtype=float).ravel())
        stroke = theme.pin_stroke(pin.number) if pin else theme.stroke(theme.colours.accent, 2.6)
        name = symbols(pin.name if pin else own)
        traces.append(line(profile.lengths[: len(values[-1])], values[-1], name, stroke, legendgroup=RUNS))
    wells = np.array([(np.diag(state.Q).max(), state.f) for state in minima]).reshape(-1, 2)
    numbers = {
        "mode": "markers+text",
        "text": [str(index + 1) for index in range(len(wells))],
        "textposition": "bottom center",
    }
    traces.append(dots(wells[:, 0], wells[:, 1], "minimum", theme.marker(theme.colours.ink, 9), **numbers))
    # The walls on either side would dwarf the wells.
    every = np.concatenate([*values, [np.nan]])
    shown = every[every <= np.nanpercentile(every, 85)] if np.isfinite(every).any() else every
    K = curves[0][1].ensemble.K
    x = axis(
        theme, f"squared length Q<sub>{K}{K}</sub> of the longest prototype", [lengths.min(), lengths.max()], log=True
    )
    y = axis(theme, "least free energy f", round_range([shown, wells[wells[:, 0] <= lengths.max(), 1]]))
    return figure(theme, "The way out: f as one prototype leaves", traces, x, y)


def _joined(values: Floats, rows: Sequence[Floats]) -> Floats:
    """Points (value, α̃) as lines, with NaN between them. Each continues the nearest line that ends beside it."""
    lines: list[list[tuple[float, float]]] = []
    for index, row in enumerate(rows):
        ends = [each for each in lines if index and each[-1][0] == values[index - 1]]
        found = row[np.isfinite(row)].tolist()
        for gap, nth, alpha in sorted(
            (abs(math.log(a / end[-1][1])), n, a) for n, end in enumerate(ends) for a in found
        ):
            if gap < 1.2 and alpha in found and ends[nth][-1][0] != values[index]:
                ends[nth].append((values[index], alpha))
                found.remove(alpha)
        lines += [[(values[index], alpha)] for alpha in found]
    return np.array([point for each in lines for point in [*each, (np.nan, np.nan)]]).reshape(-1, 2)


def phase_figure(
    theme: Theme, parameter: Parameter, values: Floats, progress: Pieces, here: tuple[float, float]
) -> Figure:
    found = [np.array(piece, dtype=float).reshape(-1, 4) for piece in progress.pieces]
    lines = [
        (kind, 1, KIND_NAMES[name], theme.neutral(kind), "solid" if kind < 2 else "dash")
        for kind, name in enumerate(KINDS)
    ]
    lines += [(1, column, "spinodals", theme.neutral(1), "dot") for column in (2, 3)]
    traces, heights = [], [np.array([here[1]])]
    for kind, column, name, colour, dash in lines:
        rows = [each[each[:, 0] == kind, column] for each in found]
        x, y = _joined(values, rows).T
        if np.isfinite(y).any():
            heights += [y[np.isfinite(y)]] if column == 1 else []
            look = {
                "mode": "lines+markers",
                "marker": theme.marker(colour, 5 if column == 1 else 3, rim=0),
                "showlegend": column < 3,
            }
            traces.append(line(x, y, name, theme.stroke(colour, 2.2 if dash == "solid" else 1.4, dash), **look))
    traces.append(
        dots(
            [here[0]],
            [here[1]],
            "your settings",
            theme.marker(theme.colours.ink, 11, "circle-open"),
            cliponaxis=False,
            meta={"live": True},
        )
    )
    every = np.concatenate(heights)
    x_axis = axis(
        theme,
        symbols(f"{parameter.name.lower()} {parameter.symbol}"),
        [min(values[0], here[0]), max(values[-1], here[0])],
    )
    return figure(
        theme,
        "Phase diagram",
        traces,
        x_axis,
        set_size_axis(theme, 0.85 * every.min(), 1.15 * every.max()),
        legend=True,
    )
