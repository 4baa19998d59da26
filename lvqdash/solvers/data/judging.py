"""Measuring prototypes on the rows of a table. The prototypes w have the shape [time, prototype, coordinate]."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lvqdash.kernels import MOST_PROTOTYPES, Floats, Ints
from lvqdash.solvers.data.setup import AnySetup
from lvqdash.tables.fit import Fit, Rows


class Nearest(NamedTuple):
    """The prototype that is nearest to each row. Both arrays have the shape [time, row]."""

    winners: Ints
    distances: Floats
    """The squared distance to it."""


class Judge:
    """This finds the nearest prototypes, and the classes that they stand for."""

    def __init__(self, setup: AnySetup) -> None:
        self.setup = setup

    def _in_two_terms(self, w: Floats, xi: Floats) -> tuple[Floats, Floats]:
        """Return the squared distances as the sum of w² − 2 w·ξ, as [time, prototype, row], and of ξ², as [row].

        A method with a metric of its own would apply it here.
        """
        w = w[:, : self.setup.K]
        if not self.setup.fit.is_standardised:
            # Rows that lie far from the origin would cost the sum its digits.
            w, xi = w - self.setup.centre, xi - self.setup.centre
        own = (-2 * w.reshape(-1, w.shape[2]) @ xi.T).reshape(*w.shape[:2], len(xi))
        own += np.einsum("tkn,tkn->tk", w, w)[:, :, None]
        return own, np.einsum("in,in->i", xi, xi)

    def distances(self, w: Floats, xi: Floats) -> Floats:
        """Return the squared distances as [time, prototype, row]."""
        own, shared = self._in_two_terms(w, xi)
        return own + shared

    def nearest(self, w: Floats, xi: Floats) -> Nearest:
        """Return the nearest prototype of each row. The first wins a tie."""
        own, shared = self._in_two_terms(w, xi)
        least, winners = own[:, 0], np.zeros(own[:, 0].shape, np.int8)
        # This is several times faster than `argmin` along a short axis.
        for S in range(1, self.setup.K):
            np.maximum(winners, (own[:, S] < least) * np.int8(S), out=winners)
            np.minimum(least, own[:, S], out=least)
        least += shared
        return Nearest(winners.astype(np.int64), np.maximum(least, 0, out=least))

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

    def mistakes(self, w: Floats, sets: Sequence[Rows]) -> list[Floats]:
        """Return for each set of rows a 1 where a row gets the wrong class and else a 0, as [time, row]."""
        fit = self.setup.fit
        needed = fit.train.xi[:0] if self.setup.rule.supervised else fit.train.xi
        given = self.classes_given(self.nearest(w, needed).winners)
        return [wrong(given, self.nearest(w, rows.xi).winners, rows) for rows in sets]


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
