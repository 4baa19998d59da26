"""The tasks on the free energy of VQ and Neural Gas."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from lvqdash.rules.costs import RankCost
from lvqdash.rules.ng import LAMBDA
from lvqdash.scenario.common import ClusterIndex, Scenario
from lvqdash.scenario.simulation import DIMENSION, SEED
from lvqdash.scenario.task import Task
from lvqdash.schema.errors import Key, ScenarioError, invalid
from lvqdash.schema.parameters import Parameter, Schedule
from lvqdash.schema.values import counted, whole
from lvqdash.theory.equilibrium.ensemble import Ensemble

if TYPE_CHECKING:
    from lvqdash.tasks.branches import BranchesResult  # noqa: F401
    from lvqdash.tasks.equilibrium import EquilibriumResult  # noqa: F401
    from lvqdash.tasks.landscape import LandscapeResult  # noqa: F401
    from lvqdash.tasks.langevin import LangevinResult  # noqa: F401
    from lvqdash.tasks.profile import ProfileResult  # noqa: F401
    from lvqdash.tasks.transitions import TransitionsResult  # noqa: F401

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

    @model_validator(mode="after")
    def _check_equilibrium(self) -> Self:
        for index, cluster in enumerate(self.clusters):
            if isinstance(cluster.p, Schedule):
                raise invalid("must be a number: an equilibrium has no time", f"clusters.{index}.p")
        if self.beta and len(self.labels) > 2:
            raise invalid("must be 0 for K > 2: the annealed approximation is for two prototypes", "beta")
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


class Equilibrium(StoredSet, Task["EquilibriumResult"]):
    """The minima at each α̃, and the transitions between the least and the largest."""

    task: str = "equilibrium"
    barriers: bool | None = None

    measures = ("error", "transitions")


class AtOneSize(StoredSet):
    measures = ("error",)

    @model_validator(mode="after")
    def _check_one(self) -> Self:
        if len(self.alphas) > 1:
            problem = [f"must be one value for a {self.task}; a sweep over ", Key("alphas"), " gives several"]
            raise invalid(problem, "alphas")
        return self


class Landscape(AtOneSize, Task["LandscapeResult"]):
    """The least free energy over a square grid of two coordinates."""

    task: str = "landscape"
    points: Annotated[int, whole(5, 99)] | None = None
    """Along each side."""
    plane: Annotated[tuple[ClusterIndex, ...], counted(2, 2)] | None = None
    """The two clusters along whose line the prototypes' positions are measured."""

    @model_validator(mode="after")
    def _check_plane(self) -> Self:
        if self.plane and max(self.plane) >= len(self.clusters):
            raise invalid(f"must name clusters from 0 to {len(self.clusters) - 1}", "plane")
        return self


class Profile(AtOneSize, Task["ProfileResult"]):
    """The least free energy against the squared length of the longest prototype."""

    task: str = "profile"


class OverRange(StoredSet):
    measures = ("transitions",)

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if min(self.alphas) == max(self.alphas):
            raise invalid("must hold the two ends of a range, such as [1, 12]", "alphas")
        return self


class Branches(OverRange, Task["BranchesResult"]):
    """The stable and unstable states over a range of α̃."""

    task: str = "branches"


class Transitions(OverRange, Task["TransitionsResult"]):
    """The transitions in a range of α̃, and nothing else. A sweep of this is a phase diagram."""

    task: str = "transitions"


class Langevin(StoredSet, Task["LangevinResult"]):
    """Simulated training at a finite N and a finite temperature, on a stored set for each α̃."""

    task: str = "langevin"
    alphas: Annotated[tuple[SetSize, ...], counted(1, MOST_TRAINED)]
    N: Annotated[int, DIMENSION] = 100
    training_beta: Annotated[float, TRAINING_BETA] = 0.05
    seed: Annotated[int, SEED] = 0

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        K, advice = len(self.labels), "lower N or the range of α̃, or raise the simulation's β"
        if (least := self.mixture.B.shape[1] + K + 1) > self.N:
            raise invalid(f"must be at least {least}, to hold the clusters and the prototypes", "N")
        if self.N * max(self.sizes) > _MOST_STORED:
            raise ScenarioError(f"{max(self.sizes):,} examples of {self.N:,} numbers are too many to store; {advice}")
        if K * self.N > _MOST_COORDINATES:
            raise invalid(f"may be at most {_MOST_COORDINATES // K:,} for {K} prototypes", "N")
        return self

    @property
    def sizes(self) -> list[int]:
        """The number of examples P for each α̃."""
        return [max(round(alpha * self.N / self.training_beta), 1) for alpha in self.alphas]
