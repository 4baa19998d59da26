"""No request does much work, and what cannot be cut is refused with a way to compute it.

The calls of the kernels are counted here. `tests/theory/test_prices.py` checks their prices by a count of lines.
"""

from itertools import islice

import numpy as np
import pytest
from pytest import approx

import lvqdash
from benchmarks.heavy_links import HEAVIEST, clusters
from lvqdash.jobs.job import LONGEST_STEP, PART
from lvqdash.jobs.journal import Replay
from lvqdash.prices.limit import MOST_SECONDS, whole_estimate
from lvqdash.prices.online import averages_price
from lvqdash.prices.training import (
    checking_price,
)
from lvqdash.rules.regions import Averaging
from lvqdash.scenario.links import Link, write_link
from lvqdash.solvers.online import stored_runs
from lvqdash.theory import observables
from lvqdash.theory.averages.tables import RuleTable
from lvqdash.theory.linear import LinearProblem
from lvqdash.theory.online.flow import SETTINGS, typed_flow
from lvqdash.theory.state import PARAMETER
from tests.support import scenario, scenario_of_file
from tests.web.asking import ask, dialog, finish, plotted, replies

ON_A_SET = [name for name, address in HEAVIEST.items() if "study=training_set" in address.link]
ON_LINE = [name for name, address in HEAVIEST.items() if address.path != "/equilibrium" and name not in ON_A_SET]


@pytest.fixture
def work(monkeypatch):
    """The work of each call of the kernels that take averages, whoever makes it."""
    done, measure = [], observables._measure

    def price(branch, edges, values):
        return len(values) * averages_price(RuleTable(Averaging.STEPS if branch is None else branch, edges, values))

    def counted_flow(elapsed, state, change, packed, branch, edges, values):
        has_two_edges = branch in (None, Averaging.STEPS) and np.isfinite(packed[SETTINGS, PARAMETER])
        done.append((1 + has_two_edges) * price(branch, edges, values))
        return typed_flow(branch)(elapsed, state, change, packed, branch, edges, values)

    def counted_measure(branch, edges, values, *more):
        done.append(len(more[-1]) * price(branch, edges, values))
        return measure(branch, edges, values, *more)

    for module in ("theory.online.integrate", "solvers.online.counted"):
        monkeypatch.setattr(f"lvqdash.{module}.typed_flow", lambda _: counted_flow)
    monkeypatch.setattr(observables, "_measure", counted_measure)
    return done


@pytest.fixture
def short_steps(monkeypatch):
    """A limit that five prototypes and twelve clusters exceed."""
    monkeypatch.setattr("lvqdash.web.framework.limits.LONGEST_STEP", LONGEST_STEP / 4)


@pytest.mark.parametrize("name", ON_LINE)
def test_a_request_for_the_heaviest_things_does_little_work(name, work):
    most = 0
    for _ in islice(replies(path=HEAVIEST[name].path, link=HEAVIEST[name].link), 3):
        most = max(most, sum(work))
        work.clear()
    assert 0 < most < 2 * PART + LONGEST_STEP


@pytest.mark.parametrize("name", ON_A_SET)
def test_a_request_about_a_training_set_does_little_work(name, monkeypatch):
    work, spend, most = [], Replay.spend, 0
    monkeypatch.setattr(Replay, "spend", lambda replay, done: (work.append(done), spend(replay, done)))
    for reply in islice(
        replies(path="/studies", link=HEAVIEST[name].link, plots={"phases": False, "decay": False}), 12
    ):
        most = max(most, sum(work))
        work.clear()
        assert "Not " not in reply["texts"]["remark"]
    assert PART < most < 2 * PART + LONGEST_STEP


def test_the_passes_over_a_stored_set_count_as_work(monkeypatch):
    passes, most = [], 0
    monkeypatch.setattr(stored_runs, "training_errors", lambda *_: passes.append(1) or (0, 0))
    view = {"simulate": True, "N": 200, "training_set": 100, "runs": 1}
    for _ in islice(replies(link=write_link(Link(scenario(), view))), 4):
        most = max(most, len(passes))
        passes.clear()
    assert 0 < most * checking_price(lvqdash.Simulation(**scenario(), N=200, training_set=100)) < PART
    numbers_in_the_set = 200 * 200 * 100
    assert most * numbers_in_the_set < 1e8, "a core goes through about so many in a tenth of a second"


def test_a_solver_that_pauses_between_evaluations_repeats_none_and_gives_the_librarys_curve(work):
    fields = scenario(clusters=clusters(8), K=5, rule="vq", eta=0.5, times=None, alpha_max=3)
    *parts, last = replies(link=write_link(Link(fields)), plots={"plane": False, "R": False, "Q": False})
    in_parts, result = sum(work), lvqdash.run(fields)
    assert len(parts) >= in_parts / PART - 2 > 0
    assert in_parts < 3 * (sum(work) - in_parts)
    assert plotted(last["figures"]["curve"])[0][2] == approx(result.quantisation_error, abs=1e-6)


def test_what_derives_from_a_run_is_waited_for_by_an_export():
    fields = scenario(clusters=clusters(12, 3), rule={"name": "glvq", "v_g": 2}, K=3, times=None, alpha_max=1)
    table = dialog("run_csv", plot="curve", request={"link": write_link(Link(fields))})["text"]
    read = np.genfromtxt(table.splitlines(), delimiter=",", names=True, usecols=range(8))
    result = lvqdash.run(fields)
    assert read["cost"] == approx(result.cost, abs=1e-6)
    assert read["best_linear_error"] == approx(result.best_linear_error, abs=1e-9)


def test_the_long_run_gets_its_best_linear_decision_in_parts(monkeypatch):
    searches, search = [], LinearProblem.local_minima
    monkeypatch.setattr(LinearProblem, "local_minima", lambda *given: searches.append(1) or search(*given))
    fields = scenario(clusters=clusters(12, 3), rule="lvq1", times=None, alpha_max=1)
    link, counts = write_link(Link(fields, view={"study": "asymptotics"})), [0]
    for reply in replies(path="/studies", link=link):
        counts.append(len(searches))
        figures = reply["figures"]
    assert np.diff(counts).max() < 5 < counts[-1]
    assert "best linear decision" in [name for name, *_ in plotted(figures["limit"])]


@pytest.mark.usefixtures("short_steps")
def test_a_step_that_is_too_long_is_refused_with_what_to_lower_and_a_command():
    link = write_link(Link(scenario(clusters=clusters(12), K=5, rule="lvq1", times=None, alpha_max=0.01)))
    simulate = [("view.simulate", True), ("view.runs", 1)]
    remark = finish(*simulate, link=link)["texts"]["remark"]
    assert "use fewer prototypes or clusters" in remark
    assert "lvqdash run scenario.json" in remark


def test_pins_past_what_a_request_can_carry_are_refused_with_a_command():
    reply = ask(link=HEAVIEST["The same with K = 4"].link)
    assert "remove a pin" in reply["texts"]["remark"]
    assert 'lvqdash run "LINK"' in reply["texts"]["remark"]
    assert "LVQ 2.1" in reply["texts"]["headline"]


@pytest.mark.usefixtures("short_steps")
def test_an_equilibrium_that_cannot_be_cut_is_refused_and_the_command_takes_its_file():
    path, link = HEAVIEST["Equilibrium, K = 5, twelve clusters"]
    reply = ask(path=path, link=link, advance=True)
    assert (reply["texts"]["headline"], reply["pending"]) == ("Too much work for a page", None)
    asked = {"plot": "prototypes", "request": {"path": path, "link": link}}
    assert "lvqdash run scenario.json" in dialog("run_csv", **asked)["problem"]
    assert whole_estimate(scenario_of_file(dialog("scenario", **asked)["text"].encode())).seconds < MOST_SECONDS


def test_what_the_command_would_refuse_too_is_not_sent_there(monkeypatch):
    monkeypatch.setattr("lvqdash.prices.equilibrium._SECONDS", 1e-4)
    path, link = HEAVIEST["Equilibrium, K = 5, twelve clusters"]
    asked = {"plot": "branches", "request": {"path": path, "link": link}}
    assert "lvqdash run takes on at most 3,600 s" in dialog("run_csv", **asked)["problem"]
    with pytest.raises(lvqdash.ScenarioError, match="the limit is 3,600 s"):
        lvqdash.run(scenario_of_file(dialog("scenario", **asked)["text"].encode()))


def test_the_roc_curve_of_many_prototypes_and_clusters_is_traced_in_parts(work):
    fields = scenario(clusters=clusters(12), K=5, rule="lvq1", times=None, alpha_max=0.01)
    link, most = write_link(Link(fields, view={"tab": "cost"})), 0
    for reply in replies(link=link):
        most, figures = max(most, sum(work)), reply["figures"]
        work.clear()
    result = lvqdash.run(fields)
    work.clear()
    assert plotted(figures["roc"])[1][2] == approx(result.roc[:, 1], abs=1e-5)
    assert most < PART + LONGEST_STEP < sum(work)
