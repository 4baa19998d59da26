"""A state of an ensemble, with what can be measured of it."""

import math
from functools import cached_property

import numpy as np

from lvqdash.kernels import Floats, Ints
from lvqdash.theory import observables
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.free_energy import free_energy
from lvqdash.theory.state import pack, pairs

FLAT = 1e-9
"""The error of a scaled curvature."""
ALIKE = 2e-5
"""Signatures that differ by less are those of one state."""
ALPHA, F, ENERGY, E_TRAIN, E_TEST, QUANTISATION_ERROR, SHARES = range(7)
"""Places in a state's `row`. The K `shares` are followed by the K of `served`, and by x."""


def row_size(ensemble: Ensemble) -> int:
    return SHARES + 2 * ensemble.K + ensemble.size


class Configuration:
    """A state at one α̃. What is costly is computed when it is first read, as a step of the ensemble's ledger."""

    def __init__(self, ensemble: Ensemble, alpha: float, x: Floats) -> None:
        self.ensemble, self.alpha, self.x = ensemble, alpha, x
        ensemble.ledger.spend(20)

    @classmethod
    def from_row(cls, ensemble: Ensemble, row: Floats) -> "Configuration":
        """Nothing that is in its `row` is computed again, so a result or a figure may read that at no cost."""
        state = cls(ensemble, float(row[ALPHA]), ensemble.checked(row[SHARES + 2 * ensemble.K :]))
        state._energies, state._competition = row[F:E_TEST], row[QUANTISATION_ERROR : SHARES + 2 * ensemble.K]
        state.e_test = float(row[E_TEST])
        return state

    @property
    def row(self) -> Floats:
        return np.concatenate([[self.alpha], self._energies, [self.e_test], self._competition, self.x])

    @cached_property
    def _energies(self) -> Floats:
        return self.ensemble.energies(self.alpha, self.x)[:3]

    @property
    def f(self) -> float:
        return float(self._energies[0])

    @property
    def energy(self) -> float:
        return float(self._energies[1])

    @property
    def e_train(self) -> float:
        return float(self._energies[2])

    @property
    def entropy(self) -> float:
        return self.alpha * self.energy - self.f

    @cached_property
    def e_test(self) -> float:
        """⟨e⟩, on examples that were not trained on."""
        system = self.ensemble.system
        if not system.beta:
            return self.energy
        return free_energy(system._replace(beta=0.0), self.alpha, self.x, np.empty(len(self.x)))[1]

    @cached_property
    def gradient(self) -> Floats:
        return self.ensemble.evaluate(self.alpha, self.x)[1]

    @cached_property
    def positions(self) -> Floats:
        return self.x[self.ensemble.places]

    @cached_property
    def C(self) -> Floats:
        return self.ensemble.decode(self.x)[1]

    @cached_property
    def R(self) -> Floats:
        return self.positions @ self.ensemble.mixture.B.T

    @cached_property
    def Q(self) -> Floats:
        return self.positions @ self.positions.T + self.C

    @cached_property
    def hessian(self) -> Floats:
        return self.ensemble.scaled_hessian(self.alpha, self.x)

    @cached_property
    def modes(self) -> tuple[Floats, Floats]:
        """The scaled curvatures, least first, and their directions as rows, in units of the spread."""
        curvatures, directions = np.linalg.eigh(self.hessian)
        self.ensemble.ledger.spend(40 + 0.15 * len(self.x) ** 2)
        return curvatures, directions.T

    @cached_property
    def softest(self) -> float:
        """The least scaled curvature."""
        return float(self.modes[0][0])

    @property
    def is_minimum(self) -> bool:
        return self.softest > -FLAT

    @cached_property
    def drive(self) -> Floats:
        """∂(scaled gradient)/∂ ln α̃."""
        return (self.ensemble.evaluate(2 * self.alpha, self.x)[1] - self.gradient) * self.ensemble.spread(self.x)

    @cached_property
    def tangent(self) -> Floats:
        """dx/d ln α̃ along the branch."""

        def solve() -> Floats:
            self.ensemble.ledger.spend(50 + 2 * self.ensemble.factor_work)
            return -np.linalg.solve(self.hessian, self.drive) * self.ensemble.spread(self.x)

        return self.ensemble.ledger.once("tangent", (self.alpha, self.x), solve)

    @cached_property
    def signature(self) -> Floats:
        """The same for states that differ only by the order of the prototypes or by a swap of equal clusters.

        Differences between signatures do not depend on the data's units.
        """
        ensemble, (S, T), sizes = self.ensemble, pairs(self.ensemble.K), np.diag(self.C)
        ensemble.ledger.spend(50)
        gaps = sizes[S] + sizes[T] - 2 * self.C[S, T] + np.sum((self.positions[S] - self.positions[T]) ** 2, axis=1)
        f = self.f - self.alpha * ensemble.system.baseline - 0.5 * ensemble.K * math.log(self.alpha)
        return np.array([math.asinh(f), *np.log(np.sort(np.diag(self.Q))), *np.log(np.sort(gaps))])

    def resembles(self, other: "Configuration", tolerance: float = ALIKE) -> bool:
        self.ensemble.ledger.spend(5)
        return bool(np.abs(self.signature - other.signature).max() < tolerance)

    @cached_property
    def _competition(self) -> Floats:
        ensemble = self.ensemble

        def compete() -> Floats:
            (wins,), (errors,) = observables.competition(ensemble.mixture, ensemble.K, pack(self.R, self.Q)[None])
            ensemble.ledger.spend(ensemble.competition_work)
            return np.concatenate([[ensemble.p @ errors], ensemble.p @ wins, wins.argmax(axis=0)])

        return ensemble.ledger.once("wins", (self.x,), compete)

    @property
    def quantisation_error(self) -> float:
        return float(self._competition[0])

    @property
    def shares(self) -> Floats:
        """How often each prototype is nearest."""
        return self._competition[1 : 1 + self.ensemble.K]

    @property
    def served(self) -> Ints:
        """For each prototype, the cluster in which it is most often nearest."""
        return self._competition[1 + self.ensemble.K :].astype(np.int64)

    @property
    def specialisation(self) -> float:
        """Δ: the largest |R_Sσ − R_Tσ|."""
        return float(np.ptp(self.R, axis=0).max())

    @cached_property
    def far(self) -> list[int]:
        """The prototypes that lie far outside span(B), and are hardly ever nearest."""
        rho = self.x[self.ensemble.rho]
        return np.flatnonzero((rho > math.log(2) + rho.min()) & (self.shares < 0.02)).tolist()
