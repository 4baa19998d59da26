import numpy as np

import lvqdash
from tests.support import scenario_of_link


def test_noisy_features_show_as_ellipses_that_hold_still_and_follow_the_player(visit):
    visitor = visit()
    for name in ("Noisy features' share ψ", "Training time α"):
        area = visitor.slider(name).bounding_box()
        assert area["y"] + area["height"] < 768
    visitor.drag("Noisy features' share ψ", 0.05, 0.5, steps=5)
    visitor.type("Noisy features' signal μ", 0.4).click("Pin this run").type("Learn the metric ρ", 0.3)
    visitor.click("Pin this run")
    before = [visitor.ranges(name) for name in ("ellipses", "relevances")]
    visitor.drag("Noisy features' variance u", 0.7, 0.8, steps=6, release=False)
    assert [visitor.ranges(name) for name in ("ellipses", "relevances")] == before
    visitor.page.mouse.up()
    visitor.settle()
    assert visitor.cut() == []

    asked = len(visitor.requests)
    visitor.page.locator("#scrub").fill("20")
    visitor.settle_after_a_frame()
    assert len(visitor.requests) == asked
    scenario, cursor = scenario_of_link(visitor.link), visitor.page.evaluate("probe.clock.cursor")
    assert 0 < cursor < scenario.alpha_max
    pin = lvqdash.run(scenario.as_task(lvqdash.Dynamics, {"features": pinned_features(scenario)}))
    drawn = lvqdash.run(scenario).figure("ellipses", {"pin2": pin}, cursor=cursor)
    for axis in "xy":
        shown = dict(visitor.traces("ellipses", axis))
        for trace in drawn.data:
            if trace.name in ("boundary", "window", "w₂", "u = 4, boundary"):
                expected = [each for each in drawn.data if each.name == trace.name][-1][axis]
                np.testing.assert_allclose(shown[trace.name], expected, atol=2e-3)
    assert "u = 4, boundary" in shown


def pinned_features(scenario):
    quiet, noisy = (group.to_dict() for group in scenario.features)
    return [quiet, noisy | {"variance": 4}]
