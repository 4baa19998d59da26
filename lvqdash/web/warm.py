"""Loading every kernel before the first request, and before gunicorn forks."""

import numpy as np

from lvqdash.rules import RULES
from lvqdash.simulation.langevin import langevin
from lvqdash.web.cache import Cache
from lvqdash.web.relay import Request, answer


def warm() -> None:
    def ask(path: str, *edits: tuple[str, object]) -> None:
        answer(Request(path=path, edits=list(edits), advance=True), Cache.none())

    for name in RULES:
        ask(
            "/",
            ("rule.name", name),
            ("alpha_max", 1),
            ("view.tab", "window"),
            ("view.simulate", True),
            ("view.runs", 1),
        )
    ask("/equilibrium")
    langevin(np.zeros((2, 2), np.float32), np.ones(1), 1.0, np.zeros((1, 2)), np.zeros((1, 1, 2)))
