"""The key `dataset`: which table, and what of it."""

from collections import Counter
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from lvqdash.kernels import MOST_PROTOTYPES
from lvqdash.schema.errors import ScenarioError, quoted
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
    raise ScenarioError(f'must be "." or ",", not {quoted(given)}')


class Dataset(Model):
    name: Annotated[str, one_of(*BUILT_IN)] | None = None
    """None is the user's own table."""
    label: Name | None = None
    classes: Annotated[tuple[Group, ...], counted(1, MOST_CLASSES)] | None = None
    leave_out: Names = ()
    keep: Names = ()
    """Columns that are used as they are, although they look like identifiers or hold a code such as −999."""
    decimal: Annotated[str, BeforeValidator(_mark)] | None = None
    """The decimal mark, for a file whose numbers do not show it."""
    whiten: bool = True
    test_share: Annotated[float, TEST_SHARE] = 0.3

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        for key in fields:
            if key.lower() in ("file", "path", "filename", "url", "table", "data"):
                raise ScenarioError("a scenario never names a file; give it with --data, or as data=(X, y)", key)
        return fields

    @model_validator(mode="after")
    def _check_classes(self) -> Self:
        counts = Counter(label for group in self.classes or () for label in group)
        for label in (label for label in counts if counts[label] > 1):
            raise ScenarioError(f"the label {quoted(label)} is listed twice", "classes")
        return self
