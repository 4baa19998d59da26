"""The self-organising map (Kohonen 1982)."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from lvqdash.kernels import Floats
from lvqdash.rules.ng import LAMBDA
from lvqdash.rules.regions import nothing_more
from lvqdash.rules.rule import Rule
from lvqdash.schema.errors import invalid
from lvqdash.schema.parameters import Schedule
from lvqdash.schema.values import whole


class SelfOrganisingMap(Rule):
    """The unsupervised rule whose prototypes sit on a grid, on which the winner takes its neighbours along."""

    lam: Annotated[float | Schedule, LAMBDA] = Field(alias="lambda")
    rows: Annotated[int, whole(1, 64)] = Field(
        default=1, description="The number of rows of the grid, which the prototypes fill in turn. One row is a chain."
    )

    identifier = "som"
    titles = ("SOM",)
    full_name = "self-organising map"
    summary = (
        "The prototypes are tied into a chain or a grid. The nearest moves towards the example, and takes its "
        "neighbours on the grid along, so that the grid spreads out over the data. Labels play no part."
    )
    formula = r"f_S = e^{-g_S^2 / 2\lambda^2}"
    notation = "The distance on the grid from prototype $S$ to the winner is $g_S$."
    supervised = False
    has_theory = False
    is_map = True

    def grid(self, K: int) -> Floats:
        """Return the squared distances, or raise `ScenarioError` if K prototypes do not fill the rows."""
        if K % self.rows:
            lower = K - K % self.rows
            fitting = " or ".join(str(count) for count in (lower, lower + self.rows) if 0 < count <= 64)
            problem = (
                f"is {self.rows}, but K = {K} prototypes do not fill so many rows; take K = {fitting}, or other rows"
            )
            raise invalid(problem, "rule.rows")
        places = np.column_stack(np.divmod(np.arange(K), K // self.rows))
        return np.sum((places[:, None] - places) ** 2, axis=2).astype(float)

    def compiled(self, labels: Sequence[Any], classes: Sequence[Any]) -> Callable[..., None]:
        return nothing_more
