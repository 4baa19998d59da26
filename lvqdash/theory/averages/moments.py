"""The three averages through which a rule enters the theory."""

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
    """A_S = ⟨f_S⟩, G_SU = ⟨∂f_S/∂h_U⟩ and N_ST = ⟨f_S f_T⟩ in one cluster. Returns a soft rule's cost, else 0.

    `averaging` is a table's `branch`. Numba compiles None apart from the numbers, and drops the other branches.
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
    """⟨Σ_S f_S (Q_SS/2 − h_S)⟩ = (Σ_S m_S A_S + v Σ_SU G_SU D_SU)/2 in one cluster, for f that sums to 1."""
    energy = 0.0
    for S in range(len(m)):
        energy += m[S] * A[S]
        for U in range(len(m)):
            energy += v * G[S, U] * D[S, U]
    return 0.5 * energy
