"""The end of the plateau in a simulated run, where noise too can set like prototypes apart.

As in the theory, it is the time at which two like prototypes come to differ by a fifth of ℓ in some R. But at a finite
N, their difference w_S − w_T has an overlap with B by chance, whose size is told by its part outside span(B). So a rise
past the fifth counts only if the difference stays beyond it until it is `CERTAIN`, or else until the run ends, and is
`CLEAR` then. Chance vanishes as 1/√N, which leaves the theory's time.
"""

import math

import numpy as np

from lvqdash.kernels import Floats, Ints
from lvqdash.scenario.simulation import Simulation
from lvqdash.simulation.training import Training
from lvqdash.solvers.online.moments import parted_gap

CLEAR, CERTAIN = 3.0, 10.0
"""Two sizes of a difference in R, in standard deviations of chance."""
_STEP = 0.005
"""The time from one look at a run to the next: this much α up to α = 1, and from there on this share of α."""


def looks_until(last: int, N: int) -> Ints:
    """Return the numbers of examples after which a run of `last` examples is looked at."""
    later = np.exp(np.arange(0, math.log(max(last / N, 1)), _STEP))
    looks = np.round(N * np.append(np.arange(0, 1, _STEP), later)).astype(np.int64)
    return np.union1d(looks[looks < last], [last])


def parted_at(notes: Floats) -> float | None:
    """Return the length of the plateau from the notes of a `Watch`, or None if it has not ended."""
    return float(notes[0]) if len(notes) == 1 else None


def _chance(scenario: Simulation, training: Training) -> Floats:
    """Return the variance that chance gives to R, for a unit of squared length in each coordinate outside span(B).

    A group's squared length is shared by all its directions outside. Steps along B are longer than steps along those,
    by the factor ⟨(ξ·B)²⟩/v in their squares, since the centres lie there. The shape is [coordinate, cluster].
    """
    mixture, priors = scenario.mixture, scenario.priors(np.zeros(1))[0]
    signal, outside = np.split(training.groups, [mixture.B.shape[1]])
    in_group = np.arange(len(training.sizes))[:, None] == signal
    parts_of_B = in_group @ (mixture.B**2).T
    longer = 1 + priors @ (mixture.centres @ mixture.B.T) ** 2 / (mixture.variances @ priors @ parts_of_B)
    return (longer * parts_of_B / (training.sizes - in_group.sum(axis=1))[:, None])[outside]


class Watch:
    """This follows the differences in R of like prototypes, at times that do not depend on those that are reported.

    Its *notes* on a run are one flat array, which is empty at first. Then it holds the time of the latest look, each
    difference at that time, and the time at which each last rose past the fifth. In the end it holds the length alone.
    """

    def __init__(self, scenario: Simulation, training: Training, last: int) -> None:
        self._B, self._N, self._enough = scenario.mixture.B, scenario.N, parted_gap(scenario)
        self._first, self._second = np.array(scenario.like_prototypes).T
        self._looks = looks_until(last, scenario.N)
        self._chance = _chance(scenario, training)

    def ahead(self, notes: Floats, shown: int, end: int) -> Ints:
        """Return the looks that a run still needs, while it goes from `shown` examples to `end`."""
        if parted_at(notes) is not None:
            return self._looks[:0]
        first, after = self._looks.searchsorted([shown if len(notes) else -1, end], side="right")
        return self._looks[first:after]

    def noted(self, notes: Floats, looks: Ints, w: Floats) -> Floats:
        """Return the notes after some more looks, given the prototypes then as [look, prototype, coordinate]."""
        if not len(looks):
            return notes
        inside, outside = np.split(w[:, self._first] - w[:, self._second], [self._B.shape[1]], axis=2)
        gaps = np.abs(inside @ self._B.T).reshape(len(looks), -1)
        variances = (outside**2 @ self._chance[: outside.shape[2]]).reshape(gaps.shape)
        times, beyond = looks[:, None] / self._N, gaps >= self._enough
        # A run's first look is at its start, and is compared with itself.
        earlier = notes if len(notes) else np.concatenate([[0], gaps[0], 0 * gaps[0]])
        last_gaps, last_rose = earlier[1:].reshape(2, -1)

        before, steps = np.vstack([last_gaps, gaps[:-1]]), np.diff(times, axis=0, prepend=earlier[0])
        rising = beyond & (before < self._enough)
        crossings = times - steps * (gaps - self._enough) / np.where(rising, gaps - before, np.inf)
        rose = np.maximum.accumulate(np.where(rising, crossings, last_rose))

        counting = beyond & (gaps**2 >= CLEAR**2 * variances)
        deciding = np.any(beyond & (gaps**2 >= CERTAIN**2 * variances), axis=1) | (looks == self._looks[-1])
        look = deciding.argmax()
        if deciding[look] and counting[look].any():
            return rose[look, counting[look]].min(keepdims=True)
        return np.concatenate([times[-1], gaps[-1], rose[-1]])
