"""The best linear decision between two classes: the hyperplane of least error, with its normal in span(B)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr

from lvqdash.kernels import Flags, Floats
from lvqdash.theory.mixture import Mixture

_FULL_SEARCHES = 7


class Hyperplane(NamedTuple):
    """Answers with the first class where normal·ξ > threshold.

    The threshold is infinite where one answer for all is best, and the normal is 0 where no direction stands out.
    """

    error: float
    normal: Floats
    threshold: float


class _Problem:
    """ε(n, b) = Σ_σ p_σ Φ(−y_σ (n·ℓ_σ B_σ − b)/√v_σ) for a unit vector n, with y = +1 in the first class, else −1."""

    def __init__(self, mixture: Mixture, first_class: Flags, p: Floats) -> None:
        self.centres, self.first_class, self.p = mixture.centres, first_class, p
        self.sharpness = np.where(first_class, 1.0, -1.0) / np.sqrt(mixture.v)

    def plane(self, normal: Floats, threshold: float) -> Hyperplane:
        return Hyperplane(float(self.p @ ndtr(self.sharpness * (threshold - self.centres @ normal))), normal, threshold)

    def one_answer(self, normal: Floats) -> list[Hyperplane]:
        return [self.plane(normal, -math.inf), self.plane(normal, math.inf)]

    def between_two_clusters(self) -> Hyperplane:
        """The normal joins the centres, and the threshold is a point where the weighted densities are equal."""
        gap = np.sign(self.sharpness) @ self.centres
        if not np.any(np.abs(gap) > 1e-12):
            return _best(self.one_answer(0 * gap))
        normal = gap / math.sqrt(gap @ gap)
        planes = self.one_answer(normal)
        (x, y), (s, t), (p, q) = (self.centres @ normal).tolist(), (self.sharpness**2).tolist(), self.p.tolist()
        if min(p, q) > 0:
            a, b = s - t, t * y - s * x
            c = s * x * x - t * y * y - math.log(s / t) - 2 * (math.log(p) - math.log(q))
            if b * b > a * c:
                pivot = -b - math.copysign(math.sqrt(b * b - a * c), b)
                planes += [self.plane(normal, root) for root in ([c / pivot, pivot / a] if a else [c / pivot])]
        return _best(planes)

    def starts(self) -> list[Hyperplane]:
        """The most promising cuts across the lines that join the classes' means, or two clusters of unlike class."""
        first, second = self.centres[self.first_class], self.centres[~self.first_class]
        gaps = [first.mean(axis=0) - second.mean(axis=0), *(a - b for a in first for b in second)]
        gaps += [sign * (centre - self.p @ self.centres) for centre in self.centres for sign in (1, -1)]
        cuts = []
        for normal in (gap / np.linalg.norm(gap) for gap in gaps if np.linalg.norm(gap) > 1e-12):
            along = self.centres @ normal
            thresholds = (along[:, None] + np.outer(1 / np.abs(self.sharpness), [-2, -1, 0, 1, 2])).ravel()
            errors = ndtr(self.sharpness * (thresholds[:, None] - along)) @ self.p
            cuts.append(Hyperplane(float(errors.min()), normal, float(thresholds[errors.argmin()])))
        return sorted(cuts, key=lambda cut: cut.error)[:8]

    def descend(self, start: Hyperplane) -> Hyperplane:
        def error_and_gradient(x: Floats) -> tuple[float, Floats]:
            length = math.sqrt(x[:-1] @ x[:-1])
            normal = x[:-1] / length
            z = self.sharpness * (x[-1] - self.centres @ normal)
            pull = self.p * self.sharpness * np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
            turn = -pull @ self.centres
            return self.p @ ndtr(z), np.append((turn - normal * (turn @ normal)) / length, pull.sum())

        x = minimize(
            error_and_gradient, np.append(start.normal, start.threshold), jac=True, method="L-BFGS-B",
            options={"ftol": 1e-15, "gtol": 1e-9, "maxfun": 200},
        ).x  # fmt: skip
        return self.plane(x[:-1] / np.linalg.norm(x[:-1]), float(x[-1]))

    def search(self, starts: Sequence[Hyperplane]) -> Hyperplane:
        planes = [self.descend(start) for start in starts]
        trivial = _best(self.one_answer(np.zeros(self.centres.shape[1])))
        return _best([trivial, *(plane for plane in planes if plane.error < trivial.error - 1e-12)])


def _best(planes: Sequence[Hyperplane]) -> Hyperplane:
    return min(planes, key=lambda plane: plane.error)


def best_linear(mixture: Mixture, first_class: Flags, priors: Floats) -> list[Hyperplane]:
    """The best linear decision for each row of `priors`."""
    if np.all(priors == priors[:1]):
        distinct, index = priors[:1], np.zeros(len(priors), dtype=np.int64)
    else:
        distinct, index = np.unique(priors, axis=0, return_inverse=True)
    problems = [_Problem(mixture, first_class, p) for p in distinct]
    if len(first_class) == 2:
        planes = [problem.between_two_clusters() for problem in problems]
        return [planes[i] for i in index]
    # Under a schedule, a few full searches supply the starts for all the moments between them.
    stride = len(problems) // _FULL_SEARCHES + 1
    found = {i: problems[i].search(problems[i].starts()) for i in {*range(0, len(problems), stride), *index[-1:]}}
    finite = [plane for plane in found.values() if math.isfinite(plane.threshold)]
    for i, problem in enumerate(problems):
        if i not in found:
            here = [problem.plane(plane.normal, plane.threshold) for plane in finite]
            found[i] = problem.search([_best(here)] if here else [])
    return [found[i] for i in index]
