"""The table of minima and run-away states."""

from collections.abc import Sequence

from dash import html

from lvqdash.figures.equilibrium.states import listed_states, state_name
from lvqdash.figures.text import format_number
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.theory.equilibrium.effort import MOST_WITH_BARRIERS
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


def _barrier_words(result: EquilibriumResult, index: int) -> str:
    if index >= len(result.states[0]):
        return "none: no way back"
    if result.barriers is None or result.barriers_not_found is None:
        return "…"

    def place(to: int | None) -> str:
        return "to run away" if to is None else "to its mirror" if to == index else f"to {to + 1}"

    lines = [
        f"{format_number(way.height, 2)} {place(way.to)}" + (f", via {way.via + 1}" if "via" in way else "")
        for way in result.barriers[0][index]
    ]
    if missing := result.barriers_not_found[0][index]:
        lines.append(f"none found {' or '.join(map(place, missing))}")
    if index >= MOST_WITH_BARRIERS:
        lines.append(f"sought from the lowest {MOST_WITH_BARRIERS} only")
    return "\n".join(lines) or "none: no other state"


def show_states(result: EquilibriumResult, screen: Screen) -> Slot:
    states, K = listed_states(result), len(result.scenario.labels)
    annealed = any(state.ensemble.beta for state in states)
    columns = ["f", *["e_train"] * annealed, "⟨e⟩", "E", "Δ", "barriers"]
    for row, state in enumerate(states):
        finite = len(state.R) == K
        numbers = [*[state.e_train] * annealed, state.e_test, state.quantisation_error, state.specialisation]
        cells = [
            format_number(state.f, 7) if finite else "−∞",
            *(f"{round(x, 3) + 0:.3f}".replace("-", "−") for x in numbers),
        ]
        cells.append(_barrier_words(result, row))
        screen.texts[f"state{row}"] = f"{row + 1}.\N{NO-BREAK SPACE}" * finite + state_name(state, K)
        screen.numbers |= {f"state{row}.{column}": text for column, text in enumerate(cells)}
    return Slot([len(states), annealed], lambda: _table(len(states), columns))
