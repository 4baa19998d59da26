"""The ROC curves of some states of a run, in steps between which a job can pause."""

import numpy as np

from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Flags, Floats
from lvqdash.prices.online import errors_price
from lvqdash.scenario.learner import Learner
from lvqdash.solvers.online.counted import in_slices
from lvqdash.theory import roc
from lvqdash.theory.online.integrate import Trajectory


def has_roc(learner: Learner) -> bool:
    """Return whether the learner tells two classes apart, as a ROC curve requires."""
    return learner.rule.supervised and len(learner.classes) == 2


def _is_second(learner: Learner) -> Flags:
    return np.array([label == learner.classes[1] for label in learner.labels])


def _shares(learner: Learner, times: Floats) -> Floats:
    """Return each cluster's part of each class, with the shape [time, cluster, class]."""
    M = len(learner.clusters)
    one_cluster = np.tile(np.eye(M), (len(times), 1))
    return learner.by_class(learner.priors(times).repeat(M, axis=0), one_cluster).reshape(len(times), M, 2)


def roc_curves(replay: Replay, learner: Learner, run: Trajectory, points: int) -> Floats:
    """Return the curve at each time of the run, with the shape [time, point, 2]."""
    mixture, is_second, M = learner.mixture, _is_second(learner), len(learner.clusters)
    shares, price = _shares(learner, run.times), errors_price(learner)

    def by_cluster(thresholds: Floats, states: Floats) -> Floats:
        return roc.given_to_second(mixture, is_second, roc.handicapped(mixture, is_second, states, thresholds))

    def rates_at(thresholds: Floats) -> Floats:
        states = run.states.repeat(thresholds.shape[1], axis=0)
        found = in_slices(replay, by_cluster, thresholds.ravel(), states, price)
        return found.reshape(*thresholds.shape, M) @ shares

    return roc.traced(rates_at, roc.first_thresholds(mixture, is_second, run.states), points)


def last_pair_area(learner: Learner, run: Trajectory) -> float:
    """Return the exact area under the curve of two prototypes, at the run's last time."""
    return roc.pair_area(learner.mixture, _is_second(learner), run.states[-1], _shares(learner, run.times[-1:])[0])
