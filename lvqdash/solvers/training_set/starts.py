"""The starts of Newton's method.

A start is a rough guess of the unknowns z. The docstring of `theory.training_set` explains their symbols. The last two
functions are for supervised costs, and all others for VQ and Neural Gas.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.rules.costs import Shape
from lvqdash.theory.training_set.equations import CHI, RHO, B, D, SetProblem, Y
from lvqdash.theory.training_set.state import Solution, can_run_away, losers_weight


def _unknowns(d: Any, chi: float, b: Any, y: float, rho: Floats) -> Floats:
    """Return the vector z = (D, ln χ, b, ln y, ρ)."""
    return np.array([d, math.log(chi), b, math.log(y) if y else -math.inf, *rho])


def _split(setting: SetProblem) -> float:
    """Return the length of u that halves a single cluster best."""
    return setting.sharpness * math.sqrt(2 / math.pi) * float(setting.p @ np.sqrt(setting.v)) / (1 + 2 * setting.kappa)


def symmetric(setting: SetProblem, alpha: float, frozen: bool) -> Floats:
    """Return a start with ρ = b = D = 0: the glass as it is at β = ∞ if `frozen`, and else the unspecialised state."""
    c = 1 + 2 * setting.kappa
    if frozen:
        pull = setting.sharpness * math.sqrt(setting.p @ setting.v / alpha)
        length = _split(setting) + pull / c
        chi, y = length / (alpha * pull), length**2
    else:
        chi, y = setting.beta * _split(setting) ** 2 + 1 / (alpha * c), 0
    return _unknowns(0, chi, 0, y, 0 * setting.centres[0])


def _far_out(setting: SetProblem, alpha: float) -> Floats:
    """Return a start in which the first prototype wins every example, so that each is a weighted mean with noise."""
    t, kappa, mean = setting.sharpness, setting.kappa, setting.p @ setting.centres
    near, far = (1 + t) / 2 + kappa, losers_weight(setting)
    first, second = 1 - kappa / near, 1 - kappa / far  # each prototype is the mean of the examples times this
    noise = float(setting.p @ setting.v) / alpha
    b = ((first**2 - second**2) * (mean @ mean + noise) + (1 / near - 1 / far) / (alpha * setting.beta)) / 4
    chi = (1 / near + 1 / far) / (4 * alpha)
    half = (first - second) / 2
    return _unknowns(-min(t, 1 - 1e-12), chi, b, half**2 * noise + 1e-12 * chi / setting.beta, half * mean)


def _outlying(setting: SetProblem, alpha: float, share: float) -> Floats:
    """Return a start in which one prototype has gone out after this small share of the widest cluster's examples."""
    t, c = setting.sharpness, 1 + 2 * setting.kappa
    d = t * (1 - 2 * share)
    chi = c / (alpha * (c * c - d * d))
    y = alpha * chi**2 * setting.v.max() * (t * t - d * d)
    return _unknowns(d, chi, d * (y + chi / setting.beta) / c, y, 0 * setting.centres[0])


def one_sided(setting: SetProblem, alpha: float) -> Iterator[Floats]:
    """Yield the starts for a lopsided state, in which one prototype takes nearly all examples."""
    weight = losers_weight(setting)
    if setting.beta < math.inf and weight > 1e-11:
        yield _far_out(setting, alpha)
    yield from (_outlying(setting, alpha, share) for share in (0.07, 0.004))
    if 1e-11 < weight < 0.002 and setting.beta * setting.v.max() > 0.5:
        yield from (_outlying(setting, alpha, share * weight) for share in (0.3, 3))


def specialised(setting: SetProblem, alpha: float, share: float, shift: float = 0.0, between: bool = True) -> Floats:
    """Return a start in which the prototypes have found the two clusters.

    Args:
        setting: The clusters and the cost.
        alpha: The size P/N of the training set.
        share: The share of U that lies along the line of the centres.
        shift: The distance by which the boundary is moved along that line, in standard deviations.
        between: If true, the boundary begins towards the middle between the centres, as far as the clusters are apart.
            Otherwise it begins at the mean of the data.
    """
    t, c = setting.sharpness, 1 + 2 * setting.kappa
    variance = float(setting.p @ setting.v)
    gap = setting.centres[0] - setting.centres[1]
    distance = math.sqrt(gap @ gap)
    axis = gap / distance if distance else np.eye(len(gap))[0]
    along, spreads = setting.centres @ axis, np.sqrt(setting.v)
    apart = math.tanh(distance**2 / (8 * variance)) if between else 0.0
    boundary = setting.p @ along + apart * (along.mean() - setting.p @ along) + shift * math.sqrt(variance)
    # These are rounds of k-means on that line. A shifted boundary gets only one, so that it does not drift back.
    for _ in range(1 if shift else 3):
        z = (along - boundary) / spreads
        wins = np.array([0.5 * math.erfc(-each / math.sqrt(2)) for each in z])
        density = np.exp(-z * z / 2) / 2.5066
        weights = setting.p * t * (wins - 0.5)
        pulls = t * float(setting.p @ (spreads * density))
        masses = np.maximum(c / 2 + np.array([1, -1]) * weights.sum(), 1e-3)
        w = np.array([(setting.p / 2 + side * weights) @ setting.centres + side * pulls * axis for side in (1, -1)])
        w /= masses[:, None]
        rho, b = (w[0] - w[1]) / 2, (w[0] @ w[0] - w[1] @ w[1]) / 4
        boundary = b / max(rho @ axis, 1e-9)
    d = -2 * weights.sum() * (1 - 1e-9)
    stiffness = masses.prod() * 4 / c
    chi = 1 / (alpha * stiffness * max(apart, 0.1))
    y = (1 - share) * (rho @ rho) + min(alpha * chi**2 * variance * t**2, variance / alpha + 0.2 * (rho @ rho))
    thermal = (1 / masses[0] - 1 / masses[1]) / (4 * alpha * setting.beta)
    return _unknowns(d, chi, b * math.sqrt(share) + thermal, y + 1e-12 * variance, rho * math.sqrt(share))


def _pushed(state: Solution) -> Iterator[Floats]:
    """Yield starts near a state that has ended or turned unstable.

    They are pushed `along` the line of the centres, `aside` towards a lopsided state, and towards freezing.
    """
    setting, length = state.setting, math.sqrt(state.U)
    c, mean = 1 + 2 * setting.kappa, setting.p @ setting.centres
    gap = setting.centres[0] - setting.centres[1]
    axis = gap / (math.sqrt(gap @ gap) or 1)
    for along, aside in ((0.3, 0), (0.1, 0), (0, 0.3), (0, 0.7), (0.3, 0.5), (0.3, -0.5), (0.03, 0), (0, 0.1), (0, 0)):
        z = state.z.copy()
        z[RHO:] += along * length * axis
        z[D] += aside * (setting.sharpness - abs(z[D]))
        z[CHI] -= math.log(1 - aside**2)
        z[Y] = math.log(max(math.exp(z[Y]), (0.003 + 0.3 * along**2) * state.U))
        if along or aside:
            z[B] = (z[D] * state.U / (1 - aside**2) + mean @ z[RHO:]) / c
        if aside:
            z[B] += z[D] * math.exp(z[CHI]) * 2 * setting.kappa * setting.p @ setting.v / c**2
        yield z


def further(setting: SetProblem, alpha: float, nearby: Sequence[Solution]) -> Iterator[Floats]:
    """Yield many more starts, for a size at which the usual ones have failed, first those near the `nearby` states."""
    for state in nearby:
        yield from _pushed(state)
    for share, shift in ((1, 0), (0.4, 0), (1, 1), (1, -1), (0.4, 1), (0.4, -1), (0.05, 1), (0.05, 2)):
        yield specialised(setting, alpha, share, shift)
    if not can_run_away(setting):
        yield from one_sided(setting, alpha)


def around_a_corner(state: Solution) -> Iterator[Floats]:
    """Yield starts for a leap over a corner of a branch.

    The first is the state as it is. At a finite β, the second has a fair part of u frozen if the state has hardly any,
    and otherwise has none.
    """
    yield state.z.copy()
    if state.setting.beta < math.inf:
        z = state.z.copy()
        z[Y] = math.log(0.02 * state.U) if math.exp(z[Y]) < 1e-3 * state.U else z[Y] - 20
        yield z


def under_strong_decay(setting: SetProblem, alpha: float) -> tuple[float, Floats]:
    """Return a κ so large that every example pulls alike under a supervised cost, and the unknowns at that κ."""
    sharp, variance = setting.sharpness, float(setting.p @ setting.v)
    reach = math.sqrt(np.max(np.sum(setting.centres**2, axis=1) + setting.v * (1 + 1 / alpha)))
    c = 4 * sharp * (1 + sharp * reach**2)
    g = setting.signs * sharp * (1 / math.sqrt(2 * math.pi) if setting.shape == Shape.PROBIT else 0.5)
    rho = (setting.p * g) @ setting.centres / c
    y = variance * g[0] ** 2 / (alpha * c * c)
    d = -float(setting.p @ g)
    return c / 2, _unknowns(d, 1 / (alpha * c), d * (rho @ rho + y) / c, y, rho)


def separating(setting: SetProblem, alpha: float, length: float, aside: float) -> Floats:
    """Return a start for a supervised cost whose boundary lies between the classes.

    The boundary is `aside` standard deviations from their middle, and `length` times as sharp as the cost itself.
    """
    spread = math.sqrt(setting.p @ setting.v)
    size = length / (setting.sharpness * spread)
    first, second = (np.average(setting.centres, 0, (setting.p + 1e-9) * (setting.signs == sign)) for sign in (1, -1))
    gap = first - second
    signal = alpha * float(gap @ gap)
    known = max(signal / (signal + 8 * spread**2), 1e-3)
    rho = size * math.sqrt(known) * gap / (math.sqrt(gap @ gap) or 1)
    y = size**2 * (1 - known)
    b = rho @ (first + second) / 2 + aside * size * spread
    chi = math.sqrt(y * length / alpha) / (0.3 * setting.sharpness * spread)
    return _unknowns(2 * setting.kappa * b / size**2, chi, b, y, rho)
