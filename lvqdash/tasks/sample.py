"""The task `sample`: examples in N dimensions, seen from several sides."""

from functools import cached_property
from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.simulation import Sample
from lvqdash.schema.errors import ScenarioError
from lvqdash.simulation.examples import ExampleSample
from lvqdash.tasks import dynamics
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.result import Record, Result, cells
from lvqdash.theory.state import PARAMETER

SHOWN_EXAMPLES = 300
_USUAL_WINDOW = 2.0
"""δ for a rule that has none."""


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)


class SampleResult(Result):
    """`examples` [example, coordinate] begin with span(B), and go on with the prototypes' parts outside it."""

    reported = ("labels", "examples", "on_random_directions", "prototype_axes", "window_shares")
    scenario: Sample

    def __init__(self, scenario: Sample, theory: DynamicsResult) -> None:
        self.scenario, self.theory, self.complete, mixture = scenario, theory, theory.complete, scenario.mixture
        sizes, axes = np.linalg.eigh(theory.Q - mixture.in_span(theory.R))
        outside = (axes * np.sqrt(np.maximum(sizes, 0))[:, None]) @ axes.transpose(0, 2, 1)
        self._w = np.concatenate([mixture.positions(theory.R), outside], axis=2)
        size, priors = self._w.shape[2], scenario.priors(theory.times[-1:])[0]
        self.N = max(scenario.N, size + 2)
        self.drawn = ExampleSample(mixture.v, mixture.centres, priors, size, self.N, scenario.seed)
        self.labels = [scenario.cluster_labels[sigma] for sigma in self.drawn.cluster[:SHOWN_EXAMPLES]]
        self.examples: Floats = self.drawn.xi[:SHOWN_EXAMPLES, :size]
        self.on_random_directions: Floats = self.drawn.xi[:SHOWN_EXAMPLES] @ self.drawn.random_directions.T

    @cached_property
    def prototype_axes(self) -> Floats:
        """[time, axis, coordinate]: along w₁ − w₂, and across it in the plane of both."""
        first, middle = _unit(self._w[:, 0] - self._w[:, 1]), self._w[:, 0] + self._w[:, 1]
        return np.stack([first, _unit(middle - first * np.sum(first * middle, axis=1, keepdims=True))], axis=1)

    @cached_property
    def window_shares(self) -> Record:
        """For each `N`, the shares of the examples in Kohonen's window and in the window `delta`, at the last time."""
        delta = float(self.theory.settings[-1, PARAMETER]) if self.scenario.rule.has_hard_window else _USUAL_WINDOW
        N, kohonen, rescaled = self.drawn.window_shares(self._w[-1], delta)
        return Record(delta=delta, N=N, kohonen=kohonen, rescaled=rescaled)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"label": label} | cells(xi=xi, random=projected)
            for label, xi, projected in zip(self.labels, self.examples, self.on_random_directions, strict=True)
        ]


def compute(scenario: Sample, runner: Runner) -> SampleResult:
    theory = dynamics.compute(scenario.as_task(Dynamics), runner)
    if not len(theory.times):
        raise ScenarioError(f"the run ends before the first of them. {theory.message}", "times")
    return SampleResult(scenario, theory)
