"""Saying what is wrong with an input.

A problem is a list of parts. Most are plain text, which is shown as it is, whatever it holds. The others have one of
the types below. `str` gives the library's words for a part, and `web/framework/wording.py` gives a page's words:

    raise invalid(["stands in place of ", Key("eta"), "; give one of them"], "eta_ratio")

    in the library    eta_ratio: stands in place of eta; give one of them
    on a page         the rate over softness η/v stands in place of η; give one of them

A part must be an item of the list, since inside an f-string it becomes plain text.
"""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple


class Key(str):
    """A dotted key. A page shows the symbol of its parameter, such as η for `eta`."""


class RuleName(str):
    """The name of a rule. A page shows its title, such as LVQ 2.1 for `lvq21`."""


class Guess(str):
    """A question that suggests what the user may have meant."""


class Control(NamedTuple):
    """A key that has no symbol. The library writes it in backticks, and a page by its name: "the start" for `init`."""

    key: str

    def __str__(self) -> str:
        return f"`{self.key}`"


class Range(NamedTuple):
    """The words " from … to …", with their leading space. A page writes the two numbers without exponents."""

    low: float
    high: float

    def __str__(self) -> str:
        return f" from {self.low:g} to {self.high:g}"


ANY_NUMBER = Range(-1e12, 1e12)
"""The range of a number that has no limits of its own. A page gives those of the control instead, or none."""


class AtPoint(NamedTuple):
    """The fault of one point of a sweep. `where` holds the axes' keys and their values at that point."""

    where: Sequence["Part"]
    cause: "ScenarioError"

    def __str__(self) -> str:
        return f"at {plain_text(self.where)}: {self.cause}"


Part = str | float | Control | Range | AtPoint


class Form(Enum):
    """How a problem is joined to the name of the control that is at fault."""

    SENTENCE = auto()
    """It stands alone, as in "the priors p must sum to 1"."""
    PREDICATE = auto()
    """The control is its subject, as in "must be above 0"."""
    ABOUT_VALUE = auto()
    """It speaks of the value and does not say whose that is, as in "'lvq3' is not known"."""
    UNKNOWN_KEY = auto()
    """There is no such control."""


class ScenarioError(ValueError):
    """The error for any input that cannot be used: a scenario, a file, a link or a table.

        try:
            lvqdash.Cluster(p=2)
        except lvqdash.ScenarioError as error:
            print(error.key)  # p
            print(error)  # p: must be a number from 0 to 1, not 2

    Attributes:
        problem: The text that says what is wrong, and what is allowed.
        key: The dotted path to the fault, such as `clusters.0.p`. It is empty if no single key is at fault.
        parts: The problem as a list of plain text and typed parts, which the dashboard puts into its own words.
        form: How the dashboard joins the problem to the name of a control.
        line: The line on which a file cannot be parsed, counted from 1. It is 0 for any other fault.
    """

    def __init__(self, problem: str | Sequence[Part], key: str = "", form: Form = Form.SENTENCE, line: int = 0) -> None:
        self.parts: Sequence[Part] = [problem] if isinstance(problem, str) else problem
        self.problem = plain_text(self.parts)
        self.key = key
        self.form = form
        self.line = line
        super().__init__(self.problem, key)

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}" if self.key else self.problem

    def within(self, *path: str | int) -> "ScenarioError":
        """Return the same error with this path in front of its key."""
        key = ".".join(str(step) for step in (*path, self.key) if step != "")
        return ScenarioError(self.parts, key, self.form, self.line)


def invalid(predicate: str | Sequence[Part], key: str = "") -> ScenarioError:
    """Return an error whose problem begins with a verb, such as "must be above 0", so that the key is its subject."""
    return ScenarioError(predicate, key, Form.PREDICATE)


def unknown_key(key: str, known: Iterable[str]) -> ScenarioError:
    """Return the error for a key that is not among the known ones."""
    return ScenarioError(["unknown key; ", *suggestion_parts(key, map(Key, known))], key[:60], Form.UNKNOWN_KEY)


def plain_text(parts: Iterable[Part]) -> str:
    """Return the parts in the library's words."""
    return "".join(map(str, parts))


def joined(separator: str, parts: Iterable[Part]) -> list[Part]:
    """Return the parts with a separator between them. Unlike `str.join`, this keeps their types."""
    return [each for part in parts for each in (separator, part)][1:]


def quoted(value: object) -> str:
    """Return a user's value in a form that is short enough for a message."""
    if isinstance(value, Mapping):
        return "a table of keys"
    if isinstance(value, (list, tuple)):
        return "a list"
    if isinstance(value, int) and abs(value) > 1e18:
        return "a huge number"
    if value is None:
        return "null"
    text = repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= 40 else text[:39] + "…"


def listed(values: Sequence[object], most: int = 4) -> str:
    """Return the first few of a user's values, for a message."""
    shown = ", ".join(map(quoted, values[:most]))
    return f"{shown} and {len(values) - most:,} more" if len(values) > most else shown


def suggestion_parts(word: str, known: Iterable[str], most: int = 1000) -> list[Part]:
    """Return a guess at the known name that `word` was meant to be, if one is close, and the first `most` names."""
    names = list(known)
    close = difflib.get_close_matches(word[:60].lower(), [name.lower() for name in names], n=1, cutoff=0.5)
    guesses = [Guess(f"did you mean {name!r}?") for name in names if name.lower() in close]
    shown = names if len(names) <= most else [*names[:most], "…"]
    return [*joined(" ", guesses), " Allowed: " if guesses else "allowed: ", *joined(", ", shown)]


def suggestion(word: str, known: Iterable[str], most: int = 1000) -> str:
    """Return the `suggestion_parts` as plain text."""
    return plain_text(suggestion_parts(word, known, most))
