"""The task `training_set`."""

from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from lvqdash.jobs.journal import Journal, JournalledJob, Replay
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.training_set import OnStoredSet, TrainingSet
from lvqdash.solvers.online.decisions import best_at
from lvqdash.solvers.training_set.continuation import Solver
from lvqdash.solvers.training_set.tracing import Kind, Stretch, Tracing
from lvqdash.tasks.result import Measure, Reading, Record, Result, cells, plain
from lvqdash.theory.online.least_error import least_error
from lvqdash.theory.training_set.state import Phase, on_new_data

_SCORES = ("e_train", "e_test", "frozen", "error", "train_error")
_PHASES = (None, *Phase)


class PhaseChange(Record):
    alpha_c: float
    below: Phase | None
    above: Phase | None


def _numbered(kind: Kind) -> tuple[int, bool]:
    return _PHASES.index(kind.phase), kind.exact


def _traced(replay: Replay, scenario: TrainingSet) -> None:
    """Reports a row for each α: its kind, R, Q, the `_SCORES` and the match. A stretch is its ends and its kind."""
    tracing, B = Tracing(Solver(scenario.setting, replay), scenario.alphas), scenario.mixture.B
    stretches = [(begin, end, *_numbered(kind)) for begin, end, kind in tracing.stretches()]

    def measured(alphas: tuple[float, ...]) -> Floats:
        rows = np.full((len(alphas), 2 * len(B) + len(_SCORES) + 7), np.nan)
        for row, alpha in zip(rows, alphas, strict=True):
            row[:2] = _numbered(tracing.kind(alpha))
            if state := tracing.lowest(alpha):
                positions, Q, scores = state.measured()
                row[2:] = [*(positions @ B.T).flat, *Q.flat, *(scores[name] for name in _SCORES), state.match]
        replay.spend(len(alphas) * (50 + 8 * len(B)))
        return rows

    hundreds = (scenario.alphas[first : first + 100] for first in range(0, len(scenario.alphas), 100))
    replay.report(rows=np.concatenate([replay.once(partial(measured, each)) for each in hundreds]), stretches=stretches)


def loss_of(scenario: OnStoredSet, loss: str, R: Floats, Q: Floats) -> float:
    """The share misclassified, or the quantisation error, which is the cost of VQ whatever the neighbourhood."""
    cost, error = on_new_data(scenario.setting._replace(sharpness=1.0), scenario.mixture.positions(R), Q)
    return error if loss == "error" else cost


class TrainingSetResult(Result):
    """Arrays have α as their first axis, and NaN where there is no state."""

    reported = (
        "alphas", "R", "Q", "e_train", "e_test", "frozen", "exact", "error", "train_error", "best_linear_error",
        "least_error", "match", "phase", "transitions",
    )  # fmt: skip
    scenario: TrainingSet

    def __init__(self, scenario: TrainingSet, journal: Journal) -> None:
        self.scenario, self.alphas, M = scenario, np.array(scenario.alphas), len(scenario.clusters)
        found, cut, supervised = journal.read("rows"), journal.read("stretches"), scenario.rule.supervised
        self.complete, width = found is not None, 2 * M + len(_SCORES) + 7
        rows = found.numbers.reshape(-1, width) if found else np.full((len(self.alphas), width), np.nan)
        kinds, R, Q, scores = np.split(rows, np.cumsum([2, 2 * M, 4]), axis=1)
        self.R, self.Q = R.reshape(-1, 2, M), Q.reshape(-1, 2, 2)
        self.e_train, self.e_test, self.frozen, error, train_error, match = scores.T
        self.has_state = np.isfinite(self.e_test)
        self.exact = [bool(exact) if known else None for exact, known in zip(kinds[:, 1], self.has_state, strict=True)]
        self.error: Floats | None = error if supervised else None
        self.train_error: Floats | None = train_error if supervised else None
        self.match = None if supervised else match
        """|cos| of the angle between the prototypes' axis and the line of the clusters' centres."""
        self.phase = None if supervised else [_PHASES[int(index)] for index in np.nan_to_num(kinds[:, 0])]
        self.stretches = [
            Stretch(begin, end, Kind(_PHASES[int(phase)], bool(exact)))
            for begin, end, phase, exact in (cut.numbers.reshape(-1, 4).tolist() if cut else ())
        ]

    @property
    def transitions(self) -> list[PhaseChange] | None:
        changes = [
            PhaseChange(alpha_c=below.end, below=below.kind.phase, above=above.kind.phase)
            for below, above in pairwise(self.stretches)
            if below.kind.phase != above.kind.phase
        ]
        return None if self.phase is None else changes

    @cached_property
    def best_linear_error(self) -> float | None:
        return best_at(self.scenario, self.scenario.setting.p).error if self.scenario.rule.supervised else None

    @property
    def least_error(self) -> Floats | None:
        """The least that any learner can have with these examples, for two clusters of equal variance."""
        scenario, v = self.scenario, self.scenario.mixture.v
        applies = scenario.rule.supervised and len(v) == 2 and v[0] == v[1]
        return least_error(scenario.mixture, scenario.setting.p, self.alphas) if applies else None

    @property
    def message(self) -> str | None:
        phases = {stretch.kind.phase for stretch in self.stretches}
        sentences = {
            "Where `exact` is false the theory is only an approximation.": False in self.exact,
            "Where a prototype runs away there is no state.": Phase.RUNAWAY in phases,
            "For some sizes no solution was found.": None in phases,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies) or None

    def to_dict(self) -> dict[str, Any]:
        fields = super().to_dict()
        for name in "RQ":
            fields[name] = [entry if known else None for entry, known in zip(fields[name], self.has_state, strict=True)]
        return fields

    def rows(self) -> list[dict[str, Any]]:
        names = ("error", "train_error", "least_error", "e_train", "e_test", "match", "frozen", "R", "Q")
        series = {name: values for name in names if (values := getattr(self, name)) is not None}
        return [
            {"alpha": alpha}
            | ({} if self.phase is None else {"phase": plain(self.phase[index])})
            | {"exact": self.exact[index]}
            | cells(best_linear_error=self.best_linear_error, **{name: each[index] for name, each in series.items()})
            for index, alpha in enumerate(self.scenario.alphas)
        ]

    def reading(self, measure: Measure) -> Reading:
        """The error is that at the last α."""
        if measure.name == "phases":
            return Reading(self.status, stretches=tuple(self.stretches))
        value = loss_of(self.scenario, measure.loss, self.R[-1], self.Q[-1]) if self.has_state[-1] else None
        return Reading(self.status, (value,), stretches=tuple(self.stretches))


def compute(scenario: TrainingSet, runner: Runner) -> TrainingSetResult:
    job = JournalledJob(["training_set", scenario.to_dict()], "Solving", partial(_traced, scenario=scenario), True)
    return TrainingSetResult(scenario, runner.run(job))
