"""Gaussian averages of a rule whose f is a step function of the gap d_J − d_W, and the density of that gap.

J is the nearest prototype with the right label, and W the nearest with a wrong one. There is a region for each pair (J,
W), whose first edge has this gap as its z_0. The package's docstring explains the arguments.
"""

import math

from numba import carray

from lvqdash.kernels import Floats, Ints, kernel, lean_kernel, scratch
from lvqdash.theory.averages.orthants import orthant
from lvqdash.theory.averages.regions import add_region, edge_moments, through_bell


@lean_kernel
def _beyond(edge: float, centre: float, mean: Floats, cov: Floats, slope: Floats) -> float:
    """Return P(z_0 > edge, the other z > 0) for a z_0 whose mean is `centre`, and write its `slope`.

    The edge may be infinite. The arrays are those of `orthant`, and `mean[0]` is overwritten.
    """
    reach = 40.0 * math.sqrt(cov[0, 0])
    mean[0] = min(max(centre - edge, -reach), reach)
    return orthant(len(cov), mean, cov, slope)


@kernel
def stair_averages(
    edges: Ints, values: Floats, v: float, m: Floats, D: Floats, A: Floats, G: Floats, N: Floats
) -> None:
    """Add the averages of a step function to A, G and N.

    In each region, a step from a to b has the mass P(z_0 > a, …) − P(z_0 > b, …). Neighbouring steps share the orthant
    of their common edge. `values` has the shape [2 · step, prototype], of which two columns are used. Each step has two
    rows: first (a, b), and then (f_J, f_W).
    """
    K = len(m)
    work = carray(scratch((K + 3) * K), (K + 3, K))
    mean, slope, beyond, f, cov = work[0], work[1], work[2], work[3], work[4:]
    for row in range(len(edges)):
        W, J = edges[row, 0, 0], edges[row, 0, 1]
        if J < 0:
            break
        edge_moments(edges[row], v, m, D, mean, cov)
        centre, last_edge, tail = mean[0], math.nan, 0.0
        for step in range(0, len(values), 2):
            if values[step, 0] != last_edge:
                tail = _beyond(values[step, 0], centre, mean, cov, beyond)
            mass, last_edge = tail, values[step, 1]
            for S in range(K):
                slope[S], f[S] = beyond[S], 0.0
            tail = _beyond(last_edge, centre, mean, cov, beyond)
            for i in range(K - 1):
                slope[i] -= beyond[i]
            f[J], f[W] = values[step + 1, 0], values[step + 1, 1]
            add_region(edges[row], f, mass - tail, slope, mass - tail, A, G, N)


@kernel
def add_gap_density(
    edges: Ints, share: float, v: float, m: Floats, D: Floats, gaps: Floats, blur: float, density: Floats
) -> None:
    """Add one cluster's part to the density of the gap d_J − d_W, smoothed by a Gaussian of the width `blur`.

    That is density += share · ⟨φ((d_J − d_W − gap)/blur)/blur⟩, where `share` is the cluster's prior. `gaps` and
    `density` have the shape [gap].
    """
    K = len(m)
    work = carray(scratch((2 * K + 2) * K), (2 * K + 2, K))
    mean, slope, cov, inner = work[0], work[1], work[2 : K + 1], work[K + 1 :]
    for row in range(len(edges)):
        if edges[row, 0, 0] < 0:
            break
        edge_moments(edges[row], v, m, D, mean, cov)
        centre = mean[0]
        for index in range(len(gaps)):
            mean[0] = centre - gaps[index]
            density[index] += share * through_bell(K - 1, mean, cov, blur, slope, inner)
