"""Edits of the rule, and of the tie between η and the rule's softness."""

from typing import Any

from lvqdash.rules import RULES, Rule
from lvqdash.scenario.edits.fields import rounded
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.edits.steps import as_steps
from lvqdash.scenario.keys import Fields, assigned
from lvqdash.scenario.learner import RATE, Learner
from lvqdash.schema.errors import RuleName, ScenarioError
from lvqdash.schema.parameters import parameters_of
from lvqdash.schema.values import choose

RATIO = parameters_of(Learner)["eta_ratio"]


def _first(setting: Any) -> float:
    """Of a schedule, the first value at which anything is learnt."""
    return next(filter(None, setting["values"]), 0.0) if isinstance(setting, dict) else setting


def _softness(fields: Fields) -> Any:
    return fields["rule"][RULES[fields["rule"]["name"]].parameter_key]


def _released(fields: Fields) -> Fields:
    """The same run, with η in place of η/softness."""
    if "eta_ratio" not in fields:
        return fields
    ratio, softness = fields["eta_ratio"], _softness(fields)
    if ratio and isinstance(softness, dict):
        return assigned(fields, "eta", softness | {"values": rounded([ratio * v for v in softness["values"]])})
    return assigned(fields, "eta", rounded(ratio * _first(softness)))


def held(fields: Fields) -> Fields:
    """With η/softness in place of η, at the value that it starts with."""
    return assigned(fields, "eta_ratio", rounded(_first(fields["eta"]) / _first(_softness(fields))))


def _is_proportional(fields: Fields) -> bool:
    """Whether holding the ratio would leave the run as it is."""
    eta, then = fields["eta"], _released(held(fields))["eta"]
    if isinstance(eta, dict) != isinstance(then, dict) or (isinstance(eta, dict) and eta["times"] != then["times"]):
        return False
    pairs = zip(eta["values"], then["values"], strict=True) if isinstance(eta, dict) else [(eta, then)]
    return all(abs(one - other) <= 1e-8 * one for one, other in pairs)


def with_hold(fields: Fields, kept: Kept, hold: bool) -> tuple[Fields, Kept]:
    """An η that holding has replaced comes back, unless its value was changed meanwhile."""
    if hold == ("eta_ratio" in fields):
        return fields, kept
    if hold and not RULES[fields["rule"]["name"]].soft:
        raise ScenarioError("this rule has no softness")
    if hold:
        return held(fields), kept.but(hold=False, eta=None if _is_proportional(fields) else RATE.check(fields["eta"]))
    before = assigned(fields, "eta", kept.to_dict().get("eta", 0))
    return before if held(before) == fields else _released(fields), kept.but(hold=False, eta=None)


def own_drawing(rule: Rule, kept: Kept) -> Rule | None:
    """A drawn rule, unless it is still the copy of another."""
    return rule if rule.is_drawn and not (kept.source and as_steps(kept.source) == rule) else None


def with_rule(fields: Fields, kept: Kept, name: Any) -> tuple[Fields, Kept]:
    """η stays, and the new rule's parameter has the value that it last had under any rule.

    A drawn rule starts from the one that it replaces, unless it only had to give way to that for a while.
    """
    kind, old = RULES[choose(name, map(RuleName, RULES))], Rule.read(fields["rule"])
    known = {rule.parameter_key: rule for rule in (*kept.rules, old) if rule.parameter_key}
    last = known.pop(kind.parameter_key or "", kind.usual())
    if old.is_drawn and not kind.is_drawn:
        kept = kept.but(source=None, drawing=own_drawing(old, kept) or kept.drawing)
    elif old.is_drawn:
        last = old
    elif kind.is_drawn and kept.rule == kind.identifier and kept.drawing:
        last, kept = kept.drawing, kept.but(drawing=None)
    elif kind.is_drawn:
        last, kept = as_steps(old), kept.but(source=old)
    rule = {key: value for key, value in last.to_dict().items() if key in kind.known_keys()} | {"name": kind.identifier}
    hold, fields = kept.hold or "eta_ratio" in fields, _released(fields) | {"rule": rule}
    if hold and kind.soft and _is_proportional(fields) and held(fields)["eta_ratio"] <= RATIO.limits[1]:
        hold, fields = False, held(fields)
    return fields, kept.but(rules=tuple(each for each in known.values() if each != each.usual()), rule=None, hold=hold)


def with_drawing(fields: Fields, kept: Kept) -> tuple[Fields, Kept]:
    """The user's last drawing again. One that this replaces is kept in turn."""
    if (drawing := kept.drawing) is None:
        raise ScenarioError("there is no earlier drawing")
    replaced = own_drawing(Rule.read(fields["rule"]), kept)
    fields, kept = with_rule(fields, kept, drawing.name)
    return fields | {"rule": drawing.to_dict()}, kept.but(source=None, drawing=replaced)
