"""The estimates of the tasks on the free energy."""

import math

from lvqdash.prices.ensemble import langevin_prices, price_list
from lvqdash.prices.estimate import FEWER_PARTS, Estimate, estimate
from lvqdash.scenario.equilibrium import (
    LANGEVIN_STEPS,
    Branches,
    Equilibrium,
    Landscape,
    Langevin,
    Profile,
    StoredSet,
    Transitions,
)
from lvqdash.theory.equilibrium import effort
from lvqdash.theory.equilibrium.ensemble import BASIN_EVALUATIONS, Ensemble
from lvqdash.theory.equilibrium.newton import MOST_SHIFTS, MOST_TRIALS

_SECONDS = 0.6e-6
"""The seconds that one unit of work takes. Prices are generous, since they bound a part."""
_AFTER_A_PART = 15_000
"""The most work that a job does outside its steps, such as drawing a small diagram."""
_READING_BRANCHES = 80_000
"""The most work that it takes to draw the branches, or to read the transitions off them."""
_NARROWER = ", or a narrower range of α̃"


class _Searches:
    """The rough seconds of each search on an ensemble, before it is known how many minima there are.

    The factors are fitted to the counted work.
    """

    def __init__(self, ensemble: Ensemble) -> None:
        self.ensemble = ensemble
        self.prices = price_list(ensemble)
        self.hessian = _SECONDS * (self.prices["hessian"] + 4 * self.prices["factor"])
        self.descent = 11 * self.hessian + _SECONDS * 1500
        K, M = ensemble.K, len(ensemble.p)
        near = [K] if ensemble.can_run_away else range(1, K + 1)
        starts = sum(min(math.comb(M + count, count), effort.MOST_STARTS) for count in near)
        self.minima = min(1 + starts * (K - 1) / 40, effort.MOST_BRANCHES)
        """The likely number of minima."""
        further = 2 * min(math.comb(M, K), effort.MOST_EXTRA_STARTS) + K * min(self.minima, effort.MOST_LIFTED)
        self.search = (starts + further) * self.descent
        """The seconds of the search for the minima at one α̃."""

    def branches(self, low: float, high: float, drawn: bool, searches: int = effort.SEARCHES) -> float:
        """Return the seconds of tracing the branches over a range of α̃."""
        points = math.log(high / low) / effort.branch_step(low, high, drawn) + (70 if drawn else 45)
        following = 1.3 * self.minima * points * (4 * self.hessian + _SECONDS * 500)
        return effort.search_count(self.ensemble, low, high, searches) * self.search + following

    def estimate(self, scenario: StoredSet, seconds: float, further_advice: str = "") -> Estimate:
        """Return the estimate of a scenario whose searches take so many seconds."""
        evaluation = self.prices["evaluation"]
        # A descent cannot pause within a Hessian, or within a search along a line.
        line = (MOST_TRIALS + BASIN_EVALUATIONS) * evaluation + MOST_SHIFTS * self.prices["factor"]
        longest = max(self.prices["hessian"], line) + 2 * evaluation + _AFTER_A_PART
        low, high = scenario.bounds
        if low < high:
            longest = max(longest, _READING_BRANCHES)
        advice = f"{FEWER_PARTS}, or λ = 0" if scenario.lam > 0 else FEWER_PARTS
        return Estimate(seconds, longest, advice=advice + further_advice, depends_on=("K", "points"))


@estimate.register
def _equilibrium(scenario: Equilibrium) -> Estimate:
    searches = _Searches(scenario.ensemble())
    ensemble = searches.ensemble
    each = searches.search + sum(_Searches(rest).search for rest in ensemble.staying())
    if scenario.barriers:
        minima = min(searches.minima, effort.MOST_WITH_BARRIERS)
        routes = minima * ((minima + 1) / 2 * effort.routes_between(ensemble) + ensemble.K)
        each += 3.5 * routes * searches.descent
    low, high = scenario.bounds
    tracing = searches.branches(low, high, drawn=False) if low < high else 0
    advice = ", or fewer values of α̃" if len(scenario.alphas) > 1 else ""
    return searches.estimate(scenario, len(scenario.alphas) * each + tracing, advice)


@estimate.register
def _landscape(scenario: Landscape) -> Estimate:
    searches = _Searches(scenario.ensemble())
    K, points = searches.ensemble.K, scenario.points or effort.landscape_points(searches.ensemble)[1]
    if K < 4:
        grid = points**2 * searches.hessian * (0.3 if K == 2 else 1.5)
    else:
        grid = points * (3 * points * searches.hessian + effort.landscape_seeds(searches.ensemble) * searches.descent)
    return searches.estimate(scenario, searches.search + grid, ", or fewer points" if scenario.points else "")


@estimate.register
def _profile(scenario: Profile) -> Estimate:
    searches = _Searches(scenario.ensemble())
    each = _SECONDS * (searches.prices["evaluation"] + searches.prices["slsqp evaluation"])
    curve = 25 * effort.PROFILE_POINTS * (2 + min(searches.minima, 4)) * each
    return searches.estimate(scenario, searches.search + curve)


@estimate.register
def _branches(scenario: Branches) -> Estimate:
    searches = _Searches(scenario.ensemble())
    return searches.estimate(scenario, searches.branches(*scenario.bounds, drawn=True), _NARROWER)


@estimate.register
def _transitions(scenario: Transitions) -> Estimate:
    searches = _Searches(scenario.ensemble())
    seconds = searches.branches(*scenario.bounds, drawn=False, searches=effort.FEW_SEARCHES)
    return searches.estimate(scenario, seconds, _NARROWER)


@estimate.register
def _langevin(scenario: Langevin) -> Estimate:
    K, N = len(scenario.labels), scenario.N
    return Estimate(
        1e-6 * LANGEVIN_STEPS * (1.6e-4 * N + 4e-3 * K) * sum(scenario.sizes) * K,
        longest_step=sum(langevin_prices(N, max(scenario.sizes), K)),  # each part draws the examples anew
        advice="lower N or the range of α̃, or raise the simulation's β",
        depends_on=("K", "N", "training_beta", "alphas"),
    )
