"""The meanings of symbols and terms: those in `content/glossary.toml`, and every declared rule and parameter."""

import json
import tomllib
from functools import cache
from typing import NamedTuple

from dash import html

from lvqdash.content.loader import CONTENT
from lvqdash.rules import RULES, Rule
from lvqdash.scenario import TASKS
from lvqdash.scenario.equilibrium import SET_SIZE
from lvqdash.schema.parameters import Parameter, parameters_of
from lvqdash.web.framework.controls import attributes


class Term(NamedTuple):
    """An entry of the glossary."""

    symbol: str
    name: str
    meaning: str
    spellings: tuple[str, ...] = ()
    """The ways in which a page may write it, besides the symbol and the name."""


def _written(symbol: str, name: str, meaning: str, *spellings: str) -> Term:
    return Term(symbol, name, meaning, spellings)


def _of_rule(rule: type[Rule]) -> Term:
    name = rule.full_name[:1].upper() + rule.full_name[1:]
    return Term(", ".join(rule.titles), name, rule.summary, rule.windowless_titles)


def _of_parameter(parameter: Parameter) -> Term:
    # A menu cannot show a subscript.
    return Term(parameter.symbol, parameter.name, parameter.help, (parameter.symbol.replace("_", " "),))


@cache
def terms() -> dict[str, list[Term]]:
    """Return all terms, by the title of their section in the glossary."""
    written = tomllib.loads((CONTENT / "glossary.toml").read_text("utf-8"))
    sections = [(title, [_written(*row) for row in rows]) for title, rows in written.items()]
    sections.insert(2, ("The rules", list(map(_of_rule, RULES.values()))))
    declared = [*(each for task in TASKS.values() for each in parameters_of(task).values()), SET_SIZE]
    settings = dict.fromkeys(map(_of_parameter, declared))
    return dict(sections) | {"What you can set": list(settings)}


def explanation() -> html.Div:
    """Return the box in which `assets/scripts/explanations/` explains a term. It carries all, to need no request."""
    every = [term._asdict() | {"section": title} for title, section in terms().items() for term in section]
    return html.Div(
        id="explanation", role="tooltip", hidden=True, **attributes(data_terms=json.dumps(every, ensure_ascii=False))
    )
