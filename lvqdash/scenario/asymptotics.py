"""The task `asymptotics`."""

from typing import TYPE_CHECKING

from lvqdash.scenario.learner import Learner
from lvqdash.scenario.task import Task

if TYPE_CHECKING:
    from lvqdash.tasks.asymptotics import AsymptoticsResult  # noqa: F401


class Asymptotics(Learner, Task["AsymptoticsResult"]):
    """What becomes of a learner as α → ∞."""

    task: str = "asymptotics"

    measures = ("limit",)
