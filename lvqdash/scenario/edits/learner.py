"""Edits of a learner. Where one must change further keys for the scenario to stay valid, it does."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lvqdash.kernels import MOST_PROTOTYPES
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import TRAINING_TIME, Dynamics
from lvqdash.scenario.edits import features, prototypes, steps
from lvqdash.scenario.edits.data import Origins, likely_origins, with_clusters
from lvqdash.scenario.edits.drift_course import with_drift
from lvqdash.scenario.edits.fields import rounded
from lvqdash.scenario.edits.kept import Kept, Prototypes
from lvqdash.scenario.edits.prior_course import carried_course, with_course, with_training_time
from lvqdash.scenario.edits.priors import replacing_priors, scheduled, starting_priors, with_prior, with_priors
from lvqdash.scenario.edits.rule import with_drawing, with_rule, with_rule_setting
from lvqdash.scenario.keys import Fields, assigned, assigned_in_turn
from lvqdash.schema.values import number, whole_number


def _renumbered(kept: Kept, origins: Origins) -> Kept:
    """Return `kept` for a new list of clusters. The columns of a kept start, and kept groups, follow their clusters."""
    before = kept.prototypes
    if before and before.R:
        R = tuple(tuple(row[s] if s is not None and s < len(row) else 0.0 for s in origins) for row in before.R)
        before = before.model_copy(update={"R": R})
    return kept.but(prototypes=before, features=features.renumbered(kept.features or (), origins) or None, typed=())


def _edited(scenario: Dynamics, kept: Kept, key: str, value: Any, plane: Sequence[int]) -> tuple[Fields, Kept]:
    """Return the fields and `kept` after one edit. A key that needs no special care is simply assigned."""
    fields = scenario.to_dict()
    match key.split("."):
        case ["rule", "name"]:
            fields, kept = with_rule(fields, kept, value)
            return prototypes.fitted(fields, scenario.labels), kept
        case ["rule", "restore"]:
            fields, kept = with_drawing(fields, kept)
            return prototypes.fitted(fields, scenario.labels), kept
        case ["rule", *_] | ["hold" | "eta" | "metric_rate"]:
            return with_rule_setting(scenario, kept, key, value, float(scenario.mixture.v.max()))
        case ["K"]:
            return prototypes.with_count(fields, kept, whole_number(value, 2, MOST_PROTOTYPES))
        case ["alpha_max"]:
            return with_training_time(fields, number(value, *TRAINING_TIME.limits)), kept
        case ["priors", "shape" | "other" | "time" as part]:
            return with_course(fields, kept, part, value)
        case ["drift"] if not isinstance(value, Mapping):
            return with_drift(fields, kept, "speed", value)
        case ["drift", "shape" | "time" as part]:
            return with_drift(fields, kept, part, value)
        case ["prototypes", S]:
            return prototypes.with_label(fields, S, value), kept
        case ["clusters", "add" | "remove"]:
            fields, origins = with_clusters(scenario, key, value)
            return prototypes.with_other_data(scenario, fields, origins), _renumbered(kept, origins)
        case ["clusters", index, "p"] if index != "*":
            return with_prior(fields, kept, index, value)
        case ["clusters", _, "label"]:
            origins = list(range(len(scenario.clusters)))
            return prototypes.with_other_data(scenario, assigned(fields, key, value), origins), kept
        case ["features", "1", "share" | "variance" | "signal" as name]:
            return features.with_noisy(scenario, kept, name, value)
        case ["features", "round"]:
            return features.made_round(scenario, kept)
        case ["features", "restore"]:
            return features.restored(scenario, kept)
        case ["start", S]:
            return prototypes.with_start_at(fields, S, value, plane), kept
        case ["init", "reset"]:
            if kept.prototypes:
                kept = kept.but(prototypes=Prototypes(labels=kept.prototypes.labels))
            return assigned(fields, "init", {}), kept
    return assigned(fields, key, value), kept


def _is_teachable(scenario: Scenario) -> bool:
    """Return whether a supervised rule can learn here: there are several classes, and each has a prototype."""
    return len(scenario.classes) > 1 and set(scenario.classes) == set(scenario.labels)


def _with_rule_back(scenario: Dynamics, kept: Kept) -> tuple[Dynamics, Kept]:
    """Bring back the rule that had to give way to VQ, as soon as it can learn the data."""
    if not kept.rule or not _is_teachable(scenario):
        return scenario, kept
    fields, kept = with_rule(scenario.to_dict(), kept, kept.rule)
    return Dynamics.read(fields), kept


def edited(scenario: Dynamics, kept: Kept, key: str, value: Any, plane: Sequence[int]) -> tuple[Dynamics, Kept]:
    """Return the scenario and `kept` after the control with this key has been given a value.

    `plane` names the two clusters in whose plane a prototype's start is moved. If there is only one, it is (0, 0).
    """
    fields, kept = _edited(scenario, kept, key, value, plane)
    return _with_rule_back(Dynamics.read(fields), kept)


def with_cells(scenario: Dynamics, cells: Mapping[str, Any]) -> Dynamics:
    """Return the scenario with several entries of its matrices set at once, as they may be valid only together.

    A start that was implied is spelt out first.
    """
    fields = scenario.to_dict()
    for name, matrix in zip("RQ", scenario.plain_start, strict=True):
        if name not in fields["init"] and any(key.startswith(f"init.{name}.") for key in cells):
            fields["init"][name] = rounded(matrix)
    return Dynamics.read(features.with_groups(assigned_in_turn(fields, cells), scenario.features))


def _carried_clusters(mine: Dynamics, data: Scenario, origins: Origins) -> list[Fields]:
    """Return the clusters that `mine` takes over from `data`.

    An equilibrium has no time, so it leaves a prior's schedule in place, and says only where that starts.
    """
    own, theirs = mine.to_dict()["clusters"], data.to_dict()["clusters"]
    if isinstance(data, Dynamics):
        return carried_course(data.to_dict(), mine.end)
    sigma = scheduled(own)
    if sigma is None or sigma not in origins or len(theirs) == 1:
        return theirs
    priors = starting_priors(theirs)
    if len(own) == len(theirs) and np.allclose(priors, starting_priors(own), rtol=0, atol=1e-11):
        return replacing_priors(theirs, [cluster["p"] for cluster in own])
    theirs[origins.index(sigma)]["p"] = own[sigma]["p"]
    return with_priors(theirs, priors)


def with_data(
    mine: Dynamics, kept: Kept, data: Scenario, groups: features.Groups | None = None
) -> tuple[Dynamics, Kept]:
    """Return `mine` and `kept` with the clusters and the K of `data`.

    VQ takes the place of the rule for as long as that cannot use their labels. If `data` has round clusters, the
    `groups` of features are given to them, and None leaves them round.
    """
    fields = mine.to_dict()
    origins = likely_origins(mine, data)
    K = len(data.labels)
    changes = {"clusters": _carried_clusters(mine, data, origins), "overlaps": data.to_dict().get("overlaps")}
    changes["features"] = features.with_groups(changes, data.features or groups).get("features")
    if len(mine.labels) == K and all(fields.get(key) == value for key, value in changes.items()):
        return mine, kept
    if not changes["features"]:
        kept = features.put_aside(mine.features, kept)
    # The prototypes are fitted under VQ, which takes any data.
    unsupervised, kept_meanwhile = with_rule(fields, kept, "vq")
    counted, kept_meanwhile = prototypes.with_count(unsupervised, kept_meanwhile, K)
    fitted = Dynamics.read(prototypes.with_other_data(Dynamics.read(counted), counted | changes, origins, K))
    if mine.rule.supervised and not _is_teachable(fitted):
        kept = steps.put_aside(mine.rule, kept_meanwhile)
    else:
        learning = {key: value for key, value in fields.items() if key in ("rule", "eta", "eta_ratio", "metric_rate")}
        fitted = fitted.as_task(Dynamics, learning)
        kept = kept.but(prototypes=kept_meanwhile.prototypes)
    if len(origins) != len(mine.clusters):
        kept = _renumbered(kept, origins)
    return _with_rule_back(fitted, kept)
