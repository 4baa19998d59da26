"""Simulated runs that each reuse a stored set, and so keep all N coordinates."""

from functools import cached_property
from itertools import takewhile

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.prices.training import checking_price, drawing_price
from lvqdash.scenario.simulation import Simulation
from lvqdash.simulation.coordinates import dealt
from lvqdash.simulation.relevances import relevances_in
from lvqdash.simulation.sources import ExampleSource, draw_set, variances_of_coordinates
from lvqdash.simulation.training import VALUE
from lvqdash.solvers.online.runs import Run, SimulatedRuns
from lvqdash.solvers.online.setup import in_dimensions, method_of, starting_prototypes, trainer_of, triangular


def training_errors(examples: ExampleSource, right: Flags, w: Floats, weights: Floats) -> tuple[float, float]:
    """Return the share of the stored examples that is misclassified, and their quantisation error.

    `weights` holds the relevance of each coordinate.
    """
    weighted = weights * w
    distances = np.sum(weighted * w, axis=1) - 2 * examples.xi @ weighted.T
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
        return Run(w=method_of(self._training).init(in_dimensions(starting_prototypes(self.scenario), self.scenario.N)))

    def _examples(self, run: int) -> ExampleSource:
        if run not in self._drawn:
            scenario, training = self.scenario, self._training
            p, random = training.priors[0, VALUE], np.random.default_rng([scenario.seed, run, 0, 1])
            drawn = draw_set(
                p, variances_of_coordinates(training), training.centres, scenario.N, scenario.stored, random
            )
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

    def _place(self, examples: ExampleSource, state: Floats) -> Floats:
        """Return a state in the few coordinates of a reduced run, with the two errors on the stored set."""
        training, w, r = self._training, state[: self.K], self.scenario.mixture.B.shape[1]
        errors = training_errors(examples, training.right, w, relevances_in(state, training)[training.groups])
        parts = (w[:, r:][:, training.groups[r:] == group] for group in range(len(training.sizes)))
        reduced = np.column_stack([w[:, :r], dealt(np.array([triangular(part @ part.T) for part in parts]))])
        return np.column_stack([self._with_relevances(reduced, state), np.tile(errors, (self.K, 1))])

    def _trained(self, number: int, run: Run, stops: Ints, end: int) -> tuple[Floats, Floats]:
        trainer, w = trainer_of(self.scenario, self._training), run.w.reshape(-1, self.scenario.N).copy()
        return trainer.train(self._examples(number), w, run.shown, end, stops).states, w

    def _placed(self, number: int, states: Floats) -> Floats:
        examples = self._examples(number)
        places = [self._place(examples, each) for each in takewhile(lambda w: np.abs(w).max() < 1e100, states)]
        return self._places(np.array(places))
