"""The verdict on whether the approximate theory of a learned matrix describes real training on a table."""

from lvqdash.tables.fit import Fit
from lvqdash.tasks.verdict import Gaps, Verdict

MATRIX_THEORY = "approximate theory"
"""What the theory of a learned matrix is called wherever it shows."""
_SUBJECT = f"{MATRIX_THEORY} of the matrix"


def cannot_tell_of_matrix(why: str) -> Verdict:
    """Return the verdict that leaves the question open, for the reason in the clause `why`."""
    return Verdict(None, f"We cannot tell whether the {_SUBJECT} fits: {why}.")


def verdict_on_matrix(fit: Fit, gaps: Gaps, compared: str = "") -> Verdict:
    """Return the verdict by the measured gaps, as `verdict_on` does for the theory without a matrix."""
    size, rows = f"{max(gaps.largest, 0.001):.3f}", "training points" if fit.is_made else "training rows"
    if gaps.are_small:
        return Verdict(True, f"The {_SUBJECT} fits these data: the {rows} are within {size} of it{compared}.")
    missed = f"the {rows} are up to {size} from it{compared}"
    if gaps.are_small is None:
        noise = "a single run does not show its noise" if gaps.runs < 2 else f"{gaps.runs} runs leave too much noise"
        return cannot_tell_of_matrix(f"{missed}, but {noise}")
    assumptions = "It takes each class as a Gaussian, and neglects the matrix's fluctuations."
    return Verdict(False, f"The {_SUBJECT} does not fit these data: {missed}. {assumptions}")
