"""The numbers that a step can ask for. Each is read from a result of the step's page."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from lvqdash.figures.text import subscript
from lvqdash.scenario.asymptotics import Asymptotics
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.training_set import TrainingSet
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import choose
from lvqdash.tasks.result import Measure
from lvqdash.web.framework.context import Plots


class QuantitySource(NamedTuple):
    """A state of a page."""

    scenario: Scenario
    plots: Callable[[], Plots]
    result: Callable[..., Any]


class AskedQuantity(NamedTuple):
    symbol: str
    read: Callable[[QuantitySource], float | None]
    """None where there is no such number, or not yet."""


def _at_the_end(name: str, *index: int) -> Callable[[QuantitySource], float | None]:
    def read(source: QuantitySource) -> float | None:
        run = source.result(source.scenario)
        series = getattr(run, name)
        return None if series is None or run.stopped_at is not None else series[-1][index]

    return read


def _angle(source: QuantitySource) -> float | None:
    return None if (radians := _at_the_end("angle")(source)) is None else math.degrees(radians)


def _measured(name: str, task: type[Scenario] | None = None) -> Callable[[QuantitySource], float | None]:
    def read(source: QuantitySource) -> float | None:
        scenario = source.scenario.as_task(task) if task else source.scenario
        measure = Measure(name, scenario.loss)
        return source.result(scenario, measure.details).reading(measure).values[0]

    return read


def _critical(name: str) -> Callable[[QuantitySource], float | None]:
    return lambda source: getattr(source.result(source.scenario.as_task(Asymptotics)), name)


def _best(source: QuantitySource) -> float | None:
    plot = source.plots().get("sweep")
    if plot is None or len((swept := plot().scenario).sweep or ()) != 1:
        return None
    result = source.result(swept)
    points = zip(result.values[:, -1], result.axes[0].values, strict=True)
    found = [(value, at) for value, at in points if math.isfinite(value) and isinstance(at, (int, float))]
    return min(found)[1] if found else None


def _on_training_set(name: str) -> Callable[[QuantitySource], float | None]:
    """At the size that is chosen."""

    def read(source: QuantitySource) -> float | None:
        plot = source.plots().get("costs")
        if plot is None or not isinstance(scenario := plot().scenario, TrainingSet):
            return None
        return None if (series := getattr(source.result(scenario), name)) is None else series[-1]

    return read


def _on_table(name: str) -> Callable[[QuantitySource], float | None]:
    def read(source: QuantitySource) -> float | None:
        plot = source.plots().get("curve")
        if plot is None or not isinstance(scenario := plot().scenario, Data):
            return None
        result = source.result(scenario)
        return getattr(result, name)[-1] if len(result.times) and result.stopped_at is None else None

    return read


def _minima(source: QuantitySource) -> list[Any]:
    return source.result(source.scenario).minima[0]


def _of_lowest(name: str) -> Callable[[QuantitySource], float | None]:
    return lambda source: next((state[name] for state in _minima(source)), None)


def _of_first(name: str, *kinds: str) -> Callable[[QuantitySource], float | None]:
    def read(source: QuantitySource) -> float | None:
        transitions = source.result(source.plots()["branches"]().scenario).transitions
        return next((transition.get(name) for transition in transitions if transition.kind in kinds), None)

    return read


_OF_A_RUN = {
    "error": AskedQuantity("ε", _at_the_end("error")),
    "quantisation_error": AskedQuantity("E", _at_the_end("quantisation_error")),
    "best_linear_error": AskedQuantity("the best linear error", _at_the_end("best_linear_error")),
    "least_error": AskedQuantity("the least possible error", _at_the_end("least_error")),
    "delta_q": AskedQuantity("Δq", _at_the_end("delta_q")),
    "angle": AskedQuantity("φ in degrees", _angle),
    "plateau_length": AskedQuantity("the plateau's length", _measured("plateau_length")),
    "early_stopping": AskedQuantity("the least error", _measured("early_stopping")),
    "limit": AskedQuantity("the error's limit", _measured("limit", Asymptotics)),
    "critical_delta": AskedQuantity("δ_c", _critical("critical_delta")),
    "critical_eta": AskedQuantity("η_c", _critical("critical_eta")),
    "best": AskedQuantity("the best value", _best),
    "test_error": AskedQuantity("the test error", _on_training_set("error")),
    "train_error": AskedQuantity("the training error", _on_training_set("train_error")),
    "held_out_error": AskedQuantity("the held-out error", _on_table("test_error")),
    "training_rows_error": AskedQuantity("the error on the training rows", _on_table("train_error")),
    "e_test": AskedQuantity("the test cost", _on_training_set("e_test")),
    "e_train": AskedQuantity("the training cost", _on_training_set("e_train")),
    "match": AskedQuantity("the axis match", _on_training_set("match")),
}
_OF_AN_EQUILIBRIUM = {
    "quantisation_error": AskedQuantity("E", _of_lowest("quantisation_error")),
    "specialisation": AskedQuantity("Δ", _of_lowest("specialisation")),
    "minima": AskedQuantity("the number of minima", lambda source: len(_minima(source))),
    "alpha_c": AskedQuantity("α̃_c", _of_first("alpha_c", "continuous", "first_order")),
    "alpha_s": AskedQuantity("α̃_s", _of_first("alpha_s", "first_order")),
    "alpha_d": AskedQuantity("α̃_d", _of_first("alpha_d", "first_order")),
    "appears": AskedQuantity("the α̃ of the first minimum", _of_first("alpha_c", "appears")),
}


def quantity_named(name: str, scenario: Scenario) -> AskedQuantity:
    """Raises a `ScenarioError` if a scenario of this kind has none."""
    if not isinstance(scenario, Dynamics):
        return _OF_AN_EQUILIBRIUM[choose(name, _OF_AN_EQUILIBRIUM)]
    if not (entry := re.fullmatch(r"([RQ])_(\d+)_(\d+)", name.upper())):
        return _OF_A_RUN[choose(name, _OF_A_RUN)]
    matrix, index, K = entry[1], (int(entry[2]) - 1, int(entry[3]) - 1), len(scenario.labels)
    columns = K if matrix == "Q" else len(scenario.clusters)
    if not (0 <= index[0] < K and 0 <= index[1] < columns):
        raise ScenarioError(f"{matrix} has the entries {matrix}_1_1 to {matrix}_{K}_{columns}, and no {name}")
    return AskedQuantity(matrix + subscript(*index), _at_the_end(matrix, *index))
