"""A clicked point of a study, as a state of the learning page that shows the same number."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lvqdash.figures.sweep_axes import best_point, measure_wording
from lvqdash.scenario.dynamics import TRAINING_TIME, Asymptotics, Dynamics
from lvqdash.scenario.links import Link
from lvqdash.schema.errors import ScenarioError
from lvqdash.tasks.comparison import ComparisonResult
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.result import Result
from lvqdash.tasks.schedule import ScheduleResult
from lvqdash.tasks.sweep import SweepResult
from lvqdash.web.framework.reply import DialogReply
from lvqdash.web.framework.request import DialogRequest
from lvqdash.web.framework.scenario_page import ScenarioPage

_GONE = "this point is no longer there"


def _clicked(asked: DialogRequest, result: SweepResult) -> tuple[int, int]:
    """Return the index of the clicked point in a sweep, and that of its time.

    A trace names itself by two indices, as in "2 0": its level on the sweep's second axis, and its time. A request
    without a column means the sweep's best point.
    """
    sweep = result.sweep
    if asked.column is None and (best := best_point(result.values[:, -1], measure_wording(result).best)) is not None:
        return best, len(sweep.times) - 1
    level, _, time = asked.series.partition(" ")
    shape = sweep.shape[0], sweep.count // sweep.shape[0], len(sweep.times)
    try:
        index = np.ravel_multi_index((asked.column or 0, int(level) + asked.row, int(time)), shape)
    except (ValueError, TypeError):
        raise ScenarioError(_GONE) from None
    return divmod(int(index), len(sweep.times))


def _link_in_sweep(asked: DialogRequest, result: SweepResult) -> Link:
    """Return the link to the run of a sweep's clicked point, which ends at the time of the clicked number."""
    sweep = result.sweep
    index, column = _clicked(asked, result)
    point, time = sweep.point(sweep.values(index)), sweep.times[column]
    if isinstance(point, Asymptotics):
        point = point.as_task(Dynamics, {"alpha_max": TRAINING_TIME.default})
    if not isinstance(point, Dynamics):
        raise ScenarioError(_GONE)
    if index < len(result.readings) and (least := result.readings[index].time) is not None:
        time = float(f"{least:.6g}")
    end = max(point.end if time is None else time, TRAINING_TIME.limits[0])
    opened = {"measure": sweep.measure_on_page}
    if sweep.measure == "limit_or_least":
        opened["measure"] = "limit" if time is None else "early_stopping"
    if sweep.loss != point.loss:
        opened["loss"] = sweep.loss
    return Link(point.as_task(Dynamics, {"alpha_max": end}).to_dict(), {"point": opened})


def _link_in_runs(asked: DialogRequest, runs: Mapping[str, Any]) -> Link:
    """Return the link to the whole of the clicked run, with the player at the clicked time."""
    run = runs.get(asked.series)
    if not isinstance(run, DynamicsResult):
        raise ScenarioError(_GONE)
    view: dict[str, Any] = {"point": {"measure": "error"}}
    if asked.time is not None and asked.time < run.times[-1] * (1 - 1e-6):
        view["cursor"] = view["point"]["time"] = float(f"{asked.time:.6g}")
    return Link(run.scenario.to_dict(), view)


def open_point(
    page: ScenarioPage[Any, Any], asked: DialogRequest, result: Result, beside: Mapping[str, Result]
) -> DialogReply:
    """Return the path and the link that show a clicked point on the learning `page`.

    `result` is that of the clicked plot, and `beside` holds the other results that the plot draws.
    """
    if isinstance(result, SweepResult):
        link = _link_in_sweep(asked, result)
    elif isinstance(result, ComparisonResult):
        link = _link_in_runs(asked, result.curves)
    else:
        runs = result.runs if isinstance(result, ScheduleResult) else {"given": result}
        link = _link_in_runs(asked, {**runs, **beside})
    path, fragment = page.address(page.read(link))
    return {"path": path, "link": fragment}
