"""The studies "The long run" and "Rules side by side"."""

import math

from lvqdash.figures.plot import Plot
from lvqdash.figures.text import format_number
from lvqdash.scenario.asymptotics import Asymptotics
from lvqdash.scenario.dynamics import Comparison, Dynamics
from lvqdash.schema.errors import ScenarioError
from lvqdash.status import Status
from lvqdash.tasks.asymptotics import AsymptoticsResult
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.studies.view import StudiesView, Study

_MEANINGS = {
    Status.OK: "The prototypes come to rest, in a state that is stable.",
    Status.DIVERGED: "The prototypes never settle, but their decision boundary does; the limit is extrapolated.",
}


def _verdict(result: AsymptoticsResult) -> tuple[str, str]:
    parts, remark = [result.behaviour], result.message or _MEANINGS[result.ending]
    if not result.scenario.rule.supervised and result.status == Status.OK:
        parts += [] if result.quantisation_error is None else [f"E(∞) = {format_number(result.quantisation_error, 5)}"]
    elif result.status == Status.OK:
        places = min(-math.floor(math.log10(result.uncertainty)), 5)
        parts.append(
            f"ε(∞) = {result.error:.{places}f} ± {math.ceil(result.uncertainty * 10**places) / 10**places:.{places}f}"
        )
    parts += ["one label for all"] * (result.one_label is not None)
    if result.critical_delta is not None:
        remark += f" Below the critical window δ_c = {format_number(result.critical_delta, 4)} they diverge."
    if result.critical_eta is not None:
        remark += f" Above the critical rate η_c = {format_number(result.critical_eta, 4)} they do not specialise."
    return " · ".join(parts), remark


def asymptotics_study(scenario: Dynamics, view: StudiesView, context: Context) -> Study:
    learner = scenario.as_task(Asymptotics)
    result: AsymptoticsResult = context.result(learner)
    headline, remark = _verdict(result) if result.complete else ("following the run", "")
    return Study(f"{scenario.rule.title} · {headline}", remark, [Plot(name, learner) for name in ("limit", "size")])


def rules_study(scenario: Dynamics, view: StudiesView, context: Context) -> Study:
    names = ("rivals", "verdicts")
    try:
        comparison = scenario.as_task(Comparison)
        result = context.result(comparison)
    except ScenarioError as error:
        reason = "The rules cannot be compared<br>with these settings."
        plots = [Plot(name, scenario, title="Rules side by side", refusal=reason) for name in names]
        cause = in_words(error)
        return Study("The rules cannot be compared here", f"{cause[0].upper()}{cause[1:]}.", plots)
    best = result.best_linear_error
    method = (
        "The soft rules learn at η times their softness, so that all steps are alike. Widths grow with the variance."
    )
    return Study(
        ("Your rule and five others" if scenario.rule.is_drawn else "Five rules")
        + " on the same data"
        + ("" if best is None else f" · best linear {best:.4f}"),
        f"{result.message or ''} {method}".lstrip(),
        [Plot(name, comparison) for name in names],
    )
