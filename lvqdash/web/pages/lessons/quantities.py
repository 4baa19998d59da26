"""The numbers that a step can ask for. Each is read from a result of the step's page."""

import math
import re
from collections.abc import Callable, Sized
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from lvqdash.figures.plot import USUAL_DETAILS
from lvqdash.figures.text import subscript
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Asymptotics, Dynamics
from lvqdash.scenario.training_set import TrainingSet
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import choose
from lvqdash.tables.dataset import MOST_CLASSES
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.result import Measure
from lvqdash.web.framework.context import Context, Plots


class QuantityValue(NamedTuple):
    """The value of a quantity that a question asks about."""

    symbol: str
    number: float | None
    """It is None if there is no such number, or while its work is not `complete`."""
    complete: bool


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
        return stated().scenario if stated else None

    def value(self, name: str) -> QuantityValue:
        """Return the value of the quantity with this name. On the playground, the theory's are of the fitted model."""
        symbol, read, *arguments = quantity_named(name, self.scenario)
        if isinstance(self.scenario, Data) and read not in (_on_table, _of_first_run, _class_error):
            model = self.scenario_of("R")
            return replace(self, scenario=model).value(name) if model else QuantityValue(symbol, None, True)
        number = read(self, *arguments)
        if self.complete and number is not None and math.isfinite(number):
            return QuantityValue(symbol, float(number) + 0.0, self.complete)  # −0 becomes 0
        return QuantityValue(symbol, None, self.complete)


def _at_the_end(source: QuantitySource, name: str, *index: int) -> float | None:
    """Return the last value of a run's series, or its entry at `index`. A run that stopped early has none."""
    run = source.result(source.scenario)
    series = getattr(run, name)
    return None if series is None or run.stopped_at is not None else series[-1][index]


def _angle(source: QuantitySource) -> float | None:
    radians = _at_the_end(source, "angle")
    return None if radians is None else math.degrees(radians)


def _area(source: QuantitySource) -> float | None:
    """Return the area under the ROC curve at the end. A run that stopped early has none."""
    run = source.result(source.scenario, ("roc",))
    return run.auc if run.stopped_at is None else None


def _measured(source: QuantitySource, name: str, task: type[Scenario] | None = None) -> float | None:
    """Return the measure with this name as a sweep would read it, from the run or from another `task` on it."""
    scenario = source.scenario.as_task(task) if task else source.scenario
    measure = Measure(name, scenario.loss)
    return source.result(scenario, measure.details).reading(measure).values[0]


def _critical(source: QuantitySource, name: str) -> float | None:
    return getattr(source.result(source.scenario.as_task(Asymptotics)), name)


def _best(source: QuantitySource) -> float | None:
    """Return the value of the swept parameter at which the measure is least, if the sweep has one axis."""
    swept = source.scenario_of("sweep")
    if swept is None or len(swept.sweep or ()) != 1:
        return None
    result = source.result(swept)
    points = zip(result.values[:, -1], result.axes[0].values, strict=True)
    found = [(value, at) for value, at in points if math.isfinite(value) and isinstance(at, (int, float))]
    return min(found)[1] if found else None


def _on_training_set(source: QuantitySource, name: str) -> float | None:
    """Return the value of a series for a stored training set of the chosen size."""
    scenario = source.scenario_of("costs")
    series = getattr(source.result(scenario), name) if isinstance(scenario, TrainingSet) else None
    return None if series is None else series[-1]


def _trained(source: QuantitySource) -> DataResult | None:
    """Return the training on a table, if there is any and it has reached its end."""
    stated = source.plots().get("curve")
    plot = stated() if stated else None
    if plot is None or plot.refusal or not isinstance(plot.scenario, Data):
        return None
    result: DataResult = source.result(plot.scenario)
    return result if len(result.times) and result.stopped_at is None else None


def _on_table(source: QuantitySource, name: str) -> float | None:
    """Return the last value of a series of the training on a table, unless that stopped early."""
    series = getattr(_trained(source), name, None)
    return None if series is None else series[-1]


def _of_first_run(source: QuantitySource, name: str) -> float | None:
    """Return a number of the first run on a table. Of a list, it is the length."""
    value = getattr(_trained(source), name, None)
    return len(value) if isinstance(value, Sized) else value


def _class_error(source: QuantitySource, index: int) -> float | None:
    """Return the last error of the class with this index on a table, if there is such a class."""
    errors = getattr(_trained(source), "class_error", None)
    return None if errors is None or not 0 <= index < errors.shape[1] else errors[-1, index]


def _minima(source: QuantitySource) -> list[Any]:
    """Return the minima of the free energy, the lowest first."""
    return source.result(source.scenario).minima[0]


def _of_lowest(source: QuantitySource, name: str) -> float | None:
    return next((minimum[name] for minimum in _minima(source)), None)


def _of_first(source: QuantitySource, name: str, *kinds: str) -> float | None:
    """Return a number of the first phase transition that is of one of these `kinds`."""
    transitions = source.result(source.plots()["branches"]().scenario).transitions
    return next((transition.get(name) for transition in transitions if transition.kind in kinds), None)


# Each quantity has a symbol, the function that reads it, and any further arguments of that function.
_OF_A_RUN = {
    "error": ("ε", _at_the_end, "error"),
    "quantisation_error": ("E", _at_the_end, "quantisation_error"),
    "best_linear_error": ("the best linear error", _at_the_end, "best_linear_error"),
    "least_error": ("the least possible error", _at_the_end, "least_error"),
    "delta_q": ("Δq", _at_the_end, "delta_q"),
    "angle": ("φ in degrees", _angle),
    "auc": ("the area under the ROC curve", _area),
    "plateau_length": ("the plateau's length", _measured, "plateau_length"),
    "early_stopping": ("the least error", _measured, "early_stopping"),
    "limit": ("the error's limit", _measured, "limit", Asymptotics),
    "critical_delta": ("δ_c", _critical, "critical_delta"),
    "critical_eta": ("η_c", _critical, "critical_eta"),
    "best": ("the best value", _best),
    "test_error": ("the test error", _on_training_set, "error"),
    "train_error": ("the training error", _on_training_set, "train_error"),
    "held_out_error": ("the held-out error", _on_table, "test_error"),
    "training_rows_error": ("the error on the training rows", _on_table, "train_error"),
    "e_test": ("the test cost", _on_training_set, "e_test"),
    "e_train": ("the training cost", _on_training_set, "e_train"),
    "match": ("the axis match", _on_training_set, "match"),
}
_ON_POINTS = _OF_A_RUN | {
    "distortion": ("the distortion", _on_table, "distortion"),
    "k_means_distortion": ("the distortion of k-means", _of_first_run, "k_means_distortion"),
    "dead": ("the number of dead prototypes", _of_first_run, "dead"),
    "auc": ("the area under the ROC curve", _of_first_run, "auc"),
}
_OF_AN_EQUILIBRIUM = {
    "quantisation_error": ("E", _of_lowest, "quantisation_error"),
    "specialisation": ("Δ", _of_lowest, "specialisation"),
    "minima": ("the number of valleys", lambda source: len(_minima(source))),
    "alpha_c": ("α̃_c", _of_first, "alpha_c", "continuous", "first_order"),
    "alpha_s": ("α̃_s", _of_first, "alpha_s", "first_order"),
    "alpha_d": ("α̃_d", _of_first, "alpha_d", "first_order"),
    "appears": ("the α̃ of the first valley", _of_first, "alpha_c", "appears"),
}


_MEANINGS = {
    "error": "the error",
    "quantisation_error": "the quantisation error",
    "delta_q": "the distance",
    "angle": "the angle",
    "critical_delta": "the critical window",
    "critical_eta": "the critical rate",
    "specialisation": "the specialisation",
    "alpha_c": "the transition",
    "alpha_s": "the spinodal",
    "alpha_d": "the spinodal",
}
"""The words that stand before a quantity's symbol in a sentence."""
SHARES = (
    "error", "best_linear_error", "least_error", "test_error", "train_error", "held_out_error", "training_rows_error",
    *(f"class_error_{number}" for number in range(1, MOST_CLASSES + 1)),
)  # fmt: skip
"""The quantities that are shares of the examples, which a headline gives in per cent."""


def quantity_words(name: str, value: QuantityValue) -> str:
    """Return what a sentence calls the quantity with this name, such as "the error ε"."""
    return f"{_MEANINGS[name]} {value.symbol}" if name in _MEANINGS else value.symbol


def quantity_named(name: str, scenario: Scenario) -> tuple[Any, ...]:
    """Return a quantity in the form of the rows above, or raise `ScenarioError` if this kind of scenario lacks it.

    A run also has the entries of its order parameters, with names such as R_1_2. One on a table has the error of
    each class, such as class_error_2.
    """
    if not isinstance(scenario, (Dynamics, Data)):
        return _OF_AN_EQUILIBRIUM[choose(name, _OF_AN_EQUILIBRIUM)]
    entry = re.fullmatch(r"([RQ])_(\d+)_(\d+)", name.upper())
    if of_class := re.fullmatch(r"class_error_(\d{1,2})", name.lower()):
        symbol, index = f"the error of class {of_class[1]}", int(of_class[1]) - 1
        if isinstance(scenario, Data):
            return symbol, _class_error, index
        if not 0 <= index < len(scenario.classes):
            raise ScenarioError(f"there are {len(scenario.classes)} classes, and so no {name}")
        return symbol, _at_the_end, "class_error", index
    if not entry:
        known = _ON_POINTS if isinstance(scenario, Data) else _OF_A_RUN
        return known[choose(name, known)]
    matrix, row, column = entry[1], int(entry[2]) - 1, int(entry[3]) - 1
    K = len(scenario.labels)
    columns = K if matrix == "Q" else len(scenario.clusters)
    if isinstance(scenario, Dynamics) and not (0 <= row < K and 0 <= column < columns):
        raise ScenarioError(f"{matrix} has the entries {matrix}_1_1 to {matrix}_{K}_{columns}, and no {name}")
    return matrix + subscript(row, column), _at_the_end, matrix, row, column
