"""The moment of a run that the player shows."""

import numpy as np

from lvqdash.kernels import Floats


class Moment:
    """Linear between the run's times, as `assets/player.js` has it. Without a cursor, the last of them."""

    def __init__(self, times: Floats, cursor: float | None) -> None:
        self.index, self.share = len(times) - 1, 0.0
        if cursor is not None and cursor < times[-1]:
            self.index = max(int(np.searchsorted(times, cursor, side="right")) - 1, 0)
            before, after = times[self.index], times[min(self.index + 1, len(times) - 1)]
            self.share = float((cursor - before) / (after - before)) if cursor > before else 0.0

    def of(self, values: Floats) -> Floats:
        here = values[self.index]
        return here + self.share * (values[self.index + 1] - here) if self.share else here

    def until(self, values: Floats) -> Floats:
        passed = values[: self.index + 1]
        return np.concatenate([passed, self.of(values)[None]]) if self.share else passed
