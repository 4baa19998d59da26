"""Dotted keys, such as `clusters.0.v`, as sweeps, links and controls use them."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any

from lvqdash.schema.errors import Control, Key, Range, ScenarioError, invalid
from lvqdash.schema.values import number

Fields = dict[str, Any]
"""A scenario, or a part of one, as plain dicts and lists that have not been checked."""
_EXCLUSIVE = ({"eta", "eta_ratio"}, {"K", "prototypes"}, {"alpha_max", "times", "epochs"})


def alternatives(keys: Iterable[str]) -> set[str]:
    """Return the other keys that these stand in place of, as `times` does of `alpha_max`."""
    given = set(keys)
    return {other for group in _EXCLUSIVE if group & given for other in group - given}


def flatten(tree: Any, prefix: str = "") -> Fields:
    """Return every single value in a tree of dicts and lists, and every list of single values, by its dotted key."""
    if isinstance(tree, list) and any(isinstance(item, (dict, list)) for item in tree):
        tree = dict(enumerate(tree))
    if not isinstance(tree, dict):
        return {prefix[:-1]: tree}
    return {key: value for name, branch in tree.items() for key, value in flatten(branch, f"{prefix}{name}.").items()}


def nest(flat: Mapping[str, Any]) -> Fields:
    """Return the tree that `flatten` came from. Of two keys that conflict, the later wins. Gaps in a list close up."""
    tree: Fields = {}
    for key, value in flat.items():
        *parents, leaf = key.split(".")
        node = tree
        for part in parents:
            if not isinstance(node.get(part), dict):
                node[part] = {}
            node = node[part]
        node[leaf] = value
    return {key: _listed(branch) for key, branch in tree.items()}


def _listed(node: Any) -> Any:
    """Return a tree in which each dict whose keys are all numbers has become a list."""
    if not isinstance(node, dict):
        return node
    if all(key.isdecimal() for key in node):
        return [_listed(node[key]) for key in sorted(node, key=int)]
    return {key: _listed(branch) for key, branch in node.items()}


def lookup(fields: Any, key: str) -> Any:
    """Return the value at a dotted key, or None. `*` takes the first entry of a list."""
    for part in key.replace("*", "0").split("."):
        if isinstance(fields, list) and part.isdecimal() and int(part) < len(fields):
            fields = fields[int(part)]
        elif isinstance(fields, dict):
            fields = fields.get(part)
        else:
            return None
    return fields


def put(node: Any, key: str, value: Any) -> None:
    """Set a dotted key in place; `*` sets all entries of a list, and None removes the key."""
    part, _, rest = key.partition(".")
    places: list[Any] = [part]
    if isinstance(node, list):
        if part != "*" and not (part.isdecimal() and int(part) < len(node)):
            raise ScenarioError(["the index must be * or", Range(0, len(node) - 1), f", not {part!r}"])
        places = list(range(len(node))) if part == "*" else [int(part)]
    elif not isinstance(node, dict):
        raise ScenarioError(f"there is no key {part!r} inside a single value")
    for place in places:
        if rest:
            put(node.setdefault(place, {}) if isinstance(node, dict) else node[place], rest, value)
        elif value is None and isinstance(node, dict):
            node.pop(place, None)
        else:
            node[place] = value


def _clusters(fields: Fields) -> list[Fields]:
    """Return the list of clusters, and refuse anything else that an earlier assignment has left in its place."""
    clusters = fields.get("clusters")
    if not isinstance(clusters, list) or not all(isinstance(cluster, dict) for cluster in clusters):
        raise ScenarioError([Control("clusters"), " must be a list of tables, such as {p = 0.4}"])
    return clusters


def _assign(fields: Fields, key: str, value: Any) -> None:
    """Set one key in place. A symmetric matrix stays so, shares of a whole rescale, and the key's alternatives go."""
    parts = key.split(".")
    try:
        if parts[0] == "overlaps" and len(parts) == 3 and "overlaps" not in fields:
            M = len(_clusters(fields))
            fields["overlaps"] = [[float(i == j) for j in range(M)] for i in range(M)]
        if parts[0] == "features" and len(parts) == 3 and "features" not in fields:
            raise ScenarioError(["these clusters are round; list their groups as ", Control("features"), " first"])
        if parts[0::2] in (["features", "share"], ["features", "signal"]) and len(parts) == 3 and parts[1] != "*":
            _share_out(fields["features"], parts[1], parts[2], value)
        put(fields, key, copy.deepcopy(value))
        if parts[:-2] in (["overlaps"], ["init", "Q"]):
            put(fields, ".".join([*parts[:-2], parts[-1], parts[-2]]), value)
        if parts[0::2] == ["clusters", "p"] and parts[1] != "*" and not isinstance(value, dict):
            _rescale_priors(_clusters(fields), int(parts[1]), number(value, 0, 1))
    except ScenarioError as error:
        raise error.within(key) from None
    for other in alternatives([key]):
        fields.pop(other, None)


def assigned(fields: Fields, key: str, value: Any) -> Fields:
    """Return a copy of a scenario's fields with one key set, and with whatever is tied to that key adjusted."""
    return assigned_in_turn(fields, {key: value})


def assigned_in_turn(fields: Fields, changes: Mapping[str, Any]) -> Fields:
    """Return a copy of a scenario's fields with several keys set, one after another."""
    fields = copy.deepcopy(fields)
    for key, value in changes.items():
        _assign(fields, key, value)
    return fields


def assigned_together(fields: Fields, changes: Mapping[str, Any]) -> Fields:
    """Return a copy with several keys set, and refuse keys that undo each other, as two priors would."""
    # A whole rule comes before its parameter.
    fields = assigned_in_turn(fields, dict(sorted(changes.items(), key=lambda change: change[0] != "rule")))
    for key, value in changes.items():
        if "*" not in key and key != "rule" and lookup(fields, key) != value:
            raise invalid(["cannot be varied together with ", Key(list(changes)[-1]), ", which changes it"], key)
    return fields


def _rest_shared(share: float, weights: list[float]) -> list[float]:
    """Return 1 − share in as many parts as there are weights, and in their proportions."""
    total = sum(weights)
    return [float(f"{(1 - share) * (weight / total if total else 1 / len(weights)):.12g}") for weight in weights]


def _share_out(groups: Any, place: str, name: str, value: Any) -> None:
    """Rescale the `share` or the `signal` of the other groups of features, so that one can take this value."""
    if not isinstance(groups, list) or not all(isinstance(group, dict) for group in groups):
        raise ScenarioError([Control("features"), " must be a list of tables, such as {share = 0.5}"])
    if name == "signal" and any("overlaps" in group for group in groups):
        raise invalid("cannot be set for groups that have their own overlaps")
    others = [group for index, group in enumerate(groups) if str(index) != place]
    weights = [number(group.get(name, group.get("share")), 0, 1) for group in others]
    for group, part in zip(others, _rest_shared(number(value, 0, 1), weights), strict=True):
        group[name] = part


def _rescale_priors(clusters: list[Fields], index: int, prior: float) -> None:
    """Give one cluster a prior, and share the rest among the others in their present proportions."""
    others = [cluster for position, cluster in enumerate(clusters) if position != index]
    given = [lookup(cluster, "p.values.0" if isinstance(cluster.get("p"), dict) else "p") for cluster in others]
    weights = [number(weight, 0, 1) for weight in given]
    clusters[index]["p"] = prior
    for cluster, part in zip(others, _rest_shared(prior, weights), strict=True):
        cluster["p"] = part
