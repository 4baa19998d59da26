"""The first run on a table, which is the one that is shown, and batch k-means from the same start."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np

from lvqdash.jobs.journal import Journal, Replay
from lvqdash.kernels import Floats, Ints
from lvqdash.prices.training import plane_price, rows_price
from lvqdash.scenario.data import MOST_IN_PATH, PLANES
from lvqdash.simulation.k_means import MOST_ROUNDS, lloyd_round
from lvqdash.simulation.matrix import matrix_in
from lvqdash.solvers.data.curves import Curves
from lvqdash.solvers.data.learned_plane import plane_layout, planes_of
from lvqdash.solvers.data.starts import start_of
from lvqdash.solvers.data.trainer import Probe
from lvqdash.solvers.row_layout import RowLayout
from lvqdash.solvers.tally import NO_RUNS

_FEW_SINGLES, _MOST_SINGLES, _MOST_MOVES = 60, 500, 2500
_LATER_FRAMES = 100


def single_count(total: int, K: int) -> int:
    """Return how many of a run's `total` examples are kept one by one: all if they are few, and else the first."""
    return total if total <= min(_MOST_SINGLES, _MOST_MOVES / K) else min(total, _FEW_SINGLES)


def frame_stops(total: int, singles: int) -> Ints:
    """Return the number of examples at each frame. After the `singles`, the numbers grow by a constant factor."""
    later = np.geomspace(singles, total, _LATER_FRAMES + 1).round() if total > singles else np.zeros(0)
    return np.union1d(np.arange(singles + 1), later).astype(np.int64)


def _evenly(frames: Ints, count: int) -> Ints:
    """Return up to so many of the frames, evenly spaced among them, with the first and the last."""
    return frames[np.linspace(len(frames) - 1, 0, min(count, len(frames))).round().astype(np.int64)[::-1]]


class TrainedMatrix(NamedTuple):
    """The matrix of the first run. Its arrays end where the run diverges."""

    last_state: Floats | None
    """The prototypes at the end, followed by the rows of Λ, or None if the run has diverged."""
    planes: Any
    """A row of the `plane_layout` for each of some frames."""
    on_planes: Ints
    """The number of examples at each of those frames."""
    metrics: Floats | None
    """Λ at every frame, as [frame, axis, axis], if the fit's `view` holds all coordinates."""


class Trained(NamedTuple):
    """The first run, in the coordinates in which it was trained. Its arrays end where it diverges."""

    tally: Floats
    """The tally of its `Curves` alone."""
    path: Floats
    """The prototypes, as [time, prototype, coordinate]."""
    on_path: Ints
    """The number of examples at each of those times."""
    track: Floats
    """The prototypes in the plane of the fit's `view`, as [frame, prototype, axis]."""
    frames: Ints
    """The number of examples at each frame."""
    has_diverged: bool
    singles: Any
    """For each of the first examples its training `row`, its `winner`, whether that won a `tie`, and the `moves`."""
    k_means: Floats
    """The last centres of batch k-means, as [centre, coordinate]."""
    k_means_track: Floats
    """The centres in the plane, at the start and after each round."""
    matrix: TrainedMatrix | None


class FirstRun:
    """This trains the first run, and reads what it has reported.

    Attributes:
        frames: The number of examples at each frame of its `Scene`.
        on_path: Those at which all its coordinates are kept. They are fewer if the coordinates are many.
    """

    def __init__(self, curves: Curves) -> None:
        self.curves, self.trainer, self.fit, self.K = curves, curves.trainer, curves.trainer.fit, curves.trainer.K
        total = int(curves.probe.stops[-1])
        self.singles = single_count(total, self.K)
        self.frames = frame_stops(total, self.singles)
        self.on_path = _evenly(self.frames, max(MOST_IN_PATH // (self.K * self.fit.N), 2))
        self.single_layout = RowLayout("row", "winner", "tie", moves=(self.K,))

    def _in_plane(self, w: Floats) -> Floats:
        return w @ self.fit.view.axes.T

    def _single_examples(self) -> Floats:
        """Return a row of the `single_layout` for each of the first examples."""
        found, shown = [np.zeros((0, self.single_layout.size))], 0
        for states, moves in self.trainer.first_examples(self.singles):
            rows = self.trainer.source(0).chosen(shown, shown := shown + len(states))
            with np.errstate(all="ignore"):  # The run may have diverged.
                x = self.fit.train.xi[rows, None] - states[:, : self.K]
                if self.trainer.setup.has_matrix:
                    x = x @ matrix_in(states).mT
                d = np.sum(x**2, axis=2)
            ties = np.sum(d == d.min(axis=1, keepdims=True), axis=1) > 1
            found.append(np.column_stack([rows, d.argmin(axis=1), ties, moves]))
        return np.vstack(found)

    def _k_means(self, replay: Replay) -> Floats:
        """Return the last centres of batch k-means, followed by their places in the plane after each round."""
        xi, start = self.fit.train.xi, start_of(self.trainer.setup, 0)
        centre = self.trainer.setup.centre if not self.fit.is_standardised else 0.0
        xi = xi if self.fit.is_standardised else xi - centre

        def next_round(carried: Floats) -> Floats:
            """Make one round. `carried` holds a 1 while the centres move, then the centres, and then their places."""
            before, places = carried[1 : 1 + start.size].reshape(start.shape), carried[1 + start.size :]
            after = lloyd_round(xi, before)
            replay.spend(100 + 2 * rows_price(self.K, len(xi), self.fit.N))
            if np.array_equal(after, before) or len(places) > 2 * self.K * MOST_ROUNDS:
                return np.append(0, carried[1:])
            return np.concatenate([[1], after, places, self._in_plane(after + centre)], axis=None)

        begun = np.concatenate([[1], start - centre, self._in_plane(start)], axis=None)
        ended = deque(replay.carried(next_round, begun, lambda carried: carried[0] == 1), 1)[0]
        return np.append(ended[1 : 1 + start.size].reshape(start.shape) + centre, ended[1 + start.size :])

    def _matrix_probes(self) -> dict[str, Probe]:
        """Return the probes whose numbers make a `TrainedMatrix`."""
        N = self.fit.N
        probes = {
            "last_state": Probe(self.frames[-1:], lambda states: states),
            "planes": Probe(_evenly(self.frames, PLANES), lambda s: planes_of(s, self.K, self.fit), plane_price(N)),
        }
        if N <= 2:
            # A single coordinate gets a second one beside it, in which all points are 0.
            axes = self.fit.view.axes
            beside = np.eye(2) - axes @ axes.T
            probes["metrics"] = Probe(self.frames, lambda states: axes @ matrix_in(states) @ axes.T + beside)
        return probes

    def _read_matrix(self, numbers: dict[str, Floats]) -> TrainedMatrix:
        planes = plane_layout(self.K, self.fit.N).rows(numbers["planes"])
        return TrainedMatrix(
            last_state=numbers["last_state"].reshape(-1, self.fit.N) if len(numbers["last_state"]) else None,
            planes=planes,
            on_planes=_evenly(self.frames, PLANES)[: len(planes)],
            metrics=numbers["metrics"].reshape(-1, 2, 2) if "metrics" in numbers else None,
        )

    def train(self, replay: Replay) -> None:
        """Train the run and then k-means, and report both together."""
        probes = {"curves": self.curves.probe, "path": Probe(self.on_path, lambda w: w, rows=self.K)}
        if not self._path_has_all_frames:
            probes["track"] = Probe(self.frames, self._in_plane, rows=self.K)
        if self.trainer.setup.has_matrix:
            probes |= self._matrix_probes()
        measured = dict(zip(probes, self.trainer.follow(replay, 0, list(probes.values())), strict=True))
        replay.report(0.8)
        k_means, singles = replay.once(lambda: self._k_means(replay)), replay.once(self._single_examples)
        tally = self.curves.tallied(NO_RUNS, measured.pop("curves"))
        replay.report(None, tally=tally, k_means=k_means, singles=singles, **measured)

    @property
    def _path_has_all_frames(self) -> bool:
        return len(self.on_path) == len(self.frames)

    def read(self, journal: Journal) -> Trained | None:
        """Return what `train` has reported, or None if it has not ended."""
        numbers = {name: found.numbers for name in journal.reports if (found := journal.read(name))}
        if not numbers:
            return None
        K, N = self.K, self.fit.N
        path = numbers["path"].reshape(-1, K, N)
        track = self._in_plane(path) if self._path_has_all_frames else numbers["track"].reshape(-1, K, 2)
        centres, rounds = np.split(numbers["k_means"], [K * N])
        return Trained(
            tally=numbers["tally"],
            path=path,
            on_path=self.on_path[: len(path)],
            track=track,
            frames=self.frames[: len(track)],
            has_diverged=len(track) < len(self.frames),
            singles=self.single_layout.rows(numbers["singles"])[: len(track) - 1],
            k_means=centres.reshape(K, N),
            k_means_track=rounds.reshape(-1, K, 2),
            matrix=self._read_matrix(numbers) if self.trainer.setup.has_matrix else None,
        )
