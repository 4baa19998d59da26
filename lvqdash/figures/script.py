"""Figures inside a stand-alone HTML file."""

import plotly.io
from plotly.offline import get_plotlyjs

from lvqdash.figures.parts import Figure


def plotly_script() -> str:
    return f"<script>{get_plotlyjs()}</script>"


def plot_markup(figure: Figure, name: str) -> str:
    config = {"displaylogo": False, "showSendToCloud": False, "toImageButtonOptions": {"format": "svg"}}
    return plotly.io.to_html(
        figure, config, include_plotlyjs=False, full_html=False, validate=False, default_height="460px", div_id=name
    )
