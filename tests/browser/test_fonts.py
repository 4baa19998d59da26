"""The page is set in the user's own font, so no layout may depend on a font's widths or heights."""

import base64
from pathlib import Path

import matplotlib
import pytest

from tests.browser.test_devices import go

# It takes the place of the first font that the page asks for. It is wider than Verdana and taller than Noto Sans.
WIDE_FONT = """async (encoded) => {
    const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt());
    const sizes = { sizeAdjust: "106%", ascentOverride: "110%", descentOverride: "34%" };
    document.fonts.add(await new FontFace("Inter", bytes, sizes).load());
    const ruler = document.createElement("canvas").getContext("2d");
    ruler.font = `100px ${getComputedStyle(document.body).fontFamily}`;
    return ruler.measureText("prototype").width;
}"""
PLACES = [
    ("/", ""),
    ("/equilibrium", ""),
    ("/studies", "view.study=rules"),
    ("/lessons", "view.lesson=2-windows"),
    ("/gallery", "view.entry=online-01"),
]


@pytest.mark.parametrize(
    ("query", "size"),
    [
        pytest.param("", (1366, 768), id="laptop"),
        pytest.param("", (390, 844), id="phone", marks=pytest.mark.slow),
        pytest.param("?projector", (1024, 768), id="projector", marks=pytest.mark.slow),
    ],
)
def test_nothing_is_cut_in_a_wide_and_tall_font(visit, query, size):
    visitor = visit(f"/lessons{query}").resize(*size)
    font = Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf").read_bytes()
    assert visitor.page.evaluate(WIDE_FONT, base64.b64encode(font).decode()) > 500
    assert {place: cut for place in PLACES if (cut := go(visitor, *place).cut())} == {}
