"""A lecturer's own lessons and presets."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lvqdash
from lvqdash.content import loader
from lvqdash.content.backslashes import with_commands_kept
from lvqdash.content.schema import Preset
from lvqdash.scenario.text import parse
from lvqdash.web.site import SITE
from tests.properties import examples, unless_refused
from tests.support import scenario
from tests.web.asking import ask, at_step, state_of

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
COMMANDS = [rf"\{name}" for name in ("beta", "theta", "frac12", "nu", "rho", "alpha", "eta", "to", "underline{x}", ",")]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_lecturers_lesson_and_presets_load_and_follow_their_files(folder, encoding, newline):
    (folder / "mine.txt").write_bytes(MINE.replace("\n", newline).replace("title", "Title").encode(encoding))
    link = ask(("clusters.0.p", 0.6), ("pin.add", ""), ("lambda", 1), path="/equilibrium")["link"]
    (folder / "cold.toml").write_text(f'title = "Cold"\nlink = "https://example.org/equilibrium#{link}"')
    assert at_step("mine")["values"]["eta"] == 1
    chosen = ask(("preset", "cold"), path="/equilibrium")
    assert state_of(chosen, "/equilibrium") == state_of({"link": link}, "/equilibrium")
    assert "cold" not in SITE.content.load().presets["learning"]
    (folder / "mine.txt").write_text(MINE.replace("eta = 1", "eta = 0.25"))
    assert at_step("mine")["values"]["eta"] == 0.25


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
        ('answer = "So."', 'answer = "So."\npins = [\n{ eta = 2 },\n{ eta = -1 },\n]', "line 14: steps.0.pins.1.eta"),
        ("max = 5", 'max = 5\n[[steps.pins]]\neta = 2\n"clusters.1.v" = -1', "line 18: steps.0.pins.0.clusters.1.v"),
        ("max = 5", "max = 5\n[[steps.pins]]\neta = 2\nrule.name = 'x'", "line 18: steps.0.pins.0.rule.name"),
        (
            "max = 5",
            "max = 5\nnumber = { of = 'eror', tolerance = 1 }",
            "line 16: steps.0.number.of: 'eror' is not known; did",
        ),
        ("max = 5", "max = 5\nnumber.of = 'error'", "line 16: steps.0.number.tolerance: is required"),
        ("max = 5", "max = 5\nnumber = { of = 'plateau_length', tolerance = 1 }", "line 16: steps.0.number.of: these"),
        (
            "max = 5",
            "max = 5\nnumber = { of = 'R_3_1', tolerance = 1 }",
            "line 16: steps.0.number.of: R has the entries",
        ),
        (
            "max = 5",
            "max = 5\nnumber.of = 'error'\nnumber.tolerance = 1\nnumber.with.eta = -1",
            "line 18: steps.0.number.with.eta: must",
        ),
        ("max = 5", "max = 5\ngoal.of = 'error'", "line 16: steps.0.goal: needs a bound"),
        ("max = 5", "max = 5\ngoal.below = 1\ngoal.of = 'minima'", "line 17: steps.0.goal.of: 'minima' is not known"),
        ('answer = "So."', 'answer = "So."\nview.tab = "none"', "line 12: steps.0.view.tab: 'none' is not known"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line_and_the_others_load(folder, old, new, message):
    (folder / "good.toml").write_text(MINE)
    (folder / "bad.toml").write_text(MINE.replace(old, new))
    (fault,) = SITE.content.load().faults
    assert fault.startswith(f"bad.toml, {message}")
    assert [name for name in SITE.content.load().lessons if not name[0].isdigit()] == ["good"]
    assert "bad.toml" in ask(path="/lessons")["slots"]


@pytest.mark.parametrize("quotes", ['"', '"""', "'", "'''"])
@given(st.lists(st.sampled_from(COMMANDS), min_size=1, max_size=4))
@examples(25)
def test_a_formula_reads_the_same_in_any_quotes(quotes, commands):
    words = f"It's ${' '.join(commands)}$ # so".replace("'", "" if quotes == "'" else "'")
    written = [words, *[words.replace("\\", "\\\\")] * ('"' in quotes)]
    for each in written:
        assert parse(with_commands_kept(f'# "$\ntext = {quotes}{each}{quotes}')) == {"text": words}


def test_a_line_break_that_is_meant_stays_one():
    text = r"""text = "$$\nf = \\eta\u03b1\n$$ costs $5\nand $6" """
    assert with_commands_kept(text) == text


def test_a_formula_is_set_and_one_with_a_mistake_is_named_and_does_not_cost_the_lesson(folder):
    asked = r"$\beta \theta \boldsymbol{\xi} \color{red} x$ <i> $\tehta$"
    (folder / "mine.toml").write_text(MINE.replace("Well?", asked))
    (fault,) = SITE.content.load().faults
    assert fault.startswith(r"mine.toml, line 10: steps.0.question: the formula $\tehta$ is shown as typed. Unknown")
    shown = repr(json.loads(at_step("mine")["slots"]))
    assert '<mi>β</mi><mi>θ</mi><mi>𝝃</mi><mrow style="color:#FF0000;"><mi>x</mi></mrow></math>' in shown
    assert '&lt;i&gt; <span class="math inline"><code class="unset"' in shown


def test_hidden_folders_are_passed_over_and_a_missing_folder_is_named_once(folder, monkeypatch, caplog):
    for inside in ("week", ".ipynb_checkpoints", "week/.git/deep", "__MACOSX"):
        (folder / inside).mkdir(parents=True)
        (folder / inside / "mine.toml").write_text(MINE)
    assert (SITE.content.load().faults, list(SITE.content.load().lessons)[-1]) == ([], "mine")
    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(folder / "gone"))
    assert ["gone cannot be read: No such file" in ask(path="/lessons")["slots"] for _ in range(2)] == [True] * 2
    assert caplog.text.count("gone cannot be read") == 1


def test_a_preset_with_the_scenario_of_a_built_in_one_stays_selected(folder):
    link = ask(("preset", "03-lvq1"))["link"]
    (folder / "twin.toml").write_text(f'title = "Twin"\ndescription = "Mine."\nlink = "https://example.org/#{link}"')
    again = ask(("view.log_time", True), link=ask(("preset", "twin"))["link"])
    assert (again["values"]["preset"], again["texts"]["remark"]) == ("twin", "Mine.")
    assert ask(("preset", "03-lvq1"), link=again["link"])["link"] == link


def test_a_number_to_find_follows_the_scenario_and_not_the_sliders(folder):
    (folder / "mine.toml").write_text(MINE + 'number = { of = "error", with.eta = "0,3", tolerance = "2 %" }')
    right = lvqdash.run(SITE.content.load().lessons["mine"].steps[0].scenario.to_dict() | {"eta": 0.3}).error[-1]
    question = at_step("mine", 1, ("eta", 3), ("typed", 0.5), ("guess", 1))["question"]
    assert (question["right"], question["tolerance"]) == pytest.approx((right, 0.02 * right))


def test_a_bad_preset_is_listed_too(folder):
    (folder / "p.toml").write_text('title = "P"\n[scenario]\nrule = "lvq1"\nclusters = [{ p = 2 }]')
    assert "p.toml, line 4: scenario.clusters.0.p: must be a number" in ask(path="/lessons")["slots"]
    assert ask()["faults"] == []


def test_a_preset_with_a_broken_pin_is_left_out_and_the_page_goes_on(folder):
    head = 'title = "P"\npins = [{"clusters.1" = 0.4, "clusters.0.p" = 0.6}]\n'
    (folder / "p.toml").write_text(head + "".join(MINE.splitlines(True)[-4:]))
    (fault,) = SITE.content.load().faults
    assert fault.startswith("p.toml, line 2: pins.0.clusters.0.p: `clusters` must be a list of tables")
    assert ask(("preset", "03-lvq1"))["texts"]["headline"].startswith("LVQ1")


PIN_KEYS = [
    "clusters",
    "clusters.1",
    "clusters.0.p",
    "clusters.1.p",
    "clusters.1.p.values",
    "clusters.-1.p",
    "overlaps",
]
PIN_KEYS += ["overlaps.0.1", "init", "init.Q.0.1", "rule", "rule.name", "task", "K", "sweep", "", "clusters.*.p"]
PIN_VALUES = ["", 0.4, 3, "x", True, [], [0.5], [{"p": "x"}], {"times": []}, {"0": 1}, "equilibrium"]
WILD_CHANGES = st.tuples(st.sampled_from(PIN_KEYS), st.sampled_from(PIN_VALUES))
SOUND_CHANGES = st.sampled_from([("K", 3), ("eta", 0.4), ("rule", "lvq1"), ("clusters.1.v", 3), ("rule.delta", 2)])
PINS = st.lists(st.one_of(WILD_CHANGES, SOUND_CHANGES), min_size=1, max_size=4).map(dict)


def preset_with(pin):
    return Preset.read({"title": "P", "scenario": scenario(), "pins": [pin]})


@unless_refused(PINS, preset_with, 1000, least_accepted=0.1)
def test_any_pin_is_read_or_refused(preset):
    assert preset.pinned[1].task == "dynamics"


def test_a_link_whose_pin_has_more_clusters_is_a_preset(folder):
    link = ask(("clusters.add", ""), ("pin.add", ""), ("clusters.remove", 2))["link"]
    (folder / "more.toml").write_text(f'title = "More"\nlink = "https://example.org/#{link}"')
    assert ask(("preset", "more"))["link"] == link


def test_a_request_scans_the_folder_once_and_parses_only_what_has_changed(folder, monkeypatch):
    for name in "abc":
        (folder / f"{name}.toml").write_text(MINE)
    ask()
    (folder / "b.toml").write_text(MINE + "\n")
    calls = []
    for name in ("_lecturers_files", "parse"):
        real = getattr(loader, name)
        monkeypatch.setattr(loader, name, lambda *given, name=name, real=real: calls.append(name) or real(*given))
    ask(("preset", "03-lvq1"))
    assert calls == ["_lecturers_files", "parse"]
