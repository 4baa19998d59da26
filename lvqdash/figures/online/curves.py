"""Quantities of a run against time."""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.names import difference
from lvqdash.figures.online.moment import times_beside
from lvqdash.figures.parts import RUNS, Figure, Trace, axis, blank, dots, figure, line, note, packed, round_range
from lvqdash.figures.text import LOSSES, markup, subscript, symbols
from lvqdash.figures.theme import Theme, translucent
from lvqdash.kernels import Floats
from lvqdash.scenario.learner import Learner
from lvqdash.schema.parameters import Schedule
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.simulation import SimulationResult

_DASHES = ("solid", "dash", "dot", "dashdot")
LEAST_POSSIBLE = "least possible error"
TRAINING_COLOUR = 2
"""Among the neutral ones, for whatever is measured on the stored examples."""


def _shortenable(theme: Theme, whole: str, short: str, x: float, y: float, **place: Any) -> dict[str, Any]:
    """A note that may share a line with another. Where both do not fit, `assets/fit.js` takes their short words."""
    return note(theme, short if theme.compact else whole, x, y, name=f"short: {short}", **place)


def own_name(scenario: Learner, pins: Sequence[Pin], alone: str) -> str:
    """The markup for a run: how it differs from the pins, if there are any."""
    return symbols(difference(scenario, *(pin.result.scenario for pin in pins))) if pins else alone


def left_out(theme: Theme, pins: Sequence[Pin], why: str) -> list[dict[str, Any]]:
    """A note on the pins that a plot cannot show, by their rules."""
    titles = " and ".join(dict.fromkeys(pin.result.scenario.rule.title for pin in pins))
    text, place = f"Pinned {titles} left out:<br>{why}", {"xanchor": "right", "yanchor": "top", "align": "right"}
    return [note(theme, text, 0.99, 0.99, **place)] if pins else []


def prototype_colour(theme: Theme, scenario: Learner, S: int) -> str:
    if not scenario.rule.supervised:
        return theme.neutral(S)
    label = scenario.labels[S]
    return theme.class_colour(scenario.classes.index(label), scenario.labels[:S].count(label))


def time_axis(theme: Theme, learner: Learner, first: float, last: float, log: bool) -> dict[str, Any]:
    title = "rescaled time α̃ = ηα" if learner.small_eta else "time α = examples / N"
    return axis(theme, title, [first if log else 0, last], log)


def without_time_zero(traces: Sequence[Trace]) -> list[Trace]:
    """On a logarithmic axis Plotly would draw a line from infinitely far left, through values never computed."""
    return [trace | {"x": packed(np.where(trace["x"].exact > 0, trace["x"].exact, np.nan))} for trace in traces]


def deviation_bars(
    theme: Theme, x: Floats, mean: Floats, spread: Floats, name: str, colour: str, kind: str = "std"
) -> Trace:
    """Return dots with bars, whose `kind` is "std" for the spread of runs or "uncertainty" for a standard error."""
    bars = {"array": packed(spread), "color": translucent(colour, 0.7), "thickness": 1.2 * theme.scale, "width": 2}
    meaning = {"std": "the spread of single runs", "uncertainty": "one standard error"}[kind]
    hover = f"%{{fullData.name}}<br>%{{y:.3~f}} at %{{x:.3~g}}<br>The bar is {meaning}.<extra></extra>"
    marker = theme.marker(colour, 6, "circle-open", 1.3)
    return dots(x, mean, name, marker, error_y=bars, showlegend=False, hovertemplate=hover, meta={"bars": kind})


def least_possible(theme: Theme, x: Floats, least: Floats) -> Trace:
    """Shaded, since no error on new examples can enter it."""
    colour = theme.colours.muted
    shade = {"fill": "tozeroy", "fillcolor": translucent(colour, 0.09)}
    return line(x, least, LEAST_POSSIBLE, theme.stroke(translucent(colour, 0.8), 1.1), **shade)


class Curves:
    """The plots of one run against time, with pinned runs beside it."""

    def __init__(
        self,
        result: DynamicsResult,
        theme: Theme,
        pins: Sequence[Pin] = (),
        log_time: bool = False,
        simulated: SimulationResult | None = None,
    ) -> None:
        self.result, self.theme, self.pins, self.log_time = result, theme, pins, log_time
        self.scenario, self.simulated = result.scenario, simulated

    def _times_of(self, other: DynamicsResult) -> Floats:
        return times_beside(other, self.scenario)

    def _time_axis(self) -> dict[str, Any]:
        times = self.result.times
        reached = [self._times_of(pin.result) for pin in self.pins] if self.result.stopped_at is not None else []
        reached += [np.array([self.scenario.end])] * (self.result.stopped_at is None)
        end = min(self.scenario.end, max(run[-1] if len(run) else 0 for run in [times, *reached])) or 1.0
        first = min([*times[times > 0][:1], end / 10])
        return time_axis(self.theme, self.scenario, first, end, self.log_time)

    def _figure(self, title: str, traces: list[Trace], y: dict[str, Any], legend: bool = False, **more: Any) -> Figure:
        traces = without_time_zero(traces) if self.log_time else traces
        return figure(self.theme, title, traces, self._time_axis(), y, legend=legend, meta={"cursor": True}, **more)

    def _compared(
        self, attribute: str, name: str, factor: float = 1.0, without: Sequence[Pin] = ()
    ) -> tuple[list[Trace], list[Floats]]:
        """This run's curve, then the pins' where they have one; and their values."""
        values, stroke = [factor * getattr(self.result, attribute)], self.theme.stroke(self.theme.colours.accent, 2.8)
        pins = [pin for pin in self.pins if pin not in without]
        traces = [line(self.result.times, values[0], own_name(self.scenario, pins, name), stroke, legendgroup=RUNS)]
        for pin in pins:
            if (theirs := getattr(pin.result, attribute)) is not None:
                values.append(factor * theirs)
                stroke = self.theme.pin_stroke(pin.number)
                traces.append(line(self._times_of(pin.result), values[-1], symbols(pin.name), stroke, legendgroup=RUNS))
        return traces, values

    def _measured(
        self, attribute: str, entry: tuple[int, ...], colour: str, singles: int, of: str = ""
    ) -> tuple[list[Trace], list[Floats]]:
        """The simulation's means, with bars of one standard deviation, and some single runs; and the bars' ends."""
        runs, theme = self.simulated, self.theme
        if not runs or not len(runs.times):
            return [], []
        faint = theme.stroke(translucent(colour, 0.3), 1)
        traces = [
            line(runs.times, run[attribute].T[entry[::-1]], f"one run{of}", faint, showlegend=False)
            for run in runs.singles[:singles]
        ]
        at = runs.spaced(8 if theme.compact else 16, self.log_time)
        mean, spread = (getattr(runs, name)[at, *entry] for name in (attribute, f"{attribute}_std"))
        traces.append(deviation_bars(theme, runs.times[at], mean, spread, f"simulated mean{of}", colour))
        return traces, [mean - spread, mean + spread]

    def _several(
        self,
        title: str,
        y_title: str,
        curves: Sequence[tuple[str, Floats, str, int]],
        measured: Sequence[tuple[str, tuple[int, ...]]] = (),
    ) -> Figure:
        """Curves as (name, values, colour, dash), with a legend. `measured` says what each is in the simulation."""
        times, theme, values = self.result.times, self.theme, [curve[1] for curve in curves]
        traces = [line(times, y, name, theme.stroke(colour, 2, _DASHES[dash % 4])) for name, y, colour, dash in curves]
        for (attribute, entry), curve in zip(measured, curves, strict=False):
            bars, ends = self._measured(attribute, entry, curve[2], 1, f" of {curve[0]}")
            traces, values = traces + bars, values + ends
        y = axis(theme, y_title, round_range(values), zeroline=True, zerolinecolor=theme.colours.grid)
        return self._figure(title, traces, y, legend=True)

    def _on_stored_set(self, attribute: str) -> tuple[list[Trace], list[Floats], list[dict[str, Any]]]:
        """The simulation's test and training error as lines, and where it had best stop; with their ends and key."""
        runs, theme, training = self.simulated, self.theme, f"train_{attribute}"
        assert runs
        colours = {attribute: theme.colours.ink, training: theme.neutral(TRAINING_COLOUR)}
        traces, values, key = list[Trace](), list[Floats](), [(theme.colours.accent, "on-line theory")]
        for (name, colour), words in zip(colours.items(), ("test error", "training error"), strict=True):
            bars, ends = self._measured(name, (), colour, 0, f", {words}")
            traces += [line(runs.times, getattr(runs, name), words, theme.stroke(colour, 1.8)), *bars]
            values, key = values + ends, [*key, (colour, words)]
        if stop := runs.early_stop:
            star = theme.marker(theme.class_colour(1), 17, "star", 1)
            traces.append(dots([stop[0]], [stop[1]], "early stopping", star))
        text = "<br>".join(f'<span style="color:{colour}">━</span> {words}' for colour, words in key)
        return traces, values, [note(theme, text, 0.99, 0.99, xanchor="right", yanchor="top", align="left")]

    def learning_curve(self) -> Figure:
        theme, result = self.theme, self.result
        attribute, (name, symbol) = self.scenario.loss, LOSSES[self.scenario.loss]
        traces, values = self._compared(attribute, self.scenario.rule.title)
        notes, best = [], result.best_linear_error if attribute == "error" else None
        if best is not None:
            values.append(best)
            # Unless the priors change, it is known beyond the end of a run that stops early.
            onward = [self.scenario.end] if result.times[-1] < self.scenario.end and not self.scenario.knots else []
            x, y = np.append(result.times, onward), np.append(best, [best[-1]] * len(onward))
            traces.append(line(x, y, "best linear decision", theme.stroke(theme.colours.muted, 1.5, "dot")))
            place = {"yref": "y", "xanchor": "left", "yanchor": "top"}
            notes.append(_shortenable(theme, "best linear decision", "best linear", 0.01, float(best[0]), **place))
        least = result.least_error if attribute == "error" else None
        floor, is_stored = [] if least is None else [least_possible(theme, result.times, least)], False
        if self.simulated and self.simulated.scenario.stored and len(self.simulated.times):
            # It bounds the curve for new examples; the training error goes below it.
            floor, is_stored = [], True
        if floor and result.stopped_at is None:
            place = {"xanchor": "right", "yanchor": "bottom"}
            notes.append(_shortenable(theme, "shaded: out of reach", "out of reach", 0.99, 0.005, **place))
        if self.log_time:
            values = [curve[1:] if len(curve) > 1 else curve for curve in values]  # α = 0 is not on the axis
        elif len(result.times) > 50:
            # The first instant's plunge would flatten all the rest.
            values[0] = values[0][result.times >= 0.002 * result.times[-1]]
            values[1:] = [
                curve[curve <= max(values[0].max(), curve[len(curve) // 3 :].max(initial=0))] for curve in values[1:]
            ]
        changing = self.scenario.drift or any(isinstance(cluster.p, Schedule) for cluster in self.scenario.clusters)
        by_class = result.class_error.T if changing and attribute == "error" else np.zeros(0)
        for index, errors in enumerate(by_class):
            stroke = theme.stroke(theme.class_colour(index), 1.3)
            traces.append(line(result.times, errors, f"class {markup(result.classes[index])}", stroke))
            values.append(errors)
        bars, ends, legend = (
            self._on_stored_set(attribute) if is_stored else (*self._measured(attribute, (), theme.colours.ink, 3), [])
        )
        notes, name = notes + legend, name.removeprefix("generalisation ") if is_stored else name
        traces, values = traces + floor + bars, values + ends
        bounds = round_range(values, least_span=0.01)
        if attribute == "error":
            # Coarse steps with room for the note, so that the axis rarely moves.
            low, most = min(v.min(initial=1) for v in values), max(v.max(initial=0) for v in values)
            bounds = [max(np.floor(20 * low - 0.5) / 20, -0.03), min(np.ceil(10 * most - 0.1) / 10 + 0.02, 1.02)]
        if len(by_class):
            name, key = (
                "tracking error",
                [
                    f'<span style="color:{theme.class_colour(i)}">━</span> class {markup(c)}'
                    for i, c in enumerate(result.classes)
                ],
            )
            notes.append(note(theme, "   ".join(key), 0.99, 0.99, xanchor="right", yanchor="top"))
        return self._figure("Learning curve", traces, axis(theme, f"{name} {symbol}", bounds), annotations=notes)

    def overlaps(self, clusters: Sequence[int]) -> Figure:
        shown = list(dict.fromkeys(clusters))
        entries = [(S, sigma) for S in range(len(self.scenario.labels)) for sigma in shown]
        curves = [
            (
                f"R{subscript(S, s)}",
                self.result.R[:, S, s],
                prototype_colour(self.theme, self.scenario, S),
                shown.index(s),
            )
            for S, s in entries
        ]
        y_title = "R<sub>Sσ</sub> = w<sub>S</sub>·B<sub>σ</sub>"
        return self._several(
            "Overlaps of prototypes and clusters", y_title, curves, [("R", entry) for entry in entries]
        )

    def lengths(self) -> Figure:
        """Of more than three prototypes, the squared lengths alone."""
        K, curves = len(self.scenario.labels), []
        entries = [(S, T) for S, T in combinations_with_replacement(range(K), 2) if K <= 3 or S == T]
        for S, T in entries:
            colour = prototype_colour(self.theme, self.scenario, S) if S == T else self.theme.colours.muted
            curves.append((f"Q{subscript(S, T)}", self.result.Q[:, S, T], colour, 0 if S == T else S + T))
        y_title = "Q<sub>ST</sub> = w<sub>S</sub>·w<sub>T</sub>"
        drawn = self._several("Overlaps among prototypes", y_title, curves, [("Q", entry) for entry in entries])
        for pin in self.pins:
            for S, values in enumerate(np.diagonal(pin.result.Q, axis1=1, axis2=2).T):
                stroke = self.theme.pin_stroke(pin.number, prototype_colour(self.theme, pin.result.scenario, S))
                name = f"Q{subscript(S, S) if S else '<sub>SS</sub>'}, {symbols(pin.name)}"
                drawn["data"].append(line(self._times_of(pin.result), values, name, stroke, showlegend=S == 0))
        return drawn

    def cost(self) -> Figure:
        """What the rule descends; for a rule that descends nothing, the quantisation error."""
        soft = self.result.cost is not None
        name = f"cost of {self.scenario.rule.title}" if soft else "quantisation error"
        foreign = [pin for pin in self.pins if soft and pin.result.scenario.rule.name != self.scenario.rule.name]
        traces, values = self._compared("cost" if soft else "quantisation_error", name, without=foreign)
        y, notes = (
            axis(self.theme, name, round_range(values)),
            left_out(self.theme, foreign, "another rule does not descend this cost"),
        )
        return self._figure(name[0].upper() + name[1:], traces, y, annotations=notes)

    def class_errors(self) -> Figure:
        curves = [
            (f"class {markup(label)}", self.result.class_error[:, index], self.theme.class_colour(index), 0)
            for index, label in enumerate(self.result.classes)
        ]
        measured = [("class_error", (index,)) for index in range(len(curves))]
        return self._several("Error by class", "share misclassified", curves, measured)

    def win_shares(self) -> Figure:
        curves = [
            (f"w{subscript(S)}", shares, prototype_colour(self.theme, self.scenario, S), 0)
            for S, shares in enumerate(self.result.win_share.T)
        ]
        return self._several("How often each prototype is nearest", "share of the examples", curves)

    def distances(self) -> Figure:
        if self.result.delta_q is not None:
            traces, values = self._compared("delta_q", "Δq")
            y = axis(self.theme, "Δq = |w₁ − w₂|", round_range([*values, [0.0]], floor=0))
            return self._figure("Distance between the prototypes", traces, y)
        curves = [
            (f"|w{subscript(S)} − w{subscript(T)}|", self.result.distances[:, S, T], self.theme.neutral(index), index)
            for index, (S, T) in enumerate(combinations(range(len(self.scenario.labels)), 2))
        ]
        return self._several("Distances between the prototypes", "distance", curves)

    def angle(self) -> Figure:
        title = "Angle to the best linear boundary"
        if self.result.angle is None:
            return blank(self.theme, title, "The angle needs two prototypes and two classes.")
        traces, values = self._compared("angle", "φ", 180 / np.pi)
        top = 92 if max(angles.max(initial=0) for angles in values) < 91 else 182
        return self._figure(title, traces, axis(self.theme, "angle φ", [0, top], ticksuffix="°", dtick=top // 90 * 15))
