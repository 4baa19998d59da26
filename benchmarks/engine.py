"""The tasks, uncached, on one core."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import lvqdash
from benchmarks.timing import Figure, in_yardsticks, peak_memory, ratio, seconds
from lvqdash.web.pages.studies.set_view import SetScenarios, SetView
from tests.support import IRRELEVANT, RULE_EXAMPLES, reference, scenario, two_clusters

_EDGES = [-8, -4, -2, -1, 0, 1, 2, 4, 8]


def _curve(fields: dict[str, Any]) -> Callable[[], object]:
    return lambda: ((result := lvqdash.run(fields)).R, result.Q, result.error)


def dynamics() -> Iterator[Figure]:
    """Learning curves through `lvqdash.run`, for 200 times, with R, Q and the error unless a row says otherwise.

    K = 4 and 5 have two clusters and η = 0.5, and run to α = 100. The first row depends on the processor, and lies
    between Y/26 and Y/34.
    """
    own = scenario(times=np.linspace(0, 200, 200).tolist())
    yield in_yardsticks("The yardstick's curve: R and Q, as it computes them", lambda: lvqdash.run(own).Q, 1 / 30)
    yield in_yardsticks("The same with the error", _curve(own), 1 / 15)
    plateau = next(case["scenario"] for case in reference("dynamics") if "plateau" in case["name"])
    plateau |= {"times": np.linspace(0, 320, 200).tolist()}
    yield in_yardsticks("The plateau: K = 3, six clusters", _curve(plateau), 1)
    yield in_yardsticks("The plateau with RSLVQ", _curve(plateau | {"rule": {"name": "rslvq", "v_soft": 1}}), 5)
    ten = {"name": "steps", "edges": _EDGES, "right": np.linspace(0.2, 1, 10), "wrong": np.linspace(-0.1, -1, 10)}
    yield in_yardsticks("A drawn rule of ten steps, K = 2", _curve(own | {"rule": ten}), 1 / 8)
    learning = own | {"rule": {"name": "glvq", "v_g": 5}, "eta": 2, "metric_rate": 0.2}
    eight = [{"share": 1 / 8, "signal": (8 - g) / 36, "variance": 2.0 ** (g - 4)} for g in range(8)]
    yield in_yardsticks("GLVQ, two groups and their relevances", _curve(learning | {"features": IRRELEVANT}), 1 / 10)
    yield in_yardsticks("The same with eight groups", _curve(learning | {"features": eight}), 1 / 2)
    for K, target in ((4, 20), (5, 100)):
        curves = {
            str(rule): _curve(scenario(rule=rule, K=K, eta=0.5, times=None, alpha_max=100)) for rule in RULE_EXAMPLES
        }
        *others, gas = curves.values()
        slowest = max(others, key=lambda curve: min(seconds(curve), seconds(curve)))
        yield in_yardsticks(f"K = {K}, the slowest rule but Neural Gas", slowest, target)
        yield in_yardsticks(f"K = {K}, Neural Gas", gas, 30 if K == 5 else target)


def _states(given: lvqdash.Equilibrium) -> object:
    return (result := lvqdash.run(given)).minima, result.runaway


def equilibrium() -> Iterator[Figure]:
    """The equilibrium for p₁ = 0.8 and ℓ = 1. A landscape includes the search for its minima."""
    for K, alpha, minima_target, landscape_target in ((2, 5, 0.5, 2), (3, 4.39, 2, 10)):
        for lam in (0, 0.5):
            given = lvqdash.Equilibrium(clusters=two_clusters(0.8), K=K, lam=lam, alphas=[alpha])
            landscape = given.as_task(lvqdash.Landscape, {"points": 41})
            yield in_yardsticks(f"All minima, K = {K}, λ = {lam}", partial(_states, given), minima_target)
            yield in_yardsticks(
                f"A 41 × 41 landscape, K = {K}, λ = {lam}", partial(lvqdash.run, landscape), landscape_target
            )
    figure_7 = lvqdash.Branches(clusters=two_clusters(0.8), K=3, alphas=[1, 12])
    yield in_yardsticks("The branch diagram of Figure 7", partial(lvqdash.run, figure_7), 40)


def _plain_training(examples: int, N: int = 100) -> None:
    """LVQ 2.1 with a window, as one would write it in NumPy."""
    random, centres = np.random.default_rng(0), np.eye(N)[:2]
    w = 0.01 * random.standard_normal((2, N)) / np.sqrt(N)
    for _ in range(examples):
        label = int(random.random() > 0.7)
        gaps = centres[label] + random.standard_normal(N) - w
        d = np.sum(gaps**2, axis=1)
        if abs(d[0] - d[1]) <= 1:
            w[label] += 0.1 / N * gaps[label]
            w[1 - label] -= 0.1 / N * gaps[1 - label]


def _lvq21(d: Any, labels: Any, label: int) -> Any:
    f = np.zeros(2)
    if abs(d[0] - d[1]) <= 1:
        for S in range(2):
            f[S] = 1 if labels[S] == label else -1
    return f


def _resident(N: int, examples: float) -> int:
    fields = scenario(task="simulation", N=N, runs=1, times=[examples / N])
    program = (
        f"import lvqdash, resource; lvqdash.run({fields}); print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", program]))


def simulation() -> Iterator[Figure]:
    """Simulations of LVQ 2.1 with K = 2."""

    def runs(N: int, examples: float, count: int = 1) -> Callable[[], object]:
        return partial(lvqdash.run, scenario(task="simulation", N=N, runs=count, times=[examples / N]))

    gain = 100 * ratio(partial(_plain_training, 20_000), runs(100, 100_000, 20))
    yield Figure("Examples a second at N = 100, over a NumPy loop's", gain, "×", 25, at_least=True)
    yield Figure("Cost of an example at N = 10⁶, over that at 100", ratio(runs(10**6, 2e6), runs(100, 2e6)), "×", 1.3)
    own = partial(lvqdash.run, scenario(task="simulation", rule=_lvq21, N=100, runs=1, times=[2e4]))
    yield Figure("Cost of an example under a Python function, over LVQ 2.1's", ratio(own, runs(100, 2e6)), "×", 2.5)
    plateau = scenario(task="simulation", rule="vq", eta=0.5, times=None, alpha_max=100)
    listed, plain = (partial(lvqdash.run, plateau | {"each_run": each_run}) for each_run in (True, False))
    yield Figure("Cost of twenty runs of VQ with `each_run`, over that without", ratio(listed, plain), "×")
    growth = _resident(10**6, 1e8) / _resident(100, 2e5)
    yield Figure("Peak resident memory at 10⁴ times the N and 500 times the examples", growth, "×", 1.01)


def studies() -> Iterator[Figure]:
    """Studies of LVQ 2.1 with K = 2.

    The sweep is of the error at α = 20, over δ and η. The best rule is sought for p₁ = 0.7, η = 0.5 and α = 10.
    """

    def sweep(rows: int) -> Callable[[], object]:
        axes = [
            {"key": "rule.delta", "values": np.geomspace(0.1, 50, rows)},
            {"key": "eta", "values": np.geomspace(0.05, 3, 30)},
        ]
        return lambda: [point.error for _, point in lvqdash.run(scenario(times=[20], sweep=axes)).points]

    yield in_yardsticks("A 30 × 30 sweep", sweep(30), 50)
    yield Figure("Ten times that sweep: time", ratio(sweep(300), sweep(30), rounds=1), "×", 12)
    yield Figure("Ten times that sweep: memory", peak_memory(sweep(300)) / peak_memory(sweep(30)), "×", 12)
    fields = scenario(task="schedule", clusters=two_clusters(0.8), eta=1, times=None, alpha_max=10, bounds=[0.05, 100])
    yield in_yardsticks("All three schedules", partial(lvqdash.run, fields), 100)
    window = np.array([0, 0, 1, 1, 1, 1, 1, 1, 0, 0])
    start = {"name": "steps", "edges": _EDGES, "right": window, "wrong": -window}
    search = partial(lvqdash.run, scenario(task="rule_search", rule=start, eta=0.5, times=None, alpha_max=10))
    yield in_yardsticks("The best rule of ten steps, from δ = 4", search, 150)
    yield Figure("The error that it reaches, less 0.22", search().optimised.error - 0.22, "", 0.0032)


def training_set() -> Iterator[Figure]:
    """The task `training_set` at 60 sizes from α = 0.2 to 100, with its changes of phase, for ℓ = v = 1."""
    sizes = {"task": "training_set", "alphas": np.geomspace(0.2, 100, 60)}
    for name, p, fields, target in (
        ("RSLVQ, κ = 1e-5", 0.7, {"rule": {"name": "rslvq", "v_soft": 1}, "weight_decay": 1e-5}, 1.5),
        ("GLVQ, v_G = 8, κ = 0.05", 0.7, {"rule": {"name": "glvq", "v_g": 8}, "weight_decay": 0.05}, 1.5),
        ("GLVQ, v_G = 2, κ = 1e-4", 0.7, {"rule": {"name": "glvq", "v_g": 2}, "weight_decay": 1e-4}, 1.5),
        ("VQ, trained to the minimum", 0.8, {"rule": "vq"}, 3),
        ("VQ, β = 1", 0.8, {"rule": "vq", "beta": 1}, 3),
        ("VQ, β = 0.2", 0.8, {"rule": "vq", "beta": 0.2}, 3),
        ("Neural Gas, λ = 0.3, β = 0.5", 0.5, {"rule": {"name": "ng", "lambda": 0.3}, "beta": 0.5}, 3),
    ):
        curve = partial(lvqdash.run, sizes | fields | {"clusters": two_clusters(p)})
        yield in_yardsticks(name, curve, target)
    learner = lvqdash.Dynamics.read(scenario(rule="vq", clusters=two_clusters(0.8)))
    diagram = partial(lvqdash.run, SetScenarios(learner, SetView()).by_temperature())
    yield in_yardsticks("The phase diagram of VQ, in 49 rows", diagram, 150)
