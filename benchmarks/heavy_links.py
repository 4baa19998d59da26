"""The heaviest things that a link can ask for, and links drawn from the whole documented ranges."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from lvqdash.rules import RULES_WITH_THEORY
from lvqdash.rules.steps import Steps
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.links import Address, Link, write_link
from lvqdash.web.pages.equilibrium.view import PHASE_AXES
from lvqdash.web.pages.equilibrium.view import TABS as EQUILIBRIUM_TABS
from lvqdash.web.pages.learning.page import TABS as LEARNING_TABS
from lvqdash.web.pages.studies.view import STUDIES

Fields = dict[str, Any]


def clusters(M: int, knots: int = 0) -> list[Fields]:
    listed: list[Fields] = [{"p": 1 / M, "ell": 1 + i / 8, "v": 1 + i % 3 / 2, "label": 1 + i % 2} for i in range(M)]
    if knots:
        listed[0]["p"] = {"times": [i / 10 for i in range(knots)], "values": [0.3 + i % 7 / 20 for i in range(knots)]}
    return listed


def _address(path: str, scenario: Fields, pins: int = 0, **view: Any) -> Address:
    key = "lambda" if path == "/equilibrium" else "weight_decay"
    pinned = {number: scenario | {key: scenario.get(key, 0) + number / 100} for number in range(1, pins + 1)}
    return Address(path, write_link(Link(scenario, view, pinned)))


def _learner(M: int, K: int, rule: Fields, knots: int = 0, **more: Any) -> Fields:
    return {"clusters": clusters(M, knots), "K": K, "rule": rule, "eta": 0.5, "alpha_max": 50} | more


def _stored(M: int, K: int, lam: float, **more: Any) -> Fields:
    return {"task": "equilibrium", "clusters": clusters(M), "K": K, "lambda": lam, "alphas": 5} | more


def _steps(count: int) -> Fields:
    heights = np.linspace(0.2, 1, count).round(3).tolist()
    edges = [(index - count // 2) / 4 for index in range(count - 1)]
    return {"name": "steps", "edges": edges, "right": heights, "wrong": [-height for height in heights]}


_GAS, _SOFT, _WINDOW = {"name": "ng", "lambda": 0.4}, {"name": "rslvq", "v_soft": 1}, {"name": "lvq21", "delta": 5}
_BELL = {"name": "glvq", "v_g": 0.5}
_TRAINED = {"study": "training_set", "set": {"beta": 1, "second": "phases", "simulate": True, "N": 240, "runs": 1}}
_FAR_CLUSTER = [{"p": 0.8}, {"p": 0.2, "ell": 100}]
_WIDE_SWEEP = {"across": {"count": 100}, "up": {"key": "clusters.0.v", "count": 100}}

HEAVIEST = {
    "Neural Gas, K = 5": _address("/", _learner(2, 5, _GAS)),
    "Neural Gas, K = 5, twelve clusters, six pins": _address("/", _learner(12, 5, _GAS), 6),
    "RSLVQ's cost, K = 5, twelve clusters, six pins": _address("/", _learner(12, 5, _SOFT), 6, tab="cost"),
    "Twelve clusters, 400 knots, six pins": _address("/", _learner(12, 2, _WINDOW, 400), 6, tab="geometry"),
    "The same with K = 4": _address("/", _learner(12, 4, _WINDOW, 400), 6),
    "64 steps, K = 4, twelve clusters, six pins": _address("/", _learner(12, 4, _steps(64)), 6),
    "64 steps, K = 5": _address("/", _learner(2, 5, _steps(64))),
    "The best rule of 64 steps, K = 3": _address("/", _learner(2, 3, _steps(64)), search=True),
    "Stiff runs to α = 10⁹, six pins": _address("/", _learner(6, 3, {"name": "lfm"}, eta=0.01, alpha_max=1e9), 6),
    "A simulation with drift": _address("/", _learner(12, 4, _WINDOW, drift=0.1), simulate=True, N=10**4, runs=2),
    "Examples in 10⁹ dimensions": _address("/", _learner(12, 4, _WINDOW), tab="dimensions", N=10**9),
    "A sweep of 10,000 points": _address("/studies", _learner(2, 2, _WINDOW), **_WIDE_SWEEP),
    "A sweep of plateaus, K = 5": _address("/studies", _learner(2, 5, {"name": "vq"}), measure="plateau_length"),
    "The long run, K = 5, twelve clusters": _address("/studies", _learner(12, 5, {"name": "vq"}), study="asymptotics"),
    "The rules, twelve clusters, 400 knots": _address("/studies", _learner(12, 2, _WINDOW, 400), study="rules"),
    "Schedules, K = 4": _address("/studies", _learner(2, 4, _GAS), study="schedule"),
    "A stored set of 4 million numbers": _address(
        "/", _learner(12, 4, _WINDOW), simulate=True, N=1000, runs=2, training_set=4
    ),
    "Five digits, trained and ranked": _address(
        "/", _learner(2, 5, _WINDOW), source="digits", dataset={"classes": [0, 1, 2, 3, 4]}, rank=True
    ),
    "GLVQ's training set, twelve clusters": _address("/studies", _learner(12, 2, _BELL), **_TRAINED),
    "The phases of Neural Gas, trained": _address("/studies", _learner(2, 2, _GAS), **_TRAINED),
    "Equilibrium, K = 3, ℓ₂ = 100": _address("/equilibrium", _stored(2, 3, 0, clusters=_FAR_CLUSTER)),
    "Equilibrium, K = 5, λ = 0.3, six pins": _address("/equilibrium", _stored(2, 5, 0.3), 6),
    "Equilibrium, K = 3, twelve clusters": _address("/equilibrium", _stored(12, 3, 0.3), tab="profile"),
    "Equilibrium, twelve clusters, six pins": _address("/equilibrium", _stored(12, 2, 0), 6, tab="branches"),
    "Equilibrium, K = 5, twelve clusters": _address("/equilibrium", _stored(12, 5, 0.3)),
}


def drawn(count: int) -> Iterator[Address]:
    """Seeded. Half of the numbers come from the sliders' ranges, and half from all that a scenario may hold."""
    random = np.random.default_rng(0)

    def one_of(choices: Any) -> Any:
        return list(choices)[random.integers(len(choices))]

    def number(usual: tuple[float, float], limits: tuple[float, float]) -> float:
        return float(f"{math.exp(random.uniform(*np.log(one_of([usual, limits])))):.3g}")

    for _ in range(count):
        M, K, pins = one_of([2, 2, 3, 6, 12]), one_of([2, 2, 3, 4, 5]), one_of([0, 1, 6])
        path = one_of(["/", "/studies", "/equilibrium"])
        data = clusters(M, 0 if path == "/equilibrium" else one_of([0, 0, 0, 20, 400]))
        data = [each | {"v": number((0.1, 10), (1e-4, 1e4)), "ell": number((0.1, 5), (0.01, 1e3))} for each in data]
        view: Fields = {"simulate": one_of([False, False, True])}
        if path == "/equilibrium":
            scenario = _stored(M, K, one_of([0, number((0.05, 2), (1e-3, 999))]), clusters=data)
            scenario["alphas"] = number((0.05, 100), (1e-3, 1e5))
            yield _address(path, scenario, pins, tab=one_of(EQUILIBRIUM_TABS), against=one_of(PHASE_AXES), **view)
            continue
        kind = one_of(RULES_WITH_THEORY.values())
        rule = kind.usual().to_dict()
        rule |= _steps(one_of([1, 10, 64])) if kind is Steps else {}
        rule |= {kind.parameter_key: number((0.1, 3), (1e-3, 1e3))} if kind.parameter_key else {}
        times = {"eta": one_of([0, *[number((0.01, 10), (1e-4, 1e3))] * 4]), "alpha_max": number((1, 1e4), (1e-6, 1e9))}
        view |= {"tab": one_of(LEARNING_TABS)}
        view = (
            view
            if path == "/"
            else {"study": one_of(STUDIES), "measure": one_of((*Dynamics.measures, "class_error_2", "auc", "cost"))}
        )
        yield _address(path, _learner(M, K, rule, clusters=data, **times), pins, **view)
