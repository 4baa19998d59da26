"""Edits that put a learner on other data: a shape, Gaussian clusters, painted points or a table."""

from lvqdash.scenario.common import MODEL_KEYS
from lvqdash.scenario.data import EPOCHS, Data
from lvqdash.scenario.edits.fields import scaled
from lvqdash.scenario.edits.on_rows import is_one_pass, with_usual_start
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import Fit
from lvqdash.tables.shapes import SHAPES

_RUNS_ON_A_TABLE = 10
"""A verdict on the theory needs several runs, while points in a plane are watched in one."""
_RATE_ON_A_TABLE = 0.5
_LARGEST_STEP, _USUAL_STEP = 0.2, 0.1
"""These are shares of the way to an example. On other data, a step beyond the first is lowered to the second."""


def dataset_for(name: str | None, before: Dataset) -> Dataset:
    """Return the data of this name, or for None the user's own, with those earlier choices that apply to them."""
    fields: Fields = {"name": name, "test_share": before.test_share}
    if name in SHAPES and before.name in SHAPES:
        fields |= {"rows": before.rows, "noise": before.noise}
    dataset = Dataset.read(fields)
    if dataset.is_made or before.is_made:
        return dataset if dataset.is_made or before.test_share else Dataset(name=name)
    return dataset.model_copy(update={"whiten": before.whiten})


def _for_a_table(scenario: Data, fields: Fields) -> Fields:
    """Return the fields with the settings with which a table is first looked at, and the theory usually applies."""
    changes: Fields = {"runs": max(scenario.runs, _RUNS_ON_A_TABLE), "init": {}}
    if scenario.rule.supervised:
        changes["K"] = None
    if isinstance(scenario.eta, float):
        changes["eta"] = max(scenario.eta, _RATE_ON_A_TABLE)
    return fields | changes


def on_dataset(scenario: Data, dataset: Dataset, model: Fields, classes: int) -> Data:
    """Return the scenario on another dataset, without what only made sense for its own.

    Args:
        model: The `MODEL_KEYS`, for a dataset that is drawn from Gaussian clusters.
        classes: The number of classes so far. If each had one prototype, each new class gets one.
    """
    fields = scenario.to_dict() | {"dataset": dataset.to_dict()} | dict.fromkeys(MODEL_KEYS)
    keeps_points = dataset.is_drawn and all(len(point) == 2 for point in scenario.init.points)
    if not (keeps_points and scenario.dataset.is_made) or scenario.init.is_spelt_out:
        fields = with_usual_start(fields)
    follows_classes = scenario.rule.supervised and scenario.count == classes and not dataset.is_drawn
    fields = assigned(fields, "K", None if follows_classes else scenario.count)
    fields |= model if dataset.name == "clusters" else dict.fromkeys(scenario.alterations, 0)
    if is_one_pass(scenario) or (dataset.is_made and not scenario.dataset.is_made and scenario.epochs is None):
        fields = assigned(fields, "epochs", EPOCHS.default) | {"order": "random"}
    if dataset.is_made != scenario.dataset.is_made:
        fields = fields | {"runs": 1} if dataset.is_made else _for_a_table(scenario, fields)
    return Data.read(fields)


def with_modest_steps(scenario: Data, fit: Fit) -> Data:
    """Return the scenario with a lower rate if its steps, of η/N of the way, are too large for these rows."""
    step = scenario.fastest_rate / fit.N
    if step <= _LARGEST_STEP:
        return scenario
    key, factor = "eta" if scenario.eta_ratio is None else "eta_ratio", _USUAL_STEP / step
    rate = scaled(scenario.to_dict()[key], factor)
    return scenario.as_task(Data, {key: float(f"{rate:.2g}") if isinstance(rate, float) else rate})
