"""What the learning page says about a run."""

from itertools import combinations
from typing import Annotated

import numpy as np

from lvqdash.figures.sweep_axes import in_shown_units, measure_name
from lvqdash.figures.text import LOSSES, format_number, subscript
from lvqdash.scenario.asymptotics import Asymptotics
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.edits.steps import as_steps, is_exact
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Schedule, Time
from lvqdash.schema.values import one_of
from lvqdash.status import Status
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.result import Measure
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.web.framework.context import Context

_DEAD = 1e-3
"""A prototype that is nearest to fewer examples than this is called a dead unit."""


class OpenedPoint(Model):
    """The number of a study that the page was opened at."""

    measure: Annotated[str, one_of(*Dynamics.measures)]
    loss: Annotated[str, one_of(*LOSSES)] | None = None
    """If not the rule's own."""
    time: Time | None = None
    """If not the end."""


def _places(result: DynamicsResult) -> int:
    """The best drawings differ in the fourth."""
    return 4 if result.scenario.rule.is_drawn else 3


def at_the_end(result: DynamicsResult) -> str:
    scenario = result.scenario
    value, when = getattr(result, scenario.loss)[-1], f"{scenario.time_symbol} = {format_number(result.times[-1])}"
    shown = f"{value:.{_places(result)}f}" if 1e-3 <= value < 1 else format_number(value)
    return f"{LOSSES[scenario.loss].symbol} = {shown} at {when}"


def headline(result: DynamicsResult, runs: SimulationResult | None, title: str) -> str:
    scenario, places, parts = result.scenario, _places(result), [title, at_the_end(result)]
    value = getattr(result, scenario.loss)[-1]
    if runs and runs.scenario.stored and len(runs.times) and runs.stopped_at is None:
        test, training = (format_number(getattr(runs, name + scenario.loss)[-1]) for name in ("", "train_"))
        parts = [title, f"test error = {test}", f"training error = {training}", f"theory {parts[1]}"]
    elif scenario.rule.supervised:
        least, best = result.least_error, result.best_linear_error
        parts[1] += "" if least is None else f" ({max(value - least[-1], 0):.{places}f} above the least possible)"
        parts += [] if best is None else [f"best linear {best[-1]:.3f}"]
    parts += [result.status] * (result.status != Status.OK)
    parts += [f"{runs.runs} run{'s' * (runs.runs > 1)} at N = {runs.scenario.N:,}"] if runs and runs.runs else []
    return " · ".join(parts)


def _dead_units(result: DynamicsResult) -> str:
    dead = [f"w{subscript(S)}" for S, share in enumerate(result.win_share[-1]) if share < _DEAD]
    ending = "is nearest to hardly any example: a dead unit" if len(dead) == 1 else "are nearest to hardly any example"
    return f"At the end {' and '.join(dead)} {ending}." if dead else ""


def usual(result: DynamicsResult, kept: Kept) -> str:
    """Where nothing is amiss: how near a drawn rule is to the one that it was made from, or else how to draw."""
    scenario, source = result.scenario, kept.source
    if not scenario.rule.is_drawn:
        return _dead_units(result)
    how = "Drag the dots up and down, and the edges sideways."
    if not source or not source.has_theory or as_steps(source) != scenario.rule:
        return _dead_units(result) or how
    if is_exact(source, scenario):
        return f"These steps are {source.title}, exactly. {how}"
    if isinstance(source.parameter, Schedule):
        return f"These steps only approximate {source.title}: they are its window as the schedule begins. {how}"
    why = "whose window is smooth" if source.soft else "as it treats two prototypes"
    return f"These steps only approximate {source.title}, {why}. {how}"


def _about_stored_set(runs: SimulationResult) -> str:
    count = runs.scenario.stored
    reused = f"Each run reuses {count:,} stored example{'s' * (count > 1)}; in the theory every example is new."
    if not (stop := runs.early_stop):
        return reused
    return f"{reused} Early stopping at the star, α = {format_number(stop[0], 2)}, gives {format_number(stop[1])}."


def about_runs(runs: SimulationResult) -> str:
    """Where they diverge or overfit, or where like prototypes have specialised in them and not yet in the theory."""
    if runs.message or not len(runs.times):
        return runs.message or ""
    if runs.scenario.stored:
        return _about_stored_set(runs)
    theory, roles = runs.theory, runs.scenario.roles
    at = np.minimum(np.searchsorted(theory.times, runs.times), len(theory.times) - 1)
    for S, T in combinations(range(len(roles)), 2):
        theirs, ours = (np.abs(R[:, S] - R[:, T]).max(axis=1) for R in (runs.R, theory.R[at]))
        noise = runs.R_std[: len(runs.times) // 4 + 1].max(initial=0)
        if roles[S] == roles[T] and np.any(theirs > 2 * ours + min(max(2 * noise, 0.2), 0.5)):
            own = "never leaves the plateau from a symmetric start" if ours.max() == 0 else "leaves the plateau later"
            noisy = "In simulated runs noise of order 1/√N breaks the symmetry: the larger N, the later."
            return f"The theory {own}. {noisy}"
    return ""


def _scheduled_values(scenario: Dynamics, time: float) -> list[str]:
    declared = scenario.rule.declaration
    settings = {"η": scenario.eta} | ({declared.symbol: scenario.rule.parameter} if declared else {})
    return [
        f"{symbol} = {format_number(setting.at(np.array([time]))[0], 4)}"
        for symbol, setting in settings.items()
        if isinstance(setting, Schedule)
    ]


def about_point(point: OpenedPoint, scenario: Dynamics, context: Context) -> str:
    """The clicked number, computed again for the run that is shown."""
    loss, time = point.loss or scenario.loss, scenario.end if point.time is None else point.time
    if point.measure == "limit":
        result = context.result(scenario.as_task(Asymptotics))
    else:
        result = context.result(scenario if point.time is None else scenario.as_task(Dynamics, {"times": [time]}))
    value = result.reading(Measure(point.measure, loss)).values[0] if result.complete else None
    number = "" if value is None else f" = {format_number(in_shown_units(point.measure, value), 4)}"
    words, when = measure_name(point.measure, loss) + number, f"{scenario.time_symbol} = {format_number(time, 4)}"
    if point.measure == "limit":
        return f"You opened a limit of endless training: {words}. This run stops at {when}, so its error can differ."
    if value is None:
        return ""
    at = "" if point.measure == "plateau_length" else f" at {when}"
    return f"The point that you opened: {', '.join([words, *_scheduled_values(scenario, time)])}{at}."
