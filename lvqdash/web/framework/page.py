"""The contract of a page."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from lvqdash.scenario.links import Link
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.screen import Answer

Edits = Sequence[tuple[str, Any]]
"""The changes that the user has made, in their order. Each is the key of a control and its new value."""


class Page(ABC):
    """A page answers at one path. To add one, subclass this or `ScenarioPage`, and list it in `web/site.py`.

    - One object serves all users on many threads, so it keeps nothing of a request: its whole state is in the link.
    - It computes nothing. It states scenarios and gets their results from `context.result`, and each plot is a `Plot`.
      That is why an export, a link to another page and the library agree with the screen.
    - A result may be incomplete. The page shows what there is, and the browser asks again. Jobs advance in the order in
      which results are asked for.
    - Any link and any edit may arrive. What cannot be used becomes one of the link's faults or a refused edit. An
      exception is a fault in the code, and is logged.
    """

    path: ClassVar[str]
    title: ClassVar[str]
    has_scenario: ClassVar[bool] = False
    """It is true if the link holds a scenario, whose data go along to the next page, and can set an assignment."""

    @abstractmethod
    def respond(self, link: Link, edits: Edits, context: Context) -> Answer:
        """Return the link's state after the edits, and what is shown of it."""
