"""An address of the learning page that shows single examples or a table leads to the playground.

The answers to the lessons that moved there stay.
"""

import json

from playwright.sync_api import expect

from tests.scenario.test_moved import ANSWERS, FILES, IDENTITIES, LINKS


def test_the_address_is_replaced_and_the_stage_and_the_own_table_come_along(visit):
    visitor = visit("/lessons")
    page = visitor.page
    steps = page.evaluate("history.length")
    visitor.open(f"/?projector&stage=walkthrough&sliders=view.seed,eta#{LINKS['single examples']['link']}")
    address = "/playground?projector&stage=points&sliders=seed,eta#v=1&task=data"
    assert visitor.link.startswith(visitor.origin + address)
    assert page.evaluate("history.length") == steps + 1
    expect(page.locator('[data-plot="points"] .caption')).to_contain_text("Example 7 ")
    expect(page.locator("#stage").get_by_role("slider", name="Seed s")).to_be_visible()
    page.go_back()
    assert visitor.settle().link.startswith(f"{visitor.origin}/lessons")

    visitor.open("/playground").drop("two.csv", (FILES / "two.csv").read_bytes())
    table = visitor.until("() => location.hash.includes('view.table=')").settle().link.split("view.table=")[1]
    visitor.open(f"/#{LINKS['own']['link'].replace('0123456789abcdef', table.split('&')[0])}")
    assert visitor.link.startswith(f"{visitor.origin}/playground#")
    training = [values[-1] for name, values in visitor.traces("curve") if name == "training rows"]
    assert round(training[0], 4) == round(LINKS["own"]["shown"]["training"], 4)


def test_answers_stored_under_the_released_identities_show_as_answered(visit):
    student = visit("/lessons#view.reading=glossary")
    page = student.page
    for lesson, identities in IDENTITIES.items():
        for step, identity in enumerate(identities, 1):
            plain = f"v=1&view.lesson={lesson}&view.step={step}&view.asked={identity}&view.guess=1&end"
            record = {"given": identity, "verdict": "right", "first": identity, "tries": 1}
            record |= {"time": "2026-12-01T10:00:00.000Z", "link": ANSWERS.get(f"{lesson} {step}", plain)}
            stored = [f"answer:{lesson}:{identity}", json.dumps(record)]
            page.evaluate("([key, value]) => localStorage.setItem(key, value)", stored)

    student.open("/lessons#view.reading=answers")
    expect(page.locator(".given.right b")).to_have_text([*IDENTITIES["0-k-means"], *IDENTITIES["9-real-data"]])
    page.get_by_role("link", name="Open this state").first.click()
    assert (student.settle().text("#verdict"), student.box("Prototypes K").input_value()) == ("Right.", "3")
    expect(page.locator(".steps .done")).to_have_text(["1", "2", "3", "4", "5"])
