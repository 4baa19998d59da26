import gc
import os

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from lvqdash.threads import use_one_thread
from lvqdash.web.server.cache import Cache
from tests.browser.profiles import ONE_PROCESS_PER_SITE, Profiles
from tests.driver import Visitor, launch
from tests.programs import HEADLESS_SHELL
from tests.support import Server

CACHE_MB = 2000

use_one_thread()
gc.set_threshold(20_000)  # as in the server


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="add the slow tests, and run the properties at full length")


def pytest_configure(config):
    # `tests.properties.examples` takes this number as the percentage of a full run.
    examples = 100 if config.getoption("all") else 20
    settings.register_profile(
        "seeded", max_examples=examples, derandomize=True, deadline=None, database=None,
        suppress_health_check=list(HealthCheck),
    )  # fmt: skip
    settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("all"):
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    # An installation takes a minute. Begun late, it would leave the other core idle at the end.
    items.sort(key=lambda item: item.path.name != "test_installing.py")


def pytest_collection_finish():
    gc.freeze()  # the libraries stay, so no collection needs to look at them


def pytest_terminal_summary(terminalreporter, config):
    if not config.getoption("all"):
        terminalreporter.write_line("The tests marked slow were left out. `make test-all`, or --all, runs them too.")


@pytest.fixture(scope="session")
def cache_folder(tmp_path_factory):
    """One folder for all processes of this run, so that long work is done once."""
    own = tmp_path_factory.getbasetemp()
    return (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "shared-cache"


@pytest.fixture(scope="session")
def shared_cache(cache_folder):
    """For the tests that ask for the same long work."""
    return Cache(cache_folder, CACHE_MB * 10**6, retry_after=0)


@pytest.fixture(scope="session")
def server(tmp_path_factory, cache_folder):
    env = {"LVQDASH_CACHE_DIR": str(cache_folder), "LVQDASH_CACHE_MB": str(CACHE_MB)}
    with Server(tmp_path_factory.mktemp("server"), env=env) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright, HEADLESS_SHELL, flags=[ONE_PROCESS_PER_SITE])


@pytest.fixture(scope="session")
def profiles(browser, server):
    return Profiles(browser, server.url)


@pytest.fixture
def visit(profiles, server):
    """Opens a path as a new visitor, who has stored nothing. No visit may meet a script error or another host."""
    visitors = []

    def open_page(path="/", origin=server.url, phone=False, dark=False):
        visitors.append(Visitor(profiles, origin, phone, dark))
        return visitors[-1].open(path)

    yield open_page
    for visitor in visitors:
        profiles.give_back(visitor.page.context, visitor.origin)
    for visitor in visitors:
        assert visitor.errors == []
        assert [url for url in visitor.requests if not url.startswith((visitor.origin, "data:", "blob:"))] == []
