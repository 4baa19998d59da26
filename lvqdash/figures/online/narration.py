"""Plain words for what each example of a run does."""

import numpy as np

from lvqdash.figures.text import class_name, prototypes_clause
from lvqdash.kernels import Floats
from lvqdash.tasks.walkthrough import WalkthroughResult

VISIBLE_MOVE = 0.005
"""A smaller share of the way is not drawn or named."""


def _winning(result: WalkthroughResult, n: int) -> str:
    scenario, winner, d = result.scenario, int(result.winners[n]), result.distances[n]
    wins = prototypes_clause([winner], "is nearest" if np.sum(d == d[winner]) == 1 else "wins a tie")
    if not scenario.rule.supervised:
        return f"{wins}."
    return f"{wins}, and {'right' if scenario.labels[winner] == result.labels[n] else 'wrong'}."


def _moving(move: Floats) -> str:
    """Return a sentence on a `move`, which holds the share of the way to the example that each prototype goes."""
    towards, away = (np.flatnonzero(sign * move >= VISIBLE_MOVE).tolist() for sign in (1, -1))
    share = f"{100 * np.abs(move).max():.0f}\N{NO-BREAK SPACE}%"
    if towards and away:
        return f"{prototypes_clause(towards, 'moves', 'move')} towards it, and {prototypes_clause(away)} away."
    if len(towards) == 1:
        return f"{prototypes_clause(towards)} moves {share} of the way towards it."
    if len(away) == 1:
        return f"{prototypes_clause(away)} moves away, by {share} of its distance."
    if towards or away:
        return f"{prototypes_clause(towards or away)} move {'towards' if towards else 'away from'} it."
    return "Hardly anything moves." if move.any() else "Nothing moves."


def sentences(result: WalkthroughResult, n: int) -> list[str]:
    """Return three sentences of markup on the example n, from 0: that it appears, who wins it, and what moves."""
    scenario, move = result.scenario, result.moves[n]
    appears = f"is of {class_name(result.labels[n])}" if scenario.rule.supervised else "arrives"
    moving = "The rule moves nothing." if scenario.weight_decay and not move.any() else _moving(move)
    return [f"Example {n + 1:,} {appears}.", _winning(result, n), moving]
