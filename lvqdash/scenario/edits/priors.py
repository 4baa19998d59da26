"""Edits of the priors. Under a schedule, the controls show and set the priors at the start."""

from collections.abc import Sequence

import numpy as np

from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.keys import Fields
from lvqdash.schema.errors import invalid
from lvqdash.schema.parameters import Schedule
from lvqdash.schema.values import number, whole_number

_NOTHING = 1e-11
"""The gap below which two priors count as equal, since they are rounded to twelve places."""


def scheduled(clusters: Sequence[Fields]) -> int | None:
    """Return the index of the cluster whose prior follows a schedule, or None."""
    return next((sigma for sigma, cluster in enumerate(clusters) if isinstance(cluster["p"], dict)), None)


def replacing_priors(clusters: Sequence[Fields], priors: Sequence[float | Fields]) -> list[Fields]:
    """Return copies of the clusters with these priors, whatever they had before."""
    return [cluster | {"p": prior} for cluster, prior in zip(clusters, priors, strict=True)]


def _scaled(weights: Sequence[float], total: float) -> list[float]:
    """Return the weights scaled to this sum. If all are 0, they share it evenly."""
    if abs(sum(weights) - total) < _NOTHING:
        return list(weights)
    shares = [weight / sum(weights) if any(weights) else 1 / len(weights) for weight in weights]
    return [round(total * share, 12) for share in shares]


def starting_priors(clusters: Sequence[Fields]) -> list[float]:
    """Return the priors at the start, which sum to 1. Beside a schedule, the other fields hold only proportions."""
    priors = [cluster["p"] for cluster in clusters]
    if (sigma := scheduled(clusters)) is None:
        return priors
    first = float(Schedule.read(priors.pop(sigma)).at(np.zeros(1))[0])
    others = _scaled(priors, 1 - first)
    return [*others[:sigma], first, *others[sigma:]]


def _starting_at(schedule: Fields, first: float) -> Fields:
    """Return the schedule with a new first value, wherever it waits at its first value or swings back to it."""
    times, values = schedule["times"], list(schedule["values"])
    if len(values) > 2 and values[2:] == values[:-2]:
        values[::2] = [first] * len(values[::2])
    else:
        waiting = next((knot for knot, value in enumerate(values) if value != values[0]), len(values) - 1)
        count = max(waiting, times.count(0), 1)
        values[:count] = [first] * count
    return {"times": times, "values": values}


def with_priors(clusters: Sequence[Fields], priors: Sequence[float]) -> list[Fields]:
    """Return the clusters with these priors at the start. A schedule stays, and begins at its cluster's new prior."""
    changed = replacing_priors(clusters, priors)
    if (sigma := scheduled(clusters)) is None:
        return changed
    schedule = clusters[sigma]["p"]
    if abs(Schedule.read(schedule).at(np.zeros(1))[0] - priors[sigma]) > _NOTHING:
        schedule = _starting_at(schedule, priors[sigma])
    others = [other for other in range(len(clusters)) if other != sigma]
    if not any(priors[other] for other in others):
        # They need proportions for the times at which the schedule leaves them a share.
        for other, weight in zip(others, _scaled([clusters[other]["p"] for other in others], 1), strict=True):
            changed[other]["p"] = weight
    changed[sigma]["p"] = schedule
    return changed


def with_prior(fields: Fields, kept: Kept, index: str, value: object) -> tuple[Fields, Kept]:
    """Return the fields and `kept` with the prior of the cluster `index` set to a value.

    The priors that the user has not set make up the sum; if they cannot, the one set longest ago does. So priors that
    are typed one after another, in any order, end as typed.
    """
    clusters = fields["clusters"]
    M = len(clusters)
    chosen = whole_number(index, 0, M - 1)
    priors = starting_priors(clusters)
    priors[chosen] = number(value, 0, 1)
    if M == 1 and priors[chosen] != 1:
        raise invalid("must be 1 while there is only one cluster")
    typed = [sigma for sigma in dict.fromkeys(kept.typed) if sigma != chosen and sigma < M]
    # A prior that follows a schedule counts as the one that was set longest ago.
    changing = scheduled(clusters)
    held = typed if changing is None or changing in (chosen, *typed) else [changing, *typed]
    free = [sigma for sigma in range(M) if sigma not in (chosen, *held)]
    for group in filter(None, [free, *([sigma] for sigma in held)]):
        missing = 1 - sum(priors)
        if abs(missing) < _NOTHING:
            break
        shares = [priors[sigma] for sigma in group]
        for sigma, prior in zip(group, _scaled(shares, max(sum(shares) + missing, 0.0)), strict=True):
            priors[sigma] = prior
    return fields | {"clusters": with_priors(clusters, priors)}, kept.but(typed=(*typed, chosen) if M > 2 else ())


def rescaled(clusters: Sequence[Fields]) -> list[Fields]:
    """Return the clusters with their priors brought to a sum of 1, in their present proportions.

    A schedule stays if another cluster is left beside it.
    """
    if len(clusters) > 1 and scheduled(clusters) is not None:
        return with_priors(clusters, starting_priors(clusters))
    priors = _scaled([cluster["p"] for cluster in clusters], 1) if len(clusters) > 1 else [1.0]
    return replacing_priors(clusters, priors)
