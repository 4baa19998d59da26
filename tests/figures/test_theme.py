"""Classes can be told apart in both themes."""

from itertools import combinations

import numpy as np
import pytest

from lvqdash.figures.theme import Theme, class_marker, class_sign

THEMES = pytest.mark.parametrize("theme", [Theme(), Theme(dark=True)], ids=["light", "dark"])


def lab(colour):
    """Return the CIELAB coordinates of an sRGB colour, in which a distance of about 2 can just be seen."""
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    x, y, z = np.cbrt(to_xyz @ linear / to_xyz.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@THEMES
def test_ten_classes_differ_in_colour_from_each_other_and_from_the_paper(theme):
    colours = [lab(theme.class_colour(index)) for index in range(10)]
    assert min(np.linalg.norm(one - other) for one, other in combinations(colours, 2)) > 30
    assert min(abs(colour[0] - lab(theme.colours.paper)[0]) for colour in colours) > 30


@THEMES
def test_each_of_32_classes_has_a_look_of_its_own_in_a_plot_and_in_a_key(theme):
    assert len({(theme.class_colour(index), class_marker(index)) for index in range(32)}) == 32
    assert len({(theme.class_colour(index), class_sign(index)) for index in range(32)}) == 32
