"""Langevin training on a stored set of examples: gradient descent on βH, with thermal noise."""

import math

import numpy as np
from numpy.typing import NDArray

from lvqdash.kernels import Floats, kernel

STEP = 0.1
"""The time step is STEP/(N α̃) on βH."""
Examples = NDArray[np.float32]


def examples(p: Floats, v: Floats, centres: Floats, N: int, P: int, random: np.random.Generator) -> Examples:
    """Return P random examples with the shape [N, P]. The first coordinates are those of span(B).

    The clusters have the priors `p`, the variances `v`, and the `centres` [cluster, coordinate in span(B)].
    """
    cluster = random.choice(len(p), P, p=p)
    data = random.standard_normal((N, P), dtype=np.float32)
    data *= np.sqrt(v[cluster]).astype(np.float32)
    data[: centres.shape[1]] += centres[cluster].T.astype(np.float32)
    return data


@kernel
def langevin(data: Examples, weights: Floats, alpha: float, w: Floats, noise: Floats) -> None:
    """Move the prototypes `w` [K, N] by one step for each row of the standard normal `noise` [step, K, N].

    A step is w_k ← w_k + (STEP/P) Σ_μ g(rank_k) (ξ − w_k) + √(2 STEP/(N α̃)) · noise[step, k], as βP = α̃N. `weights`
    has g for each rank. Few examples change their ranks in one step, so the sums over examples are corrected and not
    redone.
    """
    (N, P), K = data.shape, len(w)
    distances, shares = np.empty((K, P), np.float32), np.zeros((K, P))
    pulls, masses = np.zeros((K, N)), np.zeros(K)
    for step in range(len(noise)):
        for k in range(K):
            square = 0.0
            for n in range(N):
                square += w[k, n] ** 2
            distances[k].fill(square)
        for n in range(N):
            row = data[n]
            for k in range(K):
                factor, own = np.float32(-2.0 * w[k, n]), distances[k]
                for mu in range(P):
                    own[mu] += factor * row[mu]
        for k in range(K):
            for mu in range(P):
                rank = 0
                for j in range(K):
                    rank += distances[j, mu] <= distances[k, mu] if j < k else distances[j, mu] < distances[k, mu]
                change = weights[rank] - shares[k, mu]
                if change != 0.0:
                    shares[k, mu] = weights[rank]
                    masses[k] += change
                    for n in range(N):
                        pulls[k, n] += change * data[n, mu]
            for n in range(N):
                w[k, n] += STEP / P * (pulls[k, n] - masses[k] * w[k, n])
                w[k, n] += math.sqrt(2.0 * STEP / (N * alpha)) * noise[step, k, n]
