"""The records in which a page says what it shows of one state, and the ranks of its messages."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import cached_property
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from dash import html

from lvqdash.figures.parts import Figure, Packed
from lvqdash.figures.plot import Plot
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.links import Address, Link
from lvqdash.schema.errors import ScenarioError
from lvqdash.web.framework.controls import attributes
from lvqdash.web.framework.jobs import Pending
from lvqdash.web.framework.wording import in_words
from lvqdash.web.server.cache import digest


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


def as_sentence(clause: str) -> str:
    """Return a clause with a capital and a full stop."""
    return f"{clause[0].upper()}{clause[1:]}."


@dataclass
class Slot:
    """A part of the layout that depends on the state. It is built and sent only when its shape changes."""

    shape: Any = None
    """Any JSON value that holds all that `build` depends on."""
    build: Callable[[], Any] = list
    holds_results: bool = False
    """It is true if the content gives a result away, and must be hidden while an assignment hides the numbers."""

    @cached_property
    def mark(self) -> str:
        """Return the short hash of the shape, by which the browser says which content it has."""
        return digest(self.shape)[:8]

    def content(self) -> html.Div:
        """Build the content, wrapped in an element that carries the mark."""
        return html.Div(self.build(), key=self.mark, className="slot", **attributes(data_shape=self.mark))


class Stepping(TypedDict):
    """What the player needs to go through a run frame by frame."""

    singles: int
    """The number of examples at the beginning that each have a frame of their own."""
    epoch: int
    """The number of examples in an epoch, or 0 if the run has no epochs."""
    is_brisk: NotRequired[bool]
    """It is true if playing does not begin slowly, since no plot in view tells of the single examples."""


class Timeline(NamedTuple):
    """The times that the player runs through, and the value that it reads out at each."""

    times: Packed
    values: Packed
    time_symbol: str
    value_symbol: str
    """It is empty if the values are not to be shown."""
    log: bool
    """It is true if the player moves evenly in the logarithm of time."""
    stepping: Stepping | None = None
    """With this the player moves evenly in frames, and the `values` are the numbers of examples shown so far."""


class Question(TypedDict, total=False):
    """The question of a lesson's step, with all that the browser needs to judge an answer."""

    id: str
    kind: Literal["choice", "number", "goal"]
    settled: bool
    """It is false while a number that the verdict needs is being computed."""
    right: float
    """The right choice or number, once an answer has been given."""
    tolerance: float
    choices: list[str]
    reached: bool
    value: str
    """The present value of a goal's quantity."""


Places = Callable[[str], html.Div | None]
"""A function that returns the element which stands for a slot in the frame, given the slot's name."""


@dataclass
class Screen:
    """Everything that a page shows of one state.

    A page and its panels each add their own entries. Whatever wraps a page, such as a lesson, makes a changed copy.
    """

    headline: str = ""
    messages: list[Message] = field(default_factory=list)
    values: Fields = field(default_factory=dict)
    """The value of each control, by its key. A control whose key is missing is hidden."""
    texts: dict[str, str] = field(default_factory=dict)
    """The words for each place that `controls.text` has made, by its name."""
    numbers: dict[str, str] = field(default_factory=dict)
    """Further texts that are results, and that an assignment can therefore hide."""
    slots: dict[str, Slot] = field(default_factory=dict)
    plots: dict[str, Callable[[], Plot]] = field(default_factory=dict)
    """All plots that this state has, in view or not, for an export or a click."""
    figures: dict[str, Figure] = field(default_factory=dict)
    """The figures of the plots that are in view."""
    lasting: Sequence[str] = ()
    """The names of the figures that are final, and need not be asked for again."""
    timeline: Timeline | None = None
    cursor: float | None = None
    """The position of the cursor, or the time at which a player begins."""
    links: dict[str, Address] = field(default_factory=dict)
    """The target of each button whose target depends on the state, by the button's key."""
    scroll_to: str | None = None
    question: Question | None = None
    waiting: Pending | None = None
    """The work, besides the jobs, that is left for the next request."""

    @property
    def remark(self) -> str:
        """Return the line under the headline. It is the most important message, and among equals the latest."""
        return max(reversed(self.messages), key=lambda message: message.importance).text if self.messages else ""

    def say(self, importance: Importance, text: str | None) -> None:
        """Add a message, unless it has no text."""
        if text:
            self.messages.append(Message(importance, text))

    @contextmanager
    def refusing(self, outcome: str) -> Iterator[None]:
        """End this block at a `ScenarioError`, and say it as a refusal after the `outcome`, such as "Not searched"."""
        try:
            yield
        except ScenarioError as error:
            self.say(Importance.REFUSAL, f"{outcome}: {in_words(error)}.")

    def drop_messages(self, below: Importance) -> None:
        """Take back the messages of less importance, when they are about something other than what is shown."""
        self.messages = [message for message in self.messages if message.importance >= below]

    def show_view(self, view: object, *keys: str) -> None:
        """Show the controls of these fields of a view."""
        self.values |= {f"view.{key}": getattr(view, key) for key in keys}

    def slot(self, name: str) -> html.Div | None:
        """Return the element that stands for a slot in the frame, or None if this state has no such slot."""
        return html.Div(self.slots[name].content(), id=name, className="slot") if name in self.slots else None


@dataclass(frozen=True)
class Answer:
    """A page's answer to a link and some edits."""

    link: Link
    """The state after the edits, with the faults of the link that it was read from."""
    frame: Slot
    """The page's whole layout, which holds the screen's slots."""
    screen: Screen = field(default_factory=Screen)
    refused: dict[str, str] = field(default_factory=dict)
    """The reason why an edit was not made, by its key."""
    address_of: Callable[[str], Address] | None = None
    """It takes the name of a plot, and returns the page that shows that plot with all its controls."""
    notes: Sequence[str] = ()
    """The sentences about the edits' side effects."""
    subject: str = ""
    """A hash of the work that is asked for. When it changes, the browser forgets that Stop was pressed."""
