"""The task `schedule`."""

import contextlib
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import ValidationInfo, model_validator

from lvqdash.rules.rule import rule_type
from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.work import check_work, work_limit
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import counted, one_of, within


class ScheduleSearch(Learner):
    """The best course of the rule's parameter, for the least error at `alpha_max`."""

    task: Annotated[str, one_of("schedule")] = "schedule"
    alpha_max: Annotated[float, TRAINING_TIME]
    bounds: Annotated[tuple[Annotated[float, within(0, 1e6)], ...], counted(2, 2)]

    measures = ("error",)
    solves = 400

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """The parameter that is searched for need not be given."""
        fields = super()._prepare(fields)
        rule = {"name": fields["rule"]} if isinstance(fields.get("rule"), str) else fields.get("rule")
        with contextlib.suppress(ScenarioError):
            if isinstance(rule, Mapping) and (kind := rule_type(rule)).declaration and not kind.declaration.unlimited:
                given = {kind._spellings.get(str(key).strip().lower()) for key in rule}
                if kind.parameter_key not in given:
                    fields["rule"] = {**rule, kind.parameter_key: kind.declaration.default}
        return fields

    @model_validator(mode="after")
    def _check_search(self, info: ValidationInfo) -> Self:
        if not self.rule.declaration:
            raise ScenarioError(f"{self.rule.name} has no parameter to schedule", "rule.name")
        key, (low, high) = self.rule.parameter_key, self.rule.declaration.limits
        if not low <= self.bounds[0] < self.bounds[1] <= high:
            raise ScenarioError(f"must be a low and a higher value of {key}, from {low:g} to {high:g}", "bounds")
        check_work(self.seconds, work_limit(info), "K", self.lighter)
        return self
