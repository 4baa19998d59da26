"""Gaussian averages of the rules that are made of regions. The package's docstring explains the arguments.

In a cluster of variance v, the distances d_S have means m_S (less the common ξ²), and their differences have

    cov(d_a − d_b, d_c − d_e) = 2v (D_ae + D_bc − D_ac − D_be)

So the gaps z of a region's edges are Gaussian, and the region's probability, called its mass, is an orthant. Every
kernel here adds to A, G and N, which the caller has set to 0.
"""

import math

from numba import carray

from lvqdash.kernels import Floats, Ints, kernel, lean_kernel, scratch
from lvqdash.rules.costs import rank_weight
from lvqdash.theory.averages.gaussian import cdf, pdf
from lvqdash.theory.averages.orthants import opposite_orthants, orthant


@lean_kernel
def edge_moments(edges: Ints, v: float, m: Floats, D: Floats, mean: Floats, cov: Floats) -> None:
    """Write the mean and the covariance of the gaps z_i = d_far − d_near of one region.

    `edges` has the shape [edge, 2], `mean` has [edge], and `cov` has [edge, edge].
    """
    for i in range(len(edges)):
        b, a = edges[i, 0], edges[i, 1]
        mean[i] = m[a] - m[b]
        for j in range(i + 1):
            e, c = edges[j, 0], edges[j, 1]
            cov[i, j] = cov[j, i] = 2.0 * v * ((D[a, e] + D[b, c]) - (D[a, c] + D[b, e]))


@lean_kernel
def add_region(
    edges: Ints, f: Floats, mass: float, slope: Floats, square: float, A: Floats, G: Floats, N: Floats
) -> None:
    """Add one region to the averages: A += f · mass, G += f ⊗ ∂mass/∂h and N += f ⊗ f · square.

    `edges` has the shape [edge, 2], and `f` has [prototype]. `slope` is ∂mass/∂z with the shape [edge], and ∂d/∂h = −2.
    If f is weighted by a window, `mass` is the mean of the weight and `square` the mean of its square. Otherwise they
    are equal.
    """
    for S in range(len(f)):
        if f[S] != 0.0:
            A[S] += f[S] * mass
            for i in range(len(edges)):
                G[S, edges[i, 0]] += 2.0 * f[S] * slope[i]
                G[S, edges[i, 1]] -= 2.0 * f[S] * slope[i]
            for T in range(len(f)):
                N[S, T] += f[S] * f[T] * square


@kernel
def step_averages(
    edges: Ints, values: Floats, window: float, v: float, m: Floats, D: Floats, A: Floats, G: Floats, N: Floats
) -> None:
    """Add the averages of a rule whose f is constant on each region.

    A region's mass is P(z > 0). Under a finite `window` δ, P(z_0 > δ, the other z > 0) is taken from that.
    """
    K = len(m)
    work = carray(scratch((K + 3) * K), (K + 3, K))
    mean, slope, beyond, f, cov = work[0], work[1], work[2], work[3], work[4:]
    for row in range(len(edges)):
        n = size = 0
        for S in range(K):
            f[S] = values[row, S]
            size += f[S] != 0.0
        if not size:
            continue
        while n < K - 1 and edges[row, n, 0] >= 0:
            n += 1
        edge_moments(edges[row, :n], v, m, D, mean, cov)
        mass = orthant(n, mean, cov, slope)
        if window < math.inf:
            mean[0] -= window
            mass -= orthant(n, mean, cov, beyond)
            for i in range(n):
                slope[i] -= beyond[i]
        add_region(edges[row, :n], f, mass, slope, mass, A, G, N)


@kernel
def pair_averages(
    edges: Ints, values: Floats, window: float, v: float, m: Floats, D: Floats, A: Floats, G: Floats, N: Floats
) -> None:
    """Do what `step_averages` does, for two prototypes. It needs no orthants, and so it is compiled much sooner.

    A region is 0 < z < δ, where z has the mean μ = m_far − m_near and the variance s² = 4v D. Its mass is
    Φ(μ/s) − Φ((μ − δ)/s). A region without an edge is the whole space.
    """
    slope, s = carray(scratch(1), 1), math.sqrt(4.0 * v * D[0, 1])
    for row in range(len(edges)):
        near, far = edges[row, 0, 0], edges[row, 0, 1]
        if near < 0:
            add_region(edges[row, :0], values[row], 1.0, slope, 1.0, A, G, N)
            continue
        mean = m[far] - m[near]
        mass, slope[0] = cdf(mean / s), pdf(mean / s) / s
        if window < math.inf:
            mass -= cdf((mean - window) / s)
            slope[0] -= pdf((mean - window) / s) / s
        add_region(edges[row], values[row], mass, slope, mass, A, G, N)


@kernel
def order_averages(
    edges: Ints, ranks: Floats, lam: float, v: float, m: Floats, D: Floats, A: Floats, G: Floats, N: Floats
) -> None:
    """Add the averages of Neural Gas, whose f_S = g(rank of S) falls off with the range `lam`.

    Each region is an order of the prototypes, and `ranks` has the shape [order, prototype]. If an order is z > 0, its
    reverse is z < 0, so the two are computed together.
    """
    K = len(m)
    work = carray(scratch((K + 5) * K), (K + 5, K))
    mean, slope, reverse_slope, g, f, reverse_f, cov = work[0], work[1], work[2], work[3], work[4], work[5], work[6:]
    for rank in range(K):
        g[rank] = rank_weight(float(rank), K, lam)
    for row in range(len(edges)):
        if edges[row, 0, 0] > edges[row, K - 2, 1]:
            continue
        for S in range(K):
            rank = int(ranks[row, S])
            f[S], reverse_f[S] = g[rank], g[K - 1 - rank]
        edge_moments(edges[row], v, m, D, mean, cov)
        mass, reverse_mass = opposite_orthants(K - 1, mean, cov, slope, reverse_slope)
        add_region(edges[row], f, mass, slope, mass, A, G, N)
        add_region(edges[row], reverse_f, reverse_mass, reverse_slope, reverse_mass, A, G, N)


@lean_kernel
def through_bell(n: int, mean: Floats, cov: Floats, width: float, slope: Floats, work: Floats) -> float:
    """Return ⟨φ(z_0/width)/width · [the other z > 0]⟩ for n gaps z ~ N(mean, cov), and write its slope.

    It is the density at 0 of z_0 plus a noise of that width, times the orthant of the others given that. `slope`
    receives its derivative by `mean`. Both have the shape [edge], and `cov` has [edge, edge]. `work` is overwritten,
    and needs the shape [n + 1, n − 1] at least.
    """
    given_mean, given_slope, given_cov = work[0], work[1], work[2:]
    variance = cov[0, 0] + width * width
    for i in range(1, n):
        given_mean[i - 1] = mean[i] - cov[i, 0] / variance * mean[0]
        for j in range(1, n):
            given_cov[i - 1, j - 1] = cov[i, j] - cov[i, 0] * cov[j, 0] / variance
        given_cov[i - 1, i - 1] = max(given_cov[i - 1, i - 1], 1e-15 * cov[i, i])
    density = pdf(mean[0] / math.sqrt(variance)) / math.sqrt(variance)
    mass = density * orthant(n - 1, given_mean, given_cov, given_slope)
    slope[0] = -mass * mean[0] / variance
    for i in range(1, n):
        slope[i] = density * given_slope[i - 1]
        slope[0] -= slope[i] * cov[i, 0] / variance
    return mass


@kernel
def bell_averages(
    edges: Ints, values: Floats, width: float, v: float, m: Floats, D: Floats, A: Floats, G: Floats, N: Floats
) -> float:
    """Add the averages of GLVQ, whose f is ±(2/width) φ(z_0/width), and return its mean cost ⟨Φ(z_0/width)⟩.

    The square of that f is again a bell, with the width divided by √2.
    """
    K = len(m)
    work = carray(scratch((2 * K + 2) * K), (2 * K + 2, K))
    mean, slope, cov, inner = work[0], work[1], work[2 : K + 1], work[K + 1 :]
    cost = 0.0
    for row in range(len(edges)):
        if edges[row, 0, 0] < 0:
            break
        edge_moments(edges[row], v, m, D, mean, cov)
        square = through_bell(K - 1, mean, cov, width / math.sqrt(2.0), slope, inner)
        mass = through_bell(K - 1, mean, cov, width, slope, inner)
        for i in range(K - 1):
            slope[i] *= 2.0
        add_region(edges[row], values[row], 2.0 * mass, slope, 2.0 * square / (math.sqrt(math.pi) * width), A, G, N)
        cov[0, 0] += width * width
        cost += orthant(K - 1, mean, cov, slope)
    return cost
