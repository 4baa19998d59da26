"""The key `init` of the tasks on a table, which can also start the prototypes on the rows or at given points."""

from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator

from lvqdash.scenario.learner import Start
from lvqdash.schema.errors import Control, ScenarioError, invalid
from lvqdash.schema.values import choose, entries, number
from lvqdash.tables.table import IN_THE_LIBRARY

MOST_ON_ROWS = 64
"""The most prototypes that are trained on a table."""
MOST_IN_A_START = 700
"""The most numbers of a start that a page spells out as points, since they all go into the link."""
PLACES = ("origin", "rows", "means")
Points = tuple[tuple[float, ...], ...]


def _place(given: Any) -> str | Points:
    """Return the name of a place, or a list of points as tuples of numbers."""
    if isinstance(given, str):
        return choose(given, PLACES)
    points = []
    for index, point in enumerate(entries(given, 1, MOST_ON_ROWS)):
        try:
            points.append(tuple(number(value, -1e12, 1e12) for value in entries(point, 1, IN_THE_LIBRARY.columns)))
        except ScenarioError as error:
            raise error.within(index) from None
    return tuple(points)


def _written(place: str | Points) -> Any:
    return place if isinstance(place, str) else [list(point) for point in place]


class RowsStart(Start):
    """The start of prototypes that are trained on a table."""

    at: Annotated[str | Points, PlainValidator(_place), PlainSerializer(_written)] | None = Field(
        default=None,
        description="The place: `origin`, as in the theory; `rows`, random training rows of the prototype's class; "
        "`means`, the means of the classes; or a list with a point for each prototype, in the table's own units. None "
        "is `origin` where the theory applies, and else `rows`. The other keys are for `origin`.",
    )

    def _check(self) -> None:
        if self.is_spelt_out and self.at not in (None, "origin"):
            raise invalid(["stands in place of ", Control("init.R"), " and Q; give one of them"], "at")

    @property
    def is_spelt_out(self) -> bool:
        """Return whether the start is given by its order parameters."""
        return self.R is not None or self.Q is not None

    @property
    def points(self) -> Points:
        """Return the points that `at` lists, if it is a list."""
        return self.at if isinstance(self.at, tuple) else ()
