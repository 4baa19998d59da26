"""The switch beside a learning curve, and the words for where the curve ends."""

from lvqdash.scenario.learner import Learner
from lvqdash.status import Status
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Slot
from lvqdash.web.panels.phrases import NO_BREAK, amount, examples_per_dimension, loss_number, scoring

LOG_TIME = Slot(None, lambda: controls.switch("view.log_time", "log time", "Spread out the early times, on all plots."))
_ENDINGS = {Status.OK: "", Status.DIVERGED: ", and then diverges", Status.COLLAPSED: ", where two prototypes collide"}
_OTHER_ENDING = ", where the computation stops"


def loss_in_words(learner: Learner, value: float) -> str:
    """Return a value of the learner's loss, such as "21.5 %".

    It has one more digit for a rule that users make, since the best of those differ only there.
    """
    digits = 4 if learner.rule.is_own else 3
    return loss_number(learner.loss, value, digits)


def how_well(learner: Learner, value: float) -> str:
    """Return the words that follow a rule's name and state its loss, such as "gets 21.5 % wrong"."""
    return scoring(learner.loss, loss_in_words(learner, value))


def at_the_end(result: DynamicsResult, name_theory: bool = False) -> str:
    """Return the words that follow a rule's name and say how its curve ends.

    They are "gets 21.5 % wrong after 40 examples per dimension", for example.
    """
    scenario, time = result.scenario, float(result.times[-1])
    if time != scenario.end:
        time = float(f"{time:.3g}")
    words = how_well(scenario, getattr(result, scenario.loss)[-1])
    if name_theory:
        words += " in theory"
    if scenario.small_eta:
        words += f" with tiny steps, at the rescaled time α̃{NO_BREAK}={NO_BREAK}{amount(time)}"
    else:
        words += f" after {examples_per_dimension(time)}"
    return words + _ENDINGS.get(result.status, _OTHER_ENDING)
