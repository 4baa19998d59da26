"""The long run, the rules side by side, and schedules."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from lvqdash.figures.online.curves import measure, prototype_colour, time_axis
from lvqdash.figures.parts import Figure, axis, blank, figure, line, round_range
from lvqdash.figures.text import format_number, subscript, symbols
from lvqdash.figures.theme import Theme, translucent
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.studies import dynamics_of
from lvqdash.tasks.asymptotics import AsymptoticsResult
from lvqdash.tasks.comparison import OUTCOMES
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.theory.online.integrate import Trajectory
from lvqdash.theory.state import ETA, PARAMETER

SCHEDULE_NAMES = {
    "fixed": "best constant",
    "local": "locally optimal",
    "optimised": "best found",
    "own": "yours",
    "given": "as set",
}
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def _best_linear(theme: Theme, result: DynamicsResult) -> list[dict[str, Any]]:
    if result.best_linear_error is None or not result.scenario.rule.supervised:
        return []
    return [
        line(
            result.times,
            result.best_linear_error,
            "best linear decision",
            theme.stroke(theme.colours.muted, 1.5, "dot"),
        )
    ]


def _errors_axis(theme: Theme, learner: Learner, traces: Sequence[dict[str, Any]], late: float = 0.0) -> dict[str, Any]:
    """Around the traces' values from a time on."""
    _, name, symbol = measure(learner)
    values = [trace["y"].exact[trace["x"].exact >= late] for trace in traces]
    return axis(theme, f"{name} {symbol}", round_range(values, least_span=0.01))


class LongRun:
    """A learner over many decades of time."""

    def __init__(self, learner: Learner, trajectory: Trajectory, theme: Theme) -> None:
        self.result, self.learner, self.theme = (
            DynamicsResult(dynamics_of(learner, alpha_max=1), trajectory),
            learner,
            theme,
        )
        self.last = float(trajectory.times[-1]) or 1.0
        self.x = time_axis(theme, learner, min(0.01, self.last / 100), self.last, log=True)

    def error(self, limit: AsymptoticsResult | None) -> Figure:
        theme, (attribute, _, symbol) = self.theme, measure(self.learner)
        traces = [
            line(self.result.times, getattr(self.result, attribute), symbol, theme.stroke(theme.colours.accent, 2.6))
        ]
        traces += _best_linear(theme, self.result)
        if limit and limit.behaviour != "undecided" and (value := getattr(limit, attribute)) is not None:
            stroke = theme.stroke(translucent(theme.class_colour(1), 0.8), 1.5, "dash")
            traces.append(line([self.last * 1e-15, self.last], [value, value], f"{symbol}(∞)", stroke))
        return figure(
            theme, "The error in the long run", traces, self.x, _errors_axis(theme, self.learner, traces), legend=True
        )

    def size(self) -> Figure:
        theme, result, K = self.theme, self.result, len(self.learner.labels)
        curves = [
            (
                f"|w{subscript(S)}|",
                np.sqrt(np.abs(result.Q[:, S, S])),
                prototype_colour(theme, self.learner, S),
                "solid",
            )
            for S in range(K)
        ]
        gaps = np.min([result.distances[:, S, T] for S, T in combinations(range(K), 2)], axis=0)
        curves.append(("Δq" if K == 2 else "least distance", gaps, theme.colours.muted, "dash"))
        traces = [
            line(result.times, values, name, theme.stroke(colour, 2.2, dash)) for name, values, colour, dash in curves
        ]
        every = np.clip([curve[1] for curve in curves], 1e-5, None)
        y = axis(theme, "length", [float(every.min()) / 1.5, float(every.max()) * 2], log=True)
        return figure(theme, "Do the prototypes settle?", traces, self.x, y, legend=True)


def _compared(theme: Theme, title: str, runs: Mapping[str, DynamicsResult], log: bool, late: float) -> Figure:
    first = next(iter(runs.values()))
    attribute, end = measure(first.scenario)[0], first.scenario.end
    traces = [
        line(
            run.times,
            getattr(run, attribute),
            symbols(name),
            theme.stroke(theme.neutral(index), 2.2, _DASHES[index % 5]),
        )
        for index, (name, run) in enumerate(runs.items())
    ]
    traces += _best_linear(theme, max(runs.values(), key=lambda run: run.times[-1]))
    x = time_axis(theme, first.scenario, min(0.1, end / 100), end, log)
    return figure(theme, title, traces, x, _errors_axis(theme, first.scenario, traces, late * end), legend=True)


def _width(scenario: Learner) -> str:
    declared, value = scenario.rule.declaration, scenario.rule.parameter
    return f"{declared.symbol} = {format_number(value)}" if declared and isinstance(value, float) else ""


def rivals_figure(runs: Mapping[str, DynamicsResult], theme: Theme) -> Figure:
    named = {
        f"{name}, {_width(run.scenario)}".strip(", ") + f" ({run.status})" * (run.status != "ok"): run
        for name, run in runs.items()
    }
    return _compared(theme, "The rules on your data", named, log=True, late=0.0)


def verdicts(entrants: Mapping[str, Sequence[Dynamics]], rows: Floats, best: float | None) -> list[list[str]]:
    """For each rule: its name, stability, least ε(∞), the spread of ε(∞) over its widths, its excess over `best`."""
    table, first = [], 0
    for name, scenarios in entrants.items():
        (codes, limits), first = rows[first : first + len(scenarios)].T, first + len(scenarios)
        if np.isnan(codes).any():
            table.append([name, *["…"] * 4])
            continue
        stability = " or ".join("settles" if code == 0 else OUTCOMES[code] for code in np.unique(codes).astype(int))
        if not np.isfinite(limits).any():
            table.append([name, stability, *["–"] * 3])
            continue
        least, spread = np.nanmin(limits), np.nanmax(limits) - np.nanmin(limits)
        sensitivity = f"{'robust' if spread < 0.002 else 'dependent'}: {spread:.4f}" if len(scenarios) > 1 else "–"
        excess = "–" if best is None else f"{round(least - best, 4) + 0:+.4f}".replace("-", "−")
        table.append([name, stability, f"{least:.4f}", sensitivity, excess])
    return table


def verdicts_figure(table: Sequence[Sequence[str]], theme: Theme) -> Figure:
    colours, size = theme.colours, theme.type_size
    heads = ["rule", "stability", "least ε(∞)", "spread over the widths", "above best linear"]
    look = {"align": "left", "fill": {"color": colours.paper}, "line": {"color": colours.grid}, "height": 3.2 * size}
    trace = {
        "type": "table", "columnwidth": [1, 1.05, 0.9, 2, 1],
        "header": look | {"values": heads, "font": {"color": colours.muted, "size": 0.95 * size}},
        "cells": look | {"values": [list(column) for column in zip(*table, strict=True)], "font": {"size": size}},
    }  # fmt: skip
    return figure(
        theme, "In the limit, over three widths each", [trace], {}, {}, margin={"l": 8, "r": 8, "t": 4, "b": 4}
    )


def outcomes_figure(runs: Mapping[str, DynamicsResult], theme: Theme) -> Figure:
    if not runs:
        return blank(theme, "Their learning curves", "Searching…")
    named = {SCHEDULE_NAMES[kind]: run for kind, run in runs.items()}
    return _compared(theme, "Their learning curves", named, log=False, late=0.04)


def schedules_figure(runs: Mapping[str, DynamicsResult], theme: Theme, column: int = PARAMETER) -> Figure:
    """The rule's parameter, or η, along each run."""
    if not runs:
        return blank(theme, "Schedules", "Searching…")
    scenario, traces, values = next(iter(runs.values())).scenario, [], []
    for index, (kind, run) in enumerate(runs.items()):
        times = run.scenario.times_until(scenario.end)
        values.append(run.scenario.settings(times)[:, column])
        traces.append(
            line(times, values[-1], SCHEDULE_NAMES[kind], theme.stroke(theme.neutral(index), 2.2, _DASHES[index % 5]))
        )
    parameter = scenario.rule.declaration
    title = (
        "learning rate η" if column == ETA or not parameter else symbols(f"{parameter.name.lower()} {parameter.symbol}")
    )
    every = np.concatenate(values)
    every = every[np.isfinite(every)] if np.isfinite(every).any() else np.ones(1)
    log = every.min() > 0 and every.max() > 8 * every.min()
    y = axis(theme, title, [every.min() / 1.3, every.max() * 1.3] if log else round_range([every, [0]], floor=0), log)
    return figure(theme, "Schedules", traces, time_axis(theme, scenario, 0, scenario.end, log=False), y, legend=True)
