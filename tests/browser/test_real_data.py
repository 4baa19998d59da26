"""Tables in a browser, with real servers."""

import base64
import urllib.error

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support import callback, fetch
from tests.tables.samples import HEADER, ROWS, text, workbook

IS_OPEN = "() => document.getElementById('table')?.open"


def uploaded(visitor, rows=(HEADER, *ROWS)):
    return visitor.drop("my_trees.csv", text(rows).encode()).until(IS_OPEN).settle()


def test_the_digits_are_images_that_follow_the_player(visit):
    visitor = visit().choose("Data", "Handwritten digits")
    assert "The model fits" in visitor.text(".remark")

    def image():
        return np.array(visitor.plot("prototypes", "plot._fullData[0].z.map((row) => Array.from(row))"), dtype=float)

    late = image()
    visitor.slider("Time shown").press("Home")
    early = visitor.settle() and image()
    assert np.nanmax(np.abs(early[:8] - early[10:])) < 0.3 < 1 < np.nanmax(np.abs(late[:8] - late[10:]))
    # The images are blank while a slider moves, and their card keeps its width.
    card = visitor.page.locator("[data-plot=prototypes]")
    width = card.bounding_box()["width"]
    visitor.page.evaluate("lvq.on('request', ({ request }) => (request.advance &&= !lvq.dragging))")
    visitor.slider("Learning rate η").hover(position={"x": 200, "y": 8})
    visitor.page.mouse.down()
    visitor.until("() => document.getElementById('plot-prototypes').textContent.includes('Training')")
    assert card.bounding_box()["width"] == width < 250
    visitor.page.mouse.up()
    visitor.settle()
    assert "does not fit" in visitor.click("Whiten", "switch").text(".remark")
    visitor.page.go_back()
    assert "The model fits" in visitor.settle().text(".remark")
    for data in "Handwritten digits", "Wine":
        for size in (1366, 768), (1024, 768), (390, 844):
            assert visitor.choose("Data", data).resize(*size).settle().cut() == []


def test_a_table_is_chosen_from_survives_a_reload_and_stays_its_owners(visit):
    owner = uploaded(visit("/gallery"), [["<img src=x>", "a_b", "mass", "kind"], *ROWS])
    assert "<img src=x>" in owner.text(".preview")
    assert [each["id"] for each in Axe().run(owner.page).response["violations"]] == []
    owner.click("mass", "checkbox").click("Done")
    headline, link = owner.text(".headline"), owner.link
    assert ("held out" in headline, "2 of 3 columns" in owner.text(".panel")) == (True, True)
    owner.page.reload()
    assert (owner.settle().text(".headline"), owner.link) == (headline, link)

    other = visit(link.removeprefix(owner.origin))
    assert ("owner's browser" in other.text(".remark"), "held out" in other.text(".headline")) == (True, False)

    assert "held out" in owner.open("/").choose("Data", "Your own table").until(
        "() => location.hash.includes('view.table')"
    ).settle().text(".headline")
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

    visitor.page.route("**/_dash-update-component*", with_another_secret)
    visitor.page.locator("#open-file").set_input_files(
        {"name": "a.xlsx", "mimeType": "", "buffer": workbook([HEADER, *ROWS])}
    )
    visitor.until(IS_OPEN).settle().click("Done").click("Which rule?")
    assert "Cross-validation chooses" in visitor.text(".remark")
    assert visitor.page.locator("[data-plot=ranking] tbody tr").count() == 5


def test_a_file_that_cannot_be_read_changes_nothing(visit):
    visitor = visit().type("Learning rate η", 0.7)
    link = visitor.link
    visitor.drop("bad.csv", text([HEADER, *ROWS, [1, 2, 3, 4, 5]]).encode())
    visitor.until("() => document.getElementById('notice-text').textContent.includes('not opened')")
    assert ("row 32 has 5 cells" in visitor.notice, visitor.link) == (True, link)
    visitor.page.locator("#open-file").set_input_files(
        {"name": "big.csv", "mimeType": "", "buffer": b"1,2\n" * 5_000_001}
    )
    visitor.until("() => document.getElementById('notice-text').textContent.includes('larger than 20 MB')")
    assert not any(url.endswith("?table") for url in visitor.requests[-1:])


def test_only_a_request_with_a_table_may_be_large_and_only_its_secret_finds_it(server):
    content = base64.b64encode((text([HEADER, *ROWS]) + (" " * 100_000 + "\n") * 50).encode()).decode()
    body = callback(path="/gallery", table={"secret": "a" * 32, "content": content})
    options = {"data": body, "headers": {"Content-Type": "application/json"}}
    assert b'"Gallery"' in fetch(f"{server.url}/_dash-update-component?table", **options)
    with pytest.raises((urllib.error.URLError, ConnectionError)):
        fetch(f"{server.url}/_dash-update-component", **options)
    assert server.ask(("view.table", "abc"), table={"secret": "b" * 32}) == {"lacks_table": True}
