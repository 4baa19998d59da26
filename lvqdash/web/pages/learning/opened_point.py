"""The mode that states the number which the user has clicked in a study, to open its run on this page."""

from typing import Annotated

import numpy as np

from lvqdash.figures.quantities import wording_of
from lvqdash.figures.sweep_axes import in_shown_units, measure_name
from lvqdash.figures.text import LOSSES, format_number
from lvqdash.scenario.common import MeasureName
from lvqdash.scenario.dynamics import TRAINING_TIME, Asymptotics, Dynamics
from lvqdash.scenario.sweeps import task_and_measure
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Schedule, Time
from lvqdash.schema.values import one_of
from lvqdash.tasks.result import Measure
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.screen import Importance
from lvqdash.web.pages.learner import LearnerState
from lvqdash.web.pages.mode import Headline, Mode


class OpenedPoint(Model):
    """The point of a study at which the page was opened."""

    measure: MeasureName
    loss: Annotated[str, one_of(*LOSSES)] | None = None
    """None stands for the rule's own loss."""
    time: Time | None = None
    """None stands for the end of the run."""


def _scheduled_values(scenario: Dynamics, time: float) -> list[str]:
    """Return the value at this time of each setting that follows a schedule, as in "η = 0.5"."""
    settings = {"η": scenario.eta, "c": scenario.drift}
    if scenario.rule.declaration:
        settings[scenario.rule.declaration.symbol] = scenario.rule.parameter
    return [
        f"{symbol} = {format_number(setting.at(np.array([time]))[0], 4)}"
        for symbol, setting in settings.items()
        if isinstance(setting, Schedule)
    ]


def _about_point(point: OpenedPoint, scenario: Dynamics, context: Context) -> str:
    """Return a sentence with the clicked number, which is computed again for the run that is shown."""
    loss = point.loss or scenario.loss
    time = scenario.end if point.time is None else point.time
    task, name = task_and_measure(point.measure)
    measure, is_limit = Measure(name, loss), task is Asymptotics or name == "limit"
    # An early stop is sought on the run's own times, which a list of `times` would replace.
    run = scenario.as_task(Dynamics, {"alpha_max": max(time, TRAINING_TIME.limits[0])})
    result = context.result(scenario.as_task(Asymptotics) if is_limit else run, measure.details)
    value = result.reading(measure).values[0] if result.complete else None
    number = "" if value is None else f" = {format_number(in_shown_units(name, value), 4)}"
    words = (measure_name(name, loss) if name in task.measures else wording_of(name, scenario).title) + number
    when = f"{scenario.time_symbol} = {format_number(time, 4)}"
    if is_limit:
        own = "its error" if name == "limit" else "it"
        return f"You opened a limit of endless training: {words}. This run stops at {when}, so {own} can differ."
    if value is None:
        return ""
    at = "" if name in ("plateau_length", "stopped_at", "approximation_error") else f" at {when}"
    return f"The point that you opened: {', '.join([words, *_scheduled_values(scenario, time)])}{at}."


class AtOpenedPoint(Mode):
    """A remark on the point that was opened. The point is of one scenario, and goes when that is changed."""

    def show_results(self, headline: Headline) -> None:
        remark = _about_point(self.view.point, self.scenario, self.context)
        self.screen.say(Importance.FINDING, remark)
        if remark and self.theory.message:
            # The user has come for this number, so it stays beside the warning.
            self.screen.say(Importance.WARNING, f"{self.theory.message} {remark}")

    @staticmethod
    def after_edit(before: LearnerState, after: LearnerState, key: str, context: Context) -> LearnerState:
        if after.view.point and after.scenario != before.scenario and key != "preset":
            return after.with_view_fields(point=None)
        return after
