"""A rule's window: its f for two prototypes, and where the examples fall, against the gap d_J − d_W."""

import math

import numpy as np
from scipy.integrate import cumulative_simpson

from lvqdash.kernels import Floats
from lvqdash.rules import Rule


def modulation(rule: Rule, parameter: float, gaps: Floats) -> Floats:
    """Return f with the shape [gap, (f_J, f_W)], for a prototype J with the example's label and one W without."""
    f, right = np.zeros((len(gaps), 2)), np.array([True, False])
    for row, d in zip(f, np.column_stack([gaps, np.zeros(len(gaps))]), strict=True):
        rule.modulate(d, right, parameter, row)
    return f


def example_cost(rule: Rule, parameter: float, gaps: Floats) -> Floats:
    """Return the cost ∫ f_J/2 at each gap, counted from the first, which must lie where the cost vanishes."""
    return cumulative_simpson(modulation(rule, parameter, gaps)[:, 0] / 2, x=gaps, initial=0)


def gap_densities(means: Floats, spreads: Floats) -> tuple[Floats, Floats]:
    """Return gaps that resolve each cluster's normal density, and the densities with the shape [gap, cluster]."""
    gaps = np.unique(means + np.outer(np.linspace(-4, 4, 120 // len(means) + 21), spreads))
    return gaps, np.exp(-0.5 * ((gaps[:, None] - means) / spreads) ** 2) / spreads / math.sqrt(2 * math.pi)
