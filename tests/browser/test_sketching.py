"""During a drag or a play only what moves is drawn. That must be the picture which a full drawing gives."""

import io

import numpy as np
import pytest
from PIL import Image

# It keeps each main plot's marks, from back to front, as its last sketch has left them, and counts the drawings.
WATCH = """() => {
    const marksOf = (plot) => probe.all(".overplot :is(path, text), .annotation text", plot).map((mark) => {
        const { fill, stroke, strokeWidth, opacity } = getComputedStyle(mark);
        const { x, y } = mark.getBoundingClientRect();
        return { look: [mark.getAttribute("d") || mark.textContent, fill, stroke, strokeWidth, opacity], at: [x, y] };
    });
    const plots = probe.all(".main-plots .plot");
    const now = () => Object.fromEntries(plots.map((plot) => [plot.id, marksOf(plot)]));
    window.seen = { sketches: 0, full: 0, sketched: {}, now };
    for (const plot of plots) {
        plot.on("plotly_afterplot", () => seen.full++);
        plot.on("plotly_transitioned", () => (seen.sketches++, (seen.sketched[plot.id] = marksOf(plot))));
    }
}"""
PINNED = "/#clusters.0.p=0.7&clusters.1.p=0.3&rule.name=lvq1&eta=0.5&alpha_max=40&pin1.eta=2"
DRAGS = [
    (PINNED, "Prior p₁", 0.7, 0.6),
    ("/equilibrium", "Training set α̃", 0.7, 0.85),
    pytest.param("/", "Window δ", 0.4, 0.7, marks=pytest.mark.slow),
    pytest.param("/#view.main=walkthrough", "Learning rate η", 0.3, 0.5, marks=pytest.mark.slow),
    pytest.param("/#view.main=run", "Variance v₁", 0.5, 0.6, marks=pytest.mark.slow),
]


def picture(visitor):
    """The main plots' pixels. They are painted afresh, since a part that is painted alone is smoothed otherwise."""
    visitor.page.mouse.move(0, 0)
    plots = visitor.page.locator(".main-plots")
    for visibility in ("hidden", "visible"):
        plots.evaluate("(plots, visibility) => (plots.style.visibility = visibility)", visibility)
        visitor.settle_after_a_frame()
    return np.hstack([Image.open(io.BytesIO(canvas.screenshot())) for canvas in plots.locator(".canvas").all()])


def assert_the_last_sketches_are_the_full_drawings(page):
    sketched, full = page.evaluate("[seen.sketched, seen.now()]")
    assert sketched
    for name, marks in sketched.items():
        assert [mark["look"] for mark in marks] == [mark["look"] for mark in full[name]]
        # Plotly rounds a note's place to whole pixels.
        np.testing.assert_allclose([mark["at"] for mark in marks], [mark["at"] for mark in full[name]], atol=1)


@pytest.mark.parametrize(("path", "slider", "start", "end"), DRAGS)
def test_a_drag_ends_on_the_picture_of_a_fresh_load(visit, path, slider, start, end):
    # Like the fresh load, this begins with a link, and so without the introduction.
    visitor = visit(path if "#" in path else f"{path}#v=1&end")
    before = picture(visitor)
    visitor.page.evaluate(WATCH)
    visitor.drag(slider, start, end, steps=20, release=False)
    assert visitor.page.evaluate("seen.sketches > seen.full")
    assert_the_last_sketches_are_the_full_drawings(visitor.page)

    visitor.page.mouse.up()
    after = picture(visitor.settle())
    assert not np.array_equal(after, before)
    np.testing.assert_array_equal(after, picture(visit(visitor.link.removeprefix(visitor.origin))))


def test_the_player_is_sketched_too(visit):
    visitor = visit()
    visitor.page.evaluate(WATCH)
    visitor.drag("Time shown", 0.9, 0.1, steps=12, release=False)
    assert_the_last_sketches_are_the_full_drawings(visitor.page)
