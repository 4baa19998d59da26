"""Tests for a run that has been symmetric to the solver's last digits, and has left that by rounding alone.

R has the shape [time, prototype, cluster], and is in units of ℓ.
"""

from collections.abc import Sequence

import numpy as np

from lvqdash.kernels import Floats

Pair = tuple[int, int]

_LOST, _BROKEN = 1e-10, 1e-3
"""A difference in R that the solver cannot follow, and one that shows."""


def _regained(gaps: Floats, last_change: int) -> bool:
    """Return whether a difference was lost, and showed again later.

    One that is lost before the row `last_change`, where the settings last change, counts too: the solver may then miss
    that it should grow.
    """
    lost = (gaps[1:] < _LOST) & (gaps[:-1] < _LOST)
    return bool(lost.any() and (gaps[lost.argmax() :].max() > _BROKEN or 0 < lost.argmax() < last_change))


def split_clusters(R: Floats, alike: Sequence[Pair]) -> Pair | None:
    """Return a pair of like clusters that the prototypes, singly or as a set, treated alike and later did not."""
    return split_prototypes(R.swapaxes(1, 2), alike) or split_prototypes(np.sort(R, axis=1).swapaxes(1, 2), alike)


def split_prototypes(R: Floats, alike: Sequence[Pair], last_change: int = 0) -> Pair | None:
    """Return a pair of like prototypes that had the same R and later did not, or None if there is none."""
    return next(((S, T) for S, T in alike if _regained(np.abs(R[:, S] - R[:, T]).max(axis=1), last_change)), None)
