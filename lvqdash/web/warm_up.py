"""Using every kernel once, so that it is loaded before the first request and before gunicorn forks.

A *kernel* is a function that Numba compiles, and a *step* is a call that needs some kernels. At a first start they are
missing. Two further processes then compile them, each by its own share of the steps, while the server already answers.
"""

from functools import partial
from typing import Any

import numpy as np

from lvqdash.rules import RULES, RULES_WITH_THEORY
from lvqdash.scenario.simulation import Walkthrough
from lvqdash.simulation.langevin import langevin
from lvqdash.tables.built_in import BUILT_IN, built_in_table
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import fit_to
from lvqdash.tasks.walkthrough import WalkthroughResult
from lvqdash.theory.averages.sampled import symmetric_points
from lvqdash.theory.matrix.flow import Gaussians, cluster_errors
from lvqdash.theory.matrix.state import State
from lvqdash.web.framework.callback import answer
from lvqdash.web.framework.request import Request
from lvqdash.web.server.cache import Cache
from lvqdash.web.server.compilers import Compilers, WarmUpStep
from lvqdash.web.site import SITE

_SHORT_SIMULATION = {"alpha_max": 1, "view.simulate": True, "view.runs": 1}


def _ask(path: str, edits: dict[str, Any]) -> None:
    """Have the page at this path answer the `edits` and do one part of its long work, without a cache."""
    answer(Request(path=path, edits=list(edits.items()), advance=True), SITE, Cache.none())


def _shake_two_prototypes() -> None:
    """Call the kernel of the Langevin simulation directly, on the smallest input that it takes."""
    langevin(np.zeros((2, 2), np.float32), np.ones(1), 1.0, np.zeros((1, 2)), np.zeros((1, 1, 2)))


def _learn_relevances() -> None:
    """Train with relevances on all coordinates, as on a stored set."""
    halves = [{"share": 0.5}] * 2
    fields = {"clusters": [{"p": 0.5}] * 2, "features": halves, "rule": "lfm", "eta": 1, "metric_rate": 1}
    WalkthroughResult(Walkthrough.read(fields | {"alpha_max": 1, "N": 4}))


def _judge_under_a_matrix(K: int) -> None:
    """Take the averages for K prototypes as the theory of a matrix does, which calls their kernel from Python."""
    cluster = Gaussians(np.ones(1), np.zeros((1, 1)), np.ones((1, 1, 1)))
    cluster_errors(cluster, np.ones((1, K), bool), State(np.zeros((K, 1)), np.eye(1), np.eye(K)))


_PAGES: list[WarmUpStep] = [
    partial(_ask, "/", {}),
    partial(_ask, "/", _SHORT_SIMULATION),
    partial(_ask, "/", _SHORT_SIMULATION | {"view.training_set": 1}),
    *(partial(_ask, path, {}) for path in ("/playground", "/equilibrium", "/gallery", "/lessons")),
]
"""The share of the first process, which begins with the page that a visitor sees first.

The equilibrium comes late, so that it finds the kernels of the averages which the second process has compiled.
"""
_RULES: list[WarmUpStep] = [
    partial(_ask, "/", {"K": 3, "alpha_max": 1}),
    *(partial(_ask, "/", _SHORT_SIMULATION | {"rule.name": name, "view.tab": "window"}) for name in RULES_WITH_THEORY),
    *(partial(_ask, "/playground", {"rule.name": name, "epochs": 1}) for name in RULES),
    partial(_ask, "/playground", {"source": "iris", "K": 3, "epochs": 1}),
    _learn_relevances,
    partial(_ask, "/playground", {"source": "iris", "rule.name": "glvq", "metric_rate": 0.5, "epochs": 1}),
    partial(_ask, "/studies", {"rule.name": "vq", "view.study": "training_set"}),
    _shake_two_prototypes,
    *(partial(_judge_under_a_matrix, K) for K in (2, 3)),
]
"""The share of the second process.

It begins with three prototypes, whose kernels serve all rules and any number of prototypes.
"""


def warm_up(wait_for_kernels: bool) -> Compilers:
    """Load the kernels and libraries, and return the processes that compile whatever is missing.

    With `wait_for_kernels` it returns only when they have ended, and what they compiled is loaded here too.
    """
    compilers = Compilers([_PAGES, _RULES])
    steps = _PAGES + _RULES
    for step in steps:
        compilers.attempt(step)
    # These import scipy.stats and scikit-learn, which would hold up a request.
    symmetric_points(4, 0)
    for name in BUILT_IN:
        built_in_table(name)
    fit_to(built_in_table("wine"), Dataset(), 0)
    if wait_for_kernels and compilers.processes:
        for process in compilers.processes:
            process.join()
        for step in steps:
            step()
    return compilers
