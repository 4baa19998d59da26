"""Loading every kernel before the first request, and before gunicorn forks."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lvqdash.rules import RULES
from lvqdash.simulation.langevin import langevin
from lvqdash.tables.built_in import BUILT_IN, built_in_table
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import fit_to
from lvqdash.theory.averages.sampled import symmetric_points


def warm_up(ask: Callable[[dict[str, Any]], object]) -> None:
    """`ask` answers the fields of a request."""
    for name in RULES:
        edits = {"rule.name": name, "alpha_max": 1, "view.tab": "window", "view.simulate": True, "view.runs": 1}
        ask({"edits": list(edits.items()), "advance": True})
    ask(
        {
            "edits": [("alpha_max", 1), ("view.simulate", True), ("view.runs", 1), ("view.training_set", 1)],
            "advance": True,
        }
    )
    ask({"path": "/studies", "edits": [("rule.name", "vq"), ("view.study", "training_set")]})
    for path in ("/equilibrium", "/gallery", "/lessons"):
        ask({"path": path, "advance": True})
    # These import scipy.stats and scikit-learn, which would hold up a request.
    symmetric_points(4, 0)
    for name in BUILT_IN:
        built_in_table(name)
    fit_to(built_in_table("wine"), Dataset(), 0)
    langevin(np.zeros((2, 2), np.float32), np.ones(1), 1.0, np.zeros((1, 2)), np.zeros((1, 1, 2)))
