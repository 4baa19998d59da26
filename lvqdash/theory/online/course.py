"""The course of training, as arrays."""

from dataclasses import dataclass
from typing import NamedTuple

from lvqdash.kernels import Floats


class Stage(NamedTuple):
    """A span of time over which every setting changes linearly.

    `settings` holds their values where it begins, in the columns that `theory/state.py` names, and `slopes` their
    changes per unit of time.
    """

    begin: float
    end: float
    settings: Floats
    slopes: Floats


class Sizes(NamedTuple):
    """Squared lengths by which a run is judged. They scale with the data, so that no result depends on the units."""

    fine: float
    """The unit of the solver's absolute tolerance, and of what counts as a collision."""
    far: float
    """Two prototypes beyond this have diverged."""


@dataclass(frozen=True, eq=False)
class Course:
    """The course of training: its stages, and what stays the same throughout."""

    stages: list[Stage]
    sizes: Sizes
    small_eta: bool = False
    """The limit η → 0: η counts as 1, and the term in η² goes."""
    weight_decay: float = 0.0
    metric_rate: float = 0.0
    normalised: bool = False
    """The rule's parameter is scaled by v_σ / Σ p v in cluster σ."""
