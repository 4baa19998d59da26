"""The menu of what the study "Sweep" measures."""

from typing import NamedTuple

from lvqdash.figures.quantities import wording_of
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.sweeps import IN_THE_LONG_RUN, task_and_measure
from lvqdash.tasks.measuring import blank_result

Options = dict[str, str]


class Menu(NamedTuple):
    """The words for each measure: of the `first` ones, and of the others by the heading under which they stand."""

    first: Options
    groups: dict[str, Options]


_OF_THE_ERROR = {
    "error": "error at set times",
    "early_stopping": "least error over time",
    "limit": "long-run error",
    "limit_or_least": "limit or early stop",
}
_OF_THE_PROTOTYPES = {
    "delta_q": "final distance Δq",
    "angle": "final angle φ",
    "plateau_length": "length of the plateau",
    f"{IN_THE_LONG_RUN}growth_rates_1": "growth rate at rest",
}
_MOST_OVERLAPS = 7
"""The menu lists R and Q only if they have no more entries than two prototypes on two clusters have."""


def _option(name: str, scenario: Dynamics) -> str:
    task, measure = task_and_measure(name)
    title = wording_of(measure, scenario).title.replace("_", " ")
    return title if task is Dynamics else f"long-run {title}"


def measure_menu(scenario: Dynamics, chosen: str) -> Menu:
    """Return what the learning page plots of this learner, and any other measure that a link has `chosen`."""
    offer, K = blank_result(scenario).offer(), len(scenario.labels)
    scores = [*offer.entries("class_error"), "auc", "quantisation_error"] if scenario.rule.supervised else []
    overlaps = [*offer.entries("R"), *(f"Q_{S}_{T}" for S in range(1, K + 1) for T in range(S, K + 1))]
    if len(overlaps) > _MOST_OVERLAPS:
        overlaps = []
    relevances = offer.entries("relevances") if scenario.features else []

    def options(*names: str) -> Options:
        return {name: _option(name, scenario) for name in names if name in offer.numbers}

    groups = {
        "Other scores": options(*scores, "cost"),
        "The prototypes": _OF_THE_PROTOTYPES | options(*relevances, *overlaps),
    }
    is_listed = any(chosen in group for group in (_OF_THE_ERROR, *groups.values()))
    first = _OF_THE_ERROR if is_listed else _OF_THE_ERROR | {chosen: _option(chosen, scenario)}
    return Menu(first, {heading: group for heading, group in groups.items() if group})
