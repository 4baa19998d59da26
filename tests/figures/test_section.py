"""Boundaries in a plane."""

import numpy as np

from lvqdash.figures.section import boundary_cuts, outline
from lvqdash.theory.plane import Plane
from tests.web.asking import ask, state_of


def test_the_boundary_is_the_section_of_the_full_one():
    w = np.array([[1.0, 0.2, 0.0], [-0.5, 0.4, 2.0], [0.1, -1.0, 0.5]])
    plane = Plane(state_of(ask()).scenario.mixture, (0, 1))
    corners = outline(boundary_cuts([1, 2, 1]), plane.coordinates(w[:, :2]), np.sum(w**2, axis=1), 0, 30)
    corners = corners[np.isfinite(corners[:, 0])]
    d = np.sum((np.column_stack([corners, 0 * corners[:, 0]])[:, None] - w) ** 2, axis=2)
    assert len(corners) >= 4
    np.testing.assert_allclose(d[:, 1], d[:, [0, 2]].min(axis=1))
