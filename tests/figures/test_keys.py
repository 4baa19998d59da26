"""Each plane and each landscape says what its signs and colours mean."""

import re

import pytest
from plotly.colors import sample_colorscale, unlabel_rgb

from lvqdash.figures.paper import text_width
from lvqdash.figures.text import csv_name
from lvqdash.figures.variants import for_paper
from tests.web.asking import ask


def key_of(figure):
    (key,) = [note for note in figure["layout"]["annotations"] if note.get("name") == "key"]
    return key


def landscape(*edits, **request):
    return ask(("view.plots", "landscape"), *edits, path="/equilibrium", **request)["figures"]["landscape"]


def test_on_a_phone_the_plane_has_its_whole_key_in_the_margin():
    wide, small = (ask(compact=compact, plots={"plane": True})["figures"]["plane"] for compact in (False, True))
    key = key_of(small)
    lines = key["text"].split("<br>")
    assert "  ".join(lines) == key_of(wide)["text"]
    assert text_width(key["text"], key["font"]["size"]) < 160
    assert (key["y"], key["yanchor"]) == (0, "top")
    assert 30 < -key["yshift"] <= small["layout"]["margin"]["b"] - 1.3 * key["font"]["size"] * len(lines)


@pytest.mark.parametrize("compact", [False, True])
@pytest.mark.parametrize("relief", ["map", "surface"])
def test_the_landscapes_key_has_its_colours_from_the_valley_up_even_if_numbers_are_hidden(relief, compact):
    figure = landscape(("view.relief", relief), ("view.hide", True), compact=compact)
    ramp = key_of(figure)["text"].split("<br>")[0]
    shown = [list(bytes.fromhex(colour)) for colour in re.findall("#(.{6})", ramp)]
    scale = sample_colorscale(figure["data"][0]["colorscale"], len(shown))
    assert ramp.startswith("valley")
    assert shown == [pytest.approx(unlabel_rgb(colour), abs=6) for colour in scale]


def test_on_narrow_paper_the_landscapes_key_is_wrapped_and_the_figure_grows_by_it():
    wide, narrow = (for_paper(landscape(), width, titled=False) for width in (500, 220))
    lines = [key_of(figure)["text"].count("<br>") for figure in (wide, narrow)]
    assert text_width(key_of(narrow)["text"], 13) < 220
    grown = narrow["layout"]["margin"]["t"] - wide["layout"]["margin"]["t"]
    assert 0 < grown == pytest.approx(1.3 * 13 * (lines[1] - lines[0]))


def test_the_axes_have_their_released_names_in_a_csv_file():
    figures = ask()["figures"] | ask(path="/equilibrium")["figures"]
    released = {
        "curve": ["time α = examples / N", "generalisation error ε"],
        "plane": ["along B₁", "along B₂"],
        "landscape": ["specialisation u₁ − u₂", "imbalance ln(C₂₂ / C₁₁)"],
        "branches": ["training set α̃ = βP / N", "overlaps R<sub>k1</sub> with cluster 1"],
    }
    for name, columns in released.items():
        assert [csv_name(figures[name]["layout"][f"{axis}axis"]["title"]["text"]) for axis in "xy"] == columns
