"""The table of minima and run-away states."""

from lvqdash.figures.equilibrium.states import listed_states, state_name
from lvqdash.figures.parts import Canvas, Figure, blank, table_figure
from lvqdash.figures.text import csv_name, format_fixed, format_number, symbols, worded
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.theory.equilibrium.effort import MOST_WITH_BARRIERS

TITLE = "Valleys, lowest first"
_MEANINGS = {"f": "free energy", "e_train": "training cost", "⟨e⟩": "mean cost", "E": "error", "Δ": "parted by"}
"""The words before each symbol in the table's head. They are short, since its columns are narrow."""


def _barrier_words(result: EquilibriumResult, index: int) -> str:
    """Return a line for each way out of the listed state with this index, with the height of its barrier."""
    if index >= len(result.states[0]):
        return "none: no way back"
    if result.barriers is None or result.barriers_not_found is None:
        return "…" if result.scenario.barriers else "not sought"

    def place(to: int | None) -> str:
        if to is None:
            return "to run away"
        return "to its mirror" if to == index else f"to {to + 1}"

    lines = [
        f"{format_number(way.height, 2)} {place(way.to)}" + (f", via {way.via + 1}" if "via" in way else "")
        for way in result.barriers[0][index]
    ]
    if missing := result.barriers_not_found[0][index]:
        lines.append(f"none found {' or '.join(map(place, missing))}")
    if index >= MOST_WITH_BARRIERS:
        lines.append(f"sought from the lowest {MOST_WITH_BARRIERS} only")
    return "\n".join(lines) or "none: no other state"


def state_listing(result: EquilibriumResult) -> tuple[list[str], list[list[str]]]:
    """Return the heads of the columns, and a row of words for each state at the first α̃. Its name comes first."""
    states, K = listed_states(result), len(result.scenario.labels)
    energies = ["e_train"] if any(state.ensemble.beta for state in states) else []
    rows = []
    for index, state in enumerate(states):
        name, f = state_name(state, K), "−∞"
        if len(state.R) == K:
            name, f = f"{index + 1}.\N{NO-BREAK SPACE}{name}", format_number(state.f, 7)
        numbers = [getattr(state, each) for each in (*energies, "e_test", "quantisation_error", "specialisation")]
        rounded = [format_fixed(number, 3) for number in numbers]
        rows.append([name, f, *rounded, _barrier_words(result, index)])
    heads = [worded(f"{_MEANINGS[symbol]} {symbol}", symbol) for symbol in ("f", *energies, "⟨e⟩", "E", "Δ")]
    return ["state", *heads, "barriers"], rows


def minima_table(result: EquilibriumResult, canvas: Canvas) -> Figure:
    """Draw the `state_listing` as a table."""
    heads, rows = state_listing(result)
    if not rows:
        return blank(canvas.theme, TITLE, "There is no state." if result.searched else "Finding the valleys…")
    cells = [[symbols(cell).replace("\n", "<br>") for cell in row] for row in rows]
    widths = [2.2, *[1.0] * (len(heads) - 2), 2.0]
    heads = [worded(symbols(head), symbols(csv_name(head))) for head in heads]
    return table_figure(canvas, TITLE, heads, cells, widths)
