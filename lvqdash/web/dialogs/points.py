"""A clicked point of a study, as a state of the learning page that shows the same number."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lvqdash.scenario.dynamics import TRAINING_TIME, Dynamics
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
    """The point of a sweep, and which of its times."""
    sweep, (level, _, time) = result.sweep, asked.series.partition(" ")
    if asked.column is None and np.isfinite(result.values[:, -1]).any():
        return int(np.nanargmin(result.values[:, -1])), len(sweep.times) - 1
    try:
        place = asked.column or 0, int(level) + asked.row, int(time)
        np.ravel_multi_index(place, (sweep.shape[0], sweep.count // sweep.shape[0], len(sweep.times)))
    except (ValueError, TypeError):
        raise ScenarioError(_GONE) from None
    return place[0] * (sweep.count // sweep.shape[0]) + place[1], place[2]


def _of_sweep(asked: DialogRequest, result: SweepResult) -> Link:
    """The run ends at the time of the clicked number."""
    sweep, (index, column) = result.sweep, _clicked(asked, result)
    point, time = sweep.point(sweep.values(index)), sweep.times[column]
    if not isinstance(point, Dynamics):
        raise ScenarioError(_GONE)
    if index < len(result.readings) and (least := result.readings[index].time) is not None:
        time = float(f"{least:.6g}")
    end = max(point.end if time is None else time, TRAINING_TIME.limits[0])
    measure = ("limit" if time is None else "early_stopping") if sweep.measure == "limit_or_least" else sweep.measure
    opened = {"measure": measure} | ({"loss": sweep.loss} if sweep.loss != point.loss else {})
    return Link(point.as_task(Dynamics, {"alpha_max": end}).to_dict(), {"point": opened})


def _of_run(asked: DialogRequest, runs: Mapping[str, Any]) -> Link:
    """The whole run, with the player at the clicked time."""
    if not isinstance(run := runs.get(asked.series), DynamicsResult):
        raise ScenarioError(_GONE)
    view: dict[str, Any] = {"point": {"measure": "error"}}
    if asked.time is not None and asked.time < run.times[-1] * (1 - 1e-6):
        view["cursor"] = view["point"]["time"] = float(f"{asked.time:.6g}")
    return Link(run.scenario.to_dict(), view)


def open_point(
    page: ScenarioPage[Any, Any], asked: DialogRequest, result: Result, beside: Mapping[str, Result]
) -> DialogReply:
    if isinstance(result, SweepResult):
        link = _of_sweep(asked, result)
    elif isinstance(result, ComparisonResult):
        link = _of_run(asked, result.curves)
    else:
        link = _of_run(asked, {**(result.runs if isinstance(result, ScheduleResult) else {"given": result}), **beside})
    path, fragment = page.address(page.read(link))
    return {"path": path, "link": fragment}
