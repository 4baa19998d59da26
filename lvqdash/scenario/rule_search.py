"""The task `rule_search`."""

from typing import TYPE_CHECKING, Annotated, Self

from pydantic import model_validator

from lvqdash.rules.steps import Steps
from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.task import Task
from lvqdash.schema.errors import RuleName, invalid

if TYPE_CHECKING:
    from lvqdash.tasks.rule_search import RuleSearchResult  # noqa: F401

MOST_ROUNDS = 40


class RuleSearch(Learner, Task["RuleSearchResult"]):
    """The heights within ±1 that give a step rule the least error at `alpha_max`. Its edges stay where they are."""

    task: str = "rule_search"
    alpha_max: Annotated[float, TRAINING_TIME]

    measures = ("error",)

    @model_validator(mode="after")
    def _check_search(self) -> Self:
        if not isinstance(self.rule, Steps):
            problem = ["must be steps, with the edges and the heights to start from, not ", RuleName(self.rule.name)]
            raise invalid(problem, "rule.name")
        return self
