"""Saying what is wrong with an input."""

import difflib
from collections.abc import Iterable, Mapping, Sequence


class ScenarioError(ValueError):
    """A scenario that cannot be run. `key` is the dotted path to the fault, and `problem` says what is allowed."""

    def __init__(self, problem: str, key: str = "") -> None:
        super().__init__(problem, key)
        self.problem, self.key = problem, key

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}" if self.key else self.problem

    def within(self, *path: str | int) -> "ScenarioError":
        return ScenarioError(self.problem, ".".join(str(part) for part in (*path, self.key) if part != ""))


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    if isinstance(value, (Mapping, list, tuple)):
        return "a table of keys" if isinstance(value, Mapping) else "a list"
    if isinstance(value, int) and abs(value) > 1e18:
        return "a huge number"
    text = repr(value) if isinstance(value, str) else "null" if value is None else str(value)
    return text if len(text) <= 40 else text[:39] + "…"


def listed(values: Sequence[object], most: int = 4) -> str:
    """Return the first few of a user's values, for a message."""
    shown = ", ".join(map(quoted, values[:most]))
    return f"{shown} and {len(values) - most:,} more" if len(values) > most else shown


def suggestion(word: str, known: Iterable[str], most: int = 1000) -> str:
    known = list(known)
    close = difflib.get_close_matches(word[:60].lower(), [name.lower() for name in known], n=1, cutoff=0.5)
    guess = "".join(f"did you mean {name!r}? " for name in known if name.lower() in close)
    return f"{guess}{'Allowed' if guess else 'allowed'}: {', '.join(known[:most])}{', …' * (len(known) > most)}"
