"""The studies page: conclusions from many runs."""

from typing import Any

from lvqdash.content.schema import Preset
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Link
from lvqdash.web.framework import controls
from lvqdash.web.framework.page import Places, State
from lvqdash.web.framework.reply import Drawing, Slot
from lvqdash.web.pages.learner import LearnerPage
from lvqdash.web.pages.studies.limits import asymptotics_study, rules_study
from lvqdash.web.pages.studies.schedule import own_course, schedule_study
from lvqdash.web.pages.studies.sweep import sweep_study, sweepable
from lvqdash.web.pages.studies.view import STUDIES, StudiesView

_STUDIES = {"sweep": sweep_study, "asymptotics": asymptotics_study, "rules": rules_study, "schedule": schedule_study}


def _as_range(axis: dict[str, Any]) -> None:
    """An axis that lists its values becomes the range that its boxes show."""
    if values := axis.pop("values", None):
        axis |= {"low": min(values), "high": max(values), "count": max(len(values), 2)}


class StudiesPage(LearnerPage[StudiesView]):
    name, path, title = "studies", "/studies", "Studies"
    view_type = StudiesView

    def frame(self, slot: Places) -> list[Any]:
        tabs = controls.tabs("view.study", "Study", STUDIES)
        return controls.workbench(self.panel(slot), [slot("study-plots")], [slot("study-form")], [], above=tabs)

    def edit(self, link: Link, key: str, value: Any) -> Link:
        """A range or a schedule belongs to its parameter, and goes when that changes."""
        if key in ("view.across.key", "view.up.key"):
            link.view[key.split(".")[1]] = {}
        elif key.startswith(("view.across.", "view.up.")):
            _as_range(link.view.get(key.split(".")[1], {}))
        if key in ("view.own", "rule.name"):
            link.view["course"] = None
        if key == "rule.name":
            link.view |= {"low": None, "high": None}
        if key.startswith("view.course.") and not link.view.get("course"):
            state = self.read(link)
            link.view["course"] = own_course(state.scenario, state.view)
        if key.startswith("view.across.") and not link.view.get("across", {}).get("key"):
            link.view.setdefault("across", {})["key"] = sweepable(self.read(link).scenario)[0]
        return super().edit(link, key, value)

    def draw(self, state: State[Dynamics, StudiesView], drawing: Drawing) -> None:
        self.show_panel(state, drawing)
        study = _STUDIES[state.view.study](state.scenario, state.view, drawing)
        description = self.show_preset(state, drawing)
        drawing.values["view.study"] = state.view.study
        drawing.texts |= {"headline": study.headline, "remark": description or study.remark}
        drawing.slots |= {
            "study-plots": Slot(list(study.plots), lambda: list(map(controls.plot, study.plots))),
            "study-form": study.form,
        }
        drawing.slots.pop("plane-picker")
        drawing.scenarios = lambda: study.scenarios or [state.scenario]
        drawing.show(study.plots, study.plots)

    def is_preset(self, state: State[Dynamics, StudiesView], preset: Preset) -> bool:
        return super().is_preset(state, preset) and state.view == StudiesView.read(preset.view)
