"""Measuring prototypes on the rows of a table.

The states have the shape [time, row, coordinate]. Those in which a learned Λ follows the prototypes are measured by its
distance, and those that hold the prototypes alone by the plain one.
"""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lvqdash.kernels import MOST_PROTOTYPES, Floats, Ints
from lvqdash.simulation.matrix import matrix_in
from lvqdash.simulation.nearest import set_nearest
from lvqdash.solvers.data.setup import AnySetup
from lvqdash.tables.fit import Fit, Rows


class Nearest(NamedTuple):
    """The prototype that is nearest to each row. All arrays have the shape [time, row]."""

    winners: Ints
    distances: Floats
    """The squared distance to it."""
    quantisation_errors: Floats
    """Half of that distance less the row's squared length."""


class Judge:
    """This finds the nearest prototypes, and the classes that they stand for."""

    def __init__(self, setup: AnySetup) -> None:
        self.setup = setup
        self._moments: dict[str, Floats] = {}
        """For a kind of rows, the flat mean of ξξᵀ as seen from their centre and from the origin, as [entry, 2]."""

    def _metric(self, states: Floats) -> Floats | None:
        return matrix_in(states) if self.setup.has_matrix and states.shape[1] > self.setup.K else None

    def _centred(self, points: Floats) -> Floats:
        """Return points as seen from the rows' mean. Rows far from the origin would cost a distance its digits."""
        return points if self.setup.fit.is_standardised else points - self.setup.centre

    def _own_terms(self, states: Floats, xi: Floats) -> tuple[Floats, Floats]:
        """Return −2 wᵀΛξ as [time, prototype, row] for `_centred` rows, and wᵀΛw as [time, prototype].

        Their sum is the distance less ξᵀΛξ.
        """
        w, metric = self._centred(states[:, : self.setup.K]), self._metric(states)
        u = w if metric is None else w @ metric
        products = (-2 * u.reshape(-1, u.shape[2]) @ xi.T).reshape(*u.shape[:2], len(xi))
        return products, np.einsum("tkn,tkn->tk", u, w, order="C")

    def _least(self, states: Floats, xi: Floats) -> tuple[Ints, Floats]:
        """Return the prototype whose `_own_terms` have the least sum, and that sum. The first wins a tie."""
        winners, least = np.empty((len(states), len(xi)), np.int64), np.empty((len(states), len(xi)))
        set_nearest(*self._own_terms(states, xi), winners, least)
        return winners, least

    def distances(self, states: Floats, xi: Floats) -> Floats:
        """Return the squared distances as [time, prototype, row]."""
        xi, metric = self._centred(xi), self._metric(states)
        lengths = _squares(xi) if metric is None else np.sum(xi @ metric * xi, axis=2)
        products, offsets = self._own_terms(states, xi)
        return products + offsets[:, :, None] + lengths[:, None]

    def winners(self, states: Floats, xi: Floats) -> Ints:
        """Return the nearest prototype of each row, as [time, row]."""
        return self._least(states, self._centred(xi))[0]

    def nearest(self, states: Floats, xi: Floats) -> Nearest:
        """Return the nearest prototype of each row with its distance, for states that hold the prototypes alone."""
        centred = self._centred(xi)
        winners, distances = self._least(states, centred)
        lengths = _squares(centred)
        distances += lengths
        np.maximum(distances, 0, out=distances)
        if centred is not xi:
            lengths = _squares(xi)
        return Nearest(winners, distances, (distances - lengths) / 2)

    def nearest_by_matrix(self, states: Floats, rows: str) -> Nearest:
        """Return the nearest prototype of each of the "train" or the "test" rows, for states that hold a matrix.

        A row's length ξᵀΛξ costs N times as much as its distance from a further prototype. So the distances and the
        quantisation errors are only their means over the rows, as [time, 1].
        """
        xi = getattr(self.setup.fit, rows).xi
        winners, least = self._least(states, centred := self._centred(xi))
        if rows not in self._moments:
            self._moments[rows] = np.column_stack([(each.T @ each / len(xi)).ravel() for each in (centred, xi)])
        from_centre, from_origin = (matrix_in(states).reshape(len(states), -1) @ self._moments[rows]).T[:, :, None]
        distances = least.mean(axis=1, keepdims=True) + from_centre
        return Nearest(winners, distances, (distances - from_origin) / 2)

    def classes_given(self, winners: Ints) -> Ints:
        """Return the class that each prototype gives, as [time, prototype], from the winners of the training rows.

        If the rule ignores labels, as many prototypes as the theory covers take theirs in the order that suits the
        training rows best. Fewer or more each take the class that is the most frequent among the rows that they win. So
        do those that are too few for the classes, unless the scenario lists their labels.
        """
        setup, K, count = self.setup, self.setup.K, len(self.setup.classes)
        if setup.rule.supervised or not count:
            return np.tile(setup.prototype_classes, (len(winners), 1))
        cells = (np.arange(len(winners))[:, None] * K + winners) * count + setup.fit.train.classes
        won = np.bincount(cells.ravel(), minlength=len(winners) * K * count).reshape(-1, K, count)
        if not 2 <= K <= MOST_PROTOTYPES or (count > K and not setup.scenario.prototypes):
            return won.argmax(axis=2)
        orders = np.array(list(permutations(setup.prototype_classes)))
        right = won[:, np.arange(K), orders] * (orders >= 0)
        return orders[right.sum(axis=2).argmax(axis=1)]

    def mistakes(self, states: Floats, sets: Sequence[Rows]) -> list[Floats]:
        """Return for each set of rows a 1 where a row gets the wrong class and else a 0, as [time, row]."""
        fit = self.setup.fit
        needed = fit.train.xi[:0] if self.setup.rule.supervised else fit.train.xi
        given = self.classes_given(self.winners(states, needed))
        return [wrong(given, self.winners(states, rows.xi), rows) for rows in sets]


def _squares(xi: Floats) -> Floats:
    """Return ξ² as [1, row]."""
    return np.einsum("in,in->i", xi, xi)[None]


def wrong(given: Ints, winners: Ints, rows: Rows) -> Floats:
    """Return 1 where the class `given` by a row's winner is not its own and else 0, as [time, row]."""
    places = winners + given.shape[1] * np.arange(len(given))[:, None]
    return (given.take(places) != rows.classes).astype(float)


def standard_error(fit: Fit, over_rows: ArrayLike, of_runs: ArrayLike, has_floor: bool = True) -> Floats:
    """Return √((s² + 1/n)/n + r) for a mean over the held-out rows and over the runs.

    s² is the variance `over_rows`, and r the variance that the runs give to the mean. Equal rows are one observation,
    so n = (Σm)²/Σm² over the sizes m of their sets. The 1/n allows for one more mistake, so that a few rows without any
    give no certainty. A quantity in the table's own units has no such floor.
    """
    sizes = np.bincount(fit.held_out_sets)
    n = sizes.sum() ** 2 / (sizes @ sizes)
    return np.sqrt((np.asarray(over_rows) + (1 / n if has_floor else 0)) / n + of_runs)
