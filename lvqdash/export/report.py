"""A result as one HTML file that needs no network."""

import json
from collections.abc import Mapping
from html import escape

import plotly.io
from plotly.offline import get_plotlyjs

from lvqdash.export.overview import main_figures
from lvqdash.figures.inputs import Options
from lvqdash.figures.parts import Figure
from lvqdash.figures.theme import FONT
from lvqdash.figures.variants import stand_alone
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.files import Saved
from lvqdash.scenario.origin import origin_of
from lvqdash.tables.table import Table
from lvqdash.tasks.result import Result

_STYLE = f"""
body {{ font: 15px/1.5 {FONT}; color: #1c2330; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }}
main {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(min(30rem, 100%), 1fr)); gap: 1.5rem }}
main:has(.wide) {{ grid-template-columns: minmax(0, 1fr) }}
pre {{ background: #f4f5f9; padding: 1rem; white-space: pre-wrap; overflow-wrap: anywhere }}
"""


def _plot(figure: Figure, name: str) -> str:
    config = {"displaylogo": False, "showSendToCloud": False, "toImageButtonOptions": {"format": "svg"}}
    plot = plotly.io.to_html(
        figure, config, include_plotlyjs=False, full_html=False, validate=False, default_height="460px", div_id=name
    )
    # Plotly cuts off the cells of a table that is too narrow.
    is_table = any(trace["type"] == "table" for trace in figure["data"])
    return f'<div class="wide">{plot}</div>' if is_table else str(plot)


def _listing(scenario: Scenario) -> str:
    return f"<pre>{escape(json.dumps(scenario.filled(), ensure_ascii=False))}</pre>"


def _options(view: Mapping[str, object]) -> Options:
    """Return the time axis and the plane that a link's view asks for. The view is unchecked, so it may hold junk."""

    def axis(key: str, default: int) -> int:
        text = str(view.get(key))
        return int(text) if text.isdecimal() and len(text) < 3 else default

    return Options(str(view.get("log_time")).lower() == "true", axis("x", 0), axis("y", 1))


def as_html(result: Result, saved: Saved | None = None, table: Table | None = None) -> str:
    """Return a report with the result's main figures, its messages and its scenario.

    If the scenario was `saved` from a page, the report has that page's pins, time axis and plane. `table` is the
    user's own, on which pins may be trained too.
    """
    saved = saved or Saved(result.scenario)
    title = f"lvqdash {result.lvqdash_version}: {result.scenario.task}"
    pins = saved.pins()
    figures = main_figures(result, pins, _options(saved.link.view), table)
    plots = "".join(_plot(stand_alone(figure), name) for name, figure in figures.items())
    origin = origin_of(result.scenario.filled(), link="" if saved.edited else saved.url)
    sentences = [result.message, getattr(result, "verdict", None), *result.notes]
    said = "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences if sentence)
    pinned = "".join(f"<h2>Pin {number}</h2>{_listing(pin)}" for number, pin in pins.items())
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<template>{escape(json.dumps(origin), quote=False)}</template>
<title>{title}</title><style>{_STYLE}</style><script>{get_plotlyjs()}</script>
</head>
<body>
<h1>{title}</h1>{said}
<main>{plots}</main>
<h2>Scenario</h2><p>Saved as a file, it gives these numbers with <code>lvqdash run FILE</code>.</p>
{_listing(result.scenario)}{pinned}
</body>
</html>
"""
