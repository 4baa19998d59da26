"""What the results of all tasks share."""

import math
from typing import Any, ClassVar

import numpy as np

from lvqdash.scenario.common import Scenario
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
    return value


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


class Result:
    """The answer to a scenario. `status` is `ok`, or another word with a `message`."""

    reported: ClassVar[tuple[str, ...]] = ()
    """The attributes that `to_dict` reports, where they are not None."""
    lvqdash_version = __version__
    scenario: Scenario
    status = "ok"

    @property
    def message(self) -> str | None:
        return None

    def to_dict(self) -> dict[str, Any]:
        """What `lvqdash run` prints."""
        fields = {name: getattr(self, name) for name in ("lvqdash_version", "status", "message", *self.reported)}
        return {"scenario": self.scenario.filled()} | {key: plain(v) for key, v in fields.items() if v is not None}

    def rows(self) -> list[dict[str, Any]]:
        """The numbers as the rows of one table."""
        raise NotImplementedError

    def figures(self) -> dict[str, Any]:
        """Plotly figures by name, as for a notebook."""
        from lvqdash.figures.notebook import plotly_figures  # computing alone never loads Plotly

        return plotly_figures(self)

    def __repr__(self) -> str:
        return f"<lvqdash {self.scenario.task} result, {self.status}: {', '.join(self.reported)}>"
