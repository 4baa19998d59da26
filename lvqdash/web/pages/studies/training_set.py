"""The study "Training set"."""

import re
from dataclasses import replace
from typing import Any

from dash import html

from lvqdash.figures.inputs import Options
from lvqdash.figures.plot import Plot
from lvqdash.figures.training_set.curves import SIMPLER_THEORIES
from lvqdash.rules import RULES
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.learner import ALTERING, RATE
from lvqdash.scenario.simulation import STORED_SET
from lvqdash.scenario.training_set import SIZE
from lvqdash.schema.errors import ScenarioError
from lvqdash.tasks.training_set import TrainingSetResult
from lvqdash.theory.training_set.state import Phase
from lvqdash.web.framework import controls
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.screen import Importance, Screen, Slot, as_sentence
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.mode import Cards
from lvqdash.web.pages.studies.set_headline import on_line_headline, set_headline
from lvqdash.web.pages.studies.set_view import SECOND_PLOTS, SIMULATION_SLIDERS, SLIDERS, SetScenarios
from lvqdash.web.pages.studies.stand_in import stand_in_words
from lvqdash.web.pages.studies.stored_sets import StoredTraining, pointers, show_pointers
from lvqdash.web.pages.studies.study import show_plots
from lvqdash.web.pages.studies.view import StudiesView
from lvqdash.web.panels.learner import FURTHER
from lvqdash.web.panels.simulation import refusal

_LEFT_OUT = "|".join(["alpha_max", r"drift\..*", *FURTHER])
"""The keys of the controls that this study does not heed."""
_OF_ON_LINE = r"eta|hold|init(\..*)?"
"""The keys of the controls that matter only in the simulation which takes the place of the theory."""
_SUGGESTED = "rslvq"
_COVERED = sorted((name for name, kind in RULES.items() if kind.has_pair_cost()), key=lambda name: name != _SUGGESTED)
"""The names of the rules that the theory covers, with the suggested one first."""
_GAP = "The gap between training and test is overfitting."
_USUAL = f"Training goes on to its end, on stored examples. {_GAP}"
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
        pointers(),
    ]


def _form(bounds: tuple[float, float], has_theory: bool) -> list[Any]:
    """Return the settings. Without a theory the plot's α is a time, so the size has the symbol P/N."""

    def use(name: str) -> html.Button:
        rule, kind = RULES[name], "primary" if name == _SUGGESTED else ""
        words = f"Use {rule.titles[0]}"
        return controls.button("rule.name", words, name, kind=kind, control=f"offer.{name}", title=rule.summary)

    size = replace(SIZE, slider=bounds, symbol=SIZE.symbol if has_theory else STORED_SET.symbol)
    return [
        html.Div(controls.slider("view.set.alpha", size), className="toolbar"),
        html.Div([
            controls.field("view.set.low", "from", "The smallest training set shown.", "Training sets from"),
            controls.field("view.set.high", "to", "The largest training set shown.", "Training sets to"),
            *(controls.switch(f"view.set.{key}", *words) for key, words in _SWITCHES.items()),
            *(use(name) for name in _COVERED),
        ], className="form"),
    ]  # fmt: skip


def _caveats(result: TrainingSetResult) -> str:
    phases = {stretch.kind.phase for stretch in result.stretches}
    sentences = {
        "Where it is dashed, the theory is only an approximation.": False in result.exact,
        "In the gap a prototype runs away.": Phase.RUNAWAY in phases,
        "Where the curves have a gap, no solution was found.": None in phases,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _left_out(learner: Dynamics) -> list[str]:
    """Return sentences on the settings that alter the data, since this study is of the plain clusters."""
    names, sentences = [ALTERING[key].name.lower() for key in learner.alterations], []
    if names:
        verb = "is" if len(names) == 1 else "are"
        sentences.append(f"The {' and the '.join(names)} {verb} left out here: this study is of the plain clusters.")
    if learner.priors_change:
        sentences.append("The priors keep their first values here, since the set is stored once.")
    return sentences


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
    if scenarios.view.simulate:
        for role, trained in (("simulation", scenarios.trained_across), ("chosen", scenarios.trained_at_size)):
            try:
                beside[role] = trained()
            except ScenarioError as error:
                faults.append(refusal(error))
    return beside, list(dict.fromkeys(faults))


def _simulation_alone(learner: Dynamics, scenarios: SetScenarios, why: str, context: Context, screen: Screen) -> Plot:
    """Show the simulation of a learner that the theory does not cover, and return its plot.

    `why` is the sentence that says what the theory lacks.
    """
    sentences = [why, *_left_out(learner)]
    plot = Plot("curve", scenarios.on_line, options=Options(log_time=True), title="Simulated on a stored set")
    try:
        simulation = scenarios.trained_on_line()
    except ScenarioError as error:
        screen.headline = f"{learner.rule.title} has no theory here, and cannot be simulated with these settings."
        screen.say(Importance.REFUSAL, " ".join([*sentences, refusal(error)]))
        return replace(plot, refusal="Not simulated: the line above says why.")
    screen.headline = on_line_headline(context.result(simulation), scenarios.view.alpha)
    sentences.append("The thick curve is for examples that are always new.")
    if learner.small_eta:
        sentences.append(f"The runs take a learning rate of {RATE.default:g} in place of 0.")
    screen.say(Importance.REFUSAL, " ".join(sentences))
    return replace(plot, beside={"simulation": simulation})


def _show_outside(
    learner: Dynamics, scenarios: SetScenarios, error: ScenarioError, context: Context, screen: Screen
) -> None:
    """Show why the theory does not cover these settings, and the simulation in its place."""
    screen.values |= {f"view.set.{key}": getattr(scenarios.view, key) for key in SIMULATION_SLIDERS}
    if error.key == "rule":
        screen.values |= {f"offer.{name}": True for name in _COVERED}
    cause = error.within("view", "set") if error.key == "weight_decay" else error
    plot = _simulation_alone(learner, scenarios, as_sentence(in_words(cause)), context, screen)
    # A link or a lesson may name a plot of the theory.
    first = "errors" if scenarios.supervised else "costs"
    reason = "There is no theory for these settings.<br>Change them as the message says."
    names = [first, *SECOND_PLOTS[scenarios.supervised]]
    blanks = [Plot(name, learner, title=_TITLES[first], refusal=reason) for name in names]
    show_plots([plot, *blanks], context, screen, Cards(main=[plot.figure]))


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
    shape = scenarios.bounds, scenarios.has_theory
    hidden = f"{_LEFT_OUT}|{_OF_ON_LINE}" if scenarios.has_theory else _LEFT_OUT
    if learner.mixture.is_round:
        hidden += "|metric_rate"
    screen.values = {key: value for key, value in screen.values.items() if not re.fullmatch(hidden, key)}
    screen.values["view.set.alpha"] = view.alpha
    screen.slots["study-form"] = Slot(["set", *shape], lambda: _form(*shape))
    screen.slots["study-panel"] = Slot("set", _panel)
    onward = scenarios.on_line.as_task(Dynamics, {"label_noise": learner.label_noise})
    show_pointers("studies", StoredTraining(onward, view.alpha, view.N), screen)
    if learner.rule.has_pair_cost():
        screen.values["view.set.weight_decay"] = scenarios.decay
        if not supervised and scenarios.has_theory:
            screen.values["view.set.beta"] = view.beta
    names = ("errors", "costs") if supervised else ("costs", "match")
    try:
        curve = scenarios.curve
    except ScenarioError as error:
        _show_outside(learner, scenarios, error, context, screen)
        return

    screen.cursor = view.alpha
    screen.texts["vocabulary"] = "training"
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
    screen.headline = set_headline(result, context.result(beside["chosen"]) if "chosen" in beside else None)
    # The only message so far is a preset's description, which must not hide the caveat.
    screen.say(Importance.DESCRIPTION, f"{screen.remark} {caveat}".strip() or _USUAL)
    if view.rule_aside:
        screen.say(Importance.FINDING, f"{stand_in_words(learner.rule, view.rule_aside)} {caveat or _GAP}")
    if left_out := _left_out(learner):
        screen.say(Importance.WARNING, " ".join([*left_out, caveat]).strip())
    if faults:
        screen.say(Importance.REFUSAL, " ".join(faults + left_out))
    show_plots(plots, context, screen, cards)
