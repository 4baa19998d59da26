"""Making a request's edits in turn."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic

from lvqdash.schema.errors import ScenarioError
from lvqdash.web.framework.page import Edits
from lvqdash.web.framework.state import PageState, S, V
from lvqdash.web.framework.wording import refusal_of

_CELL = re.compile(r"(overlaps|init\.[RQ]|view\.course)\.\w+\.\d+")


def table_of(key: str) -> str | None:
    """The table that holds the entry with this key."""
    return found[1] if (found := _CELL.fullmatch(key)) else None


def _valid_together(key: str, other: str) -> bool:
    """R and Q bound each other, and count as one table."""
    return bool(table_of(key) and table_of(other)) and key.partition(".")[0] == other.partition(".")[0]


@dataclass
class Revision(Generic[S, V]):
    """A state, and what became of the edits that led to it."""

    state: PageState[S, V]
    refused: dict[str, str] = field(default_factory=dict)
    """Why an edit was not made, by its key."""
    notes: list[str] = field(default_factory=list)
    """What else the edits had to change."""

    def make(
        self,
        edits: Edits,
        edit: Callable[[PageState[S, V], str, Any], PageState[S, V]],
        edit_cells: Callable[[PageState[S, V], Mapping[str, Any]], PageState[S, V]],
        notes: Callable[[PageState[S, V], PageState[S, V], str], list[str]],
    ) -> None:
        """Several edits may be needed to reach a valid state. So a refused cell is tried again together with the next
        one of its table, and any refused edit once more at the end.
        """
        waiting = dict[str, Any]()

        def made(changes: Mapping[str, Any]) -> bool:
            *_, key = changes
            try:
                after = edit_cells(self.state, changes) if table_of(key) else edit(self.state, key, changes[key])
            except ScenarioError as error:
                self.refused[key] = refusal_of(key, error)
                return False
            self.notes += [note for note in notes(self.state, after, key) if note not in self.notes]
            self.state = after
            for each in changes:
                waiting.pop(each, None)
            return True

        for key, value in edits:
            cells = {other: typed for other, typed in waiting.items() if other != key and _valid_together(other, key)}
            if not (cells and made(cells | {key: value})) and not made({key: value}):
                waiting[key] = value
        for key, value in reversed([*waiting.items()] if len(edits) > 1 else []):
            made({key: value})
        self.refused = {key: self.refused[key] for key in waiting}
