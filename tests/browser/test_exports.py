"""What leaves the screen, by a file or a click, is what was on it."""

import base64
import csv
import io

import numpy as np
import pytest

import lvqdash
from lvqdash.web.panels.phrases import percent
from tests.browser.labels import FAULTS
from tests.support import scenario_of_file, scenario_of_link


def test_a_dropped_export_reopens_its_page_with_pins_and_simulation(visit):
    visitor = visit("/#view.simulate=true&view.N=37&view.runs=3&view.seed=5").click("Pin this run")
    visitor.type("Window δ", 2).click("Export")
    other = visit("/lessons")
    for kind in ("Scenario file", "SVG", "PNG", "CSV of this plot"):
        other.click("Lessons", "link").drop("saved", visitor.download(kind))
        other.until("(link) => location.href === link", visitor.link).settle()
        assert other.notice == "", kind
        np.testing.assert_equal(other.traces("curve"), visitor.traces("curve"), err_msg=kind)


@pytest.mark.slow
def test_the_csv_of_a_paused_plane_holds_the_moment_that_is_shown(visit):
    visitor = visit("/#view.cursor=3")
    table = visitor.click("Export").choose("Plot", "Prototypes among the data").download("CSV of this plot")
    rows = list(csv.reader(io.StringIO(table.decode("utf-8-sig"))))
    listed = np.array([[float(cell or "nan") for cell in row[1:3]] for row in rows[1:]])
    paused, last = lvqdash.run(scenario_of_link(visitor.link).to_dict() | {"alpha_max": None, "times": [3, 40]}).R
    for there, later in zip(paused, last, strict=True):
        assert np.nanmin(np.abs(listed - there).max(axis=1)) < 1e-3 < np.nanmin(np.abs(listed - later).max(axis=1))


def test_a_point_of_an_early_curve_opens_at_its_time(visit):
    visitor = visit("/studies")
    x, y = (visitor.traces("sweep", axis)[0][1][10] for axis in "xy")
    headline = visitor.click_point("sweep", x, y).text(".headline")
    assert f"{percent(y)} wrong with tiny steps, at the rescaled time α̃\xa0=\xa02." in headline
    assert f"ε = {y:.4f} at α̃ = 2." in visitor.text(".remark")
    assert "The point that you opened" not in visitor.type("Window δ", 1).text(".remark")


@pytest.mark.slow
def test_a_point_that_is_a_limit_says_why_the_run_differs(visit):
    visitor = visit("/studies#view.measure=limit&view.across.count=8")
    x, y = (visitor.traces("sweep", axis)[0][1][5] for axis in "xy")
    assert "limit of endless training" in visitor.click_point("sweep", x, y).text(".remark")
    assert f"= {y:.4f}." in visitor.text(".remark")


@pytest.mark.slow
def test_a_found_schedule_opens_on_the_learning_page(visit):
    visitor = visit("/studies").choose("Preset", "The best window schedule")
    errors = dict(visitor.traces("outcomes"))["best found"]
    visitor.click("best found").until("() => document.title.startsWith('Learning')").settle()
    np.testing.assert_allclose(visitor.traces("curve")[0][1][-1], errors[-1], atol=1e-6)
    visitor.page.go_back()
    np.testing.assert_equal(dict(visitor.settle().traces("outcomes"))["best found"], errors)


def test_the_table_of_rules_is_that_of_the_library_and_is_whole_at_85_mm(visit, browser):
    visitor = visit("/studies#view.study=rules")
    result = lvqdash.run(scenario_of_file(visitor.click("Export").download("Scenario file")))
    rows = visitor.page.locator("[data-plot=verdicts] tbody tr").all_inner_texts()
    for row, compared in zip(rows, result.table, strict=True):
        assert row.startswith(compared.rule)
        assert compared.least is None or f"{compared.least:.4f}" in row
    visitor.box("Width in mm").fill("85")
    paper = browser.new_page()
    for titled in (True, False):
        visitor.page.get_by_label("With its title").set_checked(titled)
        for plot, words in (("verdicts", ["ε(∞)narrow", "LVQ1"]), ("rivals", ["best linear decision"])):
            visitor.page.locator("#export-plot").select_option(plot)
            paper.set_content(visitor.download("SVG").decode())
            assert paper.locator("body > svg").evaluate(FAULTS) == []
            assert all(word in paper.locator("body > svg").text_content() for word in words)
    paper.close()


_INK_AT_THE_EDGE = """async (bytes) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt())]));
    const { width, height } = image;
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const hasInk = (part) => canvas.getImageData(...part).data.some((value) => value < 200);
    const edges = [[0, 0, 4, height], [width - 4, 0, 4, height], [0, height - 4, width, 4]];
    return [...edges, [0, height / 2, width, 4]].map(hasInk);
}"""


@pytest.mark.slow
def test_the_landscape_in_relief_fits_a_column_of_85_mm(visit):
    visitor = visit("/equilibrium#view.relief=surface").click("Export")
    visitor.box("Width in mm").fill("85")
    image = base64.b64encode(visitor.download("PNG")).decode()
    assert visitor.page.evaluate(_INK_AT_THE_EDGE, image) == [False, False, False, True]


@pytest.mark.slow
def test_the_table_of_minima_is_offered_and_saved_as_a_picture(visit):
    visitor = visit("/equilibrium").click("Export").choose("Plot", "Valleys, lowest first")
    assert "to run away" in visitor.download("SVG").decode()
