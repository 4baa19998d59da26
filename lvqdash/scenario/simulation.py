"""The tasks `simulation`, `sample` and `walkthrough`, which draw random examples in a finite dimension."""

from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from lvqdash.kernels import Floats, Ints
from lvqdash.scenario.common import Task
from lvqdash.scenario.dimensions import check_groups, check_points, spans_of
from lvqdash.scenario.dynamics import GRID_POINTS, MOST_TIMES, TRAINING_TIME, Timed
from lvqdash.scenario.learner import Learner
from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.parameters import Parameter
from lvqdash.schema.values import whole
from lvqdash.simulation.coordinates import least_total

if TYPE_CHECKING:
    from lvqdash.tasks.sample import SampleResult  # noqa: F401
    from lvqdash.tasks.simulation import SimulationResult  # noqa: F401
    from lvqdash.tasks.walkthrough import WalkthroughResult  # noqa: F401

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
"""The most numbers that a stored set may hold. It then takes 160 MB."""
MOST_COORDINATES = 20_000
"""The most coordinates that all prototypes together may have, where these travel with each request."""
MOST_LISTED_RUNS, MOST_LISTED_NUMBERS = 100_000, 5_000_000
"""The most runs and the most numbers in the list `each_run`, or in all such lists of a sweep together."""
EACH_RUN = (
    "If true, the result's `each_run` lists every run's own curves beside their means. It may hold "
    f"{MOST_LISTED_RUNS:,} runs and {MOST_LISTED_NUMBERS:,} numbers, with all points of a sweep together."
)


def check_storage(P: int, N: int, key: str, advice: str) -> None:
    """Raise an error for `key`, ending in the `advice`, if P examples of N numbers are too many to store."""
    if P * N > MOST_STORED:
        problem = f"{P:,} examples of {N:,} numbers are too many to store: the limit is {MOST_STORED:,} numbers"
        raise ScenarioError(f"{problem}; {advice}", key)


def _needs(learner: Learner) -> Ints:
    """Return the fewest dimensions that each group of features must have in a simulation.

    It keeps one for each prototype, one for each direction of the signal or two under drift, and one for all the rest.
    Round clusters count as a direction each.
    """
    directions = np.array([len(learner.clusters)]) if learner.mixture.is_round else spans_of(learner.mixture)
    return len(learner.labels) + directions * (2 if learner.fastest_drift else 1) + 1


def least_dimension(learner: Learner) -> int:
    """Return the least N of a simulation. Every larger N will do too."""
    return least_total(learner.mixture.shares, _needs(learner))


class Simulation(Timed, Task["SimulationResult"]):
    """On-line training on random examples in N dimensions, averaged over several runs.

    It measures what `Dynamics` predicts, with standard deviations. Time is α, the number of examples divided by N, and
    η must be above 0. The rule may be a Python function. `lvqdash.run` returns a `SimulationResult`:

        Simulation(clusters=[Cluster(p=0.7), Cluster(p=0.3)], rule="lvq1", eta=0.5, alpha_max=10, N=200, runs=10)

    A sweep can measure the `error`, or any number of the result, by its name.
    """

    task: str = "simulation"
    N: Annotated[int, DIMENSION] = 100
    runs: Annotated[int, RUNS] = 20
    seed: Annotated[int, SEED] = 0
    points: Annotated[int, whole(2, MOST_TIMES)] | None = Field(
        default=None, description=f"How many times up to `alpha_max` are measured. None stands for {GRID_POINTS}."
    )
    training_set: Annotated[float | None, STORED_SET] = None
    each_run: bool = Field(default=False, description=EACH_RUN)

    measures = ("error",)
    needs_theory = False

    def _check(self) -> None:
        self._refuse_small_eta("a simulation")
        check_groups(self.mixture, _needs(self), self.N, "N", "to hold the clusters and the prototypes")
        for key, rate in (("drift", self.fastest_drift), ("weight_decay", self.weight_decay)):
            if rate >= self.N:
                raise invalid(f"must be below N = {self.N} in a simulation", key)
        if self.stored:
            self._check_stored()

    def _check_stored(self) -> None:
        if self.fastest_drift:
            raise invalid("must be 0 with a stored set, whose examples stay as they were drawn", "drift")
        if self.priors_change:
            raise invalid("cannot be used while the priors change: the set is stored once", "training_set")
        check_storage(self.stored, self.N, "training_set", "lower N or the size of the set")
        rows = len(self.labels) + self.learns_relevances
        if rows * self.N > MOST_COORDINATES:
            raise invalid(f"may be at most {MOST_COORDINATES // rows:,} with a stored set", "N")

    @property
    def stored(self) -> int:
        """Return the number of stored examples P, which is 0 if every example is new."""
        return max(round(self.training_set * self.N), 1) if self.training_set else 0

    @property
    def grid_points(self) -> int:
        return self.points or GRID_POINTS

    def times_until(self, end: float) -> Floats:
        """Return the times to report. Unless `times` lists them, they are rounded to whole examples."""
        times = super().times_until(end)
        return times if self.times else np.unique(np.minimum(np.round(times * self.N) / self.N, end))


class Sample(Timed, Task["SampleResult"]):
    """Random examples in N dimensions, seen beside the prototypes that the theory gives.

    It shows what the data look like along random directions and along the prototypes, and how many examples fall into a
    window. `lvqdash.run` returns a `SampleResult`:

        Sample(clusters=[Cluster(p=0.7), Cluster(p=0.3)], rule="lvq1", eta=0.5, alpha_max=10, N=200)
    """

    task: str = "sample"
    N: Annotated[int, DIMENSION] = 100
    seed: Annotated[int, SEED] = 0


MOST_EXAMPLES = 10_000
MOST_DIMENSIONS = 100


class Walkthrough(Learner, Task["WalkthroughResult"]):
    """One run of on-line training in a few dimensions, of which every example and every move is kept.

    It has N · `alpha_max` examples, at most 10,000. η must be above 0, and there is no drift. `lvqdash.run` returns a
    `WalkthroughResult`:

        Walkthrough(clusters=[Cluster(p=0.5), Cluster(p=0.5)], rule="lvq1", eta=0.2, alpha_max=50)
    """

    task: str = "walkthrough"
    alpha_max: Annotated[float, TRAINING_TIME]
    N: Annotated[int, whole(2, MOST_DIMENSIONS)] = Field(default=2, description="The number of dimensions.")
    seed: Annotated[int, SEED] = 0

    def _check(self) -> None:
        self._refuse_small_eta("a simulation")
        spanned = self.mixture.B.shape[1]
        if not self.mixture.is_round:
            check_points(self.mixture, self.N, "N", MOST_DIMENSIONS)
        elif spanned > self.N:
            problem = f"these {len(self.clusters)} clusters need {spanned} dimensions, and there are only {self.N}"
            raise ScenarioError(problem, "clusters")
        if self.fastest_drift:
            raise invalid("must be 0 to follow single examples", "drift")
        if self.weight_decay >= self.N:
            raise invalid(f"must be below N = {self.N} in a simulation", "weight_decay")
        if self.count > MOST_EXAMPLES:
            problem = f"must be at most {MOST_EXAMPLES / self.N:g}, which makes {MOST_EXAMPLES:,} examples"
            raise invalid(problem, "alpha_max")

    @property
    def count(self) -> int:
        """Return the number of examples."""
        return max(round(self.N * self.alpha_max), 1)
