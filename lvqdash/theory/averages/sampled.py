"""Approximate averages of RSLVQ for four and five prototypes, as sums over symmetrised Sobol points."""

import math
from functools import cache
from itertools import permutations

import numpy as np
from scipy.special import gammaincinv, ndtri

from lvqdash.kernels import Floats, kernel


@cache
def symmetric_points(K: int, point_set: int, count: int = 0) -> Floats:
    """Return normal points whose K coordinates sum to 0, with the shape [point, K].

    They come from `count` Sobol points, which are scrambled with the seed `point_set`. A count of 0 means the usual one
    for this K. With each point come all its permutations and their negatives, so that no prototype is favoured.
    """
    from scipy.stats import qmc  # half a second to import, and rarely needed

    count = count or (64 if K == 4 else 32)
    cube = qmc.Sobol(K, rng=point_set).random(count)
    basis = np.linalg.svd(np.eye(K) - 1 / K)[0][:, :-1]
    directions = ndtri(cube[:, 1:]) @ basis.T
    # One radius from each of `count` equally likely shells, scaled so that the variance is exact.
    squares = gammaincinv((K - 1) / 2, (np.floor(cube[:, 0] * count) + 0.5) / count)
    points = directions * np.sqrt(squares * (K - 1) / squares.mean() / np.sum(directions**2, axis=1))[:, None]
    permuted = points[:, list(permutations(range(K)))].reshape(-1, K)
    return np.concatenate([permuted, -permuted])


@kernel
def _symmetric_root(D: Floats, scale: float) -> Floats:
    """Return the symmetric square root of scale × the centred Gram matrix of the prototypes.

    It has the shape of their squared distances D, [prototype, prototype], and is found by Jacobi's rotations.
    Cholesky's factor would treat the prototypes differently by their order.
    """
    K = len(D)
    gram, axes, means, root = np.empty((K, K)), np.zeros((K, K)), np.zeros(K), np.zeros((K, K))
    total = 0.0
    for S in range(K):
        axes[S, S] = 1.0
        for T in range(K):
            means[S] += D[S, T] / K
        total += means[S] / K
    for S in range(K):
        for T in range(K):
            gram[S, T] = 0.5 * scale * (means[S] + means[T] - total - D[S, T])
    for _ in range(7):
        for S in range(K):
            for T in range(S):
                if abs(gram[S, T]) > 1e-18 * scale * total:
                    angle = 0.5 * math.atan(2.0 * gram[S, T] / (gram[S, S] - gram[T, T]))
                    c, s = math.cos(angle), math.sin(angle)
                    for U in range(K):
                        gram[U, S], gram[U, T] = c * gram[U, S] + s * gram[U, T], c * gram[U, T] - s * gram[U, S]
                        axes[U, S], axes[U, T] = c * axes[U, S] + s * axes[U, T], c * axes[U, T] - s * axes[U, S]
                    for U in range(K):
                        gram[S, U], gram[T, U] = c * gram[S, U] + s * gram[T, U], c * gram[T, U] - s * gram[S, U]
    for U in range(K):
        # A rounded root: the plain one has an infinite slope where the prototypes lose a dimension.
        size = gram[U, U] / (gram[U, U] ** 2 + (1e-5 * scale * total) ** 2) ** 0.25
        for S in range(K):
            for T in range(K):
                root[S, T] += size * axes[S, U] * axes[T, U]
    return root


@kernel
def sampled_averages(
    values: Floats, v_soft: float, v: float, m: Floats, D: Floats, A: Floats, G: Floats, N: Floats
) -> float:
    """Write the averages of RSLVQ as means over a set of points, and return its mean cost.

    P is the softmax of −d/(2 v_soft) over all prototypes, and P_y that over the right ones alone. With b = P_y − P,

        A = ⟨b⟩/v_soft,    G = ⟨diag b − P_y P_yᵀ + P Pᵀ⟩/v_soft²,    N = ⟨b bᵀ⟩/v_soft²

    `values` has the shape [1 + point, prototype]. Its first row has 1 for each right prototype, and the others are the
    `symmetric_points`. A, G and N must hold 0 on entry. The package's docstring explains the other arguments.
    """
    K, count = len(m), len(values) - 1
    root, own, share, cost = _symmetric_root(D, v / (v_soft * v_soft)), np.empty(K), np.empty(K), 0.0
    for point in range(1, count + 1):
        top_right = top_wrong = -math.inf
        for S in range(K):
            logit = -0.5 * m[S] / v_soft
            for T in range(K):
                logit += root[S, T] * values[point, T]
            share[S] = logit
            if values[0, S]:
                top_right = max(top_right, logit)
            else:
                top_wrong = max(top_wrong, logit)
        right_sum = wrong_sum = 0.0
        for S in range(K):
            share[S] = math.exp(share[S] - (top_right if values[0, S] else top_wrong))
            right_sum += values[0, S] * share[S]
            wrong_sum += (1.0 - values[0, S]) * share[S]
        odds = wrong_sum / right_sum * math.exp(min(top_wrong - top_right, 300.0))
        cost += math.log(1.0 + odds) + max(top_wrong - top_right - 300.0, 0.0)
        by_right, by_wrong, right = 1.0 / right_sum, odds / (1.0 + odds) / wrong_sum, 1.0 / (1.0 + odds)
        for S in range(K):
            own[S] = values[0, S] * share[S] * by_right
            share[S] = own[S] * right if values[0, S] else share[S] * by_wrong
            A[S] += own[S] - share[S]
            for T in range(S + 1):
                G[S, T] += share[S] * share[T] - own[S] * own[T]
                N[S, T] += (own[S] - share[S]) * (own[T] - share[T])
    for S in range(K):
        G[S, S] += A[S]
        A[S] /= count * v_soft
        for T in range(S + 1):
            G[S, T] = G[T, S] = G[S, T] / (count * v_soft * v_soft)
            N[S, T] = N[T, S] = N[S, T] / (count * v_soft * v_soft)
    return cost / count
