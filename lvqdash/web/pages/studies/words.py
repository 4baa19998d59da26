"""Wordings that the headlines and the controls of several studies share."""

import re
from collections.abc import Callable

from lvqdash.scenario.dynamics import Dynamics
from lvqdash.schema.parameters import parameter_at

_LONGEST_HEADLINE = 105
"""The number of characters that three lines hold on a phone."""
_SETTINGS = {
    "rule": "the rule",
    "K": "the number of prototypes",
    "init.off_plane": "the start out of the plane",
    "rule.edges.*": "the place of edge {}",
    "rule.right.*": "the pull on step {}",
    "rule.wrong.*": "the push on step {}",
}
"""The words for the settings whose control's name does not fit into a sentence. `{}` is the index, counted from 1."""


def setting_words(key: str) -> str:
    """Return the words for a learner's key inside a sentence, such as "the variance of cluster 1"."""
    numbers = [int(part) + 1 for part in key.split(".") if part.isdecimal()]
    if words := _SETTINGS.get(re.sub(r"\d+", "*", key)):
        return words.format(*numbers)
    parameter = parameter_at(Dynamics, key)
    assert parameter
    name = f"the {parameter.name.lower()}"
    return f"{name} of cluster {numbers[0]}" if numbers else name


def span(written: Callable[[float], str], low: float, high: float) -> str:
    """Return a range such as "1.20 to 3.45", or one number if both ends are `written` alike."""
    first, last = written(low), written(high)
    return first if first == last else f"{first} to {last}"


def fitting(*headlines: str) -> str:
    """Return the first of these headlines that fits on a phone, or else the last."""
    return next((headline for headline in headlines if len(headline) <= _LONGEST_HEADLINE), headlines[-1])
