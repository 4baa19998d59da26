import ast
import pickle
from typing import Annotated
from unittest import mock

import numpy as np
import pytest

import lvqdash
from lvqdash import Rule
from lvqdash.rules import RULES
from lvqdash.rules.regions import winner_regions
from lvqdash.schema.values import within
from lvqdash.version import source_files
from tests.support import RULE_EXAMPLES, rule_id, scenario


@pytest.mark.parametrize("fields", RULE_EXAMPLES, ids=rule_id)
def test_a_rule_is_an_object_of_its_class_and_keeps_the_released_attributes(fields):
    rule = Rule(**{"delta": None, "v_g": None, "normalised": False} | fields)
    assert (type(rule), rule.to_dict().items() >= fields.items()) == (RULES[fields["name"]], True)
    assert [rule.delta, rule.v_g, rule.v_soft, rule.lam] == list(map(fields.get, ["delta", "v_g", "v_soft", "lambda"]))
    assert pickle.loads(pickle.dumps(rule)) == rule == Rule.model_validate(rule.model_dump()) == rule.model_copy()


def test_a_copy_may_change_the_name():
    rule = Rule(name="lvq21", delta=2)
    assert rule.model_copy(update={"name": "lfm"}) == Rule(name="lfm", delta=2)
    assert rule.model_copy(update={"name": "ng", "lam": 1}).model_copy(update={"lam": 2}) == Rule(name="ng", lam=2)


def test_a_new_class_is_a_rule_whose_own_parameters_reach_the_theory():
    with mock.patch.dict(RULES):

        class Scaled(Rule):
            gain: Annotated[float, within(0, 9)]
            identifier, titles, supervised = "scaled", ("Scaled VQ",), False

            def regions(self, right):
                return winner_regions([self.gain] * len(right))

        for gain in (2, 3):
            scaled = lvqdash.run(scenario(rule=Scaled(gain=gain)))
            np.testing.assert_allclose(scaled.Q, lvqdash.run(scenario(rule="vq", eta=0.1 * gain)).Q, atol=1e-6)


def test_nothing_outside_the_rules_tests_a_rules_name():
    tests = [
        f"{path.name}:{node.lineno}"
        for path in source_files()
        # A lesson has steps too.
        if path.parent.name not in ("rules", "content", "lessons")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, (ast.Compare, ast.MatchValue))
        and any(isinstance(part, ast.Constant) and part.value in RULES for part in ast.walk(node))
    ]
    assert tests == []
