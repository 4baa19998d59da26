"""The phrase by which each page that trains on a stored set points to the others, and the links in it."""

from contextlib import suppress
from typing import Any, NamedTuple

from dash import html

from lvqdash.content.loader import built_in
from lvqdash.scenario.data import Data
from lvqdash.scenario.dimensions import least_for_points
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits import equilibrium
from lvqdash.scenario.edits.fields import rounded
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.equilibrium import Equilibrium
from lvqdash.scenario.keys import Fields
from lvqdash.scenario.learner import RATE
from lvqdash.scenario.links import Address, Link, write_link
from lvqdash.scenario.simulation import DIMENSION, STORED_SET, least_dimension
from lvqdash.schema.errors import ScenarioError
from lvqdash.simulation.matrix import MOST_COLUMNS
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Screen
from lvqdash.web.framework.state import PageState
from lvqdash.web.pages.studies.set_view import with_first_priors
from lvqdash.web.pages.studies.stand_in import with_stand_in
from lvqdash.web.pages.studies.view import StudiesView

_PURPOSES = {
    "learning": "follows the training over time",
    "studies": "has the theory of its end, for sets of every size",
    "playground": "shows the points themselves",
    "equilibrium": "shows where it settles if it is shaken",
}
_MOST_POINTS = 1000
"""The playground gets fewer dimensions, if that keeps its training points below this number."""


class StoredTraining(NamedTuple):
    """A learner that is trained on `size` stored examples per dimension, in `N` dimensions."""

    learner: Dynamics
    size: float
    N: int


def pointers() -> html.P:
    """Return the phrase. Each of its sentences shows while the screen has a link for it."""
    parts: list[Any] = ["More on stored sets:"]
    for page, purpose in _PURPOSES.items():
        words: list[Any] = [" ", controls.button(f"stored.{page}", page.capitalize(), kind="link"), f" {purpose}."]
        parts.append(html.Span(words, **controls.attributes(data_control=f"stored.{page}")))
    return html.P(parts, className="facts pointers online", **controls.attributes(data_control="stored"))


def _storable(learner: Dynamics) -> Dynamics:
    """Return the learner on clusters that stand still, with a rate that a simulation can take."""
    rate = {"eta": RATE.default} if learner.small_eta else {}
    return with_first_priors(learner).as_task(Dynamics, {"drift": 0} | rate)


def _on_learning(training: StoredTraining) -> Address:
    learner = _storable(training.learner)
    N = max(training.N, int(DIMENSION.slider[0]), least_dimension(learner))
    view = {"simulate": True, "N": N, "training_set": STORED_SET.check(training.size), "log_time": True}
    return Address("/", write_link(Link(learner.brief(), view)))


def _on_studies(training: StoredTraining) -> Address:
    """Return the study "Training set", whose weight decay κ = γ/η has the effect of the learner's γ."""
    learner = training.learner
    own: Fields = {"alpha": training.size}
    if learner.weight_decay and learner.eta and isinstance(learner.eta, float):
        own["weight_decay"] = rounded(learner.weight_decay / learner.eta)
    state = PageState(learner, StudiesView.read({"study": "training_set", "set": own}), {})
    return Address("/studies", write_link(with_stand_in(state).link()))


def _on_playground(training: StoredTraining) -> Address:
    """Return the playground with the stored examples as its training points, and as many that are held out."""
    learner = _storable(training.learner)
    N = max(min(training.N, MOST_COLUMNS, int(_MOST_POINTS / training.size)), least_for_points(learner.mixture))
    rows = 2 * max(round(N * training.size), len(learner.labels))
    dataset = {"name": "clusters", "dimension": N, "rows": rows, "test_share": 0.5}
    start = learner.init.to_dict() | ({} if learner.init.R or learner.init.Q else {"at": "origin"})
    scenario = learner.as_task(Data, {"dataset": dataset, "init": start, "runs": 1})
    return Address("/playground", write_link(Link(scenario.brief(), {"log_time": True})))


def on_equilibrium(learner: Dynamics) -> Address:
    """Return the equilibrium page with a learner's clusters, its K and any fixed λ. Its groups of features wait."""
    usual = next(iter(built_in().presets["equilibrium"].values())).scenario
    lam = {"lambda": learner.rule.lam} if isinstance(learner.rule.lam, float) else {}
    at_rest, kept = equilibrium.with_data(usual.as_task(Equilibrium, lam), Kept(), learner)
    aside = {"kept": {"features": learner.brief()["features"]}} if kept.features else {}
    return Address("/equilibrium", write_link(Link(at_rest.brief(), aside)))


def show_pointers(here: str, training: StoredTraining, screen: Screen) -> None:
    """Show the phrase on the page of this name, with a link to each other page that can take the training."""
    ways = {"learning": _on_learning, "studies": _on_studies, "playground": _on_playground}
    if not training.learner.rule.supervised:
        ways["equilibrium"] = lambda training: on_equilibrium(training.learner)
    for page, address_of in ways.items():
        if page != here:
            with suppress(ScenarioError):
                screen.links[f"stored.{page}"] = address_of(training)
                screen.values |= {"stored": True, f"stored.{page}": True}
