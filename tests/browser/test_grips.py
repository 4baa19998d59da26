import numpy as np
import pytest
from pytest import approx

from tests.support import scenario_of_link

DATA = "v=1&clusters.0.p=0.7&clusters.1.p=0.3&eta=0.5&alpha_max=10"
WINDOW = f"/#{DATA}&rule.name=steps&rule.edges=-4,4&rule.right=0,1,0&rule.wrong=0,-1,0&end"


def rule_of(visitor):
    return scenario_of_link(visitor.link).rule


def middle(visitor, name):
    area = visitor.slider(name).bounding_box()
    return area["x"] + area["width"] / 2, area["y"] + area["height"] / 2


def spot(visitor, plot, x, y):
    area = visitor.page.locator(f"#plot-{plot}").bounding_box()
    across, down = visitor.pixel_of(plot, x, y)
    return area["x"] + across, area["y"] + down


def pull(visitor, name, to, release=True):
    visitor.page.mouse.move(*middle(visitor, name))
    visitor.page.mouse.down()
    visitor.page.mouse.move(*to, steps=4)
    if release:
        visitor.page.mouse.up()
    return visitor.settle()


def test_drawing_with_the_mouse_and_the_keyboard(visit):
    visitor = visit(WINDOW)
    before, ranges = visitor.traces("curve")[0][1][-1], visitor.ranges("editor")
    pull(visitor, "f W on step 2", spot(visitor, "editor", 0, -0.4), release=False)
    assert visitor.traces("curve")[0][1][-1] > before + 0.003
    visitor.page.mouse.up()
    assert rule_of(visitor.settle()).wrong == (0, approx(-0.4, abs=0.011), 0)
    pull(visitor, "Edge 1", spot(visitor, "editor", 5.5, 0))
    assert (3.9 < rule_of(visitor).edges[0] < 4, visitor.ranges("editor"), visitor.notice) == (True, ranges, "")
    visitor.page.go_back()
    assert rule_of(visitor.settle()).edges == (-4, 4)

    visitor.page.mouse.dblclick(*spot(visitor, "editor", -2, 0.5))
    assert rule_of(visitor.settle()).edges == (-4, approx(-2, abs=0.05), 4)
    for key in ("ArrowDown", "ArrowDown", "Shift+ArrowDown"):
        visitor.slider("f J on step 2").press(key)
    visitor.slider("Edge 3").press("ArrowRight")
    assert (rule_of(visitor.settle()).right, rule_of(visitor).edges[2]) == ((0, 0.65, 1, 0), 4.1)
    visitor.slider("Edge 3").press("Delete")
    assert visitor.settle().page.evaluate("document.activeElement !== document.body")
    visitor.slider("Edge 1").dblclick()
    assert rule_of(visitor.settle()).right == (0.65, 1)

    visitor.page.get_by_text("Type the steps").click()
    assert rule_of(visitor.type("f J on step 1", "0,25").click("Add a step")).right == (0.25, 1, 1)
    hills = [visitor.traces("editor")[0][1]]
    requests = len(visitor.requests)
    visitor.page.locator("#scrub").fill("20")
    hills.append(visitor.settle().traces("editor")[0][1])
    assert (np.sum(hills[1] > 0.5) < np.sum(hills[0] > 0.5) / 2, len(visitor.requests)) == (True, requests)


@pytest.mark.slow
def test_a_finger_draws_with_the_curve_in_view(visit):
    visitor = visit(WINDOW, phone=True)
    (x, y), (_, target) = middle(visitor, "f J on step 1"), spot(visitor, "editor", 0, 1)
    # Here the finger is on the area of f_W's grip too, which lies on top.
    assert rule_of(visitor.swipe(x + 5, y, 0, target - y)).right == (1, 1, 0)
    for name in ("curve", "editor"):
        area = visitor.page.locator(f"#plot-{name}").bounding_box()
        assert (area["y"] > 0, area["y"] + area["height"] < 844, area["width"] > 350) == (True, True, True)
    assert (visitor.page.evaluate("scrollY"), visitor.cut()) == (0, [])


def test_stop_keeps_the_best_rule_so_far_and_its_pin_is_the_start(visit):
    visitor = visit(WINDOW.replace("eta=0.5", "eta=0.47&K=4"))
    start = rule_of(visitor)
    visitor.page.get_by_role("button", name="Find the best rule").click()
    visitor.until("() => probe.all('.grip.square')[1].ariaValueNow !== '-1'").click("Stop")
    assert ("view.search" in visitor.link, visitor.page.locator("#progress").is_visible()) == (False, False)
    assert rule_of(visitor) != start
    visitor.page.locator("[data-key='pin.open']").click()
    assert rule_of(visitor.settle()) == start


def test_dragging_a_schedule(visit):
    course = "view.course.times=0,5,10&view.course.values=1,1,1"
    visitor = visit(f"/studies#{DATA}&rule.name=lvq1&view.study=schedule&view.own=eta&{course}&end")
    before = visitor.text(".headline")
    pull(visitor, "Point 2 of your schedule", spot(visitor, "schedules", 3, 2))
    visitor.slider("Point 3 of your schedule").press("ArrowDown")
    visitor.settle().page.get_by_text("Type the points").click()
    typed = [float(visitor.box(f"{name} of your schedule").input_value()) for name in ("Time 2", "Value 2", "Value 3")]
    assert typed == approx([3, 2, 0.89], rel=0.06)
    assert visitor.text(".headline") != before
    assert visitor.click("Add a point").page.locator(".grip").count() == 4
