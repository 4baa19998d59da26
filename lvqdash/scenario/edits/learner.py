"""Edits of a learner. Where one must change further keys for the scenario to stay valid, it does."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from typing import Any

import numpy as np

from lvqdash.kernels import MOST_PROTOTYPES
from lvqdash.rules import RULES
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.edits.data import with_clusters
from lvqdash.scenario.edits.priors import edit_prior_course
from lvqdash.scenario.keys import Fields, assigned, assigned_in_turn, lookup
from lvqdash.scenario.learner import Learner
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import choose, number, whole_number
from lvqdash.theory.plane import Plane


def _rounded(values: Any) -> Any:
    """Short enough for a link."""
    return np.vectorize(lambda value: float(f"{value:.10g}"), otypes=[float])(values).tolist()


def _only(model: type[Scenario], fields: Fields) -> Any:
    return model.read({"task": "dynamics"} | {key: fields[key] for key in fields if key in model.known_keys()})


def _learner(fields: Fields) -> Learner:
    return _only(Learner, fields)


def _fitted(fields: Fields, K: int | None = None) -> Fields:
    """With K prototypes that serve the classes, keeping the labels and the start that can be kept."""
    classes = _only(Scenario, {"clusters": fields["clusters"]}).classes
    labels = list(fields.get("prototypes") or islice(cycle(classes), fields.get("K", 2)))
    rule = RULES[fields["rule"]["name"]]
    least = len(classes) if rule.supervised else 2
    if least > (K or MOST_PROTOTYPES):
        raise ScenarioError(f"{rule.titles[0]} needs a prototype for each of the {least} classes")
    K = K or max(len(labels), least)
    usual = list(islice(cycle(classes), K))
    labels = labels[:K] + usual[len(labels) :]
    keep = labels != usual and set(labels) == set(classes)
    fields = assigned(fields, "prototypes", labels) if keep else assigned(fields, "K", K)
    start = fields.get("init", {})
    if "R" in start:
        start["R"] = (start["R"] + [[0.0] * len(start["R"][0])] * K)[:K]
    if "Q" in start:
        Q, old = start["Q"], len(start["Q"])
        start["Q"] = [
            [Q[S][T] if max(S, T) < old else start["off_plane"] * (S == T) for T in range(K)] for S in range(K)
        ]
    return fields


def _with_rule(fields: Fields, value: Any) -> Fields:
    """A parameter that both rules have stays as it is."""
    kind, old = RULES[choose(value, RULES)], fields["rule"]
    rule = kind.usual().to_dict()
    if (key := kind.parameter_key) and key == RULES[old["name"]].parameter_key:
        rule[key] = old.get(key)
    return _fitted(_held(fields, False) | {"rule": rule})


def _held(fields: Fields, hold: bool) -> Fields:
    """With η/softness in place of η, or the reverse. A schedule counts by its first value."""
    if hold == ("eta_ratio" in fields):
        return fields
    learner = _learner(fields)
    eta, softness = learner.settings(np.zeros(1))[0, :2]
    eta = 0.0 if learner.small_eta else eta
    return assigned(fields, "eta_ratio", _rounded(eta / softness)) if hold else assigned(fields, "eta", _rounded(eta))


def _with_label(fields: Fields, index: str, value: Any) -> Fields:
    """Where a class would lose its last prototype, two prototypes trade labels."""
    learner = _learner(fields)
    labels = list(learner.labels)
    S, new = whole_number(index, 0, len(labels) - 1), next((c for c in learner.classes if str(c) == str(value)), value)
    if labels.count(labels[S]) == 1 and new in labels:
        labels[labels.index(new)] = labels[S]
    labels[S] = new
    return assigned(fields, "prototypes", labels)


def _with_start_at(fields: Fields, S: str, point: Any, clusters: Sequence[int]) -> Fields:
    """With one prototype moved within the plane; all that lies outside the plane stays."""
    learner = _learner(fields)
    if not isinstance(point, (list, tuple)) or len(point) != 2:
        raise ScenarioError("must be a point (x, y)")
    (R, Q), mixture = learner.plain_start, learner.mixture
    index, moved = whole_number(S, 0, len(R) - 1), R.copy()
    moved[index] = Plane(mixture, clusters).moved(R[index], [number(x, -1e4, 1e4) for x in point])
    fields = assigned(fields, "init.R", _rounded(moved))
    if learner.init.Q is not None:
        fields["init"]["Q"] = _rounded(Q - mixture.in_span(R) + mixture.in_span(moved))
    return fields


def _with_other_clusters(fields: Fields, key: str, value: Any) -> Fields:
    changed, origins = with_clusters(_learner(fields), key, value)
    if R := lookup(changed, "init.R"):
        changed["init"]["R"] = [[0.0 if sigma is None else row[sigma] for sigma in origins] for row in R]
    return _fitted(fields | changed)


def with_data(mine: Dynamics, data: Scenario) -> Dynamics:
    """With the clusters and the K of another scenario, and with VQ if the rule cannot use their labels."""
    theirs, fields = data.to_dict(), mine.to_dict()
    if not np.array_equal(mine.mixture.T, data.mixture.T):
        fields = assigned(fields, "init", {})
    fields = assigned(fields, "overlaps", theirs.get("overlaps")) | {"clusters": theirs["clusters"]}
    if not 2 <= len(data.classes) <= len(data.labels) and mine.rule.supervised:
        fields = _held(fields, False) | {"rule": {"name": "vq"}}
    return Dynamics.read(_fitted(fields, len(data.labels)))


def _edited(fields: Fields, key: str, value: Any, plane: Sequence[int]) -> Fields:
    if (coursed := edit_prior_course(fields, key, value)) is not None:
        return coursed
    match key.split("."):
        case ["rule", "name"]:
            return _with_rule(fields, value)
        case ["rule", "delta"] if str(value).strip().lower() in ("", "∞", "inf", "infinity", "none", "off"):
            value = None
        case ["K"]:
            return _fitted(fields, whole_number(value, 2, MOST_PROTOTYPES))
        case ["hold"]:
            return _held(fields, bool(value))
        case ["eta"] if "eta_ratio" in fields:
            return _held(assigned(fields, "eta", value), True)
        case ["prototypes", S]:
            return _with_label(fields, S, value)
        case ["clusters", "add" | "remove"]:
            return _with_other_clusters(fields, key, value)
        case ["clusters", _, "label"]:
            return _fitted(assigned(fields, key, value))
        case ["start", S]:
            return _with_start_at(fields, S, value, plane)
        case ["init", "reset"]:
            return assigned(fields, "init", {})
    return assigned(fields, key, value)


def edited(scenario: Dynamics, key: str, value: Any, plane: Sequence[int]) -> Dynamics:
    """`plane` names the two clusters in whose plane a start is moved."""
    return Dynamics.read(_edited(scenario.to_dict(), key, value, plane))


def with_cells(scenario: Dynamics, cells: Mapping[str, Any]) -> Dynamics:
    """With entries of its matrices set together, as they may be valid only so. A start is spelt out first."""
    fields = scenario.to_dict()
    for name, matrix in zip("RQ", scenario.plain_start, strict=True):
        if name not in fields["init"] and any(key.startswith(f"init.{name}.") for key in cells):
            fields["init"][name] = _rounded(matrix)
    return Dynamics.read(assigned_in_turn(fields, cells))
