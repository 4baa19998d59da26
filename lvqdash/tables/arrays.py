"""A `Table` from a matrix, with or without labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lvqdash.kernels import Floats, Ints
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.columns import Columns, column_names
from lvqdash.tables.spelling import label_of, tidy
from lvqdash.tables.table import IN_THE_LIBRARY, Column, DecimalMark, Labels, Table


def _spelt(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return "" if value is None else str(value).replace("\0", "")


def _column(name: str, is_named: bool, values: Any) -> Column:
    if values.dtype.kind in "iuf":
        return Column(name, values.astype(float), is_named=is_named)
    # Python writes its numbers with a point.
    columns = Columns(1, DecimalMark(".", "0.5"))
    columns.add([[_spelt(value)] for value in values.tolist()])
    return replace(next(columns.named([name])), is_named=is_named)


def _array(given: Any) -> NDArray[Any]:
    """Return the values as an array, with None for each one that is masked."""
    return np.array(given.tolist(), dtype=object) if np.ma.is_masked(given) else np.asarray(given)


def table_of(X: Any, y: Any, names: Sequence[object] | None = None, image: tuple[int, int] | None = None) -> Table:
    """Return a table that has the columns of `X`, and then the labels `y` unless that is None.

    `X` has the shape [example, feature], and `y` has a label for each example. `names` are those of the features, and a
    DataFrame brings its own. `image` is the height and the width, if the features are pixels.
    """
    try:
        values, labels = _array(X), None if y is None else _array(y)
    except ValueError:
        raise ScenarioError("the rows of X must all have the same length", "data") from None
    if values.ndim != 2 or not values.size:
        raise ScenarioError(
            f"X must be a dense matrix with a row for each example, not of shape {values.shape}", "data"
        )
    if labels is not None and labels.shape not in ((len(values),), (len(values), 1)):
        problem = f"y must have a label for each of the {len(values):,} rows of X, and has the shape {labels.shape}"
        raise ScenarioError(problem, "data")
    IN_THE_LIBRARY.check(*values.shape)
    if names is None:
        names = getattr(X, "columns", [""] * values.shape[1])
    header = [tidy(str(name)) for name in names]
    cells = list((values.astype(float) if values.dtype == bool else values).T)
    if labels is not None:
        header.append("label")
        # By way of text, a label of single precision keeps its few digits.
        cells.append((labels.astype(str) if labels.dtype.kind == "f" else labels).ravel())
    unique_names = column_names(header, len(header))
    columns = list(map(_column, unique_names, map(bool, header), cells))
    label = None if labels is None else unique_names[-1]
    return Table(columns, np.arange(1, len(values) + 1), label=label, image=image, is_matrix=True)


def table_of_points(X: Floats, classes: Ints | None, labels: Sequence[int | str]) -> Table:
    """Return a table of generated or drawn points, whose columns are x and y, or x1, x2 and so on.

    `X` has the shape [point, coordinate]. `classes` holds each point's index in `labels`, and is None for points
    without labels. The classes keep the order of `labels`, and a class may have no point.
    """
    rows, N = X.shape
    names = ["x", "y"] if N == 2 else [f"x{number}" for number in range(1, N + 1)]
    columns = list(map(Column, names, np.ascontiguousarray(X.T, float)))
    if classes is not None:
        given = Labels([label_of(str(label)) for label in labels], np.asarray(classes, np.int64))
        words = np.array(list(map(str, labels)), object)[given.of_rows]
        columns.append(Column("label", given.of_rows.astype(float), words, given_labels=given))
    label = None if classes is None else "label"
    return Table(columns, np.arange(1, rows + 1), label=label, is_matrix=True, is_made=True)
