"""The mode that lays simulated runs over the theory."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
from dash import html

from lvqdash.figures.plot import Plot
from lvqdash.figures.text import format_number
from lvqdash.prices.limit import affordable
from lvqdash.scenario.dynamics import TRAINING_TIME, Dynamics
from lvqdash.scenario.simulation import Simulation, least_dimension
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Importance
from lvqdash.web.pages.learner import LearnerState
from lvqdash.web.pages.mode import Cards, Headline, Mode
from lvqdash.web.pages.studies.stored_sets import StoredTraining, show_pointers
from lvqdash.web.panels.curve import at_the_end, how_well, loss_in_words
from lvqdash.web.panels.phrases import counted
from lvqdash.web.panels.simulation import PAGE_SECONDS, about_raised_dimension

_MEASURED_TIMES = 80


def offer_button() -> html.Button:
    """Return the button that offers a simulation where the theory is in doubt."""
    return controls.button("view.simulate", "Check by simulation", "true", kind="primary", control="offer")


def _about_stored_set(runs: SimulationResult) -> str:
    count = runs.scenario.stored
    examples = "examples" if count > 1 else "example"
    reused = f"Each run reuses {count:,} stored {examples}; in the theory every example is new."
    if len(runs.scenario.labellings) > 1:
        reused += " Only the training error counts the noisy labels."
    if not runs.early_stop:
        return reused
    time, error = runs.early_stop[:2]
    least = loss_in_words(runs.scenario, error)
    return f"{reused} Early stopping at the star, at the time α = {format_number(time, 2)}, gives {least}."


def _about_plateau(runs: SimulationResult) -> str:
    """Return a remark if like prototypes have specialised in the runs, at a time when they have not in the theory."""
    theory, roles = runs.theory, runs.scenario.roles
    at = np.minimum(np.searchsorted(theory.times, runs.times), len(theory.times) - 1)
    noise = runs.R_std[: len(runs.times) // 4 + 1].max(initial=0)
    for S, T in combinations(range(len(roles)), 2):
        in_runs, in_theory = (np.abs(R[:, S] - R[:, T]).max(axis=1) for R in (runs.R, theory.R[at]))
        if roles[S] == roles[T] and np.any(in_runs > 2 * in_theory + min(max(2 * noise, 0.2), 0.5)):
            does = "leaves the plateau later" if in_theory.any() else "never leaves the plateau from a symmetric start"
            noisy = "In simulated runs noise of order 1/√N breaks the symmetry: the larger N, the later."
            return f"The theory {does}. {noisy}"
    return ""


def _tell_of_runs(runs: SimulationResult, headline: Headline) -> None:
    """Add the runs' mean loss to the headline. On a stored set it replaces the theory's, which knows no such set."""
    scenario = runs.scenario
    count = counted(runs.runs, "simulated run")
    if runs.stopped_at is not None:
        headline.addition = "The simulated runs end early."
    elif not len(runs.times):
        headline.addition = "No simulated run has ended yet."
    elif scenario.stored:
        new = how_well(scenario, getattr(runs, scenario.loss)[-1])
        stored = loss_in_words(scenario, getattr(runs, f"train_{scenario.loss}")[-1])
        headline.finding = f"{new} on new examples and {stored} on stored ones, in {count}"
        headline.addition = ""
    else:
        verb = "gives" if runs.runs == 1 else "give"
        mean = loss_in_words(scenario, getattr(runs, scenario.loss)[-1])
        headline.addition = f"{count} {verb} {mean}."


def _with_runs(stated: Callable[[], Plot], theory: Dynamics, simulation: Simulation) -> Plot:
    """Return a plot with the simulation beside it, if it is a plot of this theory."""
    plot = stated()
    return replace(plot, beside={**plot.beside, "simulation": simulation}) if plot.scenario is theory else plot


class Simulated(Mode):
    """The switch Simulate, and the runs at a finite N that it asks for. They go as far as the theory does."""

    simulation: Simulation | None = None
    """The runs' scenario. It stays None if they are refused, not asked for, or still wait for the theory."""

    def show_controls(self) -> None:
        self.screen.show_view(self.view, "simulate")
        if self.view.simulate:
            self.screen.show_view(self.view, "N", "runs", "seed", "training_set")
        if self.view.simulate and self.view.training_set:
            show_pointers("learning", StoredTraining(self.scenario, self.view.training_set, self.view.N), self.screen)

    def arrange(self, cards: Cards) -> None:
        view = self.view
        if not view.simulate or view.search or not self.theory.complete:
            return
        end = max(float(self.theory.times[-1]), TRAINING_TIME.limits[0])
        N = view.N if self.scenario.mixture.is_round else max(view.N, least_dimension(self.scenario))
        changes = {"alpha_max": end, "N": N, "runs": view.runs, "seed": view.seed, "points": _MEASURED_TIMES}
        if view.training_set:
            changes["training_set"] = view.training_set
        outcome = "Not simulated" if view.N == N else f"Not simulated at N = {N:,}, the least that these groups allow"
        with self.screen.refusing(outcome):
            self.simulation = affordable(self.scenario.as_task(Simulation, changes), PAGE_SECONDS)
            for name, stated in self.screen.plots.items():
                self.screen.plots[name] = partial(_with_runs, stated, self.scenario, self.simulation)

    def show_results(self, headline: Headline) -> None:
        if self.theory.doubt and not self.view.simulate:
            self.screen.values["offer"] = True
        if not self.simulation:
            return
        runs: SimulationResult = self.context.result(self.simulation)
        is_stored = self.simulation.stored
        if is_stored:
            self.name_theory_in_player()
            headline.finding = at_the_end(self.theory, name_theory=True)
        _tell_of_runs(runs, headline)
        if runs.message:
            self.screen.say(Importance.WARNING, runs.message)
        elif len(runs.times):
            raised = about_raised_dimension(self.view.N, self.simulation.N)
            finding = _about_stored_set(runs) if is_stored else _about_plateau(runs)
            self.screen.say(Importance.FINDING, f"{raised} {finding}".strip())

    @staticmethod
    def side_effects(before: LearnerState, after: LearnerState, key: str) -> Iterator[str]:
        if key == "pin.add" and after.view.simulate and after.view.training_set:
            yield "A pin keeps the theory, in which every example is new, and not the runs on the stored set."
