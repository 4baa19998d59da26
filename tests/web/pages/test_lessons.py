import re

import pytest

from lvqdash.content.loader import built_in
from tests.web.asking import ask, at_step, check_figures

STEPS = [(name, step) for name, lesson in built_in().lessons.items() for step in range(1, len(lesson.steps) + 1)]


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_a_step_shows_its_figure_and_sliders_and_keeps_its_answer_until_a_guess(name, number):
    step, reply = built_in().lessons[name].steps[number - 1], at_step(name, number)
    check_figures(reply)
    assert list(reply["figures"]) == list(step.plots)
    assert set(step.sliders) <= set(reply["values"])
    assert reply["slots"].count('"data-control"') == len(step.sliders) + 1
    assert '"answer right"' not in reply["slots"]
    assert '"answer right"' in at_step(name, number, ("guess", step.correct))["slots"]


def test_a_changed_figure_is_in_the_link_until_it_is_reset():
    moved = at_step("2-windows", 2, ("rule.delta", 9))
    assert ask(path="/lessons", link=moved["link"])["values"]["rule.delta"] == 9
    assert ask(("reset", ""), path="/lessons", link=moved["link"])["link"] == at_step("2-windows", 2)["link"]


def test_a_link_to_a_missing_step_says_so():
    assert at_step("2-windows", 9)["faults"] == ["there is no step 9 of a lesson '2-windows'"]
    assert "Each takes" in at_step("gone")["slots"]


def test_a_task_hides_the_numbers_until_they_are_asked_for():
    task = ask(("view.title", "Week 3"), ("view.question", "Lower?"), ("view.hide", True), path="/equilibrium")
    assert (task["texts"]["title"], task["texts"]["state0.0"]) == ("Week 3", "?")
    assert "3.719" not in str([task["texts"], task["slots"], task["figures"]["branches"]["layout"]])
    shown = ask(("view.hide", "false"), path="/equilibrium", link=task["link"])
    assert ("E = −0.56" in shown["texts"]["headline"], shown["texts"]["question"]) == (True, "Lower?")


@pytest.mark.parametrize(
    ("name", "number", "edits", "quoted"),
    [
        ("1-order-parameters", 2, [], "0.079"),
        ("1-order-parameters", 2, [("clusters.*.ell", 1)], "0.240"),
        ("1-order-parameters", 4, [("eta", 0.05), ("alpha_max", 1000)], "0.211"),
        ("3-soft-rules", 4, [("rule.v_soft", 20)], "0.206"),
    ],
)
def test_an_answer_quotes_what_the_headline_shows(name, number, edits, quoted):
    assert quoted in built_in().lessons[name].steps[number - 1].answer
    assert quoted in at_step(name, number, *edits)["texts"]["headline"]


def test_a_plot_that_gives_the_answer_away_waits_for_the_prediction():
    assert [list(at_step("2-windows", 3, *edits)["figures"]) for edits in ([], [("guess", 1)])] == [
        ["limit"],
        ["limit", "size"],
    ]


@pytest.mark.parametrize("reading", ["glossary", "teachers"])
def test_the_way_back_from_a_text_keeps_the_prediction_and_the_sliders(reading):
    worked = at_step("2-windows", 2, ("rule.delta", 9), ("guess", 1))
    path, link = worked["links"]["glossary"]
    slots = ask(path=path, link=link.replace("reading=glossary", f"reading={reading}"))["slots"]
    back = re.search(r'"href":"[^"#]*#([^"]*)"', slots)[1]
    assert ask(path=path, link=back)["link"] == worked["link"]


@pytest.mark.parametrize("excerpt", [[], [("view.plots", "curve"), ("view.sliders", "eta")]])
def test_reset_returns_to_the_task_as_it_was_set_and_a_preset_keeps_the_question(excerpt):
    set_by_teacher = [("eta", 2), ("pin.add", ""), ("view.question", "Lower?"), ("view.hide", True), *excerpt]
    task = ask(*set_by_teacher)["link"]
    changed = ask(("eta", 1), ("pin.remove", 1), link=task)["link"]
    assert ask(("reset", ""), link=changed)["link"] == task
    texts = ask(("preset", "03-lvq1"), link=changed)["texts"]
    assert (texts["question"], texts["headline"]) == ("Lower?", "The numbers are hidden")
