"""Turning a scenario into what the simulation's loops take, and their prototypes into the theory's states."""

from collections.abc import Sequence

import numpy as np

from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.scenario.dimensions import spans_of
from lvqdash.scenario.learner import Learner
from lvqdash.schema.values import Label
from lvqdash.simulation.coordinates import by_group, coordinate_groups, dealt, group_sizes
from lvqdash.simulation.relevances import WITH_RELEVANCES
from lvqdash.simulation.trainer import PROTOTYPES_ALONE, Method, Trainer
from lvqdash.simulation.training import Training
from lvqdash.theory.mixture import Mixture
from lvqdash.theory.state import DRIFT, ETA, PARAMETER, PRIORS, of_prototypes


def triangular(C: Floats) -> Floats:
    """Return a lower triangular L with L Lᵀ = C, also where C is singular."""
    sizes, axes = np.linalg.eigh(C)
    return np.linalg.qr((axes * np.sqrt(np.maximum(sizes, 0))).T).R.T


def starting_prototypes(learner: Learner) -> Floats:
    """Return prototypes with the learner's R(0) and Q(0): their coordinates in the signal space, and K for each group.

    As in the theory, their part outside span(B) is shared out by the groups' shares.
    """
    (R, Q), mixture = learner.start, learner.mixture
    outside = np.sqrt(mixture.shares)[:, None, None] * triangular(Q - mixture.in_span(R))
    return np.column_stack([mixture.positions(R), dealt(outside)])


def in_dimensions(points: Floats, N: int) -> Floats:
    """Return points [point, coordinate] with N coordinates: cut to the first, or filled up with zeros."""
    filled = np.zeros((len(points), N))
    filled[:, : points.shape[1]] = points[:, :N]
    return filled


def farthest_coordinate(learner: Learner) -> float:
    """Return the size of a coordinate beyond which trained prototypes count as diverged."""
    return 1e3 * learner.sizes.far**0.5


def _training(learner: Learner, N: int, end: float, mixture: Mixture, kinds: Ints, right: Flags, kept: int) -> Training:
    """Return a training whose examples come from the clusters `kinds` of the mixture.

    Of each group it keeps at most `kept` coordinates outside the signal space.
    """
    stages, rule, sizes = learner.stages(end), learner.rule, group_sizes(mixture.shares, N)
    settings = np.array([(stage.settings, stage.slopes) for stage in stages])
    learns_relevances = not learner.learns_matrix and learner.learns_relevances
    return Training(
        N=N,
        centres=mixture.centres[kinds],
        v=mixture.v[kinds],
        variances=np.ascontiguousarray(mixture.variances.T[kinds]),
        shares=mixture.shares,
        sizes=sizes,
        groups=coordinate_groups(mixture.group_of_dimension, np.minimum(sizes, spans_of(mixture) + kept)),
        right=right,
        begins=np.array([stage.begin for stage in stages]),
        eta=settings[:, :, ETA].copy(),
        parameter=settings[:, :, PARAMETER].copy(),
        drift=settings[:, :, DRIFT].copy(),
        priors=settings[:, :, PRIORS:].copy(),
        weight_decay=learner.weight_decay,
        metric_rate=learner.metric_rate if learns_relevances else 0.0,
        normalised=bool(rule.normalised),
        stairs=rule.stairs,
        grid=rule.grid(right.shape[1]),
        whole_distances=not rule.has_theory,
    )


def training_of(learner: Learner, N: int, end: float, reduced: bool = False) -> Training:
    """Return the training of a learner in N dimensions up to the time `end`, on all coordinates or `reduced`.

    To the loops, each kind of example is a cluster of its own: see `Learner.shown_labels`.
    """
    kinds = np.arange(len(learner.shown_labels)) % len(learner.clusters)
    right, kept = learner.right_for(learner.shown_labels), len(learner.labels) + 1 if reduced else N
    return _training(learner, N, end, learner.mixture, kinds, right, kept)


def training_on_rows(learner: Learner, N: int, end: float, variance: float, right: Flags) -> Training:
    """Return the training on given rows, whose classes index `right`.

    No example is drawn, so one cluster with the `variance` within the classes stands for all.
    """
    cluster = Mixture.of_round_clusters(np.array([variance]), np.zeros(1), np.eye(1))
    training = _training(learner, N, end, cluster, np.arange(1), right, N)
    return training._replace(priors=np.tile([[1.0], [0.0]], (len(training.begins), 1, 1)))


def method_of(training: Training) -> Method:
    """Return the way in which a training learns. A matrix is not chosen here, but where a table is trained on."""
    return WITH_RELEVANCES if training.metric_rate else PROTOTYPES_ALONE


def trainer_of(
    learner: Learner, training: Training, labels: Sequence[Label] = (), classes: Sequence[Label] = ()
) -> Trainer:
    """Return the trainer on all coordinates for a learner.

    The prototypes' `labels` and the `classes` are given where a table settles them, and else are the learner's.
    """
    modulate = learner.rule.compiled(labels or learner.labels, classes or learner.classes)
    return Trainer(method_of(training), modulate, training)


def states_of(mixture: Mixture, groups: Ints, w: Floats, relevances: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the theory's states for prototypes [time, prototype, coordinate], and each group's R and Q.

    `groups` holds the group of each coordinate, and `relevances` has the shape [time, group].
    """
    parts = by_group(w, groups)
    R = parts @ by_group(in_dimensions(mixture.B, len(groups)), groups).mT
    return of_prototypes(parts, R, relevances), R, parts @ parts.mT
