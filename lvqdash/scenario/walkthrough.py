"""The task `walkthrough`: one run in a few dimensions, kept example by example."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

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
        if spanned > self.N:
            problem = f"these {len(self.clusters)} clusters need {spanned} dimensions, and there are only {self.N}"
            raise ScenarioError(problem, "clusters")
        if self.drift:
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
