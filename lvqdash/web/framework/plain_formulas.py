"""Formulas as plain text, for the places that cannot hold MathML: a menu, a line of status, a window's title."""

import unicodedata
from xml.etree import ElementTree

from lvqdash.figures.text import SUBSCRIPTS
from lvqdash.web.framework.markup import with_formulas

_RAISED = str.maketrans("0123456789−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")
_ACCENTS = {"~": "\u0303", "˜": "\u0303", "^": "\u0302", "ˆ": "\u0302", "¯": "\u0304", "‾": "\u0304", "˙": "\u0307"}
_RELATIONS = set("=<>≈≤≥≠→")


def _bracketed(part: str) -> str:
    return part if part.isalnum() or len(part) < 2 else f"({part})"


def _lowered(part: str) -> str:
    return part.translate(SUBSCRIPTS) if part.isdecimal() else f"_{_bracketed(part)}"


def _raised(part: str) -> str:
    return part.translate(_RAISED) if part.lstrip("−+").isdecimal() else f"^{_bracketed(part)}"


def _spelt(element: ElementTree.Element) -> str:
    """Return an element of MathML as plain text."""
    parts = list(map(_spelt, element))
    match element.tag, parts:
        case "msub" | "munder", [base, below]:
            return base + _lowered(below)
        case "msup", [base, above]:
            return base + _raised(above)
        case "msubsup" | "munderover", [base, below, above]:
            return base + _lowered(below) + _raised(above)
        case "mover", [base, accent]:
            return base + _ACCENTS.get(accent, accent)
        case "mfrac", [above, below]:
            return f"{_bracketed(above)}/{_bracketed(below)}"
        case "mspace", _:
            return " "
        case "msqrt", _:
            return f"√{_bracketed(''.join(parts))}"
    own = element.text or ""
    if element.tag == "mi":
        own = unicodedata.normalize("NFKC", own)  # Mathematical italics and bold become the letters themselves.
    elif element.tag == "mo" and own in _RELATIONS:
        own = f" {own} "
    return own + "".join(part + (child.tail or "") for part, child in zip(parts, element, strict=True))


def in_plain_text(text: str) -> str:
    r"""Return a line with its formulas spelt out, so that $\eta^2 / v_1$ becomes η²/v₁."""
    if "$" not in text:
        return text
    return _spelt(ElementTree.fromstring(f"<line>{with_formulas(text).source}</line>"))
