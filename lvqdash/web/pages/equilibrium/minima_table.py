"""The table of minima and run-away states."""

from collections.abc import Sequence

from dash import html

from lvqdash.figures.equilibrium.states import state_name
from lvqdash.figures.text import format_number
from lvqdash.solvers.equilibrium.barriers import RUNAWAY
from lvqdash.theory.equilibrium.ensemble import State
from lvqdash.web.framework import controls
from lvqdash.web.framework.reply import Drawing, Slot


def _table(count: int, columns: Sequence[str]) -> html.Div:
    rows = []
    for row in range(count):
        choice = controls.Input(
            type="radio", id=f"radio-state-{row}", name="state", value=str(row), data_key="view.state"
        )
        cells = [controls.text(f"state{row}.{column}") for column in range(len(columns))]
        rows.append((html.Label([choice, controls.text(f"state{row}")]), cells))
    return controls.grid("A barrier is the rise in f to the saddle on the way.", columns, rows, "listing")


def _barrier_words(index: int, barriers: dict[int, float]) -> str:
    places = {RUNAWAY: "to run away", index: "to its mirror"}
    ordered = sorted(barriers.items(), key=lambda item: item[1])
    return "\n".join(f"{format_number(height, 2)} {places.get(to, f'to {to + 1}')}" for to, height in ordered) or "–"


def show_states(states: Sequence[State], K: int, barriers: Sequence[dict[int, float]] | None, drawing: Drawing) -> Slot:
    """The minima come first; `barriers` is None while they are being found."""
    annealed = any(state.ensemble.beta for state in states)
    columns = ["f", *["e_train"] * annealed, "⟨e⟩", "E", "Δ", "barriers"]
    for row, state in enumerate(states):
        finite = len(state.R) == K
        numbers = [*[state.e_train] * annealed, state.e_test, state.quantisation_error, state.specialisation]
        cells = [
            format_number(state.f, 7) if finite else "−∞",
            *(f"{round(x, 3) + 0:.3f}".replace("-", "−") for x in numbers),
        ]
        cells.append("–" if not finite else "…" if barriers is None else _barrier_words(row, barriers[row]))
        drawing.texts[f"state{row}"] = f"{row + 1}.\N{NO-BREAK SPACE}" * finite + state_name(state, K)
        drawing.texts |= {f"state{row}.{column}": text for column, text in enumerate(cells)}
    return Slot([len(states), annealed], lambda: _table(len(states), columns))
