"""A result as one HTML file that needs no network."""

import json
from html import escape

from lvqdash.figures.results import figures_for
from lvqdash.figures.script import plot_markup, plotly_script
from lvqdash.figures.theme import FONT
from lvqdash.figures.variants import stand_alone
from lvqdash.tasks.result import Result

_STYLE = f"""
body {{ font: 15px/1.5 {FONT}; color: #1c2330; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }}
main {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(min(30rem, 100%), 1fr)); gap: 1.5rem }}
pre {{ background: #f4f5f9; padding: 1rem; white-space: pre-wrap; overflow-wrap: anywhere }}
"""


def as_html(result: Result) -> str:
    title = f"lvqdash {result.lvqdash_version}: {result.scenario.task}"
    plots = "".join(plot_markup(stand_alone(figure), name) for name, figure in figures_for(result).items())
    scenario = escape(json.dumps(result.scenario.filled(), ensure_ascii=False))
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{_STYLE}</style>{plotly_script()}
</head>
<body>
<h1>{title}</h1><p>{escape(result.message or "")}</p>
<main>{plots}</main>
<h2>Scenario</h2><p>Saved as a file, it gives these numbers with <code>lvqdash run FILE</code>.</p><pre>{scenario}</pre>
</body>
</html>
"""
