"""The task `rule_search`."""

from typing import TYPE_CHECKING, Annotated

from lvqdash.rules.steps import Steps
from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.task import Task
from lvqdash.schema.errors import RuleName, invalid

if TYPE_CHECKING:
    from lvqdash.tasks.rule_search import RuleSearchResult  # noqa: F401

MOST_ROUNDS = 40


class RuleSearch(Learner, Task["RuleSearchResult"]):
    """A search for the heights, within ±1, that give a rule of `steps` the least error at `alpha_max`.

    The search starts from the given rule, whose edges stay where they are. `lvqdash.run` returns a `RuleSearchResult`:

        start = Rule(name="steps", edges=[-4, 0, 4], right=[0, 1, 1, 0], wrong=[0, -1, -1, 0])
        RuleSearch(clusters=[Cluster(p=0.7), Cluster(p=0.3)], rule=start, eta=0.5, alpha_max=10)

    A sweep can measure the `error`.
    """

    task: str = "rule_search"
    alpha_max: Annotated[float, TRAINING_TIME]

    measures = ("error",)

    def _check(self) -> None:
        if not isinstance(self.rule, Steps):
            problem = ["must be steps, with the edges and the heights to start from, not ", RuleName(self.rule.name)]
            raise invalid(problem, "rule.name")
