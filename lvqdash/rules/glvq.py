"""Generalised LVQ (Sato and Yamada 1995), with a Gaussian window."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.costs import PairCost, Shape
from lvqdash.rules.regions import Averaging, Region, mistake_regions, nearest_right_and_wrong
from lvqdash.rules.rule import Rule
from lvqdash.schema.parameters import Parameter, Schedule


class GLVQ(Rule):
    """The soft rule that descends Φ((d_J − d_W)/v_G), a smooth count of the mistakes."""

    v_g: Annotated[float | Schedule, Parameter(
        "Softness", "v_G", "The width of GLVQ's Gaussian window around the decision boundary.",
        limits=(1e-3, 1e6), slider=(0.1, 100), default=5, schedule=True,
    )]  # fmt: skip
    normalised: bool | None = Field(
        default=None, description="True gives Sato and Yamada's form, which divides by d_J + d_W."
    )

    identifier = "glvq"
    titles = ("GLVQ",)
    full_name = "generalised LVQ"
    summary = (
        "Every example attracts the nearest right prototype (J) and repels the nearest wrong one (W), most "
        "strongly near the decision boundary."
    )
    notation = r"$\varphi$ is the standard normal density and $\Phi$ its integral."
    formula = r"f_J = -f_W = \frac{2}{v_G}\, \varphi\!\left(\frac{d_J - d_W}{v_G}\right)"
    cost_formula = r"\Phi\!\left(\frac{d_J - d_W}{v_G}\right)"
    averaging = Averaging.BELL
    is_balanced = True
    window = 1.0
    soft = True

    @staticmethod
    @kernel
    def modulate(d: Floats, right: Flags, v_g: float, f: Floats) -> None:
        """Set f_J = −f_W = (2/v_G) φ((d_J − d_W)/v_G), where φ is the standard normal density."""
        J, W = nearest_right_and_wrong(d, right)
        f[J] = 2.0 / v_g * math.exp(-0.5 * ((d[J] - d[W]) / v_g) ** 2) / math.sqrt(2.0 * math.pi)
        f[W] = -f[J]

    @staticmethod
    def regions(right: Sequence[bool]) -> Iterator[Region]:
        return mistake_regions(right)

    def pair_cost(self, v_g: float) -> PairCost | None:
        return None if self.normalised else PairCost(Shape.PROBIT, 4 / v_g)
