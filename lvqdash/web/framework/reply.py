"""The answer to one request, as a page fills it in."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from dash import html

from lvqdash.figures.parts import Figure, blank
from lvqdash.figures.theme import Theme
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.links import Link
from lvqdash.tasks.result import Result
from lvqdash.web.framework.controls import attributes
from lvqdash.web.framework.jobs import Work
from lvqdash.web.server.cache import digest

Edits = Sequence[tuple[str, Any]]


@dataclass
class Slot:
    """A part of the layout that is built anew only when its `shape`, any JSON value, changes."""

    shape: Any = None
    build: Callable[[], Any] = list

    @cached_property
    def mark(self) -> str:
        return digest(self.shape)[:8]

    def content(self) -> html.Div:
        return html.Div(self.build(), key=self.mark, className="slot", **attributes(data_shape=self.mark))


@dataclass
class Drawing:
    theme: Theme
    work: Work
    in_view: Mapping[str, bool] = field(default_factory=dict)
    """For each plot that the browser has a card for, whether it wants the figure now."""
    only: Sequence[str] = ()
    """The plots of an excerpt or an export, in place of those of the page's view."""

    link: Link = field(default_factory=Link)
    """The state after the edits, with the faults of the link that it was read from."""
    refused: dict[str, str] = field(default_factory=dict)
    """Why an edit was not made, by its key."""
    frame: Slot = field(default_factory=Slot)
    slots: dict[str, Slot] = field(default_factory=dict)
    values: Fields = field(default_factory=dict)
    """What each control shows. A control whose key is missing is hidden."""
    texts: dict[str, str] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    offered: Sequence[str] = ()
    """The names of all the plots that this state has."""
    lasting: list[str] = field(default_factory=list)
    """The figures that are final, and need not be asked for again."""
    timeline: dict[str, Any] | None = None
    """What the player plays."""
    cursor: float | None = None
    """On a page without a player: where the cursor stands."""
    openings: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each button that opens another page, its path and link."""
    scenarios: Callable[[], Sequence[Scenario]] = list
    """What reproduces the numbers shown, the chief one first."""
    result: Result | None = None
    """All the numbers behind the page, where they are one result."""

    def show(self, plots: Mapping[str, Callable[[], Figure]], names: Iterable[str]) -> None:
        """Draw those of a page's plots that are in view."""
        self.offered = list(plots)
        for name in self.only or names:
            if name not in plots:
                self.figures[name] = blank(self.theme, name, "There is no such plot for these settings.")
            elif self.in_view.get(name, True):
                self.figures[name] = plots[name]()

    def slot(self, name: str) -> html.Div | None:
        """The place of a slot in a frame."""
        return html.Div(self.slots[name].content(), id=name, className="slot") if name in self.slots else None


class Responder(Protocol):
    """Whatever answers at a path."""

    @property
    def path(self) -> str: ...

    @property
    def title(self) -> str: ...

    def respond(self, link: Link, edits: Edits, drawing: Drawing) -> None: ...
