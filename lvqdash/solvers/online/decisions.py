"""The best linear decision along a run."""

from functools import lru_cache, partial

import numpy as np

from lvqdash.jobs.journal import JournalledJob, Replay
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.prices.online import (
    linear_refining_price,
    linear_search_price,
)
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.learner import Learner
from lvqdash.theory.linear import Hyperplane, LinearProblem
from lvqdash.theory.mixture import Mixture

_ANCHORS, _AT_ONCE = 9, 200


def _first_class(data: Scenario) -> tuple[bool, ...]:
    return tuple(label == data.classes[0] for label in data.cluster_labels)


@lru_cache(maxsize=16)
def _remembered(mixture: Mixture, first_class: tuple[bool, ...], p: bytes) -> Hyperplane:
    """One search costs more than a curve, and most sliders leave the data alone."""
    return LinearProblem(mixture, np.array(first_class)).best(np.frombuffer(p))


def best_decision(learner: Learner) -> Hyperplane:
    """Once all schedules have ended."""
    return best_at(learner, learner.priors(np.array([learner.last_knot]))[0])


def best_at(data: Scenario, p: Floats) -> Hyperplane:
    return _remembered(data.mixture, _first_class(data), p.tobytes())


def _searched(replay: Replay, problem: LinearProblem, anchors: Floats, priors: Floats) -> None:
    """Full searches at the anchors give the starts for each row of priors."""
    M, width = priors.shape[1], problem.centres.shape[1] + 1

    def at_anchor(p: Floats) -> Floats:
        replay.spend(linear_search_price(M))
        return problem.local_minima(p)

    def at_rows(first: int) -> list[list[float]]:
        rows = priors[first : first + _AT_ONCE]
        replay.spend(len(rows) * linear_refining_price(M))
        planes = map(problem.between_two_clusters, rows) if M == 2 else problem.best_near(rows, known)
        return [[plane.error, *plane.normal, plane.threshold] for plane in planes]

    known = np.concatenate([[], *(replay.once(partial(at_anchor, p)) for p in anchors)]).reshape(-1, width)
    found = [replay.once(partial(at_rows, first)) for first in range(0, len(priors), _AT_ONCE)]
    replay.report(planes=np.concatenate(found))


def best_decisions(learner: Learner, priors: Floats, runner: Runner) -> list[Hyperplane] | None:
    """For each row of priors; None while they are being found."""
    M, at_knots = len(learner.clusters), np.array([0.0, *learner.knots])
    steady = not learner.priors_change
    if steady and not (runner.in_parts and M > 6):
        return [best_decision(learner)] * len(priors)
    # All priors of a schedule lie on one line. The anchors span what it reaches, whatever times are asked for.
    reached = np.unique(np.vstack([learner.priors(at_knots), learner.priors(at_knots, after=False)]).round(12), axis=0)
    anchors = np.linspace(reached[0], reached[-1], 0 if M == 2 else 1 if steady else _ANCHORS)
    distinct, index = np.unique(priors, axis=0, return_inverse=True)
    problem = LinearProblem(learner.mixture, np.array(_first_class(learner)))
    arrays = (problem.centres, problem.sharpness, anchors, distinct)
    search = partial(_searched, problem=problem, anchors=anchors, priors=distinct)
    question = ["linear", *(each.tolist() for each in arrays)]
    job = JournalledJob(question, "Finding the best linear decision", search, quick=True)
    if (found := runner.run(job).read("planes")) is None:
        return None
    planes = [Hyperplane(float(row[0]), row[1:-1], float(row[-1])) for row in found.numbers.reshape(len(distinct), -1)]
    return [planes[i] for i in index]
