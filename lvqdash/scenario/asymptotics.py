"""The task `asymptotics`."""

from typing import Annotated

from lvqdash.scenario.learner import Learner
from lvqdash.schema.values import one_of


class Asymptotics(Learner):
    """What becomes of a learner as α → ∞."""

    task: Annotated[str, one_of("asymptotics")] = "asymptotics"

    measures = ("limit",)
    solves = 4
