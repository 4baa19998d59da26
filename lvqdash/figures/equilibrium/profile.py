"""The free energy as one prototype leaves."""

from collections.abc import Sequence

import numpy as np

from lvqdash.figures.online.curves import Pin
from lvqdash.figures.parts import RUNS, Figure, axis, dots, figure, line, round_range
from lvqdash.figures.text import symbols
from lvqdash.figures.theme import Theme
from lvqdash.jobs.job import Pieces
from lvqdash.solvers.equilibrium.profile import ProfileCurve
from lvqdash.theory.equilibrium.ensemble import State


def profile_figure(
    theme: Theme, curves: Sequence[tuple[Pin | None, ProfileCurve, Pieces]], minima: Sequence[State], own: str = "f"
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
