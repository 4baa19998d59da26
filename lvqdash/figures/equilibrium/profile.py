"""The free energy as one prototype leaves."""

import numpy as np

from lvqdash.figures.inputs import Inputs
from lvqdash.figures.labels import next_to, position
from lvqdash.figures.names import difference
from lvqdash.figures.parts import RUNS, Figure, axis, dots, figure, line, round_range
from lvqdash.figures.text import symbols
from lvqdash.tasks.profile import ProfileResult


def profile_figure(result: ProfileResult, inputs: Inputs) -> Figure:
    """Draw the least free energy against the squared length of the longest prototype, and number the minima."""
    theme, pins = inputs.theme, inputs.pins(result.scenario)
    K = len(result.scenario.labels)
    own = difference(result.scenario, pins[0].result.scenario) if pins else "f"
    curves = [(result, own, theme.stroke(theme.colours.accent, 2.6))]
    curves += [(pin.result, pin.name, theme.pin_stroke(pin.number)) for pin in pins]
    traces = [line(each.lengths, each.f, symbols(name), stroke, legendgroup=RUNS) for each, name, stroke in curves]
    wells = np.array([(np.diag(state.Q).max(), state.f) for state in result.states[0]]).reshape(-1, 2)
    traces.append(dots(wells[:, 0], wells[:, 1], "minimum", theme.marker(theme.colours.ink, 9)))
    lengths, every = np.concatenate([[each.lengths, each.f] for each, _, _ in curves], axis=1)
    # The walls on either side would dwarf the wells.
    shown = every[every <= np.nanpercentile(every, 85)] if np.isfinite(every).any() else every
    title = f"squared length Q<sub>{K}{K}</sub> of the longest prototype"
    x = axis(theme, title, [lengths.min(), lengths.max()], log=True)
    y = axis(theme, "least free energy f", round_range([shown, wells[wells[:, 0] <= lengths.max(), 1]]))
    numbers = [next_to(theme, str(index + 1), position(x, length), f) for index, (length, f) in enumerate(wells)]
    return figure(theme, "Free energy as one prototype leaves", traces, x, y, annotations=numbers)
