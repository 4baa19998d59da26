import pytest
from axe_playwright_python.sync_playwright import Axe

from lvqdash.web.pages import PAGES


def serious_findings(page):
    found = Axe().run(page).response["violations"]
    return [
        (rule["id"], node["html"])
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
@pytest.mark.parametrize("path", PAGES)
def test_axe_finds_nothing_serious(visit, path, dark):
    visitor = visit(path, dark=dark)
    visitor.page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
    assert serious_findings(visitor.page) == []
