"""A run through a scenario's times: at once where that is allowed, and else as a job."""

from functools import partial

from lvqdash.jobs.runner import Runner
from lvqdash.prices.online import curves_price, errors_price, flow_price, solving_price
from lvqdash.scenario.dynamics import Timed
from lvqdash.solvers.online.stepwise import reported_run, stepwise_job, times_solved
from lvqdash.status import Status
from lvqdash.theory.online.integrate import BUDGET, Trajectory, integrate

_QUICK = 40_000
"""The work up to which a page solves a run at once, and not as a job."""


def solve(scenario: Timed, point_set: int = 0, budget: int | None = None) -> Trajectory:
    """Return the whole run at its `times_solved`, in one piece. `budget` limits the evaluations of the flow."""
    course, start = scenario.course(scenario.end), scenario.start_state
    rule = scenario.table(point_set)
    return integrate(rule, scenario.mixture, course, start, scenario.roles, partial(times_solved, scenario), budget)


def _at_once(scenario: Timed, runner: Runner) -> Trajectory | None:
    """Return a run that takes too little work for a job, or None if it takes more, or the runner has no time."""
    measuring = scenario.time_count * errors_price(scenario)
    if curves_price(scenario) + 4 * measuring > _QUICK:
        return None

    def attempt() -> Trajectory:
        # A run that ends early is solved twice.
        run = solve(scenario, budget=min(int(_QUICK / 2 / flow_price(scenario)), BUDGET))
        runner.spend(solving_price(scenario, run.evaluations, len(scenario.knots)))
        return run

    # The cache gives a trajectory back as a list, with its status as a word.
    found = runner.remember(scenario.to_dict, attempt)
    run = Trajectory(*found) if found else None
    if run is None or run.status == Status.STOPPED:
        return None
    runner.spend(measuring)
    return run._replace(status=Status(run.status))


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
