"""Generalised LVQ (Sato and Yamada 1995), with a Gaussian window."""

import math

from lvqdash.kernels import Flags, Floats, kernel
from lvqdash.rules.base import Averaging, LearningRule, mistake_regions, nearest_right_and_wrong


@kernel
def modulate(d: Floats, right: Flags, v_g: float, f: Floats) -> None:
    """f_J = −f_W = (2/v_G) φ((d_J − d_W)/v_G)."""
    J, W = nearest_right_and_wrong(d, right)
    f[J] = 2.0 / v_g * math.exp(-0.5 * ((d[J] - d[W]) / v_g) ** 2) / math.sqrt(2.0 * math.pi)
    f[W] = -f[J]


RULE = LearningRule(
    name="glvq",
    title="GLVQ",
    summary="Every example attracts the nearest right prototype (J) and repels the nearest wrong one (W), most "
    "strongly near the decision boundary. φ is the standard normal density and Φ its integral.",
    formula=r"f_J = -f_W = \frac{2}{v_G}\, \varphi\!\left(\frac{d_J - d_W}{v_G}\right)",
    cost=r"\Phi\!\left(\frac{d_J - d_W}{v_G}\right)",
    modulate=modulate,
    regions=mistake_regions,
    averaging=Averaging.BELL,
    parameter="v_g",
    window=1.0,
)
