"""K = 4 and 5 against the same curves with three times the quadrature nodes, in a process that compiles them anew."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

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


def accuracy() -> Iterator[Figure]:
    """The largest |x − x′|/(1 + |x′|) in R, Q and the error at α = 1, 10 and 40, with two and with three clusters.

    For the first row x′ comes from 48 quadrature nodes in place of 16. For the second, v_soft = 1, η = 0.5 and there
    are two clusters.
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
