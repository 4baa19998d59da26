"""The axes that the study "Sweep" shows, and edits of them. Each parameter keeps its own range."""

from typing import Any

from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.rule import can_learn_metric
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import parameter_at
from lvqdash.schema.values import number
from lvqdash.web.pages.studies.view import MOST_KEPT, AxisView, StudiesView
from lvqdash.web.panels.data import cluster_keys
from lvqdash.web.panels.learner import FURTHER

AXES = ("across", "up")


def _keys_of_features(scenario: Dynamics) -> list[str]:
    """Return the keys of the groups of features that are single numbers, and `metric_rate` if the rule allows it."""
    groups = scenario.features or ()
    if len(groups) < 2:
        return []
    has_signals = all(group.overlaps is None for group in groups)
    keys = []
    for index, group in enumerate(groups):
        # Of two groups, the second one's share and signal settle those of the first.
        is_free = len(groups) > 2 or index == 1
        offered = {"share": is_free, "variance": isinstance(group.variance, float), "signal": is_free and has_signals}
        keys += [f"features.{index}.{name}" for name, is_offered in offered.items() if is_offered]
    return [*keys, "metric_rate"] if can_learn_metric(scenario.rule, scenario.task) else keys


def sweepable(scenario: Dynamics) -> list[str]:
    """Return the keys that a sweep of this learner can vary, in the order of the menu."""
    rule, clusters = scenario.rule, range(len(scenario.clusters))
    keys = [f"rule.{rule.parameter_key}", "eta"] if rule.parameter_key else ["eta"]
    if rule.soft:
        keys.append("eta_ratio")
    fields = rule.to_dict()
    # A height cannot vary alone under a learned metric, which needs f_W = −f_J.
    parts = ("edges",) if scenario.metric_rate else ("right", "wrong", "edges")
    keys += [f"rule.{part}.{i}" for part in parts for i in range(len(fields.get(part, ())))]
    keys += [f"clusters.{sigma}.p" for sigma in clusters if len(clusters) > 1]
    keys += [f"clusters.{sigma}.{key}" for key in cluster_keys(scenario) for sigma in clusters]
    keys += ["clusters.*.ell", *_keys_of_features(scenario), "K", "alpha_max", *FURTHER]
    return [*keys, "init.asymmetry", "init.off_plane", "rule"]


def _last_set(view: StudiesView, key: str) -> AxisView:
    """Return the axis as the user last had it for this key, or a fresh one."""
    return next((axis for axis in (view.across, view.up, *view.ranges) if axis.key == key), AxisView(key=key))


def shown_axes(scenario: Dynamics, view: StudiesView) -> dict[str, AxisView]:
    """Return the one or two axes that are shown, by their name.

    An axis whose parameter the learner lacks waits in the view. If that is the first axis, another parameter stands in.
    """
    keys, across = sweepable(scenario), view.across
    if across.key not in keys:
        key = next(key for key in keys if key != view.up.key)
        across = _last_set(view, key) if across.key or across == AxisView() else across.model_copy(update={"key": key})
    if view.up.key in keys and view.up.key != across.key:
        return {"across": across, "up": view.up}
    return {"across": across}


def with_axes(view: StudiesView, axes: dict[str, AxisView]) -> StudiesView:
    """Return the view with these axes, by their name. The ranges that they replace are kept for later."""
    now = {name: getattr(view, name) for name in AXES} | axes
    known = {axis.key: axis for axis in (*view.ranges, view.up, view.across) if axis != AxisView(key=axis.key)}
    shown = ["", *(axis.key for axis in now.values())]
    ranges = tuple(axis for key, axis in known.items() if key not in shown)
    return view.model_copy(update=now | {"ranges": ranges[-MOST_KEPT:]})


def with_named_range(scenario: Dynamics, view: StudiesView) -> StudiesView:
    """Return the view in which a range that a link gave without its key belongs to the parameter that is shown."""
    if view.across.key or view.across == AxisView():
        return view
    return with_axes(view, {"across": shown_axes(scenario, view)["across"]})


def _with_key(scenario: Dynamics, view: StudiesView, name: str, key: str) -> StudiesView:
    """Return the view with another parameter on one axis. Choosing the other axis's parameter swaps the two."""
    shown = shown_axes(scenario, view)
    other = "up" if name == "across" else "across"
    view = with_named_range(scenario, view)
    if other in shown and shown[other].key == key:
        if name not in shown:
            raise ScenarioError("this parameter is varied already; choose another")
        return with_axes(view, {name: shown[other], other: shown[name]})
    return with_axes(view, {name: AxisView() if key == "none" else _last_set(view, key)})


def edited_axis(scenario: Dynamics, view: StudiesView, name: str, part: str, value: Any) -> StudiesView:
    """Return the view after an edit of one part of an axis. Whatever is typed goes to the axis that is shown."""
    if part == "key":
        return _with_key(scenario, view, name, AxisView.read({"key": value}).key)
    axis = shown_axes(scenario, view).get(name, getattr(view, name))
    parameter = parameter_at(Dynamics, axis.key)
    if parameter and part in ("low", "high"):
        value = parameter.check(value) if parameter.whole else number(value, *parameter.limits)
    fields = axis.to_dict()
    if axis.values and part in ("low", "high", "count"):
        # An axis that lists its values becomes the range that its boxes show.
        fields = {"key": axis.key, "low": min(axis.values), "high": max(axis.values), "count": max(len(axis.values), 2)}
    return with_axes(view, {name: AxisView.read(fields | {part: value})})
