"""The settings that the study "Training set" keeps in the link, and the scenarios that follow from them."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import SerializeAsAny

from lvqdash.prices.limit import affordable
from lvqdash.rules import Rule
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.fields import rounded
from lvqdash.scenario.edits.priors import replacing_priors, starting_priors
from lvqdash.scenario.equilibrium import Branches
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.learner import RATE
from lvqdash.scenario.simulation import DIMENSION, RUNS, SEED, Simulation
from lvqdash.scenario.training_set import COLDNESS, PENALTY, SIZE, Batch, OnStoredSet, TrainingSet
from lvqdash.schema.errors import Range, ScenarioError
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Schedule
from lvqdash.schema.values import is_unlimited, number, one_of
from lvqdash.web.pages.spacing import log_spaced, short
from lvqdash.web.panels.simulation import PAGE_SECONDS

SECOND_PLOTS = {True: {"decay": "Decay", "costs": "Costs"}, False: {"match": "Axis", "phases": "Phases"}}
"""The choices of the second plot, by whether the rule is supervised."""
_USUAL_DECAY = 0.01
_LONG_ENOUGH = 300.0
"""A training time in which a simulation overfits."""
_MEASURED_TIMES, _MEASURED_TIMES_IN_GROUPS = 200, 80
"""Each group of features adds to the numbers that are held of each time, so groups are measured less often."""
_POINTS, _TRAINED, _DECAYS, _TEMPERATURES, _ALONG_A_ROW = 60, 8, 26, 49, 13
"""The numbers of sizes on the curve, of trained sizes, of decays, of temperatures, and of sizes at each temperature."""


class SetView(Model):
    """The settings of the study "Training set". A size is counted in stored examples per dimension."""

    alpha: Annotated[float, SIZE] = 3.0
    """The size that the headline is about. The plots show the sizes from `low` to `high`."""
    low: Annotated[float, SIZE] = 0.2
    high: Annotated[float, SIZE] = 100.0
    weight_decay: Annotated[float | None, PENALTY] = None
    """Until it is set, a supervised rule has a usual decay and the others have none."""
    beta: Annotated[float | None, COLDNESS] = None
    """The inverse temperature. None stands for the temperature 0."""
    second: Annotated[str, one_of(*SECOND_PLOTS[True], *SECOND_PLOTS[False])] | None = None
    hot: bool = False
    annealed: bool = False
    simulate: bool = False
    N: Annotated[int, DIMENSION] = 100
    runs: Annotated[int, RUNS] = 5
    seed: Annotated[int, SEED] = 0
    rule_aside: SerializeAsAny[Rule] | None = None
    """The user's rule, while one that has a theory stands in for it."""

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in fields.items() if key != "beta" or not is_unlimited(value)}

    def _check(self) -> None:
        if self.high < 1.1 * self.low:
            problem = "the range must end a tenth or more above where it begins"
            raise ScenarioError([f"{problem}, and not run", Range(self.low, self.high)], "high")


def clicked(place: object) -> Fields:
    """Return the view's changes for a point of the phase diagram, which is given as α and the temperature."""
    alpha, _, temperature = str(place).partition(" ")
    heat = number(temperature, 0, 1e12)
    return {"set.alpha": short(number(alpha, *SIZE.limits), 3), "set.beta": short(1 / heat, 3) if heat else None}


def view_of(scenario: OnStoredSet) -> Fields | None:
    """Return the view in which the study shows a scenario, or None if it cannot."""
    low, high = scenario.bounds
    given = scenario.to_dict()
    view: Fields = {key: given[key] for key in ("weight_decay", "beta", "N", "runs", "seed") if key in given}
    view |= {"alpha": scenario.alphas[-1], "simulate": isinstance(scenario, Batch)}
    if high >= 1.1 * low:
        view |= {"low": low, "high": high}
    if not scenario.sweep:
        return view
    swept = [axis.key for axis in scenario.sweep], scenario.measure or "error", scenario.rule.supervised
    if swept == (["beta"], "phases", False):
        return view | {"second": "phases", "alpha": None, "beta": None}
    return view | {"weight_decay": None} if swept == (["weight_decay"], "error", True) else None


def with_first_priors(learner: Dynamics) -> Dynamics:
    """Return the learner with priors that keep their first values."""
    if not any(isinstance(cluster.p, Schedule) for cluster in learner.clusters):
        return learner
    clusters = learner.to_dict()["clusters"]
    return learner.as_task(Dynamics, {"clusters": replacing_priors(clusters, starting_priors(clusters))})


class SetScenarios:
    """This states the study's scenarios. Each method raises `ScenarioError` if the settings do not allow its own.

    The theory takes only the learner's clusters, its prototypes and its rule. Priors keep their first values.
    """

    def __init__(self, learner: Dynamics, view: SetView) -> None:
        self.learner, self.view = with_first_priors(learner), view
        self.supervised = learner.rule.supervised
        self.bounds = min(view.low, view.alpha), max(view.high, view.alpha)
        usual_decay = _USUAL_DECAY if self.supervised else 0.0
        self.decay = usual_decay if view.weight_decay is None else view.weight_decay
        self.beta = None if self.supervised else view.beta

    def _with(self, **changes: Any) -> TrainingSet:
        return self.learner.as_task(TrainingSet, {"weight_decay": self.decay, "beta": self.beta} | changes)

    @cached_property
    def curve(self) -> TrainingSet:
        """Return the theory over the range of sizes. The size that is chosen comes last."""
        others = [each for each in log_spaced(*self.bounds, _POINTS) if each != self.view.alpha]
        return self._with(alphas=[*others, self.view.alpha])

    @cached_property
    def has_theory(self) -> bool:
        """Return whether the theory covers these settings."""
        try:
            return bool(self.curve)
        except ScenarioError:
            return False

    @property
    def _runs(self) -> Fields:
        return {"N": self.view.N, "runs": self.view.runs, "seed": self.view.seed}

    def _trained(self, alphas: list[float]) -> Batch:
        return affordable(self.curve.as_task(Batch, self._runs | {"alphas": alphas}), PAGE_SECONDS)

    def trained_across(self) -> Batch:
        """Return the simulation at a few sizes across the range.

        It leaves out the chosen size, so that moving that slider does not begin it anew.
        """
        return self._trained(log_spaced(self.view.low, self.view.high, 2 * _TRAINED + 1)[1::2])

    def trained_at_size(self) -> Batch:
        """Return the simulation at the chosen size."""
        return self._trained([self.view.alpha])

    @cached_property
    def on_line(self) -> Dynamics:
        """Return the learner that takes one example at a time, for long enough to overfit a stored set.

        Its weight decay γ = ηκ has the effect of κ.
        """
        learner = self.learner
        changes: Fields = {"alpha_max": max(learner.end, _LONG_ENOUGH), **dict.fromkeys(learner.alterations, 0)}
        if learner.small_eta:
            changes["eta"] = RATE.default
        learner = learner.as_task(Dynamics, changes)
        if learner.rule.has_pair_cost() and isinstance(learner.eta, float):
            return learner.as_task(Dynamics, {"weight_decay": min(rounded(learner.eta * self.decay), 1000)})
        return learner

    def trained_on_line(self) -> Simulation:
        """Return the simulation of that learner on a set of the chosen size, which needs no theory."""
        points = _MEASURED_TIMES if self.learner.mixture.is_round else _MEASURED_TIMES_IN_GROUPS
        changes = self._runs | {"training_set": self.view.alpha, "points": points}
        return affordable(self.on_line.as_task(Simulation, changes), PAGE_SECONDS)

    def simpler(self, annealed: bool) -> Branches:
        """Return the hot limit or the annealed approximation, over the same range in α̃ = βα."""
        if self.beta is None or self.decay:
            raise ScenarioError("they need a finite β, and no weight decay")
        alphas = [short(min(max(self.beta * end, 0.05), 1e5)) for end in self.bounds]
        if alphas[1] < 1.1 * alphas[0]:
            raise ScenarioError("they have no state in this range")
        changes = {"alphas": alphas, "beta": self.beta if annealed else 0.0, "lambda": self.curve.rule.parameter}
        return self.curve.as_task(Branches, changes)

    def by_decay(self) -> TrainingSet:
        """Return the sweep of the weight decay at the chosen size.

        The slider's own value is left out, so that moving it does not begin the sweep anew.
        """
        low, high = min(PENALTY.slider[0], self.decay), max(PENALTY.slider[1], self.decay)
        axis = {"key": "weight_decay", "low": low, "high": high, "count": _DECAYS, "spacing": "log"}
        return self._with(weight_decay=high, alphas=[self.view.alpha], sweep=[axis], measure="error")

    def by_temperature(self) -> TrainingSet:
        """Return the sweep of the phase diagram, which likewise leaves out the chosen β.

        Its rows come from coarse to fine, up to a temperature that doubles until it holds the chosen one.
        """
        top = short(8 * float(self.curve.setting.p @ self.curve.mixture.v), 1)
        top *= 2 ** max(math.ceil(math.log2(1 / (top * (self.beta or 1e9)) / 1.001)), 0)
        last = _TEMPERATURES - 1
        rows = sorted(range(_TEMPERATURES), key=lambda row: -math.gcd(row, last))
        betas = [float(np.clip(short(last / (row * top)), *COLDNESS.limits)) if row else None for row in rows]
        axis = {"key": "beta", "values": list(dict.fromkeys(betas))}
        return self._with(beta=None, alphas=log_spaced(*self.bounds, _ALONG_A_ROW), sweep=[axis], measure="phases")


SLIDERS = {"weight_decay": PENALTY, "beta": COLDNESS}
SIMULATION_SLIDERS = {"N": replace(DIMENSION, slider=(20, 400)), "runs": replace(RUNS, slider=(1, 30)), "seed": SEED}
