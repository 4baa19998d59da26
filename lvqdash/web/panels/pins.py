"""The list of pinned runs, which is also their legend."""

from typing import Any

from dash import html

from lvqdash.figures.names import pin_names
from lvqdash.figures.theme import PIN_DASHES, Theme
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen, Slot
from lvqdash.web.framework.state import PageState


def _swatch(number: int, theme: Theme) -> html.Span:
    """Return a short line with the colour and the dashes of a pin's curves."""
    stops, position = [], 0
    for index, length in enumerate(map(int, PIN_DASHES[number - 1].split(","))):
        stops.append(f"{'transparent' if index % 2 else theme.neutral(number)} {position}px {position + length}px")
        position += length
    return html.Span(className="swatch", style={"background": f"repeating-linear-gradient(90deg, {', '.join(stops)})"})


def _chip(number: int, theme: Theme) -> html.Li:
    words = [_swatch(number, theme), controls.text(f"pin{number}")]
    name = controls.button(
        "pin.open", words, number, kind="quiet", title="A pinned run. Click to swap it with the one shown."
    )
    return html.Li([name, controls.button("pin.remove", "×", number, f"Remove pin {number}", "quiet")])


def show_pins(state: PageState[Any, Any], theme: Theme, screen: Screen, beside_runs: bool) -> None:
    """Fill the slot `pins`. If the pins stand `beside_runs` of a simulation, they are named as the theory only."""
    numbers = sorted(state.pins)
    alike = "theory only" if beside_runs else "as shown"
    names = pin_names(state.pins, state.scenario, alike, explained=not theme.compact)
    screen.texts |= {f"pin{number}": name for number, name in names.items()}
    label = controls.attributes(aria_label="Pinned")
    screen.slots["pins"] = Slot(
        [numbers, theme.dark], lambda: html.Ul([_chip(number, theme) for number in numbers], className="pins", **label)
    )
