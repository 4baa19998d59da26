"""The library's runs of the built-in lessons' steps."""

import numpy as np

import lvqdash
from lvqdash.content.loader import built_in
from lvqdash.scenario.keys import assigned

SEEDS = range(6)
"""A claim that does not name its seed must hold for all of these."""
RARE_CLASS = [{"p": 0.9, "ell": 1.2}, {"p": 0.1, "ell": 1.2}]


def step_at(place):
    """Return the step at a place such as "10.2", which is the second in the file whose name begins with 10."""
    start, step = place.split(".")
    (lesson,) = (lesson for name, lesson in built_in().lessons.items() if name.startswith(f"{start}-"))
    return lesson.steps[int(step) - 1]


def run_of(place, **changes):
    """Return the run of a step after some changes. Those of `dataset` leave its other keys as they are."""
    fields = step_at(place).scenario.to_dict()
    dataset = fields["dataset"] | changes.get("dataset", {})
    return lvqdash.run(fields | {"points": 2} | changes | {"dataset": dataset})


def theory_of(place, **changes):
    """Return the run of a step on the learning page after some changes. In their keys, __ is a dot."""
    fields = step_at(place).scenario.to_dict()
    for key, value in changes.items():
        fields = assigned(fields, key.replace("__", "."), value)
    return lvqdash.run(fields)


def distances(points, prototypes):
    """Return the distance [point, prototype] from each point to each prototype."""
    return np.linalg.norm(points[:, None] - prototypes, axis=2)
