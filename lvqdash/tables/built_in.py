"""The tables that come with scikit-learn, from the UCI Machine Learning Repository."""

from functools import cache
from typing import NamedTuple

from lvqdash.tables.arrays import table_of
from lvqdash.tables.table import Table


class BuiltIn(NamedTuple):
    """The words with which a page presents a built-in table, and the classes that it begins with."""

    title: str
    credit: str
    labels: str
    """A sentence that says what the labels mean."""
    classes: tuple[tuple[int, ...], ...] | None = None
    """The groups of labels that a page begins with, if the table has too many labels for a class each."""


BUILT_IN = {
    "digits": BuiltIn(
        "Handwritten digits",
        "E. Alpaydin and C. Kaynak (1998)",
        "Each label is the digit that was written.",
        classes=((0, 1, 2, 3, 4), (5, 6, 7, 8, 9)),
    ),
    "breast_cancer": BuiltIn(
        "Breast cancer", "W. Wolberg, O. Mangasarian and N. Street (1995)", "Label 0 is malignant, and 1 benign."
    ),
    "wine": BuiltIn("Wine", "M. Forina and others, given by S. Aeberhard (1991)", "Each label is a cultivar."),
}


@cache
def built_in_table(name: str) -> Table:
    """Return the table that has this name in `BUILT_IN`. Its labels are scikit-learn's numbers."""
    from sklearn import datasets

    found = getattr(datasets, f"load_{name}")()
    image = found.images.shape[1:] if "images" in found else None
    return table_of(found.data, found.target, found.feature_names, image)
