"""The words for any number of a result, from its name, such as "error on class 2" for `class_error_2`.

A quantity that is not listed here is called by its name, with spaces for the underscores.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lvqdash.figures.online.group_plane import group_names
from lvqdash.figures.text import subscript
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import OnTable
from lvqdash.tasks.columns import Column

LEAST, LARGEST = "least", "largest"


class Wording(NamedTuple):
    """What a number is called, in plain text, and how it is to be read."""

    name: str
    symbol: str = ""
    best: str = ""
    """`LEAST` or `LARGEST`, whichever value is the best. It is empty if no value is better than another."""
    is_share: bool = False
    """It is true for a share of the examples, which a sentence gives in per cent."""

    @property
    def title(self) -> str:
        """Return the name and then the symbol."""
        return f"{self.name} {self.symbol}".strip()


_WORDINGS = {
    "error": Wording("error", "ε", LEAST, True),
    "class_error": Wording("error on {}", "", LEAST, True),
    "train_error": Wording("training error", "", LEAST, True),
    "test_error": Wording("held-out error", "", LEAST, True),
    "best_linear_error": Wording("best linear error", is_share=True),
    "least_error": Wording("least possible error", is_share=True),
    "quantisation_error": Wording("quantisation error", "E", LEAST),
    "train_quantisation_error": Wording("quantisation error in training", "", LEAST),
    "test_quantisation_error": Wording("held-out quantisation error", "", LEAST),
    "distortion": Wording("distortion", "", LEAST),
    "test_distortion": Wording("held-out distortion", "", LEAST),
    "k_means_distortion": Wording("distortion of k-means"),
    "cost": Wording("cost per example"),
    "e_train": Wording("training cost"),
    "e_test": Wording("test cost", "", LEAST),
    "auc": Wording("area under the ROC curve", "", LARGEST),
    "match": Wording("axis match", "", LARGEST),
    "angle": Wording("angle", "φ", LEAST),
    "plateau_length": Wording("length of the plateau", "", LEAST),
    "delta_q": Wording("distance", "Δq"),
    "R": Wording("overlap", "R"),
    "Q": Wording("overlap", "Q"),
    "relevances": Wording("relevance of {}", "Λ"),
    "growth_rates": Wording("growth rate"),
    "critical_delta": Wording("critical window", "δ_c"),
    "critical_eta": Wording("critical rate", "η_c"),
    "uncertainty": Wording("uncertainty of the error"),
    "approximation_error": Wording("error of the approximation"),
    "stopped_at": Wording("time of stopping"),
    "f": Wording("free energy", "f"),
    "specialisation": Wording("specialisation", "Δ"),
    "frozen": Wording("frozen share"),
}
_DERIVED = {"_std": "spread of the {}", "_uncertainty": "standard error of the {}"}
"""The words for a quantity whose name is that of another with this ending."""


def _nth(names: Sequence[Any] | None, index: int, otherwise: Any) -> Any:
    return names[index] if names and index < len(names) else otherwise


def _entry_name(quantity: str, index: int, scenario: Scenario, result: object) -> str:
    """Return the name of a class, a group of features or a table's column. Only a `result` knows those of a table."""
    if quantity == "class_error":
        if not isinstance(scenario, OnTable):
            return f"class {_nth(scenario.classes, index, index + 1)}"
        return str(_nth(getattr(result, "class_names", None), index, f"class {index + 1}"))
    if isinstance(scenario, OnTable):
        return str(_nth(getattr(result, "columns", None), index, f"column {index + 1}"))
    return str(_nth(group_names(scenario.mixture), index, f"group {index + 1}"))


def _worded(quantity: str, entry: tuple[int, ...], scenario: Scenario, result: object) -> Wording:
    if quantity not in _WORDINGS:
        for ending, words in _DERIVED.items():
            if quantity.endswith(ending):
                plain = _worded(quantity.removesuffix(ending), entry, scenario, result)
                return Wording(words.format(plain.title), is_share=plain.is_share)
        if quantity.startswith("theory_"):
            plain = _worded(quantity.removeprefix("theory_"), entry, scenario, result)
            return plain._replace(name=f"theory’s {plain.name}")
    wording = _WORDINGS.get(quantity, Wording(quantity.replace("_", " ")))
    if not entry:
        return wording._replace(name=wording.name.removesuffix(" on {}").removesuffix(" of {}"))
    name = wording.name
    if "{}" in name:
        name = name.format(_entry_name(quantity, entry[0], scenario, result))
    elif quantity == "Q" and len(set(entry)) == 1:
        name = "squared length"
    elif (quantity, entry) == ("growth_rates", (0,)):
        name = "largest growth rate"
    elif not wording.symbol:
        name = f"{name} {', '.join(str(index + 1) for index in entry)}"
    return wording._replace(name=name, symbol=wording.symbol and wording.symbol + subscript(*entry))


def wording_of(name: str, scenario: Scenario, result: object = None) -> Wording:
    """Return the words for the number with this name. The scenario's `result` adds the names in a table."""
    return _worded(*Column.named(name), scenario, result)
