"""Values as programs and people give them."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas
import pytest

import lvqdash
from lvqdash.scenario import read_scenario
from tests.support import scenario, scenario_of_link


@pytest.mark.parametrize("kind", [np.int64, np.uint8, np.float32, np.array, Decimal, Fraction])
def test_any_kind_of_number_is_a_number_and_a_label(kind):
    def fields(number):
        label = int if kind is Fraction else number
        clusters = [{"p": 0.5, "v": number(2), "label": label(3)}, {"p": 0.5, "label": label(4)}]
        sweep = [{"key": "drift", "values": [number(1)]}]
        return scenario(clusters=clusters, K=number(3), eta=number(1), times=[number(5)], sweep=sweep)

    assert read_scenario(fields(kind)) == read_scenario(fields(int))


def test_arrays_and_tables_are_lists():
    given = scenario(
        times=pandas.Series([1, 10, 40]), overlaps=pandas.DataFrame(np.eye(2)), prototypes=np.array([2, 1]),
        rule={"name": np.str_("glvq"), "v_g": np.array(2.0), "normalised": np.True_},
    )  # fmt: skip
    plain = scenario(overlaps=[[1, 0], [0, 1]], prototypes=[2, 1], rule={"name": "glvq", "v_g": 2, "normalised": True})
    assert read_scenario(given) == read_scenario(plain)


@pytest.mark.parametrize("value", [np.True_, np.array([1.0, 2.0]), Decimal("sNaN"), Decimal("1e999"), 1j])
def test_what_is_no_number_is_still_refused(value):
    with pytest.raises(lvqdash.ScenarioError, match="eta: must be a number"):
        read_scenario(scenario(eta=value))


@pytest.mark.parametrize("label", ["👩‍🔬", "👨‍👩‍👧‍👦", "🏴󠁧󠁢󠁳󠁣󠁴󠁿", "می‌خواهم", "🫩"])
def test_a_label_may_hold_joiners(label):
    assert lvqdash.run(scenario(clusters=[{"p": 0.5, "label": label}, {"p": 0.5}])).classes == (label, 2)


def test_an_invisible_character_is_named():
    with pytest.raises(lvqdash.ScenarioError, match=r"label: holds the invisible character U\+202E"):
        read_scenario(scenario(clusters=[{"p": 0.5, "label": "a\u202eb"}, {"p": 0.5}]))


@pytest.mark.parametrize(
    ("typed", "key", "values"),
    [
        ("ETA", "eta", [0.1, 1]),
        ("k", "K", [2, 3]),
        ("Clusters.0.P", "clusters.0.p", [0.2, 0.4]),
        ("rule.lam", "rule.lambda", [0.1, 1]),
        ("Rule.Lambda", "rule.lambda", [0.1, 1]),
        ("Asymmetry", "asymmetry", [0.1, 1]),
        ("RULE", "rule", ["vq", "lvq1"]),
    ],
)
def test_a_sweeps_key_is_spelt_as_freely_as_any(typed, key, values):
    gas = scenario(rule={"name": "ng", "lam": 0.5}, measure="error")
    mine, usual = (lvqdash.run(gas | {"sweep": [{"key": name, "values": values}]}) for name in (typed, key))
    assert mine.measured.tolist() == usual.measured.tolist()
    assert mine.figures()["sweep"].layout == usual.figures()["sweep"].layout


def test_lam_is_lambda_in_a_link_and_in_an_equilibriums_sweep():
    link = "#v=1&clusters.0.p=0.5&clusters.1.p=0.5&rule.name=ng&rule.lam=0.3&eta=1&alpha_max=1&end"
    assert scenario_of_link(link).rule.lam == 0.3
    stored = {"task": "equilibrium", "clusters": [{"p": 1}], "alphas": [3], "sweep": {"key": "lam", "values": [1]}}
    assert lvqdash.run(stored).points[0].result.scenario.lam == 1


@pytest.mark.parametrize("name", ["lvq+/-", "LVQ+/−", "LVQ +/-", "lvq±", "lvq+-"])
def test_lvq_plus_minus_is_lvq_2_1_without_a_window(name):
    assert read_scenario(scenario(rule=name)).rule == lvqdash.Rule(name="lvq21")
    assert read_scenario(scenario(rule="LVQ+")).rule.name == "lvq_plus"
    with pytest.raises(lvqdash.ScenarioError, match="has no window; with one, name it lvq21"):
        read_scenario(scenario(rule={"name": name, "delta": 2}))
