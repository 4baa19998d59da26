"""The task `sample`: examples in N dimensions, seen from several sides."""

from functools import cached_property
from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.dynamics import Dynamics
from lvqdash.scenario.simulation import Sample
from lvqdash.schema.errors import ScenarioError
from lvqdash.simulation.coordinates import dealt, least_total
from lvqdash.simulation.examples import FURTHER, ExampleSample
from lvqdash.tasks import dynamics
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.result import Record, Result, cells
from lvqdash.theory.mixture import Mixture
from lvqdash.theory.state import PARAMETER

SHOWN_EXAMPLES = 300
_USUAL_WINDOW = 2.0
"""The window δ that is measured for a rule that has none."""


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)


def _prototypes(mixture: Mixture, theory: DynamicsResult) -> Floats:
    """Return the theory's prototypes as [time, prototype, coordinate].

    Outside the signal space, each group has the symmetric square root of their Gram matrix there as coordinates.
    """
    positions = mixture.signal_positions(theory.group_R)
    parts = positions[:, None] * (mixture.group_of_dimension == np.arange(len(mixture.groups))[:, None])[:, None]
    sizes, axes = np.linalg.eigh(theory.group_Q - parts @ parts.mT)
    outside = (axes * np.sqrt(np.maximum(sizes, 0))[..., None, :]) @ axes.mT
    return np.concatenate([positions, dealt(outside)], axis=2)


class SampleResult(Result):
    """Examples in N dimensions, drawn under the priors of the last time, beside the prototypes of the theory.

    Only the coordinates that matter are kept: first those of span(B), and then one for each prototype, which hold the
    prototypes' parts outside it. With `features`, each group has such coordinates of its own.

    Attributes:
        labels: A list with the label of each example.
        examples: The examples, with the shape [example, coordinate].
        groups: The index of each coordinate's group of features, from 0. It is None without `features`.
        on_random_directions: Their projections on two random directions in N dimensions, with the shape [example, 2].
        prototype_axes: Two unit vectors in the plane of w₁ and w₂, with the shape [time, 2, coordinate]. Learned
            relevances weigh each group's part of the prototypes, so that the first is normal to their boundary.
        window_shares: A record of the shares of examples in Kohonen's window, `kohonen`, and in the window of the width
            `delta`, `rescaled`. Both are arrays with an entry for each dimension in its array `N`.
        theory: The `DynamicsResult` that gives the prototypes and the times.
        N: The dimension, which is the scenario's unless that is too small for the coordinates.
    """

    reported = ("labels", "examples", "on_random_directions", "prototype_axes", "window_shares", "groups")
    why_not_measured = "a row for each example"
    scenario: Sample

    def __init__(self, scenario: Sample, theory: DynamicsResult) -> None:
        self.scenario, self.theory, self.complete = scenario, theory, theory.complete
        mixture = scenario.mixture
        self._w = _prototypes(mixture, theory)
        self._relevances = np.ones((len(self._w), 1)) if theory.relevances is None else theory.relevances
        self._groups = np.append(mixture.group_of_dimension, np.tile(range(len(mixture.groups)), len(scenario.labels)))
        self.groups = self._groups if scenario.features else None
        priors = scenario.priors(theory.times[-1:])[0]
        self.N = max(scenario.N, least_total(mixture.shares, np.bincount(self._groups) + FURTHER))
        clusters = mixture.variances.T, mixture.shares, mixture.centres, priors
        self.drawn = ExampleSample(*clusters, self._groups, self.N, scenario.seed)
        self.labels = [scenario.cluster_labels[sigma] for sigma in self.drawn.cluster[:SHOWN_EXAMPLES]]
        self.examples: Floats = self.drawn.xi[:SHOWN_EXAMPLES, : self.drawn.size]
        self.on_random_directions: Floats = self.drawn.xi[:SHOWN_EXAMPLES] @ self.drawn.random_directions.T

    @property
    def message(self) -> str | None:
        if self.N == self.scenario.N or self.scenario.mixture.is_round:
            return None
        return f"N = {self.scenario.N:,} leaves a group too few features, so the examples have {self.N:,} dimensions."

    @cached_property
    def prototype_axes(self) -> Floats:
        """Return, for each time, a unit vector along w₁ − w₂, and one across it in the plane of both prototypes."""
        w = self._w * self._relevances[:, None, self._groups]
        first, middle = _unit(w[:, 0] - w[:, 1]), w[:, 0] + w[:, 1]
        return np.stack([first, _unit(middle - first * np.sum(first * middle, axis=1, keepdims=True))], axis=1)

    @cached_property
    def window_shares(self) -> Record:
        """Return the shares of the examples in Kohonen's window and in the window `delta`, at the last time."""
        delta = float(self.theory.settings[-1, PARAMETER]) if self.scenario.rule.has_hard_window else _USUAL_WINDOW
        N, kohonen, rescaled = self.drawn.window_shares(self._w[-1], self._relevances[-1], delta)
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
