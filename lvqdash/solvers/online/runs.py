"""Many simulated runs, aligned and averaged as they come."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import permutations
from typing import Annotated

import numpy as np
from pydantic import Field

from lvqdash.jobs.executors import ALONE, Workers
from lvqdash.jobs.job import LONGEST_STEP, PART, Job, Numbers, Progress
from lvqdash.kernels import Floats
from lvqdash.scenario.simulation import Simulation
from lvqdash.simulation.training import Training, train
from lvqdash.theory import state

SINGLES = 3
Table = Annotated[list[Numbers], Field(max_length=10_000)]


class RunAverages(Progress):
    """A row of a table is what `SimulatedRuns.measure` gives for one time. Tables end where the first run diverged."""

    runs: int = Field(default=0, ge=0)
    mean: Table = []
    squares: Table = []
    """Of the deviations from the mean, summed (Welford's method)."""
    singles: Annotated[list[Table], Field(max_length=SINGLES)] = []
    examples: int = Field(default=0, ge=0)
    """Shown so far in the run that is under way."""
    path: Table = []
    """That run's prototypes at the times that it has passed, and then now."""


def triangular(C: Floats) -> Floats:
    """L with L Lᵀ = C, also where C is singular."""
    sizes, axes = np.linalg.eigh(C)
    return np.linalg.qr((axes * np.sqrt(np.maximum(sizes, 0))).T).R.T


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

    def __init__(self, scenario: Simulation, R: Floats, Q: Floats) -> None:
        """Interchangeable prototypes are ordered to match R and Q, the theory's last state."""
        self.scenario, self.question = scenario, ["runs", scenario.to_dict()]
        self.times = scenario.times_until(scenario.end)
        self.stops = np.round(self.times * scenario.N).astype(np.int64)
        self.block = min(2 ** int(math.log2(LONGEST_STEP / 3 / scenario.example_cost)), 2**17)
        """Examples for each random stream. A run can be cut between blocks without carrying a generator's state."""
        self.K, self.M = R.shape
        self.shapes: dict[str, tuple[int, ...]] = {
            "R": R.shape, "Q": Q.shape, "error": (), "class_error": (len(scenario.classes),), "quantisation_error": ()
        }  # fmt: skip
        self.cuts = np.cumsum([math.prod(shape) for shape in self.shapes.values()]).tolist()
        # Where the theory has stayed symmetric, a faint pattern still sorts all runs the same way.
        pattern = np.arange(1, self.K + 1)[:, None] * (np.arange(self.K)[:, None] % self.M == np.arange(self.M))
        self.target = np.column_stack([R + 1e-9 * pattern, np.sqrt(np.abs(np.diag(Q)))])
        roles = scenario.roles
        orders = [list(o) for o in permutations(range(self.K)) if tuple(roles[S] for S in o) == roles]
        self.orders = np.array(orders if scenario.rule.has_theory else _symmetries(scenario, orders))

    @cached_property
    def training(self) -> Training:
        scenario = self.scenario
        stages = np.array(
            [[stage.begin, *stage.settings, *stage.slopes] for stage in scenario.course(scenario.end).stages]
        )
        return Training(
            scenario.N, np.ascontiguousarray(scenario.mixture.centres), scenario.mixture.v, scenario.right, stages,
            scenario.drift, scenario.weight_decay, bool(scenario.rule.normalised), scenario.rule.stairs,
            not scenario.rule.has_theory,
        )  # fmt: skip

    @cached_property
    def start(self) -> Floats:
        """As a path that has not yet passed any time."""
        (R, Q), mixture = self.scenario.start, self.scenario.mixture
        return np.column_stack([mixture.positions(R), triangular(Q - mixture.in_span(R))])[None]

    def _block(self, run: int, shown: int, path: Floats) -> tuple[int, Floats, bool]:
        """Train on the next block. Returns the examples shown, the longer path, and whether the run is over."""
        end = min(shown + self.block, int(self.stops[-1]))
        stops = np.append(self.stops[len(path) - 1 : np.searchsorted(self.stops, end, side="right")], end)
        random = np.random.default_rng([self.scenario.seed, run, shown // self.block])
        scenario, rule = self.scenario, self.scenario.rule
        modulate = rule.compiled(scenario.labels, scenario.classes)
        with rule.faults_explained():
            seen = train(modulate, self.training, path[-1], shown, stops, random)
        sound = np.logical_and.accumulate(np.all(np.abs(seen) < 1e3 * self.scenario.sizes.far**0.5, axis=(1, 2)))
        if sound[-1]:
            return end, np.concatenate([path[:-1], seen]), end == self.stops[-1]
        return end, np.concatenate([path[:-1], seen[sound], path[-1:]]), True

    def measure(self, path: Floats) -> Floats:
        """For each time, the quantities of `shapes` side by side.

        At any N the errors follow exactly from R and Q, so no test set is drawn.
        """
        mixture, w = self.scenario.mixture, path[:-1]
        if not len(w):
            return np.zeros((0, self.cuts[-1]))
        R = w[:, :, : mixture.B.shape[1]] @ mixture.B.T
        last = np.column_stack([R[-1], np.linalg.norm(w[-1], axis=1)])
        centred = self.target - self.target[self.orders].mean(axis=0)
        order = self.orders[np.sum(last[self.orders] * centred, axis=(1, 2)).argmax()]
        w, R, (S, T) = w[:, order], R[:, order].reshape(len(w), -1), state.pairs(self.K)
        states = np.column_stack([R, np.sum(w**2, axis=2), np.sum((w[:, S] - w[:, T]) ** 2, axis=2)])
        times, Q = self.times[: len(w)], w @ w.transpose(0, 2, 1)
        errors = self.scenario.errors(times, states)
        by_class = self.scenario.by_class(self.scenario.priors(times), errors.cluster_error)
        return np.column_stack([R, Q.reshape(len(w), -1), errors.error, by_class, errors.quantisation_error])

    def named(self, table: Floats) -> dict[str, Floats]:
        columns = np.split(table.reshape(-1, self.cuts[-1]), self.cuts[:-1], axis=1)
        return {
            name: part.reshape(-1, *shape) for (name, shape), part in zip(self.shapes.items(), columns, strict=True)
        }

    def whole_run(self, run: int) -> Floats:
        shown, path, over = 0, self.start, False
        while not over:
            shown, path, over = self._block(run, shown, path)
        return self.measure(path)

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

    def _runs_of_one_part(self, averages: RunAverages) -> Iterator[Floats]:
        path, spent = np.array(averages.path).reshape(-1, *self.start.shape[1:]) if averages.path else self.start, 0.0
        while spent < PART and averages.runs < self.scenario.runs:
            before = averages.examples
            averages.examples, path, over = self._block(averages.runs, before, path)
            spent += (averages.examples - before) * self.scenario.example_cost + over * self.scenario.measuring_cost
            if over:
                yield self.measure(path)
                averages.examples, path = 0, self.start
        averages.path = path.reshape(len(path), -1).tolist() if averages.examples else []

    def advance(self, progress: RunAverages) -> float:
        before = self.share_done(progress)
        self.absorb(progress, self._runs_of_one_part(progress))
        return 1e6 * self.scenario.seconds * (self.share_done(progress) - before)

    def finish(self, workers: Workers = ALONE) -> RunAverages:
        if workers.executor is None:
            return super().finish(workers)
        self.absorb(averages := self.begin(), workers.map(self.whole_run, range(self.scenario.runs)))
        return averages

    def share_done(self, progress: RunAverages) -> float:
        return min((progress.runs + progress.examples / (int(self.stops[-1]) + 1)) / self.scenario.runs, 1.0)
