"""The studies "The long run" and "Rules side by side"."""

import math

from lvqdash.figures.online.at_rest import RATES_TITLE, STATE_TITLE
from lvqdash.figures.plot import Plot
from lvqdash.figures.text import format_number
from lvqdash.scenario.dynamics import Asymptotics, Comparison, Dynamics
from lvqdash.schema.errors import ScenarioError
from lvqdash.status import Status
from lvqdash.tasks.asymptotics import AsymptoticsResult
from lvqdash.tasks.comparison import ComparisonResult
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.screen import Importance, Screen, as_sentence
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.mode import Cards
from lvqdash.web.pages.studies.study import show_plots
from lvqdash.web.pages.studies.view import StudiesView
from lvqdash.web.pages.studies.words import span
from lvqdash.web.panels.phrases import loss_number, percent, scoring

_DIVERGES = "The prototypes never settle, but their decision boundary does; the limit is extrapolated."
_AT_REST = {"rest": STATE_TITLE, "growth_rates": RATES_TITLE}
"""The plots that need a state at rest, with their titles."""
_FATES = {Status.OK: "settle", Status.DIVERGED: "diverge"}
_NO_LIMIT = {
    Status.COLLAPSED: "{} lets two prototypes collapse into one, and the theory ends there.",
    Status.UNDECIDED: "{} is still undecided: its prototypes have neither settled nor clearly diverged.",
}
_SURE = 5e-4
"""The uncertainty of an error up to which its percentage is stated without an "about"."""
_METHOD = "A soft rule's rate is multiplied by its softness, so that steps are alike. Widths grow with the variance."


def _limit_headline(result: AsymptoticsResult) -> str:
    """Return the sentence on where endless training leads."""
    title, loss = result.scenario.rule.title, result.scenario.loss
    if not result.complete:
        return f"{title} is being followed into the long run…"
    if result.status != Status.OK and result.R is not None:
        return f"{title} stays in a state that is unstable, so its limit is undecided."
    if result.status != Status.OK:
        return _NO_LIMIT.get(result.status, _NO_LIMIT[Status.UNDECIDED]).format(title)
    fate, limit = _FATES[result.ending], getattr(result, loss)
    if limit is None:
        return f"{title} has no known limit, and its prototypes {fate}."
    number = loss_number(loss, limit)
    if result.one_label is not None:
        return f"{title} ends up giving every example one label, and gets {number} wrong. Its prototypes {fate}."
    if loss == "error" and result.uncertainty > _SURE:
        number = f"about {number}"
    return f"{title} {scoring(loss, number)} in the long run, and its prototypes {fate}."


def _in_full(result: AsymptoticsResult) -> str:
    """Return a sentence with all digits of the limit that are known, or an empty text if there is no limit."""
    if result.status == Status.OK and result.scenario.rule.supervised:
        places = min(-math.floor(math.log10(result.uncertainty)), 5)
        uncertainty = math.ceil(result.uncertainty * 10**places) / 10**places
        return f"The error tends to {result.error:.{places}f} ± {uncertainty:.{places}f}."
    if result.status == Status.OK and result.quantisation_error is not None:
        return f"The quantisation error tends to {format_number(result.quantisation_error, 5)}."
    return ""


def _stability(result: AsymptoticsResult) -> str:
    """Return the sentences on what becomes of a small disturbance of the state at rest, if there is such a state."""
    rates = result.growth_rates
    if rates is None:
        return ""

    def course(rate: float) -> str:
        return f"exp({format_number(rate, 2)} {result.scenario.time_symbol})"

    if rates[0] > 0:
        return f"An asymmetry grows as {course(rates[0])}."
    if rates[0] == 0:
        return "The prototypes come to rest. Some disturbances neither grow nor fade, so where they rest can vary."
    return f"The prototypes come to rest, and the slowest disturbance fades as {course(rates[0])}."


def _remark(result: AsymptoticsResult) -> str:
    reason = result.message or (_DIVERGES if result.ending == Status.DIVERGED else "")
    remark = " ".join(filter(None, [reason, _stability(result), _in_full(result)]))
    if result.critical_delta is not None:
        remark += f" Below the critical window δ_c = {format_number(result.critical_delta, 4)} they diverge."
    if result.critical_eta is not None:
        remark += f" Above the critical rate η_c = {format_number(result.critical_eta, 4)} they do not specialise."
    return remark


def asymptotics_study(scenario: Dynamics, view: StudiesView, context: Context, screen: Screen) -> None:
    """Show the study of where endless training leads."""
    learner = scenario.as_task(Asymptotics)
    result: AsymptoticsResult = context.result(learner)
    screen.headline = _limit_headline(result)
    if result.complete:
        # The only message so far is a preset's description, which must not hide the limit's digits.
        if screen.remark:
            screen.say(Importance.DESCRIPTION, f"{screen.remark} {_in_full(result)}".strip())
        screen.say(Importance.WARNING if result.message else Importance.READING, _remark(result))
    has_rest, main = result.R is not None, ["limit", "size"]
    refusal = "" if has_rest else "No state at rest was found." if result.complete else "Following the run…"
    plots = [Plot(name, learner) for name in main]
    plots += [Plot(name, learner, title=title, refusal=refusal) for name, title in _AT_REST.items()]
    show_plots(plots, context, screen, Cards(main=main, spare=list(_AT_REST) if has_rest else []))


def _rules_headline(result: ComparisonResult) -> str:
    """Return the sentences on the rules' least limits. No winner is named, since several rules often tie."""
    if not result.complete:
        rules = "Your rule and five others" if result.scenario.rule.is_own else "Five rules"
        return f"{rules} are being trained on the same data…"
    limits = [row.least for row in result.table if row.least is not None]
    if not limits:
        return "None of the rules reaches a limit on these data."
    rules = "the rules" if len(limits) == len(result.table) else "the rules with a limit"
    headline = f"At best {rules} end with {span(percent, min(limits), max(limits))} wrong."
    if result.best_linear_error is None:
        return headline
    return f"{headline} The best flat boundary gets {percent(result.best_linear_error)}."


def rules_study(scenario: Dynamics, view: StudiesView, context: Context, screen: Screen) -> None:
    """Show the study of five built-in rules on the same data, and of the user's own rule if there is one."""
    names = ("rivals", "verdicts")
    try:
        comparison = scenario.as_task(Comparison)
        result = context.result(comparison)
    except ScenarioError as error:
        screen.headline = "The rules cannot be compared with these settings."
        screen.say(Importance.REFUSAL, as_sentence(in_words(error)))
        reason = "The rules cannot be compared<br>with these settings."
        blanks = [Plot(name, scenario, title="Rules side by side", refusal=reason) for name in names]
        show_plots(blanks, context, screen)
        return
    screen.headline = _rules_headline(result)
    screen.say(Importance.READING, _METHOD)
    if result.message:
        screen.say(Importance.WARNING, f"{result.message} {_METHOD}")
    show_plots([Plot(name, comparison) for name in names], context, screen)
