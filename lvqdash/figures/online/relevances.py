"""The learned relevance of each group of features, against time."""

import math

import numpy as np

from lvqdash.figures.online.common import note_left_out
from lvqdash.figures.online.curves import Curves
from lvqdash.figures.online.group_plane import group_names
from lvqdash.figures.online.moment import times_beside
from lvqdash.figures.parts import Figure, axis, blank
from lvqdash.figures.text import format_number, symbols, worded
from lvqdash.figures.theme import DASHES
from lvqdash.kernels import Floats
from lvqdash.theory.mixture import Mixture

_TITLE = "Relevances"
_LEAST_SHOWN = 1e-3
"""The axis ends here, since a relevance may go on falling for ever."""


def _names(mixture: Mixture) -> list[str]:
    """Return the name of each group's curve. Among many groups, the variance tells them apart."""
    names, variances = group_names(mixture), mixture.variances.mean(axis=1)
    if len(names) > 2:
        names = [f"{index + 1}: variance {format_number(v, 2)}" for index, v in enumerate(variances)]
    return [worded(name, f"relevance of group {index + 1}") for index, name in enumerate(names)]


def _bounds(curves: list[Floats]) -> list[float]:
    """Return a range around the relevances that ends at whole powers of √10, so that it rarely moves."""
    values = np.clip(np.concatenate([np.ravel(curve) for curve in curves]), _LEAST_SHOWN, None)
    low, high = 2 * np.log10([np.nanmin(values), np.nanmax(values)])
    return [max(10 ** (math.floor(low - 0.1) / 2), _LEAST_SHOWN), 10 ** (math.ceil(high + 0.1) / 2)]


class Relevances(Curves):
    """This draws the relevances on a logarithmic axis, on which twice and half as relevant are equally far from 1."""

    def figure(self) -> Figure:
        """Draw a curve for each group, with the simulation's points and the pins that have as many groups."""
        theme, mixture, relevances = self.theme, self.scenario.mixture, self.result.relevances
        if relevances is None or mixture.is_round:
            return blank(theme, _TITLE, "Round clusters have nothing to weigh.<br>Make some features noisy.")
        names = _names(mixture)
        colours = [theme.neutral(2 * g + g // 3) for g in range(len(names))]
        for g, name in enumerate(names):
            stroke = theme.stroke(colours[g], 2.4, DASHES[g // len(theme.colours.neutral)])
            self.canvas.line(self.result.times, relevances[:, g], name, stroke)
        foreign = [pin for pin in self.pins if len(pin.result.scenario.mixture.groups) != len(names)]
        for pin in (pin for pin in self.pins if pin not in foreign):
            times, own = times_beside(pin.result, self.scenario), symbols(pin.name)
            for g, colour in enumerate(colours):
                name = worded(own, f"relevance of group {g + 1}, {own}")
                stroke = theme.pin_stroke(pin.number, colour)
                self.canvas.line(times, pin.result.relevances[:, g], name, stroke, showlegend=g == 0)
        shown = self.canvas.values()
        if self.simulated and self.scenario.learns_relevances:
            for g, colour in enumerate(colours):
                self._add_measured("relevances", colour, 0, f" of group {g + 1}", (g,))
        note_left_out(self.canvas, foreign, "it has other groups of features")
        y = axis(theme, worded("relevance Λ", "relevance"), _bounds(shown), log=True)
        return self._figure(_TITLE, y, legend=True, annotations=[])
