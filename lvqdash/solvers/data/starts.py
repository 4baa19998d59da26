"""The prototypes with which a run on a table starts."""

import numpy as np

from lvqdash.kernels import Floats, Ints
from lvqdash.scenario.learner import Learner
from lvqdash.solvers.data.clusters import upright
from lvqdash.solvers.data.setup import AnySetup
from lvqdash.solvers.online.setup import in_dimensions, starting_prototypes, triangular

_NUDGE = 0.01
"""Prototypes that would start on one spot are set apart by this share of the rows' spread."""


def _as_in_theory(learner: Learner, B: Floats, noise: Floats) -> Floats:
    """Return prototypes with the theory's R(0) and Q(0), as far as there are columns enough.

    Their directions outside span(B) are those of the `noise`.
    """
    R, Q = learner.start
    inverse = np.linalg.pinv(B, rtol=1e-5)
    left, sizes, right = np.linalg.svd(noise - noise @ inverse @ B, full_matrices=False)
    outside = left * (sizes > 1e-6) @ right
    return R @ inverse.T + triangular(Q - learner.mixture.in_span(R)) @ outside


def _rows(setup: AnySetup, random: np.random.Generator) -> Ints:
    """Return a different training row for each prototype, which under a rule with labels is of its class.

    A class with too few rows uses them again, and one without any takes those of the others.
    """
    classes = setup.fit.train.classes
    shuffled = random.permutation(len(classes))
    chosen = shuffled[: setup.K].copy()
    for index in range(len(setup.classes)) if setup.rule.supervised else ():
        own, serving = shuffled[classes[shuffled] == index], setup.prototype_classes == index
        if len(own):
            chosen[serving] = np.resize(own, serving.sum())
    return chosen


def start_of(setup: AnySetup, run: int) -> Floats:
    """Return the prototypes with which the run of this number starts, as [prototype, coordinate]."""
    fit, learner = setup.fit, setup.learner
    random = np.random.default_rng([setup.scenario.seed, run, 3])
    if setup.place == "points":
        return fit.coordinates(np.array(setup.scenario.init.points))
    if setup.place == "rows":
        return fit.train.xi[_rows(setup, random)]
    noise = random.standard_normal((setup.K, fit.N))
    nudges = _NUDGE * setup.variance**0.5 * noise
    if setup.place == "means":
        classes = np.maximum(setup.prototype_classes, 0)
        is_shared = np.bincount(classes)[classes] > 1
        return fit.means[classes] + is_shared[:, None] * nudges
    if learner is None:
        return nudges
    if setup.has_own_model:
        return upright(in_dimensions(starting_prototypes(learner), fit.N), learner.mixture)
    return _as_in_theory(learner, fit.B, noise)
