"""The three averages through which a rule enters the theory. The package's docstring explains the arguments."""

from lvqdash.kernels import Floats, Ints, lean_kernel
from lvqdash.rules.regions import Averaging
from lvqdash.theory.averages.regions import bell_averages, order_averages, pair_averages, step_averages
from lvqdash.theory.averages.sampled import sampled_averages
from lvqdash.theory.averages.softmax import softmax_averages
from lvqdash.theory.averages.stairs import stair_averages

_RANKS, _BELL, _SOFTMAX, _STAIRS = map(int, (Averaging.RANKS, Averaging.BELL, Averaging.SOFTMAX, Averaging.STAIRS))


@lean_kernel
def averages(
    averaging: int | None, edges: Ints, values: Floats, parameter: float, v: float, m: Floats, D: Floats,
    A: Floats, G: Floats, N: Floats,
) -> float:  # fmt: skip
    """Write A_S = ⟨f_S⟩, G_SU = ⟨∂f_S/∂h_U⟩ and N_ST = ⟨f_S f_T⟩ for one cluster.

    It returns the mean cost of a soft rule, and 0 for any other.

    Args:
        averaging: The `branch` of the rule's table, which chooses the kernel. Numba compiles None apart from the
            numbers, and then drops the other branches.
        edges: This cluster's part of the table's `edges`, with the shape [region, edge, 2].
        values: This cluster's part of the table's `values`, with the shape [region, prototype].
        parameter: The rule's window or softness. `Averaging` says what each kernel makes of it.
        v: The variance of the cluster.
        m: The mean of each d_S − ξ², with the shape [prototype].
        D: The squared distances between the prototypes, with the shape [prototype, prototype].
        A: It is overwritten, and has the shape [prototype].
        G: It is overwritten, and has the shape [prototype, prototype].
        N: It is overwritten, and has the same shape as G.
    """
    for S in range(len(m)):
        A[S] = 0.0
        for T in range(len(m)):
            G[S, T] = N[S, T] = 0.0
    if averaging is None:
        pair_averages(edges, values, parameter, v, m, D, A, G, N)
        return 0.0
    if averaging == _SOFTMAX and len(m) > 3:
        return sampled_averages(values, parameter, v, m, D, A, G, N)
    if averaging == _SOFTMAX:
        return softmax_averages(values, parameter, v, m, D, A, G, N)
    if averaging == _BELL:
        return bell_averages(edges, values, parameter, v, m, D, A, G, N)
    if averaging == _STAIRS:
        stair_averages(edges, values, v, m, D, A, G, N)
    elif averaging == _RANKS:
        order_averages(edges, values, parameter, v, m, D, A, G, N)
    else:
        step_averages(edges, values, parameter, v, m, D, A, G, N)
    return 0.0


@lean_kernel
def rank_energy(v: float, m: Floats, D: Floats, A: Floats, G: Floats) -> float:
    """Return the mean cost of VQ or Neural Gas in one cluster, from the A and G that `averages` has written.

    For any f that sums to 1, ⟨Σ_S f_S (Q_SS/2 − h_S)⟩ = (Σ_S m_S A_S + v Σ_SU G_SU D_SU)/2.
    """
    energy = 0.0
    for S in range(len(m)):
        energy += m[S] * A[S]
        for U in range(len(m)):
            energy += v * G[S, U] * D[S, U]
    return 0.5 * energy
