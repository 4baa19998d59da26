"""The scenarios behind the equilibrium page's plots."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from lvqdash.figures.plot import Plot
from lvqdash.prices.limit import affordable
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.equilibrium import Branches, Equilibrium, Landscape, Langevin, Profile, Transitions
from lvqdash.scenario.keys import assigned, lookup
from lvqdash.scenario.training_set import TrainingSet
from lvqdash.schema.errors import ScenarioError
from lvqdash.solvers.equilibrium.diagram import QUANTITIES
from lvqdash.web.framework.state import PageState
from lvqdash.web.pages.equilibrium.view import EquilibriumView
from lvqdash.web.pages.spacing import log_spaced, short
from lvqdash.web.panels.simulation import PAGE_SECONDS

EquilibriumState = PageState[Equilibrium, EquilibriumView]
_MEASURED_POINTS = 8
_PHASE_RANGE, _PHASE_POINTS = (0.2, 60.0), 25


def _exact_theory(scenario: Equilibrium, coldest: float) -> dict[str, Scenario]:
    """Return the theory of the training set for β up to `coldest`, by its role in the plot, if that theory applies."""
    betas = [short(beta) for beta in np.linspace(0, coldest, _PHASE_POINTS)[1:]]
    alphas = [short(each) for each in np.geomspace(_PHASE_RANGE[0] / coldest, _PHASE_RANGE[1] / betas[0], 13)]
    rule = {"name": "ng", "lambda": scenario.lam}
    axis = {"key": "beta", "values": betas}
    changes = {"rule": rule, "beta": coldest, "alphas": alphas, "sweep": [axis], "measure": "phases"}
    try:
        exact = scenario.as_task(TrainingSet, changes)
        affordable(exact, PAGE_SECONDS)
    except ScenarioError:
        return {}
    return {"exact": exact}


class EquilibriumPlots:
    """This states the plots of one state, each only when it is needed.

    Attributes:
        alpha: The α̃ at which the slider stands.
        bounds: The two ends of the range of α̃ that is shown.
    """

    def __init__(self, state: EquilibriumState) -> None:
        self.scenario, self.view = state.scenario, state.view
        self.pins = state.pins_by_role
        self.alpha = self.scenario.alphas[0]
        self.options = self.view.options()
        self.bounds = self.view.bounds(self.alpha)

    @cached_property
    def branches(self) -> Branches:
        """Return the scenario that follows the minima over the range."""
        return self.scenario.as_task(Branches, {"alphas": self.bounds})

    def add_simulation(self) -> None:
        """Lay the training at a few α̃ across the range over the branches, or raise `ScenarioError`."""
        alphas = log_spaced(*self.bounds, 2 * _MEASURED_POINTS + 1)[1::2]
        changes = {"alphas": alphas, "N": self.view.N, "training_beta": self.view.beta, "seed": self.view.seed}
        self._beside_branches["simulation"] = affordable(self.scenario.as_task(Langevin, changes), PAGE_SECONDS)

    @cached_property
    def _beside_branches(self) -> dict[str, Scenario]:
        return {role: pin.as_task(Branches, {"alphas": self.bounds}) for role, pin in self.pins.items()}

    def _landscape(self) -> Plot:
        M = len(self.scenario.clusters)
        plane = self.options.plane(M)
        changes = {} if plane == (0, 1 % M) else {"plane": plane}
        options = self.options._replace(relief=self.view.relief)
        return Plot("landscape", self.scenario.as_task(Landscape, changes), options=options)

    def _branch_diagram(self, name: str) -> Plot:
        options = self.options._replace(quantity=self.view.quantity) if name == "branches" else self.options
        return Plot(name, self.branches, self._beside_branches, options)

    def _profile(self) -> Plot:
        beside = {role: pin.as_task(Profile) for role, pin in self.pins.items()}
        return Plot("profile", self.scenario.as_task(Profile), beside)

    def _phases(self) -> Plot:
        """Return the phase diagram over α̃ and the parameter that the view names."""
        key, scenario = self.view.against, self.scenario
        if (key == "beta" and len(scenario.labels) > 2) or (key == "clusters.0.p" and len(scenario.clusters) == 1):
            reason = "The temperature needs two prototypes,<br>and the prior needs two clusters."
            return Plot("phases", scenario, title="Phase diagram", refusal=reason)
        low, high = {
            "lambda": (0, 1.2),
            "beta": (0, short(0.48 / scenario.mixture.v.max())),
            "clusters.0.p": (0.02, 0.98),
            "clusters.*.ell": (0.4, 4),
        }[key]
        # The key's own value is left out, so that moving its slider does not begin the diagram anew.
        first = Equilibrium.read(assigned(scenario.to_dict(), key, low))
        axis = {"key": key, "low": low, "high": high, "count": _PHASE_POINTS}
        sweep = first.as_task(Transitions, {"alphas": _PHASE_RANGE, "sweep": [axis], "measure": "transitions"})
        if key == "clusters.*.ell" and len(set(scenario.mixture.ell)) > 1:
            title = "Phase diagram for equal separations, unlike your settings"
            return Plot("phases", sweep, options=self.options, title=title)
        options = self.options._replace(marker=(lookup(scenario.to_dict(), key), self.alpha))
        return Plot("phases", sweep, _exact_theory(first, high) if key == "beta" else {}, options)

    def by_name(self) -> dict[str, Callable[[], Plot]]:
        """Return all plots of the page."""
        return {
            **{name: partial(self._branch_diagram, name) for name in (*QUANTITIES, "branches")},
            "landscape": self._landscape,
            "prototypes": lambda: Plot("prototypes", self.scenario, {}, self.options._replace(state=self.view.state)),
            "profile": self._profile,
            "minima": lambda: Plot("minima", self.scenario.model_copy(update={"barriers": True})),
            "phases": self._phases,
        }
