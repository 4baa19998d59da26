"""The verdict on whether the theory of the fitted clusters describes real training on a table."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from lvqdash.kernels import Floats
from lvqdash.schema.errors import quoted
from lvqdash.tables.fit import Fit

MOST_GAP = 0.03
"""The model fits if real training stays this near to the theory."""
_CONFIDENCE = 0.995
_ELONGATED, _ROUND = 2.5, 0.5
"""The largest `Fit.elongation` and the least `Fit.roundness` with which the classes count as balls.

The digits and the breast-cancer table lie well inside both if whitened, and well outside if not.
"""
_FEW_COLUMNS = 10
_ENOUGH_ROWS = 20
"""The least number of rows from which the shape of a class can be judged."""
_NOT_BY_CHANCE = 1e-5
"""The p-value below which a class counts as not Gaussian."""


class Gaps(NamedTuple):
    """The error on the training rows less the theory's, at each time or for each rule that was compared."""

    values: Floats
    noise: Floats
    """The standard error of each value, from the spread of the runs."""
    runs: int
    """The number of runs that each value is a mean of."""

    @property
    def largest(self) -> float:
        """Return the size of the largest gap."""
        return float(np.abs(self.values).max())

    @property
    def are_small(self) -> bool | None:
        """Return True if all are small, False if one is large beyond noise, and None if the runs cannot tell."""
        if not len(self.values) or self.runs < 2:
            return None
        if self.largest <= MOST_GAP:
            return True if self.noise.mean() <= MOST_GAP else None
        # A few runs can agree by luck at one time, so none counts as more certain than the average.
        margin = stdtrit(self.runs - 1, _CONFIDENCE) * np.maximum(self.noise, self.noise.mean())
        return False if np.any(np.abs(self.values) > MOST_GAP + margin) else None


class Verdict(NamedTuple):
    """The judgement whether the model fits a table, and the sentences that say so to the user."""

    fits: bool | None
    """It is None if that cannot be told."""
    words: str


def cannot_tell(why: str) -> Verdict:
    """Return the verdict that leaves the question open, for the reason in the clause `why`."""
    return Verdict(None, f"We cannot tell whether the model fits: {why}.")


def no_theory(why: str) -> Verdict:
    """Return the verdict where there is no theory, for the reason in `Setup.why_no_theory`."""
    return Verdict(None, f"There is no theory here: {why}.")


def _misshapen(fit: Fit) -> str:
    """Return a clause on how the classes differ from balls by more than chance, or "" if they do not."""
    rows = len(fit.train.xi)
    if rows < _ENOUGH_ROWS:
        return ""
    if fit.elongation > _ELONGATED:
        return f"along the line between two means, the classes have {fit.elongation:.1f} times their average variance"
    # The rows of a true ball have the roundness 1/(1 + N/rows).
    if fit.roundness * (1 + fit.N / rows) < _ROUND:
        directions = max(round(fit.roundness * fit.N), 1)
        return f"the classes are not round, and spread over about {directions} of {fit.N:,} directions"
    if fit.elongation < 1 / _ELONGATED:
        return "along the line between two means, the classes have far less than their average variance"
    return ""


def _not_gaussian(fit: Fit) -> str:
    """Return a clause on a class that fails D'Agostino and Pearson's test of normality along its mean, or ""."""
    from scipy.stats import normaltest

    for index, label in enumerate(fit.labels):
        along = fit.train.xi[fit.train.classes == index] @ fit.B[index]
        if len(along) >= _ENOUGH_ROWS and along.std() > 1e-6 and normaltest(along).pvalue < _NOT_BY_CHANCE:
            return f"the class {quoted(label)} fails a test for being Gaussian"
    return ""


def _departure(fit: Fit) -> str:
    """Return a sentence on an assumption of the model that the table was found to break, if there is one."""
    if shape := _misshapen(fit):
        return f"Unlike in the model, {shape}." if fit.is_whitened else f"Unlike in the model, {shape}. Try whitening."
    if spread := _not_gaussian(fit):
        return f"Unlike in the model, {spread}."
    if fit.N < _FEW_COLUMNS:
        return f"The theory is for many columns, and this table has {fit.N}."
    return ""


def verdict_on(fit: Fit, gaps: Gaps, compared: str = "") -> Verdict:
    """Return the verdict on a table, judged by the measured gaps, of which there must be at least one.

    `compared` says where they were measured, as in " up to α = 3". If the table is not whitened, the verdict may
    suggest that.
    """
    size = f"{max(gaps.largest, 0.001):.3f}" if gaps.largest < 1000 else f"{gaps.largest:.2g}"
    missed = f"the training rows are up to {size} from the theory{compared}"
    if len(fit.train.xi) <= fit.N:
        few = f"there are only {len(fit.train.xi):,} training rows for {fit.N:,} columns"
        return Verdict(False, f"The model does not fit these data: {few}, and {missed}.")
    if gaps.are_small:
        return Verdict(True, f"The model fits these data: the training rows are within {size} of the theory{compared}.")
    if gaps.are_small is None:
        noise = "a single run does not show its noise" if gaps.runs < 2 else f"{gaps.runs} runs leave too much noise"
        return cannot_tell(f"{missed}, but {noise}")
    return Verdict(False, f"The model does not fit these data: {missed}. {_departure(fit)}".rstrip())
