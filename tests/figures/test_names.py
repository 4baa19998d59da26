from typing import Annotated

from lvqdash.figures.names import pin_names, rule_words
from lvqdash.rules.steps import Steps
from lvqdash.scenario.common import Cluster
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
