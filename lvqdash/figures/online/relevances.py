"""The learned relevance of each group of features, against time."""

import math

import numpy as np

from lvqdash.figures.keys import Margin, in_lines, key_above
from lvqdash.figures.online.common import own_name
from lvqdash.figures.online.curves import Curves
from lvqdash.figures.online.group_plane import group_names
from lvqdash.figures.online.moment import times_beside
from lvqdash.figures.parts import RUNS, Figure, PlotAxis, axis, blank, ticks_at
from lvqdash.figures.text import symbols, tinted, worded
from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats

_TITLE = "Relevances"
_LEAST_SHOWN = 1e-3
"""The axis ends here, since a relevance may go on falling for ever."""
_BARS_AT_NAME = 4
"""A curve's name reaches over so many of the simulation's last bars."""
_COLOURS = (0, 2, 3, 5, 4)
"""The indices of the groups' neutral colours, without the first pin's. Further groups repeat them, and are dotted."""


def _axis(theme: Theme, curves: list[Floats]) -> PlotAxis:
    """Return an axis with room for labels around the curves. It ends at powers of √10, so that it rarely moves."""
    values = np.log10(np.clip(np.concatenate(curves), _LEAST_SHOWN, None))
    room = 0.18 * max(np.ptp(values), 0.5)
    low, high = math.floor(2 * (values.min() - room)) / 2, math.ceil(2 * (values.max() + room)) / 2
    low = max(low, math.log10(_LEAST_SHOWN))
    decades = 10.0 ** np.arange(math.floor(low), high + 1, 1 if high - low < 6 else 2)
    ticks = ticks_at(np.outer(decades, [1, 3] if high - low < 2 else [1]).ravel().tolist())
    title = worded("relevance Λ", "relevance")
    return axis(theme, title, [10**low, 10**high], log=True, tickmode="array", **ticks)


class Relevances(Curves):
    """This draws the relevances on a logarithmic axis, on which twice and half as relevant are equally far from 1."""

    def _add_pins(self, count: int) -> None:
        """Add the curves of the pins that have so many groups, and a note if another one learns relevances."""
        foreign = [pin for pin in self.pins if len(pin.result.scenario.mixture.groups) != count]
        for pin in self.pins:
            if pin in foreign:
                continue
            times, stroke = times_beside(pin.result, self.scenario), self.theme.pin_stroke(pin.number)
            for g, values in enumerate(pin.result.relevances.T):
                name = worded(symbols(pin.name), f"group {g + 1}, {symbols(pin.name)}")
                self.canvas.line(times, values, name, stroke, legendgroup="" if g else RUNS)
        if any(pin.result.scenario.learns_relevances for pin in foreign):
            self.canvas.note("Pins with other groups are left out.", 0.01, 0.01, xanchor="left", yanchor="bottom")

    def _add_names(self, ends: list[Floats], names: list[str], colours: list[str]) -> Margin:
        """Name two curves at their ends, or add a key for more, and return the margins.

        `ends` holds each curve's last value, followed by the ends of its last bars, which its name keeps clear of.
        """
        theme = self.theme
        if len(names) > 2:
            signs = "━" * len(_COLOURS) + "┈" * len(_COLOURS)
            entries = ["group", *(f"{tinted(signs[g], colour)} {g + 1}" for g, colour in enumerate(colours))]
            return key_above(self.canvas, in_lines(entries) if theme.compact else ["  ".join(entries)], theme.margin)
        highest = np.argmax([values[0] for values in ends])
        for g, values in enumerate(ends):
            is_above = g == highest or values.min() < 10 * _LEAST_SHOWN
            y = math.log10(max(values.max() if is_above else values.min(), _LEAST_SHOWN))
            place = {"yref": "y", "xanchor": "right", "yanchor": "bottom" if is_above else "top"}
            self.canvas.note(names[g], 0.99, y, font=theme.font(colours[g], 0.92), **place)
        return theme.margin

    def figure(self) -> Figure:
        """Draw a curve for each group, with the simulation's points and the pins."""
        theme, mixture, relevances = self.theme, self.scenario.mixture, self.result.relevances
        if relevances is None or mixture.is_round:
            return blank(theme, _TITLE, "Round clusters have nothing to weigh.<br>Make some features noisy.")
        names = group_names(mixture)
        colours = [theme.neutral(_COLOURS[g % len(_COLOURS)]) for g in range(len(names))]
        self._add_pins(len(names))
        for g, name in enumerate(names):
            stroke = theme.stroke(colours[g], 2.4, "solid" if g < len(_COLOURS) else "dot")
            # In an export's legend, the first curve stands for this run beside the pins.
            words = worded(name if g else own_name(self.scenario, self.pins, name), f"group {g + 1}")
            self.canvas.line(self.result.times, relevances[:, g], words, stroke, legendgroup="" if g else RUNS)
        curves, ends = self.canvas.values(), []
        for g, colour in enumerate(colours):
            is_learned = self.scenario.learns_relevances
            bars = self._add_measured("relevances", colour, 0, f" of group {g + 1}", (g,)) if is_learned else []
            last_bars = np.concatenate([[], *(each[-_BARS_AT_NAME:] for each in bars)])
            ends.append(np.append(relevances[-1, g], last_bars[last_bars > 0]))
        return self._figure(_TITLE, _axis(theme, curves + ends), margin=self._add_names(ends, names, colours))
