"""Edits of the prototypes: their number, their labels and their start."""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

import numpy as np

from lvqdash.kernels import MOST_PROTOTYPES
from lvqdash.rules import RULES
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.edits.data import Origins
from lvqdash.scenario.edits.fields import data_of, is_valid, learner_of, rounded
from lvqdash.scenario.edits.kept import Kept, Prototypes
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.schema.errors import ScenarioError, invalid
from lvqdash.schema.values import Label, number, whole_number
from lvqdash.theory.plane import Plane


def _serving(labels: Sequence[Label], classes: Sequence[Label], K: int) -> list[Label]:
    """Return K labels that leave out no class if they can, and differ from the given ones as little as possible."""
    given = {S: label for S, label in enumerate(labels[:K]) if label in classes}
    for missing in [label for label in classes if label not in given.values()]:
        unlabelled = [S for S in range(K) if S not in given]
        doubled = [S for S in sorted(given, reverse=True) if list(given.values()).count(given[S]) > 1]
        if spare := unlabelled or doubled:
            given[spare[0]] = missing
    return [given.get(S, usual) for S, usual in enumerate(islice(cycle(classes), K))]


def _with_labels(fields: Fields, labels: list[Label]) -> Fields:
    """Return the fields with these prototypes. Defaults stay implied, so that a preset is still known as one."""
    if labels != list(islice(cycle(data_of(fields).classes), len(labels))):
        return assigned(fields, "prototypes", labels)
    return assigned(fields, "K", len(labels) if len(labels) > 2 else None)


def fitted(fields: Fields, labels: Sequence[Label], K: int | None = None) -> Fields:
    """Return the fields with K prototypes, or by default with these and any more that the classes need.

    They keep what they can of these labels and of their start.
    """
    classes = data_of(fields).classes
    rule = RULES[fields["rule"]["name"]]
    least = len(classes) if rule.supervised else 2
    if least > (K or MOST_PROTOTYPES):
        raise ScenarioError(f"{rule.titles[0]} needs a prototype for each of the {least} classes")
    K = K or max(len(labels), least)
    fields = _with_labels(fields, _serving(labels, classes, K))
    start = fields.get("init", {})
    if "R" in start:
        start["R"] = (start["R"] + [[0.0] * len(start["R"][0])] * K)[:K]
    if "Q" in start:
        staying = min(len(start["Q"]), K)
        Q = start["off_plane"] * np.eye(K)
        Q[:staying, :staying] = np.array(start["Q"])[:staying, :staying]
        start["Q"] = Q.tolist()
    return fields


def _with_kept(fields: Fields, kept: Prototypes | None) -> Fields:
    """Return the fields with the prototypes that a lower K took away, as far as they still fit the others."""
    learner = learner_of(fields)
    labels = list(learner.labels)
    K = len(labels)
    if kept is None or len(kept.labels) <= K:
        return fields
    untouched = labels == _serving(kept.labels, learner.classes, K)
    plain = fitted(fields, kept.labels if untouched else [*labels, *kept.labels[K:]], len(kept.labels))
    start = dict(plain["init"])
    before = kept.to_dict()
    if "R" in start and "R" in before:
        start["R"] = start["R"][:K] + before["R"][K:]
    if "Q" in start and "Q" in before:
        rows = zip(start["Q"][:K], before["Q"], strict=False)
        start["Q"] = [now[:K] + then[K:] for now, then in rows] + before["Q"][K:]
    whole = plain | {"init": start}
    return whole if is_valid(whole) else plain


def _prototypes(fields: Fields) -> Prototypes:
    learner = learner_of(fields)
    return Prototypes(labels=learner.labels, R=learner.init.R, Q=learner.init.Q)


def with_count(fields: Fields, kept: Kept, K: int) -> tuple[Fields, Kept]:
    """Return the fields and `kept` with K prototypes.

    Those that go are kept, unless raising K would make the same ones anew.
    """
    most = _with_kept(fields, kept.prototypes)
    whole = _prototypes(most)
    fields = fitted(most, whole.labels, K)
    lost = len(whole.labels) > K and _prototypes(fitted(fields, learner_of(fields).labels, len(whole.labels))) != whole
    return fields, kept.but(prototypes=whole if lost else None)


def with_other_data(before: Scenario, fields: Fields, origins: Origins, K: int | None = None) -> Fields:
    """Return fields that have new clusters, with their prototypes made to fit.

    The prototypes' labels follow a class that is renamed. Their start follows the clusters, and is dropped as far as it
    has become invalid.
    """
    after = data_of(fields)
    start = fields["init"]
    moves = [
        (before.cluster_labels[s], new) for s, new in zip(origins, after.cluster_labels, strict=True) if s is not None
    ]
    renamed = {old: new for old, new in moves if old not in after.classes}
    if "R" in start:
        fields = assigned(fields, "init.R", [[0.0 if s is None else row[s] for s in origins] for row in start["R"]])
    fields = fitted(fields, [renamed.get(label, label) for label in before.labels], K)
    for name in ("Q", "R"):
        if name in start and not is_valid(fields):
            fields = assigned(fields, f"init.{name}", None)
    return fields


def with_label(fields: Fields, index: str, value: Any) -> Fields:
    """Return the fields with one prototype relabelled. If its class would be left without one, two trade labels."""
    learner = learner_of(fields)
    labels = list(learner.labels)
    S = whole_number(index, 0, len(labels) - 1)
    new = next((label for label in learner.classes if str(label) == str(value)), value)
    if labels.count(labels[S]) == 1 and new in labels:
        labels[labels.index(new)] = labels[S]
    labels[S] = new
    return _with_labels(fields, labels)


def with_start_at(fields: Fields, S: str, point: Any, clusters: Sequence[int]) -> Fields:
    """Return the fields with the start of prototype S moved to a point in the plane of two `clusters`.

    Its part outside that plane stays.
    """
    learner = learner_of(fields)
    if not isinstance(point, (list, tuple)) or len(point) != 2:
        raise invalid("must be a point (x, y)")
    R, Q = learner.plain_start
    mixture = learner.mixture
    index = whole_number(S, 0, len(R) - 1)
    moved = R.copy()
    moved[index] = Plane(mixture, clusters).moved(R[index], [number(x, -1e4, 1e4) for x in point])
    fields = assigned(fields, "init.R", rounded(moved))
    if learner.init.Q is not None:
        fields["init"]["Q"] = rounded(Q - mixture.in_span(R) + mixture.in_span(moved))
    return fields
