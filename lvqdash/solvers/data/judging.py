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

    def _metric(self, states: Floats) -> Floats | None:
        return matrix_in(states) if states.shape[1] > self.setup.K else None

    def _centred(self, points: Floats) -> Floats:
        """Return points as seen from the rows' mean. Rows far from the origin would cost a distance its digits."""
        return points if self.setup.fit.is_standardised else points - self.setup.centre

    def _own_terms(self, states: Floats, xi: Floats) -> Floats:
        """Return wᵀΛw − 2 wᵀΛξ as [time, prototype, row] for `_centred` rows, which is the distance less ξᵀΛξ."""
        w, metric = self._centred(states[:, : self.setup.K]), self._metric(states)
        u = w if metric is None else w @ metric
        own: Floats = (-2 * u.reshape(-1, u.shape[2]) @ xi.T).reshape(*u.shape[:2], len(xi))
        own += np.einsum("tkn,tkn->tk", u, w)[:, :, None]
        return own

    def _lengths(self, states: Floats, xi: Floats) -> Floats:
        """Return ξ² as [1, row]. Under a matrix, return the mean of ξᵀΛξ over the rows as [time, 1]."""
        metric = self._metric(states)
        if metric is None:
            return np.einsum("in,in->i", xi, xi)[None]
        return np.einsum("tij,ij->t", metric, xi.T @ xi / len(xi))[:, None]

    def _least(self, own: Floats) -> tuple[Ints, Floats]:
        """Return the prototype whose `_own_terms` are the least, and those terms. The first wins a tie."""
        least, winners = own[:, 0], np.zeros(own[:, 0].shape, np.int8)
        # This is several times faster than `argmin` along a short axis.
        for S in range(1, self.setup.K):
            np.maximum(winners, (own[:, S] < least) * np.int8(S), out=winners)
            np.minimum(least, own[:, S], out=least)
        return winners.astype(np.int64), least

    def distances(self, states: Floats, xi: Floats) -> Floats:
        """Return the squared distances as [time, prototype, row]."""
        xi, metric = self._centred(xi), self._metric(states)
        lengths = self._lengths(states, xi) if metric is None else np.sum(xi @ metric * xi, axis=2)
        return self._own_terms(states, xi) + lengths[:, None]

    def winners(self, states: Floats, xi: Floats) -> Ints:
        """Return the nearest prototype of each row, as [time, row]."""
        return self._least(self._own_terms(states, self._centred(xi)))[0]

    def nearest(self, states: Floats, xi: Floats) -> Nearest:
        """Return the nearest prototype of each row, with its distance.

        Under a matrix a row's length costs N times as much as its distance from a further prototype. So the distances
        and the quantisation errors are then right only in their means over the rows.
        """
        centred = self._centred(xi)
        winners, distances = self._least(self._own_terms(states, centred))
        lengths = self._lengths(states, centred)
        distances += lengths
        if self._metric(states) is None:
            np.maximum(distances, 0, out=distances)
        if centred is not xi:
            lengths = self._lengths(states, xi)
        return Nearest(winners, distances, (distances - lengths) / 2)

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
