"""The best linear decision between two classes: the hyperplane of least error, with its normal in span(B).

ε(n, b) = Σ_σ p_σ Φ(z_σ), with z_σ = y_σ (b − n·ℓ_σ B_σ)/√v_σ for a unit vector n; y is +1 in the first class, else −1.
Many planes are held as the rows (n, b) of an array, and descend together: one call of a SciPy minimiser costs as much
as dozens of these.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from lvqdash.kernels import Flags, Floats
from lvqdash.theory.mixture import Mixture

_MOST_STEPS, _TRIED = 40, 3
_NO_GAIN = 1e-12


class Hyperplane(NamedTuple):
    """Answers with the first class where normal·ξ > threshold.

    The threshold is infinite where one answer for all is best, and the normal is 0 where no direction stands out.
    """

    error: float
    normal: Floats
    threshold: float


class LinearProblem:
    def __init__(self, mixture: Mixture, first_class: Flags) -> None:
        self.centres, self.first_class = mixture.centres, first_class
        self.sharpness = np.where(first_class, 1.0, -1.0) / np.sqrt(mixture.v)

    def _z(self, planes: Floats) -> Floats:
        return self.sharpness * (planes[:, -1:] - planes[:, :-1] @ self.centres.T)

    def _best_of(self, p: Floats, planes: Floats) -> Hyperplane:
        errors = ndtr(self._z(planes)) @ p
        best = planes[errors.argmin()]
        return Hyperplane(float(errors.min()), best[:-1], float(best[-1]))

    def between_two_clusters(self, p: Floats) -> Hyperplane:
        """The normal joins the centres, and the threshold is a point where the weighted densities are equal."""
        gap, thresholds = np.sign(self.sharpness) @ self.centres, [-math.inf, math.inf]
        if (length := math.sqrt(gap @ gap)) <= 1e-12:
            return self._best_of(p, np.array([[*0 * gap, b] for b in thresholds]))
        normal = gap / length
        (x, y), (s, t) = (self.centres @ normal).tolist(), (self.sharpness**2).tolist()
        if p.min() > 0:
            a, b = s - t, t * y - s * x
            c = s * x * x - t * y * y - math.log(s / t) - 2 * (math.log(p[0]) - math.log(p[1]))
            if b * b > a * c:
                pivot = -b - math.copysign(math.sqrt(b * b - a * c), b)
                thresholds += [c / pivot, pivot / a] if a else [c / pivot]
        return self._best_of(p, np.array([[*normal, b] for b in thresholds]))

    def _to_lines(self) -> Iterator[Floats]:
        """Between each centre and the two nearest lines that join two of the other class: planes that graze both."""
        for centre, is_first in zip(self.centres, self.first_class, strict=True):
            others = self.centres[self.first_class != is_first] - centre
            ends, ways = (others[index] for index in np.triu_indices(len(others), 1))
            ways = ways - ends
            gaps = ends - ways * (np.sum(ends * ways, axis=1) / (np.sum(ways**2, axis=1) + 1e-300))[:, None]
            yield from gaps[np.argsort(np.sum(gaps**2, axis=1))[:2]] * (-1 if is_first else 1)

    def _directions(self, p: Floats) -> Floats:
        """Between two unlike clusters, along each centre, and between the classes' means under several weightings."""
        first, second = self.centres[self.first_class], self.centres[~self.first_class]
        # All clusters, all but one, and one far above the others; by their priors, and alike.
        chosen = np.vstack([np.ones(len(p)), 1 - np.eye(len(p)), 1 + 1e6 * np.eye(len(p))])
        weights = np.vstack([chosen * p, chosen]) + 1e-300
        totals = np.where(self.first_class, weights @ self.first_class[:, None], -weights @ ~self.first_class[:, None])
        gaps = np.vstack([*(first[:, None] - second), self.centres, -self.centres, weights / totals @ self.centres])
        gaps = np.vstack([gaps, *self._to_lines()])
        lengths = np.linalg.norm(gaps, axis=1, keepdims=True)
        kept = lengths[:, 0] > 1e-12
        return np.unique(np.round(gaps[kept] / lengths[kept], 14), axis=0)

    def _starts(self, p: Floats) -> Floats:
        """Along each direction the best cut of all, and the best that is not far out in the tails.

        A cut that only just beats one answer for all starts out worse than that answer, so none is judged here.
        """
        normals, widths = self._directions(p), 1 / np.abs(self.sharpness)
        along, offsets, starts = normals @ self.centres.T, np.array([[-2.0, 2.0, -3.5, 3.5], [0, -1, 1, 0.5]]), []
        for offset in offsets:
            cuts = (along[:, :, None] + np.outer(widths, offset)).reshape(len(along), len(p) * len(offset))
            errors = ndtr(self.sharpness * (cuts[:, :, None] - along[:, None])) @ p
            starts.append(np.column_stack([normals, cuts[np.arange(len(cuts)), errors.argmin(axis=1)]]))
        return np.vstack(starts)

    def _step(self, priors: Floats, planes: Floats, damping: Floats) -> Floats:
        """Levenberg and Marquardt's step on the sphere, with each cluster weighted by its density on the plane."""
        normals, z = planes[:, :-1], self._z(planes)
        weights = priors * np.exp(-0.5 * np.minimum(z * z, 1000))
        weights /= weights.sum(axis=1, keepdims=True)
        along = normals @ self.centres.T
        across = self.centres - along[:, :, None] * normals[:, None]
        slopes = self.sharpness[:, None] * np.concatenate([-across, np.ones((*z.shape, 1))], axis=2)
        curvature = -(slopes * (weights * z)[:, :, None]).transpose(0, 2, 1) @ slopes
        squares = (weights[:, None] @ slopes**2)[:, 0]
        turning = damping * (squares[:, :-1].sum(axis=1) + 1e-9) + (weights * along) @ self.sharpness
        diagonal = np.arange(planes.shape[1])
        curvature[:, diagonal[:-1], diagonal[:-1]] += turning[:, None]
        curvature[:, -1, -1] += damping * squares[:, -1]
        # Where a matrix is singular, a long step that is then refused is as good as any.
        curvature[np.linalg.slogdet(curvature)[0] == 0] = 1e-9 * np.eye(planes.shape[1])
        moved = planes - np.linalg.solve(curvature, (weights[:, None] @ slopes).transpose(0, 2, 1))[:, :, 0]
        moved[:, :-1] /= np.linalg.norm(moved[:, :-1], axis=1, keepdims=True)
        return moved

    def _descended(self, priors: Floats, starts: Floats) -> Floats:
        """`priors` has a row for each start."""
        planes, damping, moving = starts.copy(), np.full(len(starts), 0.5), np.arange(len(starts))
        errors = np.sum(priors * ndtr(self._z(planes)), axis=1)
        for _ in range(_MOST_STEPS):
            if not len(moving):
                break
            trials = self._step(priors[moving], planes[moving], damping[moving])
            gains = errors[moving] - np.sum(priors[moving] * ndtr(self._z(trials)), axis=1)
            better = gains > 0
            planes[moving[better]] = trials[better]
            errors[moving[better]] -= gains[better]
            damping[moving] *= np.where(better, 0.25, 6.0)
            moving = moving[np.abs(gains) > 1e-14 * errors[moving]]
        return planes

    def local_minima(self, p: Floats) -> Floats:
        """Those that a search from many starts finds, even if one answer for all is better."""
        starts = self._starts(p)
        planes = self._descended(np.tile(p, (len(starts), 1)), starts)
        errors = ndtr(self._z(planes)) @ p
        cuts_something = np.abs(errors[:, None] - [p @ self.first_class, p @ ~self.first_class]).min(axis=1) > _NO_GAIN
        return planes[cuts_something][np.unique(errors[cuts_something].round(11), return_index=True)[1]]

    def _or_one_answer(self, p: Floats, planes: Floats) -> Hyperplane:
        trivial = self._best_of(p, np.array([[*0 * self.centres[0], b] for b in (-math.inf, math.inf)]))
        best = self._best_of(p, planes) if len(planes) else trivial
        return best if best.error < trivial.error - _NO_GAIN else trivial

    def best(self, p: Floats) -> Hyperplane:
        return self.between_two_clusters(p) if len(p) == 2 else self._or_one_answer(p, self.local_minima(p))

    def best_near(self, priors: Floats, known: Floats) -> list[Hyperplane]:
        """For each row of `priors`, from the best few of the local minima that are `known` at other priors."""
        chosen = np.argsort(priors @ ndtr(self._z(known)).T, axis=1)[:, :_TRIED]
        planes = self._descended(np.repeat(priors, chosen.shape[1], axis=0), known[chosen.ravel()])
        return list(map(self._or_one_answer, priors, planes.reshape(*chosen.shape, known.shape[1])))
