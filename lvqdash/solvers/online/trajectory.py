"""A run through a scenario's times: at once where that is allowed, and else as a job."""

from functools import partial

from lvqdash.jobs.runner import Runner
from lvqdash.prices.online import (
    curves_price,
    errors_price,
    flow_price,
    solving_price,
)
from lvqdash.scenario.dynamics import Timed
from lvqdash.solvers.online.stepwise import reported_run, stepwise_job, times_solved
from lvqdash.status import Status
from lvqdash.theory.online.integrate import BUDGET, Trajectory, integrate

_QUICK = 40_000
"""The work up to which a page solves a run at once, and not as a job."""


def solve(scenario: Timed, point_set: int = 0, budget: int | None = None) -> Trajectory:
    course, start = scenario.course(scenario.end), scenario.start_state
    rule = scenario.table(point_set)
    return integrate(rule, scenario.mixture, course, start, scenario.roles, partial(times_solved, scenario), budget)


def _at_once(scenario: Timed, runner: Runner) -> Trajectory | None:
    """A run that takes little work, without the cost of a job; None if it takes more, or the runner has no time."""
    measuring = scenario.time_count * errors_price(scenario)
    if curves_price(scenario) + 4 * measuring > _QUICK:
        return None

    def attempt() -> Trajectory:
        # A run that ends early is solved twice.
        run = solve(scenario, budget=min(int(_QUICK / 2 / flow_price(scenario)), BUDGET))
        runner.spend(solving_price(scenario, run.evaluations, len(scenario.knots)))
        return run

    if (found := runner.remember(scenario.to_dict, attempt)) is None or found[2] == Status.STOPPED:
        return None
    runner.spend(measuring)
    return Trajectory(found[0], found[1], Status(found[2]), found[3])


def trajectory(scenario: Timed, runner: Runner) -> tuple[Trajectory, bool]:
    """Return the run at its `times_solved`, as far as it has come, and whether that is its end."""
    if not runner.in_parts:
        return solve(scenario), True
    if run := _at_once(scenario, runner):
        return run, True
    job = stepwise_job(scenario)
    journal = runner.run(job)
    run = reported_run(journal, scenario)
    if scenario.times is None and run.times[-1] == scenario.end:
        run = run.near(scenario.times_until(scenario.end))  # without the times at which it has paused
    return run, job.is_done(journal)
