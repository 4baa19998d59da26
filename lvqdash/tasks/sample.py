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
"""The window δ that is measured for a rule that has none."""


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)


class SampleResult(Result):
    """Examples in N dimensions, drawn under the priors of the last time, beside the prototypes of the theory.

    Only the coordinates that matter are kept: first those of span(B), and then one for each prototype, which hold the
    prototypes' parts outside it.

    Attributes:
        labels: A list with the label of each example.
        examples: The examples, with the shape [example, coordinate].
        on_random_directions: Their projections on two random directions in N dimensions, with the shape [example, 2].
        prototype_axes: Two unit vectors in the plane of w₁ and w₂, with the shape [time, 2, coordinate].
        window_shares: A record of the shares of examples in Kohonen's window, `kohonen`, and in the window of the width
            `delta`, `rescaled`. Both are arrays with an entry for each dimension in its array `N`.
        theory: The `DynamicsResult` that gives the prototypes and the times.
        N: The dimension, which is the scenario's unless that is too small for the coordinates.
    """

    reported = ("labels", "examples", "on_random_directions", "prototype_axes", "window_shares")
    scenario: Sample

    def __init__(self, scenario: Sample, theory: DynamicsResult) -> None:
        self.scenario, self.theory, self.complete = scenario, theory, theory.complete
        mixture = scenario.mixture
        # Outside span(B), the prototypes get the symmetric square root of their Gram matrix as coordinates.
        sizes, axes = np.linalg.eigh(theory.Q - mixture.in_span(theory.R))
        outside = (axes * np.sqrt(np.maximum(sizes, 0))[:, None]) @ axes.transpose(0, 2, 1)
        self._w = np.concatenate([mixture.positions(theory.R), outside], axis=2)
        size = self._w.shape[2]
        priors = scenario.priors(theory.times[-1:])[0]
        self.N = max(scenario.N, size + 2)
        self.drawn = ExampleSample(mixture.v, mixture.centres, priors, size, self.N, scenario.seed)
        self.labels = [scenario.cluster_labels[sigma] for sigma in self.drawn.cluster[:SHOWN_EXAMPLES]]
        self.examples: Floats = self.drawn.xi[:SHOWN_EXAMPLES, :size]
        self.on_random_directions: Floats = self.drawn.xi[:SHOWN_EXAMPLES] @ self.drawn.random_directions.T

    @cached_property
    def prototype_axes(self) -> Floats:
        """Return, for each time, a unit vector along w₁ − w₂, and one across it in the plane of both prototypes."""
        first = _unit(self._w[:, 0] - self._w[:, 1])
        middle = self._w[:, 0] + self._w[:, 1]
        return np.stack([first, _unit(middle - first * np.sum(first * middle, axis=1, keepdims=True))], axis=1)

    @cached_property
    def window_shares(self) -> Record:
        """Return the shares of the examples in Kohonen's window and in the window `delta`, at the last time."""
        delta = float(self.theory.settings[-1, PARAMETER]) if self.scenario.rule.has_hard_window else _USUAL_WINDOW
        N, kohonen, rescaled = self.drawn.window_shares(self._w[-1], delta)
        return Record(delta=delta, N=N, kohonen=kohonen, rescaled=rescaled)

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each example."""
        return [
            {"label": label} | cells(xi=xi, random=projected)
            for label, xi, projected in zip(self.labels, self.examples, self.on_random_directions, strict=True)
        ]


def compute(scenario: Sample, runner: Runner) -> SampleResult:
    """Solve the theory, and draw the examples. It raises `ScenarioError` if the run reaches none of the times."""
    theory = dynamics.compute(scenario.as_task(Dynamics), runner)
    if not len(theory.times):
        raise ScenarioError(f"the run ends before the first of them. {theory.message}", "times")
    return SampleResult(scenario, theory)
