"""The mode for clusters that are not round, and for a metric that is learned."""

import math

import numpy as np

from lvqdash.figures.online.group_plane import group_names
from lvqdash.figures.text import format_number
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.theory.linear import has_closed_form
from lvqdash.web.framework.screen import Importance
from lvqdash.web.pages.learner import LearnerState
from lvqdash.web.pages.mode import Cards, Headline, Mode
from lvqdash.web.panels.curve import loss_in_words
from lvqdash.web.panels.data import plane_picker

_ALIKE = 1.1
"""Relevances whose ratio is below this are called alike."""
_HUGE = 1000
"""A ratio above this is only bounded."""


def has_features(state: LearnerState) -> bool:
    """Return whether the state's clusters have several groups of features."""
    return not state.scenario.mixture.is_round


def _about_relevances(result: DynamicsResult) -> str:
    """Return a sentence on which features count most at the end."""
    assert result.relevances is not None
    relevances, names = result.relevances[-1], group_names(result.scenario.mixture)
    most, least = int(np.argmax(relevances)), int(np.argmin(relevances))
    if relevances[most] < _ALIKE * relevances[least]:
        return "All features count about alike."
    is_huge = relevances[most] > _HUGE * relevances[least]
    ratio = f"over {_HUGE:,}" if is_huge else format_number(relevances[most] / relevances[least], 2)
    if len(names) == 2:
        return f"The {names[most]} count {ratio} times as much."
    return f"{names[most].capitalize()} counts {ratio} times as much as {names[least]}."


def _about_boundary(result: DynamicsResult) -> str:
    """Return a sentence on how to read the ellipses, with the angle to the best boundary where there is one."""
    reading = "An ellipse marks one standard deviation of its cluster."
    if len(result.scenario.clusters) > 2:
        return f"{reading} The plane cuts through two clusters, and a dashed one may lie outside it."
    planes = result.best_planes
    if result.angle is None or not planes or not result.scenario.rule.supervised or math.isinf(planes[-1].threshold):
        return reading
    degrees = round(math.degrees(result.angle[-1]))
    return f"{reading} In all N dimensions, the boundary ends {degrees}° off the best linear one."


class Features(Mode):
    """The ellipses in the place of the plane, and the relevances while they are learned."""

    def arrange(self, cards: Cards) -> None:
        cards.main = ["curve", "ellipses"]
        cards.spare = ["ellipses", "plane"]
        if self.scenario.learns_relevances:
            cards.spare.insert(0, "relevances")
            # A phone keeps only two plots in view.
            if not self.context.theme.compact:
                cards.main.insert(1, "relevances")
        cards.add_tool("ellipses", plane_picker(self.scenario, brief=self.context.theme.compact))

    def show_results(self, headline: Headline) -> None:
        result, best = self.theory, self.theory.best_linear_error
        if self.scenario.learns_relevances:
            headline.addition = _about_relevances(result)
        elif best is not None and self.scenario.rule.supervised:
            name = "Fisher's boundary" if has_closed_form(self.scenario.mixture) else "The best linear decision"
            headline.addition = f"{name} gets {loss_in_words(self.scenario, best[-1])}."
        self.screen.say(Importance.HINT, _about_boundary(result))
