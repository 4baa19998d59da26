"""The task `training_set`: the theory of two prototypes that are trained on a stored set."""

from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from lvqdash.jobs.journal import Journal, JournalledJob, Replay
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.prices.training_set import state_price
from lvqdash.scenario.training_set import OnStoredSet, TrainingSet
from lvqdash.solvers.online.decisions import best_at
from lvqdash.solvers.row_layout import RowLayout
from lvqdash.solvers.training_set.batch import measured_layout
from lvqdash.solvers.training_set.continuation import Solver
from lvqdash.solvers.training_set.tracing import Kind, Stretch, Tracing
from lvqdash.tasks.columns import Offer
from lvqdash.tasks.result import Measure, Reading, Record, Result, cells, plain, rows_of
from lvqdash.theory.online.least_error import least_error
from lvqdash.theory.training_set.state import Phase, on_new_data

_PHASES = (None, *Phase)
"""The phases, in the order of the numbers that stand for them in a journal."""
_STRETCH = RowLayout("begin", "end", "phase", "exact")


class PhaseChange(Record):
    """A size of the training set at which the phase changes.

    Attributes:
        alpha_c: That size, as P/N.
        below: The phase at smaller sizes, or None if no solution was found there.
        above: The phase at larger sizes, or None likewise.
    """

    alpha_c: float
    below: Phase | None
    above: Phase | None


def _layout(scenario: TrainingSet) -> RowLayout:
    """Return the layout of the row of numbers that describes the lowest state at one α."""
    return measured_layout(scenario, "frozen", "phase", "exact")


def _numbered(kind: Kind) -> dict[str, int]:
    return {"phase": _PHASES.index(kind.phase), "exact": kind.exact}


def _traced(replay: Replay, scenario: TrainingSet) -> None:
    """Solve the theory, and report its `stretches` and its `rows`. Without a state, a row has only its phase."""
    tracing = Tracing(Solver(scenario.setting, replay), scenario.alphas)
    stretches = [_STRETCH.pack(begin=begin, end=end, **_numbered(kind)) for begin, end, kind in tracing.stretches()]
    layout = _layout(scenario)

    def row(alpha: float) -> Floats:
        state = tracing.lowest(alpha)
        measured = state.measured(scenario.mixture.B) if state else {}
        return layout.pack(**measured, **_numbered(tracing.kind(alpha)))

    def measured(alphas: tuple[float, ...]) -> list[Floats]:
        replay.spend(len(alphas) * state_price(len(scenario.clusters)))
        return list(map(row, alphas))

    hundreds = (scenario.alphas[first : first + 100] for first in range(0, len(scenario.alphas), 100))
    replay.report(rows=np.concatenate([replay.once(partial(measured, each)) for each in hundreds]), stretches=stretches)


def loss_of(scenario: OnStoredSet, loss: str, R: Floats, Q: Floats) -> float:
    """Return the `error` or the `quantisation_error` of two prototypes on new examples, whichever `loss` names.

    The quantisation error is the cost of VQ, whatever neighbourhood the scenario's rule has.
    """
    cost, error = on_new_data(scenario.setting._replace(sharpness=1.0), scenario.mixture.positions(R), Q)
    return error if loss == "error" else cost


class TrainingSetResult(Result):
    """The theory of two prototypes that are trained on a stored set, at each of its sizes α = P/N, for N → ∞.

    Arrays hold NaN where there is no state, and the lists `exact` and `phase` say more about those sizes. `error`,
    `train_error`, `best_linear_error` and `least_error` are None for VQ and Neural Gas. `match`, `phase` and
    `transitions` are None for a supervised rule.

    Attributes:
        alphas: The sizes, in the scenario's order, with the shape [alpha].
        R: The overlaps w_S·B_σ, with the shape [alpha, prototype, cluster]. For VQ and Neural Gas, the first prototype
            is the one nearer to the first centre.
        Q: The overlaps w_S·w_T, with the shape [alpha, prototype, prototype].
        e_train: The rule's mean cost on the stored examples, without weight decay, with the shape [alpha].
        e_test: The same cost on new examples, with the shape [alpha].
        frozen: The share of (w₁ − w₂)² that two trainings on the same set have in common, with the shape [alpha]. It is
            1 at β = ∞.
        exact: A list that says for each α whether the theory is exact or an approximation, with None for no state.
        error: The share of new examples that are misclassified, with the shape [alpha].
        train_error: The share of the stored examples that are misclassified, with the shape [alpha].
        best_linear_error: The error of the best hyperplane, which is one number.
        least_error: The least error that any learner can have with so many examples, with the shape [alpha]. It is None
            unless there are two clusters of equal variance.
        match: |cos| of the angle between the prototypes' axis and the line of the centres, with the shape [alpha].
        phase: A list with the phase at each α: "unspecialised", "glass", "specialised", "lopsided" or "runaway". An
            entry is None where no solution was found.
        transitions: A list of the changes of phase, each with `alpha_c` and the phases `below` and `above` it.
        has_state: An array of the shape [alpha] that is true where there is a state.
        stretches: A list of the ranges (begin, end, kind) of α in which `kind.phase` and `kind.exact` stay the same.
    """

    reported = (
        "alphas", "R", "Q", "e_train", "e_test", "frozen", "exact", "error", "train_error", "best_linear_error",
        "least_error", "match", "phase", "transitions",
    )  # fmt: skip
    scenario: TrainingSet

    def __init__(self, scenario: TrainingSet, journal: Journal) -> None:
        self.scenario = scenario
        self.alphas = np.array(scenario.alphas)
        found, cut = journal.read("rows"), journal.read("stretches")
        self.complete = found is not None
        layout = _layout(scenario)
        rows = layout.rows(found.numbers if found else np.full(len(self.alphas) * layout.size, np.nan))
        self.R: Floats = rows["R"]
        self.Q: Floats = rows["Q"]
        self.e_train, self.e_test, self.frozen = rows["e_train"], rows["e_test"], rows["frozen"]
        self.has_state = np.isfinite(self.e_test)
        self.exact = [bool(each) if known else None for each, known in zip(rows["exact"], self.has_state, strict=True)]
        supervised = scenario.rule.supervised
        self.error: Floats | None = rows["error"] if supervised else None
        self.train_error: Floats | None = rows["train_error"] if supervised else None
        self.match: Floats | None = None if supervised else rows["match"]
        self.phase = None if supervised else [_PHASES[int(index)] for index in np.nan_to_num(rows["phase"])]
        self.stretches = [
            Stretch(begin, end, Kind(_PHASES[int(phase)], bool(exact)))
            for begin, end, phase, exact in _STRETCH.rows(cut.numbers if cut else []).tolist()
        ]

    @property
    def transitions(self) -> list[PhaseChange] | None:
        """Return the changes of phase from the least α to the largest, or None for a supervised rule."""
        if self.phase is None:
            return None
        return [
            PhaseChange(alpha_c=below.end, below=below.kind.phase, above=above.kind.phase)
            for below, above in pairwise(self.stretches)
            if below.kind.phase != above.kind.phase
        ]

    @cached_property
    def best_linear_error(self) -> float | None:
        """Return the error of the best hyperplane between the classes, or None for VQ and Neural Gas."""
        return best_at(self.scenario, self.scenario.setting.p).error if self.scenario.rule.supervised else None

    @property
    def least_error(self) -> Floats | None:
        """Return the least error that any learner can have at each α, if there are two clusters of equal variance."""
        scenario, v = self.scenario, self.scenario.mixture.v
        applies = scenario.rule.supervised and len(v) == 2 and v[0] == v[1]
        return least_error(scenario.mixture, scenario.setting.p, self.alphas) if applies else None

    @property
    def message(self) -> str | None:
        """Return a warning if the theory is approximate or has no state at some sizes."""
        phases = {stretch.kind.phase for stretch in self.stretches}
        sentences = {
            "Where `exact` is false the theory is only an approximation.": False in self.exact,
            "Where a prototype runs away there is no state.": Phase.RUNAWAY in phases,
            "For some sizes no solution was found.": None in phases,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies) or None

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON, with one null in place of each R and Q where there is no state."""
        fields = super().to_dict()
        for name in ("R", "Q"):
            fields[name] = [entry if known else None for entry, known in zip(fields[name], self.has_state, strict=True)]
        return fields

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each α."""
        names = ("error", "train_error", "least_error", "e_train", "e_test", "match", "frozen", "R", "Q")
        rows = []
        for index, numbers in enumerate(rows_of(**{name: getattr(self, name) for name in names})):
            phase = {} if self.phase is None else {"phase": plain(self.phase[index])}
            lead = {"alpha": self.scenario.alphas[index], **phase, "exact": self.exact[index]}
            rows.append(lead | cells(best_linear_error=self.best_linear_error) | numbers)
        return rows

    def offer(self) -> Offer:
        """Leave out the two columns of text, which are None where there is no state."""
        return self._offer_with(self.measured_row() | {"phase": "", "exact": False})

    def reading(self, measure: Measure) -> Reading:
        """Return the stretches for the measure `phases`, and with them the loss at the last α for `error`."""
        if measure.name == "phases":
            return Reading(self.status, stretches=tuple(self.stretches))
        if measure.name != "error":
            return super().reading(measure)
        value = loss_of(self.scenario, measure.loss, self.R[-1], self.Q[-1]) if self.has_state[-1] else None
        return Reading(self.status, (value,), stretches=tuple(self.stretches))


def compute(scenario: TrainingSet, runner: Runner) -> TrainingSetResult:
    """Solve the theory at each of the scenario's sizes, as far as the runner allows."""
    job = JournalledJob(["training_set", scenario.to_dict()], "Solving", partial(_traced, scenario=scenario), True)
    return TrainingSetResult(scenario, runner.run(job))
