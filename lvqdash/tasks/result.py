"""What the results of all tasks share."""

import copy
import math
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from importlib import import_module
from typing import Any, ClassVar, NamedTuple, Protocol, Self, cast

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.scenario.common import Scenario
from lvqdash.solvers.equilibrium.regions import PhaseRegion
from lvqdash.solvers.equilibrium.transitions import Transition
from lvqdash.solvers.training_set.tracing import Stretch
from lvqdash.status import Status
from lvqdash.version import __version__


def plain(value: Any) -> Any:
    """As strict JSON: lists for arrays, and null for what is not finite."""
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
    """Values as the cells of one row: the entry [0, 1] of R becomes R_1_2."""
    return {
        "_".join([name, *(str(i + 1) for i in index)]): plain(np.asarray(value)[index].item())
        for name, value in named.items()
        if value is not None
        for index in np.ndindex(np.shape(value))
    }


class Record(dict[str, Any]):
    """A part of a result, whose keys can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class Measure(NamedTuple):
    """What to read off a result."""

    name: str
    loss: str
    """The error that is meant: `error` or `quantisation_error`."""
    times: Sequence[float | None] = (None,)
    """None is the end of the run."""

    @property
    def details(self) -> tuple[str, ...]:
        """Return the details of a run that it is read from."""
        if self.name in ("early_stopping", "limit_or_least"):
            return (f"least {self.loss}",)
        return {"plateau_length": ("plateau_length",), "angle": ("best_planes",)}.get(self.name, ())


class Reading(NamedTuple):
    """A result reduced to one measure."""

    status: Status
    values: tuple[float | None, ...] = ()
    """One for each of the measure's times."""
    time: float | None = None
    """When a least value is reached."""
    transitions: tuple[Transition, ...] = ()
    message: str = ""
    """Why a point failed."""
    uncertainty: float | None = None
    one_label: bool = False
    """Of a limit, as in its result."""
    regions: tuple[PhaseRegion, ...] = ()
    """Between the transitions."""
    stretches: tuple[Stretch, ...] = ()
    """The phases along the sizes of a training set."""


class Plotter(Protocol):
    def figures(self, result: "Result") -> dict[str, Any]: ...

    def figure(self, result: "Result", name: str, beside: Mapping[str, "Result"], **options: Any) -> Any: ...


def _plotter() -> Plotter:
    """Figures depend on results, so this one import against the layers waits until a figure is asked for."""
    return cast(Plotter, import_module("lvqdash.export.notebook"))


class Result:
    """The answer to a scenario. `status` is `ok`, or another word with a `message`."""

    reported: ClassVar[tuple[str, ...]] = ()
    """The attributes that `to_dict` reports, where they are not None."""
    made_of: ClassVar[tuple[str, ...]] = ()
    """The attributes that hold the runs of the theory that it is made of: one run, None, or several by name."""
    lvqdash_version = __version__
    scenario: Scenario
    status = Status.OK
    complete = True
    """False only on a page, while parts of the work are still to come."""
    notes: Sequence[str] = ()
    """What was left out of a table, filled in or guessed."""

    @property
    def message(self) -> str | None:
        return None

    @property
    def progress(self) -> str:
        """How much of the work has been done, for a result that is not `complete`."""
        return f"a part of the task {self.scenario.task}"

    @property
    def as_done(self) -> Scenario:
        """The scenario, with the number of runs that have really been made."""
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
        return self._with(**changes, complete=complete) if changes else self

    def _with(self, **changes: Any) -> Self:
        other = copy.copy(self)
        vars(other).update(changes)
        return other

    def to_dict(self) -> dict[str, Any]:
        """What `lvqdash run` prints."""
        fields = {name: getattr(self, name) for name in ("lvqdash_version", "status", "message", *self.reported)}
        return {"scenario": self.scenario.filled()} | {key: plain(v) for key, v in fields.items() if v is not None}

    def rows(self) -> list[dict[str, Any]]:
        """The numbers as the rows of one table, as `pandas.DataFrame` takes them."""
        raise NotImplementedError

    def reading(self, measure: Measure) -> Reading:
        """Of one of the scenario's `measures`."""
        return Reading(self.status)

    def figures(self) -> dict[str, Any]:
        """The main Plotly figures by name."""
        return _plotter().figures(self)

    def figure(self, name: str, beside: Mapping[str, "Result"] | None = None, **options: Any) -> Any:
        """Any plot of a page as a Plotly figure, with other results `beside` this one, such as `{"pin1": other}`.

        The options are `log_time`, `x`, `y`, `cursor`, `relief`, `quantity` and `state`, as in a lesson's view.
        """
        return _plotter().figure(self, name, beside or {}, **options)

    def __repr__(self) -> str:
        return f"<lvqdash {self.scenario.task} result, {self.status}: {', '.join(self.reported)}>"


class MeanResult(Result):
    """A result that is a mean over runs, of which only some may have been made so far."""

    scenario: Any
    runs: int
    """How many have been made."""

    @property
    def progress(self) -> str:
        return f"{self.runs:,} of {self.scenario.runs:,} runs"

    @property
    def as_done(self) -> Scenario:
        if self.complete or not self.runs:
            return self.scenario
        return self.scenario.model_copy(update={"runs": self.runs})
