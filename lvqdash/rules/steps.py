"""A rule that the user draws: f_J and f_W as step functions of the gap d_J − d_W."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np

from lvqdash.kernels import Flags, Floats
from lvqdash.rules.regions import Averaging, Region, mistake_regions, nothing_more, step_strengths
from lvqdash.rules.rule import Rule
from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.parameters import Parameter
from lvqdash.schema.values import counted

MOST_EDGES = 63
EDGE = Parameter(
    "Edge", "x", "A value of d_J − d_W at which one step of your rule ends and the next begins.",
    limits=(-1e7, 1e7), slider=(-10, 10), step=0.1,
)  # fmt: skip
RIGHT = Parameter(
    "Height of a step", "f_J", "How strongly an example on this step pulls the nearest right prototype.",
    limits=(-1000, 1000), slider=(-1, 1), step=0.05,
)  # fmt: skip
WRONG = Parameter(
    "Height of a step", "f_W", "How an example on this step moves the nearest wrong prototype. Below 0 it pushes.",
    limits=(-1000, 1000), slider=(-1, 1), step=0.05,
)  # fmt: skip


class Steps(Rule):
    """A drawn rule.

    Its rising `edges` cut the axis of d_J − d_W into steps, one more than there are edges. `right` holds f_J on each
    step, and `wrong` holds f_W. An example on an edge belongs to the step above it.
    """

    edges: Annotated[tuple[Annotated[float, EDGE], ...], counted(0, MOST_EDGES)] = ()
    right: Annotated[tuple[Annotated[float, RIGHT], ...], counted(1, MOST_EDGES + 1)]
    wrong: Annotated[tuple[Annotated[float, WRONG], ...], counted(1, MOST_EDGES + 1)]

    identifier = "steps"
    titles = ("Your own rule",)
    full_name = "steps that you draw"
    summary = (
        "You choose how strongly an example pulls or pushes the nearest right prototype (J) and the nearest wrong one "
        "(W), by how far it lies on either side of the decision boundary."
    )
    notation = "The edges $x_i$ cut the axis of $d_J - d_W$ into steps, each with the heights $a_i$ and $b_i$."
    formula = r"f_J = a_i, \quad f_W = b_i \qquad \text{where } x_{i-1} \le d_J - d_W < x_i"
    averaging = Averaging.STAIRS
    is_balanced = True
    is_own = True

    def _check(self) -> None:
        for index, (earlier, later) in enumerate(pairwise(self.edges), 1):
            if later <= earlier:
                raise ScenarioError(f"the edges must rise, but {later:g} follows {earlier:g}", f"edges.{index}")
        count = len(self.edges) + 1
        for key, heights in (("right", self.right), ("wrong", self.wrong)):
            if len(heights) != count:
                problem = f"must have one height more than there are edges, which makes {count}, not {len(heights)}"
                raise invalid(problem, key)
        if not any(self.right + self.wrong):
            raise ScenarioError("with every height at 0 the prototypes would never move; give one step a height")

    @classmethod
    def usual(cls) -> Self:
        """Return a rule with a margin: it learns from mistakes, and from examples that were only just right."""
        return cls.of([-2], [0, 1], [0, -1])

    @classmethod
    def of(cls, edges: Any, right: Any, wrong: Any) -> Self:
        """Return the rule with these edges and heights, each given as a list or an array."""
        return cls.read({"edges": edges, "right": right, "wrong": wrong})

    @cached_property
    def stairs(self) -> Floats:
        return np.array([(-math.inf, *self.edges), self.right, self.wrong])

    @property
    def strength(self) -> float:
        return max(map(abs, self.right + self.wrong))

    @property
    def can_learn_metric(self) -> bool:
        return all(pull == -push for pull, push in zip(self.right, self.wrong, strict=True))

    def modulate(self, d: Floats, right: Flags, parameter: float, f: Floats) -> None:  # type: ignore[override]
        step_strengths(d, right, self.stairs, f)

    def compiled(self, labels: Sequence[Any], classes: Sequence[Any]) -> Callable[..., None]:
        return nothing_more

    @staticmethod
    def regions(right: Sequence[bool]) -> Iterator[Region]:
        return mistake_regions(right)
