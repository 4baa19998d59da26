"""New rows for prototypes that have been trained on a table."""

from typing import Any

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.tables.fit import Fit


def used_columns(X: Any, fit: Fit) -> Floats:
    """Return the columns of X that the fit uses, as numbers with NaN for a missing one.

    A DataFrame that has their names gives them by name. Any other X has just these columns, or all of the table's
    besides that of the labels.
    """
    if set(fit.columns) <= set(getattr(X, "columns", ())):
        X = X[fit.columns]
    rows = np.asarray(X, dtype=None if isinstance(X, np.ndarray) else object)
    offered = [index for index, kind in enumerate(fit.kinds) if kind != "label"]
    if rows.ndim != 2 or rows.shape[1] not in (fit.N, len(offered)):
        widths = " or ".join(f"{width:,}" for width in sorted({fit.N, len(offered)}))
        raise invalid(f"must be a matrix with {widths} columns, not of the shape {rows.shape}", "X")
    if rows.shape[1] != fit.N:
        rows = rows[:, np.searchsorted(offered, fit.used)]
    try:
        numbers = rows.astype(float)
    except (TypeError, ValueError) as error:
        raise ScenarioError(f"the columns that are used must hold numbers: {error}", "X") from None
    if np.isinf(numbers).any():
        raise invalid("must hold finite numbers, with NaN for a missing one", "X")
    return numbers
