"""The table of minima and run-away states, in which one can be chosen."""

from collections.abc import Mapping

from dash import html

from lvqdash.figures.equilibrium.listing import TITLE, state_listing
from lvqdash.figures.equilibrium.states import listed_states, state_words
from lvqdash.figures.text import csv_name
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen, Slot

_COSTS = {"⟨e⟩": "Mean cost ⟨e⟩ of a new example: ", "e_train": "Training cost e_train: "}
"""The columns for which the card has no room, by their symbol. They stand under the table, for the chosen state."""


def _cards(count: int, columns: Mapping[int, str], costs: Mapping[int, str]) -> html.Div:
    """Return the cards. `columns` has the table's heads and `costs` the words under it, by their place in a row."""
    rows = []
    for row in range(count):
        radio = controls.Input(
            type="radio", id=f"radio-state-{row}", name="state", value=str(row), data_key="view.state"
        )
        cells = [controls.text(f"state{row}.{column}") for column in columns]
        rows.append((html.Label([radio, controls.text(f"state{row}")]), cells))
    # The columns are narrow, so each word of a head has a line of its own.
    heads = [head.replace(" ", "\n") for head in columns.values()]
    caption = "A barrier is the rise in the free energy to the highest saddle on the way."
    table = controls.grid(caption, heads, rows, "listing")
    listing = [html.H2(TITLE), table, html.P(controls.text("words"))]
    if count:
        listing += [
            html.P([*controls.rich(words), controls.text(f"chosen.{place}")], className="cost")
            for place, words in costs.items()
        ]
    exported = controls.attributes(data_export="minima", data_label=TITLE)
    return controls.cards([html.Section(listing, className="card prose", **exported), controls.plot("prototypes")])


def minima_cards(result: EquilibriumResult, chosen: int, screen: Screen) -> Slot:
    """Put the table's texts on the screen, and return its card beside the plot of the `chosen` row's prototypes."""
    states = listed_states(result)
    screen.values["view.state"] = chosen = min(chosen, max(len(states) - 1, 0))
    screen.texts["words"] = state_words(states[chosen], len(result.scenario.labels)) if states else ""
    (_, *heads), rows = state_listing(result)
    costs = {place: _COSTS[csv_name(head)] for place, head in enumerate(heads) if csv_name(head) in _COSTS}
    columns = {place: head for place, head in enumerate(heads) if place not in costs}
    for row, (name, *cells) in enumerate(rows):
        screen.texts[f"state{row}"] = name
        screen.numbers |= {f"state{row}.{place}": cells[place] for place in columns}
        if row == chosen:
            screen.numbers |= {f"chosen.{place}": cells[place] for place in costs}
    return Slot([len(rows), heads], lambda: _cards(len(rows), columns, costs))
