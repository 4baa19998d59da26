"""The mode that trains the scenario on its rows, and says how well that goes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from lvqdash.figures.plot import Plot
from lvqdash.kernels import Floats
from lvqdash.prices.limit import training_estimate
from lvqdash.rules.steps import Steps
from lvqdash.scenario.data import Data
from lvqdash.scenario.edits.on_rows import is_one_pass
from lvqdash.solvers.data.setup import AnyOnTable, Setup
from lvqdash.tables.fit import Fit
from lvqdash.tasks.data import DataResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.limits import check_training
from lvqdash.web.framework.screen import Importance, Slot
from lvqdash.web.pages.mode import Cards, Headline, PageMode
from lvqdash.web.pages.playground.painting import brush_of
from lvqdash.web.panels.curve import LOG_TIME
from lvqdash.web.panels.phrases import NO_BREAK, counted, examples_per_dimension, percent_of_rows, significant
from lvqdash.web.panels.player import show_frames
from lvqdash.web.panels.simulation import PAGE_SECONDS
from lvqdash.web.panels.steps import step_buttons

_MEASURED_TIMES = 60


def measured(scenario: Data) -> Data:
    """Return the scenario as the page trains it, which is with fewer measurements than the library makes."""
    return scenario.model_copy(update={"points": _MEASURED_TIMES})


def checked(scenario: AnyOnTable, fit: Fit) -> Setup[AnyOnTable]:
    """Return a scenario put on its rows, or raise `ScenarioError` if it does not suit them or is too much work."""
    setup = Setup(scenario, fit)
    check_training(training_estimate(scenario, fit, setup.K), PAGE_SECONDS)
    return setup


def _duration(result: DataResult) -> str:
    """Return how long training has lasted, such as "20 epochs"."""
    scenario = result.scenario
    if scenario.epochs:
        return counted(scenario.epochs, "epoch")
    if is_one_pass(scenario):
        return counted(max(round(scenario.end * result.setup.fit.N), 1), "example")
    return examples_per_dimension(scenario.end)


def _at_the_end(result: DataResult, of_theory: Floats | None) -> float | None:
    """Return the last value of a series of the theory, if there is a theory and it gets so far."""
    theory = result.any_theory
    if of_theory is None or not theory or theory.stopped_at is not None or np.isnan(of_theory[-1]):
        return None
    return float(of_theory[-1])


def _tell_of_errors(result: DataResult, headline: Headline) -> None:
    """Let the headline state the errors on the held-out and on the training rows, and the theory's."""
    dataset, train = result.scenario.dataset, percent_of_rows(result.train_error[-1])
    theory = _at_the_end(result, result.theory_error)
    if result.test_error is None:
        headline.finding = f"gets {train} of its training {dataset.row_word}s wrong after {_duration(result)}"
        return
    held_out, uncertainty = result.test_error[-1], result.test_error_uncertainty[-1]
    if dataset.is_made:
        headline.finding = f"gets {percent_of_rows(held_out)} wrong on the held-out points after {_duration(result)}"
        return
    if theory is not None and result.theory_is_approximate:
        # This theory's name is long, so the rest is brief enough to keep the headline on one line.
        share = f"{100 * held_out:.1f} ± {100 * uncertainty:.1f} %".replace(" ", NO_BREAK)
        headline.finding = f"gets {share} of held-out rows wrong"
        headline.addition = f"Training: {train}, {result.theory_name}: {percent_of_rows(theory)}."
        return
    # A lesson asks for this error as a plain number.
    spread = f"{held_out:.3f}{NO_BREAK}±{NO_BREAK}{uncertainty:.3f}"
    headline.finding = f"gets {percent_of_rows(held_out)} wrong on the rows held out ({spread})"
    beside = "" if theory is None else f", the theory {percent_of_rows(theory)}"
    headline.addition = f"Training rows give {train}{beside}."


def _tell_of_distortion(result: DataResult, headline: Headline) -> None:
    """Let the headline state the distortion beside that of k-means, and for a table that of the held-out rows."""
    headline.finding = f"reaches a distortion of {significant(result.distortion[-1])}"
    if result.k_means_distortion is not None:
        headline.finding += f"; batch k-means {significant(result.k_means_distortion)}"
    if result.test_distortion is not None and not result.scenario.dataset.is_made:
        spread = significant(result.test_distortion_uncertainty[-1], 2)
        headline.addition = f"Held-out rows give {significant(result.test_distortion[-1])}{NO_BREAK}±{NO_BREAK}{spread}"
        if (theory := _at_the_end(result, result.theory_distortion)) is not None:
            headline.addition += f", the theory {significant(theory)}"
        headline.addition += "."


def _about_dead(result: DataResult) -> str:
    """Return a sentence on the prototypes that win nothing, or "" if there are none."""
    count = 0 if result.dead is None else len(result.dead)
    if not count:
        return ""
    setup, row = result.setup, result.scenario.dataset.row_word
    if count == 1:
        said = f"One prototype is dead: at the end it is the nearest to no training {row}."
    else:
        said = f"{count} of the {setup.K} prototypes are dead: at the end they are the nearest to no training {row}."
    is_crowded = setup.place in ("origin", "means") and len(setup.classes) < setup.K
    return f"{said} Several start on one spot; try a start at random points." if is_crowded else said


@dataclass
class Training(PageMode[Data]):
    """The run among its points, its learning curve and its mistakes. The other modes build on this one."""

    setup: Setup[Data]
    pins: Mapping[str, Setup[Data]]
    """The pins that can be trained, by their roles."""
    has_images: bool

    def show_controls(self) -> None:
        setup = self.setup
        roles = len(set(setup.labels)) if setup.rule.supervised else 1
        self.screen.values["init.at"] = setup.place
        if setup.place == "origin" and roles < setup.K:
            self.screen.values["init.asymmetry"] = self.scenario.init.asymmetry

    def _add_plots(self) -> list[str]:
        """Add all plots of the run, and return the names of those about its mistakes."""
        setup, pins = self.setup, {role: pin.scenario for role, pin in self.pins.items()}
        options = self.view.options()._replace(handles=setup.place == "points")
        if self.scenario.dataset.is_drawn:
            options = options._replace(brush=brush_of(self.state))
        mistakes = ["class_errors", "confusion"] if len(setup.classes) > 1 else []
        if len(setup.classes) == 2:
            mistakes.insert(0, "roc")
        compared = ["points", "curve", *mistakes]
        if setup.has_cluster_theory:
            compared.append("plane")
        if isinstance(setup.rule, Steps):
            compared.append("editor")
        self.screen.plots |= {name: partial(Plot, name, setup.scenario, pins, options) for name in compared}
        for name in ("kmeans", "prototypes"):
            self.screen.plots[name] = partial(Plot, name, setup.scenario, {}, options)
        return mistakes

    def arrange(self, cards: Cards) -> None:
        """Put images first. A phone or a projector fits two plots, so there the points move to a tab."""
        # Jobs advance in the order in which they are asked for, and this run is to come first.
        self.context.result(self.setup.scenario)
        cards.tabs["mistakes"] = self._add_plots()
        theme, is_drawn = self.context.theme, isinstance(self.setup.rule, Steps)
        cards.main = ["points", "curve" if self.view.beside == "editor" and not is_drawn else self.view.beside]
        cards.add_tool("curve", LOG_TIME)
        cards.add_tool("editor", Slot(None, step_buttons))
        if self.has_images:
            cards.special["prototypes"] = Slot("images", lambda: controls.plot("prototypes", kind="images"))
            cards.main.insert(0, "prototypes")
            if theme.compact or theme.scale > 1 or self.view.beside == "ranking":
                cards.tabs["prototypes"] = [cards.main.pop(1)]
            if theme.scale > 1:
                cards.reserve.append("points")
        elif self.setup.fit.N > 2 or not self.scenario.dataset.is_made:
            cards.tabs["prototypes"] = ["prototypes"]

    def _hint(self, result: DataResult) -> str:
        if self.scenario.dataset.is_drawn:
            return "Choose a brush, and paint among the points."
        if self.view.beside == "editor":
            return "Drag the dots of your rule up and down, and its edges sideways."
        if self.setup.place == "points":
            return "Drag a ring to move the start of its prototype."
        if self.setup.has_matrix and not self.setup.fit.view.is_whole and result.scene:
            return "Press Play to watch the learned plane take shape."
        return "Press Play to watch the prototypes learn, at first one example at a time." if result.scene else ""

    def show_results(self, headline: Headline) -> None:
        result: DataResult = self.context.result(self.setup.scenario)
        screen = self.screen
        if not result.runs:
            headline.finding = "is not trained yet"
        elif result.stopped_at is not None:
            headline.finding = "diverges"
        elif self.setup.rule.supervised:
            _tell_of_errors(result, headline)
        else:
            _tell_of_distortion(result, headline)
        show_frames(result.scene, screen, in_epochs=self.scenario.epochs is not None)
        screen.say(Importance.HINT, self._hint(result))
        screen.say(Importance.READING, _about_dead(result))
        if result.any_theory is None:
            # The curve says this too, so for points that are made the hint is worth more.
            screen.say(Importance.HINT, "" if self.scenario.dataset.is_made else result.verdict)
        else:
            # Points from the clusters are there to be looked at, while a table puts the model to the test.
            importance = Importance.READING if self.scenario.dataset.is_made else Importance.FINDING
            screen.say(importance, f"{_about_dead(result)} {result.verdict}".strip())
        screen.say(Importance.WARNING, result.message)
        if len(self.pins) < len(self.state.pins):
            screen.say(Importance.WARNING, "A pin is left out, since it cannot be trained here. Click it to see why.")
