"""A page shows the most important of its messages, so that no lesser remark hides a warning or a refusal."""

import pytest

from lvqdash.scenario.learner import ALTERING, Learner
from lvqdash.schema.parameters import parameters_of
from lvqdash.web.framework.screen import Importance, Screen
from tests.web.asking import ask, finish

DIVERGING = [("preset", "02-no-window"), ("eta", 1), ("alpha_max", 1000)]
STORED_SET = [("view.simulate", True), ("view.training_set", 1), ("view.runs", 1)]
UNSEEN = dict.fromkeys(["curve", "plane", "R", "Q", "prototypes", "ranking", "landscape", "branches"], False)


def remark(*edits, **request):
    return finish(*edits, plots=UNSEEN, **request)["texts"]["remark"]


def test_the_most_important_message_shows_and_among_equals_the_latest():
    screen = Screen()
    for importance, text in [("WARNING", "first"), ("WARNING", "second"), ("HINT", "hint"), ("REFUSAL", "")]:
        screen.say(Importance[importance], text)
    assert screen.remark == "second"
    screen.drop_messages(below=Importance.REFUSAL)
    assert screen.remark == ""


def test_an_opened_point_does_not_hide_that_the_run_diverges():
    said = remark(*DIVERGING, ("view.point.measure", "error"), ("view.point.time", 1))
    assert "diverge" in said
    assert "The point that you opened" in said


def test_the_remark_on_a_stored_set_does_not_hide_the_theorys_warning():
    in_doubt = [("rule.name", "rslvq"), ("K", 4), ("eta", 0.5), ("alpha_max", 5), ("rule.v_soft", 0.05)]
    assert "disagree" in remark(*in_doubt, *STORED_SET)


def test_a_ranking_does_not_hide_that_real_training_diverges():
    on_wine = [
        ("source", "wine"),
        ("runs", 1),
        ("rule.name", "lvq21"),
        ("rule.delta", None),
        ("eta", 100),
        ("epochs", 1),
    ]
    reply = finish(*on_wine, ("view.beside", "ranking"), path="/playground")
    assert ("diverge" in reply["texts"]["remark"], reply["figures"]["ranking"]["data"][0]["type"]) == (True, "table")


def test_a_single_run_does_not_hide_a_refusal():
    assert "Not simulated" in remark(("view.main", "run"), ("view.simulate", True), ("view.N", 10**8))


@pytest.mark.parametrize(
    ("path", "edits", "words"),
    [
        ("/studies", [("view.study", "training_set"), ("rule.name", "lvq1")], "LVQ"),
        ("/equilibrium", [("clusters.add", "")], "not known to be complete"),
    ],
)
def test_a_presets_description_hides_neither_a_refusal_nor_a_warning(tmp_path, monkeypatch, path, edits, words):
    plain = finish(*edits, path=path, plots=UNSEEN)
    assert words in plain["texts"]["remark"]
    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(tmp_path))
    (tmp_path / "mine.toml").write_text(f"title = 'Mine'\ndescription = 'Look.'\nlink = '{path}#{plain['link']}'")
    chosen = finish(("preset", "mine"), path=path, plots=UNSEEN)
    assert (chosen["values"]["preset"], chosen["texts"]["remark"]) == ("mine", plain["texts"]["remark"])


def test_the_player_names_the_theory_once():
    timeline = ask(*STORED_SET, ("view.main", "run"), plots=UNSEEN)["timeline"]
    assert timeline["value_symbol"] == "theory's error ε"


def test_an_opened_point_goes_when_a_cell_is_typed():
    opened = ask(("view.point.measure", "delta_q"), plots=UNSEEN)
    assert "view.point" not in ask(("overlaps.0.1", 0.3), link=opened["link"], plots=UNSEEN)["link"]


def test_an_opened_early_stop_is_sought_up_to_its_time():
    run = [("preset", "02-no-window"), ("view.point.measure", "early_stopping")]
    stopped_there = remark(*run[:1], ("alpha_max", 30), *run[1:])
    assert "The point that you opened" in stopped_there
    assert remark(*run, ("view.point.time", 30)).endswith(stopped_there[stopped_there.index("The point") :])
    assert "at α̃ = 0." in remark(("eta", 0), ("view.point.measure", "error"), ("view.point.time", 0))


@pytest.mark.parametrize(("key", "name"), [("label_noise", "label noise"), ("weight_decay", "weight decay")])
def test_a_table_has_nothing_that_alters_the_data(monkeypatch, key, name):
    monkeypatch.setitem(ALTERING, key, parameters_of(Learner)[key])
    on_wine = ask(("source", "clusters"), (key, 0.1), ("source", "wine"), path="/playground", plots=UNSEEN)
    assert f"The {name} is now 0: only Gaussian clusters have it." in on_wine["notes"]
    again = ask((key, 0.1), path="/playground", link=on_wine["link"], plots=UNSEEN)
    assert "must be 0 with a table" in again["refused"][key]


@pytest.mark.parametrize("further", [[], [("rule.name", "lvq1")], [("view.set.simulate", True), ("view.set.N", 10**8)]])
def test_the_study_of_the_training_set_says_what_it_leaves_out(further):
    unseen = {"errors": False, "decay": False}
    reply = ask(("preset", "09-overfitting"), ("drift", 0.1), *further, path="/studies", plots=unseen)
    assert "The drift is left out here" in reply["texts"]["remark"]
    assert not {"drift", "weight_decay"} & set(reply["values"])
