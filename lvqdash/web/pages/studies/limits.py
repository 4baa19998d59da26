"""The studies "The long run" and "Rules side by side"."""

import math

from lvqdash.figures.online.long_run import LongRun, rivals_figure, verdicts, verdicts_figure
from lvqdash.figures.parts import blank
from lvqdash.figures.text import format_number
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.studies import Asymptotics
from lvqdash.schema.errors import ScenarioError
from lvqdash.solvers.online.stepwise import grown
from lvqdash.tasks.asymptotics import AsymptoticsResult, asymptotics_job
from lvqdash.tasks.comparison import comparison_job, rivals
from lvqdash.web.framework.reply import Drawing
from lvqdash.web.pages.learning.runs import run_for_page
from lvqdash.web.pages.studies.view import StudiesView, Study

_MEANINGS = {
    "stationary": "The prototypes come to rest, in a state that is stable.",
    "divergent": "The prototypes never settle, but their decision boundary does; the limit is extrapolated.",
    "collapsed": "Two prototypes collide, and the limit η → 0 has no curve beyond. The error is the last one reached.",
}


def _without_time(scenario: Dynamics) -> Asymptotics:
    return Asymptotics.read(
        {key: value for key, value in scenario.to_dict().items() if key not in ("task", "alpha_max")}
    )


def _verdict(result: AsymptoticsResult) -> tuple[str, str]:
    parts, remark = [result.behaviour], result.message or _MEANINGS[result.behaviour]
    if not result.scenario.rule.supervised:
        parts += (
            [f"E(∞) = {format_number(result.quantisation_error, 5)}"] if result.quantisation_error is not None else []
        )
    elif result.behaviour != "undecided":
        places = min(-math.floor(math.log10(result.uncertainty)), 5)
        parts.append(
            f"ε(∞) = {result.error:.{places}f} ± {math.ceil(result.uncertainty * 10**places) / 10**places:.{places}f}"
        )
    if result.critical_delta is not None:
        remark += f" Below the critical window δ_c = {format_number(result.critical_delta, 4)} they diverge."
    if result.critical_eta is not None:
        remark += f" Above the critical rate η_c = {format_number(result.critical_eta, 4)} they do not specialise."
    return " · ".join(parts), remark


def asymptotics_study(scenario: Dynamics, view: StudiesView, drawing: Drawing) -> Study:
    learner = _without_time(scenario)
    journal = drawing.work.run("limit", asymptotics_job(learner), "Following the run", eager=learner.seconds < 0.2)
    result = AsymptoticsResult(learner, journal) if "limit" in journal.outcome else None
    course = LongRun(learner, grown(journal, learner), drawing.theme)
    headline, remark = _verdict(result) if result else ("following the run", "")
    plots = {"limit": lambda: course.error(result), "size": course.size}
    return Study(f"{scenario.rule.title} · {headline}", remark, plots, scenarios=[learner])


def rules_study(scenario: Dynamics, view: StudiesView, drawing: Drawing) -> Study:
    theme, work = drawing.theme, drawing.work
    try:
        entrants = rivals(scenario)
    except ScenarioError as error:
        reason = "The rules need two classes or more,<br>and a prototype for each."
        plots = dict.fromkeys(("rivals", "verdicts"), lambda: blank(theme, "Rules side by side", reason))
        return Study("The rules cannot be compared here", f"{error.problem}.", plots)
    runs = {name: run_for_page(each[len(each) // 2], work, f"rival {name}")[0] for name, each in entrants.items()}
    best = runs["LVQ1"].best_linear_error
    job = comparison_job(entrants)
    table = verdicts(
        entrants, job.rows(work.run("rivals", job, "Finding the limits")), None if best is None else best[-1]
    )
    return Study(
        "Five rules on the same data" + ("" if best is None else f" · best linear {best[-1]:.4f}"),
        "The soft rules take your η as η/softness, so that all steps are of like size. The widths follow the variance.",
        {"rivals": lambda: rivals_figure(runs, theme), "verdicts": lambda: verdicts_figure(table, theme)},
        scenarios=[scenario, *(_without_time(entrant) for each in entrants.values() for entrant in each)],
    )
