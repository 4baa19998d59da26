"""The best linear decision along a run."""

from functools import lru_cache, partial

import numpy as np

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats
from lvqdash.prices.online import linear_refining_price, linear_search_price
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.learner import Learner
from lvqdash.theory.linear import Hyperplane, LinearProblem, has_closed_form
from lvqdash.theory.mixture import Mixture

_ANCHORS, _AT_ONCE = 9, 200


def _first_class(data: Scenario) -> tuple[bool, ...]:
    return tuple(label == data.classes[0] for label in data.cluster_labels)


@lru_cache(maxsize=16)
def _remembered(mixture: Mixture, first_class: tuple[bool, ...], p: bytes) -> Hyperplane:
    """Return the best decision, from a cache: a search costs more than a curve, and most sliders leave the data."""
    return LinearProblem(mixture, np.array(first_class)).best(np.frombuffer(p))


def best_decision(learner: Learner) -> Hyperplane:
    """Return the best linear decision between two classes, once all schedules of the priors have ended."""
    return best_at(learner, learner.priors(np.array([learner.last_knot]))[0])


def best_at(data: Scenario, p: Floats) -> Hyperplane:
    """Return the best linear decision between a scenario's two classes, if its clusters have the priors p."""
    return _remembered(data.mixture, _first_class(data), p.tobytes())


def best_decisions(replay: Replay, learner: Learner, priors: Floats) -> Floats:
    """Return a row (error, normal, threshold) for each row of priors. Searches at a few anchors give the starts."""
    mixture, at_knots = learner.mixture, np.array([0.0, *learner.knots])
    problem = LinearProblem(mixture, np.array(_first_class(learner)))
    # All priors of a schedule lie on one line. The anchors span what it reaches, whatever times are asked for.
    reached = np.unique(np.vstack([learner.priors(at_knots), learner.priors(at_knots, after=False)]).round(12), axis=0)
    count = _ANCHORS if learner.priors_change else 1
    anchors = np.linspace(reached[0], reached[-1], 0 if has_closed_form(mixture) else count)
    distinct, index = np.unique(priors, axis=0, return_inverse=True)

    def at_anchor(p: Floats) -> Floats:
        replay.spend(linear_search_price(mixture))
        return problem.local_minima(p)

    def at_rows(first: int) -> list[list[float]]:
        rows = distinct[first : first + _AT_ONCE]
        replay.spend(len(rows) * linear_refining_price(mixture))
        starts = known.reshape(-1, problem.centres.shape[1] + 1)
        planes = problem.best_near(rows, starts) if len(anchors) else map(problem.between_two_clusters, rows)
        return [[plane.error, *plane.normal, plane.threshold] for plane in planes]

    known = np.concatenate([[], *(replay.once(partial(at_anchor, p)) for p in anchors)])
    found = [replay.once(partial(at_rows, first)) for first in range(0, len(distinct), _AT_ONCE)]
    return np.concatenate(found).reshape(len(distinct), -1)[index]
