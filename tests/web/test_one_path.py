"""For every preset and gallery entry, what leaves the screen is what was on it."""

import csv
import html
import io
import json
import re
from functools import cache

import numpy as np
import pytest

import lvqdash
from lvqdash.content.loader import built_in
from lvqdash.figures.text import csv_name
from lvqdash.scenario.links import write_link
from lvqdash.web.panels.phrases import examples_per_dimension, significant
from lvqdash.web.site import GALLERY, SCENARIO_PAGES
from tests.support import scenario_of_file, slow_but_for
from tests.web.asking import ask, assert_not_blank, check_figures, dropped, finish, plotted, state_of

RUN = lvqdash.run
PRESETS = {
    f"{page} {name}": (SCENARIO_PAGES[page].path, [("preset", name)])
    for page, presets in built_in().presets.items()
    for name in presets
}
SHORT = [("view.across.count", 3), ("eta", 0.5)]
OTHERS = {
    "playground, elbow": ("/playground", [("view.beside", "elbow")]),
    **{
        f"playground, {tab}": ("/playground", [("source", "wine"), ("view.tab", tab)])
        for tab in ("theory", "prototypes")
    },
    "playground, a drawn rule": ("/playground", [("pin.add", ""), ("rule.name", "steps")]),
    "playground, clusters": ("/playground", [("source", "clusters"), ("pin.add", ""), ("K", 3)]),
    **{
        f"tab {tab}": ("/", [("pin.add", ""), ("rule.name", "glvq"), ("view.tab", tab)])
        for tab in ("window", "cost", "geometry", "dimensions")
    },
    "simulation": (
        "/",
        [("view.simulate", True), ("view.N", 37), ("view.runs", 3), ("view.seed", 5), ("pin.add", ""), ("K", 3)],
    ),
    "simulation of a run that diverges": (
        "/",
        [("rule.delta", None), ("eta", 3), ("alpha_max", 500), ("view.simulate", True)],
    ),
    "single examples": (
        "/playground",
        [("source", "clusters"), ("order", "in_turn"), ("rule.name", "ng"), ("seed", 2), ("view.beside", "kmeans")],
    ),
    **{f"one run at N = {N}": ("/", [("pin.add", ""), ("view.main", "run"), ("view.dimension", N)]) for N in (3, 50)},
    "drawn rule": (
        "/",
        [("pin.add", ""), ("rule.name", "steps"), ("K", 3), ("rule.wrong.1", -0.4), ("rule.split", "")],
    ),
    "drawn rule in a sweep": ("/studies", [("rule.name", "steps"), ("view.across.key", "rule.edges.0"), *SHORT]),
    "table": ("/playground", [("source", "wine"), ("runs", 2), ("pin.add", ""), ("K", 4)]),
    "ranking": ("/playground", [("source", "breast_cancer"), ("runs", 2), ("epochs", 0.2), ("view.beside", "ranking")]),
    "langevin": (
        "/equilibrium",
        [("view.simulate", True), ("view.N", 20), ("view.beta", 0.2), ("view.seed", 2), ("view.high", 7)],
    ),
    "surface": (
        "/equilibrium",
        [("pin.add", ""), ("lambda", 0.3), ("view.relief", "surface"), ("view.tab", "branches")],
    ),
    "phases": ("/equilibrium", [("view.tab", "phases"), ("view.against", "clusters.0.p"), ("view.low", 2)]),
    "limit over time": ("/studies", [("view.across.key", "alpha_max"), ("view.measure", "limit"), *SHORT]),
    "error over time": ("/studies", [("view.across.key", "alpha_max"), *SHORT]),
    "eta from the limit": ("/studies", [("view.across.key", "eta"), ("view.across.count", 3)]),
    "vq": ("/studies", [("rule.name", "vq"), *SHORT]),
    "rules": ("/studies", [("view.up.key", "rule"), ("view.across.key", "clusters.0.p"), *SHORT]),
    **{
        measure: ("/studies", [("view.measure", measure), *SHORT])
        for measure in ("early_stopping", "limit_or_least", "delta_q", "angle", "class_error_2")
    },
    "at rest": ("/studies", [("rule.name", "lvq1"), ("view.measure", "asymptotics.R_1_2"), *SHORT]),
    "a pin that equals the run": ("/", [("pin.add", "")]),
    "own window beside the best rate": (
        "/studies",
        [("alpha_max", 2), ("view.study", "schedule"), ("view.searched", "eta"), ("view.own", "parameter")],
    ),
    "own eta": (
        "/studies",
        [
            ("rule.name", "lvq1"),
            ("eta", 1),
            ("view.study", "schedule"),
            ("view.own", "eta"),
            ("view.course.values.1", 3),
        ],
    ),
}
PLACES = PRESETS | OTHERS | {name: ("/gallery", name) for name in GALLERY.panels}
QUICK = {
    *OTHERS, "learning 11-drift", "learning 16-own-rule", "studies 01-window", "studies 05-long-run",
    "studies 06-rules", "studies 08-annealing", "studies 09-overfitting", "equilibrium 02-first-order",
    "studies 10-glass", "online-01-a", "online-03-a", "phases-02-a", "phases-03-a",
}  # fmt: skip
"""These reach every tab and study, and the gallery. The other presets and panels are slow tests."""


class Shown:
    """A page whose work is done."""

    def __init__(self, path, edits, cache):
        self.path, self.cache, self.request = path, cache, {}
        if path == "/gallery":
            panel, self.request = GALLERY.panels[edits], {"plots": {edits: True}}
            self.reply = finish(path=path, cache=cache, **self.request)
            self.live = SCENARIO_PAGES[panel.page].path, write_link(panel.as_link())
        else:
            self.reply = finish(*edits, path=path, cache=cache)
            self.live = path, self.reply["link"]
        check_figures(self.reply)
        self.figures = self.reply["figures"]

    def dialog(self, kind, plot, **asked):
        page = {"path": self.path, "link": self.reply["link"], "shapes": self.reply["shapes"]} | self.request
        return finish(dialog={"kind": kind, "plot": plot} | asked, cache=self.cache, **page)["dialog"]

    def assert_reopens(self, content):
        place, (path, link) = dropped(content), self.live
        assert (place["path"], place["notes"]) == (path, [])
        assert state_of(place, path) == state_of({"link": link}, path)


@cache
def remembered(text):
    return RUN(json.loads(text))


def assert_python_gives(figure, program, monkeypatch):
    monkeypatch.setattr(lvqdash, "run", lambda fields: remembered(json.dumps(fields)))
    exec(program, names := {})
    again = names["figure"].data
    if again[0].type == "table":
        assert list(map(list, again[0].cells.values)) == figure["data"][0]["cells"]["values"]
        return
    for (name, *arrays), trace in zip(plotted(figure), again, strict=True):
        is_rescaled = trace.type in ("contour", "surface") or (trace.type == "heatmap" and name == "rows")
        heights = trace.customdata if is_rescaled else getattr(trace, "z", None)
        assert trace.name == name
        for shown, computed in zip(arrays, (trace.x, trace.y, heights), strict=True):
            # A slow run is integrated in stretches on a page, and in one go by the library.
            assert shown is computed is None or np.allclose(computed, shown, rtol=1e-5, atol=1e-5, equal_nan=True), name


def assert_csv_gives(figure, text):
    rows = list(csv.reader(io.StringIO(text)))
    if figure["data"][0]["type"] == "table":
        marked = [[re.sub(r"_(\w+)", r"<sub>\1</sub>", cell).replace(", ", "<br>") for cell in row] for row in rows[1:]]
        cells = [
            [cell.removeprefix("'") for cell in row[: len(figure["data"][0]["header"]["values"])]] for row in marked
        ]
        assert cells == [list(map(csv_name, row)) for row in zip(*figure["data"][0]["cells"]["values"], strict=True)]
        return
    if rows[0][1:3] == ["given class", "true class"]:
        ((_, _, _, counts),) = plotted(figure)
        assert [float(row[3]) for row in rows[1:]] == counts.ravel().tolist()
        return
    if rows[0][1] == "class":
        assert [float(row[2]) for row in rows[1:]] == [each for _, _, y, _ in plotted(figure) for each in y]
        return
    line, value = rows[0].index("line"), rows[0].index("value") if "value" in rows[0] else None
    for number, (_, x, y, z) in enumerate(plotted(figure), 1):
        if figure["data"][number - 1].get("opacity") == 0:  # it is there only to take clicks
            assert all(row[line] != str(number) for row in rows[1:])
            continue
        gridded = z is not None and z.ndim == 2
        columns = (1, 2, value) if gridded else (1, 2)
        own = [row for row in rows[1:] if row[line] == str(number)]
        # Along an axis of a table's columns, the file has their names in place of their places.
        for axis, names in (figure["data"][number - 1].get("meta") or {}).get("names", {}).items():
            for row in own:
                row[1 + "xy".index(axis)] = str(names.index(row[1 + "xy".index(axis)]))
        listed = [[float(row[column] or "nan") for column in columns] for row in own]
        points = np.column_stack([part.ravel() for part in ((*np.meshgrid(x, y), z) if gridded else (x, y))])
        np.testing.assert_array_equal(np.reshape(listed, (-1, len(columns))), points[np.isfinite(points[:, 0])])


def clicks(figure):
    """Some points of each trace that opens: what the browser sends, and the number there."""
    for trace in figure["data"]:
        if series := (trace.get("meta") or {}).get("open"):
            values = np.atleast_2d(trace.get("z", trace["y"]).exact)
            known = np.argwhere(np.isfinite(values))
            for row, column in known[sorted({len(known) // 3, len(known) - 1})].tolist():
                time = x if (x := trace["x"].exact[column]) >= 0 else None
                yield {"series": series, "row": row, "column": column, "time": time}, values[row, column]


def assert_opens_at(number, place, cache, setting=False):
    """The remark states the number, unless it is a constant setting, which stands at its slider."""
    reply = finish(path=place["path"], link=place["link"], cache=cache, plots=dict.fromkeys(["plane", "R", "Q"], False))
    remark = reply["texts"]["remark"]
    said = [
        float(text.replace("−", "-").replace(",", "")) for text in re.findall(r"= (−?\d(?:[\d.e−]|,\d)*\d|\d)", remark)
    ]
    assert (place["path"], reply["faults"]) == ("/", [])
    if setting and ".values" not in place["link"]:
        said = [value for key, value in reply["values"].items() if key.startswith(("eta", "rule."))]
    assert any(value == pytest.approx(number, rel=6e-4) for value in said), (number, remark)
    if "measure=limit" in place["link"]:
        assert "limit of endless training" in remark
    elif "measure=error" in place["link"] and "cursor" not in place["link"] and not setting:
        assert reply["figures"]["curve"]["data"][0]["y"].exact[-1] == pytest.approx(number, abs=1e-6)


def assert_opens_live(panel, figure, cache):
    (path, link), plot = GALLERY.address_of(panel), GALLERY.panels[panel].plot
    live = finish(("view.plots", plot), path=path, link=link, cache=cache)
    np.testing.assert_equal(plotted(live["figures"][plot]), plotted(figure))


@pytest.mark.parametrize("place", slow_but_for(QUICK, PLACES))
def test_each_plot_is_saved_exported_and_opened_as_it_was_shown(place, shared_cache, monkeypatch):
    shown = Shown(*PLACES[place], shared_cache)
    assert shown.figures
    for plot, figure in shown.figures.items():
        assert_not_blank(figure)
        shown.assert_reopens(shown.dialog("scenario", plot)["text"])
        shown.assert_reopens(table := shown.dialog("plot_csv", plot)["text"])
        assert_csv_gives(figure, table)
        shown.assert_reopens(shown.dialog("run_csv", plot)["text"])
        picture = shown.dialog("figure", plot)
        shown.assert_reopens(f"<svg><metadata>{html.escape(picture['origin'])}</metadata></svg>")
        assert not any("as shown" in trace.get("name", "") for trace in picture["figure"]["data"])
        assert_python_gives(figure, shown.dialog("python", plot)["text"], monkeypatch)
        kind = GALLERY.panels[plot].plot if shown.path == "/gallery" else plot
        for point, number in clicks(figure):
            assert_opens_at(number, shown.dialog("point", plot, **point), shared_cache, "schedule" in kind)
        if shown.path == "/gallery":
            assert_opens_live(plot, figure, shared_cache)


@pytest.mark.parametrize(
    ("place", "plot", "keys"),
    [
        ("studies 06-rules", "rivals", {"task": "comparison"}),
        ("simulation", "curve", {"task": "simulation", "N": 37, "runs": 3, "seed": 5}),
        ("single examples", "points", {"task": "data", "order": "in_turn", "seed": 2}),
        ("phases", "phases", {"task": "transitions", "measure": "transitions"}),
        ("phases", "branches", {"task": "branches", "alphas": [2, 12]}),
        ("limit over time", "sweep", {"task": "dynamics", "measure": "limit"}),
    ],
)
def test_the_saved_scenario_is_the_task_behind_the_plot(place, plot, keys, shared_cache):
    saved = scenario_of_file(Shown(*PLACES[place], shared_cache).dialog("scenario", plot)["text"].encode())
    assert saved.to_dict().items() >= keys.items()


def test_the_best_point_and_each_schedule_open_by_a_button(shared_cache):
    shown = Shown(*PLACES["studies 01-window"], shared_cache)
    assert_opens_at(
        np.min(plotted(shown.figures["sweep"])[2][2]), shown.dialog("point", "sweep", series="best"), shared_cache
    )
    shown = Shown(*PLACES["studies 08-annealing"], shared_cache)
    for kind, (_, _, errors, _) in zip(
        ("fixed", "local", "optimised", "own"), plotted(shown.figures["outcomes"]), strict=True
    ):
        place = shown.dialog("point", "outcomes", series=kind)
        assert f"open.{kind}" in shown.reply["values"]
        stated = f"quantisation error of {significant(errors[-1])} after {examples_per_dimension(60)}"
        assert stated in ask(link=place["link"])["texts"]["headline"]
