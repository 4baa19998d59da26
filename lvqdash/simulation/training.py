"""The description of a training that the compiled loops take, and the way in which they are called."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numba

from lvqdash.kernels import Flags, Floats, Ints, inlined_kernel

Modulate = Callable[[Floats, Flags, float, Floats], None]
"""The type of a rule's `modulate`."""
MODULATE = numba.none(numba.float64[::1], numba.boolean[::1], numba.float64, numba.float64[::1])
"""The same type as Numba spells it."""
VALUE, SLOPE = 0, 1
"""A setting is linear within a stage. These index its value where the stage begins, and its slope in α."""
_COMPILING = threading.Lock()


class Training(NamedTuple):
    """The clusters that the examples come from, and the settings over time. A stage ends where a schedule bends."""

    N: int
    centres: Floats
    """The clusters' centres in a basis of the signal space, with the shape [cluster, coordinate]."""
    v: Floats
    """Each cluster's variance, as a mean over the features."""
    variances: Floats
    """The variances in each group of features, with the shape [cluster, group]."""
    shares: Floats
    """Each group's share φ of the features."""
    sizes: Ints
    """The number of each group's features. They sum to N."""
    groups: Ints
    """The group of each coordinate that the loop keeps of an example."""
    right: Flags
    """An entry [cluster, prototype] is true if the cluster's examples carry the prototype's label."""
    begins: Floats
    """The α at which each stage begins."""
    eta: Floats
    """The learning rate, with the shape [stage, (VALUE, SLOPE)]."""
    parameter: Floats
    """The rule's parameter, in the same shape."""
    drift: Floats
    """The drift c, in the same shape."""
    priors: Floats
    """The priors, with the shape [stage, (VALUE, SLOPE), cluster]."""
    weight_decay: float
    metric_rate: float
    """The rate ρ of the groups' relevances, or of a matrix. It is 0 unless a metric is learned."""
    normalised: bool
    """This is true for Sato and Yamada's form of GLVQ."""
    stairs: Floats
    """The `Rule.stairs` of a drawn rule. Any other rule has none."""
    grid: Floats
    """The `Rule.grid` of a map. Any other rule has none."""
    whole_distances: bool
    """If true, the rule also sees the part of d that all prototypes share, which costs the differences digits."""


@inlined_kernel
def moment_of(training: Training, example: int, stage: int) -> tuple[int, float]:
    """Return the stage of an example and the α elapsed in it, for α = (example + ½)/N. `stage` is an earlier one."""
    alpha = (example + 0.5) / training.N
    while stage + 1 < len(training.begins) and training.begins[stage + 1] <= alpha:
        stage += 1
    return stage, alpha - training.begins[stage]


@inlined_kernel
def prior_at(training: Training, stage: int, elapsed: float, cluster: int) -> float:
    """Return a cluster's prior, p + elapsed · slope."""
    return training.priors[stage, VALUE, cluster] + elapsed * training.priors[stage, SLOPE, cluster]


@inlined_kernel
def drift_at(training: Training, stage: int, elapsed: float) -> float:
    """Return the drift, c + elapsed · slope."""
    return training.drift[stage, VALUE] + elapsed * training.drift[stage, SLOPE]


def call_with_kernels(loop: Any, kernels: Sequence[Any], signatures: Callable[[], list[Any]], *arguments: Any) -> None:
    """Call `loop(*kernels, *arguments)`. At the first call, `signatures` gives the type of each of the kernels.

    The loop takes them as function pointers, so that one compiled loop serves every rule and can be cached.
    """
    with _COMPILING:
        if not loop.overloads:
            loop.compile((*map(numba.types.FunctionType, signatures()), *map(numba.typeof, arguments)))
            loop.disable_compile()
    # The call would compile these too, but would hide a `NotCompiled` behind a TypeError.
    for each, pointer in zip(kernels, next(iter(loop.overloads)), strict=False):
        each.get_compile_result(pointer.signature)
    loop(*kernels, *arguments)
