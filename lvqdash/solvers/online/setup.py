"""Turning a scenario into what the simulation's loops take."""

from collections.abc import Sequence

import numpy as np

from lvqdash.kernels import Flags, Floats
from lvqdash.scenario.learner import Learner
from lvqdash.schema.values import Label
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


def in_dimensions(points: Floats, N: int) -> Floats:
    """Return points [point, coordinate] with N coordinates: cut to the first, or filled up with zeros."""
    return np.pad(points, [(0, 0), (0, N)])[:, :N]


def farthest_coordinate(learner: Learner) -> float:
    """Return the size of a coordinate beyond which trained prototypes count as diverged."""
    return 1e3 * learner.sizes.far**0.5


def _training(learner: Learner, N: int, end: float, centres: Floats, v: Floats, right: Flags) -> Training:
    stages, rule = learner.stages(end), learner.rule
    settings = np.array([(stage.settings, stage.slopes) for stage in stages])
    return Training(
        N=N,
        centres=centres,
        v=v,
        right=right,
        begins=np.array([stage.begin for stage in stages]),
        eta=settings[:, :, ETA].copy(),
        parameter=settings[:, :, PARAMETER].copy(),
        priors=settings[:, :, PRIORS:].copy(),
        drift=learner.drift,
        weight_decay=learner.weight_decay,
        normalised=bool(rule.normalised),
        stairs=rule.stairs,
        grid=rule.grid(right.shape[1]),
        whole_distances=not rule.has_theory,
    )


def training_of(learner: Learner, N: int, end: float) -> Training:
    """Return the training of a learner in N dimensions, up to the time `end`.

    To the loops, each kind of example is a cluster of its own: see `Learner.shown_labels`.
    """
    clusters = np.arange(len(learner.shown_labels)) % len(learner.clusters)
    right = learner.right_for(learner.shown_labels)
    return _training(learner, N, end, learner.mixture.centres[clusters], learner.mixture.v[clusters], right)


def training_on_rows(learner: Learner, N: int, end: float, variance: float, right: Flags) -> Training:
    """Return the training on given rows, whose classes index `right`.

    No example is drawn, so one cluster with the `variance` within the classes stands for all.
    """
    training = _training(learner, N, end, np.zeros((1, 1)), np.array([variance]), right)
    return training._replace(priors=np.tile([[1.0], [0.0]], (len(training.begins), 1, 1)))


def trainer_of(
    learner: Learner, training: Training, labels: Sequence[Label] = (), classes: Sequence[Label] = ()
) -> Trainer:
    """Return the trainer on all coordinates for a learner. This is where its method is chosen.

    The prototypes' `labels` and the `classes` are given where a table settles them, and else are the learner's.
    """
    modulate = learner.rule.compiled(labels or learner.labels, classes or learner.classes)
    return Trainer(PROTOTYPES_ALONE, modulate, training)
