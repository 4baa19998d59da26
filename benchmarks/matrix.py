"""The approximate theory of a learned matrix."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import lvqdash
from benchmarks.timing import Figure, in_yardsticks
from lvqdash.jobs.runner import Runner
from lvqdash.solvers.data import matrix_theory as theory
from lvqdash.solvers.data.setup import AnySetup
from lvqdash.tables.arrays import table_of
from lvqdash.tables.table import Table
from lvqdash.tasks.on_table import prepared
from tests.jobs_in_parts import InParts

_LEARNER = {"rule": {"name": "glvq", "v_g": 5}, "eta": 1, "metric_rate": 0.5, "alpha_max": 40}


def _setup(table: Table | None = None, K: int | None = None, **dataset: Any) -> AnySetup:
    scenario = lvqdash.Data.read(_LEARNER | {"K": K, "dataset": dataset | {"whiten": False, "test_share": 0}})
    return prepared(scenario, Runner(table=table))[1]


def _wide_table(classes: int) -> Table:
    random, labels = np.random.default_rng(0), np.arange(2000) % classes
    mixing = np.eye(100) + random.normal(0, 0.1, (100, 100))
    return table_of(random.normal(size=(2000, 100)) @ mixing + 2 * np.eye(100)[labels], labels)


def matrix_theory() -> Iterator[Figure]:
    """GLVQ with v_G = 5, η = 1 and ρ = 0.5 to α = 40, on all rows, standardised and not whitened.

    The theory is solved in parts, and its progress is written as JSON and read again after each, as on a page.
    """
    cases = [
        ("The digits, 0–4 against 5–9", _setup(name="digits", classes=[range(5), range(5, 10)]), 10),
        ("The same with five prototypes", _setup(K=5, name="digits", classes=[range(5), range(5, 10)]), None),
        ("Five classes of digits", _setup(name="digits", classes=[[n, n + 5] for n in range(5)]), None),
        ("Iris", _setup(name="iris"), None),
        ("100 columns and two classes", _setup(_wide_table(2)), None),
        ("100 columns and five classes", _setup(_wide_table(5)), None),
    ]
    for name, setup, target in cases:
        runner = InParts()
        yield in_yardsticks(name, partial(theory.matrix_theory, setup, runner), target)
        yield Figure("Its parts", len(runner.held), "")
        yield Figure("Its largest progress", max(map(len, runner.held)) / 1000, "kB")
