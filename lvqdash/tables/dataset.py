"""The key `dataset` of a scenario, which says which table to learn from and how to use it."""

from collections import Counter
from typing import Annotated, Any

from pydantic import BeforeValidator

from lvqdash.kernels import MOST_PROTOTYPES
from lvqdash.schema.errors import ScenarioError, invalid, quoted
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Parameter
from lvqdash.schema.values import counted, one_of, text
from lvqdash.tables.built_in import BUILT_IN
from lvqdash.tables.spelling import LONGEST_NAME, MARKS, label_of
from lvqdash.tables.table import IN_THE_LIBRARY, MOST_LABELS

MOST_CLASSES = MOST_PROTOTYPES
TEST_SHARE = Parameter(
    "Held out", "h", "The share of the rows that is kept from the fit and the training, to measure the error on.",
    limits=(0.01, 0.9), slider=(0.1, 0.9), step=0.05,
)  # fmt: skip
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

    It is the `dataset` of their scenarios, and may also be given as a dict with the same keys. It holds no rows: it
    names a built-in table, or your own is passed as `lvqdash.run(scenario, data=...)`, as a pair (X, y) or the path of
    a file. For example, `Dataset(name="digits", classes=[[3], [5, 8]])` sets the threes against the fives and eights.

    A column is given by its name in any letter case, or by its number counted from 1. Columns that hold text, are
    mostly empty, are constant or look like identifiers are left out, and the result's `notes` say so.

    Attributes:
        name: The built-in table: "digits", "breast_cancer" or "wine". The default, None, is your own table.
        label: The column that holds the labels. By default it is guessed, with a note. A built-in table and a pair
            (X, y) bring their labels, and need none.
        classes: Two to five groups of labels, each of which makes one class. Rows with other labels are left out. By
            default each label that has at least three rows is a class.
        leave_out: The columns not to learn from. The default is none.
        keep: The columns to use as they are, although they look like identifiers or hold a code for a missing value,
            such as −999. The default is none.
        decimal: The decimal mark, "." or ",", for a file whose numbers do not show it, as 1.234 does not. By default it
            is taken from the file.
        whiten: If true, which is the default, the coordinates are changed so that the spread within the classes is
            about the same in all directions, as the theory assumes. If false, each column is standardised, and all are
            then scaled by one factor.
        test_share: The share of each class's rows that is held out from the fit and the training, to measure the error
            on. It lies between 0.01 and 0.9, and the default is 0.3.
    """

    name: Annotated[str, one_of(*BUILT_IN)] | None = None
    label: Name | None = None
    classes: Annotated[tuple[Group, ...], counted(1, MOST_CLASSES)] | None = None
    leave_out: Names = ()
    keep: Names = ()
    decimal: Annotated[str, BeforeValidator(_mark)] | None = None
    whiten: bool = True
    test_share: Annotated[float, TEST_SHARE] = 0.3

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        for key in fields:
            if key.lower() in ("file", "path", "filename", "url", "table", "data"):
                raise ScenarioError("a scenario never names a file; give it with --data, or as data=(X, y)", key)
        return fields

    def _check(self) -> None:
        counts = Counter(label for group in self.classes or () for label in group)
        for label, count in counts.items():
            if count > 1:
                raise ScenarioError(f"the label {quoted(label)} is listed twice", "classes")
