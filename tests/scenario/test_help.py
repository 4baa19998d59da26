"""`help()` on a public class is enough to use it."""

import inspect
import re
import textwrap
from typing import Annotated

import pytest

import lvqdash
from lvqdash import Cluster, Dynamics, Rule
from lvqdash.rules import RULES
from lvqdash.scenario import TASKS
from lvqdash.scenario.axis import Axis
from lvqdash.scenario.learner import Start
from lvqdash.schema.model import Model
from lvqdash.schema.parameters import Parameter, declarations_of, parameters_of

PUBLIC = {name: getattr(lvqdash, name) for name in lvqdash.__all__}
MODELS = [each for each in PUBLIC.values() if inspect.isclass(each) and issubclass(each, Model)]
RESULTS = [each for each in PUBLIC.values() if inspect.isclass(each) and issubclass(each, lvqdash.Result)]


def entries(model):
    """Return the text of each field's entry in the help, by the field's name."""
    _, listing = inspect.getdoc(model).split("\nAttributes:\n")
    found = re.findall(r"^    (\S+?)(?: \(or \w+\))?: (.*(?:\n {8}.*)*)", listing, re.MULTILINE)
    return {name: " ".join(text.split()) for name, text in found}


@pytest.mark.parametrize("model", [*MODELS, *RULES.values(), Start, Axis], ids=lambda model: model.__name__)
def test_every_field_has_its_meaning_in_the_help(model):
    listed = entries(model)
    for name in model.model_fields:
        assert not listed[name].startswith(("It is a", "It is one of", "It is text", "It has no", "The default")), name


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_a_task_explains_itself_its_parameters_and_its_measures(task):
    introduction = task.__doc__.partition("Attributes:")[0]
    assert "`lvqdash.run` returns" in " ".join(introduction.split())
    assert all(f"`{measure}`" in introduction for measure in task.measures)
    text = " ".join(entries(task).values())
    for key, parameter in declarations_of(task).items():
        assert parameter.help in text or key.startswith(("rule.", "dataset.", "clusters."))


@pytest.mark.parametrize("model", [model for model in MODELS if model is not lvqdash.Dataset], ids=lambda m: m.__name__)
def test_the_example_is_valid(model):
    example = re.search(r"\n\n((?: {4}.*\n)+)", model.__doc__)[1]
    exec(textwrap.dedent(example), PUBLIC | {"lvqdash": lvqdash})


@pytest.mark.parametrize("result", RESULTS, ids=lambda result: result.__name__)
def test_a_result_explains_all_that_it_reports(result):
    _, listing = inspect.getdoc(result).split("\nAttributes:\n")
    heads = re.findall(r"^    (\w+(?:,\s+\w+)*):", listing, re.MULTILINE)
    assert set(result.reported) <= set(re.findall(r"\w+", " ".join(heads)))


def test_nested_input_is_explained():
    listed = entries(Dynamics)
    assert {"init.R", "init.asymmetry", "sweep[i].key", "clusters[i].v"} <= listed.keys()
    assert "help(lvqdash.Rule)" in listed["rule"]
    assert all(f"The rule `{name}`" in Rule.__doc__ for name in RULES)
    assert all(parameter.help in " ".join(entries(Rule).values()) for parameter in parameters_of(RULES["ng"]).values())


def test_a_new_parameter_shows_up_by_itself():
    class Skewed(Cluster):
        """A lopsided cluster."""

        skew: Annotated[float, Parameter("Skew", "s", "How lopsided it is.", limits=(-1, 1), slider=(-1, 1))] = 0.0

    assert entries(Skewed)["skew"] == "How lopsided it is. It is a number from -1 to 1. The default is 0.0."
    assert entries(Skewed)["v"] == entries(Cluster)["v"]
