"""That work comes in bounded parts, and that cutting it changes nothing."""

import numpy as np
import pytest

import lvqdash
from lvqdash.jobs.job import LONGEST_STEP, PART
from lvqdash.jobs.runner import Runner
from lvqdash.prices.limit import whole_estimate
from lvqdash.scenario import read_scenario
from lvqdash.tasks.measuring import compute_single
from tests.support import two_clusters

DISTANT = [{"p": 0.8}, {"p": 0.2, "ell": 100}]


def clusters(count):
    return [{"p": 1 / count, "ell": 2 + index / 10} for index in range(count)]


class Counting(Runner):
    """Does at most some parts of each job, with the progress as JSON in between."""

    def __init__(self, most=10**6):
        super().__init__()
        self.most, self.parts, self.sizes = most, [], []

    def run_all(self, jobs):
        return list(map(self.run, jobs))

    def run(self, job):
        progress = job.begin()
        for _ in range(self.most):
            if job.is_done(progress):
                break
            self.parts.append(job.advance(progress))
            self.sizes.append(len(text := progress.model_dump_json()))
            progress = progress.model_validate_json(text)
        return progress


@pytest.mark.parametrize(
    "fields",
    [
        {"task": "equilibrium", "clusters": clusters(3), "K": 5, "lambda": 0.3, "alphas": [5]},
        {"task": "branches", "clusters": clusters(12), "K": 3, "lambda": 0.3, "alphas": [1e-3, 1e5]},
        {"task": "landscape", "clusters": DISTANT, "K": 3, "alphas": [5]},
        {"task": "profile", "clusters": DISTANT, "K": 3, "alphas": [5]},
        {"task": "langevin", "clusters": DISTANT, "K": 5, "alphas": [10]},
    ],
    ids=lambda fields: fields["task"],
)
def test_a_part_is_at_most_one_step_too_long(fields):
    compute_single(scenario := read_scenario(fields), runner := Counting(most=2))
    assert PART / 2 < max(runner.parts) <= PART + whole_estimate(scenario).longest_step <= PART + LONGEST_STEP
    assert max(runner.sizes) < 400_000


@pytest.mark.parametrize(
    "fields",
    [
        {"task": "equilibrium", "K": 3, "alphas": [4.39], "barriers": True},
        {"task": "branches", "lambda": 0.2, "alphas": [2.5, 4.5]},
        {"task": "profile", "alphas": [5]},
    ],
    ids=lambda fields: fields["task"],
)
def test_pauses_change_no_number_and_the_estimate_is_fair(fields, monkeypatch):
    scenario = read_scenario({"clusters": two_clusters(0.8)} | fields)
    whole = compute_single(scenario, few := Counting()).to_dict()
    monkeypatch.setattr("lvqdash.solvers.equilibrium.job.PART", 2000)
    assert compute_single(scenario, many := Counting()).to_dict() == whole
    assert len(many.parts) > 10 * len(few.parts)
    assert 1 / 3 < 0.6e-6 * sum(few.parts) / whole_estimate(scenario).seconds < 3


def test_a_landscape_goes_on_where_its_front_has_paused(monkeypatch):
    scenario = lvqdash.Landscape(clusters=two_clusters(0.8), alphas=[5], points=15)
    whole = lvqdash.run(scenario).f
    monkeypatch.setattr("lvqdash.solvers.equilibrium.job.PART", 600)
    np.testing.assert_allclose(compute_single(scenario, Counting()).f, whole, atol=1e-6)


def test_distant_clusters_cost_little_more_than_near_ones():
    near, distant = Counting(), Counting()
    for data, runner in ((two_clusters(0.8), near), (DISTANT, distant)):
        compute_single(lvqdash.Landscape(clusters=data, K=3, alphas=[5], points=15), runner)
    assert sum(distant.parts) < 5 * sum(near.parts)


@pytest.mark.parametrize(("K", "count"), [(5, 3), (3, 12), (5, 12)])
def test_what_a_page_can_take(K, count):
    given = lvqdash.Equilibrium(clusters=clusters(count), K=K, lam=0.3, alphas=[5], barriers=True)
    others = given.as_task(lvqdash.Landscape), given.as_task(lvqdash.Profile)
    for scenario in (given, *others, given.as_task(lvqdash.Branches, {"alphas": [1e-3, 1e5]})):
        assert whole_estimate(scenario).longest_step <= LONGEST_STEP
        assert 0 < whole_estimate(scenario).seconds <= 600


def test_what_a_page_cannot_take_is_still_for_the_library():
    given = lvqdash.Equilibrium(clusters=clusters(12), K=5, lam=0.3, alphas=list(range(1, 151)))
    assert 600 < whole_estimate(given).seconds < 3600
