"""The tasks on the free energy of VQ and Neural Gas."""

from dataclasses import replace
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from lvqdash.rules.costs import RankCost
from lvqdash.rules.ng import LAMBDA
from lvqdash.scenario.common import ClusterIndex, Scenario
from lvqdash.scenario.simulation import DIMENSION, SEED
from lvqdash.scenario.work import check_work, work_limit
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter, Schedule
from lvqdash.schema.values import counted, one_of, whole
from lvqdash.theory.equilibrium.effort import (
    AFTER_A_PART,
    FEW_SEARCHES,
    READING_BRANCHES,
    landscape_points,
    training_work,
)
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.estimates import Estimates

MOST_ALPHAS, MOST_TRAINED = 500, 50
LANGEVIN_STEPS = 1200
_MOST_STORED, _MOST_COORDINATES = 10_000_000, 20_000
SET_SIZE = Parameter(
    "Training set", "α̃", "The number of stored examples P, as α̃ = βP/N. It is not the time of the learning page.",
    limits=(1e-3, 1e5), slider=(0.05, 100), default=4,
)  # fmt: skip
TRAINING_BETA = Parameter(
    "Its inverse temperature", "β", "The simulation's own β: it stores α̃N/β examples.",
    limits=(0.001, 1), slider=(0.01, 0.5),
)  # fmt: skip
SetSize = Annotated[float, SET_SIZE]


class StoredSet(Scenario):
    """The keys of the tasks in which prototypes are in equilibrium with stored examples."""

    lam: Annotated[float, replace(LAMBDA, slider=(0, 2), schedule=False)] = Field(0.0, alias="lambda")
    beta: Annotated[float, Parameter(
        "Inverse temperature", "β", "How cold the training is; 0 is the hot limit. It is 0 for K above 2.",
        limits=(0, 1e4), slider=(0, 0.9), step=0.01,
    )] = 0.0  # fmt: skip
    alphas: Annotated[tuple[SetSize, ...], counted(1, MOST_ALPHAS)]

    costly_keys: ClassVar[tuple[str, ...]] = ("K", "points")

    @model_validator(mode="after")
    def _check_equilibrium(self) -> Self:
        for index, cluster in enumerate(self.clusters):
            if isinstance(cluster.p, Schedule):
                raise ScenarioError("must be a number: an equilibrium has no time", f"clusters.{index}.p")
        if self.beta and len(self.labels) > 2:
            raise ScenarioError("must be 0 for K > 2: the annealed approximation is for two prototypes", "beta")
        if self.beta * (widest := self.mixture.v.max()) >= 1:
            problem = (
                f"the annealed approximation exists only for β·v < 1, so with v = {widest:g} for β < {1 / widest:.4g}"
            )
            raise ScenarioError(problem, "beta")
        return self

    @property
    def cost(self) -> RankCost:
        return RankCost(self.lam)

    @property
    def bounds(self) -> tuple[float, float]:
        return min(self.alphas), max(self.alphas)

    def ensemble(self) -> Ensemble:
        return Ensemble(self.mixture, self.priors(np.zeros(1))[0], len(self.labels), self.cost, self.beta)

    @property
    def longest_step(self) -> float:
        low, high = self.bounds
        return max(self.ensemble().longest_step + AFTER_A_PART, READING_BRANCHES * (low < high))

    @property
    def lighter(self) -> str:
        return "use fewer prototypes or clusters" + ", or λ = 0" * (self.lam > 0)


class Equilibrium(StoredSet):
    """The minima at each α̃, and the transitions between the least and the largest."""

    task: Annotated[str, one_of("equilibrium")] = "equilibrium"
    barriers: bool | None = None

    measures = ("error", "transitions")

    @property
    def seconds(self) -> float:
        estimates, (low, high) = Estimates(ensemble := self.ensemble()), self.bounds
        each = sum(Estimates(some).search for some in (ensemble, *ensemble.staying()))
        each += estimates.barriers if self.barriers else 0
        return len(self.alphas) * each + (estimates.branches(low, high, drawn=False) if low < high else 0)

    @property
    def lighter(self) -> str:
        return super().lighter + ", or fewer values of α̃" * (len(self.alphas) > 1)


class AtOneSize(StoredSet):
    measures = ("error",)

    @model_validator(mode="after")
    def _check_one(self) -> Self:
        if len(self.alphas) > 1:
            raise ScenarioError(f"must be one value for a {self.task}; a sweep over alphas gives several", "alphas")
        return self


class Landscape(AtOneSize):
    """The least free energy over a square grid of two coordinates."""

    task: Annotated[str, one_of("landscape")] = "landscape"
    points: Annotated[int, whole(5, 99)] | None = None
    """Along each side."""
    plane: Annotated[tuple[ClusterIndex, ...], counted(2, 2)] | None = None
    """The two clusters along whose line the prototypes' positions are measured."""

    @model_validator(mode="after")
    def _check_plane(self) -> Self:
        if self.plane and max(self.plane) >= len(self.clusters):
            raise ScenarioError(f"must name clusters from 0 to {len(self.clusters) - 1}", "plane")
        return self

    @property
    def seconds(self) -> float:
        estimates = Estimates(ensemble := self.ensemble())
        return estimates.search + estimates.landscape(self.points or landscape_points(ensemble)[1])

    @property
    def lighter(self) -> str:
        return super().lighter + ", or fewer points" * bool(self.points)


class Profile(AtOneSize):
    """The least free energy against the squared length of the longest prototype."""

    task: Annotated[str, one_of("profile")] = "profile"

    @property
    def seconds(self) -> float:
        estimates = Estimates(self.ensemble())
        return estimates.search + estimates.profile


class OverRange(StoredSet):
    measures = ("transitions",)

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if min(self.alphas) == max(self.alphas):
            raise ScenarioError("must hold the two ends of a range, such as [1, 12]", "alphas")
        return self

    @property
    def lighter(self) -> str:
        return super().lighter + ", or a narrower range of α̃"


class Branches(OverRange):
    """The stable and unstable states over a range of α̃."""

    task: Annotated[str, one_of("branches")] = "branches"

    @property
    def seconds(self) -> float:
        return Estimates(self.ensemble()).branches(*self.bounds, drawn=True)


class Transitions(OverRange):
    """The transitions in a range of α̃, and nothing else. A sweep of this is a phase diagram."""

    task: Annotated[str, one_of("transitions")] = "transitions"

    @property
    def seconds(self) -> float:
        return Estimates(self.ensemble()).branches(*self.bounds, drawn=False, searches=FEW_SEARCHES)


class Langevin(StoredSet):
    """Simulated training at a finite N and a finite temperature, on a stored set for each α̃."""

    task: Annotated[str, one_of("langevin")] = "langevin"
    alphas: Annotated[tuple[SetSize, ...], counted(1, MOST_TRAINED)]
    N: Annotated[int, DIMENSION] = 100
    training_beta: Annotated[float, TRAINING_BETA] = 0.05
    seed: Annotated[int, SEED] = 0

    costly_keys = ("K", "N", "training_beta", "alphas")

    @model_validator(mode="after")
    def _check_size(self, info: ValidationInfo) -> Self:
        K, advice = len(self.labels), self.lighter
        if (least := self.mixture.B.shape[1] + K + 1) > self.N:
            raise ScenarioError(f"must be at least {least}, to hold the clusters and the prototypes", "N")
        if self.N * max(self.sizes) > _MOST_STORED:
            raise ScenarioError(f"{max(self.sizes):,} examples of {self.N:,} numbers are too many to store; {advice}")
        if K * self.N > _MOST_COORDINATES:
            raise ScenarioError(f"may be at most {_MOST_COORDINATES // K:,} for {K} prototypes", "N")
        check_work(self.seconds, work_limit(info), "", advice)
        return self

    @property
    def sizes(self) -> list[int]:
        """The number of examples P for each α̃."""
        return [max(round(alpha * self.N / self.training_beta), 1) for alpha in self.alphas]

    def work(self, P: int) -> float:
        """Of all steps on one set, roughly in microseconds."""
        return LANGEVIN_STEPS * (1.6e-4 * self.N + 4e-3 * len(self.labels)) * P * len(self.labels)

    @property
    def seconds(self) -> float:
        return 1e-6 * sum(map(self.work, self.sizes))

    @property
    def longest_step(self) -> float:
        """Each part draws the examples anew, and then takes at least one step."""
        return sum(training_work(self.N, max(self.sizes), len(self.labels)))

    @property
    def lighter(self) -> str:
        return "lower N or the range of α̃, or raise the simulation's β"
