"""Many simulated runs, aligned and averaged as they come."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import permutations
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from lvqdash.jobs.executors import ALONE, Workers
from lvqdash.jobs.job import LONGEST_STEP, PART, Job, Numbers, Progress
from lvqdash.kernels import Floats, Ints
from lvqdash.prices.training import (
    checking_price,
    example_price,
    measuring_price,
)
from lvqdash.scenario.simulation import Simulation
from lvqdash.simulation.reduced import train_reduced
from lvqdash.simulation.training import Training
from lvqdash.solvers.online.setup import farthest_coordinate, starting_prototypes, training_of
from lvqdash.theory import state

SINGLES = 3
NumberRows = Annotated[list[Numbers], Field(max_length=10_000)]


class RunAverages(Progress):
    """A row of a table is what `SimulatedRuns.measure` gives for one time. Tables end where the first run diverged."""

    runs: int = Field(default=0, ge=0)
    mean: NumberRows = []
    squares: NumberRows = []
    """Of the deviations from the mean, summed (Welford's method)."""
    singles: Annotated[list[NumberRows], Field(max_length=SINGLES)] = []
    examples: int = Field(default=0, ge=0)
    """Shown so far in the run that is under way."""
    path: NumberRows = []
    w: Numbers = []
    """The rest of that `Run`."""


class Run(NamedTuple):
    shown: int
    path: Floats
    """The prototypes at the times that it has passed."""
    w: Floats
    """The prototypes now."""


def _symmetries(scenario: Simulation, orders: list[list[int]]) -> list[list[int]]:
    """The orders of the prototypes that a function does not notice, on random distances of many spreads."""
    rule, random, K = scenario.rule, np.random.default_rng(0), len(scenario.labels)
    modulate, usual = rule.compiled(scenario.labels, scenario.classes), scenario.N * scenario.mixture.v.mean()
    distances = usual * np.exp(np.geomspace(0.01 / scenario.N, 1, 300)[:, None] * random.standard_normal((300, K)))

    def strengths(order: list[int]) -> Floats:
        f = np.zeros(distances.shape)
        for index, d in enumerate(distances):
            modulate(d[order], scenario.right[index % len(scenario.clusters)], 0.0, f[index])
        return f

    with rule.faults_explained():
        plain = strengths(orders[0])
        return [order for order in orders if np.allclose(strengths(order), plain[:, order], atol=0)]


class SimulatedRuns(Job[RunAverages]):
    label = "Simulating"

    def __init__(self, scenario: Simulation, R: Floats, Q: Floats, further: Sequence[str] = ()) -> None:
        """Interchangeable prototypes are ordered to match R and Q, the theory's last state. A subclass may measure
        `further` numbers."""
        self.scenario, self.question = scenario, ["runs", scenario.to_dict()]
        self.times = scenario.times_until(scenario.end)
        self.stops = np.round(self.times * scenario.N).astype(np.int64)
        self.block = min(2 ** int(math.log2(LONGEST_STEP / 3 / example_price(scenario))), 2**17)
        """Examples for each random stream. A run can be cut between blocks without carrying a generator's state."""
        self.K, self.M = R.shape
        self.shapes: dict[str, tuple[int, ...]] = {
            "R": R.shape, "Q": Q.shape, "error": (), "class_error": (len(scenario.classes),), "quantisation_error": ()
        } | dict.fromkeys(further, ())  # fmt: skip
        self.cuts = np.cumsum([math.prod(shape) for shape in self.shapes.values()]).tolist()
        # Where the theory has stayed symmetric, a faint pattern still sorts all runs the same way.
        pattern = np.arange(1, self.K + 1)[:, None] * (np.arange(self.K)[:, None] % self.M == np.arange(self.M))
        self.target = np.column_stack([R + 1e-9 * pattern, np.sqrt(np.abs(np.diag(Q)))])
        roles = scenario.roles
        orders = [list(o) for o in permutations(range(self.K)) if tuple(roles[S] for S in o) == roles]
        self.orders = np.array(orders if scenario.rule.has_theory else _symmetries(scenario, orders))

    @cached_property
    def training(self) -> Training:
        return training_of(self.scenario, self.scenario.N, self.scenario.end)

    @cached_property
    def start(self) -> Run:
        w = starting_prototypes(self.scenario)
        return Run(0, np.zeros((0, *w.shape)), w)

    def _block_end(self, run: Run) -> int:
        return min((run.shown // self.block + 1) * self.block, int(self.stops[-1]))

    def _trained(self, number: int, run: Run, stops: Ints, end: int) -> tuple[Floats, Floats]:
        """The places on the path after each number of examples in `stops`, and the prototypes after `end`."""
        random = np.random.default_rng([self.scenario.seed, number, run.shown // self.block])
        modulate = self.scenario.rule.compiled(self.scenario.labels, self.scenario.classes)
        seen = train_reduced(modulate, self.training, run.w, run.shown, np.append(stops, end), random)
        return seen[:-1], seen[-1]

    def _block(self, number: int, run: Run) -> tuple[Run, bool]:
        """The run after its next block, and whether it is over."""
        scenario, rule, end = self.scenario, self.scenario.rule, self._block_end(run)
        stops = self.stops[len(run.path) : np.searchsorted(self.stops, end, side="right")]
        far = farthest_coordinate(scenario)
        with rule.faults_explained():
            seen, w = self._trained(number, run, stops, end)
        sound = np.logical_and.accumulate(
            np.all(np.abs(seen[:, :, : scenario.mixture.B.shape[1] + self.K]) < far, axis=(1, 2))
        )
        over = end == self.stops[-1] or not (sound.all() and np.all(np.abs(w) < far))
        return Run(end, np.concatenate([run.path, seen[sound]]), w), over

    def _setting_out(self, number: int) -> float:
        """The work that comes before a block of this run."""
        return 0.0

    def measure(self, path: Floats) -> Floats:
        """For each time, the quantities of `shapes` side by side.

        At any N the errors follow exactly from R and Q, so no test set is drawn.
        """
        mixture, w = self.scenario.mixture, path
        if not len(w):
            return np.zeros((0, self.cuts[4]))
        R = w[:, :, : mixture.B.shape[1]] @ mixture.B.T
        last = np.column_stack([R[-1], np.linalg.norm(w[-1], axis=1)])
        centred = self.target - self.target[self.orders].mean(axis=0)
        order = self.orders[np.sum(last[self.orders] * centred, axis=(1, 2)).argmax()]
        w, R = w[:, order], R[:, order]
        times, Q = self.times[: len(w)], w @ w.transpose(0, 2, 1)
        errors = self.scenario.errors(times, state.of_prototypes(w, R))
        by_class = self.scenario.by_class(self.scenario.priors(times), errors.cluster_error)
        return np.column_stack(
            [R.reshape(len(w), -1), Q.reshape(len(w), -1), errors.error, by_class, errors.quantisation_error]
        )

    def named(self, table: Floats) -> dict[str, Floats]:
        columns = np.split(table.reshape(-1, self.cuts[-1]), self.cuts[:-1], axis=1)
        return {
            name: part.reshape(-1, *shape) for (name, shape), part in zip(self.shapes.items(), columns, strict=True)
        }

    def whole_run(self, number: int) -> Floats:
        run, over = self.start, False
        while not over:
            run, over = self._block(number, run)
        return self.measure(run.path)

    @staticmethod
    def absorb(averages: RunAverages, tables: Iterable[Floats]) -> None:
        mean, squares = np.array(averages.mean), np.array(averages.squares)
        for table in tables:
            if not averages.runs:
                mean, squares = 0 * table, 0 * table
            count = min(len(table), len(mean))
            averages.runs += 1
            averages.singles += [table.tolist()] if len(averages.singles) < SINGLES else []
            step = table[:count] - mean[:count].reshape(count, table.shape[1])
            mean = mean[:count].reshape(step.shape) + step / averages.runs
            squares = squares[:count].reshape(step.shape) + step * (table[:count] - mean)
        averages.mean, averages.squares = mean.tolist(), squares.tolist()

    def begin(self) -> RunAverages:
        return RunAverages()

    def advance(self, progress: RunAverages) -> float:
        scenario, run, spent, ended = self.scenario, self.start, 0.0, list[Floats]()
        if progress.w:
            path, w = np.reshape(progress.path, (-1, *run.path.shape[1:])), np.reshape(progress.w, run.w.shape)
            run = Run(progress.examples, path, w)
        while spent < PART and (number := progress.runs + len(ended)) < scenario.runs:
            spent += self._setting_out(number)
            before = run
            run, over = self._block(number, before)
            spent += (run.shown - before.shown) * example_price(scenario)
            spent += len(np.unique(self.stops[len(before.path) : len(run.path)])) * checking_price(scenario)
            if over:
                spent += measuring_price(scenario)
                ended.append(self.measure(run.path))
                run = self.start
        self.absorb(progress, ended)
        progress.examples, progress.path = run.shown, [place.ravel().tolist() for place in run.path]
        progress.w = [] if run is self.start else run.w.ravel().tolist()
        return spent

    def finish(self, workers: Workers = ALONE) -> RunAverages:
        if workers.executor is None:
            return super().finish(workers)
        self.absorb(averages := self.begin(), workers.map(self.whole_run, range(self.scenario.runs)))
        return averages

    def share_done(self, progress: RunAverages) -> float:
        return min((progress.runs + progress.examples / (int(self.stops[-1]) + 1)) / self.scenario.runs, 1.0)
