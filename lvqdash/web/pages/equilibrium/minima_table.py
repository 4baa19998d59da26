"""The table of minima and run-away states, in which one can be chosen."""

from collections.abc import Sequence

from dash import html

from lvqdash.figures.equilibrium.listing import state_listing
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen, Slot


def _table(count: int, columns: Sequence[str]) -> html.Div:
    rows = []
    for row in range(count):
        choice = controls.Input(
            type="radio", id=f"radio-state-{row}", name="state", value=str(row), data_key="view.state"
        )
        cells = [controls.text(f"state{row}.{column}") for column in range(len(columns))]
        rows.append((html.Label([choice, controls.text(f"state{row}")]), cells))
    return controls.grid("A barrier is the rise in f to the highest saddle on the way.", columns, rows, "listing")


def show_states(result: EquilibriumResult, screen: Screen) -> Slot:
    """Put the texts of the table's cells on the screen, and return the table that holds them."""
    (_, *columns), rows = state_listing(result)
    for row, (name, *cells) in enumerate(rows):
        screen.texts[f"state{row}"] = name
        screen.numbers |= {f"state{row}.{column}": text for column, text in enumerate(cells)}
    return Slot([len(rows), columns], lambda: _table(len(rows), columns))
