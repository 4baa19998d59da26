"""Each entry's claims, held against the numbers in its figures.

A claim takes one number from a `series` of a `panel`. That must be `above` or `below` a bound, `near` another series'
number, or round to a `value` that the entry's text quotes. Others name a table's `row`, a `state`, or a series that
the panel `lacks`.
"""

import re

import numpy as np
import pytest

from lvqdash.figures.text import csv_name
from lvqdash.scenario.links import write_link
from lvqdash.web.pages.gallery import panel_names
from lvqdash.web.site import GALLERY, SCENARIO_PAGES
from tests.support import slow_but_for
from tests.web.asking import ask, assert_not_blank, check_figures, finish


def curves(figure, series):
    """The points of each trace that has that name in a CSV file, which may be followed by a number."""
    named = [(re.sub("<[^>]*>", "", csv_name(trace["name"]).replace("<sub>", "_")), trace) for trace in figure["data"]]
    found = [trace for name, trace in named if name == series or re.fullmatch(rf"{re.escape(series)} [\d.]+", name)]
    points = [np.array([trace["x"].exact, trace["y"].exact]) for trace in found]
    pieces = [piece for each in points for piece in np.split(each, np.flatnonzero(np.isnan(each[0])), axis=1)]
    return [each[:, known] for each in pieces if (known := np.isfinite(each).all(axis=0)).any()]


def taken(figure, series, take, at=None):
    found = curves(figure, series)
    assert found, f"no {series} among {[trace['name'] for trace in figure['data']]}"
    if take in ("least_x", "most_x"):
        return (min if take == "least_x" else max)(value for x, _ in found for value in x)
    x, y = next((x, y) for x, y in found if at is None or x.min() <= at <= x.max())
    steps = np.diff(y[x >= (at or 0)])
    return {
        "last": y[-1],
        "at": np.interp(at or 0, x, y),
        "growth": y[-1] / np.interp(at, x, y) - 1 if take == "growth" else None,
        "x_of_least": x[y.argmin()],
        "x_of_most": x[y.argmax()],
        "rises": np.all(steps > -1e-7) and steps.sum() > 0,
        "falls": np.all(steps < 1e-7) and steps.sum() < 0,
    }[take]


def check_number(claim, figure, text):
    number = taken(figure, claim["series"], claim["take"], claim.get("at"))
    if claim["take"] in ("rises", "falls"):
        assert number, claim
    elif "value" in claim:
        half_a_digit = 0.5 * 10.0 ** -len(claim["value"].partition(".")[2])
        assert number == pytest.approx(float(claim["value"].replace("−", "-")), abs=claim.get("within", half_a_digit))
        assert claim["value"] in text
    elif "near" in claim:
        assert number == pytest.approx(
            taken(figure, claim["near"], claim["take"], claim.get("at")), abs=claim["within"]
        )
    else:
        assert {"above", "below"} & set(claim)
        assert claim.get("above", -np.inf) < number < claim.get("below", np.inf), claim


LONG_SWEEPS = {"online-04", "online-09", "phases-04", "phases-05"}


@pytest.mark.parametrize("name", slow_but_for(set(GALLERY.entries) - LONG_SWEEPS, GALLERY.entries))
def test_claims(name, shared_cache):
    entry = GALLERY.entries[name]
    plots = panel_names(name, entry)
    reply = finish(path="/gallery", plots=dict.fromkeys(plots, True), cache=shared_cache)
    check_figures(reply)
    assert (reply["lasting"], reply["work"]) == (plots, {})
    assert entry.claims
    for figure in reply["figures"].values():
        assert_not_blank(figure)
    for claim in entry.claims:
        panel, figure = entry.panels[claim["panel"] - 1], reply["figures"][plots[claim["panel"] - 1]]
        if "row" in claim:
            rows = ["<br>".join(row).split("<br>") for row in zip(*figure["data"][0]["cells"]["values"], strict=True)]
            assert any(all(any(cell.startswith(word) for cell in row) for word in claim["row"]) for row in rows), claim
        elif "state" in claim:
            live = finish(path=SCENARIO_PAGES[panel.page].path, link=write_link(panel.as_link()), cache=shared_cache)
            assert live["figures"]["prototypes"]["layout"]["meta"]["title"] == f"Prototypes: {claim['state']}"
        elif "lacks" in claim:
            assert curves(figure, claim["lacks"]) == []
        else:
            check_number(claim, figure, entry.caption + entry.differs)


def test_every_figure_and_table_is_there():
    wanted = [("on-line", f"Figure {n}") for n in range(1, 12)] + [("on-line", "Table 1")]
    wanted += [("equilibrium", f"Figure {n}") for n in range(1, 9)] + [("priors", "Comparison")]
    assert [(entry.paper, entry.source) for entry in GALLERY.entries.values()] == wanted


def test_panels_are_lettered_in_order_and_no_letter_comes_twice():
    """The on-line paper says "left" and "right", and Figure 6 of the other counts its sketches."""
    for entry in GALLERY.entries.values():
        letters = "".join(found[1] for panel in entry.panels if (found := re.match(r"\((\w)\) ", panel.title)))
        lettered = entry.paper == "equilibrium" and len(entry.panels) > 1
        assert letters == ("123456" if entry.source == "Figure 6" else "abcdef")[: len(entry.panels) * lettered]


def test_nothing_is_computed_until_it_is_in_view():
    reply = ask(path="/gallery")
    assert (reply["figures"], reply["pending"]) == ({}, None)


def test_a_tall_window_gets_its_figures_a_few_at_a_time():
    reply = ask(path="/gallery", plots=dict.fromkeys(GALLERY.panels, True))
    assert reply["pending"]
    assert 0 < len(reply["lasting"]) <= 6 < len(reply["figures"])
