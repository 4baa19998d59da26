"""The approximate theory of a learned matrix on a table, in which each class is a Gaussian with a full covariance."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import Field

from lvqdash.jobs.job import PART, Job, Packed, Progress
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.prices.matrix_theory import matrix_prices
from lvqdash.scenario.data import Trainee
from lvqdash.solvers.data.setup import AnySetup
from lvqdash.solvers.data.starts import start_of
from lvqdash.status import Status
from lvqdash.tables.fit import Fit
from lvqdash.theory.averages.tables import RuleTable, table
from lvqdash.theory.matrix.flow import Gaussians
from lvqdash.theory.matrix.integrate import Position, Problem, Run
from lvqdash.theory.matrix.state import State

_QUICK = PART / 2
"""A run that is likely to take less work than this follows a slider."""
_GAUSSIANS: WeakKeyDictionary[Fit, Gaussians] = WeakKeyDictionary()
"""The classes of each fit that is still in use, since every part of a job needs them."""


class MatrixTheory(NamedTuple):
    """The theory's run on the training rows, as far as it has come."""

    times: Floats
    """Those of the scenario's `times_until` its end that have been reached. There are none before the first part."""
    error: Floats
    """The error, with the shape [time]."""
    class_error: Floats
    """The error within each class, with the shape [time, class]."""
    relevances: Floats
    """The diagonal of Λ, with the shape [time, column]."""
    metric: Floats
    """The last Λ in the coordinates that are trained on, with the shape [coordinate, coordinate]. Its trace is N."""
    status: Status
    stopped_at: float | None
    """The time at which the run has diverged or was given up, or else None."""
    complete: bool
    """It is false while parts of the work remain."""

    @property
    def message(self) -> str | None:
        """Return the sentences on why the run has ended early, or None if it has not."""
        return None if self.stopped_at is None else self.status.message.format(when=f"α = {self.stopped_at:.3g}")


def gaussians_of(fit: Fit) -> Gaussians:
    """Return a Gaussian for each class, with the share, the mean and the covariance of its training rows."""
    if fit not in _GAUSSIANS:
        xi, classes = fit.train
        within = (xi[classes == index] - mean for index, mean in enumerate(fit.means))
        covariances = np.array([rows.T @ rows / len(rows) for rows in within])
        _GAUSSIANS[fit] = Gaussians(fit.counts / len(xi), fit.means, covariances)
    return _GAUSSIANS[fit]


def _learner(setup: AnySetup) -> Trainee:
    assert setup.learner, "`Setup.why_no_theory` has a reason"
    return setup.learner


def _table(setup: AnySetup) -> RuleTable:
    return table(setup.rule, setup.labels, setup.classes)


def problem_of(setup: AnySetup) -> Problem:
    """Return the arrays from which the theory of a setup is solved."""
    timed, rule = setup.timed, _table(setup)
    course = replace(_learner(setup).course(timed.end), metric_rate=timed.metric_rate)
    right = np.arange(len(setup.classes))[:, None] == setup.prototype_classes
    budget = matrix_prices(rule, setup.fit.N).budget
    return Problem(gaussians_of(setup.fit), rule, right, course, timed.times_until(timed.end), budget)


def starting_state(setup: AnySetup) -> State:
    """Return the mean and the covariance, over the runs, of the prototypes that `start_of` puts at the origin.

    On a scenario's own clusters all runs start alike. Otherwise the part in span(B) is fixed, and the rest points in
    random directions outside it, of which there may be fewer than prototypes.
    """
    fit, learner, K, N = setup.fit, _learner(setup), setup.K, setup.fit.N
    if setup.has_own_model:
        return State(start_of(setup, 0), np.eye(N), np.zeros((K * N, K * N)))
    R, Q = learner.start
    inverse = np.linalg.pinv(fit.B, rtol=1e-5)
    outside = np.eye(N) - inverse @ fit.B
    C = np.kron(Q - learner.mixture.in_span(R), outside / max(np.trace(outside), K))
    return State(R @ inverse.T, np.eye(N), (C + C.T) / 2)


class _Reached(Progress):
    """A run's `Position`, and what it has measured."""

    state: Packed = np.zeros(0)
    """The packed state. It is empty before the first part, and once the run has ended it is Λ alone."""
    time: float = Field(default=0.0, ge=0)
    step: float = Field(default=0.0, ge=0)
    tried: int = Field(default=0, ge=0)
    status: Status = Status.OK
    rows: Packed = np.zeros(0)
    done: bool = False


class _MatrixJob(Job[_Reached]):
    """The run of the theory. A part takes whole steps of the solver, so the cuts do not change the result."""

    label = "Solving the theory of the matrix"

    def __init__(self, setup: AnySetup, runner: Runner) -> None:
        self.setup, scenario = setup, setup.scenario
        self.private = scenario.dataset.name is None
        own_table = runner.table.digest if self.private and runner.table else None
        self.question = [self.label, scenario.to_dict() | {"runs": 1}, own_table]
        self.prices = matrix_prices(_table(setup), setup.fit.N)
        self.quick = self.prices.likely(len(setup.timed.knots), setup.timed.time_count) < _QUICK

    @cached_property
    def problem(self) -> Problem:
        return problem_of(self.setup)

    def begin(self) -> _Reached:
        return _Reached()

    def _position(self, progress: _Reached) -> Position:
        if not progress.tried:
            return Position(starting_state(self.setup))
        state = State.unpacked(progress.state, self.setup.K, self.setup.fit.N)
        return Position(state, progress.time, progress.step, progress.tried)

    def advance(self, progress: _Reached) -> float:
        run, work = Run(self.problem, self._position(progress)), 0.0
        allowed = _QUICK if self.quick and not progress.tried else PART
        while not run.has_ended and work < allowed:
            run.step()
            work = run.evaluations * self.prices.evaluation + len(run.rows) * self.prices.measuring
        state, progress.time, progress.step, progress.tried, progress.status = run.position
        progress.done = run.has_ended
        progress.state = state.metric.ravel() if progress.done else state.packed()
        progress.rows = np.concatenate([progress.rows, *run.rows])
        return work

    def share_done(self, progress: _Reached) -> float:
        # The steps grow as the prototypes settle, so the early times take most of the work.
        return 1.0 if progress.done else min((progress.time / (self.setup.timed.end or 1)) ** 0.5, 0.99)


def matrix_theory(setup: AnySetup, runner: Runner) -> MatrixTheory:
    """Return the theory of a setup whose `why_no_theory` is empty, as far as the runner allows."""
    progress = runner.run(_MatrixJob(setup, runner))
    fit, timed, M = setup.fit, setup.timed, len(setup.classes)
    rows = progress.rows.reshape(-1, M + fit.N)
    if progress.done:
        metric = progress.state.reshape(fit.N, fit.N)
    else:
        metric = State.unpacked(progress.state, setup.K, fit.N).metric if progress.tried else np.eye(fit.N)
    return MatrixTheory(
        times=timed.times_until(timed.end)[: len(rows)],
        error=rows[:, :M] @ fit.counts / fit.counts.sum(),
        class_error=rows[:, :M],
        relevances=rows[:, M:],
        metric=metric,
        status=progress.status,
        stopped_at=None if progress.status == Status.OK else progress.time,
        complete=progress.done,
    )
