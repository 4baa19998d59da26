"""Robust soft LVQ (Seo and Obermayer 2003)."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.costs import PairCost, Shape
from lvqdash.rules.regions import Averaging, Region, mistake_regions, nearest_right_and_wrong
from lvqdash.rules.rule import Rule
from lvqdash.schema.parameters import Parameter, Schedule


class RSLVQ(Rule):
    """The soft rule that climbs the likelihood of the right label, under a Gaussian around each prototype."""

    v_soft: Annotated[float | Schedule, Parameter(
        "Softness", "v_soft", "The variance that RSLVQ assumes around each prototype. Near 0 it learns as LFM does.",
        limits=(1e-3, 1e6), slider=(0.05, 50), default=1, schedule=True,
    )]  # fmt: skip

    identifier = "rslvq"
    titles = ("RSLVQ",)
    full_name = "robust soft LVQ"
    summary = (
        "The prototypes are read as a Gaussian mixture, and climb the likelihood of the right label. Doubtful "
        "and misclassified examples move them most."
    )
    notation = (
        "$P(S)$ is the share of prototype S in the example among all prototypes, and $P_y(S)$ its share among the "
        "right ones."
    )
    formula = r"f_S = \frac{P_y(S) - P(S)}{v_\mathrm{soft}}, \qquad P(S) \propto e^{-d_S / 2 v_\mathrm{soft}}"
    cost_formula = r"-\ln \sum_{S \text{ right}} P(S)"
    averaging = Averaging.SOFTMAX
    is_balanced = True
    window = 2.0
    soft = True

    @staticmethod
    @kernel
    def modulate(d: Floats, right: Flags, v_soft: float, f: Floats) -> None:
        """Set f_S = (P_y(S) − P(S))/v_soft.

        P is the softmax of −d/(2 v_soft) over all prototypes, and P_y that over the right ones.
        """
        J, W = nearest_right_and_wrong(d, right)
        # Each side is measured from its own nearest prototype, so that neither sum can underflow.
        right_sum = wrong_sum = 0.0
        for S in range(len(d)):
            f[S] = math.exp((d[J if right[S] else W] - d[S]) / (2.0 * v_soft))
            if right[S]:
                right_sum += f[S]
            else:
                wrong_sum += f[S]
        wrong_share = 1.0 / (1.0 + right_sum / wrong_sum * math.exp((d[W] - d[J]) / (2.0 * v_soft)))
        for S in range(len(d)):
            f[S] *= wrong_share / v_soft / (right_sum if right[S] else -wrong_sum)

    @staticmethod
    def regions(right: Sequence[bool]) -> Iterator[Region]:
        return mistake_regions(right)

    def pair_cost(self, v_soft: float) -> PairCost:
        return PairCost(Shape.LOGISTIC, 2 / v_soft)
