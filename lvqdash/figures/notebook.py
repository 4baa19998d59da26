"""A result's figures as Plotly's own objects."""

from typing import Any

import plotly.graph_objects as go

from lvqdash.figures.parts import Packed
from lvqdash.figures.results import figures_for
from lvqdash.figures.variants import stand_alone
from lvqdash.tasks.result import Result


def _unpacked(node: Any) -> Any:
    if isinstance(node, Packed):
        return node.exact
    if isinstance(node, dict):
        return {key: _unpacked(value) for key, value in node.items()}
    return [_unpacked(item) for item in node] if isinstance(node, list) else node


def plotly_figures(result: Result) -> dict[str, go.Figure]:
    drawn = {name: go.Figure(_unpacked(stand_alone(figure))) for name, figure in figures_for(result).items()}
    return {name: figure.update_layout(template="none") for name, figure in drawn.items()}
