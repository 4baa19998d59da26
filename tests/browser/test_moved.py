"""An address of the learning page that shows single examples or a table leads to the playground."""

from playwright.sync_api import expect

from tests.scenario.test_moved import FILES, LINKS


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
