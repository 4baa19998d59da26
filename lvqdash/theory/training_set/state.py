"""A solution of the equations, and what it says about the prototypes."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.rules.costs import Shape
from lvqdash.theory.averages.gaussian import cdf
from lvqdash.theory.training_set import averages
from lvqdash.theory.training_set.equations import (
    CHI,
    FIELD,
    MEAN_COST,
    MISTAKES,
    NEGATIVE,
    REPLICON,
    RHO,
    B,
    D,
    F,
    SetProblem,
    Y,
    cluster_averages,
)

_NOTHING = 1e-5
"""Of ρ and b, against the length of u."""


class Phase(StrEnum):
    UNSPECIALISED = "unspecialised"
    GLASS = "glass"
    SPECIALISED = "specialised"
    LOPSIDED = "lopsided"
    RUNAWAY = "runaway"

    def __repr__(self) -> str:
        return repr(self.value)


def clusters_unlabelled(setting: SetProblem) -> bool:
    return setting.shape == Shape.WEDGE


def losers_weight(setting: SetProblem) -> float:
    """What holds a prototype that never wins."""
    return (1 - setting.sharpness) / 2 + setting.kappa


def can_run_away(setting: SetProblem) -> bool:
    """Under a weight of 1e-6, heat takes a prototype a thousand times further than the others."""
    return clusters_unlabelled(setting) and setting.beta < math.inf and losers_weight(setting) < 1e-6


def axis_match(centres: Floats, along: Floats, square: Floats | float) -> Floats:
    """|cos| of the angle between the line of two centres and a vector, given its part in span(B) and its square."""
    gap = centres[0] - centres[1]
    return np.minimum(np.abs(along @ gap) / np.sqrt(square * (gap @ gap) + 1e-300), 1.0)


def on_new_data(setting: SetProblem, R: Floats, Q: Floats) -> tuple[float, float]:
    """The mean cost and the error of any two prototypes, where R holds their positions in span(B)."""
    U, b = max((Q[0, 0] - 2 * Q[0, 1] + Q[1, 1]) / 4, 1e-200), (Q[0, 0] - Q[1, 1]) / 4
    cost, error = _of_margins(setting, setting.centres @ (R[0] - R[1]) / 2 - b, U)
    shared = (Q[0, 0] + Q[1, 1]) / 4 - setting.p @ setting.centres @ (R[0] + R[1]) / 2
    return cost + clusters_unlabelled(setting) * float(shared), error


def _of_margins(setting: SetProblem, means: Floats, U: float) -> tuple[float, float]:
    """A new example is one to which the prototypes do not give way: χ = 0."""
    cold, out, cost, error = setting._replace(beta=math.inf), np.empty(averages.COUNT), 0.0, 0.0
    for sigma, (p, mean) in enumerate(zip(setting.p.tolist(), means.tolist(), strict=True)):
        cluster_averages(out, cold, sigma, mean, U, 0.0, 0.0)
        cost += p * out[averages.COST]
        error += p * cdf(-setting.signs[sigma] * mean / math.sqrt(setting.v[sigma] * U))
    return float(cost), float(error)


@dataclass(eq=False)
class Solution:
    setting: SetProblem
    alpha: float
    z: Floats
    found: Floats

    def __post_init__(self) -> None:
        z = self.z.tolist()
        self.f, self.b, in_span = float(self.found[F]), z[B], sum(each * each for each in z[RHO:])
        self.q = math.exp(z[Y]) + in_span
        self.U = self.q + math.exp(z[CHI]) / self.setting.beta
        self.is_stable = bool(self.found[NEGATIVE] == 2)
        self.is_exact = bool(self.found[REPLICON] < 1)
        self.asymmetry = np.array([z[B] / math.sqrt(self.setting.v[0]), *z[RHO:]]) / math.sqrt(self.U)
        """(b, ρ) as pure numbers. Exchanging the prototypes changes their sign."""
        self.is_symmetric = bool(self.asymmetry @ self.asymmetry < _NOTHING**2)

    def is_same(self, other: "Solution") -> bool:
        """Up to an exchange of the prototypes."""
        return math.isclose(self.U, other.U, rel_tol=1e-4) and all(
            math.isclose(abs(mine), abs(theirs), rel_tol=1e-3, abs_tol=1e-4)
            for mine, theirs in zip(self.asymmetry.tolist(), other.asymmetry.tolist(), strict=True)
        )

    @cached_property
    def margins(self) -> Floats:
        """The mean of x in each cluster."""
        return self.setting.centres @ self.z[RHO:] - self.b

    @cached_property
    def match(self) -> float:
        return float(axis_match(self.setting.centres, self.z[RHO:], self.U))

    @cached_property
    def phase(self) -> Phase:
        """Unequal variances or weight decay tilt a lopsided u a little. It stays lopsided while one prototype takes
        nine in ten of the examples of each cluster."""
        if not clusters_unlabelled(self.setting):
            return Phase.SPECIALISED
        if self.is_symmetric:
            return Phase.GLASS if self.q else Phase.UNSPECIALISED
        shares = list(map(cdf, (self.margins / np.sqrt(self.setting.v * self.U)).tolist()))
        return Phase.LOPSIDED if self.match < _NOTHING or min(shares) > 0.9 or max(shares) < 0.1 else Phase.SPECIALISED

    def measured(self) -> tuple[Floats, Floats, dict[str, float]]:
        """The positions in span(B), Q and the scores. Unlabelled prototypes come with that nearer centre 1 first."""
        setting, alpha, U, rho = self.setting, self.alpha, self.U, self.z[RHO:]
        a, mean = float(clusters_unlabelled(setting)), setting.p @ setting.centres
        c, d, s = a + 2 * setting.kappa, float(self.z[D]), float(self.found[FIELD])
        X = float(mean @ mean + setting.p @ setting.v / alpha)
        middle = (a * X + 2 * a * d * s + d * d * U) / c**2 + 1 / (alpha * setting.beta * c)
        centre, side = (a * mean + d * rho) / c, -1 if a and self.margins[0] < 0 else 1
        cost, error = _of_margins(setting, self.margins, U)
        b = side * self.b
        Q = np.array([[middle + U + 2 * b, middle - U], [middle - U, middle + U - 2 * b]])
        return np.array([centre + side * rho, centre - side * rho]), Q, {
            "e_train": a * ((middle + U) / 2 - (X + d * s) / c) + self.found[MEAN_COST],
            "e_test": a * ((middle + U) / 2 - centre @ mean) + cost,
            "frozen": self.q / U,
            "error": error,
            "train_error": self.found[MISTAKES],
        }  # fmt: skip
