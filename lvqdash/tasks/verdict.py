"""The verdict on whether the theory of the fitted clusters, or of a matrix, describes real training on a table."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from lvqdash.kernels import Floats
from lvqdash.tables.fit import Fit
from lvqdash.tasks.departures import about_scale, departure_of

MOST_GAP = 0.03
"""The model fits if real training stays this near to the theory."""
MATRIX_THEORY = "approximate theory"
"""What the theory of a learned matrix is called wherever it shows."""
_MATRIX_ASSUMPTIONS = "It takes each class as a Gaussian, and neglects the matrix's fluctuations."
_CONFIDENCE = 0.995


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


def _subject(has_matrix: bool) -> str:
    """Return what is judged, without an article."""
    return f"{MATRIX_THEORY} of the matrix" if has_matrix else "model"


def cannot_tell(why: str, has_matrix: bool = False) -> Verdict:
    """Return the verdict that leaves the question open, for the reason in the clause `why`."""
    return Verdict(None, f"We cannot tell whether the {_subject(has_matrix)} fits: {why}.")


def no_theory(why: str) -> Verdict:
    """Return the verdict where there is no theory, for the reason in `Setup.why_no_theory`."""
    return Verdict(None, f"There is no theory here: {why}.")


def trained_on(fit: Fit) -> str:
    """Return what a verdict calls the examples that are trained on."""
    return "training points" if fit.is_made else "training rows"


def verdict_on(fit: Fit, gaps: Gaps, compared: str = "", has_matrix: bool = False) -> Verdict:
    """Return the verdict on a table, judged by the measured gaps, of which there must be at least one.

    `compared` says where they were measured, as in " up to α = 3". The theory of a learned matrix takes each class's
    whole covariance, so what keeps the fitted clusters from describing the rows is not held against it.
    """
    size = f"{max(gaps.largest, 0.001):.3f}" if gaps.largest < 1000 else f"{gaps.largest:.2g}"
    rows, columns = trained_on(fit), "dimensions" if fit.is_made else "columns"
    subject, theory = _subject(has_matrix), "it" if has_matrix else "the theory"
    missed = f"the {rows} are up to {size} from {theory}{compared}"
    if len(fit.train.xi) <= fit.N and not has_matrix:
        few = f"there are only {len(fit.train.xi):,} {rows} for {fit.N:,} {columns}"
        return Verdict(False, f"The {subject} does not fit these data: {few}, and {missed}.")
    if gaps.are_small:
        return Verdict(True, f"The {subject} fits these data: the {rows} are within {size} of {theory}{compared}.")
    if gaps.are_small is None:
        noise = "a single run does not show its noise" if gaps.runs < 2 else f"{gaps.runs} runs leave too much noise"
        undecided = cannot_tell(f"{missed}, but {noise}", has_matrix)
        return undecided if has_matrix else Verdict(None, f"{undecided.words} {about_scale(fit)}".rstrip())
    cause = _MATRIX_ASSUMPTIONS if has_matrix else departure_of(fit)
    return Verdict(False, f"The {subject} does not fit these data: {missed}. {cause}".rstrip())
