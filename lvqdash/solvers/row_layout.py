"""Names for the parts of a flat row of numbers, which is the only form that a journal can hold."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lvqdash.kernels import Floats


class RowLayout:
    """The order and the shapes of the values in a row of numbers.

    `RowLayout("energy", w=(2, N))` describes a row of one number, followed by an array of the shape (2, N).

    Attributes:
        size: The count of the numbers in one row.
    """

    def __init__(self, *scalars: str, **shapes: tuple[int, ...]) -> None:
        self._names = (*scalars, *shapes)
        self._dtype = np.dtype([(name, float, shapes.get(name, ())) for name in self._names])
        self.size = self._dtype.itemsize // 8

    def pack(self, **values: Any) -> Floats:
        """Return one row with these values. A single number fills a whole array, and a missing value is NaN."""
        return np.array([tuple(values.get(name, np.nan) for name in self._names)], self._dtype).view(float)

    def rows(self, numbers: ArrayLike) -> Any:
        """Return any count of rows as a structured array, in which `rows[name]` has the row as its first axis."""
        return np.ravel(numbers).view(self._dtype)

    def row(self, numbers: ArrayLike) -> Any:
        """Return a single row, in which `row[name]` is one value."""
        return self.rows(numbers)[0]
