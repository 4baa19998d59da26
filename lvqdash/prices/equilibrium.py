"""The estimates of the tasks on the free energy."""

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
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.estimates import Estimates

_NARROWER = ", or a narrower range of α̃"


def _of_searches(scenario: StoredSet, ensemble: Ensemble, seconds: float, further_advice: str = "") -> Estimate:
    low, high = scenario.bounds
    longest = max(ensemble.longest_step + effort.AFTER_A_PART, effort.READING_BRANCHES if low < high else 0)
    advice = f"{FEWER_PARTS}, or λ = 0" if scenario.lam > 0 else FEWER_PARTS
    return Estimate(seconds, longest, advice=advice + further_advice, depends_on=("K", "points"))


@estimate.register
def _equilibrium(scenario: Equilibrium) -> Estimate:
    ensemble, (low, high) = scenario.ensemble(), scenario.bounds
    each = sum(Estimates(some).search for some in (ensemble, *ensemble.staying()))
    if scenario.barriers:
        each += Estimates(ensemble).barriers
    tracing = Estimates(ensemble).branches(low, high, drawn=False) if low < high else 0
    advice = ", or fewer values of α̃" if len(scenario.alphas) > 1 else ""
    return _of_searches(scenario, ensemble, len(scenario.alphas) * each + tracing, advice)


@estimate.register
def _landscape(scenario: Landscape) -> Estimate:
    ensemble = scenario.ensemble()
    estimates = Estimates(ensemble)
    seconds = estimates.search + estimates.landscape(scenario.points or effort.landscape_points(ensemble)[1])
    return _of_searches(scenario, ensemble, seconds, ", or fewer points" if scenario.points else "")


@estimate.register
def _profile(scenario: Profile) -> Estimate:
    ensemble = scenario.ensemble()
    estimates = Estimates(ensemble)
    return _of_searches(scenario, ensemble, estimates.search + estimates.profile)


@estimate.register
def _branches(scenario: Branches) -> Estimate:
    ensemble = scenario.ensemble()
    return _of_searches(scenario, ensemble, Estimates(ensemble).branches(*scenario.bounds, drawn=True), _NARROWER)


@estimate.register
def _transitions(scenario: Transitions) -> Estimate:
    ensemble = scenario.ensemble()
    seconds = Estimates(ensemble).branches(*scenario.bounds, drawn=False, searches=effort.FEW_SEARCHES)
    return _of_searches(scenario, ensemble, seconds, _NARROWER)


@estimate.register
def _langevin(scenario: Langevin) -> Estimate:
    K, N = len(scenario.labels), scenario.N
    return Estimate(
        1e-6 * LANGEVIN_STEPS * (1.6e-4 * N + 4e-3 * K) * sum(scenario.sizes) * K,
        longest_step=sum(effort.training_work(N, max(scenario.sizes), K)),  # each part draws the examples anew
        advice="lower N or the range of α̃, or raise the simulation's β",
        depends_on=("K", "N", "training_beta", "alphas"),
    )
