"""Whether the model fits a table, and if not, why."""

from typing import NamedTuple

from lvqdash.tables.fit import Fit

MOST_GAP = 0.03
"""Between the theory and real training, in the error on the training rows."""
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


def verdict_on(fit: Fit, whitened: bool, gap: float | None, noise: float = 0.0) -> Verdict:
    """`gap` is the largest distance of real training from the theory, and `noise` what chance may add to it."""
    off = gap is not None and gap > MOST_GAP + noise
    few_rows = f"there are only {len(fit.train.xi):,} training rows for {fit.N:,} columns"
    if len(fit.train.xi) <= fit.N:
        why = few_rows
    elif shape := _of_shape(fit):
        why = shape if whitened else f"{shape}. Try whitening"
    elif not off:
        agreement = (
            "the classes are nearly round" if gap is None else f"the training rows are within {gap:.3f} of the theory"
        )
        return Verdict(True, f"The model fits these data: {agreement}.")
    elif fit.N < _FEW_COLUMNS:
        why = f"the theory is for many columns, and there {'is' if fit.N == 1 else 'are'} only {fit.N}"
    else:
        why = few_rows if len(fit.train.xi) < _FEW_ROWS * fit.N else "a class is not one Gaussian cluster"
    missed = f" The training rows are up to {gap:.2f} from the theory." if off else ""
    first, _, advice = why.partition(". ")
    return Verdict(False, f"The model does not fit these data: {first}.{missed}" + f" {advice}." * bool(advice))
