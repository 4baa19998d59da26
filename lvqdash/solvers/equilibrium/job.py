"""Jobs on an ensemble, which consist of many short moves."""

from abc import abstractmethod
from typing import Any

from lvqdash.jobs.job import PART
from lvqdash.jobs.journal import J, PausingJob, Replay
from lvqdash.prices.ensemble import price_list
from lvqdash.theory.equilibrium.ensemble import Ensemble


class EnsembleJob(PausingJob[J]):
    """A job that repeats its `move` until it is done. Its question is its `name`, the ensemble, and `more`.

    Any step of the ensemble may pause a move, and the next part then replays that move from its beginning. So a move
    changes the progress only after its last step. It must also take the same steps each time, whatever a
    `Configuration` has cached. So if a state outlives the move, the move works on a copy made from its `row`.
    """

    def __init__(self, ensemble: Ensemble, name: str, *more: Any) -> None:
        self.ensemble = ensemble
        mixture = ensemble.mixture
        data = [array.tolist() for array in (mixture.v, mixture.ell, mixture.T, ensemble.p)]
        self.question = [name, *data, ensemble.K, ensemble.cost.lam, ensemble.beta, *more]

    @abstractmethod
    def move(self, progress: J) -> None:
        """Make the next move, and note its outcome and the `share` that is done in the progress."""

    def advance(self, progress: J) -> float:
        def charged_move() -> None:
            self.ensemble.charge("move")
            self.move(progress)

        replay = Replay(progress, PART)
        with self.ensemble.working_for(replay, price_list(self.ensemble)):
            while not self.is_done(progress):
                if not replay.play(charged_move):
                    break
        return replay.spent
