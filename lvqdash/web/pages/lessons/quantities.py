"""The numbers that a step can ask for. Each is read from a result of the step's page.

A name is one that is defined here, or that of any number of a result, as a sweep measures it. It is looked for in the
step's own scenario, and then in the others that its page draws. A task's name before it, as in `simulation.error`,
chooses among those.
"""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from lvqdash.figures.plot import USUAL_DETAILS
from lvqdash.figures.quantities import LEAST, Wording, wording_of
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Asymptotics, Dynamics
from lvqdash.schema.errors import ScenarioError, quoted
from lvqdash.schema.values import choose
from lvqdash.tasks.columns import Offer, finite, not_offered
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.measuring import blank_result
from lvqdash.tasks.result import Measure
from lvqdash.web.framework.context import Context, Plots


class QuantityValue(NamedTuple):
    """The value of a quantity that a question asks about."""

    wording: Wording
    number: float | None
    """It is None if there is no such number, or while its work is not `complete`."""
    complete: bool


class _Defined(NamedTuple):
    """A quantity that is no column of a result under its own name."""

    wording: Wording | None
    """None stands for the words of the column of the same name."""
    read: Callable[["QuantitySource"], float | None]


@dataclass
class QuantitySource:
    """The state of a page from which a quantity is read, with its `scenario` and its `plots`."""

    scenario: Scenario
    plots: Callable[[], Plots]
    context: Context
    complete: bool = True
    """It is true as long as every result that has been asked for is complete."""

    def result(self, scenario: Scenario, details: tuple[str, ...] = USUAL_DETAILS) -> Any:
        """Return a scenario's result as far as it has come, and note if it is incomplete."""
        result = self.context.result(scenario, details)
        self.complete = self.complete and result.complete
        return result

    def scenario_of(self, plot: str) -> Scenario | None:
        """Return the scenario that the plot with this name draws, or None if this state has no such plot."""
        stated = self.plots().get(plot)
        drawn = stated() if stated else None
        return drawn.scenario if drawn and not drawn.refusal else None

    @property
    def theory(self) -> Dynamics | None:
        """Return the learner's theory. On the playground it is that of the fitted model, if there is one."""
        scenario = self.scenario_of("R") if isinstance(self.scenario, Data) else self.scenario
        return scenario if isinstance(scenario, Dynamics) else None

    def _drawn(self) -> Iterator[Scenario | None]:
        """Yield the step's own scenario, and then whatever else its page draws, without the pins."""
        if isinstance(self.scenario, Data):
            yield self.scenario_of("curve")
            yield self.theory
            return
        yield self.scenario
        for plot in (stated() for stated in self.plots().values()):
            if not plot.refusal:
                yield plot.scenario
                yield from (beside for role, beside in plot.beside.items() if not role.startswith("pin"))

    def _scenarios(self, task: str) -> Iterator[Scenario]:
        """Yield the first scenario of each task that is drawn, or of this `task` alone. Every theory has a long run."""
        if task in ("dynamics", "asymptotics"):
            if theory := self.theory:
                yield theory if task == "dynamics" else theory.as_task(Asymptotics)
            return
        seen = set()
        for scenario in self._drawn():
            if scenario and not scenario.sweep and scenario.task not in seen and task in ("", scenario.task):
                seen.add(scenario.task)
                yield scenario

    def _offers(self, task: str) -> Iterator[tuple[Scenario, Offer]]:
        """Yield those scenarios with the names of their numbers. One that cannot tell them yet must be named."""
        for scenario in self._scenarios(task):
            with suppress(ScenarioError):
                offer = blank_result(scenario, self.context.runner.table).offer()
                if offer.is_whole or task:
                    yield scenario, offer

    def column(self, name: str) -> QuantityValue:
        """Return the number of a result with this name, which may begin with a task's. An angle is in degrees."""
        task, _, column = name.rpartition(".")
        having = self._scenarios(task) if task else (each for each, offer in self._offers("") if offer.may_have(column))
        if (scenario := next(having, None)) is None:
            return QuantityValue(wording_of(column, self.scenario), None, self.complete)
        details = () if isinstance(scenario, Data) else Measure(column, scenario.loss).details
        result = self.result(scenario, tuple(dict.fromkeys(USUAL_DETAILS + details)))
        number, wording = result.number(column) if self.complete else None, wording_of(column, scenario, result)
        if column == "angle":
            number, wording = number and math.degrees(number), wording._replace(symbol="φ in degrees")
        return QuantityValue(wording, number, self.complete)

    @property
    def _defined(self) -> dict[str, _Defined]:
        if isinstance(self.scenario, Data):
            return _ON_POINTS
        return _OF_A_RUN if isinstance(self.scenario, Dynamics) else _OF_AN_EQUILIBRIUM

    def _spelt(self, name: str) -> str:
        """Return a name as it is written here. Some may be typed in any letter case."""
        if re.fullmatch(r"[rq](_\d+){2}", name, re.IGNORECASE):
            return name.upper()
        with suppress(ScenarioError):
            return choose(name, self._defined)
        return name.lower() if name.lower().startswith("class_error") else name

    def value(self, name: str) -> QuantityValue:
        """Return the value of the quantity with this name. It has no number if this state has no such quantity."""
        name = self._spelt(name)
        if defined := self._defined.get(name):
            wording, number = defined.wording, defined.read(self)
        else:
            wording, number, _ = self.column(name)
        number = finite(number) if self.complete else None
        number = None if number is None else number + 0.0  # −0 becomes 0
        return QuantityValue(wording or wording_of(name, self.scenario), number, self.complete)

    def check(self, name: str) -> None:
        """Raise `ScenarioError`, with the nearest names, if this state cannot have a quantity of this name."""
        name = self._spelt(name)
        if name in self._defined:
            return
        task, _, column = name.rpartition(".")
        offers = []
        for scenario, offer in self._offers(task):
            if offer.may_have(column) and column not in offer.numbers:
                # Only work can tell, and it may be quick.
                result = self.context.result(scenario)
                offer = result.offer() if result.complete else offer
            if offer.may_have(column):
                return
            offers.append(offer)
        if isinstance(self.scenario, Data) and not offers:
            # The points are still to be painted.
            offers = [Offer(undecided=[*DataResult.reported, "R", "Q"])]
            if offers[0].may_have(column):
                return
        if not offers:
            tasks = ", ".join(scenario.task for scenario in self._scenarios(""))
            raise ScenarioError(f"this step draws no task {quoted(task)}; it draws: {tasks}")
        raise not_offered(column, offers, () if task else self._defined)


def _column(name: str, wording: Wording | None = None) -> _Defined:
    """Return the quantity that is read as the column with this name."""
    return _Defined(wording, lambda source: source.column(name).number)


def _measured(source: QuantitySource, name: str) -> float | None:
    """Return a measure of the theory as a sweep would read it."""
    if (theory := source.theory) is None:
        return None
    measure = Measure(name, theory.loss)
    scenario = theory.as_task(Asymptotics) if name == "limit" else theory
    return source.result(scenario, measure.details).reading(measure).values[0]


def _best(source: QuantitySource) -> float | None:
    """Return the value of the swept parameter at which the measure is best, if the sweep has one axis.

    For each of the task's own measures, that is where it is least.
    """
    swept = source.scenario_of("sweep")
    if swept is None or len(swept.sweep or ()) != 1:
        return None
    best = LEAST if swept.measure in swept.measures else wording_of(str(swept.measure), swept).best
    if not best:
        return None
    result = source.result(swept)
    points = zip(result.values[:, -1] * (1 if best == LEAST else -1), result.axes[0].values, strict=True)
    found = [(value, at) for value, at in points if math.isfinite(value) and isinstance(at, (int, float))]
    return min(found)[1] if found else None


def _dead(source: QuantitySource) -> float | None:
    """Return the number of dead prototypes at the end of the first run on a table."""
    scenario = source.scenario_of("curve")
    dead = source.result(scenario).dead if isinstance(scenario, Data) else None
    return None if dead is None else len(dead)


def _transition(wording: Wording, name: str, *kinds: str) -> _Defined:
    """Return the quantity that is a number of the first phase transition of one of these `kinds`."""

    def read(source: QuantitySource) -> float | None:
        transitions = source.result(source.plots()["branches"]().scenario).transitions
        return next((transition.get(name) for transition in transitions if transition.kind in kinds), None)

    return _Defined(wording, read)


_OF_THE_THEORY = (
    "error", "quantisation_error", "best_linear_error", "least_error", "delta_q", "auc", "plateau_length",
)  # fmt: skip
_OF_A_RUN = {
    **{name: _column(f"dynamics.{name}") for name in _OF_THE_THEORY},
    "angle": _column("dynamics.angle", Wording("angle", "φ in degrees")),
    "early_stopping": _Defined(Wording("least error"), lambda source: _measured(source, "early_stopping")),
    "limit": _Defined(Wording("error's limit"), lambda source: _measured(source, "limit")),
    **{name: _column(f"asymptotics.{name}") for name in ("critical_delta", "critical_eta")},
    "best": _Defined(Wording("best value"), _best),
    "test_error": _column("training_set.error", Wording("test error", is_share=True)),
    **{name: _column(name) for name in ("train_error", "e_test", "e_train", "match")},
    "held_out_error": _column("data.test_error", Wording("held-out error", is_share=True)),
    "training_rows_error": _column("data.train_error", Wording("error on the training rows", is_share=True)),
}
"""The names that every step with a learner knows, even where they have no value."""
_ON_POINTS = _OF_A_RUN | {
    **{name: _column(f"data.{name}") for name in ("test_error", "distortion", "k_means_distortion", "auc")},
    "dead": _Defined(Wording("number of dead prototypes"), _dead),
}
_OF_AN_EQUILIBRIUM = {
    **{name: _column(f"equilibrium.{name}") for name in ("quantisation_error", "specialisation")},
    "minima": _Defined(Wording("number of valleys"), lambda source: len(source.result(source.scenario).minima[0])),
    "alpha_c": _transition(Wording("transition", "α̃_c"), "alpha_c", "continuous", "first_order"),
    "alpha_s": _transition(Wording("spinodal", "α̃_s"), "alpha_s", "first_order"),
    "alpha_d": _transition(Wording("spinodal", "α̃_d"), "alpha_d", "first_order"),
    "appears": _transition(Wording("α̃ of the first valley"), "alpha_c", "appears"),
}
