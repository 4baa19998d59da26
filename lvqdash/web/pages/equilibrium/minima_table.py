"""The table of minima and run-away states, in which one can be chosen."""

from collections.abc import Sequence

from dash import html

from lvqdash.figures.equilibrium.listing import TITLE, state_listing
from lvqdash.figures.equilibrium.states import listed_states, state_words
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen, Slot


def _cards(count: int, columns: Sequence[str]) -> html.Div:
    rows = []
    for row in range(count):
        radio = controls.Input(
            type="radio", id=f"radio-state-{row}", name="state", value=str(row), data_key="view.state"
        )
        cells = [controls.text(f"state{row}.{column}") for column in range(len(columns))]
        rows.append((html.Label([radio, controls.text(f"state{row}")]), cells))
    # The columns are narrow, so each word of a head has a line of its own.
    heads = [column.replace(" ", "\n") for column in columns]
    caption = "A barrier is the rise in the free energy to the highest saddle on the way."
    table = controls.grid(caption, heads, rows, "listing")
    listing = [html.H2(TITLE), table, html.P(controls.text("words"))]
    exported = controls.attributes(data_export="minima", data_label=TITLE)
    return controls.cards([html.Section(listing, className="card prose", **exported), controls.plot("prototypes")])


def minima_cards(result: EquilibriumResult, chosen: int, screen: Screen) -> Slot:
    """Put the table's texts on the screen, and return its card beside the plot of the `chosen` row's prototypes."""
    states = listed_states(result)
    screen.values["view.state"] = chosen = min(chosen, max(len(states) - 1, 0))
    screen.texts["words"] = state_words(states[chosen], len(result.scenario.labels)) if states else ""
    (_, *columns), rows = state_listing(result)
    for row, (name, *cells) in enumerate(rows):
        screen.texts[f"state{row}"] = name
        screen.numbers |= {f"state{row}.{column}": text for column, text in enumerate(cells)}
    return Slot([len(rows), columns], lambda: _cards(len(rows), columns))
