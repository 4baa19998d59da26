"""The keys of every scenario: the clusters, the prototypes and a sweep.

There are M clusters and K prototypes. The clusters that share a label form a class.
"""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import cycle, islice
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from pydantic import BeforeValidator, Field, field_validator

from lvqdash.kernels import MOST_PROTOTYPES, Floats
from lvqdash.scenario.axis import Axis
from lvqdash.scenario.features import FeatureGroup, Features, groups_of
from lvqdash.scenario.keys import alternatives
from lvqdash.scenario.matrices import MOST_CLUSTERS, ROUNDING, Matrix, check_directions_exist, checked_matrix, symmetric
from lvqdash.schema.documented import Documented
from lvqdash.schema.errors import Control, ScenarioError, invalid, quoted
from lvqdash.schema.parameters import Parameter, Schedule
from lvqdash.schema.values import Check, Label, choose, counted, whole, whole_number
from lvqdash.theory.mixture import Mixture

FORMAT_VERSION = 1
MODEL_KEYS = ("clusters", "overlaps", "features")
"""The keys that describe Gaussian clusters."""
PROTOTYPE_COUNT = Parameter(
    "Prototypes", "K", "How many prototypes compete for the examples.",
    limits=(2, MOST_PROTOTYPES), slider=(2, MOST_PROTOTYPES), step=1, default=2, whole=True,
)  # fmt: skip

ClusterIndex = Annotated[int, whole(0, MOST_CLUSTERS - 1)]


def _measure_name(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[\w. -]{1,60}", value) or not value.strip():
        raise invalid(f"must be the name of a number, such as error or class_error_2, not {quoted(value)}")
    return value.strip()


MeasureName = Annotated[str, Check(_measure_name, allows="the name of a number")]


class Cluster(Documented):
    """One Gaussian cluster of the data, in N dimensions.

    Its centre is ℓ B, for a unit vector B. The B of different clusters are orthogonal, unless the scenario's `overlaps`
    says otherwise. Clusters with the same label form one class.

        clusters = [Cluster(p=0.7), Cluster(p=0.3, v=2, ell=1.5)]
    """

    p: Annotated[float | Schedule, Parameter(
        "Prior", "p", "The share of the examples that come from this cluster. The others adjust, to sum to 1.",
        limits=(0, 1), slider=(0.01, 0.99), step=0.01, schedule=True,
    )] = Field(description="They adjust only on a page or in a sweep; in a scenario they must sum to 1.")  # fmt: skip
    v: Annotated[float, Parameter(
        "Variance", "v", "The cluster's variance in each of the N directions.", limits=(1e-4, 1e4), slider=(0.1, 10),
    )] = 1.0  # fmt: skip
    ell: Annotated[float, Parameter(
        "Separation", "ℓ", "The distance of a cluster's centre from the origin; the larger, the easier the problem.",
        limits=(0, 1000), slider=(0, 5), step=0.05,
    )] = 1.0  # fmt: skip
    label: Label | None = Field(
        default=None, description="The class of its examples. None stands for the cluster's number, counted from 1."
    )


def _version(value: object) -> int:
    if whole_number(value, 1, 10**6) > FORMAT_VERSION:
        raise ScenarioError(f"this release reads format {FORMAT_VERSION}, not {quoted(value)}; update lvqdash")
    return FORMAT_VERSION


@lru_cache(maxsize=32)
def _mixture(
    clusters: tuple[tuple[float, float], ...], overlaps: Matrix | None, features: tuple[FeatureGroup, ...] | None
) -> Mixture:
    """Return the mixture for these pairs (v, ℓ), overlaps and groups of features.

    Most sliders leave the data alone. Equal data give the same object, so whatever is cached for that object is used
    again.
    """
    M = len(clusters)
    T = np.eye(M)
    if overlaps is not None:
        T = symmetric(checked_matrix(overlaps, M, M, "overlaps", "one for each pair of clusters"), "overlaps")
    v, ell = np.array(clusters).T.copy()
    return Mixture(ell, groups_of(features, v, T)) if features else Mixture.of_round_clusters(v, ell, T)


class Scenario(Documented):
    """A frozen and checked statement of what to compute. Each task has a subclass."""

    version: Annotated[int, BeforeValidator(_version)] = Field(
        default=FORMAT_VERSION, description="The version of the format in which the scenario is written."
    )
    task: str = Field(description="The name by which a dict, a file or a link chooses this class.")
    clusters: Annotated[tuple[Cluster, ...], counted(1, MOST_CLUSTERS)] = Field(
        description="The M Gaussian clusters that the examples come from, each as a Cluster or a dict."
    )
    overlaps: Matrix | None = Field(
        default=None,
        description="The M × M matrix T of the dot products of the clusters' unit directions B. None is the identity.",
    )
    features: Features | None = Field(
        default=None,
        description="The groups of features, each as a FeatureGroup or a dict. None makes the clusters round, as the "
        "equilibrium and the theory of a stored set need them.",
    )
    prototypes: Annotated[tuple[Label, ...], counted(2, MOST_PROTOTYPES)] | None = Field(
        default=None, description="The label of each prototype, in place of K."
    )
    K: Annotated[int | None, PROTOTYPE_COUNT] = Field(
        default=None, description="They take the classes' labels in turn. None stands for 2."
    )
    sweep: Annotated[tuple[Axis, ...], counted(1, 2)] | None = Field(
        default=None, description="The keys to vary, each as a dict. With a sweep, `run` returns a SweepResult."
    )
    measure: MeasureName | None = Field(
        default=None,
        description="What a sweep reads off each point: one of the class's `measures`, or any numeric column of the "
        "result's `rows()`, such as class_error_2, or a single number of its `to_dict()`.",
    )

    measures: ClassVar[tuple[str, ...]] = ()
    """The measures that this task defines, the default first. `tasks/measuring.py` checks any other name."""

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if isinstance(fields.get("sweep"), (Mapping, Axis)):
            fields["sweep"] = [fields["sweep"]]
        if isinstance(fields.get("sweep"), (list, tuple)) and not fields["sweep"]:
            del fields["sweep"]
        if "measure" in fields:
            if "sweep" not in fields:
                raise invalid("is for a sweep; give one", "measure")
            fields["measure"] = cls.spelt_measure(fields["measure"])
        return fields

    @classmethod
    def spelt_measure(cls, name: Any) -> Any:
        """Return one of the `measures` in its proper spelling, or a column's name in lower case but for R and Q."""
        aliases = {"least error over time": "early_stopping", "error": "limit"}
        try:
            return choose(name, cls.measures, {alias: own for alias, own in aliases.items() if own in cls.measures})
        except ScenarioError:
            if not isinstance(name, str):
                return name
            return re.sub(r"\b[rq](?![a-z])", lambda letter: letter[0].upper(), name.lower())

    @field_validator("task", mode="before")
    @classmethod
    def _own_task(cls, value: object) -> object:
        """Refuse the name of another task. A base class, which has no name of its own, takes any."""
        field = cls.model_fields["task"]
        return value if field.is_required() else choose(value, [field.default])

    def _check(self) -> None:
        self._check_data()
        if self.prototypes and self.K not in (None, len(self.prototypes)):
            count = len(self.prototypes)
            raise invalid([f"is {self.K}, but ", Control("prototypes"), f" lists {count}; give one of them"], "K")

    def _check_data(self) -> None:
        """Refuse clusters that do not fit together. A task on a table has other checks in its place."""
        scheduled = [index for index, cluster in enumerate(self.clusters) if isinstance(cluster.p, Schedule)]
        total = sum(cluster.p for cluster in self.clusters if not isinstance(cluster.p, Schedule))
        if len(scheduled) > 1:
            raise ScenarioError(
                "only one prior may follow a schedule; the others rescale", f"clusters.{scheduled[1]}.p"
            )
        if scheduled and not total:
            raise ScenarioError("a schedule needs another cluster with a prior above 0", f"clusters.{scheduled[0]}.p")
        if not scheduled and abs(total - 1) > ROUNDING * len(self.clusters):
            raise ScenarioError(f"the priors p must sum to 1, not {total:.7g}", "clusters")
        if self.overlaps is not None:
            T = self._mixture_of(None).T
            if np.abs(np.diag(T) - 1).max() > ROUNDING or np.abs(T).max() > 1 + ROUNDING:
                raise invalid("must have 1 on the diagonal and −1 to 1 elsewhere: each B has length 1", "overlaps")
            check_directions_exist(T)
        if self.features:
            self._mixture_of(self.features)

    def refuse_features(self, subject: str) -> None:
        """Refuse groups of features, for a task whose `subject` is known only for round clusters."""
        if self.features:
            raise ScenarioError(f"{subject} is for round clusters, and these have groups of features", "features")

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Return a copy with some fields changed, which is not checked until it is run.

        A new key takes the place of its alternative, as `times` does of `alpha_max`.
        """
        given = [key for key, value in (update or {}).items() if value is not None]
        replaced = dict.fromkeys(alternatives(given) & type(self).model_fields.keys())
        return super().model_copy(update=replaced | dict(update or {}), deep=deep)

    def as_task(self, model: type["AnyScenario"], changes: Mapping[str, Any] = {}) -> "AnyScenario":
        """Return a scenario of the class `model`, from the keys that it shares with this one and some changes.

        It has no sweep, unless the changes give one.
        """
        replaced = alternatives(key for key, value in changes.items() if value is not None)
        shared = model.known_keys() - {"task", "sweep", "measure", *replaced}
        fields = {key: value for key, value in self.to_dict().items() if key in shared}
        return model.read(fields | dict(changes))

    @property
    def time_symbol(self) -> str:
        """Return the symbol of the unit in which time, or the size of a stored set, is counted."""
        return "α̃"

    @property
    def loss(self) -> str:
        """Return the name of the error by which the prototypes are judged."""
        return "quantisation_error"

    @cached_property
    def mixture(self) -> Mixture:
        """Return the clusters' variances, separations, overlaps and groups of features as arrays, for the theory."""
        return self._mixture_of(self.features)

    def _mixture_of(self, features: tuple[FeatureGroup, ...] | None) -> Mixture:
        return _mixture(tuple((cluster.v, cluster.ell) for cluster in self.clusters), self.overlaps, features)

    @cached_property
    def cluster_labels(self) -> tuple[Label, ...]:
        """Return the label of each cluster, which by default is its number from 1."""
        return tuple(index if c.label is None else c.label for index, c in enumerate(self.clusters, 1))

    @cached_property
    def classes(self) -> tuple[Label, ...]:
        """Return the clusters' distinct labels, in order of appearance."""
        return tuple(dict.fromkeys(self.cluster_labels))

    @cached_property
    def labels(self) -> tuple[Label, ...]:
        """Return the label of each prototype. By default they take the classes in turn."""
        return self.prototypes or tuple(islice(cycle(self.classes), self.K or 2))

    def priors(self, times: Floats, after: bool = True) -> Floats:
        """Return the priors, in the shape [time, cluster]. At a jump, `after` chooses the side."""
        fixed = np.array([0.0 if isinstance(cluster.p, Schedule) else cluster.p for cluster in self.clusters])
        priors = (fixed / fixed.sum())[None].repeat(len(times), axis=0)
        for index, cluster in enumerate(self.clusters):
            if isinstance(cluster.p, Schedule):
                share = cluster.p.at(times, after)
                priors *= 1 - share[:, None]
                priors[:, index] = share
        return priors

    def by_class(self, priors: Floats, by_cluster: Floats) -> Floats:
        """Return the mean of a quantity over each class's clusters, weighted by their priors.

        Both arguments have the shape [time, cluster], and the result [time, class]. The clusters of a class without any
        examples count alike.
        """
        members = np.array([[label == name for name in self.classes] for label in self.cluster_labels])
        weights = (priors[:, :, None] + 1e-300) * members
        return np.sum(weights * by_cluster[:, :, None], axis=1) / weights.sum(axis=1)

    def brief(self) -> dict[str, Any]:
        """Return the scenario as a dict without the defaults, as a link holds it.

        So the defaults are part of the format, and no later release may change one.
        """
        task = {} if self.task == "dynamics" else {"task": self.task}
        return task | self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def filled(self) -> dict[str, Any]:
        """Return the scenario as a dict with the defaults written out, as a result holds it.

        Under a sweep, those that an axis could change stay implied.
        """
        fields = self.to_dict()
        for cluster, label in zip(fields["clusters"], self.cluster_labels, strict=True):
            cluster["label"] = label
        if not self.sweep:
            fields.pop("K", None)
            fields |= {"overlaps": self._mixture_of(None).T.tolist(), "prototypes": list(self.labels)}
        return {key: fields[key] for key in self.known_keys() if key in fields}


AnyScenario = TypeVar("AnyScenario", bound=Scenario)


AnyResult = TypeVar("AnyResult")


class Task(Generic[AnyResult]):
    """The mark of a scenario that can be run. It is declared in any module of `scenario/`, and listed nowhere:

        class Profile(AtOneSize, Task["ProfileResult"]):
            task: str = "profile"

    1. The name `profile` is what users write in a file or a link.
    2. The function `compute(scenario, runner)` in the module of that name, `tasks/profile.py`, does the work.
    3. It returns a `ProfileResult`, which is therefore the type that a type checker sees for `lvqdash.run`.
    4. The figures are those that `figures/catalogue.py` registers for that type of result.
    """
