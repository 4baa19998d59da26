"""What a proxy may answer in the server's place, and frames on other sites."""

import pytest
from playwright.sync_api import expect

from tests.driver import CALLBACK
from tests.support import ONE_WORKER, Server, scenario_of_link

REFUSALS = [
    ({"status": 401}, "log in again"),
    ({"status": 302, "headers": {"Location": "/login"}}, "log in again"),
    ({"status": 200, "content_type": "text/html", "body": "<form>"}, "log in again"),
    ({"status": 400}, "error 400"),
    ({"status": 500}, "error 500"),
]


@pytest.mark.slow
def test_a_refusal_is_named_and_not_asked_again_and_the_edit_goes_with_the_next(visit):
    visitor = visit()
    for number, (answer, words) in enumerate(REFUSALS, 1):
        visitor.page.route(CALLBACK, lambda route, _, answer=answer: route.fulfill(**answer))
        visitor.requests.clear()
        assert words in visitor.type("Window δ", number + 10).notice
        assert len(visitor.requests) == 1
        visitor.page.unroute(CALLBACK)
        assert visitor.type("Learning rate η", number).notice == ""
        scenario = scenario_of_link(visitor.link)
        assert (scenario.rule.delta, scenario.eta) == (number + 10, number)


def test_a_gateway_without_its_server_is_asked_again(visit):
    visitor = visit()
    visitor.page.route(CALLBACK, lambda route: route.fulfill(status=502))
    visitor.box("Window δ").fill("7")
    visitor.box("Window δ").press("Enter")
    expect(visitor.page.get_by_role("alert")).to_contain_text("cannot be reached", timeout=60_000)
    visitor.page.unroute(CALLBACK)
    assert scenario_of_link(visitor.settle().link).rule.delta == 7
    assert visitor.notice == ""


def sandboxed(visit, server):
    visitor = visit("/lessons", origin=server.url)
    visitor.page.goto(f"{server.url}/healthz")
    frame = '<iframe sandbox="allow-scripts" src="/#view.plots=curve&view.sliders=eta" width=900 height=530></iframe>'
    visitor.page.evaluate("(frame) => (document.body.innerHTML = frame)", frame)
    return visitor, visitor.page.frame_locator("iframe")


@pytest.mark.slow
def test_a_sandboxed_frame_works_where_embedding_is_allowed(visit, tmp_path):
    with Server(tmp_path, ONE_WORKER, {"LVQDASH_EMBED_ORIGINS": "https://courses.example.org"}) as server:
        visitor, frame = sandboxed(visit, server)
        expect(frame.locator(".js-plotly-plot")).to_have_count(1, timeout=60_000)
        frame.get_by_role("slider").press("Home")
        visitor.page.frames[1].wait_for_function("() => /&eta=0&/.test(location.hash)")


def test_elsewhere_it_says_what_to_change(visit, server):
    expect(sandboxed(visit, server)[1].locator("body")).to_contain_text("Add allow-same-origin", timeout=60_000)
