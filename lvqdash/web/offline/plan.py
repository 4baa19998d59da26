"""Which states go into a saved file, and in which order. It may be cut off after any row, once it is full."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Annotated, NamedTuple

from pydantic import Field

from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.model import Model
from lvqdash.web.framework.limits import PAGE_WORK
from lvqdash.web.framework.request import Name

MOST_POSITIONS = {1: 71, 2: 17}
"""Of each slider, by the number of sliders."""
_MOST_BYTES = {1: 10_000_000, 2: 25_000_000}
_ENOUGH_SECONDS = 90
"""Of estimated work, past which no further position is added."""


class SliderAxis(Model):
    """A control that works."""

    key: Name
    values: Annotated[tuple[Name | bool | float | None, ...], Field(min_length=1, max_length=MOST_POSITIONS[1])]
    """Its own comes first, and the others by how much they are needed."""
    needed: int


class Survey(Model):
    """What has been found out about a scene."""

    axes: Annotated[tuple[SliderAxis, ...], Field(max_length=2)]
    seconds: float
    """Estimated, for one state."""


class Row(NamedTuple):
    """The states that one more position of a slider adds."""

    scene: int
    counts: tuple[int, ...]
    """How many positions each slider has with this row."""
    states: list[tuple[int, ...]]
    needed: bool


def _rows(surveys: Sequence[Survey]) -> Iterator[Row]:
    counts = [[1] * len(survey.axes) for survey in surveys]
    for scene, ones in enumerate(counts):
        yield Row(scene, tuple(ones), [(0,) * len(ones)], True)
    additions = [
        (rank >= axis.needed, rank / len(axis.values), scene, which)
        for scene, survey in enumerate(surveys)
        for which, axis in enumerate(survey.axes)
        for rank in range(1, len(axis.values))
    ]
    for optional, _, scene, which in sorted(additions):
        ranges = [[count] if other == which else range(count) for other, count in enumerate(counts[scene])]
        counts[scene][which] += 1
        yield Row(scene, tuple(counts[scene]), list(product(*ranges)), not optional)


def planned(surveys: Sequence[Survey]) -> list[Row]:
    """Raises a `ScenarioError` if even the needed rows are too much work."""
    rows, seconds, least = list[Row](), 0.0, 0.0
    for row in _rows(surveys):
        seconds += len(row.states) * surveys[row.scene].seconds
        if not row.needed and seconds > _ENOUGH_SECONDS:
            break
        rows, least = [*rows, row], seconds
    if least > PAGE_WORK:
        raise ScenarioError(
            f"even a few positions would take about {least:,.0f} s, and the limit is {PAGE_WORK} s; "
            "choose another slider, fewer pins or prototypes, or turn the simulation off"
        )
    return rows


def most_bytes(surveys: Sequence[Survey]) -> int:
    return _MOST_BYTES[max(1, *(len(survey.axes) for survey in surveys))]


def too_large(size: float, limit: int) -> ScenarioError:
    return ScenarioError(
        f"even a few positions would make a file of about {size / 1e6:,.1f} MB, and the limit is {limit / 1e6:g} MB; "
        "choose fewer sliders, pins or plots"
    )
