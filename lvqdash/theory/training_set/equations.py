"""The saddle-point equations, and Newton's method for them. The package's docstring explains the symbols.

The unknowns are held in one vector, z = (D, ln χ, b, ln y, ρ), where ρ has an entry for each dimension of span(B). A
stable state is a maximum of the free energy f in D and χ, and a minimum in b, U and ρ. The method is compiled, since a
curve takes a thousand steps and a call from SciPy costs more than one of them.
"""

import math
from typing import NamedTuple

import numpy as np

from lvqdash.kernels import Floats, kernel, lean_kernel
from lvqdash.rules.costs import Shape
from lvqdash.theory.training_set.averages import (
    COST,
    COUNT,
    G1,
    G1G1,
    G2,
    G3,
    GG,
    GG1,
    GG2,
    GG_GIVE,
    PSI,
    WRONG,
    G,
    of_margins,
    of_wedge,
)

D, CHI, B, Y, RHO = range(5)
"""The places of the unknowns in z. The coordinates of ρ take all places from `RHO` on."""
F, REPLICON, MEAN_COST, FIELD, MISTAKES, NOISE, NEGATIVE, WORK = range(8)
"""The places in `found`, which has `FOUND` entries and holds what is computed along with the unknowns.

F: The free energy f.
REPLICON: αχ² Σ p v² ⟨g′²⟩. The theory is exact while this is below 1.
MEAN_COST: Σ p ⟨V⟩.
FIELD: s = Σ p (centre·ρ + vχ⟨g⟩), the mean of u·ξ over the stored examples.
MISTAKES: The training error.
NOISE: Σ p v ⟨g²⟩.
NEGATIVE: The number of negative curvatures of f, which is 2 at a stable state.
WORK: The price of the work done, in microseconds.
"""
FOUND = 8
_PROBIT, _WEDGE = int(Shape.PROBIT), int(Shape.WEDGE)
_CONVERGED, _NOISY = 1e-6, 1e-4
_LEAST_FROZEN = 1e-12
"""The least y, in units of χ/β. A lopsided state can have y = 0, which its logarithm would never reach."""


class SetProblem(NamedTuple):
    """The clusters and the cost, in a form that the kernels can read.

    Attributes:
        centres: The clusters' centres in an orthonormal basis of span(B), with the shape [cluster, dimension].
        p: The priors, with the shape [cluster].
        v: The variances, with the shape [cluster].
        signs: +1 for each cluster with the first prototype's label, and −1 for the others.
        shape: The `Shape` of V, as a number.
        sharpness: The factor on the margin in V.
        kappa: The weight decay κ.
        beta: The inverse temperature β, which is infinite for training to the minimum.
    """

    centres: Floats
    p: Floats
    v: Floats
    signs: Floats
    shape: int
    sharpness: float
    kappa: float
    beta: float


@lean_kernel
def cluster_averages(
    out: Floats, setting: SetProblem, sigma: int, mean: float, q: float, chi: float, k: float
) -> int:  # fmt: skip
    """Write the averages over the cluster `sigma` into `out`, and return roughly how many points that took.

    The margins are x₀ = mean + √(vq) z, and give = vχ. The places in `out` are those of `averages.py`. A supervised
    cost is averaged in units of sign · sharpness · x, and the results are scaled back.
    """
    for i in range(COUNT):
        out[i] = 0.0
    v, sharp = setting.v[sigma], setting.sharpness
    if setting.shape == _WEDGE:
        return of_wedge(out, mean, math.sqrt(v * q), sharp, k, v * chi, setting.beta)
    unit = setting.signs[sigma] * sharp
    points = of_margins(out, setting.shape == _PROBIT, unit * mean, sharp * math.sqrt(v * q), v * chi * sharp**2)
    for order in range(4):
        out[G + order] *= unit ** (order + 1)
    for order in range(3):
        out[GG + order] *= unit ** (order + 2)
    out[GG_GIVE] *= sharp**4
    out[G1G1] *= sharp**4
    return points


@lean_kernel
def _gradient(setting: SetProblem, alpha: float, z: Floats, system: Floats, found: Floats, out: Floats) -> None:
    """Write the gradient of f and its derivatives into `system`, and the entries before `NEGATIVE` into `found`.

    With c = a + 2κ and k = −aD/c,

        f = (c − D²/c) U/2 + (D + k) b − Σ p ⟨ψ⟩ − ln χ/(2αβ) − y/(2αχ)

    `system` has the shape [unknown, unknown + 1]. Its last column is the gradient in (D, χ, b, U, ρ), and the others
    are the gradient's derivatives by (D, χ, b, y, ρ). `found[WORK]` is added to, and `out` is overwritten.
    """
    n, heat, a = len(z), 1.0 / setting.beta, 1.0 if setting.shape == _WEDGE else 0.0
    c, chi, y = a + 2.0 * setting.kappa, math.exp(z[CHI]), math.exp(z[Y])
    k, q, stiffness = -a * z[D] / c, y, (c - z[D]) * (c + z[D]) / c
    for i in range(n):
        q += z[i] ** 2 if i >= RHO else 0.0
        for j in range(n + 1):
            system[i, j] = 0.0
    for i in range(NEGATIVE):
        found[i] = 0.0
    for sigma in range(len(setting.p)):
        p, v, centre, along = setting.p[sigma], setting.v[sigma], setting.centres[sigma], 0.0
        for i in range(RHO, n):
            along += centre[i - RHO] * z[i]
        found[WORK] += 0.07 * cluster_averages(out, setting, sigma, along - z[B], q, chi, k) + 0.003 * n * n
        found[F] -= p * out[PSI]
        found[REPLICON] += alpha * chi * chi * p * v * v * out[G1G1] if p else 0.0
        found[MEAN_COST] += p * out[COST]
        found[FIELD] += p * (along + v * chi * out[G])
        found[MISTAKES] += p * out[WRONG]
        found[NOISE] += p * v * out[GG]
        system[D, CHI] -= a / c * p * v * out[G]
        for j in range(n + 1):
            # ⟨g⟩, ⟨g′⟩ and ⟨g²⟩, or their derivatives by one unknown.
            g, slope, square = out[G], out[G1], out[GG]
            if j == CHI:
                g, slope = 0.5 * v * (heat * out[G2] + out[GG1]), 0.5 * v * (heat * out[G3] + out[GG2])
                square = v * out[GG_GIVE]
            elif j < n:
                shift = v * chi * a / c if j == D else -1.0 if j == B else 0.0 if j == Y else centre[j - RHO]
                widen, tilt = 0.5 * v if j == Y else v * z[j] if j >= RHO else 0.0, a / c if j == D else 0.0
                g, slope = shift * out[G1] + widen * out[G2] + tilt, shift * out[G2] + widen * out[G3]
                square = shift * out[GG1] + widen * out[GG2] + 2.0 * tilt * out[G]
                system[D, j] -= a / c * p * centre[j - RHO] if j >= RHO else 0.0
            system[D, j] -= a / c * p * v * chi * g if j < n else 0.0
            system[CHI, j] -= 0.5 * p * v * square
            system[B, j] += p * g
            system[Y, j] -= 0.5 * p * v * slope
            for i in range(RHO, n):
                system[i, j] -= p * centre[i - RHO] * g
    U, hold = q + heat * chi, 1.0 / (alpha * chi)
    found[F] += 0.5 * (stiffness * U - heat * z[CHI] / alpha - y * hold) + (z[D] + k) * z[B]
    system[D, n] = z[B] - (z[D] * U + a * found[FIELD]) / c
    system[D, D] -= U / c
    system[D, CHI] -= heat * z[D] / c
    system[D, B] += 1.0
    system[D, Y] -= z[D] / c
    system[CHI, n] += 0.5 * y * hold / chi
    system[CHI, CHI] -= y * hold / chi**2
    system[CHI, Y] += 0.5 * hold / chi
    system[B, n] += z[D] + k
    system[B, D] += 1.0 - a / c
    system[Y, n] += 0.5 * (stiffness - hold)
    system[Y, D] -= z[D] / c
    system[Y, CHI] += 0.5 * hold / chi
    for i in range(RHO, n):
        system[D, i] -= 2.0 * z[i] * z[D] / c
        system[i, n] += z[i] * hold
        system[i, CHI] -= z[i] * hold / chi
        system[i, i] += hold


@lean_kernel
def _eliminate(system: Floats, pivoting: bool) -> None:
    """Bring a `system` of the shape [n, n + 1] to an upper triangle, in place, by Gauss's elimination."""
    n = len(system)
    for i in range(n):
        best = i
        for row in range(i + 1, n if pivoting else 0):
            best = row if abs(system[row, i]) > abs(system[best, i]) else best
        for j in range(n + 1):
            system[i, j], system[best, j] = system[best, j], system[i, j]
        for row in range(i + 1, n):
            factor = system[row, i] / system[i, i]
            for j in range(i, n + 1):
                system[row, j] -= factor * system[i, j]


@lean_kernel
def _negative_curvatures(system: Floats, z: Floats, beta: float) -> int:
    """Return the number of negative eigenvalues of the Hessian of f, and overwrite `system`.

    The Hessian follows from the `system` of `_gradient` by y = U − ρ² − χ/β. By Sylvester's law, its eigenvalues have
    the signs of its pivots.
    """
    n, count = len(z), 0
    for i in range(n):
        system[i, CHI] -= system[i, Y] / beta
        for j in range(RHO, n):
            system[i, j] -= 2.0 * z[j] * system[i, Y]
    _eliminate(system, False)
    for i in range(n):
        count += not system[i, i] >= 0.0
    return count


@lean_kernel
def _newton_step(system: Floats, alpha: float, z: Floats, noise: float, symmetric: bool, units: Floats) -> None:
    """Solve the `system` of `_gradient`, and leave in its last column the step to subtract from z, in `units`.

    The equations are first put in a form that is nearer to linear: ρ = αχ(…), 1 = αχ(…), and ln y = ln(αχ² · noise),
    which also rules out y = 0. `noise` is Σ p v ⟨g²⟩, and `units` has the shape of z.
    """
    n, chi, y = len(z), math.exp(z[CHI]), math.exp(z[Y])
    for i in range(Y, n):
        system[i, CHI] += system[i, n] / chi
    system[CHI, CHI] += y / (alpha * chi**3)
    system[CHI, Y] -= 0.5 / (alpha * chi**2)
    for i in range(n):
        for j in range(n):
            system[i, j] *= (chi if j == CHI else y if j == Y else units[j]) * (2.0 / noise if i == CHI else 1.0)
    system[CHI, CHI] -= 2.0
    system[CHI, Y] += 1.0
    system[CHI, n] = z[Y] - 2.0 * z[CHI] - math.log(alpha * noise)
    for i in range(n):
        # Where y = 0 its equation drops out, and that in the row of U is left to fix χ.
        if (i == CHI and not y) or (symmetric and i != CHI and i != Y):
            for j in range(n + 1):
                system[i, j] = j == (Y if i == CHI else i)
        largest = 0.0
        for j in range(n):
            largest = max(largest, abs(system[i, j]))
        for j in range(n + 1):
            system[i, j] /= largest
    _eliminate(system, True)
    for i in range(n - 1, -1, -1):
        for j in range(i + 1, n):
            system[i, n] -= system[i, j] * system[j, n]
        system[i, n] /= system[i, i]


@kernel
def solve(setting: SetProblem, alpha: float, z: Floats, symmetric: bool, patience: int, found: Floats) -> bool:
    """Move `z` towards a solution by Newton's method, in place, and return whether it got there.

    Args:
        setting: The clusters and the cost.
        alpha: The size P/N of the training set.
        z: The unknowns to start from.
        symmetric: If true, the start's ρ = b = D = 0 are kept, and so is y = 0 if it starts so.
        patience: The number of steps that may fail to shrink before it gives up.
        found: It has `FOUND` entries, and receives the values at the solution. Its `WORK` is added to.
    """
    n, c = len(z), (1.0 if setting.shape == _WEDGE else 0.0) + 2.0 * setting.kappa
    system, out, units, last, variance = np.empty((n, n + 1)), np.empty(COUNT), np.empty(n), math.inf, 0.0
    for sigma in range(len(setting.p)):
        variance += setting.p[sigma] * setting.v[sigma]
    for _ in range(40):
        _gradient(setting, alpha, z, system, found, out)
        if last < _CONVERGED:
            found[NEGATIVE] = _negative_curvatures(system, z, setting.beta)
            return math.isfinite(found[F])
        chi, y = math.exp(z[CHI]), math.exp(z[Y])
        U, size = y + chi / setting.beta, 0.0
        for i in range(RHO, n):
            U += z[i] ** 2
        for i in range(n):
            units[i] = math.sqrt(U) if i >= RHO else 1.0
        units[D] = c - z[D] ** 2 / c if setting.shape == _WEDGE else c + abs(z[D])
        units[B] = math.sqrt(U * variance) + abs(z[B])
        least = 0.0 if symmetric else _LEAST_FROZEN / (alpha * setting.beta * chi)
        _newton_step(system, alpha, z, found[NOISE] + least, symmetric, units)
        for i in range(n):
            # A small y hardly acts on the rest, so its logarithm may move further.
            size += system[i, n] ** 2 * (min(y / U, 0.1) if i == Y else 1.0)
        size = math.sqrt(size) + 2.0 * _NOISY * (abs(system[Y, n]) > 0.1)
        if last <= size < _NOISY:
            size = 0.0
        patience -= not size < max(last, 10.0 * _NOISY)
        if patience < 0 or not math.isfinite(size):
            return False
        for i in range(n):
            step = system[i, n] / max(1.0, size / 0.7)
            # A prototype that is far out moves along a narrow valley, which is straight in artanh D and arsinh b.
            if i == D and setting.shape == _WEDGE:
                z[D] = c * math.tanh(math.atanh(z[D] / c) - step)
            elif i == B:
                z[B] = variance * math.sinh(math.asinh(z[B] / variance) - step * units[B] / math.hypot(z[B], variance))
            else:
                z[i] -= units[i] * (min(max(step, -3.0), 10.0) if i == Y else step)
        last = size
    return False
