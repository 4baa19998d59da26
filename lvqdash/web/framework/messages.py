"""The two things that a page tells its user: messages about the state that it shows, and notes about an edit."""

from enum import Enum, IntEnum, auto
from typing import NamedTuple


class Importance(IntEnum):
    """The ranks of the messages, from the lowest to the highest. A page has room for only one message."""

    HINT = auto()
    """It says how to use the page."""
    READING = auto()
    """It says how to read the result."""
    DESCRIPTION = auto()
    """It describes the preset that is shown."""
    FINDING = auto()
    """It reports on further work that the user has asked for, such as a search."""
    WARNING = auto()
    """It says that a result has ended badly, is cut short or may be wrong."""
    REFUSAL = auto()
    """It says why something that the user has asked for is missing."""
    TOO_MUCH_WORK = auto()
    """It says that the server's limits forbid a computation. The plots that stay empty point to it."""


class Message(NamedTuple):
    """A candidate for the line under the headline."""

    importance: Importance
    text: str


class NoteKind(Enum):
    """The things that can become of a setting which an edit did not name."""

    KEPT = auto()
    """It has stayed, or is put aside for later, although the user might expect otherwise."""
    FITTED = auto()
    """It has taken the form that the data need."""
    CHANGED = auto()
    """It has another value, for some other reason."""
    LOST = auto()
    """It is gone, although the user had set it."""


class Note(NamedTuple):
    """A sentence about a side effect of an edit."""

    kind: NoteKind
    text: str


def as_sentence(clause: str) -> str:
    """Return a clause with a capital and a full stop."""
    return f"{clause[0].upper()}{clause[1:]}."
