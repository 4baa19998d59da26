"""The pictures on the lessons' cards."""

import base64
import json
import re
import tomllib
from xml.etree import ElementTree

import numpy as np
import pytest

from lvqdash.content.lesson import Lesson
from lvqdash.content.loader import built_in
from lvqdash.figures.parts import Canvas, axis, blank, packed, table_figure
from lvqdash.figures.theme import DARK, LIGHT, Theme
from lvqdash.kernels import NotCompiled
from lvqdash.web.framework import thumbnails
from lvqdash.web.framework.thumbnail_svg import svg_of
from lvqdash.web.server.cache import Cache
from lvqdash.web.site import SITE
from tests.content.samples import CHOICE, lesson, step
from tests.web.asking import ask, replies


def pictures(reply):
    encoded = re.findall(r"base64,([\w+/=]+)", str(json.loads(reply["slots"])))
    return [base64.b64decode(each).decode() for each in encoded]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """A cache after the first visit to the list."""
    filled = Cache(tmp_path_factory.mktemp("pictures"), 10**8)
    first, *later = replies(path="/lessons", cache=filled)
    assert (first["slots"].count("card tile"), pictures(first)) == (len(built_in().lessons), [])
    assert not any('"page"' in reply["slots"] for reply in later)
    return filled


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LVQDASH_CONTENT_DIR", str(tmp_path))
    return tmp_path


def test_a_later_visitor_gets_a_different_picture_for_each_lesson_and_nothing_is_drawn(cache, monkeypatch):
    monkeypatch.delattr(thumbnails, "svg_of")
    light, dark = (ask(path="/lessons", cache=cache, dark=each) for each in (False, True))
    assert (light["pending"], light["work"], len(set(pictures(light)))) == (None, {}, len(built_in().lessons))
    assert len(light["slots"]) < 150_000
    assert all(ElementTree.fromstring(svg).get("viewBox") and "nan " not in svg for svg in pictures(dark))
    assert pictures(dark)[::2] == pictures(light)
    curve = list(built_in().lessons).index("4-plateaus")
    assert [LIGHT.accent in pictures(light)[curve], DARK.accent in pictures(dark)[2 * curve + 1]] == [True, True]


def test_the_list_stays_while_kernels_are_compiled(monkeypatch):
    def missing(*_):
        raise NotCompiled

    monkeypatch.setattr(thumbnails, "compute", missing)
    reply = ask(path="/lessons", advance=True)
    assert (reply["busy"], bool(reply["pending"]), reply["slots"].count("card tile")) == (
        True,
        True,
        len(built_in().lessons),
    )


def test_a_lecturers_lesson_gets_its_first_plot_or_the_one_that_it_names_unless_that_is_long(cache, folder):
    long = step("view = { simulate = true, N = 10000, runs = 100 }")
    named = "picture = { step = 2, with = { eta = 3 } }"
    files = [lesson(CHOICE), lesson(named, CHOICE, CHOICE), lesson(step().replace("eta = 1", "eta = 3")), lesson(long)]
    for number, text in enumerate(files):
        (folder / f"mine{number}.toml").write_text(text)
    assert not list(replies(path="/lessons", cache=cache))[-1]["pending"]
    reply = ask(path="/lessons", cache=cache)
    default, moved, faster = pictures(reply)[len(built_in().lessons) :]
    assert default != moved == faster
    assert reply["slots"].count("picture none") == 1


@pytest.mark.parametrize(
    ("picture", "fault"),
    [
        ("step = 2", "picture.step: must be the number of a step, from 1 to 1"),
        ("plot = 'curves'", "picture.plot: step 1 has no 'curves'; did you mean 'curve'?"),
        ("with.K = 3", "picture.with.K: step 1 has no slider 'K'"),
        ("with.eta = -1", "picture.with.eta: must"),
    ],
)
def test_a_mistake_in_the_picture_is_told_with_its_line(folder, picture, fault):
    (folder / "mine.toml").write_text(lesson(f"picture.{picture}", step()))
    (told,) = SITE.content.load().faults
    assert told.startswith(f"mine.toml, line 2: {fault}")


def test_a_picture_is_no_part_of_a_questions_identity():
    plain, named = (Lesson.read(tomllib.loads(lesson(top, CHOICE))) for top in ("", "picture.with.eta = 3"))
    assert plain.identities == named.identities


def test_a_curve_fills_the_picture_on_the_scale_of_its_axes_and_a_table_has_none():
    theme, canvas = Theme(), Canvas()
    canvas.line([1, 10, np.nan, 100], [0, 1, 1, 4], "curve", theme.stroke("#123456"))
    figure = canvas.figure("", axis(theme, "x", [1, 1000], log=True), axis(theme, "y", [0, 5]))
    assert 'd="M20.0 180.0L160.0 140.0M300.0 20.0"' in svg_of(figure)
    assert svg_of(blank(theme, "", "Nothing")) == svg_of(table_figure(canvas, "", ["a"], [["b"]], [1])) == ""


@pytest.mark.parametrize("count", [1, 2, 30])
def test_each_image_has_the_colour_of_its_border_however_many_share_a_trace(count):
    theme, canvas, colours = Theme(), Canvas(), ["#111111", "#222222"]
    ink = np.tile([16, 8, np.nan], (2, count))
    places = {"x": packed(np.arange(3 * count)), "y": packed(-np.arange(2))}
    canvas.add({"type": "heatmap", "z": packed(ink), "zmax": 16} | places)
    for first, colour in enumerate(colours[:count]):
        lefts = 3 * np.arange(first, count, 2)
        x = np.add.outer(lefts, [-0.5, 1.5, 1.5, -0.5, -0.5, np.nan]).ravel()
        canvas.line(x, np.tile([0.5, 0.5, -1.5, -1.5, 0.5, np.nan], len(lefts)), "border", theme.stroke(colour))
    canvas.dots([0], [0], "dead", theme.marker("#333333", 9))
    figure = canvas.figure("", axis(theme, "x", [0, 1]), axis(theme, "y", [0, 1], scaleanchor="x"))
    drawn = [
        (int(column), int(row), path.get("fill"), float(path.get("opacity")))
        for path in ElementTree.fromstring(svg_of(figure)).findall(".//{*}path")
        for column, row in re.findall(r"M(\d+) (\d+)", path.get("d"))
    ]
    assert sorted(drawn) == [
        (column, row, colours[column // 3 % 2], share)
        for (column, row), share in np.ndenumerate(ink.T / 16)
        if share > 0
    ]
