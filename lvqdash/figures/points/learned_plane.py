"""The rows and the prototypes in the plane of a learned matrix, where the classes draw apart."""

from dataclasses import replace

import numpy as np

from lvqdash.figures.online.moment import Moment, frames
from lvqdash.figures.parts import Canvas, Figure
from lvqdash.figures.points import looks
from lvqdash.figures.points.sheet import Sheet, bounds_around, finite
from lvqdash.kernels import Floats
from lvqdash.tasks.data import DataResult

LEARNED_PLANE_TITLE = "The learned plane"
_STRAY = 0.01
"""This share of the rows may lie beyond each end of an axis."""


def _bounds(points: Floats, w: Floats) -> Floats:
    """Return ranges that hold still during the run, for points [moment, point, axis] and the last prototypes.

    They hold most rows at most moments, and at the end all but a few that stray far.
    """
    ends = np.quantile(points, [_STRAY, 1 - _STRAY], axis=1)
    low, high = ends[:, -1]
    room = 0.25 * (high - low).max()
    return bounds_around(np.concatenate([points[-1].clip(low - room, high + room), np.median(ends, axis=1)]), w)


def _caption(result: DataResult, eigenvalues: Floats) -> str:
    """Return two lines on what the plane shows, and on how much of the last matrix it holds."""
    seen = f"The {result.scenario.dataset.row_word}s as the learned distance sees them."
    if len(eigenvalues) <= 2:
        return f"{seen}<br>Here that is the plain distance."
    share = eigenvalues[:2].sum() / eigenvalues.sum()
    return f"{seen}<br>At the end, this plane has {100 * share:.0f}\N{NO-BREAK SPACE}% of its weight."


def learned_plane_figure(result: DataResult, canvas: Canvas) -> Figure:
    """Draw the first run's learned plane at the `cursor`, and give the player its other moments."""
    assert result.first_run
    theme, plane = canvas.theme, result.first_run.learned_plane
    now, w = Moment(plane.times, canvas.options.cursor), finite(plane.w)
    axes = "first eigenvector of Λ", "another direction" if plane.is_tied else "second eigenvector"
    scene = replace(
        result.first_run.scene, axes=axes, points=now.of(plane.points), classes=plane.classes, held_out=plane.held_out
    )
    sheet = Sheet(scene, canvas, _bounds(plane.points, w[-1]))
    moving = [(trace, plane.points[:, chosen]) for trace, chosen in sheet.add_each_kind()]
    size = looks.marker_size(theme, w.shape[1])
    for name, members, colour, symbol in looks.marker_groups(theme, scene):
        trace = sheet.add_dots(now.of(w)[members], name, looks.outlined(theme, colour, size, symbol))
        moving.append((trace, w[:, members]))
    changes = [
        (trace, key, places[..., axis]) for trace, places in moving if places.size for axis, key in enumerate("xy")
    ]

    margin = sheet.add_words(
        _caption(result, plane.eigenvalues[-1]), [*sheet.class_key(), *["○ held out"] * bool(plane.held_out.any())]
    )
    return sheet.figure(LEARNED_PLANE_TITLE, frames(plane.times, changes), margin)
