"""The names of prototypes keep clear of the other prototypes."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqdash.figures.sides import USUAL_SIDES, name_sides
from lvqdash.figures.theme import Theme
from tests.web.asking import ask

BOUNDS = np.array([[-3.0, 3.0], [-3.0, 3.0]])
MARKER, TYPE, NAME_WIDTH = 14, 13.65, 17
"""These sizes are in pixels."""


def name_box(point, side):
    """The corners of a name, as Plotly's `textPointPosition` sets it."""
    gap = MARKER / 2 / 0.8 + 1
    up, across = side.split()
    left = {"right": gap, "center": -NAME_WIDTH / 2, "left": -gap - NAME_WIDTH}[across]
    bottom = {"top": gap, "middle": -TYPE / 2, "bottom": -gap - TYPE}[up]
    corner = point + np.array([left, bottom])
    return corner, corner + np.array([NAME_WIDTH, TYPE])


def depth(one, other):
    return (np.minimum(one[1], other[1]) - np.maximum(one[0], other[0])).min()


def deepest_overlap(points, sides):
    names = [name_box(point, side) for point, side in zip(points, sides, strict=True)]
    markers = [(point - MARKER / 2, point + MARKER / 2) for point in points]
    pairs = permutations(range(len(points)), 2)
    return max(depth(names[S], boxes[T]) for S, T in pairs for boxes in (names, markers))


def sides_of(points):
    return name_sides(Theme(), points, points[None], BOUNDS, MARKER)


def places(reach):
    return st.tuples(st.floats(-reach, reach), st.floats(-reach, reach))


@given(st.lists(places(0.6), min_size=2, max_size=3) | st.lists(places(0.03), min_size=4, max_size=5))
def test_close_prototypes_have_clear_names_in_a_small_plot_and_in_a_large_one(points):
    points = np.array(points)
    sides = sides_of(points)
    assert max(deepest_overlap(points * pixels / 6, sides) for pixels in (200, 300, 440)) < 1.5


def test_prototypes_that_have_room_keep_their_usual_sides():
    assert sides_of(np.array([[0.0, 0], [2, 2], [-2, 2], [2, -2], [-2, -2]])) == list(USUAL_SIDES)


def test_a_name_gives_way_to_the_prototype_of_a_pin():
    points, ring = np.array([[0.0, 0], [2, 2]]), np.array([0.3, -0.3])
    side, _ = name_sides(Theme(), points, points[None], BOUNDS, MARKER, others=[ring])
    marker = 50 * ring - MARKER / 2, 50 * ring + MARKER / 2
    assert depth(name_box(points[0], side), marker) < 0 < depth(name_box(points[0], USUAL_SIDES[0]), marker)


@pytest.mark.parametrize("preset", ["07-plateau", "09-dead-unit", "13-symmetric", "14-five"])
def test_the_names_are_clear_at_both_ends_of_a_run(preset):
    figure = ask(("preset", preset), plots={"plane": True})["figures"]["plane"]
    layout, data = figure["layout"], figure["data"]
    traces = layout["meta"]["motion"]["prototypes"]
    sides = [data[each["dot"]]["textposition"] for each in traces]
    paths = np.array([[data[each["trail"]][axis].exact for axis in "xy"] for each in traces])
    scale = 400 / max(np.ptp(layout[axis]["range"]) for axis in ("xaxis", "yaxis"))
    assert max(deepest_overlap(scale * paths[..., moment], sides) for moment in (0, -1)) < 1
