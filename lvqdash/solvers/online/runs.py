"""Many simulated runs, aligned and averaged as they come."""

import math
from functools import cached_property
from itertools import permutations
from typing import Annotated

import numpy as np
from pydantic import Field

from lvqdash.jobs.executors import ALONE, Workers
from lvqdash.jobs.job import LONGEST_STEP, PART, Job, Packed, Progress
from lvqdash.kernels import Floats, Ints
from lvqdash.prices.limit import whole_estimate
from lvqdash.prices.training import checking_price, example_price, measuring_price
from lvqdash.scenario.simulation import MOST_LISTED_RUNS, Simulation
from lvqdash.simulation.reduced import train_reduced
from lvqdash.simulation.relevances import relevances_in
from lvqdash.simulation.training import Training
from lvqdash.solvers.online.moments import parted_gap
from lvqdash.solvers.online.parting import Watch, parted_at
from lvqdash.solvers.online.setup import farthest_coordinate, method_of, starting_prototypes, states_of, training_of
from lvqdash.solvers.row_layout import RowLayout
from lvqdash.solvers.tally import NO_RUNS, runs_in, with_run

SINGLES = 3
"""The number of runs that are kept one by one, for a figure to draw beside the means."""


class Run(Progress):
    """A simulated run, as far as it has come. Its arrays are flat."""

    shown: int = Field(default=0, ge=0)
    """The number of examples that it has seen."""
    path: Packed = np.zeros(0)
    """Its *place* at each time that it has passed. A place has a row for each prototype: see `SimulatedRuns`."""
    w: Packed
    """The latest prototypes, and after them any further rows of the state of its `Method`."""
    notes: Packed = np.zeros(0)
    """The notes of the `Watch` for the end of its plateau, if one is kept."""


class RunAverages(Progress):
    """The progress of `SimulatedRuns`."""

    tally: Packed = NO_RUNS
    """The tally of what was measured of the runs that are over."""
    singles: Annotated[list[Packed], Field(max_length=MOST_LISTED_RUNS)] = []
    """The same measurements of each of the first runs, or of all if the scenario asks for `each_run`."""
    plateau_lengths: Annotated[list[float | None], Field(max_length=MOST_LISTED_RUNS)] = []
    """The length of the plateau in each of those runs, if it has been watched for and has ended."""
    under_way: Run | None = None

    def add(self, measured: Floats, plateau_length: float | None, most_singles: int) -> None:
        """Count a run that is over, and keep it as well if it is among the first `most_singles`."""
        self.tally = with_run(self.tally, measured)
        self.under_way = None
        if len(self.singles) < most_singles:
            self.singles.append(measured)
            self.plateau_lengths.append(plateau_length)


def _symmetries(scenario: Simulation, orders: list[list[int]]) -> list[list[int]]:
    """Return those orders of the prototypes that a rule given as a function cannot tell from the first.

    It is tried on random distances of many spreads.
    """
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


def _sound(w: Floats, far: float) -> int:
    """Return the number of times before prototypes [time, prototype, coordinate] have diverged."""
    return int(np.logical_and.accumulate(np.all(np.abs(w) < far, axis=(1, 2))).sum())


class SimulatedRuns(Job[RunAverages]):
    """The job that trains all runs of a simulation, each in blocks of examples.

    A place has these columns: the prototypes' `coordinates`, the relevances if they are learned, and the `further`
    numbers. The last two are the same in each row.

    Args:
        R, Q: The theory's last state. Each run's interchangeable prototypes are put into the order that matches it.

    Attributes:
        times: The times at which a run is measured.
        stops: The number of examples that a run has seen at each of them.
        layout: The names and shapes of what is measured at one time.
    """

    label = "Simulating"
    further: tuple[str, ...] = ()
    """The names of numbers that a subclass measures too."""

    def __init__(self, scenario: Simulation, R: Floats, Q: Floats) -> None:
        self.scenario = scenario
        self.question = ["runs", scenario.to_dict()]
        # A short single run follows a slider at once.
        self.quick = scenario.runs == 1 and scenario.rule.has_theory and 1e6 * whole_estimate(scenario).seconds < PART
        self.times = scenario.times_until(scenario.end)
        self.stops = np.round(self.times * scenario.N).astype(np.int64)
        self.block = min(2 ** int(math.log2(LONGEST_STEP / 3 / example_price(scenario))), 2**17)
        """The size of a block. Each has its own random stream, so no generator's state is carried between parts."""
        self._most_singles = scenario.runs if scenario.each_run else SINGLES
        self.K, M = R.shape
        G = len(scenario.mixture.groups)
        self.coordinates = scenario.mixture.B.shape[1] + self.K * G
        """The number of a place's coordinates: those of the signal space, and then K for each group of features."""
        self._learned = G if scenario.learns_relevances else 0
        """The number of a place's relevances."""
        shapes: dict[str, tuple[int, ...]] = {"R": R.shape, "Q": Q.shape, "class_error": (len(scenario.classes),)}
        if G > 1:
            shapes |= {"group_R": (G, *R.shape), "group_Q": (G, *Q.shape), "relevances": (G,)}
        self.layout = RowLayout("error", "quantisation_error", *self.further, **shapes)
        roles = scenario.roles
        orders = [list(o) for o in permutations(range(self.K)) if tuple(roles[S] for S in o) == roles]
        self.orders = np.array(orders if scenario.rule.has_theory else _symmetries(scenario, orders))
        # Where the theory has stayed symmetric, a faint pattern still sorts all runs the same way.
        pattern = np.arange(1, self.K + 1)[:, None] * (np.arange(self.K)[:, None] % M == np.arange(M))
        target = np.column_stack([R + 1e-9 * pattern, np.sqrt(np.abs(np.diag(Q)))])
        self.target = target - target[self.orders].mean(axis=0)
        """The R and the length of each of the theory's prototypes, less their mean over the orders."""

    @cached_property
    def _training(self) -> Training:
        return training_of(self.scenario, self.scenario.N, self.scenario.end, reduced=not self.scenario.stored)

    @cached_property
    def _start(self) -> Run:
        return Run(w=method_of(self._training).init(starting_prototypes(self.scenario)))

    @cached_property
    def _watch(self) -> Watch | None:
        """Return the watch for the end of a plateau, if each run is listed and can have one."""
        scenario = self.scenario
        if scenario.each_run and scenario.like_prototypes and parted_gap(scenario):
            return Watch(scenario, self._training, int(self.stops[-1]))
        return None

    def _places(self, path: Floats) -> Floats:
        """Return a flat path in the shape [time, prototype, column]."""
        return path.reshape(-1, self.K, self.coordinates + self._learned + len(self.further))

    def _with_relevances(self, w: Floats, states: Floats) -> Floats:
        """Return prototypes [..., prototype, coordinate] with the relevances that their states have learned, if any."""
        if not self._learned:
            return w
        return np.concatenate([w, relevances_in(states, self._training)[..., None, :].repeat(self.K, axis=-2)], axis=-1)

    def _block_end(self, run: Run) -> int:
        return min((run.shown // self.block + 1) * self.block, int(self.stops[-1]))

    def _trained(self, number: int, run: Run, stops: Ints, end: int) -> tuple[Floats, Floats]:
        """Return the states [stop, row, coordinate] after each number of examples in `stops`, and that after `end`."""
        random = np.random.default_rng([self.scenario.seed, number, run.shown // self.block])
        modulate = self.scenario.rule.compiled(self.scenario.labels, self.scenario.classes)
        state = run.w.reshape(-1, self.coordinates)
        seen = train_reduced(modulate, self._training, state, run.shown, np.append(stops, end), random)
        return seen[:-1], seen[-1]

    def _placed(self, number: int, states: Floats) -> Floats:
        """Return the places of some states of the run with this number. They may end where it has diverged."""
        return self._with_relevances(states[:, : self.K], states)

    def _block(self, number: int, run: Run) -> tuple[Run, bool]:
        """Return the run with this number after its next block, and whether it has ended or diverged."""
        end = self._block_end(run)
        stops = self.stops[len(self._places(run.path)) : np.searchsorted(self.stops, end, side="right")]
        looks = self._watch.ahead(run.notes, run.shown, end) if self._watch else stops[:0]
        distinct, repeats = np.unique(stops, return_counts=True)
        both = np.union1d(distinct, looks) if len(looks) else distinct
        with self.scenario.rule.faults_explained():
            states, w = self._trained(number, run, both, end)
        seen = self._placed(number, states[both.searchsorted(distinct)])
        seen, far = seen.repeat(repeats[: len(seen)], axis=0), farthest_coordinate(self.scenario)
        sound, notes = _sound(seen[:, :, : self.coordinates], far), run.notes
        if self._watch and len(looks):
            watched = states[both.searchsorted(looks), : self.K]
            count = _sound(watched, far)
            notes = self._watch.noted(notes, looks[:count], watched[:count])
        over = end == self.stops[-1] or sound < len(seen) or not np.all(np.abs(w[: self.K]) < far)
        return Run(shown=end, path=np.append(run.path, seen[:sound]), w=w, notes=notes), over

    def _setting_out(self, number: int) -> float:
        """Return the work that comes before the next block of the run with this number."""
        return 0.0

    def _measured(self, run: Run) -> Floats:
        """Return a row of `layout` for each time that a run has passed, as one flat array.

        At any N the errors follow exactly from each group's R, Q and relevance, so no test set is drawn.
        """
        scenario, places = self.scenario, self._places(run.path)
        if not len(places):
            return np.zeros(0)
        w, B = places[:, :, : self.coordinates], scenario.mixture.B
        last = np.column_stack([w[-1, :, : B.shape[1]] @ B.T, np.linalg.norm(w[-1], axis=1)])
        order = self.orders[np.sum(last[self.orders] * self.target, axis=(1, 2)).argmax()]
        times, beyond = self.times[: len(w)], places[:, 0, self.coordinates :]
        learned, further = beyond[:, : self._learned], beyond[:, self._learned :]
        relevances = learned if self._learned else np.ones((len(w), len(scenario.mixture.groups)))
        states, R, Q = states_of(scenario.mixture, self._training.groups[: self.coordinates], w[:, order], relevances)
        errors = scenario.errors(times, states)
        by_class = scenario.by_class(scenario.priors(times), errors.cluster_error)
        columns = [errors.error, errors.quantisation_error, further, R.sum(axis=1), Q.sum(axis=1), by_class]
        if not scenario.mixture.is_round:
            columns += [R, Q, relevances]
        return np.hstack([each.reshape(len(w), -1) for each in columns]).ravel()

    def _whole_run(self, number: int) -> tuple[Floats, float | None]:
        run, over = self._start, False
        while not over:
            run, over = self._block(number, run)
        return self._measured(run), parted_at(run.notes)

    def begin(self) -> RunAverages:
        return RunAverages()

    def advance(self, progress: RunAverages) -> float:
        per_example, per_stop = example_price(self.scenario), checking_price(self.scenario)
        per_run = measuring_price(self.scenario)
        spent = 0.0
        while spent < PART and not self.is_done(progress):
            number = runs_in(progress.tally)
            before = progress.under_way or self._start
            spent += self._setting_out(number)
            run, over = self._block(number, before)
            passed = self.stops[len(self._places(before.path)) : len(self._places(run.path))]
            spent += (run.shown - before.shown) * per_example + len(set(passed.tolist())) * per_stop
            progress.under_way = run
            if over:
                spent += per_run
                progress.add(self._measured(run), parted_at(run.notes), self._most_singles)
        return spent

    def finish(self, workers: Workers = ALONE) -> RunAverages:
        """Do all runs. An executor gets whole runs, which are counted in their order, so the means are the same."""
        if workers.executor is None:
            return super().finish(workers)
        averages = self.begin()
        for measured, plateau_length in workers.map(self._whole_run, range(self.scenario.runs)):
            averages.add(measured, plateau_length, self._most_singles)
        return averages

    def share_done(self, progress: RunAverages) -> float:
        shown = progress.under_way.shown if progress.under_way else 0
        return min((runs_in(progress.tally) + shown / (int(self.stops[-1]) + 1)) / self.scenario.runs, 1.0)
