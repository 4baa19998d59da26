"""The key `dataset` of a scenario, which says which table to learn from and how to use it."""

from collections import Counter
from typing import Annotated, Any

from pydantic import BeforeValidator

from lvqdash.schema.errors import ScenarioError, invalid, quoted
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Parameter
from lvqdash.schema.values import counted, one_of, text
from lvqdash.tables.drawn import MOST_DRAWN as MOST_DRAWN
from lvqdash.tables.drawn import Drawn, checked_points
from lvqdash.tables.shapes import SHAPES
from lvqdash.tables.spelling import LONGEST_NAME, MARKS, label_of
from lvqdash.tables.table import IN_THE_LIBRARY, MOST_LABELS
from lvqdash.tables.table import MOST_CLASSES as MOST_CLASSES

TABLE_NAMES = ("iris", "digits", "breast_cancer", "wine")
MADE_NAMES = (*SHAPES, "clusters", "drawn")
"""The names of the data whose rows are generated or drawn."""
DEFAULT_ROWS = 300
ROWS = Parameter(
    "Points", "P", "The number of points that are generated, with those that are held out.",
    limits=(1, 5000), slider=(20, 2000), default=DEFAULT_ROWS, whole=True,
)  # fmt: skip
NOISE = Parameter(
    "Blur", "b", "How blurred the shape is, as a factor on its usual blur.",
    limits=(0, 10), slider=(0, 3), step=0.05, default=1,
)  # fmt: skip
MOST_DIMENSIONS = 500
DIMENSION = Parameter(
    "Dimension", "N", "The number of coordinates of each generated point.",
    limits=(2, MOST_DIMENSIONS), slider=(2, 200), default=2, whole=True,
)  # fmt: skip
TEST_SHARE = Parameter(
    "Held out", "h", "The share of the rows that is kept from the fit and the training, to measure the error on.",
    limits=(0, 0.9), slider=(0, 0.9), step=0.05,
)  # fmt: skip
_OWNERS = {
    "points": (("drawn",), "drawn points"),
    "rows": ((*SHAPES, "clusters"), "the shapes and the clusters"),
    "noise": (tuple(SHAPES), "the shapes"),
    "dimension": (("clusters",), "the clusters"),
}
"""The keys that only some data have, each with the names of those data and the words for them."""
Name = Annotated[str, text(LONGEST_NAME)]
Names = Annotated[tuple[Name, ...], counted(0, IN_THE_LIBRARY.columns)]
TableLabel = Annotated[int | str, BeforeValidator(label_of), text(LONGEST_NAME)]
Group = Annotated[tuple[TableLabel, ...], counted(1, MOST_LABELS)]


def _mark(given: Any) -> str:
    for mark, name in MARKS.items():
        if isinstance(given, str) and given.strip().lower() in (mark, name):
            return mark
    raise invalid(f'must be "." or ",", not {quoted(given)}')


class Dataset(Model):
    """The table that the tasks `data` and `ranking` learn from, and the way in which it is used.

    It is the `dataset` of their scenarios, and may also be given as a dict with the same keys. It names built-in
    data, or lists drawn points. Your own table is passed as `lvqdash.run(scenario, data=...)`, as a pair (X, y), a
    matrix X or the path of a file. For example, `Dataset(name="digits", classes=[[3], [5, 8]])` sets the threes against
    the fives and eights.

    A column is given by its name in any letter case, or by its number counted from 1. Columns that hold text, are
    mostly empty, are constant or look like identifiers are left out, and the result's `notes` say so.

    Attributes:
        name: A built-in table: "iris", "digits", "breast_cancer" or "wine". Or a shape in the plane: "blobs", "ring",
            "moons", "spirals" or "xor". Or "clusters" for points from the scenario's Gaussian clusters, or "drawn" for
            the `points`. The default, None, is your own table.
        points: Up to 500 drawn points, each [x, y] or [x, y, label]. Either all have a label or none has. They need no
            `name`.
        rows: The number of points of a shape or of the clusters, from 1 to 5,000. The default is 300.
        noise: How blurred a shape is, as a factor from 0 to 10 on its usual blur. The default is 1.
        dimension: The number of coordinates of the clusters' points, from 2 to 500. By default they are just
            enough to hold the clusters, and at least two.
        labelled: If false, no labels are used, and the column that is known or named to hold them is left out. If true,
            data without labels are refused. By default labels are used if there are any.
        label: The column that holds the labels. By default that of a file is guessed, with a note. Built-in data and a
            pair (X, y) bring their labels, and need none.
        classes: Two to 32 groups of labels, each of which makes one class. Rows with other labels are left out. By
            default each label that has at least three rows is a class.
        leave_out: The columns not to learn from. The default is none.
        keep: The columns to use as they are, although they look like identifiers or hold a code for a missing value,
            such as −999. The default is none.
        decimal: The decimal mark, "." or ",", for a file whose numbers do not show it, as 1.234 does not. By default it
            is taken from the file.
        standardise: If true, each column is centred and divided by its standard deviation. With labels, all are then
            scaled by one factor, which makes the variance within the classes 1. If false, the rows are trained on as
            they are. The default is true for a table, or if `whiten` is true, and otherwise false.
        whiten: If true, the standardised coordinates are changed so that the spread within the classes is about the
            same in all directions, as the theory assumes. Without labels, all rows count as one class. The default is
            true for a table with labels, and otherwise false.
        test_share: The share of each class's rows that is held out from the fit and the training, to measure the error
            on. It lies between 0 and 0.9, and the default is 0.3.
    """

    name: Annotated[str, one_of(*TABLE_NAMES, *MADE_NAMES)] | None = None
    points: Annotated[Drawn, BeforeValidator(checked_points)] | None = None
    rows: Annotated[int, ROWS] | None = None
    noise: Annotated[float, NOISE] | None = None
    dimension: Annotated[int, DIMENSION] | None = None
    labelled: bool | None = None
    label: Name | None = None
    classes: Annotated[tuple[Group, ...], counted(1, MOST_CLASSES)] | None = None
    leave_out: Names = ()
    keep: Names = ()
    decimal: Annotated[str, BeforeValidator(_mark)] | None = None
    standardise: bool | None = None
    whiten: bool | None = None
    test_share: Annotated[float, TEST_SHARE] = 0.3

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        for key in fields:
            if key.lower() in ("file", "path", "filename", "url", "table", "data"):
                raise ScenarioError("a scenario never names a file; give it with --data, or as data=(X, y)", key)
        if "points" in fields:
            fields.setdefault("name", "drawn")
            # A link cannot hold an empty list.
            if isinstance(fields["points"], (list, tuple)) and not fields["points"]:
                del fields["points"]
        return fields

    @property
    def is_made(self) -> bool:
        """Return whether the rows are generated or drawn: a shape, the Gaussian clusters or drawn points."""
        return self.name in MADE_NAMES

    @property
    def is_drawn(self) -> bool:
        """Return whether the rows are the drawn `points`."""
        return self.name == "drawn"

    @property
    def row_word(self) -> str:
        """Return what the screen calls one row, which is a point if it is generated or drawn."""
        return "point" if self.is_made else "row"

    @property
    def is_own(self) -> bool:
        """Return whether the rows are the user's own table, which no scenario holds."""
        return self.name is None

    def _check(self) -> None:
        for key, (names, words) in _OWNERS.items():
            if getattr(self, key) is not None and self.name not in names:
                raise invalid(f"must be left out for {self.name or 'your own table'}: it is only for {words}", key)
        counts = Counter(label for group in self.classes or () for label in group)
        for label, count in counts.items():
            if count > 1:
                raise ScenarioError(f"the label {quoted(label)} is listed twice", "classes")
