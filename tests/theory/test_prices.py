"""The prices by which long work is cut, held against a count of the lines that the kernels carry out.

The kernels run here as plain Python. The count is the same on every machine, and owes nothing to the prices.
"""

import math
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher

import lvqdash
from lvqdash.jobs.journal import Replay
from lvqdash.prices.online import (
    errors_price,
    flow_price,
)
from lvqdash.theory.averages import batches, moments
from lvqdash.theory.averages.tables import rank_table
from lvqdash.theory.state import PARAMETER
from tests.support import RULE_EXAMPLES, rule_id, scenario, two_clusters

MICROSECONDS_A_LINE = {"batches": 3e-5, "sampled": 6e-4}
"""By file. The first one's loops become vector instructions, and the second has bare arithmetic."""
MICROSECONDS_ELSEWHERE = 2e-3
AS_COMPILED = {
    "scratch": np.empty,
    "carray": np.reshape,
    "math": SimpleNamespace(**vars(math) | {"log": np.log}),  # compiled, the logarithm of 0 does not raise
    "_multiply_add": lambda a, b, c: a * b + c,
    "_as_exponent": lambda x: 2.0 ** (x - batches._ROUNDER),
}
MANY_STEPS = {"name": "steps", "edges": list(range(63)), "right": [0.5, 1] * 32, "wrong": [-1] * 64}


@pytest.fixture
def counted(monkeypatch):
    """Gives a function that does a task with every kernel interpreted, and returns the microseconds of their lines."""
    line_times = {}
    for module in [module for name, module in sys.modules.items() if name.startswith("lvqdash.")]:
        for name, value in list(vars(module).items()):
            if isinstance(value, Dispatcher):
                code = value.py_func.__code__
                line_times[code] = MICROSECONDS_A_LINE.get(Path(code.co_filename).stem, MICROSECONDS_ELSEWHERE)
                monkeypatch.setattr(module, name, value.py_func)
            elif name in AS_COMPILED and module.__name__.startswith("lvqdash.theory"):
                monkeypatch.setattr(module, name, AS_COMPILED[name])

    def microseconds_of(task):
        total = 0.0

        def on_line(frame, event, _):
            nonlocal total
            total += line_times[frame.f_code] * (event == "line")
            return on_line

        sys.settrace(lambda frame, *_: on_line if frame.f_code in line_times else None)
        try:
            with np.errstate(all="ignore"):
                task()
        finally:
            sys.settrace(None)
        return total

    return microseconds_of


def average_in_one_cluster(table, parameter):
    K = table.values.shape[2]
    w = 0.5 * np.random.default_rng(K).standard_normal((K, 6))
    m, D = np.sum(w**2, axis=1) - 2 * w[:, 0], np.sum((w[:, None] - w) ** 2, axis=2)
    A, G, N = np.empty(K), np.empty((K, K)), np.empty((K, K))
    moments.averages(table.branch, table.edges[0], table.values[0], parameter, 1.0, m, D, A, G, N)


def assert_fair(price, count):
    assert 0.6 < price / count < 1.8


@pytest.mark.parametrize("K", [2, 3, 4, pytest.param(5, marks=pytest.mark.slow)])
@pytest.mark.parametrize("rule", RULE_EXAMPLES, ids=rule_id)
def test_the_price_of_the_flow(rule, K, counted):
    learner, call = lvqdash.Dynamics(**scenario(rule=rule, K=K)), 4
    parameter = learner.course(1).stages[0].settings[PARAMETER]
    assert_fair(flow_price(learner), call + 2 * counted(lambda: average_in_one_cluster(learner.table(), parameter)))


def test_the_price_of_a_rule_with_many_steps(counted):
    learner = lvqdash.Dynamics(**scenario(rule=MANY_STEPS, K=3))
    assert_fair(flow_price(learner), 2 * counted(lambda: average_in_one_cluster(learner.table(), math.inf)))


@pytest.mark.parametrize("K", [3, 4, 5])
def test_the_price_of_the_errors(K, counted):
    price = errors_price(lvqdash.Dynamics(**scenario(K=K)))
    assert_fair(price, 2 * counted(lambda: average_in_one_cluster(rank_table(K, 2, 0.0), math.inf)))


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({"rule": "vq"}, marks=pytest.mark.slow),
        {"rule": {"name": "rslvq", "v_soft": 1}, "weight_decay": 0.1},
        pytest.param({"rule": {"name": "glvq", "v_g": 8}, "weight_decay": 0.1}, marks=pytest.mark.slow),
    ],
    ids=["vq", "rslvq", "glvq"],
)
def test_the_price_of_the_theory_of_a_training_set(changes, counted, monkeypatch):
    spent, call = [], 30
    monkeypatch.setattr(Replay, "spend", lambda _, work: spent.append(work))
    fields = {"task": "training_set", "clusters": two_clusters(0.8), "alphas": [1]} | changes
    count = counted(lambda: lvqdash.run(fields))
    assert_fair(sum(spent), count + call * len(spent))
