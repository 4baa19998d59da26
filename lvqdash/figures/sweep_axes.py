"""The names and the scales of a sweep's axes and of its measure."""

import re
from typing import Any

import numpy as np

from lvqdash.figures.names import rule_words, step_name
from lvqdash.figures.parts import PlotAxis, axis, round_range
from lvqdash.figures.quantities import LEAST, Wording, wording_of
from lvqdash.figures.text import (
    LOSSES,
    Worded,
    distortion_title,
    format_number,
    loss_title,
    markup,
    subscript,
    symbols,
    worded,
)
from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats
from lvqdash.rules import Rule
from lvqdash.scenario.axis import AxisValue
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import OnTable
from lvqdash.scenario.dynamics import Asymptotics
from lvqdash.scenario.sweeps import SweepAxis
from lvqdash.schema.parameters import parameter_at
from lvqdash.status import Status
from lvqdash.tasks.sweep import ERRORS, SweepResult

_GRID_ROWS = "rule.rows"


def key_name(scenario: Scenario, key: str) -> tuple[str, str]:
    """Return the name and the symbol of a dotted key, such as `clusters.0.v`."""
    if entry := re.fullmatch(r"rule\.(edges|right|wrong)\.(\d+)", key):
        return "", step_name(entry[1], int(entry[2]))
    if key == _GRID_ROWS:
        return "grid", "rows"
    parameter = parameter_at(type(scenario), key)
    if parameter and (entry := re.fullmatch(r"features\.(\d+)\.(\w+)", key)):
        group = int(entry[1])
        if group == 1 and len(scenario.features or ()) == 2:
            return f"noisy features' {entry[2]}", parameter.symbol
        return f"{entry[2]} of group {group + 1}", parameter.symbol + subscript(group)
    if parameter and key == "metric_rate":
        return "metric's rate", parameter.symbol
    index = "".join(subscript(int(number)) for number in re.findall(r"\.(\d+)\.", key))
    return (parameter.name.lower(), parameter.symbol + index) if parameter else ("", key)


def measure_name(measure: str | None, loss: str) -> str:
    """Return the words for one of a task's own `measures`. `loss` is a key of `LOSSES`."""
    name, symbol = LOSSES[loss]
    return {
        "limit": f"{name} {symbol}(∞)",
        "early_stopping": f"least {name} {symbol} over time",
        "limit_or_least": f"{symbol}(∞), or {symbol} if stopped early",
        "distortion": "distortion",
        "delta_q": "Δq",
        "angle": "angle φ in degrees",
        "plateau_length": "length of the plateau",
    }.get(measure or "", f"{name} {symbol}")


def measure_wording(result: SweepResult) -> Wording:
    """Return the words for what a sweep measures, and which of its values is the best."""
    sweep = result.sweep
    name = sweep.loss if sweep.measure in ERRORS else str(sweep.measure)
    solved = next((point for _, point in result.points if point.status != Status.FAILED), None)
    return wording_of(name, sweep.first, solved)


def best_point(values: Floats, best: str) -> int | None:
    """Return the flat index of the `LEAST` or the `LARGEST` value, or None if there is no value or no `best`."""
    if not best or not np.isfinite(values).any():
        return None
    return int(np.nanargmin(values) if best == LEAST else np.nanargmax(values))


def measure_title(result: SweepResult, brief: bool) -> Worded:
    """Return the title of the axis of what a sweep measures. A CSV file calls a column by its own name."""
    measure, loss, first = result.sweep.measure, result.sweep.loss, result.sweep.first
    if result.sweep.measures_column:
        title = measure_wording(result).title
        if isinstance(first, OnTable):
            return worded(markup(title), str(measure))
        when = " in the long run" if isinstance(first, Asymptotics) and "critical" not in title else ""
        return worded(symbols(title + when), str(measure))
    if isinstance(first, OnTable) and (measure, loss) == ("error", "error"):
        rows = "held-out" if first.dataset.test_share else "training"
        return worded(f"error on {rows} rows ε", measure_name(measure, loss))
    plain, symbol = loss_title(loss, brief=True), LOSSES[loss].symbol
    titles = {
        "error": loss_title(loss, brief),
        "limit": "error in the long run ε(∞)" if loss == "error" else f"{plain}(∞)",
        "early_stopping": "least error over time ε" if loss == "error" else f"least {plain} over time",
        "limit_or_least": f"final error {symbol}(∞), or {symbol} if stopped early",
        "distortion": distortion_title(brief),
        "delta_q": "distance of the prototypes Δq",
    }
    name = measure_name(measure, loss)
    return worded(titles.get(str(measure), name), name)


def in_shown_units(measure: str | None, values: Any) -> Any:
    """Return a measure's values as they are shown, which for an angle is in degrees."""
    return np.degrees(values) if measure == "angle" else values


def value_words(value: AxisValue) -> str:
    """Return the words for a value of an axis, which is a rule, a number or None."""
    if isinstance(value, Rule):
        return rule_words(value)
    return "none" if value is None else format_number(value)


def _is_numeric(along: SweepAxis) -> bool:
    return all(isinstance(value, float) for value in along.values)


def places(along: SweepAxis) -> Floats:
    """Return where the values lie on the axis. Rules, and numbers beside a None, are counted from 1."""
    return np.array(along.values, dtype=float) if _is_numeric(along) else np.arange(1.0, len(along.values) + 1)


def sweep_axis(
    theme: Theme, scenario: Scenario, along: SweepAxis, tight: bool = False, linear: bool = False
) -> PlotAxis:
    """Return the axis of a swept key. It is logarithmic if the values crowd at its low end, unless `linear`.

    A `tight` one ends half a step beyond its values, where the cells of a map do.
    """
    values = places(along)
    title = symbols(" ".join(key_name(scenario, along.key)).strip())
    if not _is_numeric(along):
        words = [symbols(value_words(value)).replace(", ", "<br>") for value in along.values]
        return axis(theme, title, [0.5, len(values) + 0.5], tickvals=values.tolist(), ticktext=words, automargin=True)
    low, high = values.min(), values.max()
    if low == high:
        return axis(theme, title, round_range([values]))
    margin = 0.5 / (len(values) - 1) if tight else 0.03
    if not linear and low > 0 and high > 3 * low and np.median(values) < 0.95 * (low + high) / 2:
        factor = (high / low) ** margin
        return axis(theme, title, [low / factor, high * factor], log=True)
    room = margin * (high - low)
    parameter = parameter_at(type(scenario), along.key)
    is_whole = along.key == _GRID_ROWS or (parameter and parameter.whole)
    # Along a longer axis, Plotly's own ticks are whole numbers.
    ticks: PlotAxis = {"dtick": 1} if is_whole and high - low <= (6 if theme.is_cramped else 12) else {}
    return axis(theme, title, [low - room, high + room], **ticks)
