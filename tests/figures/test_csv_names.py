"""Programs read a plot's CSV file, so its names stay as they were released, whatever the page calls things."""

import csv
import io

import pytest

from lvqdash.export.table import figure_as_csv
from tests.web.asking import finish

TIME, ERROR = "time α = examples / N", "generalisation error ε"
SWEEP = [("preset", "01-window"), ("view.across.count", 3)]
LONG_RUN = [("preset", "05-long-run")]
PROFILE = ["squared length Q_22 of the longest prototype", "least free energy f"]
RELEASED = [
    ("/", [("preset", "09-dead-unit")], "curve", [TIME, "quantisation error E"], ["VQ", "Neural Gas, λ = 0.5"]),
    ("/", [], "distance", [TIME, "Δq = |w₁ − w₂|"], ["Δq"]),
    ("/equilibrium", [], "profile", PROFILE, ["f", "minimum"]),
    ("/studies", SWEEP, "sweep", ["window δ", ERROR], ["α̃ = 2", "α̃ = 5", "α̃ = 20", "least"]),
    ("/studies", LONG_RUN, "limit", [TIME, ERROR], ["ε", "best linear decision", "ε(∞)"]),
    ("/studies", LONG_RUN, "size", [TIME, "length"], ["|w₁|", "|w₂|", "Δq"]),
]


def exported(path, edits, plot, cache):
    figure = finish(*edits, ("view.plots", plot), path=path, cache=cache)["figures"][plot]
    return list(csv.DictReader(io.StringIO(figure_as_csv(figure, {}))))


@pytest.mark.parametrize(("path", "edits", "plot", "axes", "series"), RELEASED, ids=[each[2] for each in RELEASED])
def test_the_columns_and_curves_of_a_plot(path, edits, plot, axes, series, shared_cache):
    rows = exported(path, edits, plot, shared_cache)
    assert list(rows[0]) == ["series", *axes, "line"]
    assert list(dict.fromkeys(row["series"] for row in rows)) == series


def test_the_columns_of_the_table_of_valleys(shared_cache):
    first, _ = exported("/equilibrium", [("preset", "06-annealed")], "minima", shared_cache)
    assert list(first) == ["state", "f", "e_train", "⟨e⟩", "E", "Δ", "barriers"]


def test_the_columns_and_widths_of_the_rules_side_by_side(shared_cache):
    first, *_ = exported("/studies", [("preset", "06-rules")], "verdicts", shared_cache)
    assert list(first) == ["rule", "narrow", "middle", "wide", "spread", "above best linear"]
    assert first["middle"].endswith(", δ = 5")
