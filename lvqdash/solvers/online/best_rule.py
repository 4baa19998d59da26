"""The best heights found for a step rule."""

from itertools import count

import numpy as np
from scipy.optimize import minimize

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.rules import Rule
from lvqdash.scenario.searches import MOST_ROUNDS, RuleSearch
from lvqdash.solvers.online.stepwise import final_loss

_NUDGE = 1e-4
_GAIN = 1000
"""L-BFGS-B takes its first step, and judges its progress, as if the function were of order 1."""


def with_heights(search: RuleSearch, heights: Floats) -> Rule:
    """Return the step rule with other heights: first f_J on each step, and then f_W.

    Under a learned metric f_W is −f_J, and is not among the heights. The rule is not validated, since a search may try
    one that never moves.
    """
    rule = search.rule
    right, wrong = (np.array([heights, 0.0 - heights]) if search.metric_rate else heights.reshape(2, -1)).tolist()
    return rule.model_construct(name=rule.name, edges=rule.edges, right=tuple(right), wrong=tuple(wrong))


def first_heights(search: RuleSearch) -> Floats:
    """Return the heights at which the search begins, which are the rule's own, cut to ±1."""
    _, right, wrong = search.rule.stairs
    return (right if search.metric_rate else np.concatenate([right, wrong])).clip(-1, 1)


def best_heights(replay: Replay, search: RuleSearch) -> None:
    """Search by L-BFGS-B, with the gradient by differences, and report the `heights` whenever they lower the error."""
    start = first_heights(search)
    shares = count(0, 1 / MOST_ROUNDS)

    def error(heights: Floats) -> float:
        return final_loss(replay, search.under(with_heights(search, heights)), search.alpha_max)

    reported = first = error(start)

    def with_slopes(heights: Floats) -> list[float]:
        here, nudges = error(heights), np.where(heights > 0, -_NUDGE, _NUDGE)
        return [here, *((error(heights + step) - here) / step.sum() for step in np.diag(nudges))]

    def objective(heights: Floats) -> tuple[float, Floats]:
        # One step of the journal for all the runs, so that a later part has few to replay.
        found = replay.once(lambda: with_slopes(heights))
        return _GAIN * (found[0] - first), _GAIN * found[1:]

    def accepted(heights: Floats) -> None:
        nonlocal reported
        # Short numbers, for the link and the editor.
        short = heights.round(3)
        if short.any() and (reached := error(short)) < reported:
            reported = reached
            replay.report(heights=short)
        replay.report(next(shares))

    def use_up_the_part() -> list[float]:
        replay.spend(PART)
        return []

    options = {"maxiter": MOST_ROUNDS, "maxfun": MOST_ROUNDS * 3 // 2, "ftol": 1e-4, "gtol": 1e-3, "maxcor": 20}
    minimize(
        objective, start, jac=True, method="L-BFGS-B", bounds=[(-1, 1)] * len(start), callback=accepted, options=options
    )
    # A last part without work, which leaves a page the room to draw the outcome.
    replay.once(use_up_the_part)
    replay.once(list)
