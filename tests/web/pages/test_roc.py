"""The exact ROC curve on the learning page."""

import pytest
from pytest import approx

import lvqdash
from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import without_numbers
from lvqdash.scenario.links import Link, write_link
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.jobs import RequestRunner
from lvqdash.web.pages.lessons.quantities import QuantitySource
from tests.support import scenario
from tests.web.asking import ask, finish, plotted, state_of

TAB = ("view.tab", "cost")


def notes(figure):
    return [note["text"] for note in figure["layout"]["annotations"]]


@pytest.mark.parametrize("K", [2, 4])
def test_the_plot_shows_the_librarys_curve_whether_or_not_it_is_a_job(K):
    link = write_link(Link(scenario(K=K, rule="lvq1", times=None, alpha_max=5)))
    reply = finish(TAB, link=link)
    figure, result = reply["figures"]["roc"], lvqdash.run(state_of(reply).scenario)
    _, curve, dot = plotted(figure)
    assert curve[1] == approx(result.roc[:, 0], abs=1e-5)
    assert curve[2] == approx(result.roc[:, 1], abs=1e-5)
    assert [dot[1][0], 1 - dot[2][0]] == approx(result.class_error[-1], abs=1e-6)
    assert figure["layout"]["meta"]["frames"]["times"].exact[[0, -1]].tolist() == [0, 5]
    assert set(notes(figure)) - set(notes(without_numbers(figure, Theme()))) == {f"area at the end {result.auc:.3f}"}


def test_the_cursor_chooses_the_moment():
    result = lvqdash.run(scenario())
    _, curve, dot = result.figure("roc", cursor=10).data
    assert [dot.x[0], 1 - dot.y[0]] == approx(result.class_error[1])
    assert min(abs(curve.x - dot.x[0]) + abs(curve.y - dot.y[0])) < 1e-9


def test_a_rule_without_labels_has_no_plot_and_its_pin_is_left_out():
    assert "roc" not in ask(("rule.name", "vq"), TAB)["figures"]
    figure = ask(("pin.add", ""), ("rule.name", "vq"), ("pin.add", ""), ("rule.name", "lvq1"), TAB)["figures"]["roc"]
    assert len(figure["data"]) == 4
    assert notes(figure)[0].startswith("Pinned VQ left out")


def test_a_lesson_can_ask_for_the_area(shared_cache):
    result = lvqdash.run(scenario())
    source = QuantitySource(result.scenario, dict, Context(Theme(), RequestRunner(shared_cache, {}, advance=True)))
    assert source.value("auc").number == approx(result.auc)
