"""The best linear decision between two classes: the hyperplane of least error, with its normal in the signal space.

ε(n, b) = Σ_σ p_σ Φ(z_σ), with z_σ = y_σ (b − n·ℓ_σ B_σ)/√(nᵀV_σn) for a unit vector n. V_σ is the cluster's covariance,
and y is +1 in the first class, else −1. The search scales each coordinate so that the clusters are as round as can be.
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

_MOST_STEPS = 40
_TRIED = 3
"""The number of known minima from which `best_near` descends."""
_MOST_WORK = 2_000_000
"""The limit on the number of starts, multiplied by the cube of their dimension."""
_FEWEST_STARTS = 4
_NO_GAIN = 1e-12
"""Errors that differ by less than this count as equal."""


class Hyperplane(NamedTuple):
    """A decision that answers with the first class where normal·ξ > threshold.

    Attributes:
        error: The share of new examples that it gets wrong.
        normal: A unit vector in the basis of `Mixture.B`, or 0 where no direction stands out.
        threshold: It is infinite where one answer for all examples is best.
    """

    error: float
    normal: Floats
    threshold: float


def has_closed_form(mixture: Mixture) -> bool:
    """Return whether the best plane needs no search. Its normal is then Fisher's direction."""
    return len(mixture.v) == 2 and mixture.has_one_shape


class LinearProblem:
    """The search for the best hyperplane among given clusters, under any priors.

    `first_class` says of each cluster whether it belongs to the first class. In the methods, the priors `p` have the
    shape [cluster], and `planes` has the shape [plane, dimension + 1], with the threshold in the last column. The
    planes and the `centres` are in the scaled coordinates, and a `Hyperplane` is in those of the mixture.
    """

    def __init__(self, mixture: Mixture, first_class: Flags) -> None:
        self.mixture, self.first_class = mixture, first_class
        stretch = mixture.stretch[mixture.group_of_dimension].T
        self.scale = np.sqrt(stretch.mean(axis=0))
        self.centres = mixture.centres / self.scale
        self.shapes = stretch / self.scale**2
        """What is left of each cluster's stretch, as [cluster, dimension]. It is 1 if all have one shape."""
        self.sharpness = np.where(first_class, 1.0, -1.0) / np.sqrt(mixture.v)

    def _sharpness_along(self, normals: Floats) -> Floats:
        """Return y over each cluster's standard deviation along each normal, with the shape [plane, cluster]."""
        if self.mixture.has_one_shape:
            return self.sharpness[None]
        return self.sharpness / np.sqrt(normals**2 @ self.shapes.T + 1e-300)

    def _z(self, planes: Floats) -> Floats:
        """Return z with the shape [plane, cluster]. Φ(z) is the share of the cluster that the plane gets wrong."""
        return self._sharpness_along(planes[:, :-1]) * (planes[:, -1:] - planes[:, :-1] @ self.centres.T)

    def _best_of(self, p: Floats, planes: Floats) -> Hyperplane:
        errors = ndtr(self._z(planes)) @ p
        best = planes[errors.argmin()]
        normal = best[:-1] / self.scale
        length = math.sqrt(normal @ normal) or 1.0
        return Hyperplane(float(errors.min()), normal / length, float(best[-1]) / length)

    def _one_answer(self, p: Floats) -> Hyperplane:
        """Return the plane at infinity that gives every example the likelier class."""
        return self._best_of(p, np.array([[*0 * self.centres[0], b] for b in (-math.inf, math.inf)]))

    def between_two_clusters(self, p: Floats) -> Hyperplane:
        """Return the best plane for two clusters of one shape, in closed form.

        Its normal joins the centres, and its threshold is a point where the weighted densities are equal.
        """
        gap = np.sign(self.sharpness) @ self.centres
        length = math.sqrt(gap @ gap)
        if length <= 1e-12:
            return self._one_answer(p)
        normal = gap / length
        thresholds = [-math.inf, math.inf]
        if p.min() > 0:
            # The centres lie at x and y, with the variances 1/s and 1/t. A threshold r solves a r² + 2b r + c = 0.
            x, y = (self.centres @ normal).tolist()
            s, t = (self.sharpness**2).tolist()
            a, b = s - t, t * y - s * x
            c = s * x * x - t * y * y - math.log(s / t) - 2 * (math.log(p[0]) - math.log(p[1]))
            if b * b > a * c:
                pivot = -b - math.copysign(math.sqrt(b * b - a * c), b)
                thresholds += [c / pivot, pivot / a] if a else [c / pivot]
        return self._best_of(p, np.array([[*normal, b] for b in thresholds]))

    def _to_lines(self) -> Iterator[Floats]:
        """Yield the perpendiculars from each centre to the two nearest lines through two centres of the other class.

        They are the normals of planes that graze both of those clusters, and point towards the first class.
        """
        for centre, is_first in zip(self.centres, self.first_class, strict=True):
            others = self.centres[self.first_class != is_first] - centre
            first, second = np.triu_indices(len(others), 1)
            ends, ways = others[first], others[second] - others[first]
            gaps = ends - ways * (np.sum(ends * ways, axis=1) / (np.sum(ways**2, axis=1) + 1e-300))[:, None]
            yield from gaps[np.argsort(np.sum(gaps**2, axis=1))[:2]] * (-1 if is_first else 1)

    def _directions(self, p: Floats) -> Floats:
        """Return the unit normals to start from, with the shape [direction, dimension].

        They lie between two clusters of unlike class, along each centre, between the classes' means under several
        weightings, and along `_to_lines`. Clusters of unlike shapes add each one's own Fisher direction, and the axes.
        """
        first, second = self.centres[self.first_class], self.centres[~self.first_class]
        # A mean takes all clusters, all but one, or one far above the others. They count by their priors, or alike.
        chosen = np.vstack([np.ones(len(p)), 1 - np.eye(len(p)), 1 + 1e6 * np.eye(len(p))])
        weights = np.vstack([chosen * p, chosen]) + 1e-300
        totals = np.where(self.first_class, weights @ self.first_class[:, None], -weights @ ~self.first_class[:, None])
        between_means = weights / totals @ self.centres
        gaps = np.vstack([*(first[:, None] - second), self.centres, -self.centres, between_means, *self._to_lines()])
        if not self.mixture.has_one_shape:
            axes = np.eye(gaps.shape[1])
            gaps = np.vstack([gaps, between_means[0] / self.shapes, axes, -axes])
        lengths = np.linalg.norm(gaps, axis=1, keepdims=True)
        kept = lengths[:, 0] > 1e-12
        return np.unique(np.round(gaps[kept] / lengths[kept], 14), axis=0)

    def _starts(self, p: Floats) -> Floats:
        """Return two planes for each direction: the best cut in the tails of a cluster, and the best near a centre.

        A cut that only just beats one answer for all starts out worse than that answer, so only a space of many
        dimensions keeps just the best of them.
        """
        normals = self._directions(p)
        along = normals @ self.centres.T
        sharpness = self._sharpness_along(normals)
        widths = 1 / np.abs(sharpness[:, :, None])
        starts = []
        for offsets in ([-2, 2, -3.5, 3.5], [0, -1, 1, 0.5]):  # in standard deviations from each centre
            cuts = (along[:, :, None] + widths * offsets).reshape(len(along), len(p) * len(offsets))
            errors = ndtr(sharpness[:, None] * (cuts[:, :, None] - along[:, None])) @ p
            starts.append(np.column_stack([normals, cuts[np.arange(len(cuts)), errors.argmin(axis=1)]]))
        planes, most = np.vstack(starts), max(_MOST_WORK // normals.shape[1] ** 3, _FEWEST_STARTS)
        return planes if len(planes) <= most else planes[np.argsort(ndtr(self._z(planes)) @ p)[:most]]

    def _of_shapes(self, normals: Floats, z: Floats, weights: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        """Return what is added to the slopes of z, and to its weighted curvature, as the clusters' widths turn with n.

        With the shape s of a cluster and q = Σ s n², ln √q has the gradient u = s n/q − n on the sphere. The slopes
        gain −z u, and the curvature gains −z (diag(s)/q − I) + 3z u uᵀ − u slopesᵀ − slopes uᵀ.
        """
        relative = self.shapes / (normals**2 @ self.shapes.T)[:, :, None] - 1
        u = np.pad(relative * normals[:, None], [(0, 0), (0, 0), (0, 1)])
        across = np.eye(normals.shape[1]) - normals[:, :, None] * normals[:, None]
        half = (u * weights[:, :, None]).transpose(0, 2, 1) @ (1.5 * z[:, :, None] * u - slopes)
        curvature = half + half.transpose(0, 2, 1)
        curvature[:, :-1, :-1] -= (across * ((weights * z)[:, None] @ relative)) @ across
        return -z[:, :, None] * u, curvature

    def _step(self, priors: Floats, planes: Floats, damping: Floats) -> Floats:
        """Return the planes after one step of Levenberg and Marquardt, whose `damping` has the shape [plane].

        The normals stay on the unit sphere, and each cluster is weighted by its density on the plane.
        """
        normals, z = planes[:, :-1], self._z(planes)
        weights = priors * np.exp(-0.5 * np.minimum(z * z, 1000))
        weights /= weights.sum(axis=1, keepdims=True)
        along = normals @ self.centres.T
        across = self.centres - along[:, :, None] * normals[:, None]
        sharpness = self._sharpness_along(normals)
        slopes = sharpness[:, :, None] * np.concatenate([-across, np.ones((*z.shape, 1))], axis=2)
        bending: Floats | float = 0.0
        if not self.mixture.has_one_shape:
            widening, bending = self._of_shapes(normals, z, weights, slopes)
            slopes += widening
        curvature = bending - (slopes * (weights * z)[:, :, None]).transpose(0, 2, 1) @ slopes
        squares = (weights[:, None] @ slopes**2)[:, 0]
        turning = damping * (squares[:, :-1].sum(axis=1) + 1e-9) + np.sum(weights * along * sharpness, axis=1)
        diagonal = np.arange(planes.shape[1])
        curvature[:, diagonal[:-1], diagonal[:-1]] += turning[:, None]
        curvature[:, -1, -1] += damping * squares[:, -1]
        # Where a matrix is singular, a long step that is then refused is as good as any.
        curvature[np.linalg.slogdet(curvature)[0] == 0] = 1e-9 * np.eye(planes.shape[1])
        moved = planes - np.linalg.solve(curvature, (weights[:, None] @ slopes).transpose(0, 2, 1))[:, :, 0]
        moved[:, :-1] /= np.linalg.norm(moved[:, :-1], axis=1, keepdims=True)
        return moved

    def _descended(self, priors: Floats, starts: Floats) -> Floats:
        """Return the local minimum that each start descends to, under its own row of `priors` [plane, cluster]."""
        planes = starts.copy()
        damping = np.full(len(starts), 0.5)
        moving = np.arange(len(starts))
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
        """Return the planes at the distinct minima that many starts lead to, even if one answer for all is better."""
        starts = self._starts(p)
        planes = self._descended(np.tile(p, (len(starts), 1)), starts)
        errors = ndtr(self._z(planes)) @ p
        cuts_something = np.abs(errors[:, None] - [p @ self.first_class, p @ ~self.first_class]).min(axis=1) > _NO_GAIN
        _, distinct = np.unique(errors[cuts_something].round(11), return_index=True)
        return planes[cuts_something][distinct]

    def _or_one_answer(self, p: Floats, planes: Floats) -> Hyperplane:
        """Return the best of these planes, unless one answer for all is as good."""
        trivial = self._one_answer(p)
        best = self._best_of(p, planes) if len(planes) else trivial
        return best if best.error < trivial.error - _NO_GAIN else trivial

    def best(self, p: Floats) -> Hyperplane:
        """Return the plane of least error under these priors."""
        if has_closed_form(self.mixture):
            return self.between_two_clusters(p)
        return self._or_one_answer(p, self.local_minima(p))

    def best_near(self, priors: Floats, known: Floats) -> list[Hyperplane]:
        """Return the best plane for each row of `priors`, which has the shape [row, cluster].

        It descends only from the best few of the `known` planes, which are the `local_minima` at similar priors.
        """
        chosen = np.argsort(priors @ ndtr(self._z(known)).T, axis=1)[:, :_TRIED]
        planes = self._descended(np.repeat(priors, chosen.shape[1], axis=0), known[chosen.ravel()])
        return list(map(self._or_one_answer, priors, planes.reshape(*chosen.shape, known.shape[1])))
