"""The headline of the study "Sweep"."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from lvqdash.figures.sweep_axes import best_point, in_shown_units, key_name, measure_wording, value_words
from lvqdash.rules import Rule
from lvqdash.scenario.dynamics import Asymptotics
from lvqdash.scenario.learner import ALTERING
from lvqdash.scenario.sweeps import Sweep
from lvqdash.tasks.columns import Column
from lvqdash.tasks.sweep import ERRORS, SweepResult
from lvqdash.web.pages.studies.words import fitting, setting_words, span
from lvqdash.web.panels.phrases import loss_number, percent, scoring, significant

_WHEN = {
    "limit": " in the long run",
    "early_stopping": " at its best moment",
    "limit_or_least": " in the long run or stopped early",
}
_OUTCOMES = {
    "delta_q": "ends with its prototypes {} apart",
    "angle": "ends {} degrees off the best flat boundary",
    "plateau_length": "stays on a plateau for a time of {}",
    "stopped_at": "stops early, at a time of {}",
}
"""What is said of the learner for the measures whose name would make a clumsy sentence."""


def _outcome(result: SweepResult, low: float, high: float) -> str:
    """Return what is said of a learner whose measure has this range, such as "gets 15.9 % to 19.8 % wrong"."""
    sweep, wording = result.sweep, measure_wording(result)
    if sweep.measure in ERRORS:
        return scoring(sweep.loss, span(partial(loss_number, sweep.loss), low, high))
    numbers = span(percent if wording.is_share else significant, low, high)
    if sweep.measure in _OUTCOMES:
        return _OUTCOMES[sweep.measure].format(numbers)
    if Column.named(str(sweep.measure)).quantity == "class_error":
        return f"gets {numbers} of {wording.name.removeprefix('error on ')} wrong"
    first, _, last = numbers.partition(" to ")
    return f"ends with its {wording.title} " + (f"between {first} and {last}" if last else f"at {first}")


def _when(sweep: Sweep) -> str:
    """Return the words, after a space, for the moment that the headline is about, unless that goes without saying."""
    if len(sweep.times) > 1:
        return " after the longest training"
    if isinstance(sweep.scenario, Asymptotics):
        return _WHEN["limit"]
    return _WHEN.get(str(sweep.measure), "")


def _is_chosen(keys: Sequence[str]) -> bool:
    """Return whether the sweep is of one setting whose best value means something. Nobody chooses the data."""
    return len(keys) == 1 and keys[0].split(".")[0] not in ("clusters", "features", *ALTERING)


def _judges_learner(sweep: Sweep) -> bool:
    """Return whether the learner does best where the measure is best. One class's error is only a part of that."""
    return sweep.measure in (*ERRORS, "auc")


def _varied(sweep: Sweep, key: str) -> str:
    """Return the words for a swept key. The groups of features and the metric go by the names on their axes."""
    if key.startswith(("features", "metric_rate")):
        return f"the {key_name(sweep.scenario, key)[0]}"
    return setting_words(key)


def sweep_headline(result: SweepResult, title: str) -> str:
    """Return the sentence on a sweep of the rule with this title: its best point, or else the range of its measure."""
    sweep, keys = result.sweep, [axis.key for axis in result.axes]
    learner = "The learner" if "rule" in keys else title
    varied = " and ".join(_varied(sweep, key) for key in keys)
    if not result.complete:
        training = f"{learner} is being trained for each choice of"
        return fitting(f"{training} {varied}…", f"{training} both settings…")
    values = in_shown_units(sweep.measure, result.values[:, -1])
    if not np.isfinite(values).any():
        return f"{learner} gives no result anywhere in this sweep."
    low, high, when = np.nanmin(values), np.nanmax(values), _when(sweep)
    outcome = _outcome(result, low, high)
    if outcome == _outcome(result, low, low):
        where = "at every point" if np.isfinite(values).all() else "wherever there is a result"
        return fitting(f"{learner} {outcome}{when}, {where}.", f"{learner} {outcome} {where}.")
    at = best_point(values, measure_wording(result).best)
    if at is not None and _is_chosen(keys) and _judges_learner(sweep):
        best, there = result.axes[0].values[at], _outcome(result, values[at], values[at])
        if isinstance(best, Rule):
            lead = f"{best.title} does best of these rules"
        else:
            lead = f"{learner} does best with {varied} at {value_words(best)}"
        return fitting(f"{lead}, and {there}{when}.", f"{lead}, and {there}.", f"{lead}.")
    return fitting(
        f"{learner} {outcome}{when}, depending on {varied}.",
        f"{learner} {outcome}, depending on {varied}.",
        f"{learner} {outcome} in this sweep.",
    )
