"""The copies of a state: the same with its prototypes in another order, or after a swap of two equal clusters."""

from functools import cached_property
from itertools import combinations, permutations

import numpy as np

from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.state import Configuration

_MOST_SWAPS, _APART = 3, 1e-4


class Symmetries:
    """The copies of the states of one ensemble, each of which is known by an index.

    Five prototypes have hundreds of copies, so these are only outlined, and those that are needed are built.
    """

    def __init__(self, ensemble: Ensemble) -> None:
        self.ensemble = ensemble
        self.orders = np.array(list(permutations(range(ensemble.K))))

    @cached_property
    def _swaps(self) -> list[Ints]:
        """Return the orders of the clusters that leave the data as they are, beginning with the given order."""
        mixture, M = self.ensemble.mixture, len(self.ensemble.p)
        traits = np.column_stack([self.ensemble.p, mixture.v, mixture.ell])
        alike = np.all(np.abs(traits[:, None] - traits) <= 1e-9 * traits, axis=2)
        found = [np.arange(M)]
        for pair in combinations(range(M), 2):
            if alike[pair] and len(found) <= _MOST_SWAPS:
                swap = np.arange(M)
                swap[list(pair)] = pair[::-1]
                if np.allclose(mixture.T, mixture.T[np.ix_(swap, swap)]):
                    found.append(swap)
        return found

    def outlines(self, state: Configuration) -> Floats:
        """Return an x for each copy, with its positions and its ρ but zero for the tangents, as [copy, entry]."""
        ensemble = self.ensemble
        positions = np.array([ensemble.mixture.positions(state.R[:, swap]) for swap in self._swaps])
        x = np.zeros((len(positions), len(self.orders), ensemble.size))
        x[:, :, ensemble.places] = positions[:, self.orders]
        x[:, :, ensemble.rho] = state.x[ensemble.rho][self.orders]
        return x.reshape(-1, ensemble.size)

    def copy(self, state: Configuration, index: int) -> Floats:
        """Return the whole x of the copy with that index."""
        swap, order = self._swaps[index // len(self.orders)], self.orders[index % len(self.orders)]
        positions = self.ensemble.mixture.positions(state.R[:, swap])
        return self.ensemble.encode(positions[order], state.C[np.ix_(order, order)])

    def _distances(self, start: Configuration, other: Configuration) -> Floats:
        self.ensemble.charge("copies")
        changes = self.outlines(other) - self.outlines(start)[0]
        return np.linalg.norm(changes / self.ensemble.spread(start.x), axis=1)

    def keeping(self, state: Configuration) -> Flags:
        """Return for each copy whether it is the state itself."""
        return self._distances(state, state) < _APART

    def nearest(self, start: Configuration, other: Configuration) -> list[int]:
        """Return the indices of the copies of `other`, nearest to `start` first.

        There is one for each distance, and none that coincides with `start`.
        """
        distances = self._distances(start, other)
        order = np.argsort(distances, kind="stable")
        return order[np.diff(distances[order], prepend=0) > _APART].tolist()
