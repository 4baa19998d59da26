"""The studies "The long run" and "Rules side by side"."""

import math

from lvqdash.figures.plot import Plot
from lvqdash.figures.text import format_number
from lvqdash.scenario.dynamics import Asymptotics, Comparison, Dynamics
from lvqdash.schema.errors import ScenarioError
from lvqdash.status import Status
from lvqdash.tasks.asymptotics import AsymptoticsResult
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.screen import Importance, Screen, as_sentence
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.studies.study import show_plots
from lvqdash.web.pages.studies.view import StudiesView

_MEANINGS = {
    Status.OK: "The prototypes come to rest, in a state that is stable.",
    Status.DIVERGED: "The prototypes never settle, but their decision boundary does; the limit is extrapolated.",
}
_METHOD = "The soft rules learn at η times their softness, so that all steps are alike. Widths grow with the variance."


def _verdict(result: AsymptoticsResult) -> list[str]:
    """Return the headline's parts about how the run ends."""
    parts = [result.behaviour]
    if result.status == Status.OK and result.scenario.rule.supervised:
        places = min(-math.floor(math.log10(result.uncertainty)), 5)
        uncertainty = math.ceil(result.uncertainty * 10**places) / 10**places
        parts.append(f"ε(∞) = {result.error:.{places}f} ± {uncertainty:.{places}f}")
    elif result.status == Status.OK and result.quantisation_error is not None:
        parts.append(f"E(∞) = {format_number(result.quantisation_error, 5)}")
    if result.one_label is not None:
        parts.append("one label for all")
    return parts


def _remark(result: AsymptoticsResult) -> str:
    remark = result.message or _MEANINGS[result.ending]
    if result.critical_delta is not None:
        remark += f" Below the critical window δ_c = {format_number(result.critical_delta, 4)} they diverge."
    if result.critical_eta is not None:
        remark += f" Above the critical rate η_c = {format_number(result.critical_eta, 4)} they do not specialise."
    return remark


def asymptotics_study(scenario: Dynamics, view: StudiesView, context: Context, screen: Screen) -> None:
    """Show the study of where endless training leads."""
    learner = scenario.as_task(Asymptotics)
    result: AsymptoticsResult = context.result(learner)
    parts = _verdict(result) if result.complete else ["following the run"]
    screen.headline = " · ".join([scenario.rule.title, *parts])
    if result.complete:
        screen.say(Importance.WARNING if result.message else Importance.READING, _remark(result))
    show_plots([Plot(name, learner) for name in ("limit", "size")], context, screen)


def rules_study(scenario: Dynamics, view: StudiesView, context: Context, screen: Screen) -> None:
    """Show the study of five built-in rules on the same data, and of the user's own rule if there is one."""
    names = ("rivals", "verdicts")
    try:
        comparison = scenario.as_task(Comparison)
        result = context.result(comparison)
    except ScenarioError as error:
        screen.headline = "The rules cannot be compared here"
        screen.say(Importance.REFUSAL, as_sentence(in_words(error)))
        reason = "The rules cannot be compared<br>with these settings."
        blanks = [Plot(name, scenario, title="Rules side by side", refusal=reason) for name in names]
        show_plots(blanks, context, screen)
        return
    screen.headline = f"{'Your rule and five others' if scenario.rule.is_own else 'Five rules'} on the same data"
    if result.best_linear_error is not None:
        screen.headline += f" · best linear {result.best_linear_error:.4f}"
    screen.say(Importance.READING, _METHOD)
    if result.message:
        screen.say(Importance.WARNING, f"{result.message} {_METHOD}")
    show_plots([Plot(name, comparison) for name in names], context, screen)
