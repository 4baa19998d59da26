"""The standard error of a mean over the held-out rows, which says how far it may be from that over new rows."""

import numpy as np
from numpy.typing import ArrayLike

from lvqdash.kernels import Floats
from lvqdash.tables.fit import Fit


def standard_error(fit: Fit, over_rows: ArrayLike, of_runs: ArrayLike) -> Floats:
    """Return √((s² + 1/n)/n + r) for a mean over the held-out rows and over the runs.

    s² is the variance `over_rows`, and r the variance that the runs give to the mean. Equal rows are one observation,
    so n = (Σm)²/Σm² over the sizes m of their sets. The 1/n allows for one more mistake, so that a few rows without any
    give no certainty.
    """
    sizes = np.bincount(fit.held_out_sets)
    n = sizes.sum() ** 2 / (sizes @ sizes)
    return np.sqrt((np.asarray(over_rows) + 1 / n) / n + of_runs)
