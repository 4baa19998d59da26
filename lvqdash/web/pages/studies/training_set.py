"""The study "Training set"."""

import re
from dataclasses import replace
from typing import Any

from dash import html

from lvqdash.figures.inputs import Options
from lvqdash.figures.plot import Plot
from lvqdash.figures.text import format_number
from lvqdash.figures.training_set.curves import SIMPLER_THEORIES
from lvqdash.figures.training_set.phases import PHASE_NAMES
from lvqdash.rules import RULES
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.fields import rounded
from lvqdash.scenario.learner import ALTERING, RATE
from lvqdash.scenario.links import Address, Link, write_link
from lvqdash.scenario.training_set import SIZE
from lvqdash.schema.errors import ScenarioError
from lvqdash.tasks.training_set import TrainingSetResult
from lvqdash.theory.training_set.state import Phase
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.screen import Importance, Screen, Slot, as_sentence
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.mode import Cards
from lvqdash.web.pages.studies.set_view import SECOND_PLOTS, SIMULATION_SLIDERS, SLIDERS, SetScenarios
from lvqdash.web.pages.studies.study import show_plots
from lvqdash.web.pages.studies.view import StudiesView
from lvqdash.web.panels.learner import FURTHER
from lvqdash.web.panels.simulation import refusal

_OF_ON_LINE = "|".join(["eta", "hold", "alpha_max", r"init(\..*)?", *FURTHER])
"""The keys of the controls that matter only in on-line learning."""
_SUGGESTED = "rslvq"
_COVERED = sorted((name for name, kind in RULES.items() if kind.has_pair_cost()), key=lambda name: name != _SUGGESTED)
"""The names of the rules that the theory covers, with the suggested one first."""
_LONG_ENOUGH = 300.0
"""A training time in which a simulation overfits."""
_USUAL = "Training goes on to its end, on stored examples. The gap between training and test is overfitting."
_TITLES = {"errors": "Test and training error", "costs": "Test and training cost"}
_SWITCHES = {
    "hot": ("Hot limit", "The theory of the equilibrium page for β → 0, in which the training set leaves no trace."),
    "annealed": ("Annealed", "The equilibrium page's approximation for β above 0, which holds only while β·v < 1."),
}


def _panel() -> list[Any]:
    help_text = "Train two prototypes on stored sets in N dimensions, beside the theory."
    return [
        *(controls.slider(f"view.set.{key}", parameter) for key, parameter in SLIDERS.items()),
        controls.switch("view.set.simulate", "Simulate", help_text),
        *(controls.slider(f"view.set.{key}", parameter) for key, parameter in SIMULATION_SLIDERS.items()),
    ]


def _form(bounds: tuple[float, float]) -> list[Any]:
    def offer(key: str, value: str, text: str, help_text: str, kind: str = "") -> html.Button:
        return controls.button(key, text, value, kind=kind, control=f"offer.{value or key}", title=help_text)

    def use(name: str) -> html.Button:
        rule = RULES[name]
        return offer("rule.name", name, f"Use {rule.titles[0]}", rule.summary, "primary" if name == _SUGGESTED else "")

    simulate = "Opens the learning page, and trains this rule there on a stored set of this size."
    return [
        html.Div(controls.slider("view.set.alpha", replace(SIZE, slider=bounds)), className="toolbar"),
        html.Div([
            controls.field("view.set.low", "from", "The smallest training set shown.", "Training sets from"),
            controls.field("view.set.high", "to", "The largest training set shown.", "Training sets to"),
            *(controls.switch(f"view.set.{key}", *words) for key, words in _SWITCHES.items()),
            *(use(name) for name in _COVERED),
            offer("stored", "", "Simulate it →", simulate),
        ], className="form"),
    ]  # fmt: skip


def _to_simulation(scenarios: SetScenarios) -> Address:
    """Return the learning page's state that simulates this set. There the weight decay γ = ηκ has the effect of κ."""
    learner = scenarios.learner
    changes: dict[str, Any] = {"alpha_max": max(learner.end, _LONG_ENOUGH), **dict.fromkeys(learner.alterations, 0)}
    if learner.small_eta:
        changes["eta"] = RATE.default
    learner = learner.as_task(Dynamics, changes)
    if learner.rule.has_pair_cost() and isinstance(learner.eta, float):
        learner = learner.as_task(Dynamics, {"weight_decay": min(rounded(learner.eta * scenarios.decay), 1000)})
    view = {"simulate": True, "training_set": scenarios.view.alpha, "log_time": True}
    return Address("/", write_link(Link(learner.brief(), view)))


def _headline(result: TrainingSetResult) -> str:
    parts = [result.scenario.rule.title, f"α = {format_number(result.alphas[-1], 4)}"]
    if not result.complete:
        return " · ".join([*parts, "solving"])
    about = "=" if result.exact[-1] else "≈"
    if result.phase is not None:
        parts.append(PHASE_NAMES[result.phase[-1]])
    if result.match is not None and result.has_state[-1]:
        parts.append(f"axis match {about} {result.match[-1]:.2f}")
    if result.error is not None and result.train_error is not None:
        errors = [f"test error {about} {result.error[-1]:.4f}", f"training error {about} {result.train_error[-1]:.4f}"]
        parts += errors if result.has_state[-1] else [PHASE_NAMES[None]]
    return " · ".join(parts)


def _caveats(result: TrainingSetResult) -> str:
    phases = {stretch.kind.phase for stretch in result.stretches}
    sentences = {
        "Where it is dashed, the theory is only an approximation.": False in result.exact,
        "In the gap a prototype runs away.": Phase.RUNAWAY in phases,
        "Where the curves have a gap, no solution was found.": None in phases,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _left_out(learner: Dynamics) -> list[str]:
    """Return a sentence for each setting that alters the data, since this study is of the plain clusters."""
    names = (ALTERING[key].name.lower() for key in learner.alterations)
    return [f"The {name} is left out here: this study is of the plain clusters." for name in names]


def _beside(scenarios: SetScenarios) -> tuple[dict[str, Scenario], list[str]]:
    """Return the scenarios to lay over the curves, by their role, and a sentence for each that is refused."""
    beside: dict[str, Scenario] = {}
    faults = []
    for role in SIMPLER_THEORIES:
        if scenarios.supervised or not getattr(scenarios.view, role):
            continue
        try:
            beside[role] = scenarios.simpler(annealed=role == "annealed")
        except ScenarioError as error:
            faults.append(f"The simpler theories are not all shown: {in_words(error)}.")
    try:
        if scenarios.view.simulate:
            beside["simulation"] = scenarios.trained()
    except ScenarioError as error:
        faults.append(refusal(error))
    return beside, list(dict.fromkeys(faults))


def _show_outside(scenarios: SetScenarios, first: str, error: ScenarioError, screen: Screen) -> list[Plot]:
    """Show why the theory does not cover these settings, and offer ways out. Return the blank plots."""
    screen.headline = "The theory does not cover these settings"
    cause = error.within("view", "set") if error.key == "weight_decay" else error
    screen.say(Importance.REFUSAL, " ".join([as_sentence(in_words(cause)), *_left_out(scenarios.learner)]))
    screen.values["offer.stored"] = True
    screen.links["stored"] = _to_simulation(scenarios)
    reason = "There is no theory for these settings.<br>Change them as the message says,<br>or simulate them."
    if error.key == "rule":
        suggested = RULES[_SUGGESTED].titles[0]
        reason = f"To see overfitting, press “Use {suggested}” below.<br>“Simulate it” trains your rule instead."
        screen.values |= {f"offer.{name}": True for name in _COVERED}
    names = [first, *SECOND_PLOTS[scenarios.supervised]]
    return [Plot(name, scenarios.learner, title=_TITLES[first], refusal=reason) for name in names]


def _swept_plot(scenarios: SetScenarios, result: TrainingSetResult) -> Plot:
    """Return the plot against the decay, or without labels the phase diagram. A marker stands at the settings."""
    view = scenarios.view
    if result.error is not None:
        marker = (scenarios.decay, float(result.error[-1])) if result.has_state[-1] else None
        return Plot("decay", scenarios.by_decay(), options=Options(marker=marker))
    temperature = 1 / view.beta if view.beta else 0.0
    return Plot("phases", scenarios.by_temperature(), options=Options(marker=(view.alpha, temperature)))


def training_set_study(learner: Dynamics, whole_view: StudiesView, context: Context, screen: Screen) -> None:
    """Show the study of training to the end on a stored set, against the size of that set."""
    view, supervised = whole_view.set, learner.rule.supervised
    scenarios = SetScenarios(learner, view)
    screen.values = {key: value for key, value in screen.values.items() if not re.fullmatch(_OF_ON_LINE, key)}
    screen.values["view.set.alpha"] = screen.cursor = view.alpha
    screen.texts["vocabulary"] = "training"
    screen.slots["study-form"] = Slot(["set", scenarios.bounds], lambda: _form(scenarios.bounds))
    screen.slots["study-panel"] = Slot("set", _panel)
    if learner.rule.has_pair_cost():
        screen.values["view.set.weight_decay"] = scenarios.decay
        if not supervised:
            screen.values["view.set.beta"] = view.beta
    names = ("errors", "costs") if supervised else ("costs", "match")
    try:
        curve = scenarios.curve
    except ScenarioError as error:
        show_plots(_show_outside(scenarios, names[0], error, screen), context, screen, Cards(main=[names[0]]))
        return

    choices = SECOND_PLOTS[supervised]
    second = view.second if view.second in choices else next(iter(choices))
    shown = ["low", "high", "simulate"]
    if view.simulate:
        shown += SIMULATION_SLIDERS
    if not supervised:
        shown += _SWITCHES
    screen.values |= {f"view.set.{key}": getattr(view, key) for key in shown} | {"view.set.second": second}
    cards = Cards(main=[names[0], second])
    cards.add_tool(second, Slot(choices, lambda: controls.tabs("view.set.second", "Second plot", choices, "segments")))

    result: TrainingSetResult = context.result(curve)
    beside, faults = _beside(scenarios)
    plots = [*(Plot(name, curve, beside) for name in names), _swept_plot(scenarios, result)]
    caveat = _caveats(result)
    screen.headline = _headline(result)
    # The only message so far is a preset's description, which must not hide the caveat.
    screen.say(Importance.DESCRIPTION, f"{screen.remark} {caveat}".strip() or _USUAL)
    if left_out := _left_out(learner):
        screen.say(Importance.WARNING, " ".join([*left_out, caveat]).strip())
    if faults:
        screen.say(Importance.REFUSAL, " ".join(faults + left_out))
    show_plots(plots, context, screen, cards)
