"""The edits by which the user places the prototypes' starts."""

from dataclasses import replace
from typing import Any

import numpy as np

from lvqdash.scenario.data import Data
from lvqdash.scenario.edits.on_rows import short
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import entries, number, whole_number
from lvqdash.tasks.table_run import TableRun
from lvqdash.web.framework.context import Context
from lvqdash.web.pages.playground.source import source_of
from lvqdash.web.pages.playground.view import PlaygroundState

PLACES = {"origin": "the origin", "rows": "random points", "means": "the class means", "points": "where you drag them"}
"""The words for each `Setup.place`."""


def _begun(state: PlaygroundState, context: Context) -> TableRun:
    """Return the first run after a moment of training, if its start may be written into the link."""
    if not source_of(state, context).fit:
        raise ScenarioError("there are no points to start among")
    moment = state.scenario.as_task(Data, {"times": [0], "runs": 1, "eta_decay": 1, "lambda_decay": 1})
    with context.runner.aside():
        run: TableRun | None = replace(context).result(moment, ()).first_run
    if run is not None and run.scene.can_drag:
        return run
    if run is not None and state.scenario.dataset.is_own and run.setup.place == "rows":
        raise ScenarioError("these starts are rows of your table, which no link may hold; start at the origin first")
    raise ScenarioError("these prototypes have too many coordinates to be dragged")


def with_dragged_start(state: PlaygroundState, context: Context, S: Any = None, point: Any = None) -> PlaygroundState:
    """Return the state with its start spelt out, and with prototype S, if given, moved to a point of the plane."""
    run = _begun(state, context)
    start = run.fit.values(run.trained.path[0])
    if S is not None:
        place = np.array([number(each, -1e6, 1e6) for each in entries(point, 2, 2)])
        start = run.moved_start(whole_number(S, 0, run.setup.K - 1), place)
    count = {} if state.scenario.prototypes else {"K": run.setup.K}
    return replace(state, scenario=state.scenario.as_task(Data, count | {"init": {"at": short(start)}}))
