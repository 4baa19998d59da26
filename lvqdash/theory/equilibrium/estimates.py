"""Roughly how long each search takes, before it is known how many minima there are."""

import math

from lvqdash.theory.equilibrium import effort
from lvqdash.theory.equilibrium.ensemble import Ensemble

_SECONDS = 0.6e-6
"""For each unit of work, which is counted generously since it bounds a part."""


class Estimates:
    """In seconds. The factors are fitted to the counted work."""

    def __init__(self, ensemble: Ensemble) -> None:
        self._ensemble, K, M = ensemble, ensemble.K, len(ensemble.p)
        near = [K] if ensemble.can_run_away else range(1, K + 1)
        self._starts = sum(min(math.comb(M + count, count), effort.MOST_STARTS) for count in near)
        self._minima = min(1 + self._starts * (K - 1) / 40, effort.MOST_BRANCHES)
        self._hessian = _SECONDS * (ensemble.hessian_work + 4 * ensemble.factor_work)
        self._descent = 11 * self._hessian + _SECONDS * 1500

    @property
    def search(self) -> float:
        """For the minima at one α̃."""
        K, M = self._ensemble.K, len(self._ensemble.p)
        further = 2 * min(math.comb(M, K), effort.MOST_EXTRA_STARTS) + K * min(self._minima, effort.MOST_LIFTED)
        return (self._starts + further) * self._descent

    @property
    def barriers(self) -> float:
        minima = min(self._minima, effort.MOST_WITH_BARRIERS)
        routes = minima * ((minima + 1) / 2 * effort.routes_between(self._ensemble) + self._ensemble.K)
        return 3.5 * routes * self._descent

    def landscape(self, points: int) -> float:
        if self._ensemble.K < 4:
            return points**2 * self._hessian * (0.3 if self._ensemble.K == 2 else 1.5)
        return points * (3 * points * self._hessian + effort.landscape_seeds(self._ensemble) * self._descent)

    @property
    def profile(self) -> float:
        each = _SECONDS * (self._ensemble.evaluation_work + effort.slsqp_work(self._ensemble))
        return 25 * effort.PROFILE_POINTS * (2 + min(self._minima, 4)) * each

    def branches(self, low: float, high: float, drawn: bool, searches: int = effort.SEARCHES) -> float:
        points = math.log(high / low) / effort.branch_step(low, high, drawn) + (70 if drawn else 45)
        following = 1.3 * self._minima * points * (4 * self._hessian + _SECONDS * 500)
        return effort.search_count(self._ensemble, low, high, searches) * self.search + following
