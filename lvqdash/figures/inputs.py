"""What a figure is drawn from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lvqdash.figures.names import pin_names
from lvqdash.figures.theme import Theme
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.links import MOST_PINS


class Options(NamedTuple):
    """How results are looked at. None of this changes a result."""

    log_time: bool = False
    x: int = 0
    y: int = 1
    """The two clusters whose directions span the plane."""
    cursor: float | None = None
    """The moment that a plane shows, if not the last."""
    relief: str = "map"
    quantity: str = "R"
    state: int = 0
    marker: tuple[float, float] | None = None
    """A point to ring in a phase diagram."""

    def plane(self, M: int) -> tuple[int, int]:
        """Among M clusters."""
        x = self.x if self.x < M else 0
        return x, self.y if self.y < M and self.y != x else (x + 1) % M


class Pin(NamedTuple):
    """A result kept for comparison."""

    number: int
    name: str
    result: Any


@dataclass(frozen=True)
class Inputs:
    """All but the chief result."""

    theme: Theme = field(default_factory=Theme)
    beside: Mapping[str, Any] = field(default_factory=dict)
    """By their role: `pin1` to `pin6`, `simulation`, a single `run`, the schedules `given` and `own`, and the theories
    `hot`, `annealed` and `exact`."""
    options: Options = field(default_factory=Options)

    def pins(self, scenario: Scenario) -> list[Pin]:
        """Each is named by how it differs from this scenario, and from the others."""
        pinned = {number: result for number in range(1, MOST_PINS + 1) if (result := self.beside.get(f"pin{number}"))}
        names = pin_names({number: result.scenario for number, result in pinned.items()}, scenario)
        return [Pin(number, names[number], result) for number, result in pinned.items()]
