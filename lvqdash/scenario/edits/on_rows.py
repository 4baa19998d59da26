"""Edits of a learner on actual points. Where one must change further keys for training to go on, it does.

What suits the rows depends on their `Fit`, which the caller provides. It is None while there are no usable rows.
"""

from itertools import cycle, islice
from typing import Any

import numpy as np

from lvqdash.kernels import Floats
from lvqdash.rules import RULES, Rule
from lvqdash.rules.rule import rule_name
from lvqdash.scenario.common import MODEL_KEYS, Scenario
from lvqdash.scenario.data import MOST_IN_ONE_PASS, Data
from lvqdash.scenario.dimensions import least_for_points
from lvqdash.scenario.dynamics import TRAINING_TIME
from lvqdash.scenario.edits import features, steps
from lvqdash.scenario.edits.data import with_clusters
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.edits.priors import with_prior
from lvqdash.scenario.edits.rule import with_drawing, with_rule, with_rule_setting, with_suited_metric
from lvqdash.scenario.keys import Fields, assigned, assigned_in_turn
from lvqdash.scenario.rows_start import MOST_IN_A_START, MOST_ON_ROWS
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import number, whole_number
from lvqdash.simulation.matrix import MOST_COLUMNS
from lvqdash.tables.dataset import MOST_DIMENSIONS
from lvqdash.tables.fit import Fit


def count_of(scenario: Data, fit: Fit | None) -> int:
    """Return the number of prototypes that the scenario has on these rows."""
    return scenario.count or (len(fit.labels) if fit else 0) or 2


def is_one_pass(scenario: Data) -> bool:
    """Return whether there are just as many points from the clusters as examples, and each is shown in its turn."""
    if not scenario.is_on_clusters or scenario.order != "in_turn" or scenario.alpha_max is None:
        return False
    return scenario.dataset.rows in (_examples(scenario, scenario.alpha_max), _rows_for(scenario, scenario.alpha_max))


def _examples(scenario: Data, alpha: float) -> int:
    return max(round(scenario.dimension * alpha), 1)


def _rows_for(scenario: Data, alpha: float) -> int:
    return min(_examples(scenario, alpha), MOST_IN_ONE_PASS)


def short(points: Floats) -> list[list[float]]:
    """Return points [point, column] as lists of numbers with few digits, for a link."""
    return [[float(f"{value:.6g}") for value in point] for point in points.tolist()]


def with_usual_start(fields: Fields) -> Fields:
    """Return the fields without a start that is spelt out, be it as points or as R and Q."""
    start = fields["init"]
    is_spelt_out = isinstance(start.get("at"), list) or "R" in start or "Q" in start
    return fields | {"init": {}} if is_spelt_out else fields


def _further_starts(scenario: Data, fit: Fit, K: int) -> list[list[float]]:
    """Return the scenario's starting points, and for each further prototype a training row of its class."""
    xi, classes = fit.train
    further = []
    for S in range(len(scenario.init.points), K):
        rows = np.flatnonzero(classes == S % len(fit.counts)) if scenario.rule.supervised else np.zeros(0, np.int64)
        further.append(xi[rows[S % len(rows)] if len(rows) else S % len(xi)])
    return [*map(list, scenario.init.points), *short(fit.values(np.array(further)))]


def _with_count(scenario: Data, fields: Fields, K: int, fit: Fit | None) -> Fields:
    """Return the fields with K prototypes, which keep what they can of their labels and their starting points."""
    if count_of(scenario, fit) == K:
        return fields if scenario.count else fields | {"K": K}
    fields, points = assigned(fields, "K", K), scenario.init.points
    if scenario.prototypes and fit and fit.labels:
        labels = [*scenario.prototypes, *islice(cycle(fit.labels), len(scenario.prototypes), K)][:K]
        if set(labels) == set(fit.labels):
            fields = assigned(fields, "prototypes", labels)
    if len(points) > K:
        return assigned(fields, "init.at", list(map(list, points[:K])))
    if points and fit and not scenario.dataset.is_own and K * fit.N <= MOST_IN_A_START:
        return assigned(fields, "init.at", _further_starts(scenario, fit, K))
    return with_usual_start(fields)


def _fitting_count(wanted: int, rule: Rule, fit: Fit | None) -> int:
    """Return the number of prototypes nearest to the wanted one that serves the classes, and fills a map's rows."""
    if rule.is_map:
        rows = rule.to_dict()["rows"]
        return min(range(rows, MOST_ON_ROWS + 1, rows), key=lambda K: (abs(K - wanted), -K))
    return max(wanted, len(fit.labels)) if fit and rule.supervised else wanted


def _with_learning(scenario: Data, fields: Fields, fit: Fit | None) -> Fields:
    """Return fields that have another rule or grid, with prototypes that suit it."""
    rule, K = Rule.read(fields["rule"]), count_of(scenario, fit)
    if fit and rule.supervised and not fit.labels:
        raise ScenarioError(f"{rule.title} learns from labels, and these data have none")
    fitting = _fitting_count(K, rule, fit)
    if fitting != K or rule.is_map:
        fields = _with_count(scenario, fields, fitting, fit)
    return with_usual_start(fields) if rule.is_map and scenario.init.is_spelt_out else fields


def _with_rule(scenario: Data, kept: Kept, name: Any) -> tuple[Fields, Kept]:
    """Do as `with_rule`. Steps cannot imitate a map, so they begin as VQ."""
    fields = scenario.to_dict()
    if scenario.rule.is_map and RULES[rule_name(name)].is_own:
        fields, kept = with_rule(fields, kept, "vq")
    return with_rule(fields, kept, name)


def _with_room(fields: Fields) -> Fields:
    """Return the fields with a dimension that can hold their clusters."""
    if "dimension" not in fields["dataset"] or "clusters" not in fields:
        return fields
    least = min(least_for_points(clusters_in(fields).mixture), MOST_DIMENSIONS)
    return assigned(fields, "dataset.dimension", least) if least > float(fields["dataset"]["dimension"]) else fields


def clusters_in(fields: Fields) -> Scenario:
    """Return a scenario of nothing but the clusters in these fields, with their groups of features."""
    return Scenario.read({"task": "dynamics"} | {key: fields.get(key) for key in MODEL_KEYS})


def _of_clusters(scenario: Data, kept: Kept, key: str, value: Any) -> tuple[Fields, Kept]:
    """Return the fields and `kept` after an edit of the Gaussian clusters, or of their groups of features."""
    fields = scenario.to_dict()
    if "clusters" not in fields:
        raise ScenarioError("these data are not drawn from Gaussian clusters")
    match key.split("."):
        case ["clusters", "add" | "remove"]:
            changed, origins = with_clusters(clusters_in(fields), key, value)
            fields = fields | {key: changed.get(key) for key in MODEL_KEYS}
            aside = features.renumbered(kept.features or (), origins) or None
            return _with_room(with_usual_start(fields)), kept.but(typed=(), features=aside)
        case ["clusters", index, "p"] if index != "*":
            return with_prior(fields, kept, index, value)
        case ["features", "1", "share" | "variance" | "signal" as name]:
            fields, kept = features.with_noisy(scenario, kept, name, value)
        case ["features", "round"]:
            fields, kept = features.made_round(scenario, kept)
        case ["features", "restore"]:
            fields, kept = features.restored(scenario, kept)
        case _:
            return assigned(fields, key, value), kept
    return _with_room(fields), kept


def _edited(scenario: Data, kept: Kept, key: str, value: Any, fit: Fit | None) -> tuple[Fields, Kept]:
    """Return the fields and `kept` after one edit. A key that needs no special care is simply assigned."""
    fields = scenario.to_dict()
    match key.split("."):
        case ["rule", "name"]:
            fields, kept = _with_rule(scenario, kept, value)
            return _with_learning(scenario, fields, fit), kept
        case ["rule", "restore"]:
            fields, kept = with_drawing(_with_rule(scenario, kept, "vq")[0] if scenario.rule.is_map else fields, kept)
            return _with_learning(scenario, fields, fit), kept
        case ["rule", "rows"]:
            return _with_learning(scenario, assigned(fields, key, whole_number(value, 1, MOST_ON_ROWS)), fit), kept
        case ["rule", *_] | ["hold"] | ["eta"] | ["metric_rate"]:
            return with_rule_setting(scenario, kept, key, value, variance=1.0)
        case ["K"]:
            K = _fitting_count(whole_number(value, 1, MOST_ON_ROWS), scenario.rule, fit)
            return _with_count(scenario, fields, K, fit), kept
        case ["alpha_max"] if is_one_pass(scenario):
            fields["dataset"]["rows"] = _rows_for(scenario, number(value, *TRAINING_TIME.limits))
        case ["init", "at"]:
            fields["init"] = with_usual_start(fields)["init"]
        case ["clusters" | "features", *_]:
            return _of_clusters(scenario, kept, key, value)
        case ["dataset", "dimension"]:
            return _with_room(assigned(fields, key, whole_number(value, 2, MOST_DIMENSIONS))), kept
        case ["dataset", "labelled"] if value in (True, "true"):
            value = None
            points = fields["dataset"].get("points", [])
            for point in points:
                point[2:] = point[2:] or [1]
        case ["dataset", "decimal"] if value == "file":
            value = None
        case ["dataset", "whiten"] if fields["dataset"].get("standardise") is False:
            del fields["dataset"]["standardise"]
    return assigned(fields, key, value), kept


def with_metric_if_possible(scenario: Data, kept: Kept, fit: Fit | None) -> tuple[Data, Kept]:
    """Return the scenario and `kept`, which holds the metric's rate while the rule or the columns allow no matrix."""
    rate = scenario.metric_rate or kept.metric_rate
    if not rate or fit is None:
        return scenario, kept
    if fit.N > MOST_COLUMNS:
        return scenario.as_task(Data, {"metric_rate": 0}), kept.but(metric_rate=rate)
    fields, kept = with_suited_metric(scenario.to_dict(), kept)
    return (scenario if fields["metric_rate"] == scenario.metric_rate else Data.read(fields)), kept


def edited(scenario: Data, kept: Kept, key: str, value: Any, fit: Fit | None) -> tuple[Data, Kept]:
    """Return the scenario and `kept` after the control with this key has been given a value.

    If that has changed the rows, `suited` must follow.
    """
    fields, kept = _edited(scenario, kept, key, value, fit)
    return with_metric_if_possible(Data.read(fields), kept, fit)


def with_cells(scenario: Data, cells: dict[str, Any]) -> Data:
    """Return the scenario with several overlaps of its clusters set at once, as they may be valid only together."""
    fields = assigned_in_turn(scenario.to_dict(), cells)
    return Data.read(_with_room(features.with_groups(fields, scenario.features)))


def suited(scenario: Data, kept: Kept, before: Fit | None, fit: Fit) -> tuple[Data, Kept]:
    """Return the scenario and `kept` with a learner that suits new rows. It was made for the rows `before`.

    VQ takes the place of a supervised rule for as long as there are no labels.
    """
    K = count_of(scenario, before) if before else count_of(scenario, fit)
    if scenario.rule.supervised and not fit.labels:
        fields, meanwhile = with_rule(scenario.to_dict(), kept, "vq")
        scenario, kept = Data.read(_with_count(scenario, fields, K, before)), steps.put_aside(scenario.rule, meanwhile)
    elif kept.rule and fit.labels and RULES[kept.rule].supervised:
        fields, kept = with_rule(scenario.to_dict(), kept, kept.rule)
        scenario = Data.read(fields)
    has_other_columns = before is not None and before.columns != fit.columns
    has_other_classes = before is not None and before.labels != fit.labels
    if has_other_columns or any(len(point) != fit.N for point in scenario.init.points):
        count = {} if scenario.prototypes else {"K": scenario.count}
        scenario = Data.read(with_usual_start(scenario.to_dict()) | count)
    if has_other_classes and scenario.init.is_spelt_out:
        scenario = Data.read(with_usual_start(scenario.to_dict()))
    if scenario.prototypes and set(scenario.prototypes) != set(fit.labels):
        scenario = scenario.as_task(Data, {"K": K})
    wanted = count_of(scenario, fit) if scenario.rule.supervised else K
    fitting = _fitting_count(wanted, scenario.rule, fit)
    if fitting != count_of(scenario, fit):
        scenario = Data.read(_with_count(scenario, scenario.to_dict(), fitting, fit))
    return with_metric_if_possible(scenario, kept, fit)


def on_other_clusters(scenario: Data, model: Fields) -> Data:
    """Return the scenario on the clusters of a `model`, which has some of the `MODEL_KEYS`."""
    fields = scenario.to_dict() | dict.fromkeys(MODEL_KEYS) | model
    return Data.read(_with_room(with_usual_start(fields) if scenario.init.is_spelt_out else fields))
