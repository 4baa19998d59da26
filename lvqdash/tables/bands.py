"""Bands of a table's spectrum, which become the groups of features of its Gaussian clusters."""

import math
from typing import Any, NamedTuple

import numpy as np

from lvqdash.kernels import MOST_GROUPS, Floats, Ints
from lvqdash.tables.whitening import Spectrum

VARIANCE_LIMITS = (1e-4, 1e4)
"""The limits that a scenario sets to a cluster's variance, and to a group's factor on it."""
_FLOOR = 1e-3
"""An eigenvalue counts as at least this share of the largest."""
_NARROWEST = 1.5
"""Eigenvalues within this factor of each other need no more than one band, so nearly round classes stay round."""


class Bands(NamedTuple):
    """Subspaces at right angles to each other that hold all N coordinates, from the widest spread to the narrowest."""

    axes: list[Floats]
    """An orthonormal basis [axis, coordinate] of each band but the last. That one is all the rest, and may be large."""
    N: int

    @property
    def sizes(self) -> Ints:
        """Return the number of dimensions of each band."""
        sizes = [len(axes) for axes in self.axes]
        return np.array([*sizes, self.N - sum(sizes)])

    def squares(self, vectors: Floats) -> Floats:
        """Return the squared length of each band's part of the vectors [vector, coordinate], as [band, vector]."""
        parts = [np.sum((vectors @ axes.T) ** 2, axis=1) for axes in self.axes]
        rest = np.einsum("ij,ij->i", vectors, vectors) - sum(parts)
        return np.array([*parts, np.maximum(rest, 0)])

    def parts(self, vectors: Floats) -> Floats:
        """Return each band's part of a few vectors [vector, coordinate], as [band, vector, coordinate]."""
        parts = [vectors @ axes.T @ axes for axes in self.axes]
        return np.array([*parts, vectors - sum(parts)])

    def overlaps(self, vectors: Floats) -> Floats:
        """Return the dot products of those `parts` within each band, as [band, vector, vector]."""
        parts = self.parts(vectors)
        return parts @ parts.transpose(0, 2, 1)


def bands_of(spectrum: Spectrum) -> Bands:
    """Return up to eight bands of equal width in the logarithm of the eigenvalues, without those that are empty."""
    sizes, axes = spectrum
    N = axes.shape[1]
    if not len(sizes):
        return Bands([], N)
    # The spectrum leaves out the eigenvalue 0, which lies at the floor.
    depths = -np.log(np.maximum(np.append(sizes, np.zeros(N - len(sizes))) / sizes[-1], _FLOOR))
    count = min(math.ceil(depths.max() / math.log(_NARROWEST)), MOST_GROUPS)
    if count < 2:
        return Bands([], N)
    band = (count * depths[: len(sizes)] / depths.max()).astype(int)
    return Bands([axes[band == index] for index in range(count - 1) if index in band], N)


def written_overlaps(T: Floats) -> list[list[float]]:
    """Return overlaps as a scenario holds them. They keep twelve decimals, since fewer would raise their rank."""
    # Adding 0.0 turns −0.0 into 0.0.
    return (T.round(12) + 0.0).tolist()


def _signals(overlaps: Floats) -> list[dict[str, Any]]:
    """Return the key by which each group states its part of the overlaps [band, cluster, cluster].

    That is the much shorter `signal` if all parts are multiples of their sum, as they are for two centred classes.
    """
    signals = overlaps[:, 0, 0]
    if not np.allclose(overlaps, signals[:, None, None] * overlaps.sum(axis=0), rtol=0, atol=1e-10):
        return [{"overlaps": written_overlaps(T)} for T in overlaps]
    signals = signals.round(6)
    signals[signals.argmax()] += 1 - signals.sum()
    return [{"signal": round(signal, 6)} for signal in signals.tolist()]


def as_features(bands: Bands, factors: Floats, B: Floats) -> list[dict[str, Any]]:
    """Return the bands as the key `features` of a scenario, with numbers that are rounded to keep a link short.

    `factors` holds each cluster's variance in each band over its v, as [band, cluster]. B is [cluster, coordinate].
    """
    variances = [[float(f"{factor:.4g}") for factor in own] for own in factors.clip(*VARIANCE_LIMITS)]
    return [
        {"share": float(f"{size / bands.N:.7g}"), "variance": variance} | signal
        for size, variance, signal in zip(bands.sizes, variances, _signals(bands.overlaps(B)), strict=True)
    ]
