"""Dash components as plain HTML, for a file without React."""

from collections.abc import Callable
from html import escape
from typing import Any

from dash.development.base_component import Component

from lvqdash.web.framework.components import attributes_of
from lvqdash.web.framework.markup import without_references

_VOID = ("input", "img", "br", "hr")
_NAMES = {"className": "class", "htmlFor": "for", "defaultValue": "value"}
_SPELT_OUT = ("aria-", "data-", "spellcheck")
"""The beginnings of the attributes that spell out "true" or "false". Any other is present if true, or else absent."""


def _attribute(name: str, value: Any) -> str:
    name = _NAMES.get(name, name).lower()
    if isinstance(value, dict):
        value = "; ".join(f"{key}: {each}" for key, each in value.items())
    elif isinstance(value, bool) and name.startswith(_SPELT_OUT):
        value = str(value).lower()
    if value is None or value is False:
        return ""
    return f" {name}" if value is True else f' {name}="{escape(str(value))}"'


def html_of(node: Any, left_out: Callable[[Component], bool] = lambda _: False) -> str:
    """Return the HTML for a component, a text or a list of them, without the components that are `left_out`."""
    if isinstance(node, (list, tuple)):
        return "".join(html_of(child, left_out) for child in node)
    if not isinstance(node, Component):
        return "" if node is None else escape(str(node))
    if left_out(node):
        return ""
    tag, given = type(node).__name__.lower(), attributes_of(node)
    if tag == "markup":
        # A file holds one page or lesson, so a link to another would lead nowhere.
        return f'<{given["tag"]} class="{given["kind"]}">{without_references(given["source"])}</{given["tag"]}>'
    opening = f"<{tag}{''.join(_attribute(*pair) for pair in given.items())}>"
    return opening if tag in _VOID else f"{opening}{html_of(getattr(node, 'children', None), left_out)}</{tag}>"
