"""Learning a matrix on the playground, and playing it without the server."""

import numpy as np


def spread_of_means(visitor):
    """Return how far the classes' means lie apart in the learned plane, in units of the spread within the classes."""
    x, y = (dict(visitor.traces("learned_plane", axis)) for axis in "xy")
    classes = [np.column_stack([x[name], y[name]]) for name in x if name.startswith("cultivar") and "held" not in name]
    return np.var([rows.mean(axis=0) for rows in classes], axis=0).sum() / sum(
        rows.var(axis=0).sum() for rows in classes
    )


def test_the_slider_learns_a_matrix_whose_classes_draw_apart_without_a_request(visit):
    wine = "dataset.name=wine&dataset.whiten=false&rule.name=glvq&rule.v_g=5&eta=1&alpha_max=40&runs=1"
    visitor = visit(f"/playground#task=data&{wine}").type("Learn the metric ρ", 0.5)
    assert "approximate theory" in dict(visitor.traces("relevances", "x"))
    assert visitor.cut() == []
    at_the_end, ranges = spread_of_means(visitor), visitor.ranges("learned_plane")
    asked = len(visitor.requests)
    visitor.slider("Time shown").press("Home")
    visitor.settle_after_a_frame()
    assert spread_of_means(visitor) < at_the_end / 4
    assert dict(visitor.traces("relevances", "x"))["training"].tolist() == [1] * 13
    np.testing.assert_allclose(visitor.ranges("learned_plane"), ranges)
    assert len(visitor.requests) == asked
