"""The part of the learning page's link that is not its scenario."""

from typing import Annotated, ClassVar

from lvqdash.figures.inputs import Options
from lvqdash.scenario.simulation import STORED_SET
from lvqdash.schema.values import one_of
from lvqdash.web.pages.learning.opened_point import OpenedPoint
from lvqdash.web.pages.learning.single_run import RUN_DIMENSION
from lvqdash.web.panels.simulation import SimulatingView

TABS = {
    "order": "Order parameters",
    "window": "Window",
    "cost": "Cost and errors",
    "geometry": "Geometry",
    "dimensions": "Why it is hard",
    "rule": "The rule in formulas",
}
MAIN_TITLES = {"theory": "The theory", "run": "One run"}


class LearningView(SimulatingView):
    """The choices that say which modes of the learning page are on, and how they are shown."""

    tab: Annotated[str, one_of(*TABS)] = "order"
    log_time: bool = False
    point: OpenedPoint | None = None
    main: Annotated[str, one_of(*MAIN_TITLES)] = "theory"
    dimension: Annotated[int, RUN_DIMENSION] = 2
    """The dimension of the one run. That of the simulation is `N`."""
    training_set: Annotated[float, STORED_SET] = 0.0
    search: bool = False
    """It is true while the best rule is being searched for."""
    found: bool = False
    """It is true while the rule is the one that a search has ended with."""

    work_keys: ClassVar[tuple[str, ...]] = (*SimulatingView.work_keys, "main", "dimension", "search", "training_set")

    def options(self) -> Options:
        return super().options()._replace(log_time=self.log_time)
