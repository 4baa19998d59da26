import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from lvqdash.threads import use_one_thread
from lvqdash.web.server.cache import Cache
from tests.driver import Visitor, launch
from tests.programs import HEADLESS_SHELL
from tests.support import Server

use_one_thread()
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """An installation takes minutes. Begun late, it would leave the other cores idle at the end."""
    items.sort(key=lambda item: item.path.name != "test_installing.py")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    """For the tests that ask for the same long work."""
    return Cache(tmp_path_factory.mktemp("cache"), 10**9)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright, HEADLESS_SHELL)


@pytest.fixture
def visit(browser, server):
    """Opens a path in a new browser window. No visit may meet a script error or another host."""
    visitors = []

    def open_page(path="/", origin=server.url, **options):
        visitors.append(Visitor(browser, origin, **options))
        return visitors[-1].open(path)

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.errors == []
        assert [url for url in visitor.requests if not url.startswith((visitor.origin, "data:", "blob:"))] == []
