"""The studies page: conclusions from many runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from dash import html

from lvqdash.content.schema import Preset
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import TRAINING_TIME, Asymptotics, Comparison, Dynamics
from lvqdash.scenario.learner import RATE
from lvqdash.scenario.links import Link
from lvqdash.scenario.searches import ScheduleSearch
from lvqdash.scenario.training_set import OnStoredSet
from lvqdash.schema.parameters import parameter_at
from lvqdash.schema.values import number
from lvqdash.tasks.measuring import sweep_of
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.scenario_page import BEGIN_ANEW
from lvqdash.web.framework.screen import Places, Screen, Slot
from lvqdash.web.framework.wording import control_name
from lvqdash.web.pages.learner import LearnerPage, shown_learner
from lvqdash.web.pages.studies.axes import AXES, edited_axis, shown_axes, with_named_range
from lvqdash.web.pages.studies.limits import asymptotics_study, rules_study
from lvqdash.web.pages.studies.schedule import edited_course, own_course, schedule_study
from lvqdash.web.pages.studies.searches import declaration, own_key, searched_key, with_own_courses, with_own_searches
from lvqdash.web.pages.studies.set_view import clicked, view_of
from lvqdash.web.pages.studies.stand_in import (
    StudiesState,
    stand_in_words,
    with_rule_aside,
    with_stand_in,
    without_stand_in,
)
from lvqdash.web.pages.studies.sweep import sweep_study, view_of_sweep
from lvqdash.web.pages.studies.training_set import training_set_study
from lvqdash.web.pages.studies.view import STUDIES, AxisView, StudiesView
from lvqdash.web.panels.learner import learner_panel
from lvqdash.web.panels.steps import OtherPage

_STUDIES = {
    "sweep": sweep_study,
    "asymptotics": asymptotics_study,
    "rules": rules_study,
    "schedule": schedule_study,
    "training_set": training_set_study,
}
_VIEW_OF_TASK: dict[str, dict[str, Any]] = {"asymptotics": {"study": "asymptotics"}, "comparison": {"study": "rules"}}


def _key_of(axes: Mapping[str, AxisView], name: str) -> str | None:
    return axes[name].key if name in axes else None


def _with_study(state: StudiesState, study: Any) -> StudiesState:
    """Return the state on another tab. That of the training set takes a rule that has a theory, until it is left."""
    state = replace(state, view=with_named_range(state.scenario, state.view)).with_view({"study": study})
    return with_stand_in(state) if state.view.study == "training_set" else without_stand_in(state)


def _edited_view(state: StudiesState, key: str, value: Any) -> StudiesState:
    """Return the state after an edit of the view, whose key comes without the prefix `view.`.

    Two keys are no fields: `set.place` is a click in the phase diagram, and `knot.…` edits the schedule.
    """
    name, _, part = key.partition(".")
    if name in AXES and part:
        return replace(state, view=edited_axis(state.scenario, state.view, name, part, value))
    if key == "set.place":
        return state.with_view(clicked(value))
    if key == "study":
        return _with_study(state, value)
    if name == "knot":
        return state.with_view({"course": edited_course(state.scenario, state.view, part, value).to_dict()})
    if key in ("low", "high"):
        value = number(value, *declaration(searched_key(state.scenario, state.view)).limits)
    return state.with_view({key: value})


class StudiesPage(LearnerPage[StudiesView]):
    """The page that shows one study of a learner at a time. `study.py` says what a study is."""

    name, path, title = "studies", "/studies", "Studies"
    view_type = StudiesView
    grids: ClassVar[tuple[str, ...]] = (*LearnerPage.grids, "view.course")
    other_page = OtherPage("Draw it →", "Takes your rule to its editor, on the learning page.", "/", {})

    def frame(self, presets: html.Div, slot: Places) -> list[Any]:
        tabs = controls.tabs("view.study", "Study", STUDIES)
        panel = learner_panel(presets, slot)
        return controls.two_columns(
            panel, [slot("study-plots")], [slot("study-form")], [slot("study-details")], above=tabs
        )

    def link_for(self, scenario: Scenario) -> Link | None:
        if isinstance(scenario, OnStoredSet):
            usual = {"eta": RATE.default, "alpha_max": TRAINING_TIME.default, "weight_decay": 0}
            own = view_of(scenario)
            if own is None:
                return None
            return Link(scenario.as_task(Dynamics, usual).to_dict(), {"study": "training_set", "set": own})
        if not isinstance(scenario, (Dynamics, Asymptotics, ScheduleSearch, Comparison)):
            return None
        learner = shown_learner(scenario)
        view = _VIEW_OF_TASK.get(scenario.task)
        if scenario.sweep:
            view = view_of_sweep(sweep_of(scenario), learner) if isinstance(scenario, (Dynamics, Asymptotics)) else None
        elif isinstance(scenario, ScheduleSearch):
            view = {"study": "schedule", "low": scenario.bounds[0], "high": scenario.bounds[1]}
            if scenario.of_eta:
                view["searched"] = "eta"
        return None if view is None else Link(learner.to_dict(), view)

    def edit(self, state: StudiesState, key: str, value: Any, context: Context) -> StudiesState:
        if key.startswith("view."):
            edited = _edited_view(state, key.removeprefix("view."), value)
        else:
            state = replace(state, view=with_named_range(state.scenario, state.view))
            edited = super().edit(state, key, value, context)
        if key in BEGIN_ANEW:
            return edited
        if key != "view.study" and edited.scenario.rule.name != state.scenario.rule.name:
            edited = with_rule_aside(edited, None)
        return replace(edited, view=with_own_searches(edited.view, (state.scenario, state.view), edited.scenario))

    def begun_anew(self, state: StudiesState, fresh: StudiesState, given: Sequence[StudiesState]) -> StudiesState:
        """Put the user's own schedules aside in the fresh state."""
        after = super().begun_anew(state, fresh, given)
        not_own = [each.view.course for each in given]
        return replace(after, view=with_own_courses(after.view, (state.scenario, state.view), not_own))

    def main_slider(self, state: StudiesState) -> str:
        return "view.set.alpha" if state.view.study == "training_set" else super().main_slider(state)

    def edit_cells(self, state: StudiesState, cells: Mapping[str, Any]) -> StudiesState:
        """Take the points of the user's schedule too, whose values must lie within its parameter's limits."""
        if not next(iter(cells)).startswith("view."):
            return super().edit_cells(state, cells)
        typed = {key.removeprefix("view."): value for key, value in cells.items()}
        if parameter := parameter_at(Dynamics, own_key(state.scenario, state.view) or ""):
            typed |= {key: number(value, *parameter.limits) for key, value in typed.items() if ".values." in key}
        return state.with_view({"course": own_course(state.scenario, state.view)} | typed)

    def side_effects(self, before: StudiesState, after: StudiesState, key: str) -> Iterator[str]:
        rule = after.scenario.rule
        if key == "view.study" and rule != before.scenario.rule:
            if aside := after.view.set.rule_aside:
                yield f"{stand_in_words(rule, aside)} Your rule returns when you leave this tab."
            else:
                yield f"The rule is {rule.title} again."
            return
        yield from super().side_effects(before, after, key)
        course = before.view.course
        if key in BEGIN_ANEW and course and any(course == kept.course for kept in after.view.searches):
            if own_key(before.scenario, before.view) == own_key(after.scenario, after.view):
                yield "Another schedule has taken the place of yours. The browser's Back button returns to it."
            else:
                yield "Your schedule is put aside, and returns when you choose it under Schedules."
        old, new = (shown_axes(state.scenario, state.view) for state in (before, after))
        moved = [name for name in AXES if key != f"view.{name}.key" and _key_of(old, name) != _key_of(new, name)]
        if moved and after.view.study == "sweep" and key not in BEGIN_ANEW:
            varied = " and ".join(control_name(axis.key) for axis in new.values())
            yield f"The sweep now varies {varied}."

    def show(self, state: StudiesState, context: Context) -> Screen:
        screen = Screen(slots={"study-form": Slot(), "study-panel": Slot(), "study-details": Slot()})
        self.show_panel(state, screen)
        self.show_preset(state, context, screen)
        screen.show_view(state.view, "study")
        _STUDIES[state.view.study](state.scenario, state.view, context, screen)
        return screen

    def is_preset(self, state: StudiesState, preset: Preset) -> bool:
        """Compare the settings of the studies too."""
        if not super().is_preset(state, preset):
            return False
        given = StudiesView.read(preset.view)
        return all(getattr(state.view, key) == getattr(given, key) for key in given.work_keys)
