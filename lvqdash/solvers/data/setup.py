"""A scenario put on its table: all that can be settled, and checked, only once the rows are known."""

from functools import cached_property
from itertools import cycle, islice
from typing import Any, Generic, TypeVar

import numpy as np

from lvqdash.kernels import MOST_PROTOTYPES, Floats, Ints
from lvqdash.scenario.common import MODEL_KEYS
from lvqdash.scenario.data import MOST_COLUMNS_IN_THEORY, AnyTimed, OnTable, Trainee
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.matrices import MOST_CLUSTERS
from lvqdash.schema.errors import Control, RuleName, ScenarioError, invalid
from lvqdash.schema.values import Label
from lvqdash.simulation.matrix import MOST_COLUMNS
from lvqdash.tables.fit import Fit
from lvqdash.theory.matrix.state import packed_size

AnyOnTable = TypeVar("AnyOnTable", bound=OnTable)
_MOST_HELD_BY_THEORY = 200_000
"""The most numbers in the progress of a matrix's theory, which travels with each request of a page."""


def model_of(scenario: OnTable, fit: Fit) -> Fields | None:
    """Return the Gaussian clusters that stand for the rows, as `clusters`, `overlaps` and `features`, or None.

    They are the scenario's own if the rows are drawn from those and left as they are. Otherwise they are fitted.
    """
    if _has_own_model(scenario, fit):
        fields = scenario.to_dict()
        return {key: fields.get(key) for key in MODEL_KEYS}
    if not fit.is_labelled or not 2 <= len(fit.labels) <= MOST_CLUSTERS:
        return None
    return fit.model if fit.counts.min() >= 2 else None


def _has_own_model(scenario: OnTable, fit: Fit) -> bool:
    return scenario.is_on_clusters and not fit.is_standardised and len(fit.choice.features) == fit.N


class Setup(Generic[AnyOnTable]):
    """A scenario together with the fit to its table. Making one raises `ScenarioError` if they do not suit each other.

    Attributes:
        scenario: The scenario as it was given.
        timed: The same with its length in α, and with schedules for its decays.
        classes: The labels of the classes. Rows without labels have none.
        labels: The label of each prototype. Without classes, all are 0.
        has_own_model: It is true if the `model` is the scenario's own, and false if it is fitted.
        has_matrix: It is true if a matrix is learned for the distance.
    """

    def __init__(self, scenario: AnyOnTable, fit: Fit) -> None:
        self.scenario, self.fit, self.rule = scenario, fit, scenario.rule
        self.timed = scenario.in_alpha(len(fit.train.xi) / fit.N)
        self.classes: tuple[Label, ...] = tuple(fit.labels)
        self.K = scenario.count or len(self.classes) or 2
        self.labels = scenario.prototypes or tuple(islice(cycle(self.classes or (0,)), self.K))
        self.has_own_model = _has_own_model(scenario, fit)
        self.has_matrix = bool(scenario.metric_rate)
        self._check_prototypes()
        self._check_start()

    def _check_prototypes(self) -> None:
        scenario, rows = self.scenario, len(self.fit.train.xi)
        if self.rule.supervised:
            self._check_labels()
        if rows < self.K:
            are = "is 1 training row" if rows == 1 else f"are {rows} training rows"
            raise ScenarioError(f"there {are} for {self.K} prototypes; take fewer prototypes, or more rows", "K")
        self.rule.grid(self.K)
        if scenario.weight_decay >= self.fit.N:
            raise invalid(f"must be below the number of columns, N = {self.fit.N}", "weight_decay")
        if self.has_matrix and self.fit.N > MOST_COLUMNS:
            problem = f"must be 0 with {self.fit.N:,} columns: a matrix is learned for at most {MOST_COLUMNS}"
            raise invalid(f"{problem}, so leave some columns out, or learn without it", "metric_rate")

    def _check_labels(self) -> None:
        title, instead = self.rule.title, [RuleName("vq"), ", ", RuleName("ng"), " or ", RuleName("som")]
        if not self.classes:
            raise ScenarioError([f"{title} learns from labels, and these rows have none; choose ", *instead], "rule")
        if len(self.classes) < 2:
            raise ScenarioError(
                [f"{title} needs two classes, and there is one; add a second, or choose ", *instead], "rule"
            )
        if len(self.classes) > self.K:
            problem = f"{title} needs a prototype for each of the {len(self.classes)} classes, and has {self.K}"
            raise ScenarioError(problem, "prototypes" if self.scenario.prototypes else "K")
        self.scenario.check_serving(title, self.labels, self.classes, "row")

    def _check_start(self) -> None:
        start = self.scenario.init
        for index, point in enumerate(start.points):
            if len(point) != self.fit.N:
                problem = f"must have a number for each of the {self.fit.N:,} columns that are used, not {len(point):,}"
                raise invalid(problem, f"init.at.{index}")
        if start.is_spelt_out and self.learner is None:
            problem = f"is a start for the theory, and {self._without_learner}"
            raise invalid([f"{problem}; give points as ", Control("init.at")], "init.R" if start.R else "init.Q")

    @cached_property
    def model(self) -> Fields | None:
        """Return the `model_of` the rows."""
        return model_of(self.scenario, self.fit)

    @cached_property
    def _without_learner(self) -> str:
        """Return a clause on why these prototypes cannot be described on Gaussian clusters, or "" if they can."""
        if self.scenario.dataset.is_made and not self.scenario.is_on_clusters:
            return "it needs Gaussian clusters in many dimensions"
        if not self.classes and not self.has_own_model:
            return "its clusters are fitted to classes, and these rows have no labels"
        if self.rule.is_map:
            return "it does not cover a map"
        if not 2 <= self.K <= MOST_PROTOTYPES:
            return f"it is for 2 to {MOST_PROTOTYPES} prototypes"
        if self.model is None:
            return f"it is for 2 to {MOST_CLUSTERS} classes of several rows each"
        return ""

    @cached_property
    def learner(self) -> Trainee | None:
        """Return the learner on the clusters of the `model`, if there can be one."""
        return None if self._without_learner else self.on_model(Trainee, rule=self.rule.to_dict())

    def on_model(self, kind: type[AnyTimed], **changes: Any) -> AnyTimed:
        """Return the learner on the clusters of the `model` as a scenario of this class, with some further changes."""
        count = {} if self.scenario.prototypes or self.scenario.K or self.K == 2 else {"K": self.K}
        return self.timed.on_clusters(kind, (self.model or {}) | count | changes)

    @cached_property
    def place(self) -> str:
        """Return where the prototypes start: at the "origin", on "rows", on the "means", or at given "points"."""
        start = self.scenario.init
        if start.points:
            return "points"
        return str(start.at or ("rows" if self._without_learner else "origin"))

    @cached_property
    def why_no_theory(self) -> str:
        """Return a clause on why there is no theory, in which "it" is the theory. It is empty if there is one.

        With a matrix, the theory is the approximate one of `matrix_theory.py`, and never that of the `model`.
        """
        if self._without_learner:
            return self._without_learner
        if not self.rule.has_theory:
            return "it does not cover a rule that is a function"
        if self.place != "origin":
            return "it is for prototypes that start at the origin"
        if self.scenario.priors_change:
            return "its priors change, while these points are drawn once"
        if len(self.scenario.labellings) > 1:
            return "it counts true labels, while these errors count the noisy ones"
        return self._without_matrix_theory if self.has_matrix else ""

    @property
    def _without_matrix_theory(self) -> str:
        """Return a clause on why a learned matrix has no theory, where the same learner without it has one."""
        N, times = self.fit.N, self.timed.time_count
        if self.rule.normalised:
            return "it does not cover a learned matrix under Sato and Yamada's form"
        if N > MOST_COLUMNS_IN_THEORY:
            return f"it follows a learned matrix for up to {MOST_COLUMNS_IN_THEORY} columns, and there are {N:,}"
        if self.has_own_model and len(self.scenario.clusters) > len(self.classes):
            return "with a learned matrix it takes each class as one cluster, and here a class has several"
        if self.fit.counts.min() < 2:
            return "with a learned matrix it needs several training rows of each class"
        if packed_size(self.K, N) + times * (len(self.classes) + N) > _MOST_HELD_BY_THEORY:
            return f"it is too costly to follow a learned matrix of this size at {times:,} times"
        return ""

    @property
    def has_cluster_theory(self) -> bool:
        """Return whether the theory of the `model` applies, which is a `Dynamics` on its clusters."""
        return not self.why_no_theory and not self.has_matrix

    @cached_property
    def prototype_classes(self) -> Ints:
        """Return the index of each prototype's class, which is −1 for a label that no row has."""
        return np.array([self.classes.index(label) if label in self.classes else -1 for label in self.labels])

    @cached_property
    def variance(self) -> float:
        """Return the mean variance of a coordinate within the classes."""
        if self.has_own_model:
            return float(self.scenario.priors(np.zeros(1))[0] @ self.scenario.mixture.v)
        xi, classes = self.fit.train
        return max(float(np.mean((xi - self.fit.means[classes]) ** 2)), 1e-12)

    @cached_property
    def centre(self) -> Floats:
        """Return the mean of the training rows."""
        return self.fit.train.xi.mean(axis=0)


AnySetup = Setup[Any]
