"""Numbers and symbols as they are shown."""

import html
import re
from typing import NamedTuple

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Quantity(NamedTuple):
    name: str
    symbol: str


LOSSES = {"error": Quantity("generalisation error", "ε"), "quantisation_error": Quantity("quantisation error", "E")}


def subscript(*indices: int) -> str:
    """Indices from 0, as people count them: ₁₂, or ₁,₁₂ where digits would run together."""
    return ("," if max(indices) > 8 else "").join(str(index + 1) for index in indices).translate(SUBSCRIPTS)


def markup(text: object) -> str:
    """Any text, safe from Plotly's reading of tags."""
    return html.escape(str(text), quote=False)


def symbols(text: str) -> str:
    """Safe text in which v_G has its subscript."""
    return re.sub(r"(?<=\b\w)_([\w⊥]+)", r"<sub>\1</sub>", markup(text))


def format_number(value: float, digits: int = 3) -> str:
    """A number to a few significant figures, with a true minus sign."""
    text = f"{value:,.0f}" if 10**digits <= abs(value) < 1e6 else f"{value:.{digits}g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")
