"""Means and standard deviations over runs that come one after another, by Welford's method.

A *tally* is one flat array, so that a job's progress can hold it: the number of runs, then the means, and then the
summed squares of the deviations from them. A run that diverges has fewer numbers, and cuts the tally to its length.
"""

import numpy as np

from lvqdash.kernels import Floats

NO_RUNS = np.zeros(1)
"""The tally before the first run."""


def runs_in(tally: Floats) -> int:
    """Return the number of runs that have been counted."""
    return int(tally[0])


def with_run(tally: Floats, measured: Floats) -> Floats:
    """Return the tally with one more run, whose numbers are given as a flat array, time after time."""
    runs = runs_in(tally) + 1
    before = tally[1:].reshape(2, -1) if runs > 1 else np.zeros((2, len(measured)))
    mean, squares = before[:, : len(measured)]
    step = measured[: len(mean)] - mean
    moved = mean + step / runs
    return np.concatenate([[runs], moved, squares + step * (measured[: len(mean)] - moved)])


def mean_and_spread(tally: Floats) -> tuple[Floats, Floats]:
    """Return the means and the standard deviations, as flat arrays. A single run has the deviation 0."""
    mean, squares = tally[1:].reshape(2, -1)
    return mean, np.sqrt(np.maximum(squares, 0) / max(runs_in(tally) - 1, 1))
