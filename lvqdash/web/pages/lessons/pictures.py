"""The plot that the picture on a lesson's card shows."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from lvqdash.content.lesson import Lesson, Picture
from lvqdash.figures.plot import Plot
from lvqdash.schema.errors import ScenarioError
from lvqdash.web.framework.scenario_page import ScenarioPage
from lvqdash.web.framework.thumbnails import Wanted
from lvqdash.web.pages.lessons.exercise import Exercise, quick_context


def _plot(picture: Picture, exercise: Exercise) -> Plot:
    """Return the plot that a picture shows of its step, without pins. Raise `ScenarioError` if an edit is refused."""
    context = quick_context()
    revision = exercise.revised(exercise.first, picture.edits, context)
    for key, problem in revision.refused.items():
        raise ScenarioError(problem, f"with.{key}")
    state, name = replace(revision.state, pins={}), picture.plot or exercise.step.plots[0]
    plots = exercise.page.show(state, context.undrawn([name])).plots
    if name not in plots:
        raise ScenarioError("the step has no such plot with these settings", "plot")
    plot = plots[name]()
    return replace(plot, options=plot.options._replace(cursor=state.view.cursor, relief="map"))


def picture_of(lesson: Lesson, pages: Mapping[str, ScenarioPage[Any, Any]]) -> Wanted:
    """Return the picture that a lesson's card is to have, without computing anything."""
    picture = lesson.picture
    step = lesson.steps[picture.step - 1]
    return Wanted([repr(picture), repr(step)], partial(_plot, picture, Exercise(step, pages[step.page])))
