"""Edits of a drawing, which is a rule of `Steps`: making one, putting it aside, and cutting and joining its steps.

No other module of the edits asks whether a rule is a drawing.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from lvqdash.rules import Rule
from lvqdash.rules.steps import EDGE, MOST_EDGES, Steps
from lvqdash.scenario.edits.fields import rounded, scaled
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.learner import Learner
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Schedule
from lvqdash.schema.values import number, whole_number
from lvqdash.theory.online.window import modulation

_SOFT_EDGES = np.array([-3, -2, -1.2, -0.6, 0, 0.6, 1.2, 2, 3])
"""The edges of the steps that stand for a smooth window, in units of its half-width."""


def _first_parameter(rule: Rule) -> float:
    """Return the first value of a rule's parameter, or ∞ if it has none."""
    parameter = rule.parameter
    if isinstance(parameter, Schedule):
        return parameter.values[0]
    return math.inf if parameter is None else parameter


def drawing_of(rule: Rule) -> Steps:
    """Return the rule as a drawing, or refuse the edit if it is none."""
    if not isinstance(rule, Steps):
        raise ScenarioError(f"{rule.title} has no steps")
    return rule


def own_drawing(rule: Rule, kept: Kept) -> Rule | None:
    """Return the rule if it is a drawing of the user's own, and not just the untouched copy of another rule."""
    if not isinstance(rule, Steps) or (kept.source and as_steps(kept.source) == rule):
        return None
    return rule


def switched(old: Rule, usual: Rule, kept: Kept) -> tuple[Rule, Kept]:
    """Return the rule that follows `old` when the user chooses another, which is `usual` unless that is a drawing.

    A drawing that is left goes into `kept`. A new drawing starts as a copy of the old rule, unless an earlier drawing
    only had to give way to that rule for a while, and so comes back.
    """
    if isinstance(old, Steps):
        if isinstance(usual, Steps):
            return old, kept
        return usual, kept.but(source=None, drawing=own_drawing(old, kept) or kept.drawing)
    if not isinstance(usual, Steps):
        return usual, kept
    if kept.rule == Steps.identifier and kept.drawing:
        return kept.drawing, kept.but(drawing=None)
    return as_steps(old), kept.but(source=old)


def put_aside(rule: Rule, kept: Kept) -> Kept:
    """Return `kept` with a rule that must give way for a while. A drawing is kept whole, any other by its name."""
    return kept.but(rule=rule.name, drawing=rule if isinstance(rule, Steps) else kept.drawing)


@lru_cache(maxsize=16)
def as_steps(rule: Rule) -> Steps:
    """Return the steps that imitate a rule with two prototypes, at the first value of its parameter.

    A smooth window gets its mean over each step.
    """
    parameter = _first_parameter(rule)
    width = rule.window * parameter if rule.window and math.isfinite(parameter) else 0.0
    edges = np.array([float(f"{x:.3g}") for x in width * _SOFT_EDGES]) if rule.soft else np.unique([-width, 0, width])
    bounds = np.concatenate([[edges[0] - 3 * (width or 1)], edges, [edges[-1] + 3 * (width or 1)]])
    # Each step is probed at five gaps d_J − d_W.
    gaps = bounds[:-1, None] + np.diff(bounds)[:, None] * np.linspace(0.1, 0.9, 5)
    heights = modulation(rule, parameter, gaps.ravel()).reshape(*gaps.shape, 2).mean(axis=1)
    if not heights.any():
        return Steps.usual()
    heights = heights.round((2 if rule.soft else 9) - math.floor(math.log10(np.abs(heights).max())))
    # An edge is needed where a height changes, and the decision boundary always keeps one.
    needed = np.diff(heights, axis=0).any(axis=1) | (edges == 0)
    heights = heights[np.append(True, needed)]
    return Steps.of(edges[needed], heights[:, 0], heights[:, 1])


def is_exact(source: Rule, learner: Learner) -> bool:
    """Return whether `as_steps(source)` moves this learner's prototypes as `source` does, on random distances."""
    if source.soft or isinstance(source.parameter, Schedule):
        return False
    drawn = as_steps(source)
    parameter = _first_parameter(source)
    K = len(learner.labels)
    reach = max(map(abs, drawn.edges), default=0) or 1
    for index, d in enumerate(reach * np.random.default_rng(0).standard_normal((60, K))):
        right = learner.right[index % len(learner.clusters)]
        own, theirs = np.zeros((2, K))
        drawn.modulate(d, right, parameter, own)
        source.modulate(d, right, parameter, theirs)
        if np.abs(own - theirs).max() > 1e-8:
            return False
    return True


def reach_of(rule: Rule, variance: float) -> float:
    """Return the largest |d_J − d_W| up to which the steps are worth showing, for data of this variance."""
    return 1.4 * max(map(abs, rule.edges), default=0) or 4 * math.sqrt(variance)


def _short(value: float, room: float) -> float:
    """Return a value rounded to the second digit of `room`, the width of the step that it lies in."""
    return round(value, 1 - math.floor(math.log10(room))) + 0.0


def split(rule: Steps, where: Any, variance: float) -> Steps:
    """Return the rule with a further edge, which changes no run.

    The edge lies at `where`, a number or a point of the editor. If that is empty, it halves the widest step in view.
    """
    if len(rule.edges) == MOST_EDGES:
        raise ScenarioError(f"a rule can have at most {MOST_EDGES + 1} steps")
    if where in ("", None):
        reach = min(reach_of(rule, variance), EDGE.limits[1])
        bounds = np.array([-reach, *rule.edges, reach])
        widest = int(np.diff(bounds).argmax())
        edge = _short(float(bounds[widest : widest + 2].mean()), float(np.diff(bounds)[widest]))
    else:
        edge = number(where[0] if isinstance(where, (list, tuple)) else where, *EDGE.limits)
    if edge in rule.edges:
        raise ScenarioError(f"there is an edge at {edge:g} already")
    step = int(np.searchsorted(rule.edges, edge))
    right, wrong = (heights[: step + 1] + heights[step:] for heights in (rule.right, rule.wrong))
    return Steps.of(sorted([*rule.edges, edge]), right, wrong)


def merged(rule: Steps, which: Any) -> Steps:
    """Return the rule without the edge of the index `which`.

    If that is empty, the edge between the most alike steps goes. The step nearer to the decision boundary takes over.
    """
    if not rule.edges:
        raise ScenarioError("only one step is left")
    if which in ("", None):
        jumps = np.abs(np.diff(rule.stairs[1:])).sum(axis=0)
        index = int(np.lexsort([-np.abs(rule.edges), jumps])[0])
    else:
        index = whole_number(which, 0, len(rule.edges) - 1)
    gone = index if rule.edges[index] <= 0 else index + 1
    if not np.delete(rule.stairs[1:], gone, axis=1).any():
        # That step is the only one with a height, so its neighbour goes instead.
        gone = 2 * index + 1 - gone
    return Steps.of(np.delete(rule.edges, index), np.delete(rule.right, gone), np.delete(rule.wrong, gone))


def within_one(learner: Learner) -> dict[str, Any]:
    """Return the changes that bring a drawing's heights within ±1, and raise η so that the run stays as it is.

    There are none if the heights are within ±1 already, or if η cannot be raised.
    """
    rule = drawing_of(learner.rule)
    scale = rule.strength
    if scale <= 1 or learner.small_eta or learner.fastest_rate > 1000:
        return {}
    right, wrong = rounded(rule.stairs[1:] / scale)
    return {"rule": rule.to_dict() | {"right": right, "wrong": wrong}, "eta": scaled(learner.to_dict()["eta"], scale)}
