"""The ROC curve of prototypes that stand for two classes.

An example's *score* is its squared distance to the nearest prototype of the first class, less that to the nearest of
the second. It is given to the second class if its score is above a threshold θ. The *rates* at θ are the shares of the
first and of the second class that this happens to. `is_second` says for each prototype whether it is of that class.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from lvqdash.kernels import Flags, Floats
from lvqdash.theory.mixture import Mixture
from lvqdash.theory.observables import competition, differences
from lvqdash.theory.state import join, split

_SPREADS = np.array([-6.0, 0.0, 6.0])
"""The first thresholds lie so many standard deviations from the middle of each cluster's scores."""


def _differences(mixture: Mixture, is_second: Flags, states: Floats) -> tuple[Floats, Floats]:
    """Return the mean and the standard deviation of d_S − d_T, for S of the first class and T of the second.

    Both have the shape [state, S, T, cluster].
    """
    means, spreads = differences(mixture, len(is_second), states)
    return means[:, ~is_second][:, :, is_second], spreads[:, ~is_second][:, :, is_second]


def first_thresholds(mixture: Mixture, is_second: Flags, states: Floats) -> Floats:
    """Return 0, and thresholds below, amid and above the scores of each cluster, with the shape [state, threshold]."""
    means, spreads = _differences(mixture, is_second, states)
    bounds = means[..., None] + spreads[..., None] * _SPREADS
    # The score is min_S max_T (d_S − d_T), so bounds on the differences are bounds on it.
    scores = bounds.max(axis=2).min(axis=1)
    return np.column_stack([np.zeros(len(states)), scores.reshape(len(states), -1)])


def handicapped(mixture: Mixture, is_second: Flags, states: Floats, thresholds: Floats) -> Floats:
    """Return the states in which a score is above 0 where it was above its threshold, one for each threshold.

    θ is added to the Q_SS of the second class. That moves the means of their distances, and leaves the covariances.
    Each group gets its share φ of θ, since Σ φ λ = 1.
    """
    parts = split(states, len(is_second), len(mixture.v))
    handicaps = np.where(is_second, thresholds[:, None, None] * mixture.shares[:, None], 0.0)
    return join(*parts._replace(lengths=parts.lengths + handicaps))


def given_to_second(mixture: Mixture, is_second: Flags, states: Floats) -> Floats:
    """Return the probability that the score is above 0, with the shape [state, cluster]."""
    wins, _ = competition(mixture, len(is_second), states)
    return wins[:, :, is_second].sum(axis=2)


def traced(rates_at: Callable[[Floats], Floats], thresholds: Floats, points: int) -> Floats:
    """Return curves from (0, 0) to (1, 1), with the shape [curve, point, 2].

    The longest chords are split again and again, so the points spread evenly whatever the scale of the scores.

    Args:
        rates_at: A function from thresholds [curve, threshold] to their rates [curve, threshold, 2].
        thresholds: The first thresholds, which enclose all scores, with the shape [curve, threshold].
        points: The number of points on each curve.
    """
    rates, curves = rates_at(thresholds), np.arange(len(thresholds))[:, None]
    while True:
        falling = np.argsort(-thresholds, axis=1, kind="stable")
        thresholds, rates = thresholds[curves, falling], rates[curves, falling]
        count = thresholds.shape[1]
        if count >= points:
            break
        chords = np.sum(np.diff(rates, axis=1) ** 2, axis=2)
        longest = np.argsort(-chords, axis=1, kind="stable")[:, : min(count // 2, points - count)]
        between = (thresholds[curves, longest] + thresholds[curves, longest + 1]) / 2
        thresholds, rates = np.hstack([thresholds, between]), np.hstack([rates, rates_at(between)])
    rates[:, 0], rates[:, -1] = 0.0, 1.0
    # Rounding and the quadrature can make a rate fall by a hair.
    return np.maximum.accumulate(rates.clip(0, 1), axis=1)


def area_under(curve: Floats) -> float:
    """Return the area under the polygon through the points [point, 2]."""
    x, y = curve.T
    return min(float(np.diff(x) @ (y[1:] + y[:-1]) / 2), 1.0)


def pair_area(mixture: Mixture, is_second: Flags, state: Floats, shares: Floats) -> float:
    """Return the exact area for two prototypes. `shares` [cluster, class] is each cluster's part of each class.

    The area is the probability that an example of the second class scores higher than one of the first.
    """
    m, s = (moment.ravel() for moment in _differences(mixture, is_second, state[None]))
    is_higher = ndtr((m - m[:, None]) / np.hypot(s, s[:, None]))
    return min(float(shares[:, 0] @ is_higher @ shares[:, 1]), 1.0)
