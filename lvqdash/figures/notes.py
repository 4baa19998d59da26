"""Notes, which are texts at a fixed place on a plot. Plotly calls them annotations."""

from collections.abc import Sequence
from typing import Any

from lvqdash.figures.theme import Theme, translucent

Annotation = dict[str, Any]


def note(theme: Theme, text: str, x: float = 0.5, y: float = 0.5, **more: Any) -> Annotation:
    """Return a text on a plot. By default `x` and `y` are fractions of the plot's area."""
    font = theme.font(theme.colours.muted, 0.92)
    return {"text": text, "x": x, "y": y, "xref": "paper", "yref": "paper", "showarrow": False, "font": font} | more


def corner_note(theme: Theme, text: str, x: float = 0.99, y: float = 0.99, **more: Any) -> Annotation:
    """Return a text in the top right corner of a plot."""
    return note(theme, text, x, y, xanchor="right", yanchor="top", **more)


def key_note(theme: Theme, entries: Sequence[str]) -> list[Annotation]:
    """Return a key in one line of text, which is drawn far faster than a legend. A compact plot gets none."""
    if theme.compact:
        return []
    look = {"font": theme.font(theme.colours.muted, 0.85), "bgcolor": translucent(theme.colours.paper, 0.8)}
    return [note(theme, "  ".join(entries), 0.005, 0.005, xanchor="left", yanchor="bottom", name="key", **look)]
