"""The equilibrium page, the studies and the simulation: whatever arrives in parts."""

import numpy as np
import pytest
from playwright.sync_api import expect

import lvqdash
from tests.support import scenario_of_link


def wells(visitor):
    return len(dict(visitor.traces("landscape"))["minima"])


def test_a_well_splits_during_a_drag_and_a_click_on_a_transition_jumps_to_it(visit):
    visitor = visit("/equilibrium").drag("Training set α̃", 0.6, 0.45, steps=6)
    assert (wells(visitor), "finds only the mean" in visitor.text(".headline")) == (1, True)
    assert wells(visitor.drag("Training set α̃", 0.45, 0.6, steps=6)) == 2
    visitor.type("Prototypes K", 3)
    (top,) = [y[0] for name, y in visitor.traces("branches") if name.startswith("jump at") and len(y) == 1]
    visitor.click_point("branches", 4.3736, top)
    assert float(visitor.box("Training set α̃").input_value()) == pytest.approx(4.3736, abs=1e-4)
    assert wells(visitor) == 4
    assert [wells(visitor.drag("Training set α̃", 0.5, end, steps=3)) for end in (0.99, 0.01)] == [3, 1]


@pytest.mark.parametrize("phone", [False, pytest.param(True, marks=pytest.mark.slow)], ids=["mouse", "finger"])
def test_the_camera_survives_a_drag_and_a_look_at_the_map(visit, phone):
    visitor = visit("/equilibrium", phone=phone).click("3-D", "radio")
    camera = "plot._fullLayout.scene._scene.getCamera().eye"
    first, area = visitor.plot("landscape", camera), visitor.page.locator("#plot-landscape").bounding_box()
    x, y = area["x"] + area["width"] / 2, area["y"] + area["height"] / 2
    visitor.page.wait_for_timeout(500)  # for so long after it is drawn, Plotly does not turn a scene
    if phone:
        visitor.swipe(x, y, 40, 0)
    else:
        visitor.page.mouse.move(x, y)
        visitor.page.mouse.down()
        visitor.page.mouse.move(x + 100, y + 30, steps=4)
        visitor.page.mouse.up()
    turned = pytest.approx(visitor.settle_after_a_frame().plot("landscape", camera), abs=0.02)
    assert first != turned
    assert visitor.drag("Training set α̃", 0.6, 0.7, steps=3).plot("landscape", camera) == turned
    assert visitor.click("Map", "radio").click("3-D", "radio").plot("landscape", camera) == turned


@pytest.mark.slow
def test_choosing_a_minimum_draws_and_describes_it_and_the_data_go_along_to_the_learning_page(visit):
    visitor = visit("/equilibrium").choose("Preset", "A trap: the higher valley")
    visitor.page.get_by_role("radio", name="specialised 1 + 2").check()
    assert "w₂ and w₃ share cluster 2" in visitor.settle().text("[data-text=words]")
    assert visitor.text("[data-plot=prototypes] .title") == "Prototypes: specialised 1 + 2"
    scenario = scenario_of_link(visitor.click("Learning", "link").link)
    assert (scenario.task, scenario.clusters[0].ell, scenario.K) == ("dynamics", 4, 3)


def test_runs_arrive_in_parts_and_can_be_stopped_while_the_theory_stays_live(visit):
    visitor = visit()
    visitor.page.goto(f"{visitor.origin}/#view.simulate=true&view.N=20000&view.runs=400")
    visitor.until("() => /simulated runs? give/.test(document.querySelector('.headline').textContent)").click("Stop")
    asked, headline = len(visitor.requests), visitor.text(".headline")
    visitor.page.wait_for_timeout(700)
    assert (len(visitor.requests), visitor.text(".headline")) == (asked, headline)
    assert 0 < visitor.page.get_by_role("progressbar").evaluate("(bar) => bar.value") < 1
    assert "simulated mean" in dict(visitor.traces("curve"))
    visitor.slider("Window δ").press("End")
    visitor.until("() => location.hash.includes('rule.name') && !location.hash.includes('delta')")
    expect(visitor.page.get_by_role("button", name="Stop")).to_be_visible()


@pytest.mark.slow
def test_a_click_on_a_sweep_opens_its_point(visit):
    visitor = visit("/studies")
    x, y = (visitor.traces("sweep", axis)[2][1][20] for axis in "xy")
    result = lvqdash.run(scenario_of_link(visitor.click_point("sweep", x, y).link))
    assert (visitor.page.title(), result.error[-1]) == ("Learning · lvqdash", pytest.approx(y, abs=1e-6))
    visitor.page.go_back()
    visitor.settle().choose("And", "variance v₁").type("Vary, points", 7).type("And, points", 7)
    scenario = scenario_of_link(visitor.click_point("sweep", 50, 0.1).link)
    np.testing.assert_allclose([scenario.rule.delta, scenario.clusters[0].v], [50, 0.1])
