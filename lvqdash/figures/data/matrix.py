"""The matrix that the first run has learned, and its eigenvalues."""

import numpy as np

from lvqdash.figures.data.common import blended, brief_columns, named_ticks
from lvqdash.figures.online.moment import Moment, frames
from lvqdash.figures.parts import Canvas, Figure, PlotAxis, Trace, axis, packed
from lvqdash.figures.text import markup, worded
from lvqdash.figures.theme import Theme, translucent
from lvqdash.solvers.online.details import rounded_up
from lvqdash.tasks.data import DataResult

MATRIX_TITLE = "The learned matrix Λ"
EIGENVALUES_TITLE = "Eigenvalues of Λ"
_MOST_NAMED = 16
"""More columns than this have numbers on an axis, and not their names."""
_MOST_BARS = 30


def _column_axes(theme: Theme, columns: list[str]) -> tuple[PlotAxis, PlotAxis]:
    """Return the axes of a matrix. Both carry the columns' numbers, and the vertical one their names if few."""
    count = len(columns)
    places = range(count) if count <= _MOST_NAMED else range(9, count, 10 * (1 + count // 80))
    numbers = named_ticks([str(place + 1) for place in places], places)
    names = numbers
    if count <= _MOST_NAMED:
        brief = brief_columns(columns, 12 if theme.is_cramped else 20)
        names = named_ticks([f"{name} · {place + 1}" for place, name in enumerate(brief)])
    font = theme.font(theme.colours.muted, 0.8 if count > 6 else 0.92)
    look: PlotAxis = {"showline": False, "constrain": "domain", "tickfont": font}
    x = axis(theme, "column", [-0.5, count - 0.5], tickangle=0, **numbers | look)
    y = axis(theme, worded(" ", "other column"), [count - 0.5, -0.5], scaleanchor="x", **names | look)
    return x, y


def matrix_figure(result: DataResult, canvas: Canvas) -> Figure:
    """Draw the first run's last Λ, in colours that tell the signs of its entries apart."""
    theme, metric, columns = canvas.theme, result.relevance_matrix, result.columns
    assert metric is not None
    places, names, reach = np.arange(len(columns)), list(map(markup, columns)), rounded_up(float(metric.max()))
    negative, positive = theme.neutral(1), theme.colours.accent
    # The entries off the diagonal are small, so the colours set in quickly.
    scale = [
        [0, negative], [0.42, blended(negative, 0.4, theme)], [0.5, blended(theme.colours.muted, 0.04, theme)],
        [0.58, blended(positive, 0.4, theme)], [1, positive],
    ]  # fmt: skip
    hover: Trace = {"hovertemplate": "%{z:.3~g}<extra></extra>"}
    if len(columns) <= _MOST_NAMED:
        pairs = [[f"{row}<br>{column}" for column in names] for row in names]
        hover = {"hovertext": pairs, "hovertemplate": "%{hovertext}<br>%{z:.3~g}<extra></extra>", "xgap": 1, "ygap": 1}
    canvas.add({
        "type": "heatmap", "name": "Λ", "x": packed(places), "y": packed(places), "z": packed(metric), "zmin": -reach,
        "zmax": reach, "colorscale": scale, "meta": {"names": {"x": names, "y": names}},
        "colorbar": {"thickness": 0.6 * theme.type_size, "outlinewidth": 0, "ypad": 0, "xpad": 4}, **hover,
    })  # fmt: skip
    title = f"{MATRIX_TITLE}, at the end"
    return canvas.figure(title, *_column_axes(theme, columns), meta={"named_axes": "xy"}, dragmode=False)


def eigenvalues_figure(result: DataResult, canvas: Canvas) -> Figure:
    """Draw the largest eigenvalues of the first run's Λ at the `cursor`. The two of the learned plane stand out."""
    assert result.first_run
    theme, plane, N = canvas.theme, result.first_run.learned_plane, len(result.columns)
    sizes = plane.eigenvalues[:, :_MOST_BARS]
    count = sizes.shape[1]
    colours = [theme.colours.accent if rank < 2 else blended(theme.colours.muted, 0.55, theme) for rank in range(count)]
    canvas.add({
        "type": "bar", "name": "eigenvalue", "x": packed(np.arange(count) + 1),
        "y": packed(Moment(plane.times, canvas.options.cursor).of(sizes)),
        "marker": {"color": colours, "cornerradius": 2}, "hovertemplate": "number %{x}: %{y:.3~g}<extra></extra>",
    })  # fmt: skip
    ranks = list(range(1, count + 1)) if count <= 8 else [1, *range(5, count + 1, 5)]
    words = "rank" if count == N else worded(f"rank, up to {count} of {N}", "rank")
    x = axis(theme, words, [0.4, count + 0.6], tickvals=ranks, showgrid=False)
    words = "eigenvalue" if theme.is_cramped else "eigenvalue (1 at the start)"
    y = axis(theme, worded(words, "eigenvalue"), [0, 1.04 * rounded_up(float(sizes.max()))])
    at_start = {"type": "line", "y0": 1, "y1": 1, "xref": "paper", "x0": 0, "x1": 1}
    shapes = [at_start | {"line": theme.stroke(translucent(theme.colours.ink, 0.5), 1, "dot")}]
    meta = frames(plane.times, [(0, "y", sizes)])
    return canvas.figure(EIGENVALUES_TITLE, x, y, meta=meta, bargap=0.25, shapes=shapes)
