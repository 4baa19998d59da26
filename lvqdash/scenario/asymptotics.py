"""The task `asymptotics`."""

from typing import TYPE_CHECKING

from lvqdash.scenario.learner import Learner
from lvqdash.scenario.task import Task

if TYPE_CHECKING:
    from lvqdash.tasks.asymptotics import AsymptoticsResult  # noqa: F401


class Asymptotics(Learner, Task["AsymptoticsResult"]):
    """The fate of a learner after endless training, α → ∞, from the theory.

    It finds whether the prototypes settle or diverge, their error in the limit, and the critical window or rate of a
    rule that has one. `lvqdash.run` returns an `AsymptoticsResult`:

        Asymptotics(clusters=[Cluster(p=0.7), Cluster(p=0.3)], rule="lvq1", eta=0.5)

    A sweep can measure the `limit` of the error.
    """

    task: str = "asymptotics"

    measures = ("limit",)
