"""Jobs on an ensemble, whose parts may end in the midst of a move."""

import contextlib
from abc import abstractmethod
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import Field, PlainSerializer, PlainValidator

from lvqdash.jobs.job import MOST_LETTERS, PART, Job, Progress, decoded, encoded
from lvqdash.kernels import Floats
from lvqdash.theory.equilibrium.ensemble import Ensemble
from lvqdash.theory.equilibrium.ledger import Pause

_MOVE_WORK = 60


def _unpacked(value: object) -> Floats:
    if isinstance(value, np.ndarray):
        return value.ravel()
    if not isinstance(value, str) or len(value) > MOST_LETTERS:
        raise ValueError("not an array of numbers")
    return decoded(value)


Packed = Annotated[Floats, PlainValidator(_unpacked), PlainSerializer(encoded, return_type=str)]
"""A flat array in a progress."""


def no_numbers() -> Any:
    return Field(default_factory=lambda: np.zeros(0))


class Resumable(Progress):
    notes: Annotated[list[Annotated[dict[str, Packed], Field(max_length=2000)]], Field(max_length=20)] = []
    """The ledger's, of the move that has paused."""


R = TypeVar("R", bound=Resumable)


class EnsembleJob(Job[R]):
    """A job of many moves. Any step of the ensemble's ledger may pause one, and the next part then begins it again.

    So a move changes the progress only after its last costly step, and uses no `State` that outlives it unless all that
    it reads of that is in its row.
    """

    def __init__(self, ensemble: Ensemble, name: str, *more: Any) -> None:
        mixture, self.ensemble = ensemble.mixture, ensemble
        data = [array.tolist() for array in (mixture.v, mixture.ell, mixture.T, ensemble.p)]
        self.question = [name, *data, ensemble.K, ensemble.cost.lam, ensemble.beta, *more]

    @abstractmethod
    def move(self, progress: R) -> None:
        """The next one."""

    def advance(self, progress: R) -> float:
        ledger = self.ensemble.ledger
        with ledger.allow(PART, progress.notes), contextlib.suppress(Pause):
            while not self.is_done(progress) and ledger.left > 0:
                ledger.spend(_MOVE_WORK)
                self.move(progress)
                progress.notes.clear()
        return ledger.work
