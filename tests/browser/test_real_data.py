"""Tables in a browser, with real servers."""

import copy
import json
import urllib.error

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.driver import CALLBACK, PROBE
from tests.support import fetch, with_file
from tests.tables.samples import HEADER, ROWS, text, with_column, workbook

IS_OPEN = "() => document.getElementById('table')?.open"


def uploaded(visitor, rows=(HEADER, *ROWS)):
    return visitor.drop("my_trees.csv", text(rows).encode()).until(IS_OPEN).settle()


def without_advancing(route):
    """Pass a request on as if the sliders never rested."""
    route.continue_(post_data=route.request.post_data.replace('"advance":true', '"advance":false'))


def test_the_digits_are_images_that_follow_the_player(visit):
    visitor = visit("/playground").choose("Preset", "Digits against the theory")
    assert "The model fits" in visitor.text(".remark")

    def image():
        return np.array(visitor.plot("prototypes", "plot._fullData[0].z.map((row) => Array.from(row))"), dtype=float)

    late = image()
    visitor.slider("Time shown").press("Home")
    early = visitor.settle() and image()
    assert np.nanmax(np.abs(early[:, :8] - early[:, 9:])) < 0.3 < 1 < np.nanmax(np.abs(late[:, :8] - late[:, 9:]))
    # The images of a long run are blank while a slider moves, and their card keeps its width.
    visitor.type("Runs n", 1).type("Training time α", 20000)
    card = visitor.page.locator("[data-plot=prototypes]")
    width = card.bounding_box()["width"]
    visitor.page.route(CALLBACK, without_advancing)
    visitor.slider("Learning rate η").hover(position={"x": 200, "y": 8})
    visitor.page.mouse.down()
    visitor.until("() => document.getElementById('plot-prototypes').textContent.includes('Not trained')")
    assert card.bounding_box()["width"] == width
    visitor.page.unroute(CALLBACK)
    visitor.page.mouse.up()
    visitor.settle().type("Training time α", 40).type("Runs n", 20)
    visitor.choose("Data", "Breast cancer").type("Learning rate η", 0.5).choose("Rule", "LFM: learning from mistakes")
    assert "does not fit" in visitor.click("Whiten", "switch").text(".remark")
    visitor.page.go_back()
    assert "The model fits" in visitor.settle().text(".remark")
    for data in "Handwritten digits", "Wine":
        for size in (1366, 768), (1024, 768), (390, 844):
            assert visitor.choose("Data", data).resize(*size).settle().cut() == []


def test_a_table_is_chosen_from_survives_a_reload_and_stays_its_owners(visit):
    owner = uploaded(visit("/gallery"), [["<img src=x>", "a_b", "mass", "kind"], *ROWS])
    assert ("<img src=x>" in owner.text(".preview"), "held out" in owner.text(".headline")) == (True, False)
    assert [each["id"] for each in Axe().run(owner.page).response["violations"]] == []
    owner.click("mass", "checkbox").click("Done")
    headline, link = owner.text(".headline"), owner.link
    assert ("held out" in headline, "2 of 3 columns" in owner.text(".panel")) == (True, True)
    owner.page.reload()
    assert (owner.settle().text(".headline"), owner.link) == (headline, link)

    other = visit(link.removeprefix(owner.origin))
    assert ("owner's browser" in other.text(".remark"), "held out" in other.text(".headline")) == (True, False)

    owner.open("/playground").choose("Data", "Your own table").until(IS_OPEN).settle().click("Done")
    assert (owner.text(".headline"), "2 of 3 columns" in owner.text(".panel")) == (headline, True)
    owner.click("Columns, classes…").click("Forget this table").until("() => !location.hash.includes('view.table')")
    owner.page.goto("about:blank")
    assert "owner's browser" in owner.open(link.removeprefix(owner.origin)).text(".remark")


def test_a_server_that_never_has_the_table_still_answers(visit):
    visitor, forgotten = visit(), iter(range(10**6))

    def with_another_secret(route):
        body = route.request.post_data_json
        if table := body["inputs"][0]["value"].get("table"):
            table["secret"] = f"{next(forgotten):032x}"
        route.continue_(post_data=body)

    visitor.page.route("**/_dash-update-component", with_another_secret)
    visitor.page.locator("#open-file").set_input_files(
        {"name": "a.xlsx", "mimeType": "", "buffer": workbook([HEADER, *ROWS])}
    )
    visitor.until(IS_OPEN).settle().click("Done").click("Which rule?", "radio")
    assert "Cross-validation chooses" in visitor.text(".remark")
    assert visitor.page.locator("[data-plot=ranking] tbody tr").count() == 5


def test_a_file_that_cannot_be_read_changes_nothing(visit, tmp_path):
    visitor = visit().type("Learning rate η", 0.7)
    link = visitor.link
    visitor.drop("bad.csv", text([HEADER, *ROWS, [1, 2, 3, 4, 5]]).encode())
    visitor.until("() => document.getElementById('notice-text').textContent.includes('not opened')")
    assert ("row 32 has 5 cells" in visitor.notice, visitor.link) == (True, link)
    (tmp_path / "big.csv").write_bytes(b"1,2\n" * 5_000_001)
    visitor.page.locator("#open-file").set_input_files(tmp_path / "big.csv")
    visitor.until("() => document.getElementById('notice-text').textContent.includes('larger than 20 MB')")
    assert not any(url.endswith("/_table") for url in visitor.requests[-1:])


def test_only_a_request_with_a_table_may_be_large_and_only_its_secret_finds_it(server):
    content = (text([HEADER, *ROWS]) + (" " * 100_000 + "\n") * 70).encode()
    options = {"data": with_file(content, "a" * 32, path="/gallery"), "headers": {"Content-Type": "application/json"}}
    assert b'"Gallery"' in fetch(f"{server.url}/_table", **options)
    with pytest.raises((urllib.error.URLError, ConnectionError)):
        fetch(f"{server.url}/_dash-update-component", **options)
    assert server.ask(("view.table", "abc"), table={"secret": "b" * 32}) == {"lacks_table": True}
    for body in b"", b"{\n1,2", b"{}\n1,2", b"[]\n1,2":
        assert "failed" in json.loads(fetch(f"{server.url}/_table", data=body))


HELD = "async () => (await probe.heldTables()).map(({ name }) => name)"
AS_RELEASED = """async (text) => {
    const opening = indexedDB.open("lvqdash");
    await new Promise((onsuccess) => Object.assign(opening, { onsuccess }));
    const transaction = opening.result.transaction("tables", "readwrite");
    const bytes = new TextEncoder().encode(text).buffer;
    for (const [id, name] of [["aa", "my_trees (1).csv"], ["bb", "my_trees.csv"]])
        transaction.objectStore("tables").put({ id, secret: id.repeat(16), name, time: Date.now() - 1000, bytes });
    await new Promise((oncomplete) => Object.assign(transaction, { oncomplete }));
}"""


@pytest.mark.slow
def test_a_table_that_is_opened_again_is_one_table_with_its_choices(visit):
    rows = with_column("site", ["north", "south", "east"] * 10)
    owner = uploaded(visit(), rows).choose("The labels are in", "site").click("Done")
    owner.page.goto("about:blank")
    uploaded(owner.open("/"), rows).click("Done")
    assert ("labels: site" in owner.text(".panel"), owner.page.evaluate(HELD)) == (True, ["my_trees.csv"])


@pytest.mark.slow
def test_forget_removes_every_copy_in_every_tab(visit):
    owner = visit()
    owner.page.evaluate(AS_RELEASED, text([HEADER, *ROWS]))
    owner.drop("other.csv", text([HEADER, *ROWS[2:]]).encode()).until(IS_OPEN).settle().click("Done")
    uploaded(owner).click("Done")
    second = copy.copy(owner)
    second.page = owner.page.context.new_page()
    second.page.add_init_script(PROBE)
    assert "held out" in second.open(owner.link.removeprefix(owner.origin)).text(".headline")

    owner.click("Export").page.locator("#export .held summary").click()
    assert owner.page.locator("#export .held li").count() == 3
    owner.page.get_by_role("button", name="Forget my_trees.csv").first.click()
    owner.until("() => !location.hash.includes('view.table')")
    owner.until("() => document.getElementById('notice-text').textContent.includes('all 2 copies')")
    second.until("() => document.getElementById('notice-text').textContent.includes('forgotten in another tab')")
    assert owner.page.evaluate(HELD) == second.page.evaluate(HELD) == ["other.csv"]
    bodies = []
    second.page.on("request", lambda request: bodies.append(request.post_data or ""))
    second.page.go_back()
    assert "owner's browser" in second.settle().type("Learning rate η", 0.3).text(".remark")
    assert bodies and not any("secret" in body for body in bodies)


@pytest.mark.slow
def test_whoever_must_wait_for_room_is_told_and_then_served(visit):
    visitor = visit()
    visitor.page.route("**/_table", lambda route: route.fulfill(json={"must_wait": True}))
    visitor.drop("my_trees.csv", text([HEADER, *ROWS]).encode())
    visitor.until("() => document.getElementById('notice-text').textContent.includes('waiting for its turn')")
    assert len(visitor.type("Learning rate η", 0.7).traces("curve")) > 0
    visitor.page.unroute("**/_table")
    assert visitor.until(IS_OPEN).settle().notice == ""


@pytest.mark.slow
def test_a_slow_upload_has_all_the_time_that_it_needs(visit):
    """The page's clocks run twenty times as fast, so the upload outlasts the relay's patience of a minute."""
    visitor = visit()
    visitor.page.evaluate("""() => {
        const [later, timeout] = [setTimeout, AbortSignal.timeout];
        window.setTimeout = (task, ms) => later(task, ms === 60000 ? ms / 20 : ms);
        AbortSignal.timeout = (ms) => timeout.call(AbortSignal, ms / 20);
    }""")
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 60_000}
    network = visitor.page.context.new_cdp_session(visitor.page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", slow)
    visitor.page.evaluate("(text) => void probe.openTable(new File([text], 'slow.csv'))", text([HEADER, *ROWS * 500]))
    visitor.until("() => /Sending slow.csv: \\d+ %/.test(document.getElementById('notice-text').textContent)")
    assert "15,000 rows" in visitor.until(IS_OPEN).text(".panel")
