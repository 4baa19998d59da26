"""The moment of a run that the player shows, and what the browser needs to show any other."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.parts import packed
from lvqdash.kernels import Floats
from lvqdash.scenario.learner import Learner
from lvqdash.schema.parameters import Schedule
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.theory.state import ETA


class Moment:
    """The place of the `cursor` among a run's times, which is a `share` of the way from that at `index` to the next.

    Values are linear between the times, as in `assets/scripts/player/clock.js`. Without a cursor, the moment is the
    last time.
    """

    def __init__(self, times: Floats, cursor: float | None) -> None:
        self.index, self.share = len(times) - 1, 0.0
        if cursor is not None and cursor < times[-1]:
            self.index = max(int(np.searchsorted(times, cursor, side="right")) - 1, 0)
            before, after = times[self.index], times[min(self.index + 1, len(times) - 1)]
            self.share = float((cursor - before) / (after - before)) if cursor > before else 0.0

    def of(self, values: Floats) -> Floats:
        """Return what `values`, whose first axis is time, are at this moment."""
        here = values[self.index]
        return here + self.share * (values[self.index + 1] - here) if self.share else here

    def until(self, values: Floats) -> Floats:
        """Return `values`, whose first axis is time, from the start up to this moment."""
        passed = values[: self.index + 1]
        return np.concatenate([passed, self.of(values)[None]]) if self.share else passed


def frames(times: Floats, changes: Sequence[tuple[int, str, Floats]]) -> dict[str, Any]:
    """Return the part of a figure's `meta` by which `assets/scripts/motion/frames.js` shows other moments.

    Each change holds the index of a trace, one of its keys, and that key's values, whose first axis is time.
    """
    listed = [
        {"trace": trace, "key": key, "values": packed(values.ravel()), "shape": list(values.shape[1:])}
        for trace, key, values in changes
    ]
    return {"frames": {"times": packed(times, "f8"), "changes": listed}}


def _rescaled_times(finite: Learner) -> tuple[Floats, Floats, float]:
    """Return some α of a learner with a finite η, their α̃ = ∫η dα, and the η that holds beyond them."""
    knots = np.array(finite.knots)
    times = np.union1d(np.linspace(0, knots.max(initial=0), 400), knots)
    after, before = (finite.settings(times, side)[:, ETA] for side in (True, False))
    rescaled = np.concatenate([[0], np.cumsum(np.diff(times) * (after[:-1] + before[1:]) / 2)])
    return times, rescaled, float(after[-1])


def times_beside(other: DynamicsResult, shown: Learner) -> Floats:
    """Return another run's times in the unit of the run shown.

    A run with η → 0 counts in α̃ and any other in α. The η of the latter converts between them.
    """
    if other.scenario.small_eta == shown.small_eta:
        return other.times
    times, rescaled, eta = _rescaled_times(other.scenario if shown.small_eta else shown)
    if shown.small_eta:
        return np.interp(other.times, times, rescaled) + eta * np.maximum(other.times - times[-1], 0)
    return np.interp(other.times, rescaled, times) + np.maximum(other.times - rescaled[-1], 0) / max(eta, 1e-12)


def changing_priors(scenario: Learner) -> dict[str, Any] | None:
    """Return the schedule of a prior with each cluster's share of what it leaves, or None if no prior changes.

    The share of the cluster that has the schedule is None.
    """
    schedule = next((cluster.p for cluster in scenario.clusters if isinstance(cluster.p, Schedule)), None)
    if schedule is None:
        return None
    weights = [None if isinstance(cluster.p, Schedule) else cluster.p for cluster in scenario.clusters]
    total = sum(filter(None, weights))
    return schedule.to_dict() | {"shares": [weight and weight / total for weight in weights]}
