"""The figures of a scene."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import plotly.graph_objects as go
import pytest

from lvqdash.figures.inputs import Options, Pin
from lvqdash.figures.paper import text_width
from lvqdash.figures.parts import Canvas
from lvqdash.figures.points.k_means import k_means_figure
from lvqdash.figures.points.run import points_figure
from lvqdash.figures.theme import Theme
from tests.figures.scenes import scene_of

CLASSES = np.arange(200) % 2
POINTS = np.random.default_rng(0).normal(size=(200, 2)) + 1.5 * CLASSES[:, None]
FEW = scene_of(POINTS, CLASSES, 3)
CROWD = scene_of(POINTS, 0 * CLASSES, 20, lambda d, _: np.exp(-d.argsort().argsort()))


def drawn(scene, pins=(), **options):
    return points_figure(scene, Canvas(options=Options(**options)), pins)


def places(figure, name):
    (trace,) = (trace for trace in figure["data"] if trace["name"] == name)
    points = np.column_stack([trace["x"].exact, trace["y"].exact])
    return points[~np.isnan(points[:, 0])]


def words(figure, name):
    return next(note["text"] for note in figure["layout"]["annotations"] if note.get("name") == name)


def test_the_end_is_calm_and_an_example_has_its_winner_and_its_arrow():
    end, fifth = drawn(FEW), drawn(FEW, cursor=2.2)
    for name in ("winner", "newest example", "towards the example", "away from the example", "former boundary"):
        assert not len(places(end, name))
    np.testing.assert_array_equal(places(end, "w₂"), FEW.w[-1, 1:2])
    example, winner = FEW.singles.points[4], FEW.w[5, FEW.singles.winners[4]]
    np.testing.assert_array_equal(places(fifth, "winner"), [winner])
    np.testing.assert_array_equal(places(fifth, "move of w₁"), FEW.w[4:6, 0])
    is_pulled = FEW.singles.moves[4].sum() > 0
    arrow = places(fifth, "towards the example" if is_pulled else "away from the example")
    np.testing.assert_array_equal(arrow[::2], [winner, example] if is_pulled else [example, winner])
    assert words(fifth, "caption").startswith(f"Example 5 is labelled class {FEW.singles.classes[4] + 1}.")


def test_a_rounded_cursor_stays_on_its_example_and_a_later_one_lies_between_frames():
    assert words(drawn(FEW, cursor=2.5001), "caption").startswith("Example 5 ")
    later = drawn(CROWD, cursor=CROWD.times[100:102].mean())
    np.testing.assert_allclose(places(later, "prototypes"), CROWD.w[100:102].mean(axis=0))


def test_the_sentences_of_a_crowd_count_the_prototypes_that_move():
    count = np.sum(np.linalg.norm(CROWD.w[1] - CROWD.singles.points[0], axis=1)
                   < 0.995 * np.linalg.norm(CROWD.w[0] - CROWD.singles.points[0], axis=1))  # fmt: skip
    wanted = f"Example 1 arrives. A ring marks the winner.<br>{count} prototypes move towards it."
    assert words(drawn(CROWD, cursor=0.5), "caption") == wanted


@pytest.mark.parametrize("scene", [FEW, CROWD], ids=["few", "crowd"])
def test_every_moment_and_every_rate_has_the_same_traces_and_axes(scene):
    def frame(figure):
        traces = [(trace["name"], trace["mode"], len(trace["x"].exact) > 0) for trace in figure["data"]]
        return traces, [figure["layout"][key] for key in ("xaxis", "yaxis", "margin")]

    diverged = replace(scene, w=np.concatenate([scene.w[:-2], scene.w[-2:] * np.array([1e200, np.nan])[:, None, None]]))
    for figure in (drawn(scene, cursor=0), drawn(scene, cursor=1), drawn(scene, cursor=99), drawn(diverged)):
        assert frame(figure) == frame(drawn(scene))
    assert words(figure, "aside").endswith("are far out")
    assert len(go.Figure(figure).data) < 25


def test_dead_prototypes_are_marked_at_the_end_and_named_in_the_key():
    scene = replace(CROWD, dead=np.arange(20) % 7 == 3)
    np.testing.assert_array_equal(places(drawn(scene), "dead prototype"), CROWD.w[-1, 3::7])
    assert ["dead" in words(drawn(scene, cursor=cursor), "key") for cursor in (0, 3, None)] == [False, False, True]
    assert not len(places(drawn(scene, cursor=3), "dead prototype"))


def test_points_are_held_out_or_arrive_in_turn():
    held = drawn(replace(FEW, held_out=np.arange(200) < 50))
    np.testing.assert_array_equal(places(held, "class 2, held out"), POINTS[1:50:2])
    np.testing.assert_array_equal(places(held, "class 2"), POINTS[51::2])
    np.testing.assert_array_equal(places(drawn(replace(FEW, arrive_in_turn=True), cursor=2.5), "class 1"), POINTS[:5:2])


def test_a_plane_that_lacks_coordinates_has_no_cells():
    scene = replace(FEW, is_whole=False, half_widths=FEW.half_widths + 1)
    for figure in (drawn(scene), k_means_figure(scene, Canvas())):
        assert not any("fill" in trace or "boundary" in trace["name"] for trace in figure["data"])


def test_many_classes_with_any_names_have_a_key_that_fits_and_stays_text():
    names = [f"<b>{index}, a kind with a rather long name" for index in range(32)]
    scene = replace(FEW, class_names=names, axes=("<i>", "y"))
    key = words(drawn(scene), "key")
    assert text_width(key, 1) < 75 and f"and {32 - key.count('&lt;b&gt;')} more" in key
    assert "<b>" not in str(drawn(scene)) and "<i>" not in str(drawn(scene))
    digits = words(drawn(replace(FEW, class_names=[f"digit {index}" for index in range(10)])), "key")
    assert digits.count("digit") == 1 and digits.count("<span") == 10


def test_a_pin_is_drawn_only_on_the_same_points():
    def pin(scene):
        return Pin(1, "other", SimpleNamespace(scene=scene, scenario=scene))

    np.testing.assert_array_equal(places(drawn(FEW, [pin(CROWD)], cursor=3), "other, prototypes"), CROWD.w[6])
    apart = drawn(FEW, [pin(replace(CROWD, points=POINTS + 1))])
    assert not apart["layout"]["meta"]["scene"]["pins"] and "left out" in str(apart["layout"]["annotations"])


def test_the_handles_of_a_crowd_stay_only_when_asked():
    metas = [figure["layout"]["meta"] for figure in (drawn(FEW), drawn(CROWD), drawn(CROWD, handles=True))]
    assert [meta["starts_stay"] for meta in metas] == [True, False, True]
    assert [handle["at"] for handle in metas[1]["starts"]] == CROWD.w[0].tolist()
    assert "starts" not in k_means_figure(CROWD, Canvas())["layout"]["meta"]
    assert "starts" not in drawn(replace(FEW, can_drag=False))["layout"]["meta"]


def test_an_easel_without_prototypes_invites_and_keeps_its_axes():
    def easel(points, **options):
        classes, nothing = np.zeros(len(points), int), np.empty((1, 0, 2))
        scene = replace(FEW, points=points, classes=classes, held_out=classes > 0, w=nothing, can_paint=True)
        return drawn(scene, **options)["layout"]

    empty, painted = easel(np.empty((0, 2)), brush=2), easel(np.array([[1, 2], [-5, 0.0]]), brush=0)
    assert "paint" in empty["annotations"][-1]["text"]
    assert (empty["meta"]["paints"]["colour"], painted["meta"]["paints"]["colour"]) == (Theme().class_colour(1), None)
    assert empty["xaxis"]["range"] == painted["yaxis"]["range"] == [-4, 4]
    assert painted["xaxis"]["range"] == [-5, 5]


def test_k_means_shows_its_rounds_and_a_missing_scene_says_so():
    np.testing.assert_array_equal(places(k_means_figure(FEW, Canvas()), "rounds of centre 2"), FEW.k_means[:, 1])
    for figure in (drawn(None), k_means_figure(None, Canvas())):
        assert figure["layout"]["annotations"][0]["text"] == "Not trained yet"
