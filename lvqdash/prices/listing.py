"""The size of the list `each_run`, and the limit on it."""

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import Data
from lvqdash.scenario.simulation import MOST_LISTED_NUMBERS, MOST_LISTED_RUNS, Simulation
from lvqdash.scenario.sweeps import Sweep
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.fit import Fit


def _of_simulation(scenario: Simulation) -> int:
    """Return the most numbers that one run lists: its times, its errors, R and Q, and those of any groups."""
    K, G = len(scenario.labels), len(scenario.mixture.groups)
    overlaps = K * (K + len(scenario.clusters))
    of_groups = G * (overlaps + 1) if G > 1 else 0
    return scenario.time_count * (3 + len(scenario.classes) + overlaps + of_groups + 2 * bool(scenario.stored))


def _of_training(scenario: Data, fit: Fit | None) -> int:
    """Return the same on a table. Without the `fit`, its classes and its columns are not counted."""
    times = len(scenario.times or ()) or min(scenario.points or scenario.time_count, scenario.time_count)
    return times * (8 + (len(fit.labels) + fit.N * bool(scenario.metric_rate) if fit else 0))


def check_listing(scenario: Scenario, fit: Fit | None = None) -> None:
    """Raise `ScenarioError` if the lists `each_run` of a scenario, with all points of its sweep, are too large."""
    if not isinstance(scenario, (Simulation, Data)):
        return
    runs = numbers = 0
    for point, count in Sweep(scenario).groups(("K", "runs", "points")) if scenario.sweep else [(scenario, 1)]:
        if isinstance(point, (Simulation, Data)) and point.each_run:
            size = _of_training(point, fit) if isinstance(point, Data) else _of_simulation(point)
            runs, numbers = runs + count * point.runs, numbers + count * point.runs * size
    fewer = "use fewer runs, or a smaller sweep" if scenario.sweep else "use fewer runs"
    if runs > MOST_LISTED_RUNS:
        raise ScenarioError(
            f"this would list {runs:,} runs, and the limit is {MOST_LISTED_RUNS:,}; {fewer}", "each_run"
        )
    if numbers > MOST_LISTED_NUMBERS:
        problem = f"this would list about {numbers:,} numbers, and the limit is {MOST_LISTED_NUMBERS:,}"
        raise ScenarioError(f"{problem}; {fewer}, or measure fewer times with `points` or `times`", "each_run")
