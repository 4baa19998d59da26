"""A page's messages name controls in their words, with their own limits."""

import pickle
import re
from typing import Annotated

import pytest

import lvqdash
from lvqdash import ScenarioError
from lvqdash.schema.parameters import Parameter
from lvqdash.web.framework.state import View
from lvqdash.web.framework.wording import in_words
from tests.support import scenario
from tests.web.asking import ask, opened
from tests.web.browsing import EQUILIBRIUM, LEARNING, STUDIES, Tab

KEY_OR_RAW_NUMBER = r"[a-z]\.[\w*]+\.|\b(eta|beta|delta|lambda|alpha\w*|init|view|lvq21)\b|`|\de[+-]\d|a setting must"
LINK = "v=1&clusters.0.p=0.7&clusters.1.p=0.3&rule.name=lvq21&eta=1&alpha_max=4"
WITH_EVERY_BOX = {
    LEARNING: [("rule.name", "glvq"), ("hold", True), ("priors.shape", "ramp"), ("K", 3)],
    EQUILIBRIUM: [("beta", 0.5)],
    STUDIES: [("view.own", "parameter"), ("view.up.key", "clusters.0.p")],
}


@pytest.mark.parametrize("path", WITH_EVERY_BOX)
def test_every_box_refuses_a_word_with_limits_that_it_keeps(path):
    tab = Tab(path=path).edit(*WITH_EVERY_BOX[path])
    for key in [key for key, value in tab.values.items() if type(value) not in (str, bool)]:
        problem = tab.edit((key, "x")).refused[key]
        assert not re.search(KEY_OR_RAW_NUMBER, problem), key
        limits = re.match(r"must be a (?:whole )?number from (\S+) to (\S+), not 'x'", problem).groups()
        low, high = (float(limit.replace(",", "").replace("−", "-")) for limit in limits)
        for beyond in (low - 1, high + 1):
            assert tab.edit((key, beyond)).refused[key].startswith(problem.partition(", not")[0])


@pytest.mark.parametrize(
    ("path", "key", "value", "problem"),
    [
        (LEARNING, "overlaps.0.1", "x", "must be a number from −1 to 1, not 'x'"),
        (LEARNING, "eta", "eta", "must be a number from 0 to 1000, not 'eta'"),
        (EQUILIBRIUM, "K", "9", "must be a whole number from 2 to 5, not '9'"),
        (EQUILIBRIUM, "clusters.0.v", "3", "must be below 2 while β = 0.5; the annealed approximation needs β·v < 1"),
        (STUDIES, "view.up.high", "2", "must be a number from 0 to 1, not '2'"),
        (STUDIES, "view.course.values.0", "-1", "must be a number from 0 to 1,000,000, not '-1'"),
    ],
)
def test_the_limits_are_those_of_the_control(path, key, value, problem):
    assert Tab(path=path).edit(*WITH_EVERY_BOX[path]).edit((key, value)).refused == {key: problem}


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ("clusters.0.p=2", "the prior p₁ must be a number from 0 to 1, not '2'"),
        ("overlaps.0=1,x&overlaps.1=0,1", "each entry of the table of overlaps must be a number from −1 to 1"),
        ("eta.times=0,1&eta.values=1,x", "the learning rate η must be a number from 0 to 1000"),
        ("pin2.rule.delta=-1", "in pin 2, the window δ must be a number from 0 to 1,000,000"),
        ("rule.v_g=1", "the softness v_G is not used by LVQ 2.1, which takes δ"),
        ("view.N=1", "the dimension N must be a whole number from 4"),
        ("clusters.0.q=1", "there is no setting 'q'"),
    ],
)
def test_a_damaged_link_names_the_control(damage, words):
    (fault,) = opened(f"{LINK}&{damage}&end")[1]
    assert fault.startswith(words)
    assert not re.search(KEY_OR_RAW_NUMBER, fault)


@pytest.mark.parametrize(
    ("path", "view", "words"),
    [
        (STUDIES, "across.key=clusters.0.p&view.up.key=clusters.1.p", "the prior p₁ cannot be varied together with p₂"),
        (STUDIES, "study=schedule&view.low=9&view.high=1", "a low and a higher value of δ, from 0 to 1,000,000"),
        (LEARNING, "simulate=true&view.N=4", "the dimension N must be at least 5"),
    ],
)
def test_a_refused_study_or_simulation_names_the_control(path, view, words):
    remark = ask(path=path, link=f"{LINK}&view.{view}&end")["texts"]["remark"]
    assert words in remark
    assert not re.search(KEY_OR_RAW_NUMBER, remark)


def test_plain_text_stays_as_it_is():
    text = "unknown key; at eta: `init` {0} lvq21 from 1e+06 to -1"
    error = ScenarioError(text, "eta")
    assert (error.problem, str(error), in_words(error)) == (text, f"eta: {text}", text)


def test_a_label_that_looks_like_a_key_stays_text():
    link = f"{LINK}&clusters.0.label=eta&clusters.1.label=lvq1&prototypes=eta,delta&end"
    assert opened(link)[1] == ["no cluster has the label delta; their labels are eta, lvq1"]


def test_an_error_keeps_both_wordings_when_it_is_pickled():
    with pytest.raises(ScenarioError) as raised:
        lvqdash.run(scenario(sweep={"key": "rule.delta", "values": [-1]}))
    error = pickle.loads(pickle.dumps(raised.value))
    assert str(error) == "sweep: at rule.delta = -1.0: rule.delta: must be a number from 0 to 1e+06, not -1.0"
    assert in_words(error) == "at δ = -1, the window δ must be a number from 0 to 1,000,000, not -1"


def test_a_view_names_a_new_parameter_by_its_declaration():
    class Blurred(View):
        blur: Annotated[float, Parameter("Blur", "b", "How soft the plot is.", limits=(0, 1), slider=(0, 1))] = 0.0

    with pytest.raises(ScenarioError) as raised:
        Blurred(blur=2)
    assert in_words(raised.value.within("view")) == "the blur b must be a number from 0 to 1, not 2"
