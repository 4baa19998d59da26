"""The task `walkthrough`: one run in a few dimensions, kept example by example."""

from typing import TYPE_CHECKING, Annotated, Self

from pydantic import model_validator

from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.simulation import SEED
from lvqdash.scenario.task import Task
from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.values import whole

if TYPE_CHECKING:
    from lvqdash.tasks.walkthrough import WalkthroughResult  # noqa: F401

MOST_EXAMPLES = 10_000
MOST_DIMENSIONS = 20


class Walkthrough(Learner, Task["WalkthroughResult"]):
    task: str = "walkthrough"
    alpha_max: Annotated[float, TRAINING_TIME]
    N: Annotated[int, whole(2, MOST_DIMENSIONS)] = 2
    seed: Annotated[int, SEED] = 0

    @model_validator(mode="after")
    def _check_walkthrough(self) -> Self:
        if self.small_eta:
            raise invalid("must be above 0 for a simulation: only the theory has the limit η → 0", "eta")
        if (spanned := self.mixture.B.shape[1]) > self.N:
            problem = f"these {len(self.clusters)} clusters need {spanned} dimensions, and there are only {self.N}"
            raise ScenarioError(problem, "clusters")
        if self.drift:
            raise invalid("must be 0 to follow single examples", "drift")
        if self.weight_decay >= self.N:
            raise invalid(f"must be below N = {self.N} in a simulation", "weight_decay")
        if self.count > MOST_EXAMPLES:
            problem = f"must be at most {MOST_EXAMPLES / self.N:g}, which makes {MOST_EXAMPLES:,} examples"
            raise invalid(problem, "alpha_max")
        return self

    @property
    def count(self) -> int:
        """Of the examples."""
        return max(round(self.N * self.alpha_max), 1)
