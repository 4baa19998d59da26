"""Numbers and symbols as they are shown."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

MOST_NAMED = 5
"""Up to so many prototypes each have a name, such as w₁, and a colour of their own."""
NOT_TRAINED = "Not trained yet"
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Quantity(NamedTuple):
    """A quantity's name in words, and its symbol."""

    name: str
    symbol: str


LOSSES = {"error": Quantity("generalisation error", "ε"), "quantisation_error": Quantity("quantisation error", "E")}


class Worded(str):
    """The words for an axis, a curve or a column on a plot, which a CSV file calls by another name.

    Programs read those files, so their names are part of the format, and the words on the screen are not.
    """

    in_csv: str


def worded(words: str, in_csv: str) -> Worded:
    """Return the markup `words`, for which a CSV file has the name `in_csv`."""
    made = Worded(words)
    made.in_csv = in_csv
    return made


def csv_name(words: str) -> str:
    """Return the markup by which a CSV file knows the axis, curve or column that has these words."""
    return words.in_csv if isinstance(words, Worded) else words


def loss_title(loss: str, brief: bool = False) -> Worded:
    """Return the title of an axis for a key of `LOSSES`, as it is measured on new examples."""
    in_csv = " ".join(LOSSES[loss])
    if loss == "error":
        return worded("error on new examples ε", in_csv)
    return worded(in_csv if brief else f"{in_csv} (the k-means cost)", in_csv)


def seen_loss_title(loss: str, brief: bool = False) -> Worded:
    """Return the title of an axis that also holds the loss on the examples that were trained on."""
    return worded("share misclassified ε", "error ε") if loss == "error" else loss_title(loss, brief)


def distortion_title(brief: bool = False) -> Worded:
    """Return the title of an axis for the mean squared distance from a row to its nearest prototype."""
    return worded("distortion" if brief else "distortion (mean squared distance)", "distortion")


def subscript(*indices: int) -> str:
    """Return indices from 0 as a subscript that counts from 1: ₁₂, or ₁,₁₂ if digits would run together."""
    return ("," if max(indices) > 8 else "").join(str(index + 1) for index in indices).translate(SUBSCRIPTS)


def markup(text: object) -> str:
    """Return any text in a form in which Plotly finds no tags."""
    return html.escape(str(text), quote=False)


def shortened(name: str, most: int = 16) -> str:
    """Return a user's text as markup of at most so many letters. It keeps its end, in which names often differ."""
    tail = (most - 1) * 2 // 5
    return markup(name if len(name) <= most else f"{name[: most - 1 - tail]}…{name[-tail:]}")


def without_shared_word(names: Sequence[str]) -> tuple[str, list[str]]:
    """Return the word with which all of many names begin, as "digit 0" to "digit 9" do, and the rest of each name.

    If there is no such word, return "" and the whole names.
    """
    parts = [name.partition(" ") for name in names]
    firsts, rests = {first for first, _, _ in parts}, [rest for _, _, rest in parts]
    if len(names) > 3 and len(firsts) == 1 and all(rests):
        return firsts.pop(), rests
    return "", list(names)


def symbols(text: str) -> str:
    """Return a text as markup, in which a symbol such as v_G has its subscript."""
    return re.sub(r"(?<=\b\w)_([\w⊥]+)", r"<sub>\1</sub>", markup(text))


def format_number(value: float, digits: int = 3) -> str:
    """Return a number to a few significant figures, with a true minus sign."""
    text = f"{value:,.0f}" if 10**digits <= abs(value) < 1e6 else f"{value:.{digits}g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def format_fixed(value: float, places: int, sign: str = "") -> str:
    """Return a number to so many decimal places, with a true minus sign. A `sign` of "+" shows a plus too."""
    # Adding 0 turns −0 into 0.
    return f"{round(value, places) + 0:{sign}.{places}f}".replace("-", "−")


def tinted(sign: str, colour: str) -> str:
    """Return the markup for a sign in a colour."""
    return f'<span style="color:{colour}">{sign}</span>'


def class_name(label: object) -> str:
    """Return the markup that names a class."""
    return f"class {markup(label)}"


def prototype_name(S: int) -> str:
    """Return "w₁" for the prototype 0."""
    return f"w{subscript(S)}"


def prototypes_clause(prototypes: Sequence[int], singular: str = "", plural: str = "") -> str:
    """Return the prototypes' names and the form of a verb that agrees with them, as in "w₁ and w₂ move"."""
    *others, last = map(prototype_name, prototypes)
    clause = f"{', '.join(others)} and {last} {plural}" if others else f"{last} {singular}"
    return clause.strip()
