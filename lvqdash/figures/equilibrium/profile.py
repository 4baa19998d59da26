"""The free energy as one prototype leaves."""

import numpy as np

from lvqdash.figures.labels import next_to, position
from lvqdash.figures.names import difference
from lvqdash.figures.parts import RUNS, Canvas, Figure, axis, round_range
from lvqdash.figures.text import symbols, worded
from lvqdash.tasks.profile import ProfileResult


def profile_figure(result: ProfileResult, canvas: Canvas) -> Figure:
    """Draw the least free energy against the squared length of the longest prototype, and number the minima."""
    theme, pins = canvas.theme, canvas.pins(result.scenario)
    K = len(result.scenario.labels)
    own = difference(result.scenario, pins[0].result.scenario) if pins else "f"
    curves = [(result, own, theme.stroke(theme.colours.accent, 2.6))]
    curves += [(pin.result, pin.name, theme.pin_stroke(pin.number)) for pin in pins]
    for each, name, stroke in curves:
        canvas.line(each.lengths, each.f, symbols(name), stroke, legendgroup=RUNS)
    wells = np.array([(np.diag(state.Q).max(), state.f) for state in result.states[0]]).reshape(-1, 2)
    canvas.dots(wells[:, 0], wells[:, 1], worded("valley", "minimum"), theme.marker(theme.colours.ink, 9))
    lengths, every = np.concatenate([[each.lengths, each.f] for each, _, _ in curves], axis=1)
    # The walls on either side would dwarf the wells.
    shown = every[every <= np.nanpercentile(every, 85)] if np.isfinite(every).any() else every
    symbol = f"Q<sub>{K}{K}</sub>"
    words = f"squared length of the longest prototype, {symbol}"
    title = worded(words, f"squared length {symbol} of the longest prototype")
    x = axis(theme, title, [lengths.min(), lengths.max()], log=True)
    y = axis(theme, "least free energy f", round_range([shown, wells[wells[:, 0] <= lengths.max(), 1]]))
    for index, (length, f) in enumerate(wells):
        next_to(canvas, str(index + 1), position(x, length), f)
    return canvas.figure("Free energy as one prototype leaves", x, y, annotations=[])
