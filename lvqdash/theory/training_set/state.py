"""A solution of the equations, and what it says about the prototypes. The package's docstring has the symbols."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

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
"""The size below which ρ and b count as 0, in units of the length of u."""


class Phase(StrEnum):
    """The kind of state that VQ or Neural Gas reaches on a stored set.

    Attributes:
        UNSPECIALISED: The prototypes' axis wanders freely.
        GLASS: The axis is frozen along noise, so clusters are found that are not there.
        SPECIALISED: The axis has found the real clusters.
        LOPSIDED: One prototype takes nearly all examples.
        RUNAWAY: No state holds both prototypes.
    """

    UNSPECIALISED = "unspecialised"
    GLASS = "glass"
    SPECIALISED = "specialised"
    LOPSIDED = "lopsided"
    RUNAWAY = "runaway"

    def __repr__(self) -> str:
        return repr(self.value)


def is_unsupervised(setting: SetProblem) -> bool:
    """Return whether the cost is that of VQ or Neural Gas, whose two prototypes may be exchanged."""
    return setting.shape == Shape.WEDGE


def losers_weight(setting: SetProblem) -> float:
    """Return the weight that holds a prototype which never wins: its share g of each example, plus κ."""
    return (1 - setting.sharpness) / 2 + setting.kappa


def can_run_away(setting: SetProblem) -> bool:
    """Return whether heat can drive one prototype away from the data.

    If the `losers_weight` is below 1e-6, heat takes a prototype a thousand times further than the others.
    """
    return is_unsupervised(setting) and setting.beta < math.inf and losers_weight(setting) < 1e-6


def axis_match(centres: Floats, along: Floats, square: Floats | float) -> Floats:
    """Return |cos| of the angle between a vector and the line through the first two centres.

    The vector is given by its part `along` span(B), with the shape [..., dimension], and by its whole `square`.
    """
    gap = centres[0] - centres[1]
    return np.minimum(np.abs(along @ gap) / np.sqrt(square * (gap @ gap) + 1e-300), 1.0)


def on_new_data(setting: SetProblem, positions: Floats, Q: Floats) -> tuple[float, float]:
    """Return the mean cost and the error of any two prototypes on new examples.

    `positions` holds their parts in span(B), with the shape [prototype, dimension].
    """
    U = max((Q[0, 0] - 2 * Q[0, 1] + Q[1, 1]) / 4, 1e-200)
    b = (Q[0, 0] - Q[1, 1]) / 4
    cost, error = _on_new_margins(setting, setting.centres @ (positions[0] - positions[1]) / 2 - b, U)
    if is_unsupervised(setting):
        cost += float((Q[0, 0] + Q[1, 1]) / 4 - setting.p @ setting.centres @ (positions[0] + positions[1]) / 2)
    return cost, error


def _on_new_margins(setting: SetProblem, means: Floats, U: float) -> tuple[float, float]:
    """Return ⟨V⟩ and the error on new examples, given U and the mean margin in each cluster.

    A new example is one to which the prototypes do not give way, so χ = 0.
    """
    cold = setting._replace(beta=math.inf)
    out = np.empty(averages.COUNT)
    cost = error = 0.0
    for sigma, (p, mean) in enumerate(zip(setting.p.tolist(), means.tolist(), strict=True)):
        cluster_averages(out, cold, sigma, mean, U, 0.0, 0.0)
        cost += p * out[averages.COST]
        error += p * cdf(-setting.signs[sigma] * mean / math.sqrt(setting.v[sigma] * U))
    return float(cost), float(error)


@dataclass(eq=False)
class Solution:
    """A solution of the saddle-point equations at one size of the training set. A stable one is called a state.

    Attributes:
        setting: The clusters and the cost.
        alpha: The size P/N of the training set.
        z: The unknowns, at the places that `equations` names.
        found: The values that `solve` has computed with them.
        f: The free energy.
        is_stable: It is true if f has just the two negative curvatures that it should have.
        is_exact: It is true if replica symmetry holds. Otherwise the solution is an approximation.
        asymmetry: (b, ρ) as pure numbers. Exchanging the prototypes changes their sign.
        is_symmetric: It is true if the asymmetry vanishes.
    """

    setting: SetProblem
    alpha: float
    z: Floats
    found: Floats

    def __post_init__(self) -> None:
        z = self.z.tolist()
        self.f = float(self.found[F])
        self.b = z[B]
        self.q = math.exp(z[Y]) + sum(each * each for each in z[RHO:])
        self.U = self.q + math.exp(z[CHI]) / self.setting.beta
        self.is_stable = bool(self.found[NEGATIVE] == 2)
        self.is_exact = bool(self.found[REPLICON] < 1)
        self.asymmetry = np.array([z[B] / math.sqrt(self.setting.v[0]), *z[RHO:]]) / math.sqrt(self.U)
        self.is_symmetric = bool(self.asymmetry @ self.asymmetry < _NOTHING**2)

    def is_same(self, other: "Solution") -> bool:
        """Return whether two solutions agree, up to an exchange of the prototypes."""
        return math.isclose(self.U, other.U, rel_tol=1e-4) and all(
            math.isclose(abs(mine), abs(theirs), rel_tol=1e-3, abs_tol=1e-4)
            for mine, theirs in zip(self.asymmetry.tolist(), other.asymmetry.tolist(), strict=True)
        )

    @cached_property
    def margins(self) -> Floats:
        """Return the mean margin x of new examples in each cluster."""
        return self.setting.centres @ self.z[RHO:] - self.b

    @cached_property
    def match(self) -> float:
        """Return |cos| of the angle between the prototypes' axis u and the line of the centres."""
        return float(axis_match(self.setting.centres, self.z[RHO:], self.U))

    @cached_property
    def phase(self) -> Phase:
        """Return the kind of this state. That of a supervised cost always counts as specialised.

        Unequal variances or weight decay tilt a lopsided u a little. It stays lopsided while one prototype takes nine
        in ten of the examples of each cluster.
        """
        if not is_unsupervised(self.setting):
            return Phase.SPECIALISED
        if self.is_symmetric:
            return Phase.GLASS if self.q else Phase.UNSPECIALISED
        shares = list(map(cdf, (self.margins / np.sqrt(self.setting.v * self.U)).tolist()))
        one_takes_all = min(shares) > 0.9 or max(shares) < 0.1
        return Phase.LOPSIDED if self.match < _NOTHING or one_takes_all else Phase.SPECIALISED

    def measured(self, directions: Floats) -> dict[str, Any]:
        """Return R, Q and the scores, under the names that `TrainingSetResult` explains.

        `directions` is `Mixture.B`. Without supervision, the first prototype is the one nearer to the first centre.
        """
        setting, alpha, U, rho = self.setting, self.alpha, self.U, self.z[RHO:]
        d, s = float(self.z[D]), float(self.found[FIELD])
        a = float(is_unsupervised(setting))
        c = a + 2 * setting.kappa
        mean = setting.p @ setting.centres
        X = float(mean @ mean + setting.p @ setting.v / alpha)  # the squared mean of the stored examples
        m = (a * mean + d * rho) / c
        m_squared = (a * X + 2 * a * d * s + d * d * U) / c**2 + 1 / (alpha * setting.beta * c)
        cost, error = _on_new_margins(setting, self.margins, U)
        b = self.b
        if a and self.margins[0] < 0:
            rho, b = -rho, -b
        return {
            "R": np.array([m + rho, m - rho]) @ directions.T,
            "Q": np.array([[m_squared + U + 2 * b, m_squared - U], [m_squared - U, m_squared + U - 2 * b]]),
            "e_train": a * ((m_squared + U) / 2 - (X + d * s) / c) + self.found[MEAN_COST],
            "e_test": a * ((m_squared + U) / 2 - m @ mean) + cost,
            "frozen": self.q / U,
            "error": error,
            "train_error": self.found[MISTAKES],
            "match": self.match,
        }
