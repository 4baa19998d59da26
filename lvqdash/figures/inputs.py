"""The options and the pins with which a figure is drawn."""

from typing import Any, NamedTuple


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
    handles: bool = False
    """It is true if the handles of the starts show at every moment, however many prototypes there are."""
    brush: int = 1
    """The class that is painted, counted from 1, or 0 for the eraser."""

    def plane(self, M: int) -> tuple[int, int]:
        """Return two of M clusters to span the plane: `x` and `y`, or others where these do not fit."""
        x = self.x if self.x < M else 0
        return x, self.y if self.y < M and self.y != x else (x + 1) % M


class Pin(NamedTuple):
    """A result kept for comparison."""

    number: int
    name: str
    result: Any
