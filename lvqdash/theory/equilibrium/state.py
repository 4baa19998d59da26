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
"""The error of a scaled curvature, below which it counts as 0."""
ALIKE = 2e-5
"""Signatures that differ by less are those of one state."""
ALPHA, F, ENERGY, E_TRAIN, E_TEST, QUANTISATION_ERROR, SHARES = range(7)
"""The places in a state's `row`. The K `shares` are followed by the K numbers of `served`, and then by x."""


def row_size(ensemble: Ensemble) -> int:
    """Return the length of a `Configuration.row`."""
    return SHARES + 2 * ensemble.K + ensemble.size


class Configuration:
    """A state x of an ensemble at one α̃.

    Whatever is costly is computed when it is first read, as a step at which a job may pause.
    """

    def __init__(self, ensemble: Ensemble, alpha: float, x: Floats) -> None:
        self.ensemble, self.alpha, self.x = ensemble, alpha, x
        ensemble.charge("configuration")

    @classmethod
    def from_row(cls, ensemble: Ensemble, row: Floats) -> "Configuration":
        """Return the state with that `row`. Nothing in the row is computed again, so reading it is free."""
        state = cls(ensemble, float(row[ALPHA]), ensemble.checked(row[SHARES + 2 * ensemble.K :]))
        state._energies = row[F:E_TEST]
        state._competition = row[QUANTISATION_ERROR : SHARES + 2 * ensemble.K]
        state.e_test = float(row[E_TEST])
        return state

    @property
    def row(self) -> Floats:
        """Return the state and its main quantities as one flat array, which a job can keep in its progress."""
        return np.concatenate([[self.alpha], self._energies, [self.e_test], self._competition, self.x])

    @cached_property
    def _energies(self) -> Floats:
        return self.ensemble.energies(self.alpha, self.x)[:3]

    @property
    def f(self) -> float:
        """Return the free energy α̃ · energy − entropy."""
        return float(self._energies[0])

    @property
    def energy(self) -> float:
        """Return ⟨e⟩ in the hot limit, and G_A/β in the annealed approximation."""
        return float(self._energies[1])

    @property
    def e_train(self) -> float:
        """Return the mean cost of the stored examples."""
        return float(self._energies[2])

    @property
    def entropy(self) -> float:
        """Return the entropy, ½ ln det C."""
        return self.alpha * self.energy - self.f

    @cached_property
    def e_test(self) -> float:
        """Return ⟨e⟩, the mean cost of examples that were not trained on."""
        system = self.ensemble.system
        if not system.beta:
            return self.energy
        energy = free_energy(system._replace(beta=0.0), self.alpha, self.x, np.empty(len(self.x)))[1]
        self.ensemble.charge_kernels()
        return energy

    @cached_property
    def gradient(self) -> Floats:
        """Return ∂f/∂x."""
        return self.ensemble.evaluate(self.alpha, self.x)[1]

    @cached_property
    def positions(self) -> Floats:
        """Return the prototypes' positions in span(B), with the shape [prototype, r]."""
        return self.x[self.ensemble.places]

    @cached_property
    def C(self) -> Floats:
        """Return the overlaps of the prototypes' parts outside span(B), with the shape [prototype, prototype]."""
        return self.ensemble.decode(self.x)[1]

    @cached_property
    def R(self) -> Floats:
        """Return the overlaps w·B, with the shape [prototype, cluster]."""
        return self.positions @ self.ensemble.mixture.B.T

    @cached_property
    def Q(self) -> Floats:
        """Return the overlaps w·w, with the shape [prototype, prototype]."""
        return self.positions @ self.positions.T + self.C

    @cached_property
    def hessian(self) -> Floats:
        """Return the Hessian of f, with each coordinate in units of its thermal spread."""
        return self.ensemble.scaled_hessian(self.alpha, self.x)

    @cached_property
    def modes(self) -> tuple[Floats, Floats]:
        """Return the scaled curvatures, least first, and their directions as rows, in units of the spread."""
        curvatures, directions = np.linalg.eigh(self.hessian)
        self.ensemble.charge("modes")
        return curvatures, directions.T

    @cached_property
    def softest(self) -> float:
        """Return the least scaled curvature."""
        return float(self.modes[0][0])

    @property
    def is_minimum(self) -> bool:
        """Return whether f curves downwards in no direction."""
        return self.softest > -FLAT

    @cached_property
    def drive(self) -> Floats:
        """Return ∂(scaled gradient)/∂ ln α̃."""
        return (self.ensemble.evaluate(2 * self.alpha, self.x)[1] - self.gradient) * self.ensemble.spread(self.x)

    @cached_property
    def tangent(self) -> Floats:
        """Return dx/d ln α̃ along the branch of stationary states through this one."""

        def solve() -> Floats:
            return -np.linalg.solve(self.hessian, self.drive) * self.ensemble.spread(self.x)

        return self.ensemble.recall("tangent", (self.alpha, self.x), solve)

    @cached_property
    def signature(self) -> Floats:
        """Return numbers that neither the order of the prototypes nor a swap of equal clusters changes.

        Differences between signatures do not depend on the data's units.
        """
        ensemble, sizes = self.ensemble, np.diag(self.C)
        S, T = pairs(ensemble.K)
        ensemble.charge("signature")
        gaps = sizes[S] + sizes[T] - 2 * self.C[S, T] + np.sum((self.positions[S] - self.positions[T]) ** 2, axis=1)
        f = self.f - self.alpha * ensemble.system.baseline - 0.5 * ensemble.K * math.log(self.alpha)
        return np.array([math.asinh(f), *np.log(np.sort(np.diag(self.Q))), *np.log(np.sort(gaps))])

    def resembles(self, other: "Configuration", tolerance: float = ALIKE) -> bool:
        """Return whether the two are the same state, apart from the changes that a `signature` ignores."""
        self.ensemble.charge("comparison")
        return bool(np.abs(self.signature - other.signature).max() < tolerance)

    @cached_property
    def _competition(self) -> Floats:
        """Return one array of the quantisation error, the `shares` and `served`."""
        ensemble = self.ensemble

        def compete() -> Floats:
            one_state = pack(self.R[None], self.Q[None])[None]
            (wins,), (errors,) = observables.competition(ensemble.mixture, ensemble.K, one_state)
            return np.concatenate([[ensemble.p @ errors], ensemble.p @ wins, wins.argmax(axis=0)])

        return ensemble.recall("competition", (self.x,), compete)

    @property
    def quantisation_error(self) -> float:
        """Return the quantisation error, in which only the nearest prototype counts."""
        return float(self._competition[0])

    @property
    def shares(self) -> Floats:
        """Return for each prototype the share of the examples to which it is nearest."""
        return self._competition[1 : 1 + self.ensemble.K]

    @property
    def served(self) -> Ints:
        """Return for each prototype the cluster in which it is most often nearest."""
        return self._competition[1 + self.ensemble.K :].astype(np.int64)

    @property
    def specialisation(self) -> float:
        """Return Δ, the largest |R_Sσ − R_Tσ|."""
        return float(np.ptp(self.R, axis=0).max())

    @cached_property
    def far(self) -> list[int]:
        """Return the indices of the prototypes that lie far outside span(B), and are hardly ever nearest."""
        rho = self.x[self.ensemble.rho]
        return np.flatnonzero((rho > math.log(2) + rho.min()) & (self.shares < 0.02)).tolist()
