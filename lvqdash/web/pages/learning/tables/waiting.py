"""The mode for a table that cannot be used yet, or that its owner has not checked."""

from functools import partial

from lvqdash.web.framework.context import Context
from lvqdash.web.framework.screen import Screen, Slot
from lvqdash.web.pages.learner import LearnerState
from lvqdash.web.pages.learning.tables.panel import waiting_card
from lvqdash.web.pages.learning.tables.source import Source
from lvqdash.web.pages.mode import Mode


class WaitingTable(Mode):
    """A card that says what the table needs. No curve is shown, since it would be taken for the table's."""

    stands_alone = True

    def __init__(self, state: LearnerState, context: Context, source: Source) -> None:
        super().__init__(state, context)
        self.is_usable = source.fit is not None

    def headline(self, parts: list[str]) -> list[str]:
        return ["Choose the columns and classes"]

    def show_results(self, screen: Screen) -> None:
        screen.slots["stage"] = Slot(["waiting", self.is_usable], partial(waiting_card, self.is_usable))
        screen.slots["details"] = Slot()
