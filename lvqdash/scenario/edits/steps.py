"""Edits of a drawn rule: making one from another rule, and cutting and joining its steps."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from lvqdash.rules import Rule
from lvqdash.rules.steps import EDGE, MOST_EDGES, Steps
from lvqdash.scenario.learner import Learner
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Schedule
from lvqdash.schema.values import number, whole_number
from lvqdash.theory.online.window import modulation

_SOFT_EDGES = np.array([-3, -2, -1.2, -0.6, 0, 0.6, 1.2, 2, 3])
"""In units of the window's half-width."""


def _first_parameter(rule: Rule) -> float:
    parameter = rule.parameter
    return parameter.values[0] if isinstance(parameter, Schedule) else math.inf if parameter is None else parameter


@lru_cache(maxsize=16)
def as_steps(rule: Rule) -> Rule:
    """The steps that a rule takes with two prototypes, at the start. A smooth window gets its mean over each step."""
    parameter = _first_parameter(rule)
    width = rule.window * parameter if rule.window and math.isfinite(parameter) else 0.0
    edges = np.array([float(f"{x:.3g}") for x in width * _SOFT_EDGES]) if rule.soft else np.unique([-width, 0, width])
    bounds = np.concatenate([[edges[0] - 3 * (width or 1)], edges, [edges[-1] + 3 * (width or 1)]])
    gaps = bounds[:-1, None] + np.diff(bounds)[:, None] * np.linspace(0.1, 0.9, 5)
    heights = modulation(rule, parameter, gaps.ravel()).reshape(*gaps.shape, 2).mean(axis=1)
    if not heights.any():
        return Steps.usual()
    heights = heights.round((2 if rule.soft else 9) - math.floor(math.log10(np.abs(heights).max())))
    needed = np.diff(heights, axis=0).any(axis=1) | (edges == 0)
    heights = heights[np.append(True, needed)]
    return Steps.of(edges[needed], heights[:, 0], heights[:, 1])


def is_exact(source: Rule, learner: Learner) -> bool:
    """Whether a rule's steps move this learner's prototypes as the rule does, judged on random distances."""
    if source.soft or isinstance(source.parameter, Schedule):
        return False
    drawn, parameter, K = as_steps(source), _first_parameter(source), len(learner.labels)
    reach = max(map(abs, drawn.edges), default=0) or 1
    for index, d in enumerate(reach * np.random.default_rng(0).standard_normal((60, K))):
        right, (own, theirs) = learner.right[index % len(learner.clusters)], np.zeros((2, K))
        drawn.modulate(d, right, parameter, own)
        source.modulate(d, right, parameter, theirs)
        if np.abs(own - theirs).max() > 1e-8:
            return False
    return True


def reach_of(rule: Rule, variance: float) -> float:
    """How far from the boundary the steps are worth showing."""
    return 1.4 * max(map(abs, rule.edges), default=0) or 4 * math.sqrt(variance)


def _short(value: float, room: float) -> float:
    return round(value, 1 - math.floor(math.log10(room))) + 0.0


def split(rule: Rule, where: Any, variance: float) -> Rule:
    """With a further edge: at a point of the editor, or else across the widest step in view. No run changes."""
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


def merged(rule: Rule, which: Any) -> Rule:
    """Without one edge, by default that between the most alike steps. The step nearer the boundary takes over."""
    if not rule.edges:
        raise ScenarioError("only one step is left")
    if which in ("", None):
        index = int(np.lexsort([-np.abs(rule.edges), np.abs(np.diff(rule.stairs[1:])).sum(axis=0)])[0])
    else:
        index = whole_number(which, 0, len(rule.edges) - 1)
    gone = index if rule.edges[index] <= 0 else index + 1
    if not np.delete(rule.stairs[1:], gone, axis=1).any():
        gone = 2 * index + 1 - gone
    return Steps.of(np.delete(rule.edges, index), np.delete(rule.right, gone), np.delete(rule.wrong, gone))


def within_one(learner: Learner) -> dict[str, Any]:
    """The changes that bring the heights within ±1 and leave the run as it is, by raising η; none if η cannot be."""
    rule, scale, eta = learner.rule, learner.rule.strength, learner.to_dict()["eta"]
    if scale <= 1 or learner.small_eta or learner.fastest_rate > 1000:
        return {}
    right, wrong = ([float(f"{height / scale:.10g}") for height in heights] for heights in (rule.right, rule.wrong))
    raised = [float(f"{value * scale:.10g}") for value in (eta["values"] if isinstance(eta, dict) else [eta])]
    return {
        "rule": rule.to_dict() | {"right": right, "wrong": wrong},
        "eta": eta | {"values": raised} if isinstance(eta, dict) else raised[0],
    }
