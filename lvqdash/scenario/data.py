"""The tasks `data` and `ranking`: training on the rows of a table, whose clusters are fitted and not given."""

from typing import TYPE_CHECKING, Annotated, Any, Self, TypeVar

import numpy as np
from pydantic import Field, model_validator

from lvqdash.kernels import Floats
from lvqdash.rules import RULES
from lvqdash.scenario.common import Cluster
from lvqdash.scenario.dynamics import MOST_TIMES, Timed
from lvqdash.scenario.simulation import RUNS, SEED
from lvqdash.scenario.task import Task
from lvqdash.schema.errors import invalid
from lvqdash.schema.values import whole
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import Fit

if TYPE_CHECKING:
    from lvqdash.tasks.data import DataResult  # noqa: F401
    from lvqdash.tasks.ranking import RankingResult  # noqa: F401

AnyTimed = TypeVar("AnyTimed", bound=Timed)
RUNS_A_FOLD = 3
MOST_IN_PATH = 20_000
"""Numbers of the first run's prototypes over time, which travel with each request."""
_RATES = (0.1, 0.5, 2.0)
_WIDTHS = {"lvq1": (), "lvq21": (1, 5, 20), "lfm": (), "glvq": (2, 5, 20), "rslvq": (1, 5, 20)}
"""In units of the variance within the classes, which is about 1."""


class Trainee(Timed):
    """A learner on fitted clusters, whose rule may be a function."""

    task: str = "dynamics"

    needs_theory = False


class OnTable(Timed):
    """What depends on the clusters is checked in `learner`, once they are fitted."""

    clusters: tuple[Cluster, ...] = Field(default=(), exclude=True)
    dataset: Dataset = Dataset()
    runs: Annotated[int, RUNS] = 20
    seed: Annotated[int, SEED] = 0

    needs_theory = False

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        for key in fields.keys() & {"clusters", "overlaps"}:
            raise invalid("must be left out: the clusters are fitted to the table", key)
        if "N" in fields:
            raise invalid("must be left out: it is the number of the table's columns", "N")
        named = {"dataset": {"name": fields["dataset"]}} if isinstance(fields.get("dataset"), str) else {}
        return super()._prepare(fields | named)

    @model_validator(mode="after")
    def _check_data(self) -> Self:
        if self.small_eta:
            raise invalid("must be above 0 for real training: only the theory has the limit η → 0", "eta")
        if self.drift:
            raise invalid("must be 0 with a table, whose rows stay as they are", "drift")
        return self

    def _check_labels(self, title: str) -> None:
        pass

    def _check_start(self) -> None:
        pass

    def to_dict(self) -> dict[str, Any]:
        """A rule that is a function travels with its name."""
        fields = super().to_dict() | {"rule": self.rule.to_dict()}
        return fields | ({"sweep": [axis.to_dict() for axis in self.sweep]} if self.sweep else {})

    def brief(self) -> dict[str, Any]:
        return super().brief() | {"dataset": self.dataset.model_dump(mode="json", exclude_defaults=True)}

    def filled(self) -> dict[str, Any]:
        return self.to_dict()

    def learner(self, fit: Fit, model: type[AnyTimed], **changes: Any) -> AnyTimed:
        """On the fitted clusters, with a prototype for each class unless it says otherwise."""
        count = {} if self.prototypes or self.K or len(fit.means) == 2 else {"K": len(fit.means)}
        return self.as_task(model, fit.model | count | changes)


class Data(OnTable, Task["DataResult"]):
    task: str = "data"
    points: Annotated[int, whole(2, MOST_TIMES)] | None = None
    """At most this many of the theory's times up to `alpha_max` are measured."""

    measures = ("error",)

    @property
    def measured_times(self) -> Floats:
        times = self.times_until(self.end)
        count = len(times) if self.times else min(self.points or len(times), len(times))
        return times[np.linspace(0, len(times) - 1, count).round().astype(int)]


class Ranking(OnTable, Task["RankingResult"]):
    """The usual rules over a small grid, and the scenario's own if that is drawn or a function."""

    task: str = "ranking"

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        rate = {} if "eta_ratio" in fields else {"eta": 0.5}
        return super()._prepare({"rule": "lvq1"} | rate | fields)

    @property
    def entrants(self) -> dict[str, list[dict[str, Any]]]:
        """For each rule's title, the keys of its settings. A soft rule's η grows with its softness."""
        rules = [
            RULES[name].read({} if width is None else {RULES[name].parameter_key: width})
            for name, widths in _WIDTHS.items()
            for width in widths or [None]
        ]
        entrants = dict[str, list[dict[str, Any]]]()
        if self.rule.is_own:
            rules.append(self.rule)
        for rule in rules:
            scale = rule.parameter if rule.soft and isinstance(rule.parameter, float) else 1.0
            entrants.setdefault(rule.title, []).extend({"rule": rule.to_dict(), "eta": rate * scale} for rate in _RATES)
        return entrants
