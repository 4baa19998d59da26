"""An excerpt shows a few of a page's plots and controls, in a lesson or an iframe.

The controls are picked from the page's own frame, so they cannot differ from the page's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from dash import html

from lvqdash.web.framework import controls
from lvqdash.web.framework.assignment import banner
from lvqdash.web.framework.screen import Screen, Slot
from lvqdash.web.framework.state import View


def _picked(node: Any, keys: Sequence[str]) -> Iterator[Any]:
    """Yield the controls with these keys from a layout, and its slots, which may hold more of them."""
    if isinstance(node, (list, tuple)):
        for child in node:
            yield from _picked(child, keys)
    elif getattr(node, "data-control", None) in keys or getattr(node, "className", None) == "slot":
        yield node
    elif hasattr(node, "children"):
        yield from _picked(node.children, keys)


def _picked_from(slot: Slot, keys: Sequence[str]) -> list[Any]:
    return list(_picked(slot.build(), keys))


def with_only(keys: Sequence[str], screen: Screen) -> Screen:
    """Return the screen with only these keys' controls in its slots. The pins stay, as the plots' legend."""
    slots = {
        name: slot if name == "pins" else Slot([slot.shape, keys], partial(_picked_from, slot, keys))
        for name, slot in screen.slots.items()
    }
    return replace(screen, slots=slots, timeline=screen.timeline if "player" in keys else None)


def excerpt(frame: list[Any], plots: Sequence[str], keys: Sequence[str]) -> html.Div:
    """Return the layout of the named plots, with the controls of the `frame` that have these keys."""
    knobs = list(_picked(frame, keys))
    pins = [knob for knob in knobs if getattr(knob, "id", None) == "pins"]
    return html.Div([
        controls.lead(),
        html.Div(list(map(controls.plot, plots)), className="main-plots"),
        *pins,
        html.Div([knob for knob in knobs if knob not in pins], className="knobs"),
    ], className="excerpt")  # fmt: skip


def embedded(path: str, frame: list[Any], view: View) -> html.Div:
    """Return the excerpt that a view names for an iframe, with its banner and a link to the whole page at `path`."""
    whole = html.A("Open in lvqdash", href=controls.address(path), id="whole", target="_blank")
    return html.Div([banner(view), excerpt(frame, view.plots, view.sliders), whole], className="embedded")
