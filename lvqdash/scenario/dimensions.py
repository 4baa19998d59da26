"""Whether each group of features gets enough of the N dimensions in which examples are drawn."""

import math

import numpy as np

from lvqdash.kernels import Ints
from lvqdash.schema.errors import invalid
from lvqdash.simulation.coordinates import group_sizes, least_total
from lvqdash.theory.mixture import Mixture


def spans_of(mixture: Mixture) -> Ints:
    """Return the number of dimensions that the clusters' centres span in each group."""
    return np.array([part.shape[1] for part in mixture.parts_of_B])


def check_groups(mixture: Mixture, needs: Ints, N: int, key: str, purpose: str, most: float = math.inf) -> None:
    """Raise an error for `key` unless each group gets the dimensions that it `needs` for a `purpose`, out of N.

    It names the least N that works, and the group that asks for it. `most` is the largest N that the key allows.
    """
    sizes = group_sizes(mixture.shares, N)
    if np.all(sizes >= needs):
        return
    least = least_total(mixture.shares, needs)
    if mixture.is_round:
        raise invalid(f"must be at least {least}, {purpose}", key)
    group = int(np.argmax(group_sizes(mixture.shares, least - 1) < needs))
    cause = f"group {group + 1} of the features gets {sizes[group]} of the {N:,} dimensions, and needs {needs[group]}"
    if least > most:
        limits = f"would have to be {least:,}, and may be at most {most:,}"
        raise invalid(f"{limits}: {cause} {purpose}; give that group a larger share", key)
    raise invalid(f"must be at least {least:,}: {cause} {purpose}; raise it, or give that group a larger share", key)


def _needs_of_points(mixture: Mixture) -> Ints:
    return np.maximum(spans_of(mixture), 1)


def least_for_points(mixture: Mixture) -> int:
    """Return the fewest coordinates in which points of the clusters can be drawn, which are at least two."""
    return max(least_total(mixture.shares, _needs_of_points(mixture)), 2)


def check_points(mixture: Mixture, N: int, key: str, most: int) -> None:
    """Raise an error for `key` unless points of the clusters can be drawn with N coordinates."""
    check_groups(mixture, _needs_of_points(mixture), N, key, "to hold these clusters", most)
