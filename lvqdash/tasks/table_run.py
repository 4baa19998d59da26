"""What is read off the first run on a table: its prototypes, its decisions, and its scene."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.scenario.data import OnTable
from lvqdash.scenario.rows_start import MOST_IN_A_START
from lvqdash.solvers.data.first_run import Trained
from lvqdash.solvers.data.judging import Judge
from lvqdash.solvers.data.learned_plane import steadied
from lvqdash.solvers.data.setup import AnySetup
from lvqdash.tables.dataset import Dataset
from lvqdash.tables.fit import Fit, Rows
from lvqdash.tasks.scene import LearnedPlane, Scene, Singles, half_widths_of, lattice_of

_MOST_SHOWN, _MOST_SHOWN_OF_OWN = 1000, 400
"""The most rows in a scene. It holds fewer of a user's own table, since an export or a saved page gives them away."""
_MOST_IN_LEARNED_PLANE = 400
"""The most rows in the learned plane, whose places at every moment travel with a reply."""


def _thinned(rows: Rows, share: float) -> Rows:
    """Return this share of the rows, evenly spaced."""
    kept = np.linspace(0, len(rows.xi) - 1, int(share * len(rows.xi))).round().astype(np.int64)
    return Rows(rows.xi[kept], rows.classes[kept])


def _shown(fit: Fit, dataset: Dataset, most: int = _MOST_SHOWN) -> tuple[Rows, Flags]:
    """Return the rows of a scene, and which of them are held out. Of a large table, they are an even sample."""
    most = min(most, _MOST_SHOWN_OF_OWN) if dataset.is_own else most
    share = min(most / (len(fit.train.xi) + len(fit.test.xi)), 1)
    train, test = _thinned(fit.train, share), _thinned(fit.test, share)
    both = Rows(np.concatenate([train.xi, test.xi]), np.concatenate([train.classes, test.classes]))
    return both, np.arange(len(both.xi)) >= len(train.xi)


def bare_scene(scenario: OnTable, fit: Fit | None) -> Scene:
    """Return the rows as a scene without prototypes. Without a `fit` it has no points either."""
    no_points, no_indices, no_flags = np.zeros((0, 2)), np.zeros(0, np.int64), np.zeros(0, bool)
    empty = Scene(
        rule=scenario.rule, axes=("x", "y"), is_whole=True, points=no_points, classes=no_indices, held_out=no_flags,
        class_names=[], prototype_classes=None, times=np.zeros(1), shown=np.zeros(1, np.int64), w=no_points[None],
        singles=Singles(no_points, no_indices, no_indices, no_flags, np.zeros((0, 0))), epoch=0, arrive_in_turn=False,
        half_widths=np.zeros(1), has_weight_decay=False, lattice=np.zeros((0, 2), np.int64), dead=no_flags,
        k_means=no_points[None], can_drag=False, can_paint=scenario.dataset.is_drawn,
    )  # fmt: skip
    if fit is None:
        return empty
    (xi, classes), held_out = _shown(fit, scenario.dataset)
    return replace(
        empty, axes=fit.view.names, is_whole=fit.view.is_whole, points=xi @ fit.view.axes.T, classes=classes,
        held_out=held_out, class_names=fit.class_titles, epoch=len(fit.train.xi),
    )  # fmt: skip


class TableRun:
    """The first run on a table. It is judged on the held-out rows, or on the training rows if none are held out."""

    def __init__(self, setup: AnySetup, trained: Trained) -> None:
        self.setup, self.fit, self.trained, self._judge = setup, setup.fit, trained, Judge(setup)
        self.judged: Rows = self.fit.test if len(self.fit.test.xi) else self.fit.train

    @property
    def _last(self) -> Floats:
        """Return the last state as [1, row, coordinate]. It holds a learned matrix too, unless that has diverged."""
        matrix = self.trained.matrix
        return self.trained.path[-1:] if matrix is None or matrix.last_state is None else matrix.last_state[None]

    def winners(self, xi: Floats) -> Ints:
        """Return the nearest of the last prototypes for each of these rows."""
        return self._judge.winners(self._last, xi)[0]

    @cached_property
    def _training_winners(self) -> Ints:
        return self.winners(self.fit.train.xi)

    @cached_property
    def given(self) -> Ints:
        """Return the index of the class that each prototype gives at the end, or −1 for none of the classes."""
        return self._judge.classes_given(self._training_winners[None])[0]

    @cached_property
    def wins(self) -> Ints:
        """Return for each prototype the number of training rows to which it is the nearest at the end."""
        return np.bincount(self._training_winners, minlength=self.setup.K)

    @property
    def dead(self) -> Flags:
        """Return for each prototype whether it wins no training row at the end. None is dead in a diverged run."""
        dead: Flags = (self.wins == 0) & (not self.trained.has_diverged)
        return dead

    @cached_property
    def k_means_distortion(self) -> float:
        """Return the mean squared distance from a training row to the nearest centre of batch k-means."""
        return float(self._judge.nearest(self.trained.k_means[None], self.fit.train.xi).distances.mean())

    @cached_property
    def confusion(self) -> Ints:
        """Return the number of rows of each class that are given each class, as [true, given]."""
        indices = np.arange(len(self.setup.classes))
        given = self.given[self.winners(self.judged.xi)]
        return (indices[:, None] == self.judged.classes).astype(np.int64) @ (given[:, None] == indices)

    def class_distances(self, xi: Floats) -> Floats:
        """Return the squared distance to each class's nearest prototype as [class, row]. It is ∞ if there is none."""
        d = self._judge.distances(self._last, xi)[0]
        return np.array(
            [d[self.given == index].min(axis=0, initial=np.inf) for index in range(len(self.setup.classes))]
        )

    @cached_property
    def roc(self) -> Floats | None:
        """Return the ROC curve as [point, (false positive rate, true positive rate)], if there are two classes.

        The second class is the positive one. Both need rows and a prototype.
        """
        if len(self.setup.classes) != 2 or {0, 1} - set(self.given) or {0, 1} - set(self.judged.classes):
            return None
        from sklearn.metrics import roc_curve

        first, second = self.class_distances(self.judged.xi)
        return np.column_stack(roc_curve(self.judged.classes, first - second)[:2])

    def moved_start(self, S: int, point: Floats) -> Floats:
        """Return the start in the table's units, after prototype S has been moved along the plane to a point."""
        start, axes = self.trained.path[0].copy(), self.fit.view.axes
        start[S] += (point - start[S] @ axes.T) @ axes
        return self.fit.values(start)

    @cached_property
    def learned_plane(self) -> LearnedPlane:
        """Return the run in the plane of its learned matrix, of which it must have one."""
        matrix = self.trained.matrix
        assert matrix
        rows, held_out = _shown(self.fit, self.setup.scenario.dataset, _MOST_IN_LEARNED_PLANE)
        planes = steadied(matrix.planes, rows)
        return LearnedPlane(
            times=matrix.on_planes / self.fit.N,
            eigenvalues=planes["eigenvalues"],
            points=rows.xi @ planes["axes"].mT,
            classes=rows.classes,
            held_out=held_out,
            w=planes["w"],
            is_tied=bool(planes["is_tied"][-1]),
        )

    @cached_property
    def scene(self) -> Scene:
        """Return the run among its points."""
        setup, fit, trained, scenario = self.setup, self.fit, self.trained, self.setup.scenario
        (xi, classes), held_out = _shown(fit, scenario.dataset)
        singles, axes, times = trained.singles, fit.view.axes, trained.frames / fit.N
        rows = singles["row"].astype(np.int64)
        gives_rows_away = scenario.dataset.is_own and setup.place == "rows"
        return Scene(
            rule=setup.timed.rule,
            axes=fit.view.names,
            is_whole=fit.view.is_whole,
            points=xi @ axes.T,
            classes=classes,
            held_out=held_out,
            class_names=fit.class_titles,
            prototype_classes=setup.prototype_classes if setup.rule.supervised else None,
            times=times,
            shown=trained.frames,
            w=trained.track,
            singles=Singles(
                fit.train.xi[rows] @ axes.T, fit.train.classes[rows], singles["winner"].astype(np.int64),
                singles["tie"] > 0, singles["moves"],
            ),
            epoch=len(fit.train.xi),
            arrive_in_turn=scenario.order == "in_turn" and len(rows) == len(xi) == len(fit.train.xi),
            half_widths=half_widths_of(setup.timed, times, fit.N),
            has_weight_decay=bool(scenario.weight_decay),
            lattice=lattice_of(setup.rule, setup.K),
            dead=self.dead,
            k_means=trained.k_means_track,
            can_drag=setup.K * fit.N <= MOST_IN_A_START and not gives_rows_away,
            can_paint=scenario.dataset.is_drawn,
            has_matrix=setup.has_matrix,
            metrics=trained.matrix.metrics if trained.matrix else None,
        )  # fmt: skip
