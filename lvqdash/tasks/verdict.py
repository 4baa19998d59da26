"""Whether the model fits a table, and if not, why."""

from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.tables.fit import Fit

_MOST_GAP, _MOST_MEAN_GAP = 0.03, 0.06
"""Between the theory and the error on the training rows: at any time, and on average over the times."""
_ELONGATED, _ROUND, _FEW_COLUMNS, _FEW_ROWS = 2.5, 0.5, 10, 5
"""The digits and the breast-cancer table lie well inside the first two if whitened, and well outside if not."""


class Verdict(NamedTuple):
    fits: bool
    words: str


def _of_shape(fit: Fit) -> str:
    if fit.elongation > _ELONGATED:
        return f"along the line between two means, the classes have {fit.elongation:.1f} times their average variance"
    if fit.roundness < _ROUND:
        directions = max(round(fit.roundness * fit.N), 1)
        return f"the classes are not round, and spread over about {directions} of {fit.N:,} directions"
    if fit.elongation < 1 / _ELONGATED:
        return "along the line between two means, the classes have far less than their average variance"
    return ""


def _why_off(fit: Fit) -> str:
    if fit.N < _FEW_COLUMNS:
        return f"the theory is for many columns, and there {'is' if fit.N == 1 else 'are'} only {fit.N}"
    return _few_rows(fit) if len(fit.train.xi) < _FEW_ROWS * fit.N else "a class is not one Gaussian cluster"


def _few_rows(fit: Fit) -> str:
    return f"there are only {len(fit.train.xi):,} training rows for {fit.N:,} columns"


def _agreement(gaps: Floats) -> str:
    if not len(gaps):
        return "the classes are nearly round"
    if (gap := np.abs(gaps).max()) > _MOST_GAP:
        return "the training rows follow the theory, as far as the spread of the runs lets one see"
    return f"the training rows are within {max(gap, 0.001):.3f} of the theory"


def verdict_on(fit: Fit, whitened: bool, gaps: Floats, noise: Floats) -> Verdict:
    """`gaps` is real training less the theory at the times known so far, and `noise` its standard error."""
    off = bool(len(gaps)) and (np.any(np.abs(gaps) > _MOST_GAP + 3 * noise) or abs(gaps.mean()) > _MOST_MEAN_GAP)
    shape = _of_shape(fit)
    why = _few_rows(fit) if len(fit.train.xi) <= fit.N else shape or _why_off(fit) * bool(off)
    if not why:
        return Verdict(True, f"The model fits these data: {_agreement(gaps)}.")
    missed = f" The training rows are up to {np.abs(gaps).max():.2f} from the theory." if off else ""
    advice = " Try whitening." * (why == shape and not whitened)
    return Verdict(False, f"The model does not fit these data: {why}.{missed}{advice}")
