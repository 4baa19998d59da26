"""Batch k-means on the points of a scene."""

import numpy as np

from lvqdash.figures.parts import Canvas, Figure, blank
from lvqdash.figures.points.cells import Cells, pieces
from lvqdash.figures.points.looks import Group, colours_of, marker_size, outlined, varied_groups
from lvqdash.figures.points.sheet import Sheet, finite
from lvqdash.figures.text import MOST_NAMED, NOT_TRAINED
from lvqdash.figures.theme import translucent
from lvqdash.tasks.scene import Scene

_TITLE = "k-means: all at once"


def k_means_figure(scene: Scene | None, canvas: Canvas) -> Figure:
    """Draw the rounds of k-means on all the training points, and the cells in which it ends."""
    theme = canvas.theme
    if scene is None:
        return blank(theme, _TITLE, NOT_TRAINED)
    if not scene.k_means.size:
        return blank(theme, _TITLE, "Nothing is trained.")
    sheet, path = Sheet(scene, canvas), finite(scene.k_means)
    K = path.shape[1]
    if scene.is_whole:
        cells = Cells(path[-1], sheet.square)
        sheet.add_tints(cells, varied_groups(theme, K), 0.07)
        sheet.add_line(cells.edges(np.arange(K)), "boundary", sheet.thin_edge(0.5))
    sheet.add_points(held_out=False)

    groups = [Group("centres", list(range(K)), theme.colours.accent)]
    if K <= MOST_NAMED:
        groups = [Group(f"centre {S + 1}", [S], theme.neutral(S)) for S in range(K)]
    for name, members, colour, _ in groups:
        rounds = pieces(path[:, members].swapaxes(0, 1))
        if K <= MOST_NAMED:
            dots = {"mode": "lines+markers", "marker": theme.marker(colour, 5, rim=0)}
            sheet.add_line(rounds, f"rounds of {name}", theme.stroke(colour, 1.6), **dots)
        else:
            sheet.add_line(rounds, f"rounds of the {name}", theme.stroke(translucent(colour, 0.4), 1.2))
    for name, members, colour, _ in groups:
        sheet.add_dots(path[-1, members], name, outlined(theme, colour, marker_size(theme, K), "x"))

    count = len(scene.points) if scene.arrive_in_turn else scene.epoch
    caption = f"Each round uses all {count:,} examples.<br>The centres stop after round {len(path) - 1}."
    margin = sheet.add_words(caption, [*sheet.class_key(), "✖ centre"])
    handles = sheet.handles(path[0], colours_of(groups))
    # This plot does not follow the player, so it has only handles that stay.
    return sheet.figure(_TITLE, handles if handles.get("starts_stay") else {}, margin)
