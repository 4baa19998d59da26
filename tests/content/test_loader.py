"""A lecturer's own lessons and presets."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lvqdash import ScenarioError
from lvqdash.content import loader
from lvqdash.content.schema import Preset
from lvqdash.web.site import SITE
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
        ('answer = "So."', 'answer = "So."\nview.tab = "none"', "line 12: steps.0.view.tab: 'none' is not known"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line_and_the_others_load(folder, old, new, message):
    (folder / "good.toml").write_text(MINE)
    (folder / "bad.toml").write_text(MINE.replace(old, new))
    (fault,) = SITE.content.load().faults
    assert fault.startswith(f"bad.toml, {message}")
    assert list(SITE.content.load().lessons)[-2:] == ["6-neural-gas", "good"]
    assert "bad.toml" in ask(path="/lessons")["slots"]


def test_a_bad_preset_is_listed_too(folder):
    (folder / "p.toml").write_text('title = "P"\n[scenario]\nrule = "lvq1"\nclusters = [{ p = 2 }]')
    assert "p.toml, line 4: scenario.clusters.0.p: must be a number" in ask(path="/lessons")["slots"]
    assert ask()["faults"] == []


def test_a_preset_with_a_broken_pin_is_left_out_and_the_page_goes_on(folder):
    head = 'title = "P"\npins = [{"clusters.1" = 0.4, "clusters.0.p" = 0.6}]\n'
    (folder / "p.toml").write_text(head + "".join(MINE.splitlines(True)[-4:]))
    (fault,) = SITE.content.load().faults
    assert fault.startswith("p.toml, line 2: pins.0: clusters.0.p: `clusters` must be a list of tables")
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


@settings(max_examples=400)
@given(st.dictionaries(st.sampled_from(PIN_KEYS), st.sampled_from(PIN_VALUES), min_size=1, max_size=4))
def test_any_pin_is_read_or_refused(pin):
    with contextlib.suppress(ScenarioError):
        assert Preset.read({"title": "P", "scenario": scenario(), "pins": [pin]}).pinned[1].task == "dynamics"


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
