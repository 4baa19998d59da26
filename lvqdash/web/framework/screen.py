"""What a page shows of one state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypedDict

from dash import html

from lvqdash.figures.parts import Figure, Packed
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.links import Address, Link
from lvqdash.web.framework.context import Plots
from lvqdash.web.framework.controls import attributes
from lvqdash.web.framework.jobs import Pending
from lvqdash.web.server.cache import digest


@dataclass
class Slot:
    """A part of the layout that is built anew only when its `shape`, any JSON value, changes."""

    shape: Any = None
    build: Callable[[], Any] = list
    holds_results: bool = False

    @cached_property
    def mark(self) -> str:
        return digest(self.shape)[:8]

    def content(self) -> html.Div:
        return html.Div(self.build(), key=self.mark, className="slot", **attributes(data_shape=self.mark))


class Timeline(NamedTuple):
    """What the player plays."""

    times: Packed
    values: Packed
    time_symbol: str
    value_symbol: str
    """Empty if the values are not to be shown."""
    log: bool


class Assignment(NamedTuple):
    """The task that a share link sets."""

    title: str
    question: str
    hidden: bool
    curves_hidden: bool


class Question(TypedDict, total=False):
    """What a lesson's step asks, for the browser to judge an answer by."""

    id: str
    kind: Literal["choice", "number", "goal"]
    settled: bool
    """False while a number that the verdict needs is being computed."""
    right: float
    """The right choice or number, once an answer has been given."""
    tolerance: float
    choices: list[str]
    reached: bool
    value: str
    """That of a goal's quantity."""


@dataclass
class Screen:
    """A page and its panels each add their own entries. What wraps a page makes a copy with other fields."""

    headline: str = ""
    remark: str = ""
    values: Fields = field(default_factory=dict)
    """What each control shows, by its key. A control whose key is missing is hidden."""
    texts: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, str] = field(default_factory=dict)
    """Those texts that are results."""
    slots: dict[str, Slot] = field(default_factory=dict)
    plots: Plots = field(default_factory=dict)
    """All that this state has, for an export or a click."""
    figures: dict[str, Figure] = field(default_factory=dict)
    """Those that are in view."""
    lasting: Sequence[str] = ()
    """The figures that are final, and need not be asked for again."""
    timeline: Timeline | None = None
    cursor: float | None = None
    """Where the cursor stands, or where a player begins."""
    links: dict[str, Address] = field(default_factory=dict)
    """For each button whose target depends on the state."""
    scroll_to: str | None = None
    assignment: Assignment | None = None
    question: Question | None = None
    waiting: Pending | None = None
    """Work besides the jobs that is left for the next request."""

    def slot(self, name: str) -> html.Div | None:
        """The place of a slot in a frame."""
        return html.Div(self.slots[name].content(), id=name, className="slot") if name in self.slots else None


@dataclass(frozen=True)
class Answer:
    """A page's answer to a link and some edits."""

    link: Link
    """The state after the edits, with the faults of the link that it was read from."""
    frame: Slot
    screen: Screen = field(default_factory=Screen)
    refused: dict[str, str] = field(default_factory=dict)
    """Why an edit was not made, by its key."""
    address_of: Callable[[str], Address] | None = None
    """For the name of a plot, the page that shows it with all its controls."""
    notes: Sequence[str] = ()
    """What the edits had to change besides."""
    subject: str = ""
    """Changes when other work is asked for, which ends a Stop."""
