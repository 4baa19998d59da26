"""Finding the page for a link to the learning page, which is the playground for a table or for single examples."""

from lvqdash.content.loader import built_in
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.links import Link
from lvqdash.scenario.moved import Moved, moved
from lvqdash.scenario.moved_names import has_moved
from lvqdash.tables.table import Table

PATHS = {"learning": "/", "playground": "/playground"}
"""The paths of the two pages, by their names."""


def usual_learner() -> Fields:
    """Return the scenario that a link to the learning page means if it has none, which is the first preset's."""
    return next(iter(built_in().presets["learning"].values())).scenario.to_dict()


def from_learning(link: Link, table: Table | None = None) -> Moved:
    """Return the page that shows a link to the learning page, and the link in the form that this page reads."""
    if link.scenario.get("task") == "data":
        return Moved("playground", link)
    return moved(link, usual_learner(), table) if has_moved(link.view) else Moved("learning", link)
