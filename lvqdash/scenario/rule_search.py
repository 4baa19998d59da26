"""The task `rule_search`."""

from typing import Annotated, Self

from pydantic import ValidationInfo, model_validator

from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.work import check_work, work_limit
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import one_of

MOST_ROUNDS = 40


class RuleSearch(Learner):
    """The heights within ±1 that give a step rule the least error at `alpha_max`. Its edges stay where they are."""

    task: Annotated[str, one_of("rule_search")] = "rule_search"
    alpha_max: Annotated[float, TRAINING_TIME]

    measures = ("error",)

    @model_validator(mode="after")
    def _check_search(self, info: ValidationInfo) -> Self:
        if not self.rule.is_drawn:
            problem = f"must be steps, with the edges and the heights to start from, not {self.rule.name}"
            raise ScenarioError(problem, "rule.name")
        check_work(self.seconds, work_limit(info), "K", self.lighter)
        return self

    @property
    def seconds(self) -> float:
        """Each round solves one run for each height, with about half the evaluations of a whole curve."""
        return MOST_ROUNDS * (self.rule.stairs.shape[1] + 1) * super().seconds

    @property
    def lighter(self) -> str:
        return "use fewer steps, prototypes or clusters"
