from typing import Annotated

import pytest

from lvqdash.figures.names import pin_names, rule_words
from lvqdash.rules.steps import Steps
from lvqdash.scenario.common import Cluster
from lvqdash.scenario.data import Data
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.schema.parameters import Parameter


class SkewedCluster(Cluster):
    skew: Annotated[float, Parameter("Skew", "s", "A new parameter.", limits=(0, 1), slider=(0, 1))] = 0.0


class Extended(Dynamics):
    clusters: tuple[SkewedCluster, ...]
    blur: Annotated[float, Parameter("Blur", "b", "A new parameter.", limits=(0, 1), slider=(0, 1))] = 0.0


def extended(skew=0.0, blur=0.0):
    clusters = [{"p": 0.5}, {"p": 0.5, "skew": skew}]
    return Extended.read({"rule": "lvq1", "eta": 1, "alpha_max": 5, "clusters": clusters, "blur": blur})


def test_a_pin_is_named_by_any_declared_parameter():
    assert pin_names({1: extended(skew=0.3), 2: extended(blur=0.2)}, extended()) == {1: "s₂ = 0.3", 2: "b = 0.2"}


def test_a_short_name_can_say_what_its_symbols_stand_for():
    names = pin_names({1: extended(skew=0.3), 2: extended(skew=0.1, blur=0.2)}, extended(), explained=True)
    assert names == {1: "skew s₂ = 0.3", 2: "skew s₂ = 0.1, blur b = 0.2"}


def test_a_drawn_rule_is_named_with_its_number_of_steps():
    assert rule_words(Steps.usual()) == "Your own rule, 2 steps"
    assert rule_words(Steps.of([], [1], [-1])) == "Your own rule, 1 step"


MOONS = {"dataset": "moons", "rule": {"name": "som", "lambda": 2}, "K": 4, "eta": 1, "epochs": 20}
POINTS = [[index, index % 7] for index in range(500)]


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({"dataset": "breast_cancer"}, "breast cancer"),
        ({"dataset": {}}, "your table"),
        ({"dataset": {"points": POINTS}}, "500 drawn points"),
        ({"dataset": {"name": "moons", "rows": 50, "test_share": 0}}, "50 points, 0 % held out"),
        ({"dataset": {"name": "moons", "labelled": False, "standardise": True}}, "without labels, standardised"),
        ({"dataset": "clusters", "clusters": [{"p": 0.5}, {"p": 0.5}]}, "Gaussian clusters"),
        ({"init": {"at": "means"}}, "start on the means"),
        ({"init": {"at": POINTS[:4]}}, "another start"),
        ({"epochs": 5, "seed": 3}, "5 epochs, seed 3"),
        ({"eta_decay": 10, "lambda_decay": 4}, "η₀/η = 10, λ₀/λ = 4"),
        ({"rule": {"name": "som", "lambda": 2, "rows": 2}, "K": 6}, "grid of 2 rows, K = 6"),
        ({"rule": "vq"}, "VQ"),
    ],
)
def test_a_pin_on_actual_points_is_named_by_how_it_differs(changes, name):
    assert pin_names({1: Data.read(MOONS | changes)}, Data.read(MOONS)) == {1: name}


def test_as_many_drawn_points_are_told_apart_without_being_listed():
    one, other = (Data.read(MOONS | {"dataset": {"points": points}}) for points in (POINTS[1:], POINTS[:-1]))
    assert pin_names({1: other}, one) == {1: "other points"}
