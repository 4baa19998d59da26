"""The one look of all figures, in a light and a dark version."""

from dataclasses import dataclass
from typing import Any, NamedTuple

Style = dict[str, Any]
"""Plotly's description of a line, a marker or a font."""


class Palette(NamedTuple):
    """The colours of one theme."""

    paper: str
    ink: str
    muted: str
    grid: str
    accent: str
    classes: tuple[tuple[str, ...], ...]
    """Each class has a colour, followed by the shades of its further prototypes. The first follow Okabe and Ito."""
    neutral: tuple[str, ...]
    """The colours of whatever belongs to no class."""


LIGHT = Palette(
    "#ffffff", "#1c2330", "#5b6678", "#e9ecf2", "#5140c4",
    (
        ("#0072b2", "#3fa7e0", "#00405f", "#7cc0e8"), ("#d55e00", "#e69f00", "#8a3a00", "#f0a070"),
        ("#00916a", "#4cc4a0", "#005740"), ("#c2609a", "#e0a0c6"), ("#8f8200",),
        ("#7d35c9",), ("#12b5cb",), ("#6b3f1d",), ("#b80d3c",), ("#7d8591",),
    ),
    ("#5140c4", "#c2387c", "#0e7c86", "#8a6d00", "#4b5563", "#a13d2d"),
)  # fmt: skip
DARK = Palette(
    "#181d27", "#e6e9f0", "#9ba6b8", "#272e3c", "#a99fff",
    (
        ("#56b4e9", "#b3e0fa", "#2f86c0", "#86a8ff"), ("#f5893a", "#f7c55c", "#c9631c", "#ffb99a"),
        ("#35c79b", "#9be8cd", "#1c9470"), ("#e092c0", "#f3c8e0"), ("#e0d44e",),
        ("#a273ff",), ("#7ff3f0",), ("#a8825a",), ("#f2455f",), ("#c9ccd1",),
    ),
    ("#a99fff", "#f08cc8", "#5cd0d8", "#e0c060", "#c3cad6", "#ff9b8a"),
)  # fmt: skip
MARKERS = (
    ("circle", "●"), ("square", "■"), ("diamond", "◆"), ("triangle-up", "▲"), ("triangle-down", "▼"),
    ("cross", "✚"), ("star", "★"),
)  # fmt: skip
"""Plotly's symbol for each class, and its sign in a text. Seven markers and ten colours tell 70 classes apart."""
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
PIN_DASHES = ("8,4", "3,3", "12,3,2,3", "16,5", "8,3,2,3,2,3", "4,8")
"""Dash patterns in pixels, by a pin's number."""
PROJECTOR = 1.45
"""The scale for a lecture hall."""
FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif"


@dataclass(frozen=True)
class Theme:
    """The colours and sizes in which a figure is drawn."""

    dark: bool = False
    compact: bool = False
    """It is true for the small plots of a phone."""
    scale: float = 1.0
    """The factor by which type, lines and markers are enlarged."""

    @property
    def colours(self) -> Palette:
        """Return the dark or the light palette."""
        return DARK if self.dark else LIGHT

    @property
    def is_cramped(self) -> bool:
        """Return whether words have little room, as on a phone or in a projector's large type."""
        return self.compact or self.scale == PROJECTOR

    @property
    def type_size(self) -> float:
        """Return the usual size of type, in pixels."""
        return (10 if self.compact else 13) * self.scale

    @property
    def margin(self) -> dict[str, float]:
        """Return the usual margins to the left, right, top and bottom of a plot, in pixels."""
        size = self.type_size
        return {"l": size * 4.6, "r": size * 1.2, "t": size * 0.6, "b": size * 3.6}

    def class_colour(self, index: int, shade: int = 0) -> str:
        """Return the colour of a class. A `shade` above 0 is for its further prototypes."""
        shades = self.colours.classes[index % len(self.colours.classes)]
        return shades[shade % len(shades)]

    def neutral(self, index: int) -> str:
        """Return a colour of no class. Pins count up from 1, so what shares a plot with them counts down from 0."""
        return self.colours.neutral[index % len(self.colours.neutral)]

    def stroke(self, colour: str, width: float = 2.0, dash: str = "solid") -> Style:
        """Return the style of a line."""
        return {"color": colour, "width": width * self.scale * (0.8 if self.compact else 1), "dash": dash}

    def pin_stroke(self, number: int, colour: str | None = None) -> Style:
        """Return the style of a pin's line, whose number gives its dashes and by default its colour."""
        dash = ",".join(f"{float(length) * self.scale:g}px" for length in PIN_DASHES[number - 1].split(","))
        return self.stroke(colour or self.neutral(number), 1.6, dash)

    def marker(self, colour: str, size: float, symbol: str = "circle", rim: float = 1.5) -> Style:
        """Return the style of a marker, whose outline has the width `rim`."""
        size *= self.scale * (0.72 if self.compact else 1)
        outline = colour if symbol.endswith(("-thin", "-open")) else self.colours.paper
        return {"color": colour, "size": size, "symbol": symbol, "line": {"color": outline, "width": rim * self.scale}}

    def font(self, colour: str, size: float = 1.0) -> Style:
        """Return the style of a text, whose `size` is a multiple of the usual one."""
        return {"color": colour, "size": size * self.type_size}


def class_marker(index: int) -> str:
    """Return the symbol that a class has in every plot."""
    symbol, _ = MARKERS[index % len(MARKERS)]
    return symbol


def class_sign(index: int) -> str:
    """Return the character that looks like a class's marker, for a key that is written as text."""
    _, sign = MARKERS[index % len(MARKERS)]
    return sign


def translucent(colour: str, opacity: float) -> str:
    """Return a colour of the form "#rrggbb" with an opacity between 0 and 1."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
