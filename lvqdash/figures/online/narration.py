"""What each example of a run does, in plain words."""

from collections.abc import Sequence

import numpy as np

from lvqdash.figures.text import markup, subscript
from lvqdash.kernels import Floats
from lvqdash.tasks.walkthrough import WalkthroughResult

VISIBLE_MOVE = 0.005
"""A smaller share of the way is not drawn or named."""


def named(prototypes: Sequence[int], verb: str = "", plural: str = "") -> str:
    """Such as "w₁ and w₂ move"."""
    *others, last = (f"w{subscript(S)}" for S in prototypes)
    return f"{', '.join(others)} and {last} {plural}".strip() if others else f"{last} {verb}".strip()


def _winning(result: WalkthroughResult, n: int) -> str:
    scenario, winner, d = result.scenario, int(result.winners[n]), result.distances[n]
    wins = named([winner], "is nearest" if np.sum(d == d[winner]) == 1 else "wins a tie")
    if not scenario.rule.supervised:
        return f"{wins}."
    return f"{wins}, and {'right' if scenario.labels[winner] == result.labels[n] else 'wrong'}."


def _moving(move: Floats) -> str:
    towards, away = (np.flatnonzero(sign * move >= VISIBLE_MOVE).tolist() for sign in (1, -1))
    share = f"{np.abs(move).max():.0%}"
    if towards and away:
        return f"{named(towards, 'moves', 'move')} towards it, and {named(away)} away."
    if len(towards) == 1:
        return f"{named(towards)} moves {share} of the way towards it."
    if len(away) == 1:
        return f"{named(away)} moves away, by {share} of its distance."
    if towards or away:
        return f"{named(towards or away)} move {'towards' if towards else 'away from'} it."
    return "Hardly anything moves." if move.any() else "Nothing moves."


def sentences(result: WalkthroughResult, n: int) -> list[str]:
    """Markup for example n, from 0: that it appears, who wins it, and what moves."""
    scenario = result.scenario
    appears = f"is of class {markup(result.labels[n])}" if scenario.rule.supervised else "arrives"
    moving = (
        _moving(result.moves[n]) if result.moves[n].any() or not scenario.weight_decay else "The rule moves nothing."
    )
    return [f"Example {n + 1:,} {appears}.", _winning(result, n), moving]
