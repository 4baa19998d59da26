"""The part of the playground's link that is not its scenario."""

from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field

from lvqdash.figures.inputs import Options
from lvqdash.scenario.common import Cluster
from lvqdash.scenario.data import Data
from lvqdash.scenario.edits.on_rows import clusters_in
from lvqdash.scenario.features import Features
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.matrices import MOST_CLUSTERS, Matrix
from lvqdash.schema.model import Model
from lvqdash.schema.values import counted, one_of, whole, within
from lvqdash.tables.dataset import MOST_CLASSES, Dataset
from lvqdash.tables.drawn import Drawn, checked_points
from lvqdash.web.framework.state import PageState
from lvqdash.web.panels.data import DataView

BESIDE = {
    "curve": "Learning curve",
    "kmeans": "k-means",
    "elbow": "How many?",
    "ranking": "Which rule?",
    "editor": "Your rule",
}
"""The titles of the tabs that choose the second main plot, by that plot's name."""
TABS = {
    "mistakes": "Mistakes",
    "metric": "The metric",
    "prototypes": "Prototypes",
    "theory": "The theory",
    "rule": "The rule in formulas",
}


class Clusters(Model):
    """Gaussian clusters that stand outside the scenario."""

    clusters: Annotated[tuple[Cluster, ...], counted(1, MOST_CLUSTERS)]
    overlaps: Matrix | None = None
    features: Features | None = None
    epoch: Annotated[float, within(1e-6, 1e9)] | None = None
    """The α that an epoch takes, if they are fitted to the user's table."""

    def _check(self) -> None:
        clusters_in(self.as_fields())

    def as_fields(self) -> Fields:
        """Return them as the keys of a scenario."""
        return {key: value for key, value in self.to_dict().items() if key != "epoch"}


class PlaygroundView(DataView):
    """The choices of what the playground shows, and the data that wait while others are shown."""

    beside: Annotated[str, one_of(*BESIDE)] = "curve"
    tab: Annotated[str, one_of(*TABS)] = "mistakes"
    log_time: bool = False
    table: Annotated[str, Field(pattern=r"^[0-9a-f]{0,32}$")] = ""
    """The name by which the owner's browser knows its table. It is random, and of no use to anyone else."""
    chosen: Dataset | None = None
    """The choice that was made of the user's table, while other data are shown."""
    unchecked: bool = False
    """It is true of a newly opened table. Nothing is trained until its owner has seen the label and the columns."""
    model: Clusters | None = None
    """The Gaussian clusters that wait for their turn. With the user's table, they are those that are fitted to it."""
    brush: Annotated[int, whole(0, MOST_CLASSES)] = 1
    """The class that is painted, counted from 1, or 0 for the eraser."""
    painted: Annotated[Drawn, BeforeValidator(checked_points)] = ()
    """The user's painted points, while others are shown."""
    copied: bool = False
    """It is true while the points to paint on are an untouched copy of other data, and so not worth keeping."""

    work_keys: ClassVar[tuple[str, ...]] = ("beside", "table")

    def options(self) -> Options:
        return super().options()._replace(log_time=self.log_time, brush=self.brush)


PlaygroundState = PageState[Data, PlaygroundView]
