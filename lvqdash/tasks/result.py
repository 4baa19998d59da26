"""The base of all results, and the forms in which a result gives its numbers."""

import copy
import math
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from importlib import import_module
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.common import Scenario
from lvqdash.solvers.equilibrium.regions import PhaseRegion
from lvqdash.solvers.equilibrium.transitions import Transition
from lvqdash.solvers.training_set.tracing import Stretch
from lvqdash.status import Status
from lvqdash.tasks.columns import NO_NUMBERS, Column, Offer, finite, is_number
from lvqdash.version import __version__


def plain(value: Any) -> Any:
    """Return a value as strict JSON, with lists for arrays, and None for what is not finite."""
    if isinstance(value, np.ndarray):
        return value.tolist() if np.isfinite(value).all() else plain(value.tolist())
    if hasattr(type(value), "to_dict"):
        return value.to_dict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value.value if isinstance(value, Enum) else value


def cells(**named: Any) -> dict[str, Any]:
    """Return values as the cells of one row. The entry [0, 1] of R becomes R_1_2, and None is left out."""
    return {
        "_".join([name, *(str(i + 1) for i in index)]): plain(np.asarray(value)[index].item())
        for name, value in named.items()
        if value is not None
        for index in np.ndindex(np.shape(value))
    }


def rule_cells(rule: Mapping[str, Any]) -> dict[str, Any]:
    """Return a rule's parameters as cells such as `rule.delta`. A list or a schedule becomes text."""
    return {f"rule.{key}": str(v) if isinstance(v, (dict, list)) else v for key, v in rule.items() if key != "name"}


def rows_of(**series: Any) -> list[dict[str, Any]]:
    """Return the `cells` of each row, from arrays of floats whose first axis is the row. None is left out."""
    known = {name: np.asarray(values) for name, values in series.items() if values is not None}
    if not all(map(len, known.values())):
        return []
    heads = list(cells(**{name: values[0] for name, values in known.items()}))
    table = np.column_stack([values.reshape(len(values), -1) for values in known.values()])
    return [dict(zip(heads, row, strict=True)) for row in plain(table)]


class Record(dict[str, Any]):
    """A part of a result, whose keys can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


_DETAILS_OF = {
    "plateau_length": "plateau_length",
    "approximation_error": "approximation_error",
    "cost": "cost",
    "angle": "best_planes",
    "best_linear_error": "best_planes",
    "auc": "roc",
}
"""The detail of a run that each of these numbers is read from."""


class Measure(NamedTuple):
    """The quantity that a sweep reads off each result."""

    name: str
    """A value of the scenario's key `measure`."""
    loss: str
    """The error that is meant: `error` or `quantisation_error`."""
    times: Sequence[float | None] = (None,)
    """The times at which it is read, with None for the end of the run."""

    @property
    def column(self) -> str:
        """Return the name of the result's number that it stands for. The measure `error` is the loss."""
        return self.loss if self.name == "error" else self.name

    @property
    def details(self) -> tuple[str, ...]:
        """Return the details of a run that it is read from."""
        if self.name in ("early_stopping", "limit_or_least"):
            return (f"least {self.loss}",)
        return (_DETAILS_OF[self.name],) if self.name in _DETAILS_OF else ()


class Reading(NamedTuple):
    """A result reduced to one measure."""

    status: Status
    values: tuple[float | None, ...] = ()
    """The value at each of the measure's times."""
    time: float | None = None
    """The time at which a least value is reached."""
    transitions: tuple[Transition, ...] = ()
    message: str = ""
    """The reason why a point failed."""
    uncertainty: float | None = None
    """The uncertainty of a limit."""
    one_label: bool = False
    """It is true if in the limit the learner gives every example one label."""
    regions: tuple[PhaseRegion, ...] = ()
    """The phases between the transitions."""
    stretches: tuple[Stretch, ...] = ()
    """The phases along the sizes of a training set."""


def _plotter() -> Any:
    """Return the module that draws. It imports the results, so this one import against the layers has to wait."""
    return import_module("lvqdash.export.notebook")


class Result:
    """The answer to a scenario. Each task has a subclass, whose help lists its quantities.

    A quantity that does not apply is None. `to_dict` gives the result as JSON, `rows` as a table, and `figures` and
    `figure` draw it.

    Attributes:
        scenario: The scenario that was run.
        status: "ok", or a word for how the computation ended instead, such as "diverged".
        message: Sentences that explain another status than "ok", or that give a caution, or else None.
        lvqdash_version: The version of the package that computed it.
        notes: Sentences on what was left out of a table, filled in or guessed.
        complete: It is false only on a page, while parts of the work are still to come.
    """

    reported: ClassVar[tuple[str, ...]] = ()
    """The attributes that `to_dict` reports, where they are not None."""
    made_of: ClassVar[tuple[str, ...]] = ()
    """The attributes that hold the runs of the theory that it is made of: one run, None, or several by name."""
    measured_row_words: ClassVar[str] = ""
    """The words for the `measured_row`, if other rows have other columns."""
    why_not_measured: ClassVar[str] = ""
    """What the rows are, if none of them is the one to measure, such as "a row for each rule"."""
    lvqdash_version = __version__
    scenario: Scenario
    status = Status.OK
    complete = True
    notes: Sequence[str] = ()

    @property
    def message(self) -> str | None:
        """Return what the user should know of this result, or None."""
        return None

    @property
    def progress(self) -> str:
        """Return a phrase that says how much of the work has been done, for a result that is not `complete`."""
        return f"a part of the task {self.scenario.task}"

    @property
    def as_done(self) -> Scenario:
        """Return the scenario, with the number of runs that have really been made."""
        return self.scenario

    def detailed(self, names: Collection[str], runner: Runner) -> Self:
        """Return a result in which the runner has worked on the named details, if they are long. This one stays.

        A page calls this before it reads them, so that reading takes no time. While one is unfinished it reads as
        unknown, and the new result is not `complete`. `solvers/online/details.py` lists the names.
        """
        changes: dict[str, Any] = {}
        complete = self.complete
        for attribute in self.made_of:
            held = getattr(self, attribute)
            runs = held if isinstance(held, dict) else {"": held}
            after = {name: run and run.detailed(names, runner) for name, run in runs.items()}
            if after != runs:
                changes[attribute] = after if isinstance(held, dict) else after[""]
                complete = complete and all(run.complete for run in after.values())
        if not changes:
            return self
        other = copy.copy(self)
        vars(other).update(changes, complete=complete)
        return other

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON that `lvqdash run` prints. Its keys are the names of attributes, and None is left out."""
        fields = {name: getattr(self, name) for name in ("lvqdash_version", "status", "message", *self.reported)}
        return {"scenario": self.scenario.filled()} | {key: plain(v) for key, v in fields.items() if v is not None}

    def rows(self) -> list[dict[str, Any]]:
        """Return the numbers as the rows of one table, as `pandas.DataFrame` takes them."""
        raise NotImplementedError

    def rows_of_runs(self) -> list[dict[str, Any]]:
        """Return the list `each_run` as such a table, whose column `run` counts from 1. Without it there is no row."""
        return []

    def measured_row(self) -> dict[str, Any]:
        """Return the row that a measure reads, which is the last one. It is empty if there is none."""
        rows = [] if self.why_not_measured else self.rows()
        return rows[-1] if rows else {}

    def is_curve(self, name: str) -> bool:
        """Return whether the number with this name has a value at each time."""
        return False

    def number(self, name: str, time: float | None = None) -> float | None:
        """Return a column of the `measured_row`, or a single number of `to_dict`, or None if it has no finite value.

        A curve is read at the `time`, or by default at the end of a run that gets there.
        """
        row = self.measured_row()
        return finite(row[name] if name in row else getattr(self, name) if name in self.reported else None)

    def offer(self) -> Offer:
        """Return the names that `number` takes."""
        row = self.measured_row()
        return self._offer_with(row)._replace(is_whole=bool(row or self.why_not_measured))

    def _offer_with(self, row: Mapping[str, Any], unread: Collection[str] = ()) -> Offer:
        """Return the offer of a row, in which None stands for NaN, and of what is `reported` but not `unread`."""
        in_row = {*unread, *(Column.named(name).quantity for name in row)}
        beside = {name: getattr(self, name) for name in self.reported if name not in in_row}
        numbers = [name for name, value in row.items() if value is None or is_number(value)]
        numbers += [name for name, value in beside.items() if is_number(value)]
        numbers = [name for name in numbers if name not in NO_NUMBERS]
        undecided = [name for name, value in beside.items() if value is None and name not in NO_NUMBERS]
        others = {"status", "message", *row, *beside}.difference(numbers, undecided)
        return Offer(numbers, undecided, others=others)

    def reading(self, measure: Measure) -> Reading:
        """Return the result reduced to a measure. A subclass adds those of its task's `measures` that are no column."""
        return Reading(self.status, tuple(self.number(measure.column, time) for time in measure.times))

    def figures(self) -> dict[str, Any]:
        """Return the main Plotly figures by name."""
        return _plotter().figures(self)

    def figure(self, name: str, beside: Mapping[str, "Result"] | None = None, **options: Any) -> Any:
        """Return any plot of a page as a Plotly figure.

        Args:
            name: The plot's name, as in a lesson's view.
            beside: Other results to draw with this one, by their roles, such as `{"pin1": other}`.
            options: Any of `log_time`, `x`, `y`, `cursor`, `relief`, `quantity` and `state`, as in a lesson's view.
        """
        return _plotter().figure(self, name, beside or {}, **options)

    def __repr__(self) -> str:
        return f"<lvqdash {self.scenario.task} result, {self.status}: {', '.join(self.reported)}>"


class MeanResult(Result):
    """A result that is a mean over runs, of which only some may have been made so far."""

    scenario: Any
    runs: int
    """The number of runs that have been made."""

    @property
    def progress(self) -> str:
        return f"{self.runs:,} of {self.scenario.runs:,} runs"

    @property
    def as_done(self) -> Scenario:
        if self.complete or not self.runs:
            return self.scenario
        return self.scenario.model_copy(update={"runs": self.runs})
