"""The tasks `simulation` and `sample`: training on random examples, and the examples, at a finite dimension."""

from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import model_validator

from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import GRID_POINTS, MOST_TIMES, Timed
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.task import Task
from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.parameters import Parameter
from lvqdash.schema.values import whole

if TYPE_CHECKING:
    from lvqdash.tasks.sample import SampleResult  # noqa: F401
    from lvqdash.tasks.simulation import SimulationResult  # noqa: F401

DIMENSION = Parameter(
    "Dimension", "N", "The number of coordinates of an example. The theory is exact as N → ∞.",
    limits=(4, 1e9), slider=(10, 1e5), whole=True,
)  # fmt: skip
RUNS = Parameter(
    "Runs", "n", "How many independent runs are averaged. The bars show their standard deviation.",
    limits=(1, 1e6), slider=(1, 1000), whole=True,
)  # fmt: skip
SEED = Parameter(
    "Seed", "s", "Chooses the random examples. The same seed gives the same runs.",
    limits=(0, 2**53), slider=(0, 100), step=1, whole=True,
)  # fmt: skip

STORED_SET = Parameter(
    "Stored set", "P/N", "Reuse this many stored examples per dimension, again and again. At 0 all are new.",
    limits=(0, 1e8), slider=(0.2, 100), zero=True,
)  # fmt: skip
MOST_STORED = 20_000_000
"""Numbers in a stored set, which then takes 160 MB."""
_MOST_COORDINATES = 20_000
"""Of all prototypes, which travel with each request."""


def check_storage(P: int, N: int, key: str, advice: str) -> None:
    if P * N > MOST_STORED:
        problem = f"{P:,} examples of {N:,} numbers are too many to store: the limit is {MOST_STORED:,} numbers"
        raise ScenarioError(f"{problem}; {advice}", key)


def least_dimension(learner: Learner) -> int:
    """Of a simulation, which keeps a coordinate for each cluster and prototype and one for all the rest."""
    return len(learner.labels) + len(learner.clusters) * (2 if learner.drift else 1) + 1


class Simulation(Timed, Task["SimulationResult"]):
    task: str = "simulation"
    N: Annotated[int, DIMENSION] = 100
    runs: Annotated[int, RUNS] = 20
    seed: Annotated[int, SEED] = 0
    points: Annotated[int, whole(2, MOST_TIMES)] | None = None
    """How many times up to `alpha_max` are measured."""
    training_set: Annotated[float | None, STORED_SET] = None

    measures = ("error",)
    needs_theory = False

    @model_validator(mode="after")
    def _check_simulation(self) -> Self:
        if self.small_eta:
            raise invalid("must be above 0 for a simulation: only the theory has the limit η → 0", "eta")
        if (least := least_dimension(self)) > self.N:
            raise invalid(f"must be at least {least}, to hold the clusters and the prototypes", "N")
        for key in ("drift", "weight_decay"):
            if getattr(self, key) >= self.N:
                raise invalid(f"must be below N = {self.N} in a simulation", key)
        if self.stored:
            self._check_stored()
        return self

    def _check_stored(self) -> None:
        if self.drift:
            raise invalid("must be 0 with a stored set, whose examples stay as they were drawn", "drift")
        if self.priors_change:
            raise invalid("cannot be used while the priors change: the set is stored once", "training_set")
        check_storage(self.stored, self.N, "training_set", "lower N or the size of the set")
        if len(self.labels) * self.N > _MOST_COORDINATES:
            raise invalid(f"may be at most {_MOST_COORDINATES // len(self.labels):,} with a stored set", "N")

    @property
    def stored(self) -> int:
        """The number of stored examples P; 0 if every example is new."""
        return max(round(self.training_set * self.N), 1) if self.training_set else 0

    def to_dict(self) -> dict[str, Any]:
        """A rule that is a function travels with its name."""
        fields = super().to_dict() | {"rule": self.rule.to_dict()}
        if self.sweep:
            fields["sweep"] = [axis.to_dict() for axis in self.sweep]
        return fields

    @property
    def grid_points(self) -> int:
        return self.points or GRID_POINTS

    def times_until(self, end: float) -> Floats:
        """Unless the times are given, they fall on whole examples."""
        times = super().times_until(end)
        return times if self.times else np.unique(np.minimum(np.round(times * self.N) / self.N, end))


class Sample(Timed, Task["SampleResult"]):
    """Examples in N dimensions, seen beside the theory's prototypes."""

    task: str = "sample"
    N: Annotated[int, DIMENSION] = 100
    seed: Annotated[int, SEED] = 0
