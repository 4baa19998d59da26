"""The tasks `simulation` and `sample`: training on random examples, and the examples, at a finite dimension."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import ValidationInfo, model_validator

from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import GRID_POINTS, MOST_TIMES, Timed
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.work import check_work, work_limit
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter
from lvqdash.schema.values import one_of, whole
from lvqdash.simulation.stored import drawing_cost, example_cost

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


class Simulation(Timed):
    task: Annotated[str, one_of("simulation")] = "simulation"
    N: Annotated[int, DIMENSION] = 100
    runs: Annotated[int, RUNS] = 20
    seed: Annotated[int, SEED] = 0
    points: Annotated[int, whole(2, MOST_TIMES)] | None = None
    """How many times up to `alpha_max` are measured."""
    training_set: Annotated[float | None, STORED_SET] = None

    measures = ("error",)
    costly_keys = ("K", "rule", "N", "runs", "alpha_max", "points", "training_set")
    needs_theory = False

    @model_validator(mode="after")
    def _check_simulation(self, info: ValidationInfo) -> Self:
        if self.small_eta:
            raise ScenarioError("must be above 0 for a simulation: only the theory has the limit η → 0", "eta")
        if (least := least_dimension(self)) > self.N:
            raise ScenarioError(f"must be at least {least}, to hold the clusters and the prototypes", "N")
        for key in ("drift", "weight_decay"):
            if getattr(self, key) >= self.N:
                raise ScenarioError(f"must be below N = {self.N} in a simulation", key)
        if self.stored:
            self._check_stored()
        examples = f"{self.runs * self.N * self.end:.2g}".replace("+0", "").replace("+", "")
        advice = f"lower N, the runs or the training time, which make {examples} examples"
        check_work(self.seconds, work_limit(info), "runs", advice)
        return self

    def _check_stored(self) -> None:
        if self.drift:
            raise ScenarioError("must be 0 with a stored set, whose examples stay as they were drawn", "drift")
        if self.priors_change:
            raise ScenarioError("cannot be used while the priors change: the set is stored once", "training_set")
        check_storage(self.stored, self.N, "training_set", "lower N or the size of the set")
        if len(self.labels) * self.N > _MOST_COORDINATES:
            raise ScenarioError(f"may be at most {_MOST_COORDINATES // len(self.labels):,} with a stored set", "N")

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

    @property
    def example_cost(self) -> float:
        """Roughly, in microseconds."""
        K, M = len(self.labels), len(self.clusters)
        if self.stored:
            return example_cost(K, self.N)
        return 0.08 + 0.012 * K * (K + M) + (0.006 * M * (K + M) * (2 * K + M) + 0.1 if self.drift else 0)

    @property
    def measuring_cost(self) -> float:
        """Of one run."""
        return 500 + self.time_count * self.error_cost

    @property
    def checking_cost(self) -> float:
        """Of the errors on the stored set, at one time."""
        return 250 + self.stored * (0.1 + 0.0015 * self.N) if self.stored else 0.0

    @property
    def longest_step(self) -> float:
        """Each part draws a stored set anew."""
        return max(self.measuring_cost, self.flow_cost, 2 * drawing_cost(self.N, self.stored))

    @property
    def numbers_held(self) -> int:
        """Its six tables are written in digits, which take twice the room."""
        return 12 * super().numbers_held + 2 * len(self.labels) * self.N * bool(self.stored)

    @property
    def lighter(self) -> str:
        if self.stored:
            return "lower N or the size of the stored set"
        return "use fewer prototypes or clusters" + ", or a schedule that turns less often" * (len(self.knots) > 20)

    @property
    def seconds(self) -> float:
        storing = drawing_cost(self.N, self.stored) + self.time_count * self.checking_cost
        return 1e-6 * self.runs * (self.N * self.end * self.example_cost + self.measuring_cost + storing)

    def times_until(self, end: float) -> Floats:
        """Unless the times are given, they fall on whole examples."""
        times = super().times_until(end)
        return times if self.times else np.unique(np.minimum(np.round(times * self.N) / self.N, end))


class Sample(Timed):
    """Examples in N dimensions, seen beside the theory's prototypes."""

    task: Annotated[str, one_of("sample")] = "sample"
    N: Annotated[int, DIMENSION] = 100
    seed: Annotated[int, SEED] = 0
