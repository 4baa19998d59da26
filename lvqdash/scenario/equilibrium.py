"""The tasks on the free energy of VQ and Neural Gas.

The prototypes are trained on P stored examples at the inverse temperature β, until they are in equilibrium. In the hot
limit, β → 0, only α̃ = βP/N matters. For β above 0 the theory is the annealed approximation.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field

from lvqdash.rules.costs import RankCost
from lvqdash.rules.ng import LAMBDA
from lvqdash.scenario.common import ClusterIndex, Scenario, Task
from lvqdash.scenario.learner import refuse_alterations
from lvqdash.scenario.simulation import DIMENSION, MOST_COORDINATES, SEED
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

MOST_ALPHAS = 500
MOST_TRAINED = 50
LANGEVIN_STEPS = 1200
_MOST_STORED = 10_000_000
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

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        refuse_alterations(fields)
        return super()._prepare(fields)

    def _check(self) -> None:
        self.refuse_features("the equilibrium")
        for index, cluster in enumerate(self.clusters):
            if isinstance(cluster.p, Schedule):
                raise invalid("must be a number: an equilibrium has no time", f"clusters.{index}.p")
        if self.beta and len(self.labels) > 2:
            raise invalid("must be 0 for K > 2: the annealed approximation is for two prototypes", "beta")
        widest = self.mixture.v.max()
        if self.beta * widest >= 1:
            problem = (
                f"the annealed approximation exists only for β·v < 1, so with v = {widest:g} for β < {1 / widest:.4g}"
            )
            raise ScenarioError(problem, "beta")

    @property
    def cost(self) -> RankCost:
        """Return the cost of an example, which is that of Neural Gas with this λ."""
        return RankCost(self.lam)

    @property
    def bounds(self) -> tuple[float, float]:
        """Return the least and the largest of the `alphas`."""
        return min(self.alphas), max(self.alphas)

    def ensemble(self) -> Ensemble:
        """Return the problem in the form that the theory of the equilibrium takes."""
        return Ensemble(self.mixture, self.priors(np.zeros(1))[0], len(self.labels), self.cost, self.beta)


class Equilibrium(StoredSet, Task["EquilibriumResult"]):
    """The states in which VQ or Neural Gas ends after long, noisy training on a stored set of examples.

    They are the minima of the free energy, which are found at each of the `alphas`, together with the phase transitions
    between the least and the largest. `lvqdash.run` returns an `EquilibriumResult`:

        Equilibrium(clusters=[Cluster(p=0.8), Cluster(p=0.2)], K=3, alphas=[2, 6, 12])

    A sweep can measure the quantisation `error` or the `transitions`, or any number of the result, by its name.
    """

    task: str = "equilibrium"
    barriers: bool | None = Field(default=None, description="True also finds the barriers between the minima.")

    measures = ("error", "transitions")


class AtOneSize(StoredSet):
    """The keys of the tasks that take a single value in `alphas`."""

    measures = ("error",)

    def _check(self) -> None:
        if len(self.alphas) > 1:
            problem = [f"must be one value for a {self.task}; a sweep over ", Key("alphas"), " gives several"]
            raise invalid(problem, "alphas")


class Landscape(AtOneSize, Task["LandscapeResult"]):
    """The least free energy of VQ or Neural Gas over a square grid of two coordinates, with its minima.

    `alphas` holds one value. `lvqdash.run` returns a `LandscapeResult`:

        Landscape(clusters=[Cluster(p=0.8), Cluster(p=0.2)], alphas=[4])

    A sweep can measure the quantisation `error`, or any number of the result, by its name.
    """

    task: str = "landscape"
    points: Annotated[int, whole(5, 99)] | None = Field(
        default=None, description="The number of points along each side. None stands for 61, or for 21 from K = 4."
    )
    plane: Annotated[tuple[ClusterIndex, ...], counted(2, 2)] | None = Field(
        default=None, description="The two clusters along whose line positions are measured. None is (0, 1)."
    )

    def _check(self) -> None:
        if self.plane and max(self.plane) >= len(self.clusters):
            raise invalid(f"must name clusters from 0 to {len(self.clusters) - 1}", "plane")


class Profile(AtOneSize, Task["ProfileResult"]):
    """The least free energy of VQ or Neural Gas, against the squared length of the longest prototype.

    `alphas` holds one value. `lvqdash.run` returns a `ProfileResult`:

        Profile(clusters=[Cluster(p=0.8), Cluster(p=0.2)], alphas=[4])

    A sweep can measure the quantisation `error`, or any number of the result, by its name.
    """

    task: str = "profile"


class OverRange(StoredSet):
    """The keys of the tasks that take the two ends of a range in `alphas`."""

    measures = ("transitions",)

    def _check(self) -> None:
        if min(self.alphas) == max(self.alphas):
            raise invalid("must hold the two ends of a range, such as [1, 12]", "alphas")


class Branches(OverRange, Task["BranchesResult"]):
    """The stable and unstable equilibrium states of VQ or Neural Gas, followed over a range of α̃.

    `alphas` holds the ends of the range. `lvqdash.run` returns a `BranchesResult`:

        Branches(clusters=[Cluster(p=0.8), Cluster(p=0.2)], alphas=[1, 12])

    A sweep can measure the `transitions`.
    """

    task: str = "branches"


class Transitions(OverRange, Task["TransitionsResult"]):
    """The phase transitions of VQ or Neural Gas in a range of α̃, and nothing else.

    `alphas` holds the ends of the range. `lvqdash.run` returns a `TransitionsResult`:

        Transitions(clusters=[Cluster(p=0.8), Cluster(p=0.2)], alphas=[1, 12])

    A sweep can measure the `transitions`, and is then a phase diagram.
    """

    task: str = "transitions"


class Langevin(StoredSet, Task["LangevinResult"]):
    """Simulated training of VQ or Neural Gas at a finite N and a finite temperature, on a stored set for each α̃.

    It measures what `Equilibrium` predicts. `lvqdash.run` returns a `LangevinResult`:

        Langevin(clusters=[Cluster(p=0.8), Cluster(p=0.2)], alphas=[2, 6], N=50)
    """

    task: str = "langevin"
    alphas: Annotated[tuple[SetSize, ...], counted(1, MOST_TRAINED)]
    N: Annotated[int, DIMENSION] = 100
    training_beta: Annotated[float, TRAINING_BETA] = 0.05
    seed: Annotated[int, SEED] = 0

    def _check(self) -> None:
        K = len(self.labels)
        least = self.mixture.B.shape[1] + K + 1
        if least > self.N:
            raise invalid(f"must be at least {least}, to hold the clusters and the prototypes", "N")
        if self.N * max(self.sizes) > _MOST_STORED:
            advice = "lower N or the range of α̃, or raise the simulation's β"
            raise ScenarioError(f"{max(self.sizes):,} examples of {self.N:,} numbers are too many to store; {advice}")
        if K * self.N > MOST_COORDINATES:
            raise invalid(f"may be at most {MOST_COORDINATES // K:,} for {K} prototypes", "N")

    @property
    def sizes(self) -> list[int]:
        """Return the number of examples P for each α̃."""
        return [max(round(alpha * self.N / self.training_beta), 1) for alpha in self.alphas]
