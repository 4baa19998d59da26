"""How exact the theory is: against itself with a finer quadrature, and against training on tables."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np

import lvqdash
from benchmarks.timing import Figure
from tests.support import RULE_EXAMPLES, THREE_CLUSTERS, scenario

_FINER = """
import json, sys, lvqdash
from lvqdash.theory.averages import orthants
orthants._RULE = orthants.plackett_rule(48)
json.dump([lvqdash.run(fields).to_dict() for fields in json.load(sys.stdin)], sys.stdout)
"""
_TABLES = {
    "Digits, 0–4 against 5–9": ({"name": "digits", "classes": [range(5), range(5, 10)]}, 0.025),
    "Digits, 3 against 8": ({"name": "digits", "classes": [3, 8]}, 0.025),
    "Wine, the first cultivar against two": ({"name": "wine", "classes": [[0], [1, 2]]}, 0.025),
    "Wine, the second against two": ({"name": "wine", "classes": [[1], [0, 2]]}, None),
    "Wine, the third against two": ({"name": "wine", "classes": [[2], [0, 1]]}, None),
    "Wine, three classes": ({"name": "wine"}, None),
    "Iris, versicolor against virginica": ({"name": "iris", "classes": [1, 2]}, 0.03),
    "Breast cancer": ({"name": "breast_cancer"}, 0.055),
}
"""Each table's dataset, and the target for its gap with bands."""
_RULES = ["lvq1", {"name": "lvq21", "delta": 5}, "lfm", {"name": "rslvq", "v_soft": 1}]


def accuracy() -> Iterator[Figure]:
    """The largest |x − x′|/(1 + |x′|) in R, Q and the error at α = 1, 10 and 40, with two and with three clusters.

    For the first row x′ comes from 48 quadrature nodes in place of 16, in a process that compiles the kernels anew.
    For the second, v_soft = 1, η = 0.5 and there are two clusters.
    """
    cases = [
        scenario(rule=rule, K=K, eta=0.5, **data)
        for rule in RULE_EXAMPLES
        for K in (4, 5)
        for data in ({}, THREE_CLUSTERS)
        if rule["name"] != "rslvq"
    ]
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"LVQDASH_KERNEL_DIR": folder}
        finer = json.loads(
            subprocess.check_output([sys.executable, "-c", _FINER], input=json.dumps(cases).encode(), env=env)
        )
    gaps = [
        np.max(np.abs(getattr(result, name) - exact[name]) / (1 + np.abs(exact[name])))
        for result, exact in zip(map(lvqdash.run, cases), finer, strict=True)
        for name in ("R", "Q", "error")
    ]
    yield Figure("K = 4 and 5, hard rules and GLVQ: largest error", max(gaps), "", 1e-5)
    soft = [lvqdash.run(scenario(rule={"name": "rslvq", "v_soft": 1}, K=K, eta=0.5)) for K in (4, 5)]
    yield Figure(
        "K = 4 and 5, RSLVQ: gap between two sets of points", max(r.approximation_error for r in soft), "", 5e-3
    )


def _gaps(dataset: dict[str, Any], rules: list[Any], eta: float = 0.5) -> tuple[float, float]:
    """Return the largest gap to the training rows of the fitted clusters' theory, and of the same clusters if round."""
    fields = {"task": "data", "dataset": dataset, "eta": eta, "times": [2, 10, 40], "runs": 400}
    results = [lvqdash.run(fields | {"rule": rule}) for rule in rules]
    made_round = [lvqdash.run(result.fitted.to_dict() | {"features": None}) for result in results]
    trained = np.array([result.train_error for result in results])
    return (
        np.abs([result.theory_error for result in results] - trained).max(),
        np.abs([result.error for result in made_round] - trained).max(),
    )


def tables() -> Iterator[Figure]:
    """The largest gap between the theory and the mean error of 400 runs on the training rows, at α = 2, 10 and 40.

    The rules are LVQ1, LVQ 2.1 with δ = 5, LFM and RSLVQ with v_soft = 1, at η = 0.5. Even against odd digits are
    learnt by GLVQ with v_G = 5, at η = 1.
    """
    even_and_odd = {"name": "digits", "classes": [range(0, 10, 2), range(1, 10, 2)]}
    cases = [(name, dataset, target, _RULES, 0.5) for name, (dataset, target) in _TABLES.items()]
    cases.append(("Digits, even against odd", even_and_odd, 0.025, [{"name": "glvq", "v_g": 5}], 1.0))
    for name, dataset, target, rules, eta in cases:
        with_bands, if_round = _gaps(dataset | {"whiten": False}, rules, eta)
        yield Figure(f"{name}: not whitened, with bands", with_bands, "", target)
        yield Figure("The same with round clusters", if_round, "")
        yield Figure("The same whitened, with round clusters", _gaps(dataset, rules, eta)[0], "")
