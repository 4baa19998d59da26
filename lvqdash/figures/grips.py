"""Points of a plot that the user can drag. A figure lists them in its `meta`, and `assets/grips.js` does the rest."""

from typing import Any, TypedDict


class Travel(TypedDict, total=False):
    """How a grip moves along one axis."""

    low: float
    high: float
    apart: bool
    """It must stay strictly between the two."""
    step: float
    """Of an arrow key, on a linear axis."""
    snaps: list[float]


def grip(
    key: str, name: str, at: tuple[float, float], colour: str, shape: str, removal: tuple[str, int] | None = None,
    **travels: Travel,
) -> dict[str, Any]:  # fmt: skip
    """Moving it edits `key` with its `x`, its `y` or both, whichever it has a travel for. `removal` is an edit too."""
    return {"key": key, "name": name, "at": at, "colour": colour, "shape": shape, "removal": removal} | travels
