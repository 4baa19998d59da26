"""A lecturer edits a lesson that students are working on."""

import json
from pathlib import Path

import pytest

from lvqdash.cli import main
from lvqdash.content.loader import built_in
from lvqdash.rules import RULES
from lvqdash.scenario.links import read_link
from lvqdash.web.framework.markup import markdown
from lvqdash.web.framework.plain_formulas import in_plain_text
from lvqdash.web.site import SITE
from tests.content.samples import CHOICE, NUMBER, lesson, step
from tests.web.asking import ask, at_step


@pytest.fixture
def week(tmp_path, monkeypatch):
    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(tmp_path))
    return lambda *steps: (tmp_path / "week.toml").write_text(lesson(*steps), "utf-8")


def test_the_identities_that_students_have_stored_stay_the_same():
    assert built_in().lessons["2-windows"].identities[:2] == ["d95e9e67-3e0da2", "fc4dd4-4f5e83"]


def test_a_link_finds_its_question_after_a_step_is_inserted(week):
    week(CHOICE, NUMBER)
    handed_in = at_step("week", 2, ("eta", 0.5), ("typed", 0.24), ("guess", 1))
    week(step(), CHOICE, NUMBER.replace('title = "Step"', 'title = "Renamed"'))
    again = ask(path="/lessons", link=handed_in["link"])
    assert (again["question"], again["notes"], again["values"]["eta"]) == (handed_in["question"], [], 0.5)
    assert again["link"] == handed_in["link"].replace("view.step=2", "view.step=3")


@pytest.mark.parametrize(
    "changed",
    [
        [step(), NUMBER.replace("eta = 1", "eta = 2")],
        [NUMBER + "view.source = 'breast_cancer'\n"],
        [NUMBER.replace("0.005", "0.001")],
        [CHOICE],
    ],
)
def test_an_answer_does_not_count_for_a_question_that_has_changed(week, changed):
    week(NUMBER)
    handed_in = at_step("week", 1, ("typed", 0.24), ("guess", 1))
    week(*changed)
    again = ask(path="/lessons", link=handed_in["link"])
    assert again["question"]["id"] == at_step("week", len(changed))["question"]["id"] != handed_in["question"]["id"]
    assert ("guess" in again["link"], "has been changed" in again["notes"][0], again["faults"]) == (False, True, [])


def test_a_step_that_names_its_identity_keeps_its_answers_when_it_is_reworded(week):
    week(CHOICE)
    handed_in = at_step("week", 1, ("guess", 2))
    identity = read_link(handed_in["link"]).view["asked"]
    reworded = CHOICE.replace("Which", "What").replace("eta = 1", "eta = 2") + f"identity = '{identity}'\n"
    week(step(), reworded, reworded)
    again = ask(path="/lessons", link=handed_in["link"])
    assert (again["question"]["id"], again["notes"], again["values"]["eta"]) == (f"week:{identity}", [], 2)
    assert "view.guess=2" in again["link"]
    assert SITE.content.load().lessons["week"].identities[1:] == [identity, f"{identity}-2"]


@pytest.mark.parametrize("given", ["'first'", "3", "'week:68677253-bd2704'", "''"])
def test_what_is_no_identity_is_refused(week, given):
    week(step(f"identity = {given}"))
    (fault,) = SITE.content.load().faults
    assert "line 12: steps.0.identity" in fault and "view.asked=" in fault


def test_a_link_of_format_1_opens_with_its_answer(week):
    week(CHOICE, NUMBER)
    reply = ask(path="/lessons", link="v=1&view.lesson=week&view.step=2&view.guess=1&view.typed=0.24&end")
    assert (reply["question"]["right"], "view.typed=0.24" in reply["link"]) == (pytest.approx(0.24, abs=1e-3), True)


def test_two_equal_steps_are_two_questions(week):
    week(CHOICE, CHOICE)
    first, second = (at_step("week", number) for number in (1, 2))
    assert first["question"]["id"] != ask(path="/lessons", link=second["link"])["question"]["id"]


def test_a_typo_in_a_live_lesson_blames_no_link_and_loses_no_work(week):
    week(CHOICE)
    working = at_step("week", 1, ("eta", 3), ("guess", 2))["link"]
    week(CHOICE.replace("plots", "plotz"))
    broken = ask(path="/lessons", link=working)
    assert (broken["faults"], "Its file has a mistake" in broken["slots"]) == ([], True)
    week(CHOICE)
    assert ask(path="/lessons", link=broken["link"])["link"] == working


@pytest.mark.parametrize(
    ("lines", "sliders", "words"),
    [
        ("goal = { of = 'held_out_error', below = 0.2 }", ["eta"], "goal.of: 'held_out_error' has no value"),
        ("goal = { of = 'plateau_length', above = 1 }", ["eta", "view.log_time"], "'plateau_length' has no value"),
        ("goal = { of = 'critical_delta', below = 2 }", ["eta"], "'critical_delta' has no value"),
        ("goal = { of = 'cots', below = 2 }", ["eta"], "goal.of: 'cots' is not known"),
        ("goal = { of = 'cost', below = 2 }", ["eta"], "goal.of: 'cost' is not reported with these settings"),
        ("number = { of = 'error', with = { alpha_max = 9 }, tolerance = 0.1 }", ["eta"], "no slider for it"),
        ("goal = { of = 'delta_q', below = 2 }\nscenario.K = 3", ["K"], None),
    ],
)
def test_a_step_that_cannot_be_solved_is_reported(week, lines, sliders, words):
    week(step(f"question = 'Well?'\n{lines}", sliders))
    faults = SITE.content.load().faults
    assert [words in fault and fault.startswith("week.toml, line") for fault in faults] == ([True] if words else [])


def test_the_built_in_lessons_can_all_be_solved():
    assert [str(fault) for each in built_in().lessons.values() for fault in SITE.content.check(each)] == []


@pytest.mark.parametrize(
    ("source", "formulas"),
    [
        ("Tea is $3 and a cake $4.", 0),
        ("From $5-$10, or ($6).", 0),
        ("3$ and 4$ each", 0),
        (r"It costs $3, and $\eta$ is free.", 1),
        (r"$2x$, $3$, $ y $, 2$\pi$ and $1 + 1 = 2$.", 5),
    ],
)
def test_a_price_is_no_formula(source, formulas):
    html = markdown(source).source
    assert (html.count("<math"), html.count("$")) == (formulas, source.count("$") - 2 * formulas)


def test_a_presets_formulas_are_spelt_out(tmp_path, monkeypatch):
    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(tmp_path))
    words = "title = 'Small $\\eta^2$'\ndescription = 'With $v_1 = \\frac{1}{2}$ & <b>, $\\tilde\\alpha$'\n"
    (tmp_path / "mine.toml").write_text(f"{words}link = '/#{ask(('eta', 7))['link']}'", "utf-8")
    reply = ask(("preset", "mine"))
    assert reply["texts"]["remark"] == "With v₁ = 1/2 & <b>, α̃"
    assert "Small η²" in str(json.loads(reply["slots"]))


def test_each_rules_formula_can_be_spelt_out():
    spelt = [in_plain_text(f"${' '.join(rule.formula.split())}$") for rule in RULES.values()]
    assert [text for text in spelt if "\\" in text or not text.startswith("f")] == []


def test_saving_warns_of_the_steps_that_do_not_work_in_a_file(tmp_path, capsys):
    drawn = step("scenario.rule = { name = 'steps', right = [1], wrong = [-1] }", []).replace(
        "scenario.rule = 'lvq1'", ""
    )
    three = step("question = 'Well?'\ngoal = { of = 'error', below = 0.3 }", ["view.log_time", "view.simulate", "eta"])
    (tmp_path / "week.toml").write_text(lesson(step("", []), drawn.replace("curve", "editor"), three), "utf-8")
    assert main(["export", str(tmp_path / "week.toml"), "-o", str(tmp_path / "week.html")]) == 0
    assert [line for line in capsys.readouterr().err.splitlines() if "tep " in line] == [
        "lvqdash: Step 2 asks for drawing, which does not work in a saved file.",
        "lvqdash: The question of step 3 may need 'eta', which the file cannot move.",
    ]


def test_compose_names_a_folder_of_lessons_only_together_with_its_volume():
    lines = [line.strip() for line in (Path(__file__).parents[2] / "compose.yaml").read_text("utf-8").splitlines()]
    assert [line.startswith("#") for line in lines if "/content" in line] == [True, True]


def test_a_step_on_points_opens_on_the_playground_with_its_pins_as_differences(week):
    week("""
[[steps]]
title = "Step"
text = "Look."
plots = ["points"]
sliders = ["K"]
scenario = { task = "data", dataset = "ring", rule = "vq", K = 6, eta = 1, epochs = 2, runs = 1 }
pins = [{ K = 3 }, { dataset.noise = 2, alpha_max = 5 }]
""")
    content = SITE.content.load()
    (shown,) = content.lessons["week"].steps
    fewer, blurred = shown.pinned.values()
    assert (content.faults, shown.page) == ([], "playground")
    assert (fewer.K, fewer.epochs, blurred.K, blurred.epochs, blurred.dataset.noise) == (3, 2, 6, None, 2)
