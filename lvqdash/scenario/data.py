"""The tasks `data` and `ranking`: training on actual points, which are generated, drawn or the rows of a table."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Self, TypeVar

import numpy as np
from pydantic import Field

from lvqdash.kernels import Floats
from lvqdash.rules import RULES
from lvqdash.scenario.common import MODEL_KEYS, PROTOTYPE_COUNT, Cluster, Task
from lvqdash.scenario.dimensions import check_points, least_for_points
from lvqdash.scenario.dynamics import MOST_TIMES, TRAINING_TIME, Timed
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.learner import RATE
from lvqdash.scenario.matrices import MOST_CLUSTERS
from lvqdash.scenario.rows_start import MOST_ON_ROWS, RowsStart
from lvqdash.scenario.simulation import EACH_RUN, RUNS, SEED
from lvqdash.schema.errors import Control, Key, invalid
from lvqdash.schema.parameters import Parameter, Schedule
from lvqdash.schema.values import Label, counted, one_of, whole
from lvqdash.tables.dataset import MOST_DIMENSIONS, Dataset
from lvqdash.theory.state import ETA

if TYPE_CHECKING:
    from lvqdash.tasks.data import DataResult  # noqa: F401
    from lvqdash.tasks.ranking import RankingResult  # noqa: F401

AnyTimed = TypeVar("AnyTimed", bound=Timed)
RUNS_A_FOLD = 3
"""The number of runs on each fold of a ranking's cross-validation."""
MOST_IN_PATH = 20_000
"""The most numbers that are kept of the first run's prototypes over time, since they travel with each request."""
MOST_COLUMNS_IN_THEORY = 100
"""The most columns for which the theory of a learned matrix is solved."""
PLANES = 25
"""The most moments of the first run at which the plane of a learned matrix is kept."""
MOST_IN_ONE_PASS = 500
"""The most points that a page draws from the clusters in order to show each once, as a single example."""
_RATES = (0.1, 0.5, 2.0)
_WIDTHS = {"lvq1": (), "lvq21": (1, 5, 20), "lfm": (), "glvq": (2, 5, 20), "rslvq": (1, 5, 20)}
"""The values of each rule's parameter in a ranking, in units of the variance within the classes, which is about 1."""
_FALL_A_KNOT = 1.25
"""A decay is a schedule, whose value falls by at most this factor from one knot to the next."""

COUNT_ON_ROWS = replace(PROTOTYPE_COUNT, limits=(1, MOST_ON_ROWS), slider=(1, MOST_ON_ROWS))
EPOCHS = Parameter(
    "Epochs", "T", "How long training lasts. An epoch is as many examples as there are training rows.",
    limits=(1e-3, 1e6), slider=(1, 200), default=20,
)  # fmt: skip
ETA_DECAY = Parameter(
    "Fall of the rate", "η₀/η", "The factor by which the learning rate falls over the run, so that the prototypes "
    "settle. At 1 it stays as it is.", limits=(1, 1e4), slider=(1, 1000),
)  # fmt: skip
LAMBDA_DECAY = Parameter(
    "Fall of the neighbourhood", "λ₀/λ", "The factor by which the neighbourhood shrinks over the run, so that the "
    "prototypes first move together and then part. At 1 it stays as it is.", limits=(1, 1e4), slider=(1, 1000),
)  # fmt: skip


def _decaying(first: float, factor: float, end: float) -> Fields:
    """Return the schedule of first · factor^(−α/end)."""
    shares = np.linspace(0, 1, math.ceil(math.log(factor, _FALL_A_KNOT)) + 1)
    return {"times": (end * shares).tolist(), "values": (first * factor**-shares).tolist()}


class Trainee(Timed):
    """A learner on the clusters that stand for a table, whose rule may be a function."""

    task: str = "dynamics"

    needs_theory = False
    learns_matrix = True

    def _check_metric(self) -> None:
        """Refuse nothing, since the scenario on the table has been checked, and may be a ranking."""


class OnTable(Timed):
    """The keys of the tasks on a table. What depends on its rows is checked in `solvers/data/setup.py`."""

    clusters: Annotated[tuple[Cluster, ...], counted(0, MOST_CLUSTERS)] = Field(
        default=(),
        description="The Gaussian clusters of the dataset `clusters`. For any other, leave this and `overlaps` out.",
    )
    prototypes: Annotated[tuple[Label, ...], counted(1, MOST_ON_ROWS)] | None = None
    K: Annotated[int | None, COUNT_ON_ROWS] = Field(
        default=None,
        description="They take the classes' labels in turn. None stands for one for each class, or 2 without labels.",
    )
    init: RowsStart = Field(default_factory=RowsStart)
    dataset: Dataset = Field(
        default=Dataset(),
        description="The points and what is taken of them: a Dataset, a dict, or the name of a built-in one. "
        "help(lvqdash.Dataset) describes its fields.",
    )
    epochs: Annotated[float | None, EPOCHS] = Field(default=None, description="It stands in place of `alpha_max`.")
    eta_decay: Annotated[float, ETA_DECAY] = 1.0
    lambda_decay: Annotated[float, LAMBDA_DECAY] = Field(default=1.0, description="It acts on `ng` and `som` alone.")
    order: Annotated[str, one_of("random", "in_turn")] = Field(
        default="random", description="The training rows are drawn at random with replacement, or shown in turn."
    )
    runs: Annotated[int, RUNS] = 20
    seed: Annotated[int, SEED] = 0

    needs_theory = False
    takes_maps = True
    learns_matrix = True

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if "N" in fields:
            raise invalid("must be left out: it is the number of the table's columns", "N")
        if isinstance(fields.get("dataset"), str):
            fields["dataset"] = {"name": fields["dataset"]}
        return super()._prepare(fields)

    def _check(self) -> None:
        count, points = len(self.prototypes or ()) or self.K, len(self.init.points)
        if count and points and count != points:
            raise invalid(f"must list a point for each of the {count} prototypes, not {points}", "init.at")
        if self.count:
            self.rule.grid(self.count)
        rate = self.eta if self.eta_ratio is None else self.rule.parameter
        for key, setting in ("eta_decay", rate), ("lambda_decay", self.rule.lam):
            if getattr(self, key) > 1 and isinstance(setting, Schedule):
                raise invalid("must be 1 for a value that follows a schedule", key)

    def _check_duration(self) -> None:
        if self.epochs is None and self.times is None and self.alpha_max is None:
            raise invalid(["is required, unless ", Key("epochs"), " or ", Control("times"), " is given"], "alpha_max")
        if self.epochs is None:
            super()._check_duration()
        elif self.times is not None or self.alpha_max is not None:
            raise invalid(["stands in place of ", Key("alpha_max"), " and times; give one of them"], "epochs")

    def _check_data(self) -> None:
        self._refuse_small_eta("real training")
        if self.is_on_clusters:
            self._check_clusters()
            return
        for key in MODEL_KEYS:
            if getattr(self, key):
                raise invalid("must be left out: the clusters are fitted to the table", key)
        for key in self.alterations:
            raise invalid("must be 0 with a table, whose rows stay as they are", key)

    def _check_clusters(self) -> None:
        """Refuse what cannot be drawn once as a set of points."""
        if not self.clusters:
            raise invalid("is required for points that are drawn from Gaussian clusters", "clusters")
        super()._check_data()
        if self.fastest_drift:
            raise invalid("must be 0 for points that are drawn once, and then stay", "drift")
        check_points(self.mixture, min(self.dimension, MOST_DIMENSIONS), "dataset.dimension", MOST_DIMENSIONS)

    def _check_labels(self, title: str) -> None:
        """Check nothing, since the classes are not known yet."""

    def _check_start(self) -> None:
        """Check nothing, since the clusters are not known yet."""

    @property
    def is_on_clusters(self) -> bool:
        """Return whether the points are drawn from the scenario's own Gaussian clusters."""
        return self.dataset.name == "clusters"

    @property
    def dimension(self) -> int:
        """Return the number of coordinates of generated or drawn points. It says nothing of a table."""
        return self.dataset.dimension or (least_for_points(self.mixture) if self.is_on_clusters else 2)

    @property
    def count(self) -> int | None:
        """Return the number of prototypes, or None if that is left to the number of classes."""
        return len(self.prototypes or ()) or self.K or len(self.init.points) or None

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in super().to_dict().items() if key != "clusters" or value}

    def brief(self) -> dict[str, Any]:
        return super().brief() | {"dataset": self.dataset.model_dump(mode="json", exclude_defaults=True)}

    def filled(self) -> dict[str, Any]:
        return self.to_dict()

    def in_alpha(self, epoch: float) -> Self:
        """Return the same training with its length in α, and with schedules in place of its decays.

        `epoch` is the α that one epoch takes.
        """
        end = self.end if self.epochs is None else self.epochs * epoch
        changes: Fields = {} if self.epochs is None else {"alpha_max": max(end, TRAINING_TIME.limits[0])}
        if self.eta_decay > 1:
            first = float(self.settings(np.zeros(1))[0, ETA])
            if first > RATE.limits[1]:
                raise invalid(
                    f"makes η = {first:g}, and a rate that falls may be at most {RATE.limits[1]}", "eta_ratio"
                )
            changes |= {"eta": _decaying(first, self.eta_decay, end), "eta_decay": 1}
        if self.lambda_decay > 1 and self.rule.lam:
            rule = self.rule.to_dict() | {"lambda": _decaying(self.rule.lam, self.lambda_decay, end)}
            changes |= {"rule": rule, "lambda_decay": 1}
        return self.as_task(type(self), changes) if changes else self

    def on_clusters(self, model: type[AnyTimed], changes: Fields) -> AnyTimed:
        """Return this learner as a scenario of the class `model`. The `changes` give its clusters."""
        start = {key: value for key, value in self.init.to_dict().items() if key != "at"}
        return self.as_task(model, {"init": start} | changes)


class Data(OnTable, Task["DataResult"]):
    """On-line training on actual points, beside the theory of Gaussian clusters where that applies.

    The points are a shape, painted ones, a sample of Gaussian clusters or the rows of a table. N is the number of their
    columns, and η must be above 0. By default each class has one prototype. `lvqdash.run` returns a `DataResult`:

        Data(dataset="wine", rule="lvq1", eta=0.5, alpha_max=20)
        Data(dataset="ring", rule=Rule(name="ng", lam=5), K=20, eta=1, epochs=20, eta_decay=10, lambda_decay=50)

    For a table of your own, call `lvqdash.run(scenario, data=(X, y))`, or give X alone or the path of a file as `data`.
    A sweep can measure the `error` on the held-out rows, or the `distortion`, or any number of the result, by its name.
    """

    task: str = "data"
    points: Annotated[int, whole(2, MOST_TIMES)] | None = Field(
        default=None, description="At most this many of the theory's times up to the end are measured."
    )
    each_run: bool = Field(default=False, description=EACH_RUN)

    measures = ("error", "distortion")

    @property
    def measured_times(self) -> Floats:
        """Return the times at which training is measured, once it is `in_alpha`. They are among the theory's."""
        times = self.times_until(self.end)
        count = len(times) if self.times else min(self.points or len(times), len(times))
        return times[np.linspace(0, len(times) - 1, count).round().astype(int)]


class Ranking(OnTable, Task["RankingResult"]):
    """A ranking of LVQ1, LVQ 2.1, LFM, GLVQ and RSLVQ by their errors on a table.

    Each rule's rate and width are chosen from a small grid by cross-validation. `rule` and `eta` may be left out; a
    rule of `steps` or a function joins the five. With a `metric_rate`, those that can learn a matrix do so. The table
    is given as for `Data`. `lvqdash.run` returns a `RankingResult`:

        Ranking(dataset="wine", alpha_max=20)
    """

    task: str = "ranking"

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if "eta_ratio" not in fields:
            fields.setdefault("eta", 0.5)
        return super()._prepare({"rule": "lvq1"} | fields)

    def _check(self) -> None:
        if not self.dataset.test_share:
            raise invalid("must be above 0 for a ranking, which tests the rules on those rows", "dataset.test_share")

    def _check_metric(self) -> None:
        """Refuse nothing, since a rule that cannot learn a metric is ranked without one."""

    @property
    def entrants(self) -> dict[str, list[dict[str, Any]]]:
        """Return the settings to try, by the rule's title.

        Each has a `rule`, and an `eta` that grows with its softness. If a metric is learned, each also has its
        `metric_rate`, which is 0 under a rule that cannot learn one.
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
            metric = {"metric_rate": self.metric_rate if rule.can_learn_metric else 0.0} if self.metric_rate else {}
            settings = ({"rule": rule.to_dict(), "eta": rate * scale} | metric for rate in _RATES)
            entrants.setdefault(rule.title, []).extend(settings)
        return entrants
