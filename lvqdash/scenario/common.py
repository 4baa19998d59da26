"""The keys of every scenario: the clusters, the prototypes and a sweep."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import cycle, islice
from typing import Annotated, Any, ClassVar, Self, TypeVar

import numpy as np
from pydantic import BeforeValidator, field_validator, model_validator

from lvqdash.kernels import MOST_PROTOTYPES, Floats
from lvqdash.scenario.axis import Axis
from lvqdash.scenario.keys import ALTERNATIVES
from lvqdash.schema.errors import ANY_NUMBER, Control, ScenarioError, invalid, quoted
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Parameter, Schedule
from lvqdash.schema.values import Label, choose, counted, whole, whole_number, within
from lvqdash.theory.mixture import Mixture

FORMAT_VERSION = 1
MOST_CLUSTERS = 12
ROUNDING = 1e-6
"""How far a sum of priors or a matrix may miss its constraint, since people round what they type."""

ClusterIndex = Annotated[int, whole(0, MOST_CLUSTERS - 1)]
Matrix = Annotated[
    tuple[Annotated[tuple[Annotated[float, within(*ANY_NUMBER)], ...], counted(1, MOST_CLUSTERS)], ...],
    counted(1, MOST_CLUSTERS),
]


def checked_matrix(matrix: Matrix, rows: int, columns: int, key: str, meaning: str) -> Floats:
    if len(matrix) != rows or any(len(row) != columns for row in matrix):
        raise invalid(f"must have {rows} rows of {columns} numbers: {meaning}", key)
    return np.array(matrix)


def symmetric(matrix: Floats, key: str) -> Floats:
    gap = np.abs(matrix - matrix.T) / (1 + np.abs(matrix))
    if gap.max() > ROUNDING:
        i, j = np.unravel_index(gap.argmax(), gap.shape)
        raise invalid(f"must be symmetric, but has {matrix[i, j]:g} opposite {matrix[j, i]:g}", key)
    return (matrix + matrix.T) / 2


class Cluster(Model):
    p: Annotated[float | Schedule, Parameter(
        "Prior", "p", "The share of the examples that come from this cluster. The others adjust, to sum to 1.",
        limits=(0, 1), slider=(0.01, 0.99), step=0.01, schedule=True,
    )]  # fmt: skip
    v: Annotated[float, Parameter(
        "Variance", "v", "The cluster's variance in each of the N directions.", limits=(1e-4, 1e4), slider=(0.1, 10),
    )] = 1.0  # fmt: skip
    ell: Annotated[float, Parameter(
        "Separation", "ℓ", "The distance of a cluster's centre from the origin; the larger, the easier the problem.",
        limits=(0, 1000), slider=(0, 5), step=0.05,
    )] = 1.0  # fmt: skip
    label: Label | None = None


def _version(value: object) -> int:
    if whole_number(value, 1, 10**6) > FORMAT_VERSION:
        raise ScenarioError(f"this release reads format {FORMAT_VERSION}, not {quoted(value)}; update lvqdash")
    return FORMAT_VERSION


@lru_cache(maxsize=32)
def _mixture(clusters: tuple[tuple[float, float], ...], overlaps: Matrix | None) -> Mixture:
    """Most sliders leave the data alone. Equal data give one object, by which whatever follows from them is kept."""
    M = len(clusters)
    T = np.eye(M)
    if overlaps is not None:
        T = symmetric(checked_matrix(overlaps, M, M, "overlaps", "one for each pair of clusters"), "overlaps")
    v, ell = np.array(clusters).T.copy()
    return Mixture(v, ell, T)


class Scenario(Model):
    """What to compute. Each task has a subclass."""

    version: Annotated[int, BeforeValidator(_version)] = FORMAT_VERSION
    task: str
    clusters: Annotated[tuple[Cluster, ...], counted(1, MOST_CLUSTERS)]
    overlaps: Matrix | None = None
    prototypes: Annotated[tuple[Label, ...], counted(2, MOST_PROTOTYPES)] | None = None
    K: Annotated[int | None, Parameter(
        "Prototypes", "K", "How many prototypes compete for the examples.",
        limits=(2, MOST_PROTOTYPES), slider=(2, MOST_PROTOTYPES), step=1, default=2, whole=True,
    )] = None  # fmt: skip
    sweep: Annotated[tuple[Axis, ...], counted(1, 2)] | None = None
    measure: str | None = None
    """What a sweep reads off each point."""

    measures: ClassVar[tuple[str, ...]] = ()
    """Those that the task has, the default first."""

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if isinstance(fields.get("sweep"), (Mapping, Axis)):
            fields["sweep"] = [fields["sweep"]]
        if isinstance(fields.get("sweep"), (list, tuple)) and not fields["sweep"]:
            del fields["sweep"]
        if "measure" in fields:
            fields["measure"] = cls._chosen_measure(fields["measure"], "sweep" in fields)
        return fields

    @field_validator("task", mode="before")
    @classmethod
    def _own_task(cls, value: object) -> object:
        field = cls.model_fields["task"]
        return value if field.is_required() else choose(value, [field.default])

    @classmethod
    def _chosen_measure(cls, value: object, swept: bool) -> str:
        if not swept:
            raise invalid("is for a sweep; give one", "measure")
        if not cls.measures:
            raise ScenarioError("this task has no measures", "measure")
        aliases = {"least error over time": "early_stopping"} if "early_stopping" in cls.measures else {}
        try:
            return choose(value, cls.measures, aliases)
        except ScenarioError as error:
            raise error.within("measure") from None

    @model_validator(mode="after")
    def _check_data(self) -> Self:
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
        if self.prototypes and self.K not in (None, len(self.prototypes)):
            raise invalid(
                [f"is {self.K}, but ", Control("prototypes"), f" lists {len(self.prototypes)}; give one of them"], "K"
            )
        if self.overlaps is not None:
            T = self.mixture.T
            if np.abs(np.diag(T) - 1).max() > ROUNDING or np.abs(T).max() > 1 + ROUNDING:
                raise invalid("must have 1 on the diagonal and −1 to 1 elsewhere: each B has length 1", "overlaps")
            if (least := np.linalg.eigvalsh(T)[0]) < -ROUNDING:
                problem = f"no directions have these overlaps: the matrix has the negative eigenvalue {least:.2g}"
                raise ScenarioError(problem, "overlaps")
        return self

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A new key takes the place of its alternative, as `times` does of `alpha_max`. `run` checks the copy."""
        given = [key for key, value in (update or {}).items() if value is not None and key in ALTERNATIVES]
        replaced = {ALTERNATIVES[key]: None for key in given if ALTERNATIVES[key] in type(self).model_fields}
        return super().model_copy(update=replaced | dict(update or {}), deep=deep)

    def as_task(self, model: type["AnyScenario"], changes: Mapping[str, Any] = {}) -> "AnyScenario":
        """A scenario of that class, without a sweep, from the keys that it shares with this one and some changes."""
        replaced = (ALTERNATIVES.get(key) for key, value in changes.items() if value is not None)
        shared = set(model.known_keys()) - {"task", "sweep", "measure", *replaced}
        fields = {key: value for key, value in self.to_dict().items() if key in shared}
        return model.read(fields | dict(changes))

    @property
    def time_symbol(self) -> str:
        return "α̃"

    @property
    def loss(self) -> str:
        """The error by which the prototypes are judged."""
        return "quantisation_error"

    @cached_property
    def mixture(self) -> Mixture:
        return _mixture(tuple((cluster.v, cluster.ell) for cluster in self.clusters), self.overlaps)

    @cached_property
    def cluster_labels(self) -> tuple[Label, ...]:
        return tuple(index if c.label is None else c.label for index, c in enumerate(self.clusters, 1))

    @cached_property
    def classes(self) -> tuple[Label, ...]:
        """The clusters' distinct labels, in order of appearance."""
        return tuple(dict.fromkeys(self.cluster_labels))

    @cached_property
    def labels(self) -> tuple[Label, ...]:
        """The prototypes' labels."""
        return self.prototypes or tuple(islice(cycle(self.classes), self.K or 2))

    def priors(self, times: Floats, after: bool = True) -> Floats:
        """A row of priors for each time."""
        fixed = np.array([0.0 if isinstance(cluster.p, Schedule) else cluster.p for cluster in self.clusters])
        priors = (fixed / fixed.sum())[None].repeat(len(times), axis=0)
        for index, cluster in enumerate(self.clusters):
            if isinstance(cluster.p, Schedule):
                share = cluster.p.at(times, after)
                priors *= 1 - share[:, None]
                priors[:, index] = share
        return priors

    def by_class(self, priors: Floats, by_cluster: Floats) -> Floats:
        """[time, class] from [time, cluster]. The clusters of a class without any examples count alike."""
        members = np.array([[label == name for name in self.classes] for label in self.cluster_labels])
        weights = (priors[:, :, None] + 1e-300) * members
        return np.sum(weights * by_cluster[:, :, None], axis=1) / weights.sum(axis=1)

    def brief(self) -> dict[str, Any]:
        """As a dict, without the defaults. They are part of the format, so no later release may change one."""
        task = {} if self.task == "dynamics" else {"task": self.task}
        return task | self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def filled(self) -> dict[str, Any]:
        """As a dict, with the defaults written out. Under a sweep, those that an axis could change stay implied."""
        fields = self.to_dict()
        for cluster, label in zip(fields["clusters"], self.cluster_labels, strict=True):
            cluster["label"] = label
        if not self.sweep:
            fields.pop("K", None)
            fields |= {"overlaps": self.mixture.T.tolist(), "prototypes": list(self.labels)}
        return {key: fields[key] for key in self.known_keys() if key in fields}


AnyScenario = TypeVar("AnyScenario", bound=Scenario)
