"""The glossary."""

from dash import html

from lvqdash.web.framework.controls import rich
from lvqdash.web.panels.terms import Term, terms


def _entry(term: Term) -> html.Div:
    symbol = html.Span(rich(term.symbol), className="symbol")
    return html.Div([html.Dt([symbol, " ", html.Span(term.name)]), html.Dd(rich(term.meaning))])


def glossary() -> list[html.Section]:
    """Return a section for each group of terms."""
    return [
        html.Section([html.H3(title), html.Dl(list(map(_entry, section)), className="glossary")])
        for title, section in terms().items()
    ]
