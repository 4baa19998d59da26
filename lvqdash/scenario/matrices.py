"""Matrices with a row for each cluster or prototype, as a scenario gives them."""

from typing import Annotated

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.values import AnyNumber, counted

MOST_CLUSTERS = 12
ROUNDING = 1e-6
"""The amount by which a sum of priors or a matrix may miss its constraint, since people round what they type."""

_Row = Annotated[tuple[AnyNumber, ...], counted(1, MOST_CLUSTERS)]
Matrix = Annotated[tuple[_Row, ...], counted(1, MOST_CLUSTERS)]


def checked_matrix(matrix: Matrix, rows: int, columns: int, key: str, meaning: str) -> Floats:
    """Return a matrix as an array if it has this shape. Otherwise raise an error for `key` that gives its `meaning`."""
    if len(matrix) != rows or any(len(row) != columns for row in matrix):
        raise invalid(f"must have {rows} rows of {columns} numbers: {meaning}", key)
    return np.array(matrix)


def check_directions_exist(T: Floats) -> None:
    """Raise an error for `overlaps` unless there are vectors whose dot products are T."""
    least = np.linalg.eigvalsh(T)[0]
    if least < -ROUNDING:
        problem = f"no directions have these overlaps: the matrix has the negative eigenvalue {least:.2g}"
        raise ScenarioError(problem, "overlaps")


def symmetric(matrix: Floats, key: str) -> Floats:
    """Return a matrix made exactly symmetric, or raise an error for `key` if it is further off than rounding."""
    gap = np.abs(matrix - matrix.T) / (1 + np.abs(matrix))
    if gap.max() > ROUNDING:
        i, j = np.unravel_index(gap.argmax(), gap.shape)
        raise invalid(f"must be symmetric, but has {matrix[i, j]:g} opposite {matrix[j, i]:g}", key)
    return (matrix + matrix.T) / 2
