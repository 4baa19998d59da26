"""The tasks `schedule` and `rule_search`, which search for the setting with the least error at a given time."""

import contextlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field

from lvqdash.rules import RULES
from lvqdash.rules.rule import rule_type
from lvqdash.rules.steps import Steps
from lvqdash.scenario.common import Task
from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.learner import RATE, Learner
from lvqdash.schema.errors import Key, Range, RuleName, ScenarioError, invalid
from lvqdash.schema.values import choose, counted, within
from lvqdash.theory.state import ETA, PARAMETER

if TYPE_CHECKING:
    from lvqdash.tasks.rule_search import RuleSearchResult  # noqa: F401
    from lvqdash.tasks.schedule import ScheduleResult  # noqa: F401


def _key(value: object) -> str:
    """Return the key that a value names, out of `eta` and the keys of the rules' parameters."""
    keys = dict.fromkeys(rule.parameter_key for rule in RULES.values() if rule.parameter_key)
    return choose(value, map(Key, ["eta", *keys]), {f"rule.{key}": key for key in keys} | {"η": "eta", "lam": "lambda"})


def _with_usual_parameter(rule: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """Return a rule's fields with a value for its parameter, if it needs one and none is given."""
    kind = rule_type(rule)
    given = {kind._spellings.get(str(key).strip().lower()) for key in rule}
    if kind.declaration and not kind.declaration.unlimited and kind.parameter_key not in given:
        return {**rule, kind.parameter_key: kind.declaration.default}
    return rule


class ScheduleSearch(Learner, Task["ScheduleResult"]):
    """A search for the schedule of η, or of the rule's parameter, that gives the least error at `alpha_max`.

    The parameter that is searched for need not be given. `lvqdash.run` returns a `ScheduleResult`:

        ScheduleSearch(clusters=[Cluster(p=0.7), Cluster(p=0.3)], rule="lvq21", eta=0.5, alpha_max=10, bounds=[0.1, 20])

    A sweep can measure the `error`, or any number of the result, by its name.
    """

    task: str = "schedule"
    alpha_max: Annotated[float, TRAINING_TIME]
    bounds: Annotated[tuple[Annotated[float, within(0, 1e6)], ...], counted(2, 2)] = Field(
        description="The least and the largest value that the schedule may take."
    )
    key: Annotated[str, BeforeValidator(_key)] | None = Field(
        default=None, description="What to search a schedule for: `eta`, or with None the rule's parameter."
    )

    measures = ("error",)

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Fill in a value for the parameter that is searched for, if none is given."""
        fields = super()._prepare(fields)
        with contextlib.suppress(ScenarioError):
            if "key" in fields and _key(fields["key"]) == "eta":
                return fields if "eta_ratio" in fields else {"eta": RATE.default} | fields
        rule = {"name": fields["rule"]} if isinstance(fields.get("rule"), str) else fields.get("rule")
        if isinstance(rule, Mapping):
            with contextlib.suppress(ScenarioError):
                fields["rule"] = _with_usual_parameter(rule)
        return fields

    def _check(self) -> None:
        if self.of_eta and self.eta_ratio is not None:
            raise invalid("would fix η, whose schedule is searched for; leave it out", "eta_ratio")
        if self.of_eta and self.small_eta:
            raise invalid("must be above 0 for a search of its schedule: 0 has another unit of time", "eta")
        name = RuleName(self.rule.name)
        searched = RATE if self.of_eta else self.rule.declaration
        if not searched:
            raise ScenarioError([name, " has no parameter to schedule; set key to ", Key("eta")], "rule.name")
        if self.key not in (None, "eta", self.rule.parameter_key):
            raise invalid(["must be ", Key("eta"), " or ", Key(self.rule.parameter_key), " for ", name], "key")
        low, high = searched.limits
        if not low <= self.bounds[0] < self.bounds[1] <= high:
            key = Key(self.searched_key)
            raise invalid(["must be a low and a higher value of ", key, ",", Range(low, high)], "bounds")

    @property
    def of_eta(self) -> bool:
        """Return whether the search is for η, and not for the rule's parameter."""
        return self.key == "eta"

    @property
    def searched_key(self) -> str:
        """Return the key of the parameter that is searched for."""
        return self.key or str(self.rule.parameter_key)

    @property
    def column(self) -> int:
        """Return the column of the `settings` that holds the parameter that is searched for."""
        return ETA if self.of_eta else PARAMETER


MOST_ROUNDS = 40


class RuleSearch(Learner, Task["RuleSearchResult"]):
    """A search for the heights, within ±1, that give a rule of `steps` the least error at `alpha_max`.

    The search starts from the given rule, whose edges stay where they are. Under a learned metric it keeps f_W = −f_J.
    `lvqdash.run` returns a `RuleSearchResult`:

        start = Rule(name="steps", edges=[-4, 0, 4], right=[0, 1, 1, 0], wrong=[0, -1, -1, 0])
        RuleSearch(clusters=[Cluster(p=0.7), Cluster(p=0.3)], rule=start, eta=0.5, alpha_max=10)

    A sweep can measure the `error`, or any number of the result, by its name.
    """

    task: str = "rule_search"
    alpha_max: Annotated[float, TRAINING_TIME]

    measures = ("error",)

    def _check(self) -> None:
        if not isinstance(self.rule, Steps):
            problem = ["must be steps, with the edges and the heights to start from, not ", RuleName(self.rule.name)]
            raise invalid(problem, "rule.name")
