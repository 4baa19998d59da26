"""The introduction, and the explanations of symbols and terms."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import serious_findings

# Whatever looks like a symbol or an acronym, by a rule of its own; and whether a pointer on it is told what it means.
UNEXPLAINED = r"""() => {
    const symbols = /[\p{Script=Greek}ℓ]|(?<![\p{L}'’\d-])(?:[A-Z]{2,}|[B-HJ-Zb-z](?!\.[a-z]|-[a-z]))(?![A-Za-z])/gu;
    const skipped = ".plain, .help, option, sub, tspan[dy='0.3em'], math, .prose .markdown, .contents, .hoverlayer";
    const walker = document.createTreeWalker(document.getElementById("page"), NodeFilter.SHOW_TEXT);
    const [seen, missing] = [[], []];
    for (let node; (node = walker.nextNode()); ) {
        const target = node.parentElement;
        if (target.closest(skipped) || target.matches(".gallery section > p")) continue;
        for (const { 0: symbol, index } of node.data.replace(/\([a-z]\)/g, "   ").matchAll(symbols)) {
            const range = new Range();
            range.setStart(node, index);
            range.setEnd(node, index + 1);
            const { x, y, width, height } = range.getBoundingClientRect();
            if (!width) continue;
            const found = probe.explanationAt({ target, clientX: x + width / 2, clientY: y + height / 2 }, 1);
            const holds = ({ range }) => range.isPointInRange(node, index) && range.isPointInRange(node, index + 1);
            const term = found && probe.termsWithin(found.element).find(holds)?.term;
            const explained = found?.rows.includes(term) || (target.closest(".symbol") && found?.rows[0].help);
            (explained ? seen : missing).push(`${symbol} in "${target.textContent.slice(0, 80)}"`);
        }
    }
    return { seen: seen.length, missing };
}"""


def unexplained(visitor):
    visitor.page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
    found = visitor.page.evaluate(UNEXPLAINED)
    assert found["seen"] > 5
    return found["missing"]


def point_at(visitor, selector, share=0.5):
    area = visitor.page.locator(selector).first.bounding_box()
    return area["x"] + share * area["width"], area["y"] + area["height"] / 2


def covered(visitor, selector):
    box = visitor.page.locator("#explanation").bounding_box()
    areas = [each.bounding_box() for each in visitor.page.locator(selector).all()]
    assert areas

    def meets(area, start, size):
        return area[start] < box[start] + box[size] and box[start] < area[start] + area[size]

    return any(meets(area, "x", "width") and meets(area, "y", "height") for area in areas)


@pytest.mark.slow
def test_every_symbol_shown_is_explained(visit):
    visitor = visit("/#rule.name=glvq&rule.v_g=5&eta=0")
    visitor.page.set_viewport_size({"width": 1366, "height": 1800})
    for tab in ("Order parameters", "Window", "Cost and errors", "Geometry", "Why it is hard"):
        assert unexplained(visitor.click(tab, "radio")) == [], tab
    visitor.open("/studies#clusters.0.p=0.6&clusters.1.p=0.4&rule.name=vq&eta=1&alpha_max=5&view.across.count=3")
    assert unexplained(visitor) == []
    assert unexplained(visitor.click("The long run", "radio")) == []
    assert unexplained(visitor.click("Training set", "radio")) == []
    assert unexplained(visitor.click("Equilibrium", "link")) == []
    visitor.page.set_viewport_size({"width": 1366, "height": 300})
    assert unexplained(visitor.click("Gallery", "link")) == []
    visitor.page.evaluate("document.querySelector('.gallery article > p').append(' ζ = 2')")
    assert [entry[0] for entry in unexplained(visitor)] == ["ζ"]


def test_terms_are_explained_to_mouse_and_keyboard(visit):
    visitor = visit("/#view.title=T%20and%20%CE%B1")
    page, box = visitor.page, visitor.page.locator("#explanation")
    assert page.evaluate("probe.termsWithin(document.querySelector('.banner')).length") == 0
    page.mouse.move(*point_at(visitor, ".headline", 0.02))
    expect(box).to_contain_text("Windowed LVQ")
    assert not covered(visitor, ".card .title")
    page.keyboard.press("Escape")
    expect(box).to_be_hidden()
    page.mouse.move(*point_at(visitor, "#plot-curve .ytitle"))
    expect(box).to_contain_text("Generalisation error")

    page.locator(".summary").focus()
    page.keyboard.press("Tab")
    expect(box).to_contain_text("Time of training")
    assert not covered(visitor, "#plot-curve")
    assert serious_findings(page) == []

    visitor.type("Learning rate η", 0).page.mouse.move(*point_at(visitor, "#readout", 0.02))
    expect(box).to_contain_text("Rescaled time")
    visitor.click("Equilibrium", "link").page.mouse.move(*point_at(visitor, "#plot-branches .xtitle"))
    expect(box).to_contain_text("α̃ Training set")
    visitor.slider("Training set α̃").hover()
    expect(box).to_contain_text("not the time")
    assert not covered(visitor, ".chips > *, .toolbar, .canvas")
    page.mouse.down()
    expect(box).to_be_hidden()


@pytest.mark.slow
def test_a_finger_asks_by_a_tap_or_by_holding(visit):
    visitor = visit(phone=True)
    page, box = visitor.page, visitor.page.locator("#explanation")
    screen = page.context.new_cdp_session(page)

    def touch(kind, *points):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]})

    assert page.locator(".main-plots").bounding_box()["y"] < 844 / 2
    for selector, words in (("#plot-plane .xtitle", "Direction"), ("[for='range-clusters.0.p']", "share of the")):
        page.locator(selector).scroll_into_view_if_needed()
        touch("touchStart", point_at(visitor, selector, 0.2))
        touch("touchEnd")
        expect(box).to_contain_text(words)
        assert not covered(visitor, selector)
    touch("touchStart", point_at(visitor, "[data-key='pin.add']"))
    expect(box).to_contain_text("to compare")
    touch("touchEnd")
    assert "pin" not in visitor.settle().link


def test_the_introduction_is_for_those_who_come_to_a_bare_address(visit):
    visitor = visit()
    page, intro = visitor.page, visitor.page.locator(".intro")

    def height():
        return page.evaluate("document.getElementById('app').style.getPropertyValue('--intro')")

    expect(intro.locator("p:visible")).to_contain_text("k-means")
    assert 0 < float(height().removesuffix("px")) == intro.bounding_box()["height"] < 60
    visitor.type("Window δ", 3).page.reload()
    expect(visitor.settle().page.locator(".intro")).to_be_visible()
    assert intro.get_by_role("link").get_attribute("href") == "/lessons#v=1&view.lesson=0-k-means&end"
    visitor.click("Lessons", "link").page.get_by_text("Divergence and windows").click()
    expect(page.locator(".lesson")).to_be_visible()
    expect(intro).to_be_hidden()
    page.go_back()
    expect(intro.locator("p:visible")).to_contain_text("In each lesson")

    visitor.click("Hide the introduction")
    assert height() == ""
    expect(visitor.open("/lessons").page.locator(".intro")).to_be_hidden()
    expect(visitor.click("Introduction").page.locator(".intro")).to_be_visible()

    # A link, pasted into the open tab and then loaded.
    expect(visitor.open("/lessons#v=1&end").page.locator(".intro")).to_be_hidden()
    page.goto("about:blank")
    expect(visitor.open("/lessons#v=1&end").page.locator(".intro")).to_be_hidden()
    page.evaluate("document.body.append(Object.assign(document.createElement('iframe'), { src: '/lessons' }))")
    expect(page.frame_locator("iframe").locator(".tiles").first).to_be_visible(timeout=60_000)
    expect(page.frame_locator("iframe").locator(".intro")).to_be_hidden()
