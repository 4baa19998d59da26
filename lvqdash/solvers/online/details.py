"""Details: the quantities that derive from a run, and may take too long for a page to compute in one piece.

A result computes a detail at once when it is first read. A page first has the long ones done as jobs, and gets a new
result that holds them: see `Result.detailed`.
"""

import hashlib
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import Replay
from lvqdash.kernels import Floats, Ints
from lvqdash.prices.online import errors_price, flow_price, gap_density_price
from lvqdash.scenario.dynamics import Timed
from lvqdash.scenario.edits.steps import drawing_of, reach_of
from lvqdash.solvers.online.counted import in_slices
from lvqdash.solvers.online.decisions import best_decisions
from lvqdash.solvers.online.moments import least_over_time, plateau_length
from lvqdash.solvers.online.roc import has_roc, roc_curves
from lvqdash.solvers.online.stepwise import errors_of, integrate_stepwise
from lvqdash.solvers.online.trajectory import solve
from lvqdash.theory.averages.tables import RuleTable, table
from lvqdash.theory.linear import has_closed_form
from lvqdash.theory.observables import gap_density, soft_cost
from lvqdash.theory.online.integrate import Trajectory
from lvqdash.theory.state import PARAMETER, unpack

_SHORT = PART / 20
"""The price up to which a detail is not worth a job."""
_FRAMES, _GAPS = 34, 81
_ROC_POINTS, _ROC_FRAME_POINTS = 257, 65
_DEAREST_ROC_FRAMES = 5 * PART
"""The price up to which the ROC curve follows the player."""


@dataclass(frozen=True)
class Detail(ABC):
    """A quantity that derives from one run, with the means to find it."""

    scenario: Timed
    run: Trajectory
    """The run at the times that its result reports."""
    whole: Trajectory
    """The run at those times and any further ones, which `times_solved` adds where a scenario lists only a few."""

    label: ClassVar[str]
    """The words beside a progress bar."""
    is_quick: ClassVar[bool] = True
    """If true, a page begins the job even while a slider moves. Otherwise it waits until the controls rest."""
    waits_for_run: ClassVar[bool] = True
    """If true, a page begins the job only once the run itself has been solved to its end."""

    @property
    @abstractmethod
    def is_long(self) -> bool:
        """Return whether a page must make a job of it. That is false if it is cheap, or if this run has none."""

    @abstractmethod
    def find(self, replay: Replay) -> Any:
        """Return its numbers, with NaN or None where there is none. They are read back as one flat array."""

    @property
    def question(self) -> Any:
        """Return JSON that says all that it depends on."""
        return [self.label, self.scenario.to_dict(), hashlib.sha256(self.whole.states.tobytes()).hexdigest()]


def _over_labellings(scenario: Timed, measure: Callable[[RuleTable], Floats]) -> Any:
    """Return the mean, over the ways in which the examples are labelled, of what is measured with the rule's table."""
    rule, prototypes = scenario.rule, scenario.labels
    return sum(chance * measure(table(rule, prototypes, labels)) for chance, labels in scenario.labellings)


class Cost(Detail):
    """The cost per example that GLVQ or RSLVQ descends, at each time."""

    label = "Measuring the cost"

    @property
    def is_long(self) -> bool:
        return self.scenario.rule.soft and len(self.run.times) * flow_price(self.scenario) > _SHORT

    def find(self, replay: Replay) -> Floats:
        return in_slices(replay, self._costs, self.run.times, self.run.states, flow_price(self.scenario))

    def _costs(self, times: Floats, states: Floats) -> Floats:
        scenario, v = self.scenario, self.scenario.mixture.v
        priors = scenario.priors(times)
        scale = v / np.sum(priors * v, axis=1, keepdims=True) if scenario.rule.normalised else np.ones(len(v))
        widths = scenario.settings(times)[:, PARAMETER, None] * scale
        costs = _over_labellings(scenario, lambda rule: soft_cost(rule, scenario.mixture, widths, states))
        return np.sum(priors * costs, axis=1)


class BestPlanes(Detail):
    """The best linear decision between two classes at each time, as `best_decisions` gives it."""

    label = "Finding the best linear decision"
    waits_for_run = False

    @property
    def is_long(self) -> bool:
        exists = len(self.scenario.classes) == 2 and len(self.run.times) > 0
        mixture = self.scenario.mixture
        is_wide = len(mixture.v) > 6 or (not has_closed_form(mixture) and mixture.B.shape[1] > 16)
        return exists and (self.scenario.priors_change or is_wide)

    @property
    def question(self) -> Any:
        """It does not depend on the rule, so that the cache serves while the rule's sliders move."""
        fields, times = self.scenario.to_dict(), self._times.tolist()
        return [self.label, fields["clusters"], fields.get("overlaps"), fields.get("features"), times]

    @property
    def _times(self) -> Floats:
        return self.run.times if self.scenario.priors_change else np.zeros(1)

    def find(self, replay: Replay) -> Floats:
        """Return a row for each time, or one for all if the priors stay as they are."""
        return best_decisions(replay, self.scenario, self.scenario.priors(self._times))


def rounded_up(value: float) -> float:
    """Return the next number that makes a good end of an axis."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(size * decade for size in (1, 1.5, 2, 3, 4, 6, 8, 10) if size * decade >= value * (1 - 1e-9))


def _frame_rows(run: Trajectory) -> Ints:
    """Return the rows of some times of a run, from the first to the last."""
    return np.unique(np.linspace(0, len(run.times) - 1, _FRAMES).astype(int))


class GapFrames(Detail):
    """The density of d_J − d_W under a drawn rule, with the shape [row, gap]."""

    label = "Placing the examples"

    @property
    def rows(self) -> Ints:
        """Return the rows of some times from the first to the last."""
        return _frame_rows(self.run)

    @property
    def gaps(self) -> Floats:
        """Return even values of d_J − d_W that reach beyond the rule's edges."""
        reach = rounded_up(max(reach_of(drawing_of(self.scenario.rule), float(self.scenario.mixture.v.max())), 1e-9))
        return np.linspace(-reach, reach, _GAPS)

    @property
    def _price(self) -> float:
        return len(self.scenario.labellings) * gap_density_price(self.scenario, _GAPS)

    @property
    def is_long(self) -> bool:
        return len(self.rows) * self._price > _SHORT

    def find(self, replay: Replay) -> Floats:
        shown = self.run.at(self.rows)
        return in_slices(replay, self._densities, shown.times, shown.states, self._price)

    def _densities(self, times: Floats, states: Floats) -> Floats:
        mixture, priors = self.scenario.mixture, self.scenario.priors(times)
        return _over_labellings(self.scenario, lambda rule: gap_density(rule, mixture, priors, states, self.gaps))


class Roc(Detail):
    """The ROC curve at the last time, with the shape [point, 2]."""

    label = "Tracing the ROC curve"

    @property
    def exists(self) -> bool:
        """Return whether this run has a ROC curve."""
        return has_roc(self.scenario) and len(self.run.times) > 0

    @property
    def is_long(self) -> bool:
        return self.exists and _ROC_POINTS * errors_price(self.scenario) > _SHORT

    def find(self, replay: Replay) -> Floats:
        return roc_curves(replay, self.scenario, self.run.at(np.array([-1])), _ROC_POINTS)


class RocFrames(Roc):
    """Coarser ROC curves for the player, with the shape [row, point, 2]."""

    label = "Tracing the ROC curve over time"
    is_quick = False

    @property
    def _price(self) -> float:
        return _FRAMES * _ROC_FRAME_POINTS * errors_price(self.scenario)

    @property
    def exists(self) -> bool:
        return super().exists and len(self.run.times) > 1 and self._price <= _DEAREST_ROC_FRAMES

    @property
    def rows(self) -> Ints:
        """Return the rows of some times from the first to the last."""
        return _frame_rows(self.run)

    @property
    def is_long(self) -> bool:
        return self.exists and self._price > _SHORT

    def find(self, replay: Replay) -> Floats:
        return roc_curves(replay, self.scenario, self.run.at(self.rows), _ROC_FRAME_POINTS)


class Plateau(Detail):
    """The time at which two like prototypes part, as `plateau_length` defines it."""

    label = "Timing the plateau"

    @property
    def is_long(self) -> bool:
        return bool(self.scenario.like_prototypes)

    def find(self, replay: Replay) -> list[float | None]:
        return [plateau_length(replay, self.scenario, self.whole)]


@dataclass(frozen=True)
class LeastLoss(Detail):
    """The time at which an error is least, and its value then."""

    loss: str

    label = "Finding the least error"
    is_long = True

    @property
    def question(self) -> Any:
        return [self.loss, super().question]

    def find(self, replay: Replay) -> tuple[float, float]:
        return least_over_time(replay, self.scenario, self.whole, self.loss)


class Approximation(Detail):
    """The error of a theory whose Gaussian averages are sums over a set of points, as for RSLVQ with K > 3.

    The run is solved again with the set of points number 1 in place of number 0. The error is the largest
    |x − x′|/(1 + |x|) in R, Q and ε, over the times that both runs have.
    """

    label = "Checking the approximation"
    is_quick = False

    @property
    def is_long(self) -> bool:
        return self.scenario.is_approximate and self.scenario.end > 0

    def _compared(self, run: Trajectory, rows: Ints) -> Floats:
        run = run.at(rows)
        R, Q, _ = unpack(run.states, len(self.scenario.labels), len(self.scenario.clusters))
        return np.concatenate([R.sum(axis=1), Q.sum(axis=1), errors_of(run, self.scenario).error], axis=None)

    def find(self, replay: Replay) -> list[float]:
        other = integrate_stepwise(replay, self.scenario, 1) if replay.can_pause else solve(self.scenario, 1)
        _, mine, theirs = np.intersect1d(self.whole.times, other.times, return_indices=True)
        x, y = self._compared(self.whole, mine), self._compared(other, theirs)
        return [float((np.abs(x - y) / (1 + np.abs(x))).max(initial=0))]


DETAILS: dict[str, Callable[[Timed, Trajectory, Trajectory], Detail]] = {
    "approximation_error": Approximation,
    "best_planes": BestPlanes,
    "cost": Cost,
    "plateau_length": Plateau,
    "gap_frames": GapFrames,
    "roc": Roc,
    "roc_frames": RocFrames,
    "least error": partial(LeastLoss, loss="error"),
    "least quantisation_error": partial(LeastLoss, loss="quantisation_error"),
}
"""The details, by the names that `Result.detailed` takes."""
