"""Only the parts of a figure that the browser lacks are sent."""

import pytest

from lvqdash.web.framework.figure_parts import in_parts
from tests.web.asking import ask


def assembled(reply, known):
    parts = known | reply["parts"]
    return {
        name: {
            "data": [parts[mark] for mark in of["data"]],
            "layout": parts[of["layout"]] | {"meta": parts[of["meta"]]},
        }
        for name, of in reply["outlines"].items()
    }


@pytest.mark.parametrize(("path", "key", "value"), [("/", "rule.delta", 6), ("/equilibrium", "alphas", 6)])
def test_the_parts_that_are_sent_and_those_known_give_the_whole_figures(path, key, value):
    first, second = ask(path=path), ask((key, value), path=path)
    known = in_parts(first, ())["parts"]
    sent = in_parts(second, known)
    assert assembled(sent, known) == second["figures"]
    assert 0 < len(sent["parts"]) < len(known)
    assert in_parts(first, known)["parts"] == {}


def test_a_window_moves_only_the_error_on_the_learning_curve():
    first, second = (in_parts(ask(("rule.delta", delta)), ())["outlines"]["curve"] for delta in (5, 5.2))
    assert sum(before != after for before, after in zip(first["data"], second["data"], strict=True)) == 1
    assert first["layout"] == second["layout"]
