"""Planning which states go into a saved file, and in which order.

The states come in *refinements*, each of which adds one position to one slider. So a file that is full may end after
any of them.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Annotated, NamedTuple

from pydantic import Field

from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.model import Model
from lvqdash.web.framework.limits import PAGE_WORK
from lvqdash.web.framework.request import Name

MOST_POSITIONS = {1: 71, 2: 17}
"""The most positions that a slider gets, by the number of working sliders in its scene."""
_MOST_BYTES = {1: 10_000_000, 2: 25_000_000}
_ENOUGH_SECONDS = 90
"""No optional position is added once the estimated work would take longer than this."""


class SliderAxis(Model):
    """A slider, menu or switch that works in the file, with its positions."""

    key: Name
    values: Annotated[tuple[Name | bool | float | None, ...], Field(min_length=1, max_length=MOST_POSITIONS[1])]
    """The positions.

    The one at which the scene opens comes first, and the others follow by how much they are needed.
    """
    needed: int
    """The number of the first `values` that the file must have."""


class Survey(Model):
    """The working controls of a scene, and the cost of computing it."""

    axes: Annotated[tuple[SliderAxis, ...], Field(max_length=2)]
    seconds: float
    """The estimated time to compute and draw one state."""


class Refinement(NamedTuple):
    """The states that one more position of a slider adds."""

    scene: int
    """The index of the scene."""
    counts: tuple[int, ...]
    """The number of positions that each of the scene's sliders has once these states are written."""
    states: list[tuple[int, ...]]
    """Each state is given by the index of each slider's position."""
    needed: bool
    """It is true if the file must have these states."""


def _refinements(surveys: Sequence[Survey]) -> Iterator[Refinement]:
    """Yield the first state of every scene, and then the states of each further position, the most needed first."""
    counts = [[1] * len(survey.axes) for survey in surveys]
    for scene, ones in enumerate(counts):
        yield Refinement(scene, tuple(ones), [(0,) * len(ones)], needed=True)
    # The needed positions come first. Among the rest, all sliders get finer at the same pace.
    additions = [
        (rank >= axis.needed, rank / len(axis.values), scene, which)
        for scene, survey in enumerate(surveys)
        for which, axis in enumerate(survey.axes)
        for rank in range(1, len(axis.values))
    ]
    for optional, _, scene, which in sorted(additions):
        ranges = [[count] if other == which else range(count) for other, count in enumerate(counts[scene])]
        counts[scene][which] += 1
        yield Refinement(scene, tuple(counts[scene]), list(product(*ranges)), needed=not optional)


def planned(surveys: Sequence[Survey]) -> list[Refinement]:
    """Return the refinements that there is time for, in order. Refuse if even the needed ones are too much work."""
    refinements = []
    total = 0.0
    for refinement in _refinements(surveys):
        seconds = len(refinement.states) * surveys[refinement.scene].seconds
        if not refinement.needed and total + seconds > _ENOUGH_SECONDS:
            break
        refinements.append(refinement)
        total += seconds
    if total > PAGE_WORK:
        raise ScenarioError(
            f"even a few positions would take about {total:,.0f} s, and the limit is {PAGE_WORK} s; "
            "choose another slider, fewer pins or prototypes, or turn the simulation off"
        )
    return refinements


def most_bytes(surveys: Sequence[Survey]) -> int:
    """Return the size that the file may reach, which is larger if any scene has two sliders."""
    return _MOST_BYTES[max(1, *(len(survey.axes) for survey in surveys))]
