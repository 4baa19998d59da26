import json

import pytest

import lvqdash
from lvqdash.content.loader import built_in
from tests.web.asking import ask, at_step, check_figures, plotted, replies, state_of

STEPS = [(name, step) for name, lesson in built_in().lessons.items() for step in range(1, len(lesson.steps) + 1)]


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_a_step_shows_its_figure_and_sliders_and_keeps_its_answer_until_a_guess(name, number):
    step, reply = built_in().lessons[name].steps[number - 1], at_step(name, number)
    check_figures(reply)
    assert list(reply["figures"]) == list(step.plots)
    assert set(step.sliders) <= set(reply["values"])
    assert reply["slots"].count('"data-control"') == len(step.sliders) + 1
    assert ('"verdict"' in reply["slots"], "right" in reply["question"]) == (False, False)
    answered = at_step(name, number, ("guess", 1))
    assert '"verdict"' in answered["slots"]
    assert step.number or answered["question"].get("right") == step.correct


def test_a_changed_figure_is_in_the_link_until_it_is_reset():
    moved = at_step("2-windows", 2, ("rule.delta", 9))
    assert ask(path="/lessons", link=moved["link"])["values"]["rule.delta"] == 9
    assert ask(("reset", ""), path="/lessons", link=moved["link"])["link"] == at_step("2-windows", 2)["link"]


def test_a_link_to_a_missing_step_says_so():
    late, gone = at_step("2-windows", 9), at_step("gone", 2)
    assert late["notes"] == ["This lesson has no step 9 now, so it opens at its first."]
    assert ("This server does not have it" in gone["slots"], "view.lesson=gone&view.step=2" in gone["link"]) == (
        True,
        True,
    )
    assert late["faults"] == gone["faults"] == []


def test_a_task_hides_the_numbers_until_they_are_asked_for():
    task = ask(("view.title", "Week 3"), ("view.question", "Lower?"), ("view.hide", True), path="/equilibrium")
    assert ("Week 3" in task["slots"], task["texts"]["state0.0"]) == (True, "?")
    assert "3.719" not in str([task["texts"], task["slots"], task["figures"]["branches"]["layout"]])
    shown = ask(("view.hide", "false"), path="/equilibrium", link=task["link"])
    assert ("quantisation error\xa0−0.560" in shown["texts"]["headline"], "Lower?" in shown["slots"]) == (True, True)


@pytest.mark.parametrize(
    ("path", "edits"),
    [
        ("/", [("view.tab", "window")]),
        ("/equilibrium", [("view.relief", "surface")]),
        ("/studies", [("view.study", "rules")]),
    ],
)
def test_a_task_can_hide_the_curves_too(path, edits):
    task = ask(*edits, ("view.hide", True), ("view.hide_curves", True), path=path)
    check_figures(task)
    assert [figure["data"] for figure in task["figures"].values()] == [[]] * len(task["figures"]) != []
    assert "I have predicted" in task["slots"]
    shown = ask(("view.hide", "false"), path=path, link=task["link"])
    assert shown["figures"] == ask(*edits, path=path)["figures"]


def test_a_shared_question_has_its_formulas_set_and_all_else_stays_text():
    slots = json.loads(ask(("view.question", r"Is $\eta$ <b>*low*</b> at $5 or $6, $\def\a#1{#1}$?"))["slots"])
    wanted = r"Is <math><mi>η</mi></math> &lt;b&gt;*low*&lt;/b&gt; at $5 or $6, $\def\a#1{#1}$?"
    assert repr(wanted) in repr(slots)


def test_a_steps_pin_is_trained_as_long_as_its_run():
    longer = at_step("2-windows", 2, ("alpha_max", 1000))
    assert [pin.end for pin in state_of({"link": longer["link"].partition("&view.")[0] + "&end"}).pins.values()] == [
        1000
    ]
    ends = sorted(y[-1] for _, x, y, _ in plotted(longer["figures"]["curve"]) if len(x) > 20)
    assert ends[-1] == pytest.approx(0.2, abs=1e-3) != ends[0]


def test_a_sheet_has_every_step_and_only_its_key_has_the_answers():
    lesson, cards = built_in().lessons["2-windows"], ["step1-curve", "step3-limit", "step3-size"]
    sheet, key = (
        list(
            replies(
                path="/lessons", link=f"view.lesson=2-windows&view.reading={reading}", plots=dict.fromkeys(cards, True)
            )
        )
        for reading in ("sheet", "key")
    )
    sheet, key = (each[-1] | {"slots": each[0]["slots"]} for each in (sheet, key))
    assert [each["slots"].count('"sheet-step"') for each in (sheet, key)] == [len(lesson.steps)] * 2
    assert [word in sheet["slots"] for word in ("cube root", '"ticked"', "right5")] == [False] * 3
    assert ("cube root" in key["slots"], key["slots"].count('"ticked"'), key["texts"]["right5"]) == (True, 4, "3.4")
    assert (sheet["lasting"], key["lasting"]) == (cards[:2], cards)
    assert plotted(sheet["figures"]["step1-curve"])[0][2] == pytest.approx(
        plotted(at_step("2-windows")["figures"]["curve"])[0][2]
    )


def test_a_plot_that_gives_the_answer_away_waits_for_the_prediction():
    assert [list(at_step("2-windows", 3, *edits)["figures"]) for edits in ([], [("guess", 1)])] == [
        ["limit"],
        ["limit", "size"],
    ]


@pytest.mark.parametrize("reading", ["glossary", "teachers", "answers"])
def test_the_way_back_from_a_text_keeps_the_prediction_and_the_sliders(reading):
    worked = at_step("2-windows", 2, ("rule.delta", 9), ("guess", 1))["link"]
    text = ask(path="/lessons", link=worked.replace("&end", f"&view.reading={reading}&end"))["link"]
    assert ask(path="/lessons", link=text.replace(f"&view.reading={reading}", ""))["link"] == worked


@pytest.mark.parametrize("excerpt", [[], [("view.plots", "curve"), ("view.sliders", "eta")]])
def test_reset_returns_to_the_task_as_it_was_set_and_a_preset_keeps_the_question(excerpt):
    set_by_teacher = [("eta", 2), ("pin.add", ""), ("view.question", "Lower?"), ("view.hide", True), *excerpt]
    task = ask(*set_by_teacher)["link"]
    changed = ask(("eta", 1), ("pin.remove", 1), link=task)["link"]
    assert ask(("reset", ""), link=changed)["link"] == task
    other = ask(("preset", "03-lvq1"), link=changed)
    assert ("Lower?" in other["slots"], other["texts"]["headline"]) == (True, "The numbers are hidden.")


def test_the_progress_to_a_goal_gives_an_error_as_the_question_does_and_as_the_headline_does():
    reply = at_step("1-order-parameters", 6)
    error = lvqdash.run(built_in().lessons["1-order-parameters"].steps[5].scenario).error[-1]
    progress = f"Now the error ε is {error:.4f}, or {100 * error:.2f}\N{NO-BREAK SPACE}%. The goal: below 0.23."
    assert (reply["texts"]["goal"], reply["question"]["value"]) == (progress, f"ε = {error:.5g}")
