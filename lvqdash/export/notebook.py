"""A result's figures as Plotly's own objects. `Result.figures` and `Result.figure` call these functions."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from lvqdash.export.overview import main_figures
from lvqdash.figures.catalogue import figures_for
from lvqdash.figures.inputs import Options
from lvqdash.figures.parts import Canvas, Figure, Packed
from lvqdash.figures.variants import stand_alone
from lvqdash.schema.errors import ScenarioError, quoted, suggestion
from lvqdash.tasks.result import Result

if TYPE_CHECKING:
    import plotly.graph_objects as go


def _unpacked(node: Any) -> Any:
    """Return a figure, or a part of one, with the exact NumPy array in place of each array packed for a browser."""
    if isinstance(node, Packed):
        return node.exact
    if isinstance(node, list):
        return [_unpacked(item) for item in node]
    if not isinstance(node, dict):
        return node
    true_values = getattr(node.get("z"), "stands_for", None)
    unpacked = {key: _unpacked(value) for key, value in node.items()}
    return unpacked if true_values is None else unpacked | {"customdata": true_values}


def _for_plotly(drawn: Figure) -> "go.Figure":
    import plotly.graph_objects as go  # computing alone never loads Plotly

    return go.Figure(_unpacked(stand_alone(drawn))).update_layout(template="none")


def figures(result: Result) -> dict[str, "go.Figure"]:
    """Return the result's main figures by their names."""
    return {name: _for_plotly(drawn) for name, drawn in main_figures(result).items()}


def figure(result: Result, name: str, beside: Mapping[str, Result], **options: Any) -> "go.Figure":
    """Return the figure with this name. `beside` holds further results to draw by their roles, such as "pin1".

    The `options` are fields of `Options`.
    """
    for key in options.keys() - Options._fields:
        raise TypeError(f"a figure has no option {quoted(key)}; {suggestion(key, Options._fields)}")
    offered = figures_for(result, Canvas(beside=beside, options=Options(**options)))
    if name not in offered:
        raise ScenarioError(f"this result has no figure {quoted(name)}; {suggestion(name, offered)}")
    return _for_plotly(offered[name]())
