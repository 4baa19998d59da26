"""The ways in which a computation can end."""

from enum import StrEnum
from typing import Self


class Status(StrEnum):
    """The way in which a computation ended. Each member equals its name in lower case, such as "ok"."""

    verb: str
    """The word or two that stand for it in a legend or a table."""
    message: str
    """The words that explain it to the user, in which `{when}` stands for the time at which the run ended."""

    OK = "ok", "settles", ""
    DIVERGED = (
        "diverged", "diverges",
        "The prototypes diverge: at {when} they are too far out to follow, so the curve ends there.",
    )  # fmt: skip
    COLLAPSED = (
        "collapsed", "collapses",
        "Two prototypes collide at {when}, and the limit η → 0 has no curve beyond. A finite η keeps them apart.",
    )  # fmt: skip
    STOPPED = (
        "stopped", "stops early",
        "The equations are too stiff to follow beyond {when} within the budget, so the curve ends there. A shorter "
        "time or less extreme settings may help.",
    )  # fmt: skip
    UNDECIDED = (
        "undecided", "undecided",
        "The learner has neither settled nor clearly diverged by the last time that could be reached.",
    )  # fmt: skip
    FAILED = "failed", "failed", "This point could not be computed"

    def __new__(cls, word: str, verb: str = "", message: str = "") -> Self:
        member = str.__new__(cls, word)
        member._value_, member.verb, member.message = word, verb, message
        return member

    def __repr__(self) -> str:
        return repr(self.value)
