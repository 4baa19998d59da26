"""The cost of a whole task, as far as that can be told before it is run."""

from functools import singledispatch
from typing import NamedTuple

from lvqdash.scenario.common import Scenario

FEWER_PARTS = "use fewer prototypes or clusters"


class Estimate(NamedTuple):
    """The cost of a scenario, and what to tell a user for whom it is too high."""

    seconds: float = 0.0
    """The work on one core."""
    longest_step: float = 0.0
    """The price of the longest piece of the work that cannot be cut into parts."""
    numbers_held: int = 0
    """The count of the numbers that travel with each request while a page works on it."""
    advice: str = FEWER_PARTS
    """A clause that says what to lower."""
    key: str = ""
    """The key that is blamed if it takes too long."""
    advice_on_time: str = ""
    """A clause that says what to lower if it takes too long, where that differs from the `advice`."""
    depends_on: tuple[str, ...] = ("K", "rule")
    """The keys whose value changes the cost. For any other key it only matters whether that is unset or 0."""


@singledispatch
def estimate(scenario: Scenario) -> Estimate:
    """Return the cost of a scenario, leaving its sweep aside. A task that registers no estimate counts as free."""
    return Estimate()
