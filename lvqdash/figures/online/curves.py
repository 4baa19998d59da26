"""Quantities of a run against time."""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.marks import TRAINING_COLOUR, best_linear, deviation_bars, least_possible, star
from lvqdash.figures.online.common import note_left_out, own_name, played_figure, prototype_colours, time_axis
from lvqdash.figures.online.events import marked_events
from lvqdash.figures.online.moment import times_beside
from lvqdash.figures.parts import RUNS, Canvas, Figure, PlotAxis, axis, blank, round_range
from lvqdash.figures.text import (
    class_name,
    loss_title,
    prototype_name,
    seen_loss_title,
    subscript,
    symbols,
    tinted,
    worded,
)
from lvqdash.figures.theme import DASHES, translucent
from lvqdash.kernels import Floats
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.simulation import SimulationResult


class _Series(NamedTuple):
    """A curve in a plot of several. `dash` counts through the dash patterns."""

    name: str
    values: Floats
    colour: str
    dash: int = 0
    entry: tuple[int, ...] = ()
    """The curve's indices in the simulation's array, after that of time."""


def _shortenable(canvas: Canvas, whole: str, short: str, x: float, y: float, **place: Any) -> None:
    """Add a note that may share a line with another.

    If both do not fit, `assets/scripts/fitting/figure.js` takes their short words.
    """
    canvas.note(short if canvas.theme.compact else whole, x, y, name=f"short: {short}", **place)


def _error_range(values: Sequence[Floats]) -> list[float]:
    """Return a range around error rates, with room for a note. It changes in coarse steps, so that it rarely moves."""
    low = min(curve.min(initial=1) for curve in values)
    high = max(curve.max(initial=0) for curve in values)
    return [max(np.floor(20 * low - 0.5) / 20, -0.03), min(np.ceil(10 * high - 0.1) / 10 + 0.02, 1.02)]


class Curves:
    """This draws the plots of one run against time, with pinned runs and a simulation beside it."""

    def __init__(self, result: DynamicsResult, canvas: Canvas) -> None:
        self.result, self.scenario, self.canvas, self.theme = result, result.scenario, canvas, canvas.theme
        self.pins, self.log_time = canvas.pins(result.scenario), canvas.options.log_time
        self.simulated: SimulationResult | None = canvas.beside.get("simulation")
        self.colours = prototype_colours(self.theme, self.scenario)

    def _figure(self, title: str, y: PlotAxis, *, with_events: bool = False, **more: Any) -> Figure:
        """Return the figure up to the run's end. If that stops early, it goes as far as the run or a pin has come.

        `with_events` marks the times at which the data change their course.
        """
        times, end = self.result.times, self.scenario.end
        if self.result.stopped_at is not None:
            runs = [times, *(times_beside(pin.result, self.scenario) for pin in self.pins)]
            end = min(end, max(run.max(initial=0) for run in runs))
        end = end or 1.0
        x = time_axis(self.theme, self.scenario, times[times > 0].min(initial=end / 10), end, self.log_time)
        if with_events and (lines := marked_events(self.canvas, self.scenario, x)):
            more["shapes"] = lines
        return played_figure(self.canvas, title, x, y, **more)

    def _add_compared(self, attribute: str, name: str, factor: float = 1.0, without: Sequence[Pin] = ()) -> None:
        """Add the curve of an attribute of this run, and then that of each pin which has it."""
        pins = [pin for pin in self.pins if pin not in without]
        name, stroke = own_name(self.scenario, pins, name), self.theme.stroke(self.theme.colours.accent, 2.8)
        self.canvas.line(self.result.times, factor * getattr(self.result, attribute), name, stroke, legendgroup=RUNS)
        for pin in pins:
            if (values := getattr(pin.result, attribute)) is not None:
                times, stroke = times_beside(pin.result, self.scenario), self.theme.pin_stroke(pin.number)
                self.canvas.line(times, factor * values, symbols(pin.name), stroke, legendgroup=RUNS)

    def _add_measured(
        self, attribute: str, colour: str, singles: int, of: str = "", entry: tuple[int, ...] = ()
    ) -> list[Floats]:
        """Add so many `singles` of the simulation's runs, and its means with bars of one standard deviation.

        `entry` picks a curve of an attribute that has several, and `of` ends the names of the traces. It returns the
        ends of the bars, which the vertical axis must hold.
        """
        runs, theme = self.simulated, self.theme
        if not runs or not len(runs.times):
            return []
        faint = theme.stroke(translucent(colour, 0.3), 1)
        for run in runs.singles[:singles]:
            values = np.moveaxis(run[attribute], 0, -1)[entry]
            self.canvas.line(runs.times, values, f"one run{of}", faint, showlegend=False)
        at = runs.spaced(8 if theme.compact else 16, self.log_time)
        mean, spread = (getattr(runs, name)[at, *entry] for name in (attribute, f"{attribute}_std"))
        return deviation_bars(self.canvas, runs.times[at], mean, spread, f"simulated mean{of}", colour)

    def _several(self, title: str, y_title: str, curves: Sequence[_Series], measured: str = "") -> Figure:
        """Draw several curves with a legend. `measured` is the simulation's attribute for them, if it has one."""
        for curve in curves:
            stroke = self.theme.stroke(curve.colour, 2, DASHES[curve.dash % 4])
            self.canvas.line(self.result.times, curve.values, curve.name, stroke)
        values = self.canvas.values()
        if measured:
            for curve in curves:
                values += self._add_measured(measured, curve.colour, 1, f" of {curve.name}", curve.entry)
        y = axis(self.theme, y_title, round_range(values), zeroline=True, zerolinecolor=self.theme.colours.grid)
        return self._figure(title, y, legend=True)

    def _add_stored_set(self, runs: SimulationResult) -> list[Floats]:
        """Add the test and training error of a simulation on a stored set, and where it had best stop.

        It returns the ends of the bars.
        """
        theme, loss = self.theme, self.scenario.loss
        key = [f"{tinted('━', theme.colours.accent)} on-line theory"]
        bar_ends = []
        for attribute, name, colour in (
            (loss, "test error", theme.colours.ink),
            (f"train_{loss}", "training error", theme.neutral(TRAINING_COLOUR)),
        ):
            self.canvas.line(runs.times, getattr(runs, attribute), name, theme.stroke(colour, 1.8))
            bar_ends += self._add_measured(attribute, colour, 0, f", {name}")
            key.append(f"{tinted('━', colour)} {name}")
        if stop := runs.early_stop:
            star(self.canvas, stop[0], stop[1], "early stopping")
        self.canvas.corner_note("<br>".join(key), align="left")
        return bar_ends

    def _add_best_linear(self, best: Floats) -> None:
        times, end = self.result.times, self.scenario.end
        # Unless the priors change, it is known beyond the end of a run that stops early.
        if times[-1] < end and not self.scenario.priors_change:
            times, best = np.append(times, end), np.append(best, best[-1])
        best_linear(self.canvas, times, best)
        place = {"yref": "y", "xanchor": "left", "yanchor": "top"}
        _shortenable(self.canvas, "best linear decision", "best linear", 0.01, float(best[0]), **place)

    def _add_least_possible(self, least: Floats) -> None:
        least_possible(self.canvas, self.result.times, least)
        if self.result.stopped_at is None:
            place = {"xanchor": "right", "yanchor": "bottom"}
            _shortenable(self.canvas, "shaded: out of reach", "out of reach", 0.99, 0.005, **place)

    def _add_class_errors(self) -> str:
        """Add the error of each class, and return their key. Classes that fare alike would hide the whole error."""
        if np.allclose(self.result.class_error, self.result.error[:, None], atol=1e-3):
            return ""
        key = []
        for curve in self._class_errors():
            self.canvas.line(self.result.times, curve.values, curve.name, self.theme.stroke(curve.colour, 1.3))
            key.append(f"{tinted('━', curve.colour)} {curve.name}")
        return "   ".join(key)

    def _class_errors(self) -> list[_Series]:
        return [
            _Series(class_name(label), self.result.class_error[:, c], self.theme.class_colour(c), entry=(c,))
            for c, label in enumerate(self.result.classes)
        ]

    def _past_the_start(self, values: list[Floats]) -> list[Floats]:
        """Return the curves without the first instant, whose plunge would flatten the rest. The first is this run's."""
        times = self.result.times
        if self.log_time:
            # α = 0 is not on the axis.
            return [curve[1:] if len(curve) > 1 else curve for curve in values]
        if len(times) <= 50:
            return values
        own = values[0][times >= 0.002 * times[-1]]
        return [own, *(curve[curve <= max(own.max(), curve[len(curve) // 3 :].max(initial=0))] for curve in values[1:])]

    def learning_curve(self) -> Figure:
        """Draw the error, with the benchmarks and the simulation. Under changing data, each class has a curve too."""
        theme, result, loss, runs = self.theme, self.result, self.scenario.loss, self.simulated
        title = loss_title(loss, theme.compact)
        classifies = loss == "error"
        stored = runs if runs and runs.scenario.stored and len(runs.times) else None
        self._add_compared(loss, self.scenario.rule.title)
        values = self.canvas.values()
        if classifies and result.best_linear_error is not None:
            self._add_best_linear(result.best_linear_error)
            values.append(result.best_linear_error)
        values = self._past_the_start(values)
        class_key = None
        if classifies and (self.scenario.fastest_drift or self.scenario.priors_change):
            class_key = self._add_class_errors()
            values.append(result.class_error)
        if stored:
            # The least possible error is left out, since the training error goes below it.
            values += self._add_stored_set(stored)
            title = seen_loss_title(loss, theme.compact)
        else:
            if classifies and result.least_error is not None:
                self._add_least_possible(result.least_error)
            values += self._add_measured(loss, theme.colours.ink, 3)
        if class_key is not None:
            title = worded("error on the current data ε", "tracking error ε")
        if class_key:
            self.canvas.corner_note(class_key)
        bounds = _error_range(values) if classifies else round_range(values, least_span=0.01)
        return self._figure("Learning curve", axis(theme, title, bounds), with_events=True, annotations=[])

    def overlaps(self) -> Figure:
        """Draw the overlap R of each prototype with the direction of each cluster that spans the plane."""
        curves = [
            _Series(f"R{subscript(S, sigma)}", self.result.R[:, S, sigma], colour, dash, (S, sigma))
            for S, colour in enumerate(self.colours)
            for dash, sigma in enumerate(dict.fromkeys(self.canvas.options.plane(len(self.scenario.clusters))))
        ]
        y_title = worded("position towards a cluster, R<sub>Sσ</sub>", "R<sub>Sσ</sub> = w<sub>S</sub>·B<sub>σ</sub>")
        return self._several("Positions towards the clusters", y_title, curves, "R")

    def lengths(self) -> Figure:
        """Draw the overlaps Q among the prototypes. Pins, and runs with more than three, show only the Q_SS."""
        K, curves = len(self.colours), []
        for S, T in combinations_with_replacement(range(K), 2):
            if K <= 3 or S == T:
                colour, dash = (self.colours[S], 0) if S == T else (self.theme.colours.muted, S + T)
                curves.append(_Series(f"Q{subscript(S, T)}", self.result.Q[:, S, T], colour, dash, (S, T)))
        y_title = worded("dot product Q<sub>ST</sub>", "Q<sub>ST</sub> = w<sub>S</sub>·w<sub>T</sub>")
        drawn = self._several("Lengths and dot products", y_title, curves, "Q")
        # The pins lie on top, and do not set the range.
        pinned = Canvas()
        for pin in self.pins:
            times = times_beside(pin.result, self.scenario)
            for S, colour in enumerate(prototype_colours(self.theme, pin.result.scenario)):
                stroke = self.theme.pin_stroke(pin.number, colour)
                name = f"Q{subscript(S, S) if S else '<sub>SS</sub>'}, {symbols(pin.name)}"
                pinned.line(times, pin.result.Q[:, S, S], name, stroke, showlegend=S == 0)
        return drawn | {"data": drawn["data"] + pinned.traces}

    def cost(self) -> Figure:
        """Draw the cost that the rule descends, or the quantisation error if it descends none."""
        rule = self.scenario.rule
        attribute, name, foreign = "quantisation_error", "quantisation error", []
        if self.result.cost is not None:
            attribute, name = "cost", f"cost of {rule.title}"
            foreign = [pin for pin in self.pins if pin.result.scenario.rule.name != rule.name]
        self._add_compared(attribute, name, without=foreign)
        y = axis(self.theme, name, round_range(self.canvas.values()))
        note_left_out(self.canvas, foreign, "another rule does not descend this cost")
        return self._figure(name[0].upper() + name[1:], y, annotations=[])

    def class_errors(self) -> Figure:
        """Draw the share of each class's examples that is misclassified."""
        return self._several("Error by class", "share misclassified", self._class_errors(), "class_error")

    def win_shares(self) -> Figure:
        """Draw the share of the examples to which each prototype is the nearest."""
        curves = [_Series(prototype_name(S), y, self.colours[S]) for S, y in enumerate(self.result.win_share.T)]
        return self._several("How often each prototype is nearest", "share of the examples", curves)

    def distances(self) -> Figure:
        """Draw the distance within each pair of prototypes. A single pair is compared with the pins."""
        if self.result.delta_q is not None:
            self._add_compared("delta_q", worded("distance Δq", "Δq"))
            title = worded("distance Δq = |w₁ − w₂|", "Δq = |w₁ − w₂|")
            y = axis(self.theme, title, round_range([*self.canvas.values(), [0.0]], floor=0))
            return self._figure("Distance between the prototypes", y)
        curves = []
        for index, (S, T) in enumerate(combinations(range(len(self.colours)), 2)):
            one, other = prototype_name(S), prototype_name(T)
            name = worded(f"from {one} to {other}", f"|{one} − {other}|")
            curves.append(_Series(name, self.result.distances[:, S, T], self.theme.neutral(index), index))
        return self._several("Distances between the prototypes", "distance", curves)

    def angle(self) -> Figure:
        """Draw the angle between the prototypes' boundary and the best linear one, in degrees."""
        title = "Angle to the best linear boundary"
        if self.result.angle is None:
            return blank(self.theme, title, "The angle needs two prototypes and two classes.")
        self._add_compared("angle", "φ", 180 / np.pi)
        top, tick = (92, 15) if max(angles.max(initial=0) for angles in self.canvas.values()) < 91 else (182, 30)
        return self._figure(title, axis(self.theme, "angle φ", [0, top], ticksuffix="°", dtick=tick))
