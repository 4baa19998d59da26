"""Simulated runs that each reuse a stored set, and so keep all N coordinates."""

from functools import cached_property
from itertools import takewhile

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.prices.training import checking_price, drawing_price
from lvqdash.scenario.simulation import Simulation
from lvqdash.simulation.sources import ExampleSource, draw_set
from lvqdash.simulation.training import VALUE
from lvqdash.solvers.online.runs import Run, SimulatedRuns
from lvqdash.solvers.online.setup import starting_prototypes, trainer_of, triangular


def training_errors(examples: ExampleSource, right: Flags, w: Floats) -> tuple[float, float]:
    """Return the share of the stored examples that is misclassified, and their quantisation error."""
    distances = np.sum(w * w, axis=1) - 2 * examples.xi @ w.T
    nearest = distances.argmin(axis=1)
    return 1 - float(right[examples.clusters, nearest].mean()), float(distances.min(axis=1).mean()) / 2


class StoredRuns(SimulatedRuns):
    """The job of a simulation with a stored set. A run's `w` is the trainer's state, with all N coordinates."""

    further = ("train_error", "train_quantisation_error")

    def __init__(self, scenario: Simulation, R: Floats, Q: Floats) -> None:
        super().__init__(scenario, R, Q)
        self._drawn: dict[int, ExampleSource] = {}
        """The sets of the runs that are under way; each thread has one."""

    @cached_property
    def _start(self) -> Run:
        w = np.pad(starting_prototypes(self.scenario), [(0, 0), (0, self.scenario.N - self.coordinates)])
        return Run(w=trainer_of(self.scenario, self._training).method.init(w))

    def _examples(self, run: int) -> ExampleSource:
        if run not in self._drawn:
            scenario, training = self.scenario, self._training
            p, random = training.priors[0, VALUE], np.random.default_rng([scenario.seed, run, 0, 1])
            drawn = draw_set(p, training.v, training.centres, scenario.N, scenario.stored, random)
            self._drawn[run] = ExampleSource(*drawn, seed=[scenario.seed, run, 0, 2])
        return self._drawn[run]

    def _setting_out(self, number: int) -> float:
        return 0.0 if number in self._drawn else drawing_price(self.scenario.N, self.scenario.stored)

    def _block(self, number: int, run: Run) -> tuple[Run, bool]:
        run, over = super()._block(number, run)
        if over:
            del self._drawn[number]
        return run, over

    def _block_end(self, run: Run) -> int:
        """Return an earlier end if the block has many times, since each costs a pass over the set."""
        ahead = self.stops[len(self._places(run.path)) :][: int(PART / 4 / checking_price(self.scenario)) + 1]
        return min(super()._block_end(run), int(ahead[-1]))

    def _place(self, examples: ExampleSource, w: Floats) -> Floats:
        """Return the prototypes in the few coordinates of a reduced run, with the two errors on the stored set."""
        r, errors = self.scenario.mixture.B.shape[1], training_errors(examples, self._training.right, w)
        return np.column_stack([w[:, :r], triangular(w[:, r:] @ w[:, r:].T), np.tile(errors, (self.K, 1))])

    def _trained(self, number: int, run: Run, stops: Ints, end: int) -> tuple[Floats, Floats]:
        examples = self._examples(number)
        w = run.w.reshape(-1, self.scenario.N).copy()
        distinct, repeats = np.unique(stops, return_counts=True)
        states = trainer_of(self.scenario, self._training).train(examples, w, run.shown, end, distinct).states
        places = [
            self._place(examples, each[: self.K]) for each in takewhile(lambda w: np.abs(w).max() < 1e100, states)
        ]
        return self._places(np.array(places)).repeat(repeats[: len(places)], axis=0), w
