"""Looking into a layout of Dash components."""

from collections.abc import Iterator
from typing import Any

from dash.development.base_component import Component


def attributes_of(component: Component) -> dict[str, Any]:
    """Return the attributes of a component's element, without its children."""
    props = component.to_plotly_json()["props"]
    return props.get("attributes") or {name: value for name, value in props.items() if name not in ("children", "key")}


def within(node: Any) -> Iterator[Component]:
    """Yield all components of a layout, from the outside in."""
    if isinstance(node, (list, tuple)):
        for child in node:
            yield from within(child)
    elif isinstance(node, Component):
        yield node
        yield from within(getattr(node, "children", None))


def settable_controls(layout: Any) -> dict[str, Any]:
    """Return each slider, menu and switch of a layout, by the key that it edits."""
    found = {}
    for component in within(layout):
        given = attributes_of(component)
        is_settable = given.get("type") in ("range", "checkbox") or type(component).__name__ == "Select"
        if is_settable and "data-key" in given:
            found[given["data-key"]] = component
    return found
