"""The tasks `dynamics`, `comparison` and `asymptotics`: the theory's learning curves, and their limits."""

from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field

from lvqdash.kernels import Floats
from lvqdash.scenario.common import Task
from lvqdash.scenario.learner import Learner
from lvqdash.schema.errors import Control, Key, ScenarioError, invalid
from lvqdash.schema.parameters import LONGEST_TIME, Parameter, Time, check_ascending
from lvqdash.schema.values import counted

if TYPE_CHECKING:
    from lvqdash.tasks.asymptotics import AsymptoticsResult  # noqa: F401
    from lvqdash.tasks.comparison import ComparisonResult  # noqa: F401
    from lvqdash.tasks.dynamics import DynamicsResult  # noqa: F401

MOST_TIMES = 10_000
GRID_POINTS = 200
TRAINING_TIME = Parameter(
    "Training time", "α", "How many examples are shown, in units of the dimension N. At η = 0 it is α̃ = ηα.",
    limits=(1e-6, LONGEST_TIME), slider=(1, 1e4), default=40,
)  # fmt: skip


@lru_cache(maxsize=16)
def _plotting_grid(end: float, count: int) -> Floats:
    """Return the `plotting_grid` as an array that is shared, and so must not be changed."""
    if end < 1e-100:
        return np.zeros(1)
    fine = end * np.logspace(np.log10(min(0.01 / end, 1e-3)), 0, 400)
    # Half of the points are spent evenly in time, and half evenly in its logarithm.
    progress = fine / end + np.linspace(0, 1, len(fine))
    return np.concatenate([[0.0], np.interp(np.linspace(progress[0], 2, count - 1)[:-1], progress, fine), [end]])


def plotting_grid(end: float, count: int = GRID_POINTS) -> Floats:
    """Return `count` times from 0 to `end` that are close together on both a linear and a logarithmic axis."""
    return _plotting_grid(end, count).copy()


class Timed(Learner):
    """A learner that is followed over given times."""

    times: Annotated[tuple[Time, ...], counted(1, MOST_TIMES)] | None = Field(
        default=None, description="The times to report, in ascending order, in place of `alpha_max`."
    )
    alpha_max: Annotated[float | None, TRAINING_TIME] = Field(default=None, description="Give this or `times`.")

    def _check(self) -> None:
        self._check_duration()

    def _check_duration(self) -> None:
        """Refuse a run whose length is not given, or is given twice."""
        if self.times is None and self.alpha_max is None:
            raise invalid(["is required, unless ", Control("times"), " lists the times wanted"], "alpha_max")
        if self.times is not None and self.alpha_max is not None:
            raise invalid(["stands in place of ", Key("alpha_max"), "; give one of them"], "times")
        check_ascending(self.times or (), "times")

    @property
    def end(self) -> float:
        """Return the time at which the run is to end."""
        return self.times[-1] if self.times else self.alpha_max or 0.0

    @property
    def grid_points(self) -> int:
        """Return how many times are spread up to `alpha_max`, where `times` does not list them."""
        return GRID_POINTS

    @property
    def time_count(self) -> int:
        """Return how many times are reported at most."""
        return len(self.times or ()) or self.grid_points + len(self.knots)

    def times_until(self, end: float) -> Floats:
        """Return the times to report for a run that lasts until `end`, which is early if it diverges."""
        if self.times:
            times = np.array(self.times)
            return times[times <= end]
        grid = plotting_grid(end, self.grid_points)
        knots = [time for time in self.knots if time < end]
        return np.union1d(grid, knots) if knots else grid


class Dynamics(Timed, Task["DynamicsResult"]):
    """The learning curves of on-line training, from the theory for N → ∞ dimensions.

    K prototypes w learn from one random example after another, drawn from M Gaussian clusters. The theory follows the
    order parameters R = w·B and Q = w·w, and from them the errors. Time is α, the number of examples divided by N.
    `lvqdash.run` returns a `DynamicsResult`:

        scenario = Dynamics(
            clusters=[Cluster(p=0.7), Cluster(p=0.3)], rule=Rule(name="lvq21", delta=5), eta=0.2, alpha_max=40
        )
        result = lvqdash.run(scenario)
        print(result.times[-1], result.error[-1])

    A sweep repeats the run for several values of one or two keys, as in `sweep={"key": "eta", "values": [0.1, 1]}`. It
    can measure the `error` at the end, the least error over time (`early_stopping`), the error after endless training
    (`limit`), the limit or else, for a run that diverges, the least error if that is lower (`limit_or_least`), or the
    result's `delta_q`, `angle` or `plateau_length`, or any other number of it, such as `class_error_2`.
    """

    task: str = "dynamics"

    measures = ("error", "early_stopping", "limit", "limit_or_least", "delta_q", "angle", "plateau_length")

    def _check(self) -> None:
        if self.measure in ("early_stopping", "limit_or_least") and self.times:
            problem = [f"{self.measure} looks at the whole run; give ", Key("alpha_max"), " in place of times"]
            raise ScenarioError(problem, "measure")


class Comparison(Timed, Task["ComparisonResult"]):
    """The learning curves and limits of LVQ 2.1, LFM, GLVQ, RSLVQ and LVQ1, on the same data and at the same rate.

    These are the rules of Table 1 in Witoelar et al. (2010), each at a few widths of its window. `rule` may be left
    out; a rule of `steps` joins the five. A `metric_rate` applies to those that can learn a metric, and so not to LVQ1.
    `lvqdash.run` returns a `ComparisonResult`:

        Comparison(clusters=[Cluster(p=0.7), Cluster(p=0.3)], eta=0.5, alpha_max=40)
    """

    task: str = "comparison"

    @classmethod
    def _prepare(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Fill in a rule if none is given. A built-in one matters only as what `eta_ratio` refers to."""
        return super()._prepare({"rule": "lvq1"} | fields)

    def _check(self) -> None:
        self._check_labels("the comparison")

    def _check_metric(self) -> None:
        """Refuse nothing: the rules that cannot learn a metric run without one."""


class Asymptotics(Learner, Task["AsymptoticsResult"]):
    """The fate of a learner after endless training, α → ∞, from the theory.

    It finds whether the prototypes settle or diverge, their error in the limit, and the critical window or rate of a
    rule that has one. `lvqdash.run` returns an `AsymptoticsResult`:

        Asymptotics(clusters=[Cluster(p=0.7), Cluster(p=0.3)], rule="lvq1", eta=0.5)

    A sweep can measure the `limit` of the error, or any number of the result, by its name.
    """

    task: str = "asymptotics"

    measures = ("limit",)
