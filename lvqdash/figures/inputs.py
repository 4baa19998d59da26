"""The inputs from which a figure is drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lvqdash.figures.names import pin_names
from lvqdash.figures.theme import Theme
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.links import MOST_PINS


class Options(NamedTuple):
    """These say how results are looked at. None of them changes a result."""

    log_time: bool = False
    x: int = 0
    y: int = 1
    """`x` and `y` are the two clusters whose directions span the plane."""
    cursor: float | None = None
    """The time that the player shows, or None for the last."""
    relief: str = "map"
    """A landscape is drawn as a "map" or as a "surface"."""
    quantity: str = "R"
    """The quantity that a branch diagram shows, which is a key of `QUANTITY_NAMES`."""
    state: int = 0
    """The index of the state of equilibrium that is drawn."""
    marker: tuple[float, float] | None = None
    """A point to ring in a phase diagram."""

    def plane(self, M: int) -> tuple[int, int]:
        """Return two of M clusters to span the plane: `x` and `y`, or others where these do not fit."""
        x = self.x if self.x < M else 0
        return x, self.y if self.y < M and self.y != x else (x + 1) % M


class Pin(NamedTuple):
    """A result kept for comparison."""

    number: int
    name: str
    result: Any


@dataclass(frozen=True)
class Inputs:
    """This holds all that a figure is drawn from, apart from its chief result."""

    theme: Theme = field(default_factory=Theme)
    beside: Mapping[str, Any] = field(default_factory=dict)
    """Further results, by their role. The roles are `pin1` to `pin6`, `simulation`, a single `run`, the schedules
    `given` and `own`, and the theories `hot`, `annealed` and `exact`.
    """
    options: Options = field(default_factory=Options)

    def pins(self, scenario: Scenario) -> list[Pin]:
        """Return the pinned results, each named by how it differs from this scenario and from the other pins."""
        pinned = {number: result for number in range(1, MOST_PINS + 1) if (result := self.beside.get(f"pin{number}"))}
        names = pin_names({number: result.scenario for number, result in pinned.items()}, scenario)
        return [Pin(number, names[number], result) for number, result in pinned.items()]
