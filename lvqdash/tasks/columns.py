"""The names of a result's numbers, such as `class_error_2`, and the refusal of a name that is not among them."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from numbers import Real
from typing import Any, NamedTuple

from lvqdash.schema.errors import ScenarioError, quoted, suggestion_parts

NO_NUMBERS = ("label", "labels", "one_label", "each_run")
"""The quantities that are never measured, even where they are None, or where a class has a number for its name."""
_MOST_LISTED = 20


class Column(NamedTuple):
    """A name taken apart: R_1_2 is the entry (0, 1) of the quantity R, and `error` has no index."""

    quantity: str
    entry: tuple[int, ...]

    @classmethod
    def named(cls, name: str) -> "Column":
        """Return the parts of a column's name."""
        quantity = re.sub(r"(_[1-9][0-9]{0,5})+$", "", name)
        return cls(quantity, tuple(int(number) - 1 for number in name[len(quantity) :].split("_")[1:]))


def is_number(value: Any) -> bool:
    """Return whether a value is one number, which may be NaN. True and False are none."""
    return isinstance(value, Real) and not isinstance(value, bool)


def finite(value: Any) -> float | None:
    """Return a value as a float if it is one finite number, and else None."""
    return float(value) if is_number(value) and math.isfinite(value) else None


class Offer(NamedTuple):
    """What can be measured in a result. A result on which no work has been done can mostly tell already."""

    numbers: Sequence[str] = ()
    """The names of its numbers, even of those that are NaN."""
    undecided: Collection[str] = ()
    """The quantities that it lacks, but may have once more work is done, or if its run ends in another way."""
    lacking: Collection[str] = ()
    """The quantities that its task has only with other settings."""
    others: Collection[str] = ()
    """The names of whatever else it reports, such as text."""
    is_whole: bool = True
    """It is false if the result has no row yet, so that any name may still turn up."""

    @property
    def names(self) -> list[str]:
        """Return the names to suggest. An undecided quantity with entries is named by those."""
        return [*self.numbers, *(quantity for quantity in self.undecided if not self.entries(quantity))]

    def may_have(self, name: str) -> bool:
        """Return whether the result has a number of this name, or it is too early to tell."""
        return name in self.numbers or not self.is_whole or Column.named(name).quantity in self.undecided

    def entries(self, quantity: str) -> list[str]:
        """Return the names of a quantity's numbers."""
        return [name for name in self.numbers if Column.named(name).quantity == quantity]

    def knows(self, quantity: str) -> bool:
        """Return whether the task may have numbers of this quantity, with these settings or with others."""
        return not self.is_whole or quantity in (*self.undecided, *self.lacking) or bool(self.entries(quantity))


def not_offered(name: str, offers: Sequence[Offer], named: Iterable[str] = (), where: str = "") -> ScenarioError:
    """Return the error for a name that none of the `offers` has, with the nearest names.

    `named` are the names that are allowed besides, and `where` says which row is read, if that needs saying.
    """
    # Keys count from 0 and take dots, so class_error_0 and class_error.1 are likely slips.
    quantity = re.sub(r"([_.][0-9]+)+$", "", name)
    entries = max((offer.entries(quantity) for offer in offers), key=len, default=[])
    if len(entries) > 1:
        return ScenarioError(f"{quantity} has the entries {entries[0]} to {entries[-1]}, and no {name}")
    meant = ""
    if any(name in offer.others for offer in offers):
        problem = "is not a single number"
    elif any(quantity in offer.lacking for offer in offers):
        problem = "is not reported with these settings"
    else:
        meant = name
        problem = f"is not known in {where}, which is the only row that is measured" if where else "is not known"
    known = dict.fromkeys([*named, *(each for offer in offers for each in offer.names)])
    # The list is cut short, so the first entry of every quantity comes before the further ones.
    listed = sorted(known, key=lambda each: any(Column.named(each).entry))
    return ScenarioError([f"{quoted(name)} {problem}; ", *suggestion_parts(meant, listed, _MOST_LISTED)])
