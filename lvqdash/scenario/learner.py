"""The keys that say how prototypes learn: the rule, the learning rate and the start.

A state is given by the order parameters R_Sσ = w_S·B_σ and Q_ST = w_S·w_T, for prototypes S, T and clusters σ. Like
prototypes are those that the rule cannot tell apart: they share a label, or the rule uses no labels.
"""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, SerializeAsAny

from lvqdash.kernels import Flags, Floats
from lvqdash.rules import RULES, RULES_WITH_METRIC, Rule
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.matrices import ROUNDING, Matrix, checked_matrix, symmetric
from lvqdash.schema.documented import Documented
from lvqdash.schema.errors import Control, Key, RuleName, ScenarioError, invalid, joined
from lvqdash.schema.parameters import Parameter, Schedule, parameters_of
from lvqdash.schema.values import Label
from lvqdash.theory.averages.tables import RuleTable, is_sampled, table
from lvqdash.theory.observables import Errors, errors
from lvqdash.theory.online.course import Course, Sizes, Stage
from lvqdash.theory.state import DRIFT, ETA, PARAMETER, PRIORS, pack, summed

RATE = Parameter(
    "Learning rate", "η", "The size of a step: large is quick but noisy. 0 is the limit of small steps, in α̃ = ηα.",
    limits=(0, 1000), slider=(0.01, 10), default=0.5, schedule=True, zero=True,
)  # fmt: skip


class Start(Documented):
    """The state in which the prototypes start: R and Q, to which the `asymmetry` is then added."""

    R: Matrix | None = Field(
        default=None, description="The K × M overlaps w·B of the prototypes with the clusters' directions. None is 0."
    )
    Q: Matrix | None = Field(
        default=None, description="The K × K overlaps w·w of the prototypes. None is R T⁺ Rᵀ + off_plane·I."
    )
    off_plane: Annotated[float, Parameter(
        "Out of the plane", "Q_⊥", "The squared length that each prototype starts with outside span(B).",
        limits=(0, 1e6), slider=(1e-6, 100),
    )] = 1e-4  # fmt: skip
    asymmetry: Annotated[float, Parameter(
        "Asymmetry", "a", "A nudge that tells like prototypes apart at the start. The smaller, the longer a plateau.",
        limits=(0, 10), slider=(1e-9, 1), zero=True,
    )] = Field(default=1e-3, description="If R or Q is given and this is not, it is 0.")  # fmt: skip

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        # A start that is spelt out is taken as it is.
        return {"asymmetry": 0.0} | fields if "R" in fields or "Q" in fields else fields


def _values(setting: float | Schedule | None, times: Floats, after: bool) -> Floats:
    """Return a setting's value at each of the times. A setting that is left out counts as ∞."""
    if isinstance(setting, Schedule):
        return setting.at(times, after)
    return np.full(len(times), np.inf if setting is None else setting)


def _levels(setting: float | Schedule | None) -> tuple[float, ...]:
    """Return the values of a schedule at its knots, or the one value of a constant setting."""
    return setting.values if isinstance(setting, Schedule) else (setting or 0.0,)


class Learner(Scenario):
    """The keys of the tasks in which prototypes learn on line, from one example after another."""

    rule: SerializeAsAny[Rule] = Field(
        description=f"The learning rule: a Rule, a dict of its fields, or its name ({', '.join(RULES)}). "
        "help(lvqdash.Rule) describes each."
    )
    eta: Annotated[float | Schedule | None, RATE] = Field(default=None, description="Give this or `eta_ratio`.")
    eta_ratio: Annotated[float | None, Parameter(
        "Rate over softness", "η/v", "The learning rate divided by the softness, which sets the true size of a step.",
        limits=(0, 1000), slider=(0.01, 10), zero=True,
    )] = Field(default=None, description="It stands in place of `eta`, for a rule that has a softness.")  # fmt: skip
    init: Start = Field(default_factory=Start, description="Where the prototypes start, as a dict of the keys below.")
    label_noise: Annotated[float, Parameter(
        "Label noise", "ν", "The chance that an example carries another class's label. The error counts the true "
        "labels, and rules that use no labels are not affected.",
        limits=(0, 1), slider=(0, 0.5), step=0.01, alters_data=True,
    )] = 0.0  # fmt: skip
    drift: Annotated[float | Schedule, Parameter(
        "Drift", "c", "How fast the clusters' directions wander at random. What was learnt goes stale as exp(−cα).",
        limits=(0, 1000), slider=(0.001, 3), schedule=True, zero=True, alters_data=True,
    )] = 0.0  # fmt: skip
    weight_decay: Annotated[float, Parameter(
        "Weight decay", "γ", "How fast the prototypes shrink towards the origin, and so forget.",
        limits=(0, 1000), slider=(0.001, 10), zero=True,
    )] = 0.0  # fmt: skip
    metric_rate: Annotated[float, Parameter(
        "Learn the metric", "ρ", "How fast the distance learns which features matter, as a multiple of η. At 0 all "
        "features count alike.",
        limits=(0, 100), slider=(0.01, 2), zero=True,
    )] = Field(
        default=0.0,
        description="On Gaussian clusters each group of features has a relevance (GRLVQ). On actual points the metric "
        "is a matrix (GMLVQ).",
    )  # fmt: skip

    needs_theory: ClassVar[bool] = True
    """The task refuses a rule that has no theory."""
    takes_maps: ClassVar[bool] = False
    """The task can train prototypes that sit on a grid."""
    learns_matrix: ClassVar[bool] = False
    """Its learned metric is a matrix, and not a relevance for each group of features."""

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        start = fields.get("init", {})
        if "asymmetry" in fields and isinstance(start, Mapping):
            if "asymmetry" in start:
                raise invalid(["is given twice, here and in ", Control("init")], "asymmetry")
            fields["init"] = {**start, "asymmetry": fields.pop("asymmetry")}
        for key in fields:
            if key not in cls.known_keys() and any(key == rule.parameter_key for rule in RULES.values()):
                example = ["rule = { name = …, ", Key(key), " = … }"]
                raise invalid(["belongs inside ", Control("rule"), ", as in ", *example], key)
        return super()._prepare(fields)

    def _check(self) -> None:
        if self.rule.is_map and not self.takes_maps:
            raise ScenarioError("a map is trained only on actual points: on the playground, or as task data", "rule")
        if self.needs_theory and not self.rule.has_theory:
            problem = "a function has no theory: give it to the task simulation, or state it as the rule steps"
            raise ScenarioError(problem, "rule")
        if self.eta is None and self.eta_ratio is None:
            raise invalid("is required: the learning rate, or 0 for the limit of small rates", "eta")
        if self.eta is not None and self.eta_ratio is not None:
            raise invalid(["stands in place of ", Key("eta"), "; give one of them"], "eta_ratio")
        if self.eta_ratio is not None and not self.rule.soft:
            soft = joined(" and ", (RuleName(name) for name, rule in RULES.items() if rule.soft))
            raise invalid(["is for ", *soft, "; ", RuleName(self.rule.name), " takes ", Key("eta")], "eta_ratio")
        if self.rule.supervised:
            self._check_labels(self.rule.title)
        if self.init.R is not None or self.init.Q is not None:
            self._check_start()
        if self.metric_rate:
            self._check_metric()

    def _check_metric(self) -> None:
        """Refuse a rule that cannot learn a metric."""
        rule = self.rule
        if rule.is_balanced and not rule.can_learn_metric:
            raise invalid("must be 0 unless each step pushes as hard as it pulls, with f_W = −f_J", "metric_rate")
        if not rule.can_learn_metric:
            able = list(map(RuleName, RULES_WITH_METRIC))
            problem = f"must be 0 under {rule.title}: a metric is learned by a rule that pushes as hard as it pulls"
            raise invalid([f"{problem}, so choose ", *joined(", ", able[:-1]), " or ", able[-1]], "metric_rate")
        if rule.normalised and not self.learns_matrix:
            problem = "must be 0 under Sato and Yamada's form, which learns a metric only on actual points"
            raise invalid(f"{problem}; switch that form off, or use the playground or the task data", "metric_rate")

    def _check_labels(self, title: str) -> None:
        """Refuse labels that a supervised rule cannot learn with. `title` names the rule in the message."""
        if len(self.classes) < 2:
            raise ScenarioError(f"{title} needs two classes, but every cluster has the same label", "clusters")
        self.check_serving(title, self.labels, self.classes, "cluster")

    def check_serving(self, title: str, labels: Sequence[Label], classes: Sequence[Label], bearer: str) -> None:
        """Refuse the prototypes' `labels` unless they are just the `classes`. The `bearer` is what has a class."""
        key = "prototypes" if self.prototypes else "K"
        for label in labels:
            if label not in classes:
                allowed = ", ".join(map(str, classes))
                raise ScenarioError(f"no {bearer} has the label {label}; their labels are {allowed}", key)
        for label in classes:
            if label not in labels:
                raise ScenarioError(f"{title} needs a prototype for each class, and class {label} has none", key)

    def _refuse_small_eta(self, purpose: str) -> None:
        """Refuse the limit of small rates, for a task that trains on actual examples."""
        if self.small_eta:
            raise invalid(f"must be above 0 for {purpose}: only the theory has the limit η → 0", "eta")

    def _check_start(self) -> None:
        """Refuse a start R, Q that no actual vectors have."""
        R, Q = self.plain_start
        if np.abs(self.mixture.positions(R) @ self.mixture.B.T - R).max() > 10 * ROUNDING * (1 + np.abs(R).max()):
            raise ScenarioError("no prototype has these overlaps, as the clusters' directions are dependent", "init.R")
        if np.linalg.eigvalsh(Q - self.mixture.in_span(R))[0] < -ROUNDING * (1 + np.abs(Q).max()):
            raise invalid("is too small for R: Q − R T⁺ Rᵀ must be positive semi-definite", "init.Q")

    @cached_property
    def roles(self) -> tuple[Hashable, ...]:
        """Return a value for each prototype, which is equal for those that the rule cannot tell apart."""
        return self.labels if self.rule.supervised else (0,) * len(self.labels)

    @cached_property
    def like_prototypes(self) -> list[tuple[int, int]]:
        """Return the pairs of prototypes that the rule cannot tell apart."""
        return [(S, T) for S, T in combinations(range(len(self.roles)), 2) if self.roles[S] == self.roles[T]]

    @property
    def like_clusters(self) -> list[tuple[int, int]]:
        """Return the pairs of clusters that the rule cannot tell apart."""
        T, v = self.mixture.group_T, self.mixture.variances
        labels = self.cluster_labels if self.rule.supervised else (0,) * len(self.clusters)
        traits = [dict(cluster, label=label) for cluster, label in zip(self.clusters, labels, strict=True)]

        def are_alike(a: int, b: int) -> bool:
            order = np.arange(len(traits))
            order[[a, b]] = b, a
            is_symmetric = np.array_equal(v, v[:, order]) and np.array_equal(T, T[:, order][..., order])
            return traits[a] == traits[b] and is_symmetric

        return [pair for pair in combinations(range(len(traits)), 2) if are_alike(*pair)]

    @cached_property
    def plain_start(self) -> tuple[Floats, Floats]:
        """Return R(0) and Q(0), of the shapes [K, M] and [K, K], before the asymmetry is added."""
        K, M = len(self.labels), len(self.clusters)
        R = np.zeros((K, M))
        Q = self.init.off_plane * np.eye(K)
        if self.init.R is not None:
            R = checked_matrix(self.init.R, K, M, "init.R", "a row for each prototype, an entry for each cluster")
            Q += self.mixture.in_span(R)
        if self.init.Q is not None:
            Q = symmetric(checked_matrix(self.init.Q, K, K, "init.Q", "one for each pair of prototypes"), "init.Q")
        return R, Q

    @cached_property
    def start(self) -> tuple[Floats, Floats]:
        """Return R(0) and Q(0) with the asymmetry.

        The j-th of like prototypes gains j·asymmetry·B_σ, where σ takes the clusters that they serve in turn.
        """
        R, Q = self.plain_start
        T = self.mixture.T
        nudges = np.zeros_like(R)
        for S, role in enumerate(self.roles):
            if self.roles.count(role) > 1:
                supervised = self.rule.supervised
                served = [sigma for sigma, label in enumerate(self.cluster_labels) if not supervised or label == role]
                j = self.roles[:S].count(role)
                nudges[S, served[j % len(served)]] = (j + 1) * self.init.asymmetry
        cross = nudges @ R.T
        return R + nudges @ T, Q + (cross + cross.T) + nudges @ T @ nudges.T

    @cached_property
    def start_state(self) -> Floats:
        """Return the `start`, shared out among the groups of features and packed into one state vector."""
        return pack(*self.mixture.shared_out(*self.start))

    @cached_property
    def right(self) -> Flags:
        """Return whether a cluster and a prototype have the same label, in the shape [cluster, prototype]."""
        return self.right_for(self.cluster_labels)

    def right_for(self, labels: Sequence[Label]) -> Flags:
        """Return whether each of these labels is a prototype's own, in the shape [label, prototype]."""
        return np.array([[own == label for own in self.labels] for label in labels])

    @property
    def time_symbol(self) -> str:
        return "α̃" if self.small_eta else "α"

    @property
    def loss(self) -> str:
        return "error" if self.rule.supervised else "quantisation_error"

    def errors(self, times: Floats, states: Floats) -> Errors:
        """Return the errors of the `states`, which have the shape [time, entry], under the priors at those times."""
        return errors(self.mixture, self.right, self.priors(times), states)

    @property
    def small_eta(self) -> bool:
        """Return whether this is the limit of small rates, η → 0, in which time is α̃ = ηα."""
        return self.eta == 0 or self.eta_ratio == 0

    @property
    def learns_relevances(self) -> bool:
        """Return whether a metric is learned, and there are several groups of features for it to weigh."""
        return bool(self.metric_rate) and not self.mixture.is_round

    @property
    def is_approximate(self) -> bool:
        """Return whether the theory's averages are sums over points, as for RSLVQ with more than three prototypes."""
        return self.rule.has_theory and is_sampled(self.rule.averaging, len(self.labels))

    @cached_property
    def labellings(self) -> list[tuple[float, tuple[Label, ...]]]:
        """Return each way in which the clusters' examples may be labelled: its chance, and a label for each cluster.

        The first has the true labels. Under label noise, the j-th further one moves every label on by j classes.
        """
        if not self.label_noise or not self.rule.supervised or len(self.classes) < 2:
            return [(1.0, self.cluster_labels)]
        count = len(self.classes)
        chances = [1 - self.label_noise, *[self.label_noise / (count - 1)] * (count - 1)]
        places = [self.classes.index(label) for label in self.cluster_labels]
        return [
            (chance, tuple(self.classes[(place + j) % count] for place in places)) for j, chance in enumerate(chances)
        ]

    @cached_property
    def shown_labels(self) -> tuple[Label, ...]:
        """Return the label of each *kind* of example. The kinds go through the M clusters once for each labelling."""
        return tuple(label for _, labels in self.labellings for label in labels)

    def table(self, point_set: int = 0) -> RuleTable:
        """Return the rule's regions for each kind of example. Where that `is_approximate`, there are several sets."""
        return table(self.rule, self.labels, self.shown_labels, point_set)

    @property
    def alterations(self) -> list[str]:
        """Return the keys, such as `drift`, by which the examples differ from those of the plain clusters.

        Whatever holds only for plain clusters asks for these: a table, the theory of a stored set and the least
        possible error. So none of them can overlook a parameter that is added later.
        """
        return [key for key in ALTERING if any(_levels(getattr(self, key)))]

    @property
    def ends_plain(self) -> bool:
        """Return whether the examples are those of the plain clusters once all schedules have ended."""
        return not any(_levels(getattr(self, key))[-1] for key in ALTERING)

    @property
    def fastest_drift(self) -> float:
        """Return the largest value that the drift ever has. If that is 0, there is no drift."""
        return max(_levels(self.drift))

    @property
    def priors_change(self) -> bool:
        """Return whether a prior follows a schedule."""
        return any(isinstance(cluster.p, Schedule) for cluster in self.clusters)

    @cached_property
    def knots(self) -> list[float]:
        """Return the times at which any schedule bends or jumps, in ascending order."""
        drift = self.drift if self.fastest_drift else 0.0
        settings = [self.eta, self.rule.parameter, drift, *(cluster.p for cluster in self.clusters)]
        return sorted({time for setting in settings if isinstance(setting, Schedule) for time in setting.times})

    @property
    def last_knot(self) -> float:
        """Return the time after which no setting changes."""
        return max(self.knots, default=0.0)

    def settings(self, times: Floats, after: bool = True) -> Floats:
        """Return a row for each time, which holds η, the rule's parameter, the drift and the M priors.

        In the limit of small rates η is 1. At a jump, `after` chooses the side.
        """
        parameter = _values(self.rule.parameter, times, after)
        if self.small_eta:
            eta = np.ones(len(times))
        elif self.eta_ratio is None:
            eta = _values(self.eta, times, after)
        else:
            eta = self.eta_ratio * parameter
        settings = np.empty((len(times), PRIORS + len(self.clusters)))
        settings[:, ETA], settings[:, PARAMETER] = eta, parameter
        settings[:, DRIFT], settings[:, PRIORS:] = _values(self.drift, times, after), self.priors(times, after)
        return settings

    @cached_property
    def fastest_rate(self) -> float:
        """Return an upper bound on the true size of a step: η times the largest |f|, or η/softness."""
        if self.eta_ratio:
            return self.eta_ratio
        eta = 1.0 if self.small_eta else max(_levels(self.eta))
        return eta / min(_levels(self.rule.parameter)) if self.rule.soft else eta * self.rule.strength

    @property
    def last_rate(self) -> float:
        """Return the true size of a step once all schedules have ended."""
        eta, parameter = self.settings(np.array([self.last_knot]))[0, :2].tolist()
        return eta / parameter if self.rule.soft else eta * self.rule.strength

    @cached_property
    def sizes(self) -> Sizes:
        """Return the two squared lengths by which a run is judged.

        Far below `fine` two prototypes have collapsed, and above `far` they have diverged. So `far` lies far beyond
        the data, the start, and the distances that large steps or a wide softness lead to.
        """
        start = summed(self.start_state, len(self.labels), len(self.clusters))
        v = self.mixture.variances.ravel().tolist()
        ell = max(cluster.ell for cluster in self.clusters)
        natural = start.lengths.tolist()
        if not self.small_eta:
            natural.append(self.fastest_rate**2 * max(v))
        if self.rule.soft:
            natural.append((max(_levels(self.rule.parameter)) * ell / min(v)) ** 2)
        # The usual start counts as fine, and a closer one as finer.
        closest = min(start.distances.tolist()) / 2e-4 or min(v)
        fine = min(max(closest, 1e-8 * min(v)), *v)
        far = max(1e6 * max(*v, ell**2), 1e3 * max(natural))
        return Sizes(fine, far)

    def course(self, end: float, begin: float = 0.0) -> Course:
        """Return the run from `begin` to `end` for the integrator."""
        stages, metric_rate = self.stages(end, begin), self.metric_rate if self.learns_relevances else 0.0
        normalised = bool(self.rule.normalised)
        return Course(stages, self.sizes, self.small_eta, self.weight_decay, metric_rate, normalised)

    def stages(self, end: float, begin: float = 0.0) -> list[Stage]:
        """Return the run from `begin` to `end` in stages, within which every setting is linear.

        A stage has a prior for each kind of example, which is that of its cluster times the chance of its labelling.
        """

        def by_kind(settings: Floats) -> Floats:
            if len(self.labellings) == 1:
                return settings
            priors = (chance * settings[:, PRIORS:] for chance, _ in self.labellings)
            return np.concatenate([settings[:, :PRIORS], *priors], axis=1)

        bounds = np.array([begin, *(time for time in self.knots if begin < time < end), end])
        first = self.settings(bounds[:-1])
        slopes = np.zeros_like(first)
        if self.knots and end > begin:
            np.subtract(self.settings(bounds[1:], after=False), first, out=slopes, where=np.isfinite(first))
            slopes /= np.maximum(np.diff(bounds), 1e-100)[:, None]
        return list(map(Stage, bounds[:-1].tolist(), bounds[1:].tolist(), by_kind(first), by_kind(slopes)))

    def under(self, rule: Rule) -> Self:
        """Return a quick, unchecked copy whose drawn rule has other heights. All that has been cached stays."""
        other = self.model_copy(update={"rule": rule})
        vars(other).update(vars(self) | {"rule": rule})
        return other

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as a dict. Where a rule may be a function, the function stays attached to its name."""
        fields = super().to_dict()
        if not self.needs_theory:
            fields["rule"] = self.rule.to_dict()
            if self.sweep:
                fields["sweep"] = [axis.to_dict() for axis in self.sweep]
        return fields

    def brief(self) -> dict[str, Any]:
        """Return the scenario without its defaults. A given start keeps its asymmetry, whose default then differs."""
        fields = super().brief()
        if self.init.R is not None or self.init.Q is not None:
            fields["init"]["asymmetry"] = self.init.asymmetry
        return fields

    def filled(self) -> dict[str, Any]:
        fields = super().filled()
        if not self.sweep:
            R, Q = self.plain_start
            fields["init"] = {"R": R.tolist(), "Q": Q.tolist(), "asymmetry": self.init.asymmetry}
        return fields


ALTERING = {key: parameter for key, parameter in parameters_of(Learner).items() if parameter.alters_data}
"""The parameters that alter the data, by key."""


def refuse_alterations(fields: Mapping[str, Any]) -> None:
    """Refuse the keys that alter the data, for a task on a stored set."""
    for key in fields.keys() & ALTERING:
        raise invalid("must be left out: this task is for a stored set of examples from the plain clusters", key)
