"""The plane in which clusters with groups of features are best seen.

The *gap* is the line between two centres, or from the origin to the centre of a lone cluster. Each group has one
*direction*, which is that of its part of the gap. A group that holds no signal at all has no such part. All directions
in it are alike to the clusters, so it takes the one in which the first two prototypes differ, and turns with them.

The plane passes through both centres. For two groups it is spanned by their two directions. For more it is spanned by
the gap and by Fisher's direction, which is the same plane if there are two.
"""

from collections.abc import Sequence

import numpy as np

from lvqdash.figures.online.plane import Sight
from lvqdash.figures.plane import covariances
from lvqdash.kernels import Floats
from lvqdash.theory.mixture import Mixture
from lvqdash.theory.plane import Plane

_TINY = 1e-9


def _mixing(gaps: Floats, variances: Floats) -> Floats:
    """Return the plane's orthonormal axes as combinations of the groups' directions, with the shape [2, group].

    `gaps` holds the length of each group's part of the gap. Among more than two groups, the first axis is the one along
    which these `variances` are least.
    """
    if len(gaps) <= 2:
        return np.eye(2, len(gaps))
    units = np.eye(len(gaps))
    first = gaps / np.linalg.norm(gaps) if gaps.any() else units[variances.argmin()]
    # If Fisher's direction is that of the gap, the group of the most unlike variance gives the second axis.
    unlike = np.argsort(-np.abs(np.log(variances / (first**2 @ variances))))
    fisher = first / variances
    candidates = np.array([fisher / np.linalg.norm(fisher), *units[unlike]])
    rests = candidates - np.outer(candidates @ first, first)
    second = next(rest for rest in rests if np.linalg.norm(rest) > 1e-6)
    span = np.array([first, second / np.linalg.norm(second)])
    axes = np.linalg.eigh(span * variances @ span.T).eigenvectors.T @ span
    return axes * np.where(axes @ (first + _TINY) < 0, -1, 1)[:, None]


class GroupPlane(Plane):
    """The plane for the gap between two `clusters`, which runs from the second to the first.

    Attributes:
        origin: The middle of the two centres, in the basis of `Mixture.B`. It is the point (0, 0) of the plane.
        mixing: The axes as combinations of the groups' directions, with the shape [2, group].
        axes: The axes' parts in the signal space, with the shape [2, dimension].
        is_turning: Whether each group holds no signal, so that its direction turns with the prototypes.
    """

    def __init__(self, mixture: Mixture, clusters: Sequence[int]) -> None:
        super().__init__(mixture, clusters)
        first, second = mixture.centres[list(clusters)]
        self.origin = (first + second) / 2
        in_group = mixture.group_of_dimension == np.arange(len(mixture.groups))[:, None]
        parts = in_group * (first if len(set(clusters)) == 1 else first - second)
        gaps = np.linalg.norm(parts, axis=1)
        gaps[gaps < _TINY] = 0
        # Where the two centres agree within a group, its direction lies outside the signal space.
        self._directions = parts / np.where(gaps, gaps, np.inf)[:, None]
        self.is_turning = ~in_group.any(axis=1)
        self.mixing = _mixing(gaps, mixture.variances[:, list(clusters)].mean(axis=1))
        self.axes = self.mixing @ self._directions
        self.centres = (mixture.centres - self.origin) @ self.axes.T

    def sight(self, group_R: Floats, group_Q: Floats, relevances: Floats | None) -> Sight:
        """Return how a run is seen, given its R [time, group, K, M], Q [time, group, K, K] and λ [time, group]."""
        weights = np.ones(group_R.shape[:2]) if relevances is None else relevances
        positions = self.mixture.signal_positions(group_R)
        along = positions @ self._directions.T
        towards_first = group_Q[..., 0] - group_Q[..., 1]
        apart = np.sqrt(np.maximum(towards_first[..., :1] - towards_first[..., 1:2], 0))
        turning = np.divide(towards_first, apart, out=0 * towards_first, where=apart > _TINY)
        along = np.where(self.is_turning, turning.swapaxes(1, 2), along)
        # At the origin o of the plane, d_S is Σ λ (Q_SS − 2 o·w_S) and a part that all prototypes share.
        lengths = np.einsum("tg,tgkk->tk", weights, group_Q)
        lengths -= 2 * (positions * weights[:, None, self.mixture.group_of_dimension]) @ self.origin
        paths = along @ self.mixing.T - self.axes @ self.origin
        return Sight(paths, (along * weights[:, None]) @ self.mixing.T, lengths)

    def titles(self, brief: bool) -> tuple[str, str]:
        """Return the names of the two axes."""
        if len(self.is_turning) == 1:
            return "along the centres", "sideways"
        if len(self.is_turning) > 2:
            return "narrow direction", "wide direction"
        names = group_names(self.mixture)
        if not brief:
            ways = ["where w₁ and w₂ differ" if turning else "the signal" for turning in self.is_turning]
            names = [f"{way} in the {name}" for name, way in zip(names, ways, strict=True)]
        return names[0], names[1]


@covariances.register
def _covariances(plane: GroupPlane) -> Floats:
    seen = np.einsum("ag,gm,bg->mab", plane.mixing, plane.mixture.variances, plane.mixing)
    # Round clusters have only one direction, and any other serves as the second axis.
    return seen + plane.mixture.v[:, None, None] * (np.eye(2) - plane.mixing @ plane.mixing.T)


def group_names(mixture: Mixture) -> list[str]:
    """Return a name for each group of features. The second of two is called noisy, as its sliders are."""
    if len(mixture.groups) != 2:
        return [f"group {index + 1}" for index in range(len(mixture.groups))]
    first, second = mixture.variances.mean(axis=1)
    return ["quiet features", "noisy features"] if second >= first else ["other features", "“noisy” features"]
