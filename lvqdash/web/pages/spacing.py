"""Numbers for the scenarios that a page states. They are short, so that they read well in an export."""

import numpy as np


def short(value: float, digits: int = 6) -> float:
    """Return a number with so many significant digits."""
    return float(f"{value:.{digits}g}")


def log_spaced(low: float, high: float, count: int) -> list[float]:
    """Return short numbers in equal ratios. The two ends stay exactly as they are given."""
    return [low, *map(short, np.geomspace(low, high, count)[1:-1]), high]
