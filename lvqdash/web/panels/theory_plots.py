"""The plots of a learner's theory, which the learning page and the playground both offer."""

from collections.abc import Callable, Mapping
from functools import partial

from lvqdash.figures.inputs import Options
from lvqdash.figures.plot import Plot
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.simulation import Sample

_OF_THE_RUN = (
    "curve", "plane", "ellipses", "relevances", "R", "Q", "window", "penalty", "cost", "classes", "roc", "wins",
    "distance", "angle",
)  # fmt: skip
OF_THE_SAMPLE = ("span", "learnt", "random", "shares")


def theory_plots(
    learner: Dynamics, pins: Callable[[], Mapping[str, Dynamics]], options: Options, N: int, seed: int
) -> dict[str, Callable[[], Plot]]:
    """Return the plots by name. `pins` returns the runs beside this one, and `N` and `seed` are those of the sample."""

    def of_run(name: str) -> Plot:
        return Plot(name, learner, pins(), options)

    def of_sample(name: str) -> Plot:
        return Plot(name, learner.as_task(Sample, {"N": N, "seed": seed}), options=options)

    names = (*_OF_THE_RUN, "gaps") if len(learner.labels) == 2 else _OF_THE_RUN
    plots: dict[str, Callable[[], Plot]] = {name: partial(of_run, name) for name in names}
    return plots | {name: partial(of_sample, name) for name in OF_THE_SAMPLE}
