"""Firefox and WebKit, and what older browsers lack."""

import contextlib
import re

import numpy as np
import pytest

import lvqdash
from lvqdash.web.server.static import ASSETS
from tests.browser.engines import Firefox, WebKit
from tests.driver import CUT, IDLE, PROBE
from tests.programs import is_debian
from tests.support import scenario_of_link

LEFT = "\ue012"
NOTE_ERRORS = """(window.errors = []) && ["error", "unhandledrejection"].forEach((kind) =>
    addEventListener(kind, (event) => errors.push(String(event.message ?? event.reason))))"""


@pytest.fixture(params=[Firefox, WebKit])
def engine(request, tmp_path):
    if not (request.param.program() or is_debian()):
        pytest.skip(f"{request.param.__name__} is not installed, and `make test-all` installs it on Debian alone")
    with contextlib.closing(request.param()) as started:
        started.start(tmp_path)
        yield started


@pytest.mark.slow
def test_a_drag_the_keyboard_back_and_every_page(engine, server):
    def point(selector, share=0.5):
        box = engine.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
        return box["x"] + share * box["width"], box["y"] + box["height"] / 2

    def settle(condition):
        engine.until(f"({IDLE})() && {condition}")

    engine.open(server.url)
    engine.evaluate(f"void (() => {{ {PROBE} }})()")
    settle("location.hash")
    engine.evaluate(NOTE_ERRORS)
    first, slider = engine.evaluate("location.href"), '[type=range][data-key="rule.delta"]'
    engine.drag(point(slider, 0.3), point(slider, 0.8))
    settle(f"location.href !== '{first}'")
    result = lvqdash.run(scenario_of_link(engine.evaluate("location.href")))
    assert result.scenario.rule.delta > 10
    shown = engine.evaluate("Array.from(document.getElementById('plot-curve')._fullData[0].y)")
    np.testing.assert_allclose(shown, result.error, atol=1e-6)
    engine.evaluate("history.back()")
    settle(f"location.href === '{first}'")

    engine.evaluate("document.getElementById('scrub').focus()")
    engine.press(LEFT, 150)
    settle("document.getElementById('scrub').value === '850'")
    cursor = float(re.search("view.cursor=([^&]+)", engine.evaluate("location.hash"))[1])
    assert cursor == pytest.approx(0.85 * result.times[-1])

    for path in ("/equilibrium", "/studies", "/gallery", "/lessons"):
        engine.drag(*[point(f'nav [data-page="{path}"]')] * 2)
        settle(f"probe.here()?.path === '{path}' && document.querySelector('.js-plotly-plot .trace, .contour, .tiles')")
        assert engine.evaluate(f"({CUT})()") == [], path
    assert engine.evaluate("[errors, document.getElementById('notice-text').textContent]") == [[], ""]


def test_no_script_has_a_lookbehind_which_safari_lacks_before_16_4():
    assert [path.name for path in ASSETS.rglob("*.js") if re.search(rb"\(\?<[=!]", path.read_bytes())] == []
