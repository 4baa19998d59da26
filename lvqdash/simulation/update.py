"""The update of the prototypes by one example. Every kind of on-line training takes its moves from here."""

from lvqdash.kernels import Floats, inlined_kernel
from lvqdash.rules.regions import nearest_right_and_wrong, neighbour_strengths, step_strengths
from lvqdash.simulation.training import SLOPE, VALUE, Modulate, Training, prior_at


@inlined_kernel
def set_moves(
    modulate: Modulate, training: Training, stage: int, elapsed: float, cluster: int, d: Floats, rest: float,
    moves: Floats,
) -> None:  # fmt: skip
    """Set moves_S = (η/N) f_S for an example of this cluster, whose squared distances are d_S + rest.

    Sato and Yamada's form is the gradient of Φ(C (d_J − d_W)/(d_J + d_W)), with C = 2N Σ p v / v_G.
    """
    right, f = training.right[cluster], moves
    parameter = training.parameter[stage, VALUE] + elapsed * training.parameter[stage, SLOPE]
    for S in range(len(f)):
        f[S] = 0.0
    if training.normalised:
        mean_v = 0.0
        for sigma in range(len(training.v)):
            mean_v += prior_at(training, stage, elapsed, sigma) * training.v[sigma]
        J, W = nearest_right_and_wrong(d, right)
        # An example that lies on both prototypes moves neither.
        total = max(d[J] + d[W] + 2.0 * rest, 1e-100)
        modulate(d, right, parameter * total / (2.0 * training.N * mean_v), f)
        f[J], f[W] = f[J] * 2.0 * (d[W] + rest) / total, f[W] * 2.0 * (d[J] + rest) / total
    elif training.stairs.shape[1]:
        step_strengths(d, right, training.stairs, f)
    elif len(training.grid):
        neighbour_strengths(d, training.grid, parameter, f)
    else:
        modulate(d, right, parameter, f)
    rate = (training.eta[stage, VALUE] + elapsed * training.eta[stage, SLOPE]) / training.N
    for S in range(len(f)):
        moves[S] = rate * f[S]


@inlined_kernel
def update(
    modulate: Modulate, training: Training, stage: int, elapsed: float, cluster: int, xi: Floats, measured: int,
    rest: float, w: Floats, d: Floats, moves: Floats,
) -> None:  # fmt: skip
    """Carry out w_S ← (1 − γ/N) (w_S + (η/N) f_S (ξ − w_S)), and leave the distances in d and (η/N) f in `moves`.

    w has the shape [prototype, coordinate]. After the first `measured` coordinates all prototypes are 0, and ξ has the
    squared length `rest`. That is kept out of the distances, whose differences would lose their digits beside it.
    """
    for S in range(len(d)):
        distance = rest if training.whole_distances else 0.0
        for j in range(measured):
            distance += (xi[j] - w[S, j]) ** 2
        d[S] = distance
    set_moves(modulate, training, stage, elapsed, cluster, d, rest, moves)
    shrink = 1.0 - training.weight_decay / training.N
    for S in range(len(d)):
        move = moves[S]
        if move or training.weight_decay:
            for j in range(len(xi)):
                w[S, j] = shrink * (w[S, j] + move * (xi[j] - w[S, j]))
