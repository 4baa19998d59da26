"""A result's figures as Plotly's own objects: what `Result.figures` and `Result.figure` call."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from lvqdash.export.overview import main_figures
from lvqdash.figures.catalogue import figures_for
from lvqdash.figures.inputs import Inputs, Options
from lvqdash.figures.parts import Figure, Packed
from lvqdash.figures.variants import stand_alone
from lvqdash.schema.errors import ScenarioError, quoted, suggestion
from lvqdash.tasks.result import Result

if TYPE_CHECKING:
    import plotly.graph_objects as go


def _unpacked(node: Any) -> Any:
    if isinstance(node, Packed):
        return node.exact
    if not isinstance(node, dict):
        return [_unpacked(item) for item in node] if isinstance(node, list) else node
    true_values = getattr(node.get("z"), "stands_for", None)
    unpacked = {key: _unpacked(value) for key, value in node.items()}
    return unpacked if true_values is None else unpacked | {"customdata": true_values}


def _for_plotly(drawn: Figure) -> "go.Figure":
    import plotly.graph_objects as go  # computing alone never loads Plotly

    return go.Figure(_unpacked(stand_alone(drawn))).update_layout(template="none")


def figures(result: Result) -> dict[str, "go.Figure"]:
    return {name: _for_plotly(drawn) for name, drawn in main_figures(result).items()}


def figure(result: Result, name: str, beside: Mapping[str, Result], **options: Any) -> "go.Figure":
    for key in options.keys() - Options._fields:
        raise TypeError(f"a figure has no option {quoted(key)}; {suggestion(key, Options._fields)}")
    offered = figures_for(result, Inputs(beside=beside, options=Options(**options)))
    if name not in offered:
        raise ScenarioError(f"this result has no figure {quoted(name)}; {suggestion(name, offered)}")
    return _for_plotly(offered[name]())
