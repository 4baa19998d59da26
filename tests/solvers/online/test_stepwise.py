"""Runs in stretches."""

import numpy as np
from pytest import approx

import lvqdash
from lvqdash.solvers.online.stepwise import reported_run, stepwise_job
from lvqdash.tasks.dynamics import DynamicsResult
from tests.support import scenario


def test_a_stretch_that_pauses_goes_on_to_the_same_curve(monkeypatch):
    fields = lvqdash.Dynamics(**scenario(K=3, eta=1, times=None, alpha_max=500))
    monkeypatch.setattr("lvqdash.solvers.online.stepwise._allowance", lambda _: 150)
    paused, whole = DynamicsResult(fields, reported_run(stepwise_job(fields).finish(), fields)), lvqdash.run(fields)
    assert set(paused.times) > set(whole.times)
    assert paused.status == "ok"
    shared = np.isin(paused.times, whole.times)
    for name in ("R", "Q", "error"):
        assert getattr(paused, name)[shared] == approx(getattr(whole, name), rel=1e-6, abs=1e-6)
    monkeypatch.setattr("lvqdash.solvers.online.stepwise.budget_for", lambda _: 400)
    assert reported_run(stepwise_job(fields).finish(), fields).status == "stopped"
