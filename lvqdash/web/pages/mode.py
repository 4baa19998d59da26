"""A mode is one thing that a page with a learner can show, such as the theory or the training on a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from dash import html

from lvqdash.figures.text import LOSSES
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Link
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.page import Edits
from lvqdash.web.framework.screen import Screen, Slot
from lvqdash.web.framework.state import PageState, S
from lvqdash.web.pages.learner import LearnerState


@dataclass
class Cards:
    """The places of a page's plots, by their names. Each plot stands in a card."""

    main: list[str] = field(default_factory=list)
    """The plots beside the controls."""
    tabs: dict[str, list[str]] = field(default_factory=dict)
    """The further plots under each tab."""
    spare: list[str] = field(default_factory=list)
    """The plots that move to the first tab if they have no place among the main ones."""
    instead: dict[str, str] = field(default_factory=dict)
    """For each plot of a tab that may be among the main ones, the plot that the tab then shows in its place."""
    reserve: list[str] = field(default_factory=list)
    """The main plots that a projector has no room for. They keep an unseen card, since the stage may name them."""
    special: dict[str, Slot] = field(default_factory=dict)
    """The cards that hold more than their plot."""

    def add_tool(self, name: str, tool: Slot) -> None:
        """Put a control beside the title of a plot."""
        self.special[name] = Slot(tool.shape, lambda: controls.plot(name, tool.build()))

    def further(self, tab: str) -> list[str]:
        """Return the plots under a tab."""
        names = [self.instead[name] if name in self.main else name for name in self.tabs.get(tab, [])]
        if tab == next(iter(self.tabs), None):
            return [*(name for name in self.spare if name not in self.main), *names]
        return names

    def slot(self, names: Sequence[str]) -> Slot:
        """Return the cards of these plots."""

        def card(name: str) -> html.Figure:
            return self.special[name].build() if name in self.special else controls.plot(name)

        shapes = [self.special[name].shape for name in names if name in self.special]
        return Slot([names, shapes], lambda: list(map(card, names)))


@dataclass
class Headline:
    """The parts of a headline, which is one sentence or two."""

    subject: str = ""
    """The words that begin the first sentence, and name the rule."""
    finding: str = ""
    """The rest of the first sentence, without its full stop."""
    addition: str = ""
    """The whole second sentence, if there is one."""

    def __str__(self) -> str:
        return f"{self.subject} {self.finding}. {self.addition}".strip()


@dataclass
class PageMode(Generic[S]):
    """One thing that a page shows, with its plots, its controls and its headline.

    Several modes can be on at once: a drawn rule may have a simulation beside it, for example. The page makes an object
    of each mode that is on, for one request. It calls `show_controls` on all of them, then `arrange`, and after drawing
    the plots `show_results`. They share one screen, so a later mode sees what the earlier ones have supplied, and may
    add to it or replace it. A mode overrides only what it needs. A page's `_modes_of` says which modes are on.
    """

    state: PageState[S, Any]
    context: Context
    screen: Screen

    def __post_init__(self) -> None:
        self.scenario, self.view = self.state.scenario, self.state.view

    def show_controls(self) -> None:
        """Show the controls that depend on the state alone."""

    def arrange(self, cards: Cards) -> None:
        """Add this mode's plots to the screen, and place them. A lesson can also show one that has no place."""

    def show_results(self, headline: Headline) -> None:
        """Change the headline, say this mode's messages, and show whatever else depends on its results."""


@dataclass
class Mode(PageMode[Dynamics]):
    """A mode of the learning page, which has the theory at hand, and brings its own edits.

    An edit can turn a mode on, so the edits belong to the class and not to an object. Before it makes any object, the
    page calls the static methods of all its modes, whether they are on or not:

    1. `before_edits` is called once for the request.
    2. For each edit, the first mode whose `edit` returns a state makes it. `after_edit` and `side_effects` follow.
    3. `after_all_edits` is called once, and gives the state for the link. `state_shown` then gives the one to show.

    In `learning/page.py`, `_MODES` has the order of those calls.
    """

    @property
    def theory(self) -> DynamicsResult:
        """Return the theory of the page's scenario, as far as it has been computed."""
        return self.context.result(self.scenario)

    def name_theory_in_player(self) -> None:
        """Let the player say that its value is the theory's, since this mode shows another value beside it."""
        if timeline := self.screen.timeline:
            symbol = LOSSES[self.scenario.loss].symbol
            self.screen.timeline = timeline._replace(value_symbol=f"theory's error {symbol}")

    @staticmethod
    def link_for(scenario: Scenario) -> Link | None:
        """Return the state in which this mode shows a scenario without a sweep, or None if it cannot."""
        return None

    @staticmethod
    def before_edits(state: LearnerState, edits: Edits, context: Context) -> LearnerState:
        """Return a link's state as it must be before a request's edits are made."""
        return state

    @staticmethod
    def edit(state: LearnerState, key: str, value: Any, context: Context) -> LearnerState | None:
        """Return the state after an edit that is this mode's own, and None for any other edit."""
        return None

    @staticmethod
    def after_edit(before: LearnerState, after: LearnerState, key: str, context: Context) -> LearnerState:
        """Return the state `after` any one edit, with what follows from it for this mode."""
        return after

    @staticmethod
    def side_effects(before: LearnerState, after: LearnerState, key: str) -> Iterable[str]:
        """Return a sentence on each thing that an edit has changed for this mode, besides its own control."""
        return ()

    @staticmethod
    def after_all_edits(before: LearnerState, after: LearnerState, context: Context) -> LearnerState:
        """Return the state `after` all edits of a request, in the form in which it goes into the link."""
        return after

    @staticmethod
    def state_shown(state: LearnerState, context: Context) -> LearnerState:
        """Return the state to show where it is not the link's, as while a search shows its best rule so far."""
        return state
