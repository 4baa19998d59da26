import pytest

from lvqdash.scenario.links import Link, write_link
from lvqdash.web.pages import LESSONS, WORKBENCHES
from tests.web.asking import ask, check_figures, state_of

STEPS = [(name, step) for name, lesson in LESSONS.shelf.ours.items() for step in range(1, len(lesson.steps) + 1)]
MINE = """title = "Mine"

[[steps]]
title = "First"
text = '''
Two lines
of text.'''
plots = ["curve"]
sliders = ["eta"]
question = "Well?"
answer = "So."
scenario.clusters = [{ p = 0.5 }, { p = 0.5 }]
scenario.rule = "lvq1"
scenario.eta = 1
scenario.alpha_max = 5
"""


def at(lesson, step=1, *edits):
    return ask(*edits, path="/lessons", link=write_link(Link(view={"lesson": lesson, "step": step})))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_a_step_shows_its_figure_and_sliders_and_keeps_its_answer_until_a_guess(name, number):
    step, reply = LESSONS.shelf.ours[name].steps[number - 1], at(name, number)
    check_figures(reply)
    assert list(reply["figures"]) == list(step.plots)
    assert set(step.sliders) <= set(reply["values"])
    assert reply["slots"].count('"data-control"') == len(step.sliders) + 1
    assert '"answer right"' not in reply["slots"]
    assert '"answer right"' in at(name, number, ("guess", step.correct))["slots"]


def test_a_changed_figure_is_in_the_link_until_it_is_reset():
    moved = at("2-windows", 2, ("rule.delta", 9))
    assert ask(path="/lessons", link=moved["link"])["values"]["rule.delta"] == 9
    assert ask(("reset", ""), path="/lessons", link=moved["link"])["link"] == at("2-windows", 2)["link"]


def test_a_link_to_a_missing_step_says_so():
    assert at("2-windows", 9)["faults"] == ["there is no step 9 of a lesson '2-windows'"]
    assert "Each takes" in at("gone")["slots"]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_lecturers_lesson_and_presets_load_and_follow_their_files(folder, encoding, newline):
    (folder / "mine.txt").write_bytes(MINE.replace("\n", newline).replace("title", "Title").encode(encoding))
    link = ask(("clusters.0.p", 0.6), ("pin.add", ""), ("lambda", 1), path="/equilibrium")["link"]
    (folder / "cold.toml").write_text(f'title = "Cold"\nlink = "https://example.org/equilibrium#{link}"')
    assert at("mine")["values"]["eta"] == 1
    chosen = ask(("preset", "cold"), path="/equilibrium")
    assert state_of(chosen, "/equilibrium") == state_of({"link": link}, "/equilibrium")
    assert "cold" not in WORKBENCHES["learning"].presets
    (folder / "mine.txt").write_text(MINE.replace("eta = 1", "eta = 0.25"))
    assert at("mine")["values"]["eta"] == 0.25


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("eta = 1", "eta = -1", "line 14: steps.0.scenario.eta: must be a number"),
        ("eta = 1", "eta = 0,5", "line 14: not valid TOML"),
        ("question", "qestion", "line 10: steps.0.qestion: unknown key; did you mean 'question'?"),
        ('"curve"', '"curves"', "line 8: steps.0.plots: this step has no 'curves'; did you mean 'curve'?"),
        ('["eta"]', '["rule.delta"]', "line 9: steps.0.sliders: this step has no 'rule.delta'"),
        ('title = "First"\n', "", "line 3: steps.0.title: is required"),
        ("of text.'''", "of text.", "line 15: not valid TOML"),
        ('answer = "So."', 'answer = "So."\nview.tab = "none"', "line 12: steps.0.view.tab: 'none' is not known"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line_and_the_others_load(folder, old, new, message):
    (folder / "good.toml").write_text(MINE)
    (folder / "bad.toml").write_text(MINE.replace(old, new))
    (fault,) = LESSONS.shelf.faults()
    assert fault.startswith(f"bad.toml, {message}")
    assert list(LESSONS.shelf.items())[-2:] == ["6-neural-gas", "good"]
    assert "bad.toml" in ask(path="/lessons")["slots"]


def test_a_bad_preset_is_listed_too(folder):
    (folder / "p.toml").write_text('title = "P"\n[scenario]\nrule = "lvq1"\nclusters = [{ p = 2 }]')
    assert "p.toml, line 4: scenario.clusters.0.p: must be a number" in ask(path="/lessons")["slots"]
    assert ask()["faults"] == []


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
    assert quoted in LESSONS.shelf.ours[name].steps[number - 1].answer
    assert quoted in at(name, number, *edits)["texts"]["headline"]


def test_a_plot_that_gives_the_answer_away_waits_for_the_prediction():
    assert [list(at("2-windows", 3, *edits)["figures"]) for edits in ([], [("guess", 1)])] == [
        ["limit"],
        ["limit", "size"],
    ]
