"""Links, files and lessons that show a table or single examples on the learning page, and open on the playground.

`released/moved/` holds them as that page wrote them, with the numbers that it showed.
"""

import json
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import lvqdash
from lvqdash.content.loader import built_in
from lvqdash.scenario import read_scenario
from lvqdash.scenario.links import read_link, write_link
from lvqdash.solvers.data.clusters import upright
from lvqdash.tables.reading import read_table
from lvqdash.tables.table import ON_A_PAGE
from lvqdash.web.command import parts_of_file
from lvqdash.web.framework.moved import from_learning
from lvqdash.web.pages.lessons.exercise import quick_context
from lvqdash.web.site import PAGES, SITE
from tests.content.samples import lesson, step
from tests.web.asking import ask, at_step, dialog, dropped, opened, state_of

FILES = Path(__file__).parent / "released" / "moved"
LINKS, IDENTITIES, ANSWERS = (
    json.loads((FILES / f"{name}.json").read_text("utf-8")) for name in ("links", "identities", "answers")
)
STAYING = ["small rates", "own, put aside", "drift", "assignment left for the model"]
PLAYED = [name for name, case in LINKS.items() if "w" in case["shown"]]
TRAINED = [name for name, case in LINKS.items() if "held_out" in case["shown"]]
PLAYGROUND = "/playground"
UNDRAWN = dict.fromkeys(["points", "curve", "kmeans", "prototypes", "ranking", "plane", "R", "Q", "editor"], False)


@cache
def table_of(name):
    file = LINKS[name].get("file")
    return read_table((FILES / file).read_bytes(), ON_A_PAGE) if file else None


def link_of(name, more=""):
    return LINKS[name]["link"].removesuffix("end") + more + "&end"


def converted(name, more=""):
    return from_learning(read_link(link_of(name, more)), table_of(name)).link


def trained(fields, name=""):
    file = LINKS[name].get("file") if name else None
    return lvqdash.run(read_scenario(fields), data=FILES / file if file else None)


@pytest.mark.parametrize("name", LINKS)
def test_every_link_opens_whole_on_its_page_and_then_stays_there(name):
    reply = ask(link=LINKS[name]["link"], table=table_of(name), plots=UNDRAWN)
    path = "/" if name in STAYING else PLAYGROUND
    assert (reply["faults"], reply["notes"], reply.get("moved", {"path": "/"})["path"]) == ([], [], path)
    again = ask(path=path, link=reply["link"], table=table_of(name), plots=UNDRAWN)
    assert (again["link"], again["faults"], "moved" in again) == (reply["link"], [], False)
    view = state_of(reply, path).view
    assert set(view.sliders) <= set(reply["values"])
    assert opened(view.start, path)[1] == []


@pytest.mark.parametrize("name", TRAINED)
def test_a_table_gives_the_numbers_that_it_gave(name):
    shown, result = LINKS[name]["shown"], trained(converted(name).scenario, name)
    loss = result.scenario.loss
    assert list(result.fitted.labels) == shown["labels"]
    # That page fitted round clusters to every table.
    theory = lvqdash.run(result.fitted.to_dict() | {"features": None})
    assert getattr(theory, loss)[-1] == pytest.approx(shown["theory"], abs=1e-4)
    assert (result.fitted.features is None) == result.setup.fit.is_whitened
    if name != "fewer prototypes":  # That page trained one for each class, beside the theory of two.
        losses = [getattr(result, f"{rows}_{loss}")[-1] for rows in ("test", "train")]
        assert losses == pytest.approx([shown["held_out"], shown["training"]], abs=1e-5)


def test_a_pin_on_the_fit_is_trained_and_another_keeps_its_theory():
    shown, pins = LINKS["pins"]["shown"]["pins"], converted("pins").pins
    assert trained(pins[2]).test_error[-1] == pytest.approx(shown["pin2"]["held_out"], abs=1e-5)
    other = trained(pins[1])
    assert other.theory_error[-1] == pytest.approx(shown["pin1"]["theory"], abs=1e-5)
    assert other.train_error[-1] == pytest.approx(other.theory_error[-1], abs=0.03)


def assert_plays(fields, shown):
    result = trained(fields)
    mixture, rows = result.scenario.mixture, result.training_rows
    assert len(rows) == shown["count"] == round(2 * result.times[-1])
    found = {"first": rows[0], "last": rows[-1], "w": result.prototypes, "k_means": result.k_means}
    for key, points in found.items():
        np.testing.assert_allclose(points, upright(np.array(shown[key]), mixture), atol=1e-5, err_msg=key)
    assert "".join(str(result.classes[each]) for each in result.setup.fit.train.classes[:20]) == shown["labels"]


@pytest.mark.parametrize("name", PLAYED)
def test_single_examples_and_their_prototypes_are_the_same(name):
    link, shown = converted(name), LINKS[name]["shown"]
    assert link.view["beside"] == "kmeans"
    assert_plays(link.scenario, shown)
    assert [f"pin{number}" for number in link.pins] == list(shown.get("pins", ()))
    for number, pin in link.pins.items():
        assert_plays(pin, shown["pins"][f"pin{number}"])


def test_without_its_rows_an_own_table_keeps_its_clusters_and_its_classes():
    given = read_link(link_of("own, seven labels"))
    link = from_learning(given).link
    assert link.scenario == converted("own, seven labels").scenario
    assert link.scenario["dataset"]["classes"] == [["p"], ["r"], ["s"], ["u"], ["v"]]
    assert link.view["model"]["clusters"] == read_scenario(given.scenario).brief()["clusters"]


def test_a_frame_keeps_its_plots_and_sliders_and_reset_returns_to_its_start():
    link = converted("examples in a frame")
    assert link.view["plots"] == ["points", "kmeans"]
    assert converted("table in a frame").view["sliders"] == [
        "eta", "source", "dataset.whiten", "runs", "seed", "view.beside", "player",
    ]  # fmt: skip
    reset = state_of(ask(("reset", ""), path=PLAYGROUND, link=write_link(link), plots=UNDRAWN), PLAYGROUND)
    assert reset.scenario.brief() == link.scenario | {"eta": 0.5}


def test_a_frame_that_shows_only_the_theory_stays_on_the_learning_page():
    reply = ask(link=link_of("single examples", "view.plots=curve"))
    assert ("moved" in reply, reply["faults"], list(reply["figures"])) == (False, [], ["curve"])


def test_a_pin_that_cannot_be_trained_is_left_out_with_a_word():
    reply = ask(link=link_of("single examples", "pin1.eta=0"), plots=UNDRAWN)
    assert (state_of(reply, PLAYGROUND).pins, reply["faults"]) == ({}, [])
    assert reply["notes"][0].startswith("Pin 1 is left out")


@pytest.mark.parametrize("link", ["view.source=wine", link_of("wine", "eta=much"), link_of("wine", "view.runs=-1")])
def test_a_link_that_is_typed_or_damaged_opens_as_far_as_it_can(link):
    reply = ask(link=link, plots=UNDRAWN)
    assert state_of(reply, PLAYGROUND).scenario.dataset.name == "wine"
    assert len(reply["faults"]) == link.startswith("v=1")


def test_the_library_runs_such_a_link_as_the_theory():
    result = lvqdash.run(f"http://localhost/#{LINKS['wine']['link']}")
    assert result.scenario.task == "dynamics"
    assert result.error[-1] == pytest.approx(LINKS["wine"]["shown"]["theory"], abs=1e-5)


@pytest.mark.parametrize(
    ("file", "data", "pins"),
    [
        ("table-plot.csv", "wine", 0),
        ("table.json", "breast_cancer", 2),
        ("walkthrough.csv", "clusters", 0),
        ("walkthrough.json", "clusters", 0),
    ],
)
def test_an_export_opens(file, data, pins):
    place = dropped((FILES / file).read_bytes(), file)
    state, faults = opened(place["link"], PLAYGROUND)
    assert (place["path"], place["notes"], faults) == (PLAYGROUND, [], [])
    assert (state.scenario.dataset.name, len(state.pins)) == (data, pins)


def test_a_saved_link_and_an_export_of_the_playground_open_there():
    link = ask(link=link_of("start and pin"), plots=UNDRAWN)["link"]
    export = dialog("scenario", plot="curve", cursor=3.5, request={"path": PLAYGROUND, "link": link})["text"]
    for text in (f"http://localhost/#{link_of('start and pin')}", f"http://localhost{PLAYGROUND}#{link}", export):
        assert dropped(text) == {"path": PLAYGROUND, "link": link, "notes": []}


def test_the_command_saves_the_playground():
    parts = parts_of_file(f"http://localhost/#{link_of('single examples')}", ["view.seed"])
    head = next(text for text, _ in parts if text)
    assert "<title>Playground" in head


@pytest.mark.parametrize("name", IDENTITIES)
def test_the_built_in_lessons_have_all_the_questions_that_students_have_answered(name):
    assert set(IDENTITIES[name]) <= set(built_in().lessons[name].identities)


@pytest.fixture(scope="module")
def teachers_folder(tmp_path_factory):
    return shutil.copytree(FILES / "content", tmp_path_factory.mktemp("teacher") / "content")


@pytest.fixture
def content(teachers_folder, monkeypatch):
    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(teachers_folder))
    return SITE.content.load()


def test_a_teachers_lessons_and_preset_open_with_their_identities(content):
    assert content.faults == []
    assert {name: content.lessons[f"old-{name}"].identities for name in IDENTITIES} == IDENTITIES
    first, digits = content.lessons["old-0-k-means"], content.lessons["old-9-real-data"]
    assert [each.page for each in first.steps] == ["playground"] * 4 + ["learning"]
    assert (first.steps[1].plots, digits.steps[2].sliders) == (("kmeans", "points"), ("dataset.whiten",))
    assert digits.steps[4].number.edits == [("dataset.test_share", 0.9)]
    preset = content.presets["playground"]["old-17-digits"].scenario
    assert (preset.dataset.classes, preset.runs, preset.K) == (((0, 1, 2, 3, 4), (5, 6, 7, 8, 9)), 20, None)


@pytest.mark.parametrize("prefix", ["", "old-"])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("0-k-means 1", {"K": 3}),
        ("0-k-means 4", {"rule.name": "lvq1"}),
        ("0-k-means 5", {"view.dimension": 50}),
        ("9-real-data 1", {}),
        ("9-real-data 2", {"rule.name": "lfm"}),
        ("9-real-data 3", {"dataset.whiten": False}),
        ("9-real-data 5", {"dataset.test_share": 0.9}),
    ],
)
def test_a_link_that_was_handed_in_keeps_its_answer_and_its_sliders(content, prefix, name, values):
    link = ANSWERS[name].replace("view.lesson=", f"view.lesson={prefix}")
    reply = ask(path="/lessons", link=link, plots=UNDRAWN)
    given, found = read_link(link).view, read_link(reply["link"]).view
    assert (reply["faults"], reply["notes"]) == ([], [])
    assert (found["asked"], found["guess"]) == (given["asked"], given["guess"])
    assert {key: reply["values"][key] for key in values} == values


@pytest.fixture
def week(tmp_path, monkeypatch):
    def written(*steps):
        (tmp_path / "week.toml").write_text(lesson(*steps), "utf-8")
        return SITE.content.load()

    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(tmp_path))
    return written


def test_a_step_given_as_a_link_moves_and_loses_only_the_sliders_that_the_playground_lacks(week):
    sliders = ["eta", "view.seed", "view.N", "view.main", "drift"]
    link = f"http://localhost/#{link_of('wine')}"
    content = week(f"\n[[steps]]\ntitle = 'Step'\ntext = ''\nplots = ['R']\nsliders = {sliders}\nlink = '{link}'")
    (moved,) = content.lessons["week"].steps
    assert (content.faults, moved.page, moved.sliders) == ([], "playground", ("eta", "seed"))
    assert moved.scenario.brief() == converted("wine").scenario


@pytest.mark.parametrize("view", ["view.source = 'wine'", "view.source = 'digits'", "view.main = 'walkthrough'"])
def test_no_plot_or_slider_of_the_learning_page_fails_a_lesson(week, view):
    whole = read_link(link_of("breast cancer", "K=3&drift=0.1&view.simulate=true&view.main=run"))
    del whole.view["source"]
    page = PAGES["/"]
    keys = list(page.show(page.read(whole), quick_context().undrawn(["curve"])).values)
    keys = [key for key in keys if key != "init.asymmetry"]  # The step's prototypes are not alike.
    plots = '["walkthrough", "plane", "run_curve", "run_plane"]'
    content = week(*(step(view, keys[at : at + 20]).replace('["curve"]', plots) for at in range(0, len(keys), 20)))
    assert content.faults == []
    sliders = {key for each in content.lessons["week"].steps for key in each.sliders}
    assert {"eta", "K", "runs", "seed", "player"} <= sliders
    assert ("clusters.*.ell" in sliders) == ("main" in view)


def test_the_stand_in_clusters_of_a_step_give_way_to_the_tables(week):
    table = "view.source = 'wine'"
    content = week(step(table), step(f"{table}\nscenario.K = 4"), step(table).replace("eta = 1", "eta = 0"))
    usual, more, theory = (each.scenario for each in content.lessons["week"].steps)
    assert (content.faults, usual.K, more.K, theory.labels) == ([], None, 4, (0, 1, 2))
    assert theory.clusters == read_scenario(read_link(link_of("wine")).scenario).clusters


def test_a_step_whose_student_is_to_choose_a_table_moves(week):
    asked = "question = 'So?'\nnumber = { of = 'held_out_error', with.view.source = 'wine', tolerance = 0.01 }"
    text = step(f"view.runs = 2\n{asked}", ["view.source"])
    content = week(text.replace("eta = 1", "eta = 0.5").replace("alpha_max = 5", "alpha_max = 10"))
    assert content.faults == []
    right = at_step("week", 1, ("guess", 1))["question"]["right"]
    chosen = at_step("week", 1, ("source", "wine"))["links"]["whole"][1]
    assert right == pytest.approx(trained(read_link(chosen).scenario).test_error[-1])
    assert right == pytest.approx(LINKS["wine"]["shown"]["held_out"], abs=0.01)


def test_a_mistake_in_the_choice_of_a_table_is_told_with_its_line(week):
    (fault,) = week(step("view.source = 'vine'")).faults
    assert fault.startswith("week.toml, line 12: steps.0.view.source")
