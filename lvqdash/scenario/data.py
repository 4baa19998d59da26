"""The tasks `data` and `ranking`: training on the rows of a table, whose clusters are fitted and not given."""

from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import numpy as np
from pydantic import Field

from lvqdash.kernels import Floats
from lvqdash.rules import RULES
from lvqdash.scenario.common import Cluster, Task
from lvqdash.scenario.dynamics import MOST_TIMES, Timed
from lvqdash.scenario.simulation import RUNS, SEED
from lvqdash.schema.errors import invalid
from lvqdash.schema.values import whole
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import Fit

if TYPE_CHECKING:
    from lvqdash.tasks.data import DataResult  # noqa: F401
    from lvqdash.tasks.ranking import RankingResult  # noqa: F401

AnyTimed = TypeVar("AnyTimed", bound=Timed)
RUNS_A_FOLD = 3
"""The number of runs on each fold of a ranking's cross-validation."""
MOST_IN_PATH = 20_000
"""The most numbers that are kept of the first run's prototypes over time, since they travel with each request."""
_RATES = (0.1, 0.5, 2.0)
_WIDTHS = {"lvq1": (), "lvq21": (1, 5, 20), "lfm": (), "glvq": (2, 5, 20), "rslvq": (1, 5, 20)}
"""The values of each rule's parameter in a ranking, in units of the variance within the classes, which is about 1."""


class Trainee(Timed):
    """A learner on fitted clusters, whose rule may be a function."""

    task: str = "dynamics"

    needs_theory = False


class OnTable(Timed):
    """The keys of the tasks on a table. What depends on the clusters is checked in `learner`, once they are fitted."""

    clusters: tuple[Cluster, ...] = Field(
        default=(), exclude=True, description="Leave this and `overlaps` out: the clusters are fitted to the table."
    )
    dataset: Dataset = Field(
        default=Dataset(),
        description="The table and what is taken of it: a Dataset, a dict, or a built-in table's name. "
        "help(lvqdash.Dataset) describes its fields.",
    )
    runs: Annotated[int, RUNS] = 20
    seed: Annotated[int, SEED] = 0

    needs_theory = False

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        for key in fields.keys() & {"clusters", "overlaps"}:
            raise invalid("must be left out: the clusters are fitted to the table", key)
        if "N" in fields:
            raise invalid("must be left out: it is the number of the table's columns", "N")
        if isinstance(fields.get("dataset"), str):
            fields["dataset"] = {"name": fields["dataset"]}
        return super()._prepare(fields)

    def _check_data(self) -> None:
        self._refuse_small_eta("real training")
        for key in self.alterations:
            raise invalid("must be 0 with a table, whose rows stay as they are", key)

    def _check_labels(self, title: str) -> None:
        """Check nothing, since the classes are not known yet."""

    def _check_start(self) -> None:
        """Check nothing, since the clusters are not known yet."""

    def brief(self) -> dict[str, Any]:
        return super().brief() | {"dataset": self.dataset.model_dump(mode="json", exclude_defaults=True)}

    def filled(self) -> dict[str, Any]:
        return self.to_dict()

    def learner(self, fit: Fit, model: type[AnyTimed], **changes: Any) -> AnyTimed:
        """Return a scenario of the class `model` on the fitted clusters, with some further changes.

        Each class gets one prototype, unless this scenario says otherwise.
        """
        count = {} if self.prototypes or self.K or len(fit.means) == 2 else {"K": len(fit.means)}
        return self.as_task(model, fit.model | count | changes)


class Data(OnTable, Task["DataResult"]):
    """On-line training on the rows of a table, beside the theory for Gaussian clusters that are fitted to it.

    N is the number of the table's columns, η must be above 0, and the rows are fixed. By default each class has one
    prototype. `lvqdash.run` returns a `DataResult`:

        Data(dataset="wine", rule="lvq1", eta=0.5, alpha_max=20)

    For a table of your own, call `lvqdash.run(scenario, data=(X, y))`, or give the path of a file as `data`. A sweep
    can measure the `error` on the held-out rows.
    """

    task: str = "data"
    points: Annotated[int, whole(2, MOST_TIMES)] | None = Field(
        default=None, description="At most this many of the theory's times up to `alpha_max` are measured."
    )

    measures = ("error",)

    @property
    def measured_times(self) -> Floats:
        """Return the times at which training is measured, which are some or all of the theory's."""
        times = self.times_until(self.end)
        count = len(times) if self.times else min(self.points or len(times), len(times))
        return times[np.linspace(0, len(times) - 1, count).round().astype(int)]


class Ranking(OnTable, Task["RankingResult"]):
    """A ranking of LVQ1, LVQ 2.1, LFM, GLVQ and RSLVQ by their errors on a table.

    Each rule's rate and width are chosen from a small grid by cross-validation. `rule` and `eta` may be left out; a
    rule of `steps` or a function joins the five. The table is given as for `Data`. `lvqdash.run` returns a
    `RankingResult`:

        Ranking(dataset="wine", alpha_max=20)
    """

    task: str = "ranking"

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if "eta_ratio" not in fields:
            fields.setdefault("eta", 0.5)
        return super()._prepare({"rule": "lvq1"} | fields)

    @property
    def entrants(self) -> dict[str, list[dict[str, Any]]]:
        """Return the settings to try, by the rule's title.

        Each has a `rule`, and an `eta` that grows with its softness.
        """
        rules = [
            RULES[name].read({} if width is None else {RULES[name].parameter_key: width})
            for name, widths in _WIDTHS.items()
            for width in widths or [None]
        ]
        if self.rule.is_own:
            rules.append(self.rule)
        entrants: dict[str, list[dict[str, Any]]] = {}
        for rule in rules:
            scale = rule.parameter if rule.soft and isinstance(rule.parameter, float) else 1.0
            entrants.setdefault(rule.title, []).extend({"rule": rule.to_dict(), "eta": rate * scale} for rate in _RATES)
        return entrants
