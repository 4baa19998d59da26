"""Grips, which are the points of a plot that the user can drag.

A figure lists them in its `meta`, and `assets/scripts/overlays/grips.js` does the rest.
"""

from typing import Any, TypedDict


class Travel(TypedDict, total=False):
    """This says how a grip moves along one axis."""

    low: float
    high: float
    apart: bool
    """It is true if the grip must stay strictly between `low` and `high`."""
    step: float
    """An arrow key moves the grip this far, on a linear axis."""
    snaps: list[float]
    """The grip jumps to these values when it is near them."""


def grip(
    key: str, name: str, at: tuple[float, float], colour: str, shape: str, removal: tuple[str, int] | None = None,
    **travels: Travel,
) -> dict[str, Any]:  # fmt: skip
    """Return a grip at the point `at`, whose move is an edit of `key`.

    `travels` holds `x`, `y` or both, and the edit sets those coordinates. `removal` is the edit that deletes the grip.
    """
    return {"key": key, "name": name, "at": at, "colour": colour, "shape": shape, "removal": removal} | travels
