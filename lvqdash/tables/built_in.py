"""The tables that come with scikit-learn, from the UCI Machine Learning Repository."""

from functools import cache
from typing import NamedTuple

from lvqdash.tables.arrays import table_of
from lvqdash.tables.table import Table


class BuiltIn(NamedTuple):
    title: str
    credit: str
    labels: str
    classes: tuple[tuple[int, ...], ...] | None = None
    """What a page begins with, where there are too many labels."""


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
    """The labels are scikit-learn's numbers."""
    from sklearn import datasets

    found = getattr(datasets, f"load_{name}")()
    return table_of(
        found.data, found.target, found.feature_names, image=found.images.shape[1:] if "images" in found else None
    )
