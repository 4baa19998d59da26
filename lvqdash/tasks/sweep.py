"""A task run at every point of one or two axes."""

from typing import Any, NamedTuple

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.sweeps import Values
from lvqdash.tasks.result import Result

NUMERICAL_FAULTS = (ArithmeticError, ValueError, RuntimeError)


class Gap(Result):
    """Stands for a point that failed, so that the others are not lost."""

    status = "failed"

    def __init__(self, scenario: Scenario, reason: str) -> None:
        self.scenario, self._reason = scenario, reason

    @property
    def message(self) -> str:
        return self._reason

    def rows(self) -> list[dict[str, Any]]:
        return []


class Point(NamedTuple):
    values: Values
    result: Any

    def to_dict(self) -> dict[str, Any]:
        return {"values": list(self.values), "result": self.result.to_dict()}


class SweepResult(Result):
    reported = ("points",)

    def __init__(self, scenario: Scenario, points: list[Point]) -> None:
        self.scenario, self.points = scenario, points

    def rows(self) -> list[dict[str, Any]]:
        keys = [axis.key for axis in self.scenario.sweep or ()]
        return [
            dict(zip(keys, values, strict=True)) | {"status": result.status} | row
            for values, result in self.points
            for row in result.rows() or [{}]
        ]
