"""The ways in which a table is found to differ from the Gaussian clusters that are fitted to it."""

import numpy as np
from scipy.special import chdtr, chdtrc

from lvqdash.schema.errors import quoted
from lvqdash.tables.fit import Fit

_FEW_COLUMNS = 10
_ENOUGH_ROWS = 20
"""The least number of rows from which the shape of a class can be judged."""
_NOT_BY_CHANCE = 1e-5
"""The p-value below which a difference counts as found."""
_MISFIT = 2.0
"""A class's variance differs from that of its cluster if it is off by more than this factor."""


def _not_gaussian(fit: Fit) -> str:
    """Return a clause on a class that fails D'Agostino and Pearson's test of normality along its mean, or ""."""
    from scipy.stats import normaltest

    xi, classes = fit.train
    for index, label in enumerate(fit.labels):
        along = (xi @ fit.B[index])[classes == index]
        is_spread = len(along) >= _ENOUGH_ROWS and along.std() > 1e-6 * np.abs(along).max()
        if is_spread and normaltest(along).pvalue < _NOT_BY_CHANCE:
            return f"the class {quoted(label)} fails a test for being Gaussian"
    return ""


def _misshapen(fit: Fit) -> str:
    """Return a clause on the class whose variance along a line between two means is furthest from its cluster's.

    It is "" if none is off by the factor `_MISFIT`, and by more than chance in a χ² test.
    """
    xi, classes = fit.train
    along = xi @ fit.lines.T
    modelled = np.diagonal(fit.covariances_along(fit.lines), axis1=1, axis2=2)
    worst, clause = _MISFIT, ""
    for index in np.flatnonzero((fit.counts >= _ENOUGH_ROWS) & np.all(modelled > 0, axis=1)).tolist():
        rows, label = fit.counts[index], quoted(fit.labels[index])
        for ratio in along[classes == index].var(axis=0) / modelled[index]:
            chance = min(chdtr(rows - 1, rows * ratio), chdtrc(rows - 1, rows * ratio))
            factor = max(ratio, 1 / max(ratio, 1e-12))
            if chance < _NOT_BY_CHANCE and factor > worst:
                amount = f"{ratio:.1f} times" if ratio > 1 else "less than half"
                worst, clause = factor, f"the class {label} has {amount} its cluster's variance"
    return clause and f"{clause} along a line between two means"


def _is_fitted(fit: Fit) -> bool:
    """Return whether the model is fitted. Generated points that are left as they are have their own clusters."""
    return not fit.is_made or fit.is_standardised


def about_scale(fit: Fit) -> str:
    """Return a sentence if the fitted clusters cannot be as large or as small as the classes are, or else ""."""
    if _is_fitted(fit) and fit.is_beyond_limits:
        advice = "" if fit.is_standardised else "; standardise them"
        return f"The rows' scale is beyond the limits of the model's clusters{advice}."
    return ""


def departure_of(fit: Fit) -> str:
    """Return a sentence on the first assumption of the model that the rows are found to break, or ""."""
    if sentence := about_scale(fit):
        return sentence
    if _is_fitted(fit) and (clause := _not_gaussian(fit) or _misshapen(fit)):
        return f"Unlike in the model, {clause}."
    if fit.N >= _FEW_COLUMNS:
        return ""
    if fit.is_made:
        return f"The theory is for many dimensions, and these points have {fit.N}."
    return f"The theory is for many columns, and this table has {fit.N}."
