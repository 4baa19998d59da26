"""A learner's fields in the middle of an edit."""

from typing import Any

import numpy as np

from lvqdash.scenario.common import Scenario
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.learner import Learner
from lvqdash.schema.errors import ScenarioError


def rounded(values: Any) -> Any:
    """Return a number, or nested lists of them, rounded to ten digits, which is short enough for a link."""
    return np.vectorize(lambda value: float(f"{value:.10g}"), otypes=[float])(values).tolist()


def scaled(setting: float | Fields, factor: float) -> float | Fields:
    """Return a number, or a schedule with all its values, multiplied by a factor and `rounded`."""
    if isinstance(setting, dict):
        return setting | {"values": rounded(np.multiply(setting["values"], factor))}
    return rounded(setting * factor)


def data_of(fields: Fields) -> Scenario:
    """Return a scenario of the clusters alone, which is valid even while the prototypes do not fit them."""
    return Scenario.read({"task": "dynamics", "clusters": fields["clusters"]})


def learner_of(fields: Fields) -> Learner:
    """Return the learner in these fields, without the keys of any particular task."""
    return Learner.read({"task": "dynamics"} | {key: fields[key] for key in fields if key in Learner.known_keys()})


def is_valid(fields: Fields) -> bool:
    """Return whether the fields hold a valid learner."""
    try:
        learner_of(fields)
    except ScenarioError:
        return False
    return True
