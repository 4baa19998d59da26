"""The first run on a table, which is the one that is shown, and batch k-means from the same start."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np

from lvqdash.jobs.journal import Journal, Replay
from lvqdash.kernels import Floats, Ints
from lvqdash.prices.training import rows_price
from lvqdash.scenario.data import MOST_IN_PATH
from lvqdash.simulation.k_means import MOST_ROUNDS, lloyd_round, squared_distances
from lvqdash.solvers.data.curves import Curves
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
        kept = min(max(MOST_IN_PATH // (self.K * self.fit.N), 2), len(self.frames))
        self.on_path = self.frames[np.linspace(len(self.frames) - 1, 0, kept).round().astype(np.int64)[::-1]]
        self.single_layout = RowLayout("row", "winner", "tie", moves=(self.K,))

    def _in_plane(self, w: Floats) -> Floats:
        return w[..., : self.K, :] @ self.fit.view.axes.T

    def _single_examples(self) -> Floats:
        """Return a row of the `single_layout` for each of the first examples."""
        history, rows = self.trainer.first_examples(self.singles), self.trainer.source(0).chosen(0, self.singles)
        with np.errstate(all="ignore"):  # The run may have diverged.
            d = squared_distances(self.fit.train.xi[rows], history.states[:-1, : self.K])
        ties = np.sum(d == d.min(axis=1, keepdims=True), axis=1) > 1
        return np.column_stack([rows, d.argmin(axis=1), ties, history.moves[1:]])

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

    def train(self, replay: Replay) -> None:
        """Train the run and then k-means, and report both together."""
        probes = [self.curves.probe, Probe(self.on_path, lambda states: states[:, : self.K])]
        if not self._path_has_all_frames:
            probes.append(Probe(self.frames, self._in_plane))
        measured, path, *track = self.trainer.follow(replay, 0, probes)
        replay.report(0.8)
        k_means, singles = replay.once(lambda: self._k_means(replay)), replay.once(self._single_examples)
        tally = self.curves.tallied(NO_RUNS, measured)
        replay.report(tally=tally, path=path, track=track, k_means=k_means, singles=singles)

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
        )
