"""The least error that any learner can have after αN examples of two clusters of equal covariance."""

import math
from functools import lru_cache

import numpy as np
from scipy.special import ndtr

from lvqdash.kernels import Floats
from lvqdash.theory.mixture import Mixture


@lru_cache(maxsize=16)
def _modes(mixture: Mixture, *priors: float) -> tuple[Floats, Floats]:
    """Return the sizes and the parts for which d² = α Σ part/(1 + α size).

    One eigenbasis serves every α, and neither α = 0 nor a singular S needs any care.
    """
    all_sizes, all_parts = [], []
    for group in mixture.groups:
        v, S = group.v[0], group.T * np.outer(mixture.ell, mixture.ell)
        weights = np.sqrt(np.array(priors) / (group.share * v))
        sizes, axes = np.linalg.eigh(S * np.outer(weights, weights))
        all_sizes.append(np.maximum(sizes, 0))
        all_parts.append((axes.T @ (weights * (S[0] - S[1]))) ** 2 / v)
    return np.concatenate(all_sizes), np.concatenate(all_parts)


def least_error(mixture: Mixture, priors: Floats, times: Floats) -> Floats:
    """Return the least error at each time, which follows from the class means, as the examples tell nothing else.

    With s = (1, −1), and in each group of features S = diag(ℓ) T diag(ℓ) and Λ = diag(φ v/(α p)):

    d² = Σ_groups sᵀ S (S + Λ)⁻¹ S s / v,    ε = p₁ Φ(−d/2 − L/d) + p₂ Φ(−d/2 + L/d),    L = ln(p₁/p₂)
    """
    if not priors.min():
        return np.zeros(len(times))
    sizes, parts = _modes(mixture, *priors.tolist())
    d = np.sqrt(times * ((1 / (1 + times[:, None] * sizes)) @ parts)) + 1e-150
    L = math.log(priors[0] / priors[1])
    return priors[0] * ndtr(-d / 2 - L / d) + priors[1] * ndtr(-d / 2 + L / d)
