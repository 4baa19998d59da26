"""The three schedules."""

import numpy as np
import pytest
from pytest import approx

import lvqdash
from tests.support import scenario, two_clusters


@pytest.mark.parametrize(
    ("p", "end", "delta", "fixed", "local", "optimised"),
    [(0.8, 10, 6.8, 0.18168, 0.185, 0.18144), (0.7, 20, 14.7, 0.22325, 0.226, 0.22004)],
)
def test_the_three_schedules(p, end, delta, fixed, local, optimised):
    fields = {"task": "schedule", "clusters": two_clusters(p), "rule": "lvq21", "eta": 1, "alpha_max": end}
    result = lvqdash.run(fields | {"bounds": [0.05, 100]})
    assert (result.fixed.error, result.fixed.scenario["rule"]["delta"]) == (
        approx(fixed, abs=1e-5),
        approx(delta, 0.02),
    )
    assert result.local.error == approx(local, abs=5e-4)
    assert optimised - 3e-4 < result.optimised.error < optimised + 1e-5
    for found in (result.fixed, result.local, result.optimised):
        assert lvqdash.run(found.scenario).error[-1] == approx(found.error, abs=1e-9)


@pytest.mark.parametrize(("rule", "rate"), [("lfm", {"eta": 1}), ("rslvq", {"eta_ratio": 1}), ("ng", {"eta": 0.5})])
def test_the_best_found_is_never_worse_than_the_other_two(rule, rate):
    result = lvqdash.run(
        scenario(**{"eta": None} | rate, task="schedule", rule=rule, times=None, alpha_max=4, bounds=[0.2, 20])
    )
    name = "quantisation_error" if rule == "ng" else "error"
    assert result.optimised[name] <= min(result.fixed[name], result.local[name]) + 1e-8
    values = np.ravel(result.runs["optimised"].scenario.settings(np.linspace(0, 4, 50))[:, 1])
    assert 0.2 <= values.min() <= values.max() <= 20
