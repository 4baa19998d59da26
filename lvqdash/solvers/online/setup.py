"""Turning a scenario into what the simulation's loops take."""

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.scenario.learner import Learner
from lvqdash.simulation.trainer import PROTOTYPES_ALONE, Trainer
from lvqdash.simulation.training import Training
from lvqdash.theory.state import ETA, PARAMETER, PRIORS


def triangular(C: Floats) -> Floats:
    """Return a lower triangular L with L Lᵀ = C, also where C is singular."""
    sizes, axes = np.linalg.eigh(C)
    return np.linalg.qr((axes * np.sqrt(np.maximum(sizes, 0))).T).R.T


def starting_prototypes(learner: Learner) -> Floats:
    """Return prototypes with the learner's R(0) and Q(0): their coordinates in span(B), and then K outside it."""
    R, Q = learner.start
    return np.column_stack([learner.mixture.positions(R), triangular(Q - learner.mixture.in_span(R))])


def farthest_coordinate(learner: Learner) -> float:
    """Return the size of a coordinate beyond which trained prototypes count as diverged."""
    return 1e3 * learner.sizes.far**0.5


def training_of(learner: Learner, N: int, end: float) -> Training:
    """Return the training of a learner in N dimensions, up to the time `end`.

    To the loops, each kind of example is a cluster of its own: see `Learner.shown_labels`.
    """
    stages, rule, mixture = learner.course(end).stages, learner.rule, learner.mixture
    settings = np.array([(stage.settings, stage.slopes) for stage in stages])
    clusters = np.arange(len(learner.shown_labels)) % len(learner.clusters)
    return Training(
        N=N,
        centres=mixture.centres[clusters],
        v=mixture.v[clusters],
        right=np.array([[own == label for own in learner.labels] for label in learner.shown_labels]),
        begins=np.array([stage.begin for stage in stages]),
        eta=settings[:, :, ETA].copy(),
        parameter=settings[:, :, PARAMETER].copy(),
        priors=settings[:, :, PRIORS:].copy(),
        drift=learner.drift,
        weight_decay=learner.weight_decay,
        normalised=bool(rule.normalised),
        stairs=rule.stairs,
        whole_distances=not rule.has_theory,
    )


def trainer_of(learner: Learner, training: Training) -> Trainer:
    """Return the trainer on all coordinates for a learner. This is where its method is chosen."""
    return Trainer(PROTOTYPES_ALONE, learner.rule.compiled(learner.labels, learner.classes), training)
