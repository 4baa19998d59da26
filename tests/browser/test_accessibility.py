import pytest
from axe_playwright_python.sync_playwright import Axe

from lvqdash.web.site import PAGES


def serious_findings(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
    return [(rule["id"], node["html"]) for rule in serious for node in rule["nodes"]]


FURTHER_PLACES = [
    "/gallery",
    "/studies#view.study=rules",
    "/#view.title=Task&view.hide=true&view.plots=curve&view.sliders=eta",
    "/lessons#view.reading=glossary",
    "/lessons#view.reading=teachers",
    "/studies#clusters.0.p=0.6&clusters.1.p=0.4&rule.name=vq&eta=1&alpha_max=5&view.study=training_set",
]
MAIN_PLACES = [*(path for path in PAGES if path not in FURTHER_PLACES), "/lessons#view.lesson=2-windows&view.guess=1"]


@pytest.mark.parametrize(
    ("places", "dark"),
    [
        pytest.param(MAIN_PLACES, False, id="light"),
        pytest.param(FURTHER_PLACES, False, id="further", marks=pytest.mark.slow),
        pytest.param(MAIN_PLACES + FURTHER_PLACES, True, id="dark", marks=pytest.mark.slow),
    ],
)
def test_axe_finds_nothing_serious(visit, places, dark):
    visitor = visit(dark=dark)
    for dialog in ("Share", "Export"):
        assert serious_findings(visitor.click(dialog).page) == [], dialog
        visitor.page.keyboard.press("Escape")
    for place in places:
        visitor.open(place).page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
        assert serious_findings(visitor.page) == [], place


@pytest.mark.slow
def test_no_page_is_wider_than_a_phone(visit):
    visitor = visit(phone=True)
    for place in [*PAGES, "/lessons#view.lesson=2-windows", "/studies#view.study=rules"]:
        assert visitor.open(place).page.evaluate("document.documentElement.scrollWidth") == 390, place
