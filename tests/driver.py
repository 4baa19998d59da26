"""Using the dashboard in Chromium, as a person would."""

import base64
from pathlib import Path

import numpy as np

from tests.programs import chromium

CALLBACK = "**/_dash-update-component"
PROBE = Path(__file__).with_name("probe.js").read_text("utf-8")
IDLE = "() => window.probe?.isAtRest()"

_DROP = """([name, encoded]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt())], name));
    document.querySelector("main").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""

CUT = """() => {
    const boxes = probe.all("header nav, .tabs, .card .title, figcaption, .worded, .card.prose .listing");
    const excess = (box) => Math.max(box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight);
    const overfull = boxes.filter((box) => excess(box) > 1);
    const outside = probe.all(".plot .infolayer text").filter((text) => {
        const legend = text.closest(".legend")?.querySelector(".bg");
        const own = text.getBoundingClientRect();
        return own.width && [text.closest(".plot"), legend].some((frame) => {
            const { left, right, top, bottom } = frame?.getBoundingClientRect() ?? own;
            return own.left < left - 3 || own.right > right + 3 || own.top < top - 3 || own.bottom > bottom + 3;
        });
    });
    const wide = document.documentElement.scrollWidth > innerWidth ? ["the page"] : [];
    return [...wide, ...[...overfull, ...outside].map((element) => element.textContent.slice(0, 60))];
}"""


def launch(playwright, *preferred, flags=()):
    flags = ["--disable-background-networking", "--enable-unsafe-swiftshader", *flags]
    return playwright.chromium.launch(executable_path=chromium(*preferred), args=flags)


class Visitor:
    def __init__(self, browser, origin, phone=False, dark=False):
        context = browser.new_context(
            viewport={"width": 390, "height": 844} if phone else {"width": 1366, "height": 768},
            has_touch=phone,
            reduced_motion="reduce",
        )
        self.origin, self.page, self.errors, self.requests = origin, context.new_page(), [], []
        self.page.add_init_script(PROBE)
        self.page.emulate_media(color_scheme="dark" if dark else "light")
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", lambda said: "Content Security" in said.text and self.errors.append(said.text))
        self.page.on("request", lambda request: self.requests.append(request.url))

    def open(self, path):
        self.page.goto(self.origin + path)
        return self.settle()

    def until(self, condition, argument=None):
        self.page.wait_for_function(condition, arg=argument, polling=20)
        return self

    def settle(self):
        self.page.wait_for_timeout(40)
        return self.until(IDLE)

    def settle_after_a_frame(self):
        """For what the page learns of only when it next paints."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return self.settle()

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        return self.settle_after_a_frame()

    def slider(self, name):
        return self.page.get_by_role("slider", name=name, exact=True)

    def box(self, name):
        boxes = self.page.get_by_role("textbox", name=name, exact=True)
        return boxes.or_(self.page.get_by_role("textbox", name=f"{name}, typed", exact=True))

    def type(self, name, text):
        self.box(name).fill(str(text))
        self.box(name).press("Enter")
        return self.settle()

    def choose(self, name, label):
        self.page.get_by_role("combobox", name=name, exact=True).select_option(label=label)
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()
        return self.settle()

    def more(self):
        self.page.get_by_text("More", exact=True).click()
        return self

    def drag(self, name, start, end, steps=30, pause=30, release=True):
        """From one fraction of a slider's length to another."""
        self.slider(name).scroll_into_view_if_needed()
        area = self.slider(name).bounding_box()
        for index, share in enumerate(np.linspace(start, end, steps)):
            self.page.mouse.move(area["x"] + share * area["width"], area["y"] + area["height"] / 2)
            if not index:
                self.page.mouse.down()
            self.page.wait_for_timeout(pause)
        if release:
            self.page.mouse.up()
        return self.settle()

    def swipe(self, x, y, across, down):
        """With a finger, from a point of the window by so many pixels."""
        session = self.page.context.new_cdp_session(self.page)
        for share in np.linspace(0, 1, 8):
            kind, point = "touchMove" if share else "touchStart", {"x": x + share * across, "y": y + share * down}
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return self.settle()

    def plot(self, name, expression):
        return self.page.evaluate(
            f"() => {{ const plot = document.getElementById('plot-{name}'); return {expression} }}"
        )

    def traces(self, name, axis="y"):
        """What a plot shows now: (name, values) for each trace."""
        found = self.plot(name, f"plot._fullData.map((t) => [t.name, Array.from(t.{axis} ?? [], (v) => v ?? NaN)])")
        return [(label, np.array(values, dtype=float)) for label, values in found]

    def ranges(self, name):
        return self.plot(name, "[plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range]")

    def cut(self):
        """The texts that cannot be read whole: in the top bar, and in the cards that are drawn."""
        return self.page.evaluate(CUT)

    def pixel_of(self, name, x, y):
        """Return where these coordinates of a plot lie in its element."""
        return self.plot(name, f"probe.axesOf(plot).map((axis, index) => axis.pixelOf([{x}, {y}][index]))")

    def click_point(self, name, x, y):
        """At these coordinates of a plot."""
        area = self.page.locator(f"#plot-{name}").bounding_box()
        across, down = self.pixel_of(name, x, y)
        self.page.mouse.move(area["x"] + across, area["y"] + down, steps=3)
        self.page.wait_for_timeout(150)
        self.page.mouse.click(area["x"] + across, area["y"] + down)
        return self.settle()

    def download(self, name):
        with self.page.expect_download() as saved:
            self.click(name)
        return saved.value.path().read_bytes()

    def drop(self, name, content):
        self.page.evaluate(_DROP, [name, base64.b64encode(content).decode()])
        return self

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    @property
    def link(self):
        return self.page.evaluate("location.href")

    @property
    def notice(self):
        return self.page.locator("#notice-text").text_content()


def assert_serves_the_styled_page(visit, server):
    visitor = visit(origin=server.url)
    assert visitor.page.evaluate("getComputedStyle(document.querySelector('.two-columns')).display") == "grid"
    assert len(visitor.traces("curve")[0][1]) == 200
