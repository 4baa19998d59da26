"""Gaussian averages of RSLVQ, for two or three prototypes. The package's docstring explains the arguments.

The prototypes fall into two sides, the right ones and the wrong ones. One side is a lone prototype L, and the other a
pair T, U, where T = U if there are only two. With the logits z = −d/(2 v_soft) and the logistic function σ:

    π = σ(x), with x = z_T − z_U, is the share of T within the pair
    u = σ(±t), with t = ln(e^z_T + e^z_U) − z_L, is the share of the wrong side
    f = ±u e/v_soft, with e = (1, −π, π − 1) for (L, T, U)

The upper signs hold if L is right. Given x, t is Gaussian and the averages have closed forms. The average over x takes
one quadrature.
"""

import math

import numpy as np

from lvqdash.kernels import Floats, kernel
from lvqdash.theory.averages.gaussian import CERTAIN, cdf, pdf

# σ(t) = Σ weight Φ(scale t) to 2e-9: Monahan and Stefanski (1992), "Normal scale mixture approximations to F*(z)".
MIXTURE_WEIGHTS = np.array([
    0.003246343272134, 0.051517477033972, 0.195077912673858, 0.315569823632818,
    0.274149576158423, 0.131076880695470, 0.027912418727972, 0.001449567805354,
])  # fmt: skip
MIXTURE_SCALES = np.array([
    1.365340806296348, 1.059523971016916, 0.830791313765644, 0.650732166639391,
    0.508135425366489, 0.396313345166341, 0.308904252267995, 0.238212616409306,
])  # fmt: skip
_REACH = 7.0
_MOST_NODES = 256


@kernel
def _logistic_moments(mean: float, widths: Floats) -> tuple[float, float, float]:
    """Return ⟨σ(t)⟩, ⟨σ′(t)⟩ and ⟨ln(1 + e^t)⟩ for a Gaussian t with this mean.

    `widths` holds √(var t + 1/scale²) for each of the `MIXTURE_SCALES`.
    """
    if abs(mean) > CERTAIN * widths[-1]:
        return (1.0, 0.0, mean) if mean > 0.0 else (0.0, 0.0, 0.0)
    share = edge = softplus = 0.0
    for i in range(len(widths)):
        below, density = cdf(mean / widths[i]), pdf(mean / widths[i])
        share += MIXTURE_WEIGHTS[i] * below
        edge += MIXTURE_WEIGHTS[i] * density / widths[i]
        softplus += MIXTURE_WEIGHTS[i] * (mean * below + widths[i] * density)
    return share, edge, softplus


@kernel
def _nodes(mean: float, spread: float, sharpness: float) -> tuple[float, float, int, int]:
    """Return (centre, step, first, last) of a trapezoid rule for x ~ N(mean, spread²).

    Its nodes are x = 3 sinh(centre + j · step), for j from first to last. The step resolves the Gaussian, the logistic
    edge at x = 0 and an edge of width 1/sharpness. It varies continuously and is even in the mean, so the rule is
    smooth and treats T and U alike.
    """
    centre = math.asinh(mean / 3.0)
    low, high = math.asinh((mean - _REACH * spread) / 3.0), math.asinh((mean + _REACH * spread) / 3.0)
    finest = 1.0 / math.hypot(1.0 / spread, sharpness)
    step = max(0.75 * finest / math.hypot(3.0 + 2.0 * finest, abs(mean) + 3.0 * spread), (high - low) / _MOST_NODES)
    if not step > 0.0 or not high > low:
        return centre, 0.0, 0, 0
    return centre, step, -int((centre - low) / step), int((high - centre) / step)


@kernel
def softmax_averages(
    values: Floats, v_soft: float, v: float, m: Floats, D: Floats, A: Floats, G: Floats, N: Floats
) -> float:
    """Write the averages of RSLVQ, and return its mean cost ⟨−ln(1 − u)⟩.

    In the symbols of the module's docstring,

        A = ±⟨u e⟩/v_soft,    G = ⟨−σ′ e eᵀ ± u ∂e/∂z⟩/v_soft²,    N = ⟨u² e eᵀ⟩/v_soft²

    `values` has the shape [region, prototype], and holds the f of `mistake_regions`. It only serves to tell the right
    prototypes, which are those with a positive f. A, G and N must hold 0 on entry.
    """
    K = len(m)
    e, widths = np.zeros(K), np.empty(len(MIXTURE_SCALES))
    rights = 0
    for S in range(K):
        for row in range(len(values)):
            e[S] = max(e[S], values[row, S])
        rights += e[S] > 0.0
    sign = 1.0 if rights == 1 else -1.0
    L = 0
    while (e[L] > 0.0) != (rights == 1):
        L += 1
    T = (L + 1) % K
    U = (L + 2) % K if K > 2 else T

    # y = (z_T + z_U)/2 − z_L has the mean y_mean + slope (x − x_mean) and the variance y_variance, given x.
    scale = v / (v_soft * v_soft)
    x_mean, y_mean = (m[U] - m[T]) / (2.0 * v_soft), (m[L] - 0.5 * (m[T] + m[U])) / (2.0 * v_soft)
    y_variance = scale * max(0.5 * (D[L, T] + D[L, U]) - 0.25 * D[T, U], 0.0)
    x_spread, slope, centre, step, first, last = 1.0, 0.0, 0.0, 0.0, 0, 0
    if T != U:
        x_spread = math.sqrt(scale * D[T, U])
        steepest = math.sqrt(y_variance) / x_spread
        slope = min(max(0.5 * (D[L, T] - D[L, U]) / D[T, U], -steepest), steepest)
        y_variance = max(y_variance - (slope * x_spread) ** 2, 0.0)
        centre, step, first, last = _nodes(x_mean, x_spread, (abs(slope) + 0.5) / math.sqrt(1.0 + y_variance))
    for i in range(len(widths)):
        widths[i] = math.sqrt(y_variance + 1.0 / MIXTURE_SCALES[i] ** 2)

    total = cost = 0.0
    for j in range(first, last + 1):
        weight, t, pi = 1.0, y_mean, 1.0
        if T != U:
            x = 3.0 * math.sinh(centre + j * step) if j else x_mean
            weight = pdf((x - x_mean) / x_spread) * math.sqrt(9.0 + x * x)
            tail = math.exp(-abs(x))
            t += slope * (x - x_mean) + 0.5 * abs(x) + math.log1p(tail)
            pi = (1.0 if x > 0.0 else tail) / (1.0 + tail)
        share, edge, softplus = _logistic_moments(sign * t, widths)
        e[U], e[T], e[L] = pi - 1.0, -pi, 1.0
        total += weight
        cost += weight * softplus
        for S in range(K):
            A[S] += weight * sign * share * e[S]
            for other in range(K):
                G[S, other] -= weight * edge * e[S] * e[other]
                N[S, other] += weight * (share - edge) * e[S] * e[other]
        trade = weight * sign * share * pi * (1.0 - pi)
        G[T, T] -= trade
        G[U, U] -= trade
        G[T, U] += trade
        G[U, T] += trade
    for S in range(K):
        A[S] /= total * v_soft
        for other in range(K):
            G[S, other] /= total * v_soft * v_soft
            N[S, other] /= total * v_soft * v_soft
    return cost / total
