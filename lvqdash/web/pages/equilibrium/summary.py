"""The equilibrium page's result in words: its headline, its remark, and the buttons that name its transitions."""

from dash import html

from lvqdash.figures.equilibrium.branches import jump_value
from lvqdash.figures.equilibrium.states import COUNTS, state_words
from lvqdash.figures.text import format_number
from lvqdash.solvers.equilibrium.regions import kind_of
from lvqdash.solvers.equilibrium.transitions import Transition
from lvqdash.tasks.equilibrium import EquilibriumResult
from lvqdash.tasks.result import Measure
from lvqdash.tasks.transitions import FoundTransition, TransitionsResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Importance, Screen, Slot
from lvqdash.web.panels.phrases import NO_BREAK, amount, significant

_EVENTS = {
    "appears": ("appears", "Below this size the valley does not exist."),
    "first_order": ("is overtaken in a jump", "A first-order transition: another valley becomes the lowest."),
    "vanishes": ("vanishes", "Above this size the valley does not exist."),
}
"""For each sudden kind of transition, what a minimum does there, and the sentence that explains it."""


def _headline(result: EquilibriumResult) -> str:
    """Return what the lowest minimum achieves, with the one further fact that matters most.

    The table of minima has all the facts. One at a time keeps the sentence about equally long during a drag.
    """
    rule, minima = result.scenario.cost.title, result.states[0]
    training_set = f"a training set of size{NO_BREAK}{amount(result.alphas[0])}"
    if not result.searched:
        return f"What {rule} finds in {training_set} is still being computed."
    if not minima:
        return f"{rule} cannot settle in {training_set}: a prototype runs away."
    lowest = minima[0]
    outcome = "detects the clusters" if len(kind_of(lowest).groups) > 1 else "finds only the mean"
    finding = f"{rule} {outcome} in {training_set}"
    if len(minima) > 1:
        return f"{finding}, in the lowest of {len(minima)}{NO_BREAK}valleys."
    if far := len(lowest.far):
        return f"{finding}, with {COUNTS[far]} {'prototype' if far == 1 else 'prototypes'} far out."
    return f"{finding} (quantisation error{NO_BREAK}{significant(lowest.quantisation_error)})."


def show_summary(result: EquilibriumResult, screen: Screen) -> None:
    """Set the headline, and say what each prototype does in the lowest minimum."""
    scenario, minima = result.scenario, result.states[0]
    K = len(scenario.labels)
    screen.headline = _headline(result)
    if not result.searched:
        return
    if not minima:
        screen.say(Importance.READING, "With so few examples the free energy has no valley.")
        return
    screen.say(Importance.READING, state_words(minima[0], K))
    if K > 3 or len(scenario.clusters) > 2:
        caveat = "For K > 3 or many clusters the search is not known to be complete."
        screen.say(Importance.WARNING, f"{state_words(minima[0], K)} {caveat}")


def _event(transition: Transition) -> tuple[str, str]:
    """Return what a minimum does at a transition, and the sentence that explains it.

    A continuous transition can go either way. The groups of like prototypes in its two `patterns` tell which.
    """
    if transition.kind != "continuous":
        return _EVENTS[transition.kind]
    before, after = (pattern.split()[0].count("+") for pattern in transition.patterns.split(" → "))
    if after > before:
        return "gradually splits", "A continuous transition: prototypes that were alike begin to differ."
    if after < before:
        return "gradually joins its mirror", "A continuous transition: prototypes that differed become alike."
    return "gradually changes shape", "A continuous transition: one valley grows out of another."


def _transition_button(transition: Transition, record: FoundTransition) -> html.Button:
    event, meaning = _event(transition)
    words = f"{event} at size {format_number(transition.alpha_c, 4)}"
    return controls.button("jump", words, jump_value(record), title=f"{meaning} Press to look closer.")


def transition_buttons(result: TransitionsResult, zoomed: bool) -> Slot:
    """Return a button for each transition that zooms in on it, and one that ends a zoom.

    The transitions' buttons each complete the sentence that stands before them.
    """
    transitions = result.reading(Measure("transitions", "quantisation_error")).transitions

    def build() -> html.Div:
        chips = list(map(_transition_button, transitions, result.transitions))
        if zoomed:
            chips.append(controls.button("jump", "Whole range"))
        opening = "As the training set grows, a valley" if transitions else ""
        return html.Div([html.Span(opening), *chips], className="chips")

    return Slot([transitions, zoomed], build, holds_results=True)
