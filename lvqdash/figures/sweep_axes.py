"""The names and the scales of a sweep's axes and of its measure."""

import re
from typing import Any

import numpy as np

from lvqdash.figures.names import rule_words, step_name
from lvqdash.figures.parts import axis, round_range
from lvqdash.figures.text import LOSSES, format_number, subscript, symbols
from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats
from lvqdash.rules import Rule
from lvqdash.scenario.axis import AxisValue
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.sweeps import SweepAxis
from lvqdash.schema.parameters import parameter_at


def key_name(scenario: Scenario, key: str) -> tuple[str, str]:
    """The name and the symbol of a dotted key."""
    if entry := re.fullmatch(r"rule\.(edges|right|wrong)\.(\d+)", key):
        return "", step_name(entry[1], int(entry[2]))
    parameter = parameter_at(type(scenario), key)
    index = "".join(subscript(int(number)) for number in re.findall(r"\.(\d+)\.", key))
    return (parameter.name.lower(), parameter.symbol + index) if parameter else ("", key)


def measure_name(measure: str | None, loss: str) -> str:
    name, symbol = LOSSES[loss]
    return {
        "limit": f"{name} {symbol}(∞)",
        "early_stopping": f"least {name} {symbol} over time",
        "limit_or_least": f"{symbol}(∞), or {symbol} if stopped early",
        "delta_q": "Δq",
        "angle": "angle φ in degrees",
        "plateau_length": "length of the plateau",
    }.get(measure or "", f"{name} {symbol}")


def in_shown_units(measure: str | None, values: Any) -> Any:
    return np.degrees(values) if measure == "angle" else values


def value_words(value: AxisValue) -> str:
    return rule_words(value) if isinstance(value, Rule) else "none" if value is None else format_number(value)


def _is_numeric(along: SweepAxis) -> bool:
    return all(isinstance(value, float) for value in along.values)


def places(along: SweepAxis) -> Floats:
    """Where the values lie on the axis. Rules, and numbers beside a null, are counted from 1."""
    return np.array(along.values, dtype=float) if _is_numeric(along) else np.arange(1.0, len(along.values) + 1)


def sweep_axis(theme: Theme, scenario: Scenario, along: SweepAxis, tight: bool = False) -> dict[str, Any]:
    values, title = places(along), symbols(" ".join(key_name(scenario, along.key)).strip())
    if not _is_numeric(along):
        words = [symbols(value_words(value)).replace(", ", "<br>") for value in along.values]
        return axis(theme, title, [0.5, len(values) + 0.5], tickvals=values.tolist(), ticktext=words, automargin=True)
    low, high = values.min(), values.max()
    log = bool(low > 0 and high > 3 * low and np.median(values) < 0.95 * (low + high) / 2)
    margin = 0.5 / max(len(values) - 1, 1) if tight else 0.03
    bounds = (
        [low / (high / low) ** margin, high * (high / low) ** margin]
        if log
        else [low - margin * (high - low), high + margin * (high - low)]
    )
    return axis(theme, title, bounds if low < high else round_range([values]), log)
