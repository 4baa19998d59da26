"""Gaussian averages of a rule whose f is a step function of the gap d_J − d_W, and the density of that gap."""

import math

from numba import carray

from lvqdash.kernels import Floats, Ints, kernel, lean_kernel, scratch
from lvqdash.theory.averages.orthants import orthant
from lvqdash.theory.averages.regions import add_region, edge_moments, through_bell


@lean_kernel
def _beyond(edge: float, centre: float, mean: Floats, cov: Floats, slope: Floats) -> float:
    """P(z_0 > edge, the other z > 0) for a z_0 about `centre`, and its slope. The edge may be infinite."""
    reach = 40.0 * math.sqrt(cov[0, 0])
    mean[0] = min(max(centre - edge, -reach), reach)
    return orthant(len(cov), mean, cov, slope)


@kernel
def stair_averages(
    edges: Ints, values: Floats, v: float, m: Floats, D: Floats, A: Floats, G: Floats, N: Floats
) -> None:
    """In the region of each J and W, a step from a to b has the mass P(z_0 > a, …) − P(z_0 > b, …), z_0 = d_J − d_W.

    `values` has two rows for each step: (a, b), then (f_J, f_W). Neighbours share the orthant of their edge.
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
    """density += share · ⟨φ((d_J − d_W − gap)/blur)/blur⟩ at each gap, in one cluster."""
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
