"""The cells, their edges and the window, against the distances from points that are strewn over the plane."""

import numpy as np
import pytest
from pytest import approx

from lvqdash.figures.points.cells import Cells, Square

RANDOM = np.random.default_rng(3)
SQUARE = Square(1, -1, 6)
PROBES = RANDOM.uniform(-6, 6, (600, 2)) + SQUARE[:2]
LAYOUTS = {
    "one": np.array([[0.5, 1]]),
    "all on one spot": np.zeros((4, 2)),
    "two on one spot": np.array([[0, 0], [2, 1], [2, 1], [-1, 2.0]]),
    "on a line": np.outer([-2, 1, 0, 3, -1], [0.6, 0.3]),
    "a grid": np.argwhere(np.ones((4, 4))) - 2.0,
    "one far out": np.array([[0, 0], [1, 1], [1e15, -1e15]]),
    "a crowd": RANDOM.uniform(-3, 3, (64, 2)),
}
each_layout = pytest.mark.parametrize("w", LAYOUTS.values(), ids=LAYOUTS)


def distances(points, w):
    return np.sum((points[:, None] - w) ** 2, axis=2)


def windings(outlines):
    """Return how often the outlines run anticlockwise around each probe."""
    towards = (outlines[:, 0] - PROBES[:, :1]) + 1j * (outlines[:, 1] - PROBES[:, 1:])
    return np.nansum(np.angle(towards[:, 1:] * towards[:, :-1].conj()), axis=1) / (2 * np.pi)


@each_layout
def test_a_cell_holds_just_the_points_to_which_its_prototype_is_nearest(w):
    cells, winners = Cells(w, SQUARE), distances(PROBES, w).argmin(axis=1)
    found = np.array([windings(cells.areas([S])) for S in range(len(w))])
    np.testing.assert_allclose(found, winners == np.arange(len(w))[:, None], atol=1e-6)


@each_layout
def test_the_edges_part_the_labels_and_with_the_others_surround_all_cells(w):
    cells, labels = Cells(w, SQUARE), np.arange(len(w)) % 2
    length = 0
    for alike in (False, True):
        starts, ends, _ = cells.edges(labels, alike).reshape(-1, 3, 2).swapaxes(0, 1)
        aside = 1e-6 * (ends - starts)[:, ::-1] * [1, -1]
        left, right = (distances((starts + ends) / 2 + side * aside, w).argmin(axis=1) for side in (1, -1))
        assert np.all(left != right) and np.all((labels[left] == labels[right]) == alike)
        length += np.linalg.norm(ends - starts, axis=1).sum()
    around = np.nansum(np.linalg.norm(np.diff(cells.areas(range(len(w))), axis=0), axis=1))
    assert around == approx(2 * length + 8 * SQUARE.reach)


@each_layout
def test_the_window_is_where_another_label_is_nearly_as_near(w):
    labels, d = np.arange(len(w)) % 3, distances(PROBES, w)
    rivals = np.where(labels == labels[d.argmin(axis=1), None], np.inf, d)
    wanted = rivals.min(axis=1) - d.min(axis=1) <= 1.5
    np.testing.assert_allclose(windings(Cells(w, SQUARE).window(labels, 1.5)), wanted, atol=1e-6)


@pytest.mark.parametrize("name", ["on a line", "a grid", "one far out", "a crowd"])
def test_the_window_of_pairs_is_where_the_two_nearest_differ_and_are_nearly_as_near(name):
    w = LAYOUTS[name]
    labels, d = np.arange(len(w)) % 3, distances(PROBES, w)
    first, second = labels[d.argsort(axis=1)[:, :2]].T
    wanted = (first != second) & (np.diff(np.sort(d, axis=1))[:, 0] <= 1.5)
    np.testing.assert_allclose(windings(Cells(w, SQUARE).window_of_pairs(labels, 1.5)), wanted, atol=1e-6)


@pytest.mark.parametrize("omega", [[[1.2, 0.7], [0, 0.3]], [[1.1, -0.9], [0, 0]]], ids=["stretched", "singular"])
@pytest.mark.parametrize("name", ["on a line", "a crowd"])
def test_under_a_matrix_the_cells_and_the_window_are_those_of_its_distance(name, omega):
    w, omega = LAYOUTS[name], np.array(omega)
    cells, d, labels = (
        Cells(w, SQUARE, omega.T @ omega),
        distances(PROBES @ omega.T, w @ omega.T),
        np.arange(len(w)) % 3,
    )
    found = np.array([windings(cells.areas([S])) for S in range(len(w))])
    np.testing.assert_allclose(found, d.argmin(axis=1) == np.arange(len(w))[:, None], atol=1e-6)
    rivals = np.where(labels == labels[d.argmin(axis=1), None], np.inf, d)
    np.testing.assert_allclose(
        windings(cells.window(labels, 1.5)), rivals.min(axis=1) - d.min(axis=1) <= 1.5, atol=1e-6
    )
