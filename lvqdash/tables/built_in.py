"""The tables that a scenario names: those that come with scikit-learn, the shapes, and drawn points."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.arrays import table_of, table_of_points
from lvqdash.tables.dataset import DEFAULT_ROWS, Dataset
from lvqdash.tables.drawn import Drawn
from lvqdash.tables.shapes import SHAPES, shape_points
from lvqdash.tables.table import Table, sorted_labels
from lvqdash.tables.titles import Naming


class BuiltIn(NamedTuple):
    """The words with which a page presents a table from the UCI Machine Learning Repository."""

    title: str
    credit: str
    labels: str
    """A sentence that says what the labels mean."""
    naming: Naming


BUILT_IN = {
    "iris": BuiltIn(
        "Iris flowers",
        "R. A. Fisher (1936), measured by E. Anderson",
        "Label 0 is the species setosa, 1 versicolor, and 2 virginica.",
        Naming(words=("setosa", "versicolor", "virginica")),
    ),
    "digits": BuiltIn(
        "Handwritten digits",
        "E. Alpaydin and C. Kaynak (1998)",
        "Each label is the digit that was written.",
        Naming("digit", "digits"),
    ),
    "breast_cancer": BuiltIn(
        "Breast cancer",
        "W. Wolberg, O. Mangasarian and N. Street (1995)",
        "Label 0 is malignant, and 1 benign.",
        Naming(words=("malignant", "benign")),
    ),
    "wine": BuiltIn(
        "Wine",
        "M. Forina and others, given by S. Aeberhard (1991)",
        "The labels 0 to 2 are the cultivars 1 to 3.",
        Naming("cultivar", "cultivars", shift=1),
    ),
}


@cache
def built_in_table(name: str) -> Table:
    """Return the table that has this name in `BUILT_IN`. Its labels are scikit-learn's numbers."""
    from sklearn import datasets

    found = getattr(datasets, f"load_{name}")()
    image = found.images.shape[1:] if "images" in found else None
    return replace(table_of(found.data, found.target, found.feature_names, image), naming=BUILT_IN[name].naming)


@lru_cache(8)
def _shape_table(name: str, rows: int, noise: float, seed: int) -> Table:
    X, classes = shape_points(name, rows, noise, seed)
    return table_of_points(X, classes, range(1, SHAPES[name].classes + 1))


@lru_cache(8)
def _drawn_table(points: Drawn) -> Table:
    X = np.array([point[:2] for point in points])
    if len(points[0]) == 2:
        return table_of_points(X, None, [])
    labels = sorted_labels(point[2] for point in points)
    return table_of_points(X, np.array([labels.index(point[2]) for point in points]), labels)


def named_table(dataset: Dataset, seed: int) -> Table:
    """Return the built-in table, the shape or the drawn points that a dataset names. The `seed` scatters a shape.

    The user's own table and the rows of the Gaussian clusters do not follow from a dataset, and must not be asked for.
    """
    if dataset.name in BUILT_IN:
        return built_in_table(dataset.name)
    if dataset.name in SHAPES:
        noise = 1.0 if dataset.noise is None else dataset.noise
        return _shape_table(dataset.name, dataset.rows or DEFAULT_ROWS, noise, seed)
    if not dataset.is_drawn:
        raise LookupError(f"no table follows from the name {dataset.name!r}")
    if not dataset.points:
        raise ScenarioError("there are no points yet; draw some, or list them as [x, y]", "dataset.points")
    return _drawn_table(dataset.points)
