"""The manual's examples run, and what it lists is what there is."""

import re

import nbclient
import nbformat
import pytest

import lvqdash
from docs.generate import PAGE, parameters_page
from lvqdash.cli import main
from lvqdash.scenario import TASKS
from lvqdash.status import Status
from lvqdash.web.site import SITE
from tests.content.test_loader import MINE
from tests.support import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)]


@pytest.mark.parametrize("program", blocks("python"), ids=lambda program: program[:12])
def test_a_program_runs(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    exec(program, names := {})
    assert names["result"].status == "ok"


@pytest.mark.slow
def test_a_notebook_shows_a_figure():
    (cell,) = [program for program in blocks("python") if program.endswith('result.figure("editor")\n')]
    notebook = nbclient.execute(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)]))
    assert "application/vnd.plotly.v1+json" in notebook.cells[0].outputs[-1]["data"]


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.*")), ids=lambda path: path.name)
def test_an_example_runs(example, tmp_path):
    assert main(["run", str(example), "-o", str(tmp_path / "out.csv")]) == 0
    assert lvqdash.__version__ in (tmp_path / "out.csv").read_text()


def test_the_lecturers_examples_load(tmp_path, monkeypatch):
    (tmp_path / "week.toml").write_text(blocks("toml")[0], "utf-8")
    (tmp_path / "mine.toml").write_bytes((ROOT / "examples/content/my-lesson.toml").read_bytes())
    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(tmp_path))
    assert SITE.content.load().lessons["mine"].title == "Unequal variances"
    assert SITE.content.load().presets["learning"]["week"].scenario.rule.delta == 2


@pytest.mark.parametrize("block", blocks("toml")[1:], ids=["number", "goal"])
def test_a_question_of_the_manual_fits_a_step(block, tmp_path):
    (tmp_path / "mine.toml").write_text(MINE.replace('question = "Well?"', block), "utf-8")
    assert SITE.content.read(tmp_path / "mine.toml").faults == []


def test_the_parameters_page_follows_the_declarations():
    assert PAGE.read_text("utf-8") == parameters_page(), "run `make docs`"


def test_every_setting_is_listed():
    read, listed = ((ROOT / name).read_text("utf-8") for name in ("lvqdash/settings.py", "docs/deployment.md"))
    assert set(re.findall("LVQDASH_[A-Z_]+", read)) == set(re.findall("LVQDASH_[A-Z_]+", listed))


def test_the_version_heads_the_changelog_and_is_the_one_to_cite():
    changes, citation = ((ROOT / name).read_text("utf-8") for name in ("CHANGELOG.md", "CITATION.cff"))
    assert (
        re.search("^## (.*)", changes, re.M)[1] == re.search("^version: (.*)", citation, re.M)[1] == lvqdash.__version__
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        file = page.parent / (target or page.name)
        assert file.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", file.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", words).lower().replace(" ", "-") for words in headings], target


def test_the_trace_of_a_slider_names_functions_that_exist():
    steps = re.findall(r"^\| \d+ \| (.*?) \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.MULTILINE)
    assert len(steps) > 10
    for step in steps:
        for name in re.findall("`(.*?)`", step):
            if "/" in name:
                source = (ROOT / ("" if name.startswith("assets") else "lvqdash") / name).read_text("utf-8")
            else:
                assert re.search(rf"(def|function) {name}\(", source), step


def test_every_task_measure_and_status_is_listed():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    measures = [measure for task in TASKS.values() for measure in task.measures]
    assert [name for name in (*TASKS, *measures, *Status) if f"`{name}`" not in manual] == []
