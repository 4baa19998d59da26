"""Edits of the rule, of the metric that it may learn, and of the tie between η and the rule's softness.

To hold is to give `eta_ratio`, which is η/softness, in place of `eta`, so that η follows the softness.
"""

from typing import Any

from lvqdash import scenario as scenarios
from lvqdash.rules import RULES, Rule
from lvqdash.scenario.edits.fields import rounded, scaled
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.edits.steps import drawing_of, merged, own_drawing, split, switched
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.learner import RATE, Learner
from lvqdash.schema.errors import RuleName, ScenarioError
from lvqdash.schema.parameters import parameters_of
from lvqdash.schema.values import choose, is_unlimited, number

RATIO = parameters_of(Learner)["eta_ratio"]
METRIC_RATE = parameters_of(Learner)["metric_rate"]


def _first(setting: Any) -> float:
    """Return a constant setting, or the first value of a schedule that is not 0."""
    return next(filter(None, setting["values"]), 0.0) if isinstance(setting, dict) else setting


def _softness(fields: Fields) -> Any:
    return fields["rule"][RULES[fields["rule"]["name"]].parameter_key]


def _released(fields: Fields) -> Fields:
    """Return the fields of the same run, with η in place of η/softness."""
    if "eta_ratio" not in fields:
        return fields
    ratio = fields["eta_ratio"]
    return assigned(fields, "eta", scaled(_softness(fields), ratio) if ratio else 0.0)


def held(fields: Fields) -> Fields:
    """Return the fields with η/softness in place of η, at the value that this ratio starts with."""
    return assigned(fields, "eta_ratio", rounded(_first(fields["eta"]) / _first(_softness(fields))))


def _is_proportional(fields: Fields) -> bool:
    """Return whether holding the ratio would leave the run as it is."""
    eta = fields["eta"]
    then = _released(held(fields))["eta"]
    if isinstance(eta, dict) != isinstance(then, dict) or (isinstance(eta, dict) and eta["times"] != then["times"]):
        return False
    pairs = zip(eta["values"], then["values"], strict=True) if isinstance(eta, dict) else [(eta, then)]
    return all(abs(one - other) <= 1e-8 * one for one, other in pairs)


def with_hold(fields: Fields, kept: Kept, hold: bool) -> tuple[Fields, Kept]:
    """Return the fields and `kept` with holding switched on or off.

    An η that holding has replaced comes back, unless its value was changed meanwhile.
    """
    if hold == ("eta_ratio" in fields):
        return fields, kept
    if hold and not RULES[fields["rule"]["name"]].soft:
        raise ScenarioError("this rule has no softness")
    if hold:
        return held(fields), kept.but(hold=False, eta=None if _is_proportional(fields) else RATE.check(fields["eta"]))
    before = assigned(fields, "eta", kept.to_dict().get("eta", 0))
    fields = before if held(before) == fields else _released(fields)
    return fields, kept.but(hold=False, eta=None)


def can_learn_metric(rule: Rule, task: str) -> bool:
    """Return whether a rule can learn a metric in the task of this name."""
    kind = scenarios.TASKS[task]
    return rule.can_learn_metric and (not rule.normalised or (issubclass(kind, Learner) and kind.learns_matrix))


def waiting_rate(learner: Learner, kept: Kept) -> float:
    """Return the rate of the metric that is put aside because this learner's rule cannot use it, or else 0."""
    return 0.0 if can_learn_metric(learner.rule, learner.task) else kept.metric_rate


def with_suited_metric(fields: Fields, kept: Kept) -> tuple[Fields, Kept]:
    """Return the fields and `kept`. The fields hold the rate of the metric if their rule can use it, else `kept`."""
    rate = fields.get("metric_rate") or kept.metric_rate
    if not rate:
        return fields, kept
    try:
        rule = Rule.read(fields["rule"])
    except ScenarioError as error:
        raise error.within("rule") from None
    if can_learn_metric(rule, fields["task"]):
        return fields | {"metric_rate": rate}, kept.but(metric_rate=0.0)
    return fields | {"metric_rate": 0.0}, kept.but(metric_rate=rate)


def with_rule(fields: Fields, kept: Kept, name: Any) -> tuple[Fields, Kept]:
    """Return the fields and `kept` with the rule of this name.

    η stays, and the new rule's parameter has the value that it last had under any rule. The rate of the metric waits
    for a rule that can learn one.
    """
    kind = RULES[choose(name, map(RuleName, RULES))]
    old = Rule.read(fields["rule"])
    by_parameter = {rule.parameter_key: rule for rule in (*kept.rules, old) if rule.parameter_key}
    model, kept = switched(old, kind.usual(), kept)
    model = by_parameter.pop(kind.parameter_key or "", model)
    rule = {key: value for key, value in model.to_dict().items() if key in kind.known_keys()}
    hold = kept.hold or "eta_ratio" in fields
    fields = _released(fields) | {"rule": rule | {"name": kind.identifier}}
    if hold and kind.soft and _is_proportional(fields) and held(fields)["eta_ratio"] <= RATIO.limits[1]:
        fields = held(fields)
        hold = False
    unusual = tuple(each for each in by_parameter.values() if each != each.usual())
    return with_suited_metric(fields, kept.but(rules=unusual, rule=None, hold=hold))


def with_drawing(fields: Fields, kept: Kept) -> tuple[Fields, Kept]:
    """Return the fields and `kept` with the user's last drawing back. A drawing that it replaces is kept in turn."""
    drawing = kept.drawing
    if drawing is None:
        raise ScenarioError("there is no earlier drawing")
    replaced = own_drawing(Rule.read(fields["rule"]), kept)
    fields, kept = with_rule(fields, kept, drawing.name)
    return with_suited_metric(fields | {"rule": drawing.to_dict()}, kept.but(source=None, drawing=replaced))


def with_rule_setting(learner: Learner, kept: Kept, key: str, value: Any, variance: float) -> tuple[Fields, Kept]:
    """Return the fields and `kept` after an edit of η, `hold`, `metric_rate`, or a parameter or a step of the rule.

    The `variance` of the data sets the width of a new step.
    """
    return with_suited_metric(*_with_setting(learner, kept, key, value, variance))


def _with_setting(learner: Learner, kept: Kept, key: str, value: Any, variance: float) -> tuple[Fields, Kept]:
    """Do as `with_rule_setting`, whatever becomes of the metric. A key that needs no special care is assigned."""
    fields = learner.to_dict()
    match key.split("."):
        case ["rule", "split"]:
            rule = split(drawing_of(learner.rule), value, variance)
            return fields | {"rule": rule.to_dict()}, kept.but(source=None)
        case ["rule", "merge"]:
            rule = merged(drawing_of(learner.rule), value)
            return fields | {"rule": rule.to_dict()}, kept.but(source=None)
        case ["rule", "split" | "merge" | "edges" | "right" | "wrong", *_]:
            drawing_of(learner.rule)  # This refuses any other rule.
            kept = kept.but(source=None)
        case ["rule", "delta"] if is_unlimited(value):
            value = None
        case ["metric_rate"]:
            value, kept = number(value, *METRIC_RATE.limits), kept.but(metric_rate=0.0)
        case ["hold"]:
            return with_hold(fields, kept, bool(value))
        case ["eta"] if "eta_ratio" in fields:
            return held(assigned(fields, "eta", number(value, *RATE.limits))), kept
    return assigned(fields, key, value), kept
