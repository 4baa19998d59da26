"""Wordings that the headlines of all pages share. A number is tied to its unit or its noun by a no-break space."""

import math

NO_BREAK = "\N{NO-BREAK SPACE}"


def significant(value: float, digits: int = 3) -> str:
    """Return a result with so many significant digits, such as "−0.560". Zeros stay, so its length holds still."""
    if not math.isfinite(value):
        return "–"
    rounded = float(f"{value:.{digits}g}")
    if rounded == 0:
        return "0"
    if not 1e-6 <= abs(rounded) < 1e9:
        return f"{rounded:.{digits - 1}e}".replace("-", "−")
    places = max(0, digits - 1 - math.floor(math.log10(abs(rounded))))
    return f"{rounded:,.{places}f}".replace("-", "−")


def amount(value: float) -> str:
    """Return a setting without needless zeros, such as "2.5" or "100,000"."""
    digits, e, exponent = significant(value, 6).partition("e")
    if "." in digits:
        digits = digits.rstrip("0").removesuffix(".")
    return digits + e + exponent


def percent(error: float, digits: int = 3) -> str:
    """Return a share of the examples, such as "21.5 %" for 0.215. One that is below a millionth is only bounded."""
    if 0 < error < 1e-6:
        return f"under 0.0001{NO_BREAK}%"
    return f"{significant(100 * error, digits)}{NO_BREAK}%"


def percent_of_rows(error: float) -> str:
    """Return a share of some rows, such as "9.11 %" or "0.08 %". A small one rests on few, so has fewer digits."""
    return percent(error, 3 if error >= 0.01 else 2 if error >= 0.001 else 1)


def loss_number(loss: str, value: float, digits: int = 3) -> str:
    """Return the value of the `error` as a percentage, or that of the `quantisation_error` as it is."""
    return percent(value, digits) if loss == "error" else significant(value, digits)


def scoring(loss: str, number: str) -> str:
    """Return what is said of a learner whose loss has this written value, such as "gets 21.5 % wrong"."""
    return f"gets {number} wrong" if loss == "error" else f"has a quantisation error of {number}"


def counted(count: float, noun: str) -> str:
    """Return a number with its noun, such as "1 run" or "2,000 runs"."""
    written = amount(count)
    return f"{written}{NO_BREAK}{noun}" if written == "1" else f"{written}{NO_BREAK}{noun}s"


def examples_per_dimension(alpha: float) -> str:
    """Return a time or the size of a training set in words, such as "40 examples per dimension"."""
    return f"{counted(alpha, 'example')} per dimension"
