"""The figures by which a run on actual points is judged show its numbers, or say why they cannot."""

import csv
import io
import json
from functools import cache

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

import lvqdash
from lvqdash.export.program import as_python
from lvqdash.export.report import as_html
from lvqdash.export.table import figure_as_csv
from lvqdash.figures.catalogue import figures_for
from lvqdash.figures.data.common import brief_columns
from lvqdash.figures.data.images import images_across
from lvqdash.figures.inputs import Options
from lvqdash.figures.parts import Canvas
from lvqdash.figures.plot import Plot
from lvqdash.figures.text import tinted
from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import for_paper, without_numbers
from lvqdash.figures.withheld import without_curves
from lvqdash.jobs.runner import Idle, Runner
from lvqdash.scenario import read_scenario
from lvqdash.scenario.files import Saved
from lvqdash.scenario.links import Link, write_link
from lvqdash.tables.reading import load_table
from lvqdash.tasks.sweep import compute

USUAL = {"task": "data", "rule": "lvq1", "eta": 0.3, "epochs": 2, "runs": 2, "points": 20}
STEPS = {"name": "steps", "edges": [-5, 0, 5], "right": [0, 1, 1, 0], "wrong": [0, -1, -1, 0]}
CLUSTERS = [{"p": 0.6, "label": 2}, {"p": 0.4, "label": 1}]
RUNS = {
    "cancer": {"dataset": "breast_cancer", "epochs": None, "alpha_max": 20},
    "raw": {"dataset": {"name": "breast_cancer", "whiten": False}, "rule": "lfm", "runs": 20},
    "iris": {"dataset": "iris"},
    "digits": {"dataset": {"name": "digits", "whiten": False}, "init": {"at": "means"}, "epochs": 0.2},
    "map": {"dataset": "digits", "rule": {"name": "som", "lambda": 1, "rows": 4}, "K": 8, "epochs": 0.1},
    "ring": {"dataset": {"name": "ring", "labelled": False}, "rule": "vq", "K": 20},
    "dead": {"dataset": "wine", "rule": "vq", "K": 12, "init": {"at": "origin"}},
    "drawn rule": {"dataset": "iris", "rule": STEPS},
    "clusters": {"dataset": {"name": "clusters", "dimension": 20, "test_share": 0}, "clusters": CLUSTERS},
    "diverging": {"dataset": "moons", "eta": 50, "rule": STEPS | {"right": [1, 1, 1, 1]}},
    "one point": {"dataset": {"points": [[1, 2]], "test_share": 0}, "rule": "vq", "K": 1, "runs": 1},
}


def scenario_of(name):
    return read_scenario({key: value for key, value in (USUAL | RUNS[name]).items() if value is not None})


@cache
def run(name):
    return lvqdash.run(scenario_of(name))


def drawn(result, name, options=None, **beside):
    return figures_for(result, Canvas(Theme(), beside, options or Options()))[name]()


def traces(figure):
    return {trace["name"]: trace for trace in figure["data"]}


def words(figure):
    return " ".join(note["text"] for note in figure["layout"].get("annotations", []))


def rows_of(figure):
    return list(csv.DictReader(io.StringIO(figure_as_csv(figure, {}))))


@pytest.mark.parametrize("name", RUNS)
def test_every_figure_is_drawn_hidden_and_exported_before_and_after_training(name):
    pins = {"pin1": run("cancer"), "pin2": run("ring"), "pin3": compute(scenario_of("iris"), Idle())}
    for result in run(name), compute(scenario_of(name), Idle()):
        for theme, options in (Theme(), Options()), (Theme(compact=True), Options(log_time=True, cursor=0.3)):
            for draw in figures_for(result, Canvas(theme, pins, options)).values():
                figure = draw()
                variants = without_numbers(figure, theme), without_curves(figure, theme), for_paper(figure, 400, True)
                assert json.dumps([figure, variants], allow_nan=False)
                assert rows_of(figure) or words(figure)


@pytest.mark.parametrize(
    ("name", "offered"),
    [
        ("cancer", "curve plane prototypes class_errors confusion roc"),
        ("drawn rule", "curve plane prototypes class_errors confusion editor"),
        ("map", "curve prototypes class_errors confusion"),
        ("ring", "curve prototypes"),
        ("diverging", "curve prototypes class_errors editor"),
    ],
)
def test_a_notebook_gets_the_figures_that_apply(name, offered):
    assert list(run(name).figures()) == [*offered.split(), "points", "kmeans"]


@pytest.mark.parametrize(
    ("name", "figure", "reason"),
    [("iris", "roc", "there are 3"), ("ring", "confusion", "no labels"), ("diverging", "roc", "diverge")],
)
def test_a_figure_that_does_not_apply_says_why(name, figure, reason):
    assert reason in words(drawn(run(name), figure))


def test_the_curve_keeps_its_released_names_in_a_csv_file():
    rows = rows_of(drawn(run("cancer"), "curve"))
    assert list(rows[0]) == ["series", "time α = examples / N", "error ε", "line", "y_uncertainty"]
    series = ["theory", "training rows", "mean, training rows", "held-out rows", "mean, held-out rows"]
    assert list(dict.fromkeys(row["series"] for row in rows)) == series
    assert [float(row["error ε"]) for row in rows if row["series"] == series[3]] == run("cancer").test_error.tolist()


def test_the_distortion_is_drawn_by_epochs_with_the_level_of_k_means():
    result = run("ring")
    figure = drawn(result, "curve")
    training = traces(figure)["training points"]
    assert (training["x"].exact, training["y"].exact) == (
        pytest.approx(result.epochs),
        pytest.approx(result.distortion),
    )
    assert set(traces(figure)["batch k-means, training points"]["y"].exact) == {result.k_means_distortion}
    assert figure["layout"]["meta"]["cursor_scale"] == 2 / 210
    assert result.setup.why_no_theory in words(figure)


def test_a_theory_that_does_not_fit_is_faint_and_named_so():
    for name, fits in ("cancer", True), ("raw", False):
        figure = drawn(run(name), "curve")
        assert run(name).model_fits is fits
        assert figure["data"][0]["line"]["color"].startswith("rgba") == ("does not fit" in words(figure)) == (not fits)


def test_pins_are_drawn_in_the_time_of_the_run_shown_or_named_as_left_out():
    pin = run("cancer")
    figure = drawn(run("iris"), "curve", pin1=pin, pin2=run("ring"))
    theory, held_out = figure["data"][1:3]
    assert (held_out["x"].exact, held_out["y"].exact) == (pytest.approx(pin.epochs), pytest.approx(pin.test_error))
    assert theory["x"].exact[-1] == pytest.approx(pin.epochs[-1])
    assert "Pin 2 is left out" in words(figure)
    key = next(note["text"] for note in figure["layout"]["annotations"] if note["name"] == "key")
    colours = held_out["line"]["color"], theory["line"]["color"]
    assert key.endswith(f"pinned: held-out rows {tinted('╍', colours[0])}  theory {tinted('╍', colours[1])}")


def test_a_long_name_of_a_column_loses_its_end_unless_only_that_tells_it_from_another():
    names = ["hue", "nonflavanoid_phenols", "concentration_1", "concentration_2"]
    assert brief_columns(names, 14) == ["hue", "nonflavanoid…", "concentr…ion_1", "concentr…ion_2"]


def test_the_confusion_matrix_has_the_counts_of_scikit_learn_and_can_hide_them():
    X = np.random.default_rng(0).normal(size=(90, 3))
    y = np.array(["=ash", "<i>birch", "cedar"])[np.arange(90) % 3]
    result = lvqdash.run(USUAL, data=(X, y))
    figure, held_out = drawn(result, "confusion"), result.test_rows
    expected = confusion_matrix(y[held_out], result.predict(X[held_out]), labels=list(result.classes))
    cells = {(row["true class"], row["given class"]): float(row["value"]) for row in rows_of(figure)}
    names = [name.replace("=", "'=") for name in result.classes]
    assert [[cells[true, given] for given in names] for true in names] == expected.tolist()
    assert figure["data"][0]["text"] == expected.astype(str).tolist()
    hidden = without_numbers(figure, Theme())
    assert (hidden["data"][0]["texttemplate"], hidden["layout"]["yaxis"]) == ("", figure["layout"]["yaxis"])
    for draw in figures_for(result, Canvas()).values():
        assert "<i>" not in json.dumps(draw())


def test_many_classes_have_bars_at_the_cursor():
    result = run("digits")
    rows = rows_of(drawn(result, "class_errors", Options(cursor=float(result.times[12]))))
    assert [row["class"] for row in rows] == [f"digit {digit}" for digit in range(10)]
    assert [float(row["share misclassified"]) for row in rows] == result.class_error[12].tolist()


def test_the_working_point_lies_on_the_measured_roc_curve_beside_the_exact_one():
    result = run("clusters")
    found = traces(drawn(result, "roc"))
    point = found["the nearest prototype decides"]
    assert np.interp(point["x"].exact + 1e-9, *result.roc.T) >= point["y"].exact - 1e-6
    assert point["x"].exact[0] == result.confusion[0, 1] / result.confusion[0].sum()
    assert np.array_equal(found["theory"]["y"].exact, result.theory.roc[:, 1])
    assert np.array_equal(found["training points"]["y"].exact, result.roc[:, 1])


def test_images_fill_the_plot_or_keep_the_grid_of_their_map():
    assert [images_across(K, 9, 11) for K in (1, 2, 10)] == [1, 2, 5]
    result, sheet = run("map"), drawn(run("map"), "prototypes")["data"][0]["z"].exact
    assert sheet.shape == (4 * 9 - 1, 2 * 9 - 1)
    assert sheet[9:17, 9:17].ravel()[result.setup.fit.used] == pytest.approx(result.prototypes[3])


def test_many_prototypes_are_listed_by_column_with_the_dead_ones_marked():
    result = run("dead")
    rows = rows_of(drawn(result, "prototypes"))
    values = {row["column"]: float(row["column_value"]) for row in rows if row["prototype"] == "w₃" and row["column"]}
    assert values == pytest.approx(dict(zip(result.columns, result.prototypes[2], strict=True)))
    assert 0 < len(result.dead) == sum(row["series"] == "dead" for row in rows)


@pytest.mark.parametrize("name", ["iris", "clusters"])
def test_the_plane_moves_at_the_times_of_the_player(name):
    result = run(name)
    motion = drawn(result, "plane")["layout"]["meta"]["motion"]
    assert len(motion["frames"].exact) == len(result.scene.times) * (3 * result.setup.K + 1)
    assert [other["times"].exact[-1] for other in motion["pins"]] == ([] if name == "clusters" else [result.times[-1]])


def test_the_editor_has_the_histogram_of_the_training_rows():
    result = run("drawn rule")
    figure, (xi, classes) = drawn(result, "editor"), result.setup.fit.train
    d = np.sum((xi[:, None] - result.first_run.trained.path[-1]) ** 2, axis=2)
    gaps = [row[own] - np.delete(row, own).min() for row, own in zip(d, classes, strict=True)]
    counts = np.histogram(gaps, 30, figure["layout"]["xaxis"]["range"])[0]
    heights = figure["data"][0]["y"].exact[::2]
    assert heights / heights.max() == pytest.approx(counts / counts.max())
    assert ("further out" in words(figure)) == (counts.sum() < len(gaps) / 2)
    assert len(figure["layout"]["meta"]["grips"]) == 3 + 2 * 4


def test_the_elbow_rings_the_present_number_of_prototypes():
    sweep = {"sweep": {"key": "K", "values": [1, 2, 20]}, "measure": "distortion"}
    result = lvqdash.run(USUAL | RUNS["ring"] | sweep)
    curve, ring = drawn(result, "elbow", Options(marker=(20, 0)))["data"]
    assert curve["y"].exact.tolist() == result.measured[:, 0].tolist()
    assert (ring["x"].exact[0], ring["y"].exact[0]) == (20, run("ring").distortion[-1])
    assert result.figures()["sweep"].layout.yaxis.title.text.startswith("distortion")


@pytest.mark.parametrize("figure", ["curve", "confusion", "class_errors", "prototypes", "roc", "points"])
def test_the_program_draws_the_same_plot(figure):
    plot, names = Plot(figure, scenario_of("digits"), {"pin1": scenario_of("iris")}), {}
    shown = plot.draw(lambda scenario, _: run(scenario.dataset.name), Theme())
    exec(as_python(plot, shown), names)
    for again, trace in zip(names["figure"].data, shown["data"], strict=True):
        assert np.array_equal(again.y, trace["y"].exact, equal_nan=True)


def test_a_report_trains_its_pins_on_the_same_table():
    table = load_table(np.random.default_rng(0).normal(size=(40, 3)))
    fields = USUAL | {"rule": "vq", "K": 3}
    result = compute(read_scenario(fields), Runner(table=table))
    saved = Saved(
        result.scenario, "http://localhost/playground#" + write_link(Link(fields, pins={1: fields | {"K": 4}}))
    )
    assert ["K = 4, held-out rows" in as_html(result, saved, each) for each in (table, None)] == [True, False]
