"""Simulated runs that each reuse a stored set, and so keep all N coordinates."""

from functools import cached_property
from typing import Any

import numpy as np

from lvqdash.kernels import Floats, Ints
from lvqdash.prices.training import (
    drawing_price,
)
from lvqdash.scenario.simulation import Simulation
from lvqdash.simulation.stored import Examples, choose_examples, draw_examples, train_on, training_errors
from lvqdash.solvers.online.runs import Run, SimulatedRuns, triangular

_OWN = ("train_error", "train_quantisation_error")


class StoredRuns(SimulatedRuns):
    """A place on the path has two further columns, for the errors on the stored set."""

    def __init__(self, scenario: Simulation, R: Floats, Q: Floats) -> None:
        super().__init__(scenario, R, Q, _OWN)
        self._drawn: dict[int, Examples] = {}
        """The sets of the runs that are under way; each thread has one."""

    @cached_property
    def start(self) -> Run:
        few = super().start.w
        return Run(
            0, np.zeros((0, self.K, few.shape[1] + 2)), np.pad(few, [(0, 0), (0, self.scenario.N - few.shape[1])])
        )

    def _examples(self, run: int) -> Examples:
        if run not in self._drawn:
            scenario, mixture = self.scenario, self.scenario.mixture
            p, random = scenario.priors(np.zeros(1))[0], np.random.default_rng([scenario.seed, run, 0, 1])
            self._drawn[run] = draw_examples(p, mixture.v, mixture.centres, scenario.N, scenario.stored, random)
        return self._drawn[run]

    def _setting_out(self, number: int) -> float:
        return 0.0 if number in self._drawn else drawing_price(self.scenario.N, self.scenario.stored)

    def _block(self, number: int, run: Run) -> tuple[Run, bool]:
        run, over = super()._block(number, run)
        if over:
            del self._drawn[number]
        return run, over

    def _block_end(self, run: Run) -> int:
        """Each time that is measured costs a pass over the set, so a block ends at the next."""
        return min(super()._block_end(run), int(self.stops[len(run.path)]))

    def _trained(self, modulate: Any, number: int, run: Run, stops: Ints, end: int) -> tuple[Floats, Floats]:
        scenario, examples, w = self.scenario, self._examples(number), run.w.copy()
        chosen = choose_examples([scenario.seed, number, 0, 2], run.shown, end, scenario.stored)
        train_on(modulate, self.training, examples, w, run.shown, chosen, stops[:0])
        if not len(stops) or not np.all(np.abs(w) < 1e100):
            return self.start.path, w
        r, errors = scenario.mixture.B.shape[1], training_errors(examples, scenario.right, w)
        place = np.column_stack([w[:, :r], triangular(w[:, r:] @ w[:, r:].T), np.tile(errors, (self.K, 1))])
        return np.tile(place, (len(stops), 1, 1)), w

    def measure(self, path: Floats) -> Floats:
        return np.column_stack([super().measure(path[:, :, :-2]), path[:, 0, -2:]])
