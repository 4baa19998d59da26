"""Refusing a scenario that would take too long."""

from lvqdash.prices import equilibrium, tasks  # noqa: F401  (it registers estimates)
from lvqdash.prices.estimate import Estimate, estimate
from lvqdash.prices.listing import check_listing
from lvqdash.scenario.common import AnyScenario, Scenario
from lvqdash.scenario.data import OnTable
from lvqdash.scenario.sweeps import Sweep
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.fit import Fit

MOST_SECONDS = 3600
"""The most work on one core that the library and the command take on."""


def whole_estimate(scenario: Scenario) -> Estimate:
    """Return the cost of a scenario with all the points of its sweep, without making each of them."""
    single = estimate(scenario)
    if not scenario.sweep:
        return single
    groups = [(estimate(point), count) for point, count in Sweep(scenario).groups(single.depends_on)]
    return single._replace(
        seconds=sum(point.seconds * count for point, count in groups),
        longest_step=max(point.longest_step for point, _ in groups),
        key="sweep",
        advice_on_time="use fewer points or runs" if "runs" in scenario.known_keys() else "use fewer points",
    )


def check_seconds(cost: Estimate, limit: float) -> None:
    """Raise `ScenarioError` if the work would take more seconds than the limit."""
    if cost.seconds > limit:
        problem = f"this would take about {cost.seconds:,.0f} s, and the limit is {limit:,.0f} s"
        raise ScenarioError(f"{problem}; {cost.advice_on_time or cost.advice}", cost.key)


def affordable(scenario: AnyScenario, limit: float = MOST_SECONDS) -> AnyScenario:
    """Return the scenario, unless it takes more seconds than the limit, lists too much, or has an invalid corner."""
    if scenario.sweep:
        Sweep(scenario).check_corners()
    check_listing(scenario)
    check_seconds(whole_estimate(scenario), limit)
    return scenario


def training_estimate(scenario: OnTable, fit: Fit, K: int) -> Estimate:
    """Return the cost of training K prototypes on this table."""
    return tasks.estimate_on_table(scenario, K, len(fit.train.xi) + len(fit.test.xi), fit.N)
