"""What a sweep measures, and the check that some point of it can have that number."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module

from lvqdash.jobs.runner import Idle, Runner
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.simulation import Simulation
from lvqdash.scenario.sweeps import Sweep
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.table import Table
from lvqdash.tasks.columns import Column, Offer, finite, not_offered
from lvqdash.tasks.result import Measure, Result


def compute_single(scenario: Scenario, runner: Runner) -> Result:
    """Return the result of a scenario without a sweep, from the module that is named after its task."""
    return import_module(f"lvqdash.tasks.{scenario.task}").compute(scenario, runner)


def blank_result(scenario: Scenario, table: Table | None = None) -> Result:
    """Return a scenario's result as it is before any work, which tells the names of its numbers."""
    return compute_single(scenario, Idle(table=table))


def sweep_of(scenario: Scenario, table: Table | None = None) -> Sweep:
    """Return a scenario's sweep, which knows whether its measure is a curve in time."""
    sweep = Sweep(scenario)
    if sweep.measures_column:
        sweep.is_of_curve = blank_result(sweep.first, table).is_curve(measure_of(sweep).column)
    return sweep


def measure_of(sweep: Sweep) -> Measure:
    """Return the quantity that a sweep reads off each point."""
    return Measure(sweep.measure or "", sweep.loss, sweep.times)


def _offers(sweep: Sweep, table: Table | None) -> Iterator[Offer]:
    """Yield what each kind of point can have. A point that will fail is passed over."""
    # Some numbers exist only for equal variances.
    variances = [axis.key for axis in sweep.axes if axis.key.endswith((".v", ".variance"))]
    for point, _ in sweep.groups(["K", *variances[:1]]):
        with suppress(ScenarioError):
            yield blank_result(point, table).offer()


def _refusal(sweep: Sweep, result: Result, offers: list[Offer]) -> ScenarioError:
    name = measure_of(sweep).column
    if name == "plateau_length" and isinstance(sweep.scenario, Simulation):
        problem = "a simulation has a plateau_length only for each run; set each_run, and leave out the measure"
        return ScenarioError(problem, "measure")
    return not_offered(name, offers, sweep.scenario.measures, result.measured_row_words).within("measure")


def _widest_point(sweep: Sweep) -> Scenario:
    """Return the first of the points with the most prototypes."""
    return sweep.point(
        tuple(max(values, key=lambda K: finite(K) or 0) if key == "K" else values[0] for key, values in sweep.axes)
    )


def check_measure(sweep: Sweep, solve: Callable[[Scenario], Result], table: Table | None = None) -> None:
    """Raise `ScenarioError` if no point of a sweep can have the number that it measures.

    That is mostly clear without any work. If it is not, `solve` is asked for the result of one point.
    """
    if not sweep.measures_column:
        return
    name, blank = measure_of(sweep).column, blank_result(sweep.first, table)
    if blank.why_not_measured:
        allowed = f"; allowed: {', '.join(sweep.scenario.measures)}" if sweep.scenario.measures else ""
        problem = f"the task {sweep.scenario.task} has {blank.why_not_measured}, so no single row is the one to measure"
        raise ScenarioError(f"{problem}{allowed}. Without a measure, a sweep gives all rows", "measure")
    offers = [blank.offer()]
    if offers[0].knows(Column.named(name).quantity):
        kinds = _offers(sweep, table)
        while not offers[-1].may_have(name) and (offer := next(kinds, None)):
            offers.append(offer)
    if not offers[-1].may_have(name):
        raise _refusal(sweep, blank, offers)
    if name not in offers[-1].numbers:
        solved = solve(_widest_point(sweep))
        offer = solved.offer() if solved.complete else Offer(is_whole=False)
        others_may = Column.named(name).quantity in offer.lacking and len(sweep.groups(["K"])) > 1
        # A learned metric adds entries to the state, and so to the growth rates.
        others_may |= offer.knows(Column.named(name).quantity) and any(key == "metric_rate" for key, _ in sweep.axes)
        if not offer.may_have(name) and not others_may:
            raise _refusal(sweep, blank, [offer])
