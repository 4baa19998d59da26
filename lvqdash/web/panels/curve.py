"""The switch beside a learning curve, and the words for where the curve ends."""

from lvqdash.figures.text import LOSSES, format_number
from lvqdash.status import Status
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Slot

LOG_TIME = Slot(None, lambda: controls.switch("view.log_time", "log time", "Spread out the early times, on all plots."))


def places_shown(result: DynamicsResult) -> int:
    """Return the decimal places of an error. The best rules that users make differ only in the fourth."""
    return 4 if result.scenario.rule.is_own else 3


def at_the_end(result: DynamicsResult) -> str:
    """Return the last error and its time, as in "ε = 0.215 at α = 40"."""
    scenario = result.scenario
    value = getattr(result, scenario.loss)[-1]
    shown = f"{value:.{places_shown(result)}f}" if 1e-3 <= value < 1 else format_number(value)
    return f"{LOSSES[scenario.loss].symbol} = {shown} at {scenario.time_symbol} = {format_number(result.times[-1])}"


def status_words(result: DynamicsResult) -> list[str]:
    """Return the part of a headline that says how a run has ended, or no part if it has ended well."""
    return [] if result.status == Status.OK else [result.status]
