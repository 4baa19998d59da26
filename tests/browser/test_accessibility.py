import pytest
from axe_playwright_python.sync_playwright import Axe

from lvqdash.web.site import PAGES


def serious_findings(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
    return [(rule["id"], node["html"]) for rule in serious for node in rule["nodes"]]


@pytest.mark.parametrize("dark", [False, pytest.param(True, marks=pytest.mark.slow)], ids=["light", "dark"])
def test_axe_finds_nothing_serious(visit, dark):
    places = [*PAGES, "/studies#view.study=rules", "/#view.title=Task&view.hide=true&view.plots=curve&view.sliders=eta"]
    places += [
        f"/lessons#view.{at}" for at in ("reading=glossary", "reading=teachers", "lesson=2-windows&view.guess=1")
    ]
    places += ["/studies#clusters.0.p=0.6&clusters.1.p=0.4&rule.name=vq&eta=1&alpha_max=5&view.study=training_set"]
    visitor = visit(dark=dark)
    for place in places:
        visitor.open(place).page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
        assert serious_findings(visitor.page) == [], place
    visitor.open("/")
    for dialog in ("Share", "Export"):
        assert serious_findings(visitor.click(dialog).page) == [], dialog
        visitor.page.keyboard.press("Escape")


@pytest.mark.slow
def test_no_page_is_wider_than_a_phone(visit):
    visitor = visit(phone=True)
    for place in [*PAGES, "/lessons#view.lesson=2-windows", "/studies#view.study=rules"]:
        assert visitor.open(place).page.evaluate("document.documentElement.scrollWidth") == 390, place
