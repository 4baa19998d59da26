"""The glossary: the terms in `content/glossary.toml`, and every parameter as it is declared."""

import tomllib
from collections.abc import Iterable, Sequence

from dash import html

from lvqdash.content.loader import CONTENT
from lvqdash.scenario import TASKS
from lvqdash.scenario.equilibrium import SET_SIZE
from lvqdash.schema.parameters import parameters_of
from lvqdash.web.framework.controls import rich


def _section(title: str, entries: Iterable[Sequence[str]]) -> html.Section:
    rows = [
        html.Div([html.Dt(rich(symbol)), html.Dd([html.B(f"{name}. "), *rich(meaning)])])
        for symbol, name, meaning in entries
    ]
    return html.Section([html.H3(title), html.Dl(rows, className="glossary")])


def glossary() -> list[html.Section]:
    declared = [*(each for task in TASKS.values() for each in parameters_of(task).values()), SET_SIZE]
    settings = dict.fromkeys((parameter.symbol, parameter.name, parameter.help) for parameter in declared)
    sections = tomllib.loads((CONTENT / "glossary.toml").read_text("utf-8")) | {"What you can set": settings}
    return [_section(title, entries) for title, entries in sections.items()]
