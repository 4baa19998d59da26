"""The learning page's plots of a single run: example by example in two dimensions, and beside the theory in any."""

import math
import textwrap
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial

from lvqdash.figures.inputs import Options
from lvqdash.figures.plot import Plot
from lvqdash.figures.text import LOSSES, format_number, symbols
from lvqdash.prices.limit import affordable
from lvqdash.prices.training import (
    measuring_price,
    walkthrough_price,
)
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics, Timed
from lvqdash.scenario.simulation import Simulation, least_dimension
from lvqdash.scenario.walkthrough import Walkthrough
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.parameters import Parameter
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.tasks.walkthrough import WalkthroughResult
from lvqdash.web.framework.context import Context, Plots
from lvqdash.web.framework.screen import Screen
from lvqdash.web.panels.simulation import PAGE_SECONDS, refusal

RUN_DIMENSION = Parameter(
    "Dimension", "N", "An example has N coordinates, a step goes η/N of the way, and there are αN examples.",
    limits=(2, 1e9), slider=(2, 1e4), whole=True,
)  # fmt: skip
OF_WALKTHROUGH = {"walkthrough": "One example at a time", "kmeans": "k-means"}
OF_ONE_RUN = {"run_curve": "Error of one run", "run_plane": "Path of one run"}
_MOST_PLAYED = 500
"""Examples, each of which travels to the browser with its sentences."""
_MOST_WORK = 90_000
"""In microseconds: a little less than a page takes on in one piece."""
_MEASURED_TIMES = 200
_PIN_LEFT_OUT = "A pin that cannot be simulated in two dimensions is left out."


def _walkthrough(scenario: Dynamics, N: int, seed: int, most: float = math.inf) -> Walkthrough:
    """With no more examples than a request has time for."""
    count = int(min(most, _MOST_WORK / walkthrough_price(scenario)))
    return scenario.as_task(Walkthrough, {"N": N, "seed": seed, "alpha_max": min(scenario.end, count / N)})


def in_two_dimensions(scenario: Dynamics, seed: int) -> Walkthrough:
    return _walkthrough(scenario, 2, seed, _MOST_PLAYED)


def one_run(scenario: Dynamics, N: int, seed: int) -> Walkthrough | Simulation:
    """A simulation needs more dimensions than its clusters and prototypes take up."""
    if least_dimension(scenario) > N and not scenario.drift:
        return _walkthrough(scenario, N, seed)
    changes = {"N": N, "runs": 1, "seed": seed, "points": _MEASURED_TIMES}
    run = affordable(scenario.as_task(Simulation, changes), PAGE_SECONDS)
    fewer = {"points": max(int(_MEASURED_TIMES * _MOST_WORK / measuring_price(run)) - len(run.knots), 2)}
    return run if measuring_price(run) <= _MOST_WORK else run.as_task(Simulation, fewer)


def plots(scenario: Dynamics, pins: Mapping[str, Scenario], N: int, seed: int, options: Options) -> Plots:
    def of_walkthrough(name: str) -> Plot:
        beside = {}
        for role, pin in pins.items() if name == "walkthrough" else ():
            with suppress(ScenarioError):
                beside[role] = in_two_dimensions(pin.as_task(Dynamics), seed)
        return Plot(name, in_two_dimensions(scenario, seed), beside, options)

    def stated(name: str, title: str) -> Plot:
        try:
            if name in OF_WALKTHROUGH:
                return of_walkthrough(name)
            return Plot(name, scenario, {**pins, "run": one_run(scenario, N, seed)}, options)
        except ScenarioError as error:
            return Plot(name, scenario, title=title, refusal=_in_lines(refusal(error)))

    return {name: partial(stated, name, title) for name, title in (OF_WALKTHROUGH | OF_ONE_RUN).items()}


def _in_lines(words: str) -> str:
    """A note on a plot does not wrap by itself."""
    return "<br>".join(map(symbols, textwrap.wrap(words, 28)))


def _headline(run: WalkthroughResult | SimulationResult, theory: DynamicsResult | None) -> str:
    """With the `theory`, if that is shown too."""
    scenario, where = run.scenario, f"at N = {run.scenario.N:,}" if theory else "in two dimensions"
    if not len(run.times):
        return f"{scenario.rule.title} · one run {where}"
    count = round(run.times[-1] * scenario.N)
    parts = [scenario.rule.title, f"{count:,} example{'s' * (count != 1)} {where}"]
    if theory and theory.complete and math.isclose(theory.times[-1], run.times[-1], abs_tol=1 / scenario.N):
        own, expected = (format_number(getattr(each, scenario.loss)[-1]) for each in (run, theory))
        parts += [f"{LOSSES[scenario.loss].symbol} = {own}", f"theory {expected}"]
    return " · ".join(parts)


def _remark(run: WalkthroughResult | SimulationResult, shown: Timed) -> str:
    """Where the run is not all that the controls ask for."""
    is_cut = isinstance(run, WalkthroughResult) and run.scenario.alpha_max < shown.end
    return run.message or ("A page shows no more examples than these, so the run ends early." if is_cut else "")


def show(screen: Screen, shown: Sequence[str], pins: Collection[str], theory: DynamicsResult, context: Context) -> None:
    """Where a single run is among the plots shown, the headline and the player are about that run."""
    name = next((name for name in OF_WALKTHROUGH | OF_ONE_RUN if name in shown), None)
    if name is None or (plot := screen.plots[name]()).refusal:
        return
    run = context.result(plot.beside.get("run", plot.scenario))
    screen.headline = _headline(run, theory if name in OF_ONE_RUN else None)
    screen.remark = _remark(run, theory.scenario)
    if name == "walkthrough":
        screen.values.pop("offer", None)
        screen.values["player"] = {"examples": len(run.examples), "end": float(run.times[-1])}
        screen.remark = screen.remark or _PIN_LEFT_OUT * (len(plot.beside) < len(pins))
    elif name in OF_ONE_RUN and screen.timeline:
        screen.remark = screen.remark or theory.message or ""
        screen.timeline = screen.timeline._replace(value_symbol=f"theory {screen.timeline.value_symbol}")
