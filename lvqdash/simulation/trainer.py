"""The one trainer on all N coordinates. It shows the examples of a source to a method of learning."""

from collections.abc import Callable
from typing import NamedTuple

import numba
import numpy as np

from lvqdash.kernels import Floats, Ints, kernel, lean_kernel
from lvqdash.simulation.sources import ExampleSource
from lvqdash.simulation.training import MODULATE, Modulate, Training, call_with_kernels, moment_of
from lvqdash.simulation.update import update

Step = Callable[[Modulate, Training, Floats, Ints, Ints, int, Floats, Floats, Floats], None]


class Method(NamedTuple):
    """A way to learn from one example after another, which may carry a state of its own, such as a metric.

    The state is an array [row, coordinate]. Its first K rows are the prototypes, and any others are the method's.
    """

    init: Callable[[Floats], Floats]
    """A function that makes a new state from the starting prototypes."""
    step: Step
    """A kernel that takes the state through some examples. It has the arguments of `move_prototypes`."""


@lean_kernel
def move_prototypes(
    modulate: Modulate, training: Training, xi: Floats, clusters: Ints, chosen: Ints, first: int, w: Floats,
    d: Floats, moves: Floats,
) -> None:  # fmt: skip
    """Carry out Δw_S = (η/N) f_S (ξ − w_S) for the `chosen` rows of xi, which follow `first` other examples.

    d and `moves` have an entry for each prototype. At the end they hold the last example's squared distances and its
    (η/N) f. A method with another distance fills d itself, and gets the (η/N) f from `set_moves`. With all coordinates
    at hand, the `rest` of a distance is 0.
    """
    stage = 0
    for count in range(len(chosen)):
        stage, elapsed = moment_of(training, first + count, stage)
        row = chosen[count]
        update(modulate, training, stage, elapsed, clusters[row], xi[row], xi.shape[1], 0.0, w, d, moves)


PROTOTYPES_ALONE = Method(np.ndarray.copy, move_prototypes)


class History(NamedTuple):
    """The notes that a trainer takes at its stops, which are given numbers of examples."""

    states: Floats
    """The states, with the shape [stop, row, coordinate]."""
    moves: Floats
    """The (η/N) f of the last example before each stop, with the shape [stop, prototype]. It is 0 before the first."""


@kernel
def _train(
    step: Step, modulate: Modulate, training: Training, xi: Floats, clusters: Ints, chosen: Ints, first: int,
    state: Floats, stops: Ints, states: Floats, moves: Floats,
) -> None:  # fmt: skip
    """Take the state through the `chosen` examples, and fill the `states` and `moves` of a history on the way."""
    d, last_moves = np.empty(moves.shape[1]), np.zeros(moves.shape[1])
    shown = 0
    for index in range(len(stops)):
        until = stops[index] - first
        step(modulate, training, xi, clusters, chosen[shown:until], first + shown, state, d, last_moves)
        shown = until
        for row in range(len(state)):
            for j in range(training.N):
                states[index, row, j] = state[row, j]
        for S in range(len(d)):
            moves[index, S] = last_moves[S]
    step(modulate, training, xi, clusters, chosen[shown:], first + shown, state, d, last_moves)


class Trainer(NamedTuple):
    """A method, with the rule's kernel and the settings that it learns by."""

    method: Method
    modulate: Modulate
    training: Training

    def train(self, source: ExampleSource, state: Floats, first: int, end: int, stops: Ints) -> History:
        """Train on from example number `first` up to `end`, and return the history at the `stops`.

        The state has seen `first` examples, and is changed in place. `stops` are ascending counts of examples, which
        lie from `first` to `end`.
        """
        history = History(np.empty((len(stops), *state.shape)), np.empty((len(stops), self.training.right.shape[1])))
        shown = source.xi, source.clusters, source.chosen(first, end), first

        def signatures() -> list[object]:
            rule, vector = numba.types.FunctionType(MODULATE), numba.float64[::1]
            return [numba.none(rule, *map(numba.typeof, (self.training, *shown, state)), vector, vector), MODULATE]

        kernels = self.method.step, self.modulate
        call_with_kernels(_train, kernels, signatures, self.training, *shown, state, stops, *history)
        return history
