"""Groups of features, which make clusters that are not round."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from lvqdash.kernels import MOST_GROUPS, Floats
from lvqdash.scenario.matrices import MOST_CLUSTERS, ROUNDING, Matrix, check_directions_exist, checked_matrix, symmetric
from lvqdash.schema.documented import Documented
from lvqdash.schema.errors import Control, Part, ScenarioError, invalid
from lvqdash.schema.parameters import Parameter
from lvqdash.schema.values import counted, entries, number
from lvqdash.theory.mixture import Group


@dataclass(frozen=True)
class _OneOrEach(Parameter):
    """A parameter that takes one number for all clusters, or a list with one for each."""

    @property
    def allows(self) -> str:
        return f"{super().allows}, or a list with one for each cluster"

    def check(self, value: object) -> Any:
        if not isinstance(value, (list, tuple)) and not np.ndim(value):  # type: ignore[arg-type]
            return number(value, *self.limits)
        factors = []
        for index, factor in enumerate(entries(value, 1, MOST_CLUSTERS)):
            try:
                factors.append(number(factor, *self.limits))
            except ScenarioError as error:
                raise error.within(index) from None
        return tuple(factors)


class FeatureGroup(Documented):
    """Some of the N features. They have their own variance, and hold a part of the signal that tells clusters apart.

    Here a tenth of the features holds all of the signal, and the others are noise of four times the variance:

        features = [FeatureGroup(share=0.1, signal=1), FeatureGroup(share=0.9, signal=0, variance=4)]
    """

    share: Annotated[float, Parameter(
        "Share of the features", "ψ", "The share of the N features that are in this group. The others adjust.",
        limits=(1e-6, 1), slider=(0.05, 0.95), step=0.05,
    )] = Field(description="They adjust only on a page or in a sweep; in a scenario they must sum to 1.")  # fmt: skip
    variance: Annotated[float | tuple[float, ...], _OneOrEach(
        "Variance of the features", "u", "The factor by which these features multiply the clusters' variance v.",
        limits=(1e-4, 1e4), slider=(0.1, 20),
    )] = 1.0  # fmt: skip
    signal: Annotated[float | None, Parameter(
        "Share of the signal", "μ", "The share of each centre's squared length that lies in these features.",
        limits=(0, 1), slider=(0, 1), step=0.05,
    )] = Field(default=None, description="None stands for the `share`. The signals must sum to 1.")  # fmt: skip
    overlaps: Matrix | None = Field(
        default=None, description="This group's part of the clusters' overlaps T, in place of `signal`."
    )

    def _check(self) -> None:
        if self.signal is not None and self.overlaps is not None:
            raise invalid("stands in place of signal; give one of them", "overlaps")

    @property
    def signal_or_share(self) -> float:
        """Return the `signal`, with its default filled in. It does not apply to a group with its own `overlaps`."""
        return self.share if self.signal is None else self.signal

    def variances(self, v: Floats) -> Floats:
        """Return the variance of each cluster in these features, given the clusters' own v."""
        if isinstance(self.variance, tuple) and len(self.variance) != len(v):
            problem = f"must be one number, or one for each of the {len(v)} clusters, not {len(self.variance)}"
            raise invalid(problem, "variance")
        return v * self.variance

    def part_of(self, T: Floats) -> Floats:
        """Return this group's part of the overlaps T."""
        if self.overlaps is None:
            return self.signal_or_share * T
        own = checked_matrix(self.overlaps, len(T), len(T), "overlaps", "one for each pair of clusters")
        own = symmetric(own, "overlaps")
        check_directions_exist(own)
        return own


Features = Annotated[tuple[FeatureGroup, ...], counted(1, MOST_GROUPS)]


def _check_signals(features: Sequence[FeatureGroup]) -> None:
    total = sum(group.signal_or_share for group in features)
    if abs(total - 1) > ROUNDING * len(features):
        problem = f"the groups' signals must sum to 1, not {total:.7g}"
        if any(group.signal is None for group in features):
            problem += "; a signal that is left out counts as the group's share, so give each group its own"
        raise ScenarioError(problem, "features")


def _check_overlaps(groups: Sequence[Group], T: Floats) -> None:
    total = np.sum([group.T for group in groups], axis=0)
    gaps = np.abs(total - T)
    if gaps.max() > ROUNDING * len(groups):
        i, j = np.unravel_index(gaps.argmax(), gaps.shape)
        where = f"in row {i + 1} and column {j + 1} they give {total[i, j]:.7g}, not {T[i, j]:.7g}"
        problem: list[Part] = ["the groups' overlaps must sum to the clusters' ", Control("overlaps"), f", but {where}"]
        raise ScenarioError(problem, "features")


def groups_of(features: Sequence[FeatureGroup], v: Floats, T: Floats) -> list[Group]:
    """Return the groups as arrays, for clusters with the variances v and the overlaps T, or raise `ScenarioError`."""
    total = sum(group.share for group in features)
    if abs(total - 1) > ROUNDING * len(features):
        raise ScenarioError(f"the groups' shares must sum to 1, not {total:.7g}", "features")
    groups = []
    for index, group in enumerate(features):
        try:
            groups.append(Group(group.share / total, group.variances(v), group.part_of(T)))
        except ScenarioError as error:
            raise error.within("features", index) from None
    if all(group.overlaps is None for group in features):
        _check_signals(features)
    else:
        _check_overlaps(groups, T)
    return groups
