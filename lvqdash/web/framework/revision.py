"""Making a request's edits in turn."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic

from lvqdash.schema.errors import ScenarioError
from lvqdash.web.framework.page import Edits
from lvqdash.web.framework.state import PageState, S, V
from lvqdash.web.framework.wording import refusal_of


@dataclass
class Revision(Generic[S, V]):
    """A state, and what became of the edits that led to it."""

    state: PageState[S, V]
    refused: dict[str, str] = field(default_factory=dict)
    """The reason why an edit was not made, by its key."""
    notes: list[str] = field(default_factory=list)
    """The sentences about the edits' side effects, each of them once."""

    def make(
        self,
        edits: Edits,
        edit: Callable[[PageState[S, V], Mapping[str, Any]], PageState[S, V]],
        side_effects: Callable[[PageState[S, V], PageState[S, V], str], Iterable[str]],
        bound_together: Callable[[str, str], bool],
    ) -> None:
        """Make the edits, and note those that are refused.

        Several edits may be needed to reach a valid state. So a refused edit is tried again together with the next one
        that is bound to it, and once more at the end.

        Args:
            edit: It returns a state with changes that are made together, or raises `ScenarioError`.
            side_effects: It gives the notes for the states before and after an edit of a key.
            bound_together: It says whether the values of two keys may be valid only together.
        """
        waiting: dict[str, Any] = {}

        def attempt(changes: Mapping[str, Any]) -> bool:
            *_, key = changes
            try:
                after = edit(self.state, changes)
            except ScenarioError as error:
                self.refused[key] = refusal_of(key, error)
                return False
            self.notes += [note for note in side_effects(self.state, after, key) if note not in self.notes]
            self.state = after
            for each in changes:
                waiting.pop(each, None)
            return True

        for key, value in edits:
            bound = {other: typed for other, typed in waiting.items() if other != key and bound_together(other, key)}
            if bound and attempt(bound | {key: value}):
                continue
            if not attempt({key: value}):
                waiting[key] = value
        if len(edits) > 1:
            for key, value in reversed(list(waiting.items())):
                attempt({key: value})
        self.refused = {key: self.refused[key] for key in waiting}
