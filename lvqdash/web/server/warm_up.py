"""Loading every kernel before the first request, and before gunicorn forks."""

import numpy as np

from lvqdash.rules import RULES
from lvqdash.simulation.langevin import langevin
from lvqdash.web.framework.callback import Request, Value, answer
from lvqdash.web.server.cache import Cache


def _ask(path: str, edits: dict[str, Value]) -> None:
    answer(Request(path=path, edits=list(edits.items()), advance=True), Cache.none())


def warm_up() -> None:
    for name in RULES:
        _ask("/", {"rule.name": name, "alpha_max": 1, "view.tab": "window", "view.simulate": True, "view.runs": 1})
    for path in ("/equilibrium", "/gallery", "/lessons"):
        _ask(path, {})
    langevin(np.zeros((2, 2), np.float32), np.ones(1), 1.0, np.zeros((1, 2)), np.zeros((1, 1, 2)))
