"""The playground with a learned matrix, and with noisy features."""

import csv
import io
import json
from functools import partial

import numpy as np
import pytest

import lvqdash
from lvqdash.simulation.matrix import MOST_COLUMNS
from lvqdash.web.panels.phrases import percent_of_rows
from tests.web import asking
from tests.web.asking import check_figures, plotted

PATH = "/playground"
ask, finish = partial(asking.ask, path=PATH), partial(asking.finish, path=PATH)
state_of = partial(asking.state_of, path=PATH)
WINE = [("preset", "14-wine-metric"), ("runs", 2), ("alpha_max", 10)]
PLOTS = {"relevances", "matrix", "eigenvalues", "learned_plane"}


def said(reply):
    return json.dumps([reply["texts"], reply["notes"]], ensure_ascii=False)


def test_the_slider_brings_the_matrixs_plots_and_only_the_approximate_theory():
    before = ask(*WINE, ("metric_rate", 0), ("view.tab", "theory"))
    assert {"points", "plane"} <= before["figures"].keys() - PLOTS
    reply = finish(("metric_rate", 0.5), link=before["link"])
    check_figures(reply)
    assert reply["figures"].keys() == PLOTS | {"curve"}
    result = lvqdash.run(state_of(reply).scenario.brief() | {"points": 60})
    held_out = f"{100 * result.test_error[-1]:.1f} ± {100 * result.test_error_uncertainty[-1]:.1f} %"
    headline = reply["texts"]["headline"]
    assert headline.replace("\xa0", " ").startswith(f"GLVQ gets {held_out} of held-out rows wrong. Training: ")
    assert headline.endswith(f"approximate theory: {percent_of_rows(result.theory_error[-1])}.")
    assert {name for name, *_ in plotted(reply["figures"]["curve"]) if "theory" in name} == {"approximate theory"}
    assert reply["timeline"]["stepping"]["is_brisk"]
    assert "The theory" not in reply["slots"]
    assert "There is no matrix there" in reply["texts"]["onward"]


def test_the_bars_are_exported_by_their_columns_names():
    link = ask(*WINE)["link"]
    text = asking.dialog("plot_csv", plot="relevances", request={"path": PATH, "link": link})["text"]
    rows = list(csv.DictReader(io.StringIO(text)))
    assert {row["series"] for row in rows} == {"training", "approximate theory"}
    trained = {row["column"]: float(row["relevance"]) for row in rows if row["series"] == "training"}
    assert "od280/od315_of_diluted_wines" in trained
    assert np.mean(list(trained.values())) == pytest.approx(1)


@pytest.mark.parametrize(
    ("away", "back"),
    [(("rule.name", "lvq1"), ("rule.name", "lfm")), (("dataset.labelled", False), ("dataset.labelled", True))],
)
def test_the_rate_waits_while_no_metric_can_be_learned(away, back):
    waiting = ask(("rule.name", "lfm"), ("metric_rate", 0.3), ("epochs", 1), away)
    check_figures(waiting)
    assert state_of(waiting).scenario.metric_rate == 0
    assert "not learned for now" in said(waiting)
    assert state_of(ask(back, link=waiting["link"])).scenario.metric_rate == 0.3


def test_the_rate_waits_while_the_columns_are_too_many():
    few = [("source", "clusters"), ("rule.name", "lfm"), ("metric_rate", 0.3), ("epochs", 1), ("dataset.rows", 20)]
    waiting = ask(*few, ("init.at", "rows"), ("dataset.dimension", MOST_COLUMNS + 1), ("eta", 0.2))
    check_figures(waiting)
    assert (state_of(waiting).scenario.metric_rate, waiting["values"]["metric_rate"]) == (0, 0.3)
    assert "at most 200 columns, and there are 201" in said(waiting)
    assert state_of(ask(("dataset.dimension", 5), link=waiting["link"])).scenario.metric_rate == 0.3


def test_noisy_features_come_from_learning_go_back_there_and_wait_during_a_table():
    learning = asking.ask(("features.1.share", 0.75))
    groups = asking.state_of(learning).scenario.features
    here = ask(("source", "clusters"), ("epochs", 1), ("data", learning["link"]))
    check_figures(here)
    assert (state_of(here).scenario.features, here["values"]["features.1.share"]) == (groups, 0.75)
    changed = ask(("dataset.dimension", 4), ("features.1.share", 0.9), link=here["link"])
    assert "The dimension is now" in said(changed)
    groups = state_of(changed).scenario.features
    assert asking.state_of(asking.ask(("data", changed["link"]))).scenario.features == groups
    on_iris = ask(("source", "iris"), link=changed["link"])
    assert state_of(on_iris).scenario.features is None
    assert "groups of features are put aside" in said(on_iris)
    assert state_of(ask(("source", "clusters"), link=on_iris["link"])).scenario.features == groups


def test_starts_can_be_dragged_and_points_painted_under_a_matrix():
    learner = [("rule.name", "glvq"), ("metric_rate", 0.3), ("epochs", 1)]
    reply = ask(("source", "drawn"), *learner, ("start.0", [1, 2]))
    check_figures(reply)
    meta = reply["figures"]["points"]["layout"]["meta"]
    assert (meta["starts"][0]["at"], bool(meta["paints"]), "metrics" in meta["scene"]) == ([1, 2], True, True)
    on_wine = ask(*WINE, ("init.at", "points"))
    assert on_wine["figures"]["points"]["layout"]["meta"]["starts_stay"]
    assert on_wine["figures"].keys() >= PLOTS


@pytest.mark.slow
def test_the_digits_relevances_are_images_in_a_reply_of_a_sane_size():
    reply = finish(("preset", "15-digits-metric"), ("runs", 2))
    images = [trace for trace in reply["figures"]["relevances"]["data"] if trace["type"] == "heatmap"]
    assert [(trace["name"], trace["z"]["shape"]) for trace in images] == [
        ("training", "8,8"), ("approximate theory", "8,8"),
    ]  # fmt: skip
    assert len(json.dumps(reply["figures"])) < 250_000


@pytest.mark.slow
@pytest.mark.parametrize(("columns", "K"), [(MOST_COLUMNS, 3), (100, 5)])
def test_the_largest_matrix_and_the_largest_theory_are_done_in_parts_that_can_travel(columns, K):
    edits = [("source", "clusters"), ("dataset.dimension", columns), ("K", K), ("runs", 3), ("epochs", 2)]
    every = list(asking.replies(("preset", "14-wine-metric"), *edits, path=PATH))
    check_figures(every[-1])
    assert len(every) > 2
    assert max(len(json.dumps(reply["work"])) for reply in every) < 2_200_000
    assert ("approximate theory" in every[-1]["texts"]["remark"]) == (columns == 100)
    assert every[-1]["figures"]["matrix"]["data"][0]["z"]["shape"] == f"{columns},{columns}"


def test_each_plot_of_the_matrix_can_be_exported_as_an_image():
    request = {"path": PATH, "link": ask(*WINE, ("init.at", "rows"))["link"]}
    for name in PLOTS:
        asking.assert_not_blank(asking.dialog("figure", plot=name, request=request)["figure"])


def test_the_relevances_show_each_pin_on_the_same_columns():
    wine = [("preset", "14-wine-metric"), ("runs", 1), ("alpha_max", 5)]
    pinned = finish(*wine, path="/playground")["figures"]["relevances"]["data"][0]
    others = [("pin.add", ""), ("metric_rate", 0), ("pin.add", ""), ("metric_rate", 0.05)]
    *_, learned, plain = finish(*wine, *others, path="/playground")["figures"]["relevances"]["data"]
    by_column = [dict(zip(trace["hovertext"], trace["x"].exact, strict=True)) for trace in (pinned, learned, plain)]
    assert by_column[1] == pytest.approx(by_column[0])
    assert set(by_column[2].values()) == {1}
