"""The axes that the study "Sweep" shows, and edits of them. Each parameter keeps its own range."""

from typing import Any

from lvqdash.scenario.dynamics import Dynamics
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import parameter_at
from lvqdash.schema.values import number
from lvqdash.web.pages.studies.view import MOST_KEPT, AxisView, StudiesView
from lvqdash.web.panels.learner import FURTHER

AXES = ("across", "up")


def sweepable(scenario: Dynamics) -> list[str]:
    rule, clusters = scenario.rule, range(len(scenario.clusters))
    keys = [f"rule.{rule.parameter_key}"] * bool(rule.parameter_key) + ["eta"] + ["eta_ratio"] * rule.soft
    keys += [f"rule.{part}.{i}" for part in ("right", "wrong", "edges") for i in range(len(getattr(rule, part) or ()))]
    keys += [f"clusters.{sigma}.p" for sigma in clusters if len(clusters) > 1]
    keys += [f"clusters.{sigma}.v" for sigma in clusters]
    return [*keys, "clusters.*.ell", "K", "alpha_max", *FURTHER, "init.asymmetry", "init.off_plane", "rule"]


def _last_set(view: StudiesView, key: str) -> AxisView:
    return next((axis for axis in (view.across, view.up, *view.ranges) if axis.key == key), AxisView(key=key))


def shown_axes(scenario: Dynamics, view: StudiesView) -> dict[str, AxisView]:
    """By name. An axis whose parameter the learner lacks waits in the view, and the first one has a stand-in."""
    keys, across = sweepable(scenario), view.across
    if across.key not in keys:
        key = next(key for key in keys if key != view.up.key)
        across = _last_set(view, key) if across.key or across == AxisView() else across.model_copy(update={"key": key})
    return {"across": across} | ({"up": view.up} if view.up.key in keys and view.up.key != across.key else {})


def with_axes(view: StudiesView, axes: dict[str, AxisView]) -> StudiesView:
    """The ranges that these take the place of are kept."""
    now = {name: getattr(view, name) for name in AXES} | axes
    known = {axis.key: axis for axis in (*view.ranges, view.up, view.across) if axis != AxisView(key=axis.key)}
    shown = ["", *(axis.key for axis in now.values())]
    ranges = tuple(axis for key, axis in known.items() if key not in shown)
    return view.model_copy(update=now | {"ranges": ranges[-MOST_KEPT:]})


def _with_key(scenario: Dynamics, view: StudiesView, name: str, key: str) -> StudiesView:
    """Choosing the other axis's parameter swaps the two."""
    shown, other = shown_axes(scenario, view), AXES[name == "across"]
    if view.across.key == "" and view.across != AxisView():
        view = with_axes(view, {"across": shown["across"]})
    if other in shown and shown[other].key == key:
        if name not in shown:
            raise ScenarioError("this parameter is varied already; choose another")
        return with_axes(view, {name: shown[other], other: shown[name]})
    return with_axes(view, {name: AxisView() if key == "none" else _last_set(view, key)})


def edited_axis(scenario: Dynamics, view: StudiesView, name: str, part: str, value: Any) -> StudiesView:
    """What is typed goes to the axis that is shown."""
    if part == "key":
        return _with_key(scenario, view, name, AxisView.read({"key": value}).key)
    axis = shown_axes(scenario, view).get(name, getattr(view, name))
    if part in ("low", "high") and (parameter := parameter_at(Dynamics, axis.key)):
        value = parameter.check(value) if parameter.whole else number(value, *parameter.limits)
    fields = axis.to_dict()
    if axis.values and part in ("low", "high", "count"):
        # An axis that lists its values becomes the range that its boxes show.
        fields = {"key": axis.key, "low": min(axis.values), "high": max(axis.values), "count": max(len(axis.values), 2)}
    return with_axes(view, {name: AxisView.read(fields | {part: value})})
