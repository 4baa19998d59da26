"""The progress that a browser holds."""

import contextlib
import json

import numpy as np
import pytest

from lvqdash.jobs.job import decoded, encoded
from lvqdash.web.framework.jobs import held
from lvqdash.web.framework.responder import Responder
from lvqdash.web.server.cache import Cache
from lvqdash.web.server.uploads import Uploads
from lvqdash.web.site import SITE
from tests.support import slow_but_for
from tests.web.asking import ask, finish, plotted, replies

WORK = {
    "runs": ("/", [("view.simulate", True), ("view.N", 10**4), ("view.runs", 5)]),
    "equilibrium": ("/equilibrium", [("K", 3)]),
    "sweep": ("/studies", [("preset", "02-critical"), ("view.across.count", 5), ("view.up.count", 3)]),
}


def numbers(reply):
    return {name: plotted(figure) for name, figure in reply["figures"].items()}


def places(node, path=()):
    yield path
    for key, value in node.items() if isinstance(node, dict) else enumerate(node[:2]) if isinstance(node, list) else ():
        yield from places(value, (*path, key))


def damaged(text):
    """The progress with one number or array changed or one list cut short, for each of its first few."""
    for *parents, last in list(places(json.loads(text)))[1:]:
        progress = node = json.loads(text)
        for key in parents:
            node = node[key]
        value = node[last]
        if isinstance(value, str) and len(value) > 30:
            node[last] = encoded(0.9 * decoded(value))
        else:
            node[last] = value[:1] if isinstance(value, list) else 0.9 * value if isinstance(value, float) else -7
        yield json.dumps(progress, separators=(",", ":"))


def half_done(path, edits):
    """The first reply in the midst of a job, with all the progress that the browser then holds."""
    work = {}
    for reply in replies(*edits, path=path):
        work = {key: job or work[key] for key, job in reply["work"].items()}
        if reply["pending"]["share"]:
            return reply | {"work": work}
    raise AssertionError("no job took two parts")


@pytest.mark.parametrize("name", slow_but_for(["runs"], WORK))
def test_forged_progress_reaches_only_its_sender(name, tmp_path):
    (path, edits), cache, misled = WORK[name], Cache(tmp_path, 10**8), 0
    first, right = half_done(path, edits), numbers(finish(*edits, path=path))

    def next_part(work, cache):
        return ask(path=path, link=first["link"], work=work, advance=True, cache=cache)

    honest = next_part(first["work"], None)["work"]
    *_, (key, job) = first["work"].items()
    for text in damaged(job["progress"]):
        # The server logs what a forgery makes a job raise, and answers that it failed.
        with contextlib.suppress(ValueError, LookupError, TypeError, ArithmeticError):
            work = next_part(first["work"] | {key: dict(held(key, text))}, cache)["work"]
            misled += work[key] not in (None, honest[key])
    assert misled, "no forged progress was advanced, so this tests nothing"
    np.testing.assert_equal(numbers(finish(*edits, path=path, cache=cache)), right)
    np.testing.assert_equal(numbers(finish(path=path, link=first["link"], work=first["work"], cache=cache)), right)


@pytest.mark.parametrize("name", WORK)
def test_damaged_progress_is_done_again(name):
    path, edits = WORK[name]
    first = ask(*edits, path=path, advance=True)
    work = {key: job | {"progress": job["progress"][:-9]} for key, job in first["work"].items()}
    assert ask(path=path, link=first["link"], work=work, advance=True)["work"] == first["work"]


def test_an_error_inside_a_job_is_logged_and_reported_and_the_job_does_not_begin_again(monkeypatch, caplog):
    path, edits = WORK["runs"]
    first = ask(*edits, path=path, advance=True)
    monkeypatch.setattr("lvqdash.solvers.online.runs.train_reduced", lambda *_: [][0])
    reply = Responder(SITE, Cache.none(), Uploads()).respond(
        {"path": path, "link": first["link"], "work": first["work"], "advance": True}
    )
    assert (list(reply), "IndexError" in caplog.text) == (["failed"], True)


def test_progress_that_has_not_changed_is_not_sent_again():
    *_, last = every = list(replies(("K", 3), path="/equilibrium"))
    assert 0 < sum(job is not None for job in last["work"].values()) < len(last["work"])
    held_now = {key: job for reply in every for key, job in reply["work"].items() if job}
    assert set(ask(path="/equilibrium", link=last["link"], work=held_now, advance=True)["work"].values()) == {None}
