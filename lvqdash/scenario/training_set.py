"""The tasks `training_set` and `batch`: two prototypes on a stored set of examples, in theory and trained."""

import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field, SerializeAsAny

from lvqdash.rules import RULES, Rule
from lvqdash.rules.costs import PairCost
from lvqdash.scenario.common import Scenario, Task
from lvqdash.scenario.equilibrium import MOST_ALPHAS, MOST_TRAINED
from lvqdash.scenario.learner import refuse_alterations
from lvqdash.scenario.simulation import DIMENSION, RUNS, SEED, STORED_SET, check_storage
from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.parameters import Parameter, Schedule
from lvqdash.schema.values import counted, is_unlimited
from lvqdash.theory.training_set.equations import SetProblem

if TYPE_CHECKING:
    from lvqdash.tasks.batch import BatchResult  # noqa: F401
    from lvqdash.tasks.training_set import TrainingSetResult  # noqa: F401

MOST_RUNS = 100
_MOST_DIMENSIONS = 2000
SIZE = replace(
    STORED_SET, name="Training set", symbol="α", help="The number of stored examples P, in units of the dimension N.",
    limits=(1e-3, 1e8), zero=False,
)  # fmt: skip
PENALTY = Parameter(
    "Weight decay", "κ", "A cost for long prototypes, which keeps them from fitting the noise of the stored examples.",
    limits=(0, 1000), slider=(1e-5, 1), zero=True,
)  # fmt: skip
COLDNESS = Parameter(
    "Inverse temperature", "β", "How little training shakes the prototypes. At ∞ they are trained to the minimum.",
    limits=(1e-5, 1e4), slider=(0.02, 20), unlimited=True,
)  # fmt: skip
LEAST_PENALTY = 1e-9
Size = Annotated[float, SIZE]


def _covered(word: str, *supervised: bool) -> str:
    """Return the titles of the rules that have this theory, as in "A, B or C" for the `word` "or".

    A rule is listed if its trait `supervised` has one of the given values.
    """
    kinds = (kind for kind in RULES.values() if kind.has_pair_cost() and kind.supervised in supervised)
    *some, last = (kind.titles[0] for kind in kinds)
    return f"{', '.join(some)} {word} {last}"


class OnStoredSet(Scenario):
    """The keys of the tasks in which two prototypes are trained to the end on P stored examples.

    They minimise E = ⟨e⟩ + (κ/2)(Q₁₁ + Q₂₂), where ⟨e⟩ is the rule's mean cost. At a finite β they follow exp(−βPE)
    instead.
    """

    rule: SerializeAsAny[Rule] = Field(
        description=f"The rule whose cost is minimised: {_covered('or', True, False)}. See help(lvqdash.Rule)."
    )
    weight_decay: Annotated[float, PENALTY] = 0.0
    beta: Annotated[float | None, COLDNESS] = Field(default=None, description="None stands for ∞.")
    alphas: Annotated[tuple[Size, ...], counted(1, MOST_ALPHAS)]

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        for key in fields:
            if key in ("eta", "eta_ratio", "alpha_max", "times"):
                raise invalid("plays no part here, as training goes on to its end; leave it out", key)
        refuse_alterations(fields)
        if "beta" in fields and is_unlimited(fields["beta"]):
            del fields["beta"]
        return super()._prepare(fields)

    def _check(self) -> None:
        self.refuse_features("the theory of a stored set")
        rule = self.rule
        K = len(self.labels)
        if isinstance(rule.parameter, Schedule):
            raise invalid(
                "must be a number, not a schedule: the end of training has no time", f"rule.{rule.parameter_key}"
            )
        for index, cluster in enumerate(self.clusters):
            if isinstance(cluster.p, Schedule):
                raise invalid("must be a number, not a schedule: the set is stored once", f"clusters.{index}.p")
        if rule.pair_cost(rule.parameter or 0.0) is None:
            if rule.normalised:
                raise invalid("has no theory on a stored set; switch it off", "rule.normalised")
            raise ScenarioError(
                f"{rule.title} has no theory on a stored set; choose {_covered('or', True, False)}", "rule"
            )
        if rule.supervised and len(self.classes) != 2:
            problem = f"on a stored set, {rule.title} has a theory for two classes, not {len(self.classes)}"
            raise ScenarioError(f"{problem}; give the clusters two labels", "clusters")
        if K != 2:
            key = "prototypes" if self.prototypes else "K"
            raise ScenarioError(f"the theory of a stored set is for two prototypes, not {K}; set K to 2", key)
        if rule.supervised:
            self._check_supervised()
        elif len(self.clusters) != 2:
            change = "add one" if len(self.clusters) < 2 else "remove the others"
            problem = f"on a stored set, {rule.title} has a theory for two clusters, not {len(self.clusters)}; {change}"
            raise ScenarioError(problem, "clusters")

    def _check_supervised(self) -> None:
        title = self.rule.title
        if set(self.labels) != set(self.classes):
            raise invalid("must have one for each class: {} and {}".format(*self.classes), "prototypes")
        if self.weight_decay < LEAST_PENALTY:
            why = "without it the prototypes can grow for ever"
            raise invalid(f"must be above 0 for {title}, as {why}; try 0.01, or at least 1e-9", "weight_decay")
        if self.beta is not None:
            raise invalid(
                f"is for {_covered('and', False)}; leave it out, as {title} is trained to the minimum", "beta"
            )

    @property
    def loss(self) -> str:
        return "error" if self.rule.supervised else "quantisation_error"

    @property
    def bounds(self) -> tuple[float, float]:
        """Return the least and the largest of the `alphas`."""
        return min(self.alphas), max(self.alphas)

    @cached_property
    def cost(self) -> PairCost:
        """Return the cost of an example under the rule."""
        parameter = self.rule.parameter
        cost = self.rule.pair_cost(parameter if isinstance(parameter, float) else 0.0)
        assert cost
        return cost

    @cached_property
    def setting(self) -> SetProblem:
        """Return the problem in the form that the theory's kernels take."""
        signs = np.array([1.0 if label == self.labels[0] else -1.0 for label in self.cluster_labels])
        return SetProblem(
            np.ascontiguousarray(self.mixture.centres), self.priors(np.zeros(1))[0], self.mixture.v, signs,
            int(self.cost.shape), self.cost.sharpness, self.weight_decay, self.beta or math.inf,
        )  # fmt: skip


class TrainingSet(OnStoredSet, Task["TrainingSetResult"]):
    """The theory, for N → ∞, of two prototypes that are trained to the end on P stored examples.

    At each size α = P/N it gives the cost on the stored examples and on new ones, and so shows overfitting. The
    prototypes minimise the rule's mean cost plus (κ/2)(Q₁₁ + Q₂₂), where κ is the `weight_decay`. A supervised rule
    needs two classes, a κ above 0, and no `beta`; the others need two clusters. `lvqdash.run` returns a
    `TrainingSetResult`:

        rule = Rule(name="rslvq", v_soft=1)
        TrainingSet(clusters=[Cluster(p=0.7), Cluster(p=0.3)], rule=rule, weight_decay=0.01, alphas=[1, 3, 10])

    A sweep can measure the `error` at the last α, or the `phases`, or any number of the result, by its name.
    """

    task: str = "training_set"

    measures = ("error", "phases")


class Batch(OnStoredSet, Task["BatchResult"]):
    """The training that `TrainingSet` describes, carried out in N dimensions on `runs` stored sets of each size.

    It takes the same rules and clusters. N is at most 2,000, and `runs` at most 100. `lvqdash.run` returns a
    `BatchResult`:

        Batch(clusters=[Cluster(p=0.7), Cluster(p=0.3)], rule="vq", alphas=[1, 3], N=50)

    A sweep can measure the `error` at the last α, or any number of the result, by its name.
    """

    task: str = "batch"
    alphas: Annotated[tuple[Size, ...], counted(1, MOST_TRAINED)]
    N: Annotated[int, DIMENSION] = 100
    runs: Annotated[int, RUNS] = 5
    seed: Annotated[int, SEED] = 0

    measures = ("error",)

    def _check(self) -> None:
        least = len(self.clusters) + 2
        if not least <= self.N <= _MOST_DIMENSIONS:
            raise invalid(f"must be from {least} to {_MOST_DIMENSIONS:,} for training on stored sets", "N")
        if self.runs > MOST_RUNS:
            raise invalid(f"may be at most {MOST_RUNS} for each size of the set", "runs")
        check_storage(max(self.sizes), self.N, "", "lower N or the largest training set")

    @property
    def sizes(self) -> list[int]:
        """Return the number of examples P for each α."""
        return [max(round(alpha * self.N), 1) for alpha in self.alphas]
