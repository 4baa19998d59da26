"""The copies of a state: the same with its prototypes in another order, or after a swap of two equal clusters."""

from functools import cached_property
from itertools import combinations, permutations

import numpy as np

from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import Configuration

_MOST_SWAPS, _APART = 3, 1e-4


class Symmetries:
    """Five prototypes have hundreds of copies, so these are outlined, and only those that are needed are built."""

    def __init__(self, ensemble: Ensemble) -> None:
        self.ensemble, self.orders = ensemble, np.array(list(permutations(range(ensemble.K))))

    @cached_property
    def _swaps(self) -> list[Ints]:
        """Orders of the clusters that leave the data as they are, their own first."""
        mixture, M = self.ensemble.mixture, len(self.ensemble.p)
        traits, found = np.column_stack([self.ensemble.p, mixture.v, mixture.ell]), [np.arange(M)]
        alike = np.all(np.abs(traits[:, None] - traits) <= 1e-9 * traits, axis=2)
        for pair in combinations(range(M), 2):
            if alike[pair] and len(found) <= _MOST_SWAPS:
                swap = np.arange(M)
                swap[list(pair)] = pair[::-1]
                found += [swap] * np.allclose(mixture.T, mixture.T[np.ix_(swap, swap)])
        return found

    def outlines(self, state: Configuration) -> Floats:
        """For each copy an x that has its positions and its ρ, and zero for the tangents."""
        ensemble = self.ensemble
        positions = np.array([ensemble.mixture.positions(state.R[:, swap]) for swap in self._swaps])
        x = np.zeros((len(positions), len(self.orders), ensemble.size))
        x[:, :, ensemble.places], x[:, :, ensemble.rho] = positions[:, self.orders], state.x[ensemble.rho][self.orders]
        return x.reshape(-1, ensemble.size)

    def copy(self, state: Configuration, index: int) -> Floats:
        """The x of the outline with that index."""
        swap, order = self._swaps[index // len(self.orders)], self.orders[index % len(self.orders)]
        positions = self.ensemble.mixture.positions(state.R[:, swap])
        return self.ensemble.encode(positions[order], state.C[np.ix_(order, order)])

    def _distances(self, start: Configuration, other: Configuration) -> Floats:
        self.ensemble.ledger.spend(150 + 2 * len(self.orders))
        changes = self.outlines(other) - self.outlines(start)[0]
        return np.linalg.norm(changes / self.ensemble.spread(start.x), axis=1)

    def keeping(self, state: Configuration) -> Flags:
        """Which copies are the state itself."""
        return self._distances(state, state) < _APART

    def nearest(self, start: Configuration, other: Configuration) -> list[int]:
        """The copies of one state by their distance from another: one for each distance, and none that coincides."""
        order = np.argsort(distances := self._distances(start, other), kind="stable")
        return order[np.diff(distances[order], prepend=0) > _APART].tolist()
