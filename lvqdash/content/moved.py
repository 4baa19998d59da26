"""Presets and lessons that show a table or single examples on the learning page, which open on the playground.

`scenario/moved.py` converts their states. A step keeps its identity, and with it the students' answers.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from lvqdash.content.lesson import Lesson, Step
from lvqdash.content.schema import Preset, Setting
from lvqdash.scenario import read_scenario
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.keys import flatten
from lvqdash.scenario.moved import check_choice, moved
from lvqdash.scenario.moved_names import control_on, controls_on, has_moved, plots_on
from lvqdash.schema.errors import ScenarioError

AnySetting = TypeVar("AnySetting", bound=Setting)


def _moved_setting(setting: AnySetting, plots: Sequence[str] = (), sliders: Sequence[str] = ()) -> AnySetting:
    """Return the setting in the form that its page reads, which is the same object if it has that form already."""
    is_learning = setting.page == "learning" and isinstance(setting.scenario, Dynamics)
    if not is_learning or not has_moved(setting.view, plots, sliders):
        return setting
    check_choice(setting.view)
    page, link, _ = moved(setting.as_link(), {}, plots=plots, sliders=sliders)
    pins = tuple(map(read_scenario, link.pins.values()))
    fields = {"page": page, "scenario": read_scenario(link.scenario), "view": link.view, "pins": pins}
    return setting.model_copy(update=fields)


def _is_on_table(step: Step) -> bool:
    return isinstance(step.scenario, Data) and not step.scenario.is_on_clusters


def _moved_value(key: str, value: Any) -> Any:
    """Return the value of a control as the playground takes it."""
    if key == "view.rank":
        return "ranking" if value in (True, "true") else "curve"
    return "clusters" if (key, value) == ("view.source", "model") else value


def _moved_changes(step: Step, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values to set by the keys that a moved step's page knows, without those that it has no control for."""
    moved_changes = {}
    for key, value in flatten(dict(changes)).items():
        if known := control_on(step.page, key, _is_on_table(step)):
            moved_changes[known] = _moved_value(key, value)
    return moved_changes


def _moved_step(given: Step) -> Step:
    step = _moved_setting(given, given.plots + given.reveals, given.sliders)
    if step is given:
        return given
    plots = plots_on(step.page, step.plots)
    fields: dict[str, Any] = {
        "identity": given.identity,
        "plots": tuple(plots),
        "reveals": tuple(name for name in plots_on(step.page, step.reveals) if name not in plots),
        "sliders": tuple(controls_on(step.page, step.sliders, _is_on_table(step))),
    }
    if step.number:
        fields["number"] = step.number.model_copy(update={"with": _moved_changes(step, step.number.changes)})
    return step.model_copy(update=fields)


def _moved_lesson(lesson: Lesson) -> Lesson:
    steps = []
    for index, step in enumerate(lesson.steps):
        try:
            steps.append(_moved_step(step))
        except ScenarioError as error:
            raise error.within("steps", index) from None
    picture = lesson.picture
    pictured = steps[picture.step - 1]
    if pictured is not lesson.steps[picture.step - 1]:
        (plot,) = plots_on(pictured.page, [picture.plot])
        picture = picture.model_copy(update={"plot": plot, "with": _moved_changes(pictured, picture.changes)})
    return lesson.model_copy(update={"steps": tuple(steps), "picture": picture})


def moved_item(item: Preset | Lesson) -> Preset | Lesson:
    """Return a preset or a lesson in which each state is on the page that shows it, in the form that this reads."""
    return _moved_lesson(item) if isinstance(item, Lesson) else _moved_setting(item)
