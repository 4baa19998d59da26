"""The task `walkthrough`: one run in a few dimensions, example by example."""

from functools import cached_property
from typing import Any

import numpy as np

from lvqdash.jobs.runner import Runner
from lvqdash.kernels import Floats
from lvqdash.scenario.simulation import Walkthrough
from lvqdash.simulation.k_means import k_means, squared_distances
from lvqdash.simulation.relevances import relevances_in
from lvqdash.simulation.sources import draw_sequence
from lvqdash.solvers.data.clusters import upright
from lvqdash.solvers.online.setup import (
    farthest_coordinate,
    in_dimensions,
    starting_prototypes,
    states_of,
    trainer_of,
    training_of,
)
from lvqdash.status import Status
from lvqdash.tables.titles import Naming
from lvqdash.tasks.result import Result, cells
from lvqdash.tasks.scene import Scene, Singles, half_widths_of, lattice_of
from lvqdash.theory.observables import Errors

_NEGLIGIBLE = 0.01
"""The squared length by which the start may be cut without a word, as a share of the least variance."""


class WalkthroughResult(Result):
    """One run, in which example n, counted from 0, takes the prototypes from `w[n]` to `w[n + 1]`.

    So there is one more time than there are examples. The first coordinates are those of span(B), or with groups of
    features those of each group's part of the B.

    Attributes:
        times: The times α = n/N, with the shape [time].
        stopped_at: The time at which the prototypes diverged, or else None.
        groups: The index of each coordinate's group of features, from 0. It is None without `features`.
        centres: The centres of the clusters, with the shape [cluster, coordinate].
        examples: The examples, with the shape [example, coordinate].
        labels: A list with the label that each example carries, which label noise may have changed.
        distances: The squared distances to the prototypes before the step, with the shape [example, prototype].
            Each coordinate counts by its group's relevance.
        winners: The index of the nearest prototype, from 0, with the shape [example].
        moves: The share (η/N) f of the way that a prototype goes towards the example, or away from it if negative, with
            the shape [example, prototype]. In each group of features it goes the group's relevance times as far.
        w: The prototypes, with the shape [time, prototype, coordinate].
        R: The overlaps w_S·B_σ, with the shape [time, prototype, cluster].
        Q: The overlaps w_S·w_T, with the shape [time, prototype, prototype].
        group_R, group_Q: The parts of R and Q in each group of features, with a further axis: [time, group, …].
        relevances: The weight λ of each group in the distance, with the shape [time, group]. It is None if the scenario
            has neither `features` nor a `metric_rate`.
        error: The probability that a new example is misclassified, with the shape [time].
        quantisation_error: The mean ⟨min_S d_S − ξ²⟩/2 over new examples, with the shape [time].
        k_means: The centres of batch k-means on the same examples, from the same start, with the shape [round, centre,
            coordinate]. It uses the plain distance.
    """

    reported = (
        "stopped_at", "times", "centres", "examples", "labels", "winners", "moves", "w", "R", "Q", "error",
        "quantisation_error", "k_means", "groups", "relevances",
    )  # fmt: skip
    scenario: Walkthrough

    def __init__(self, scenario: Walkthrough) -> None:
        self.scenario = scenario
        mixture, N, count = scenario.mixture, scenario.N, scenario.count
        trainer = trainer_of(scenario, training_of(scenario, N, count / N))
        source = draw_sequence(trainer.training, count, scenario.seed)
        start = starting_prototypes(scenario)
        self._is_cut = np.sum(start[:, N:] ** 2, axis=1).max() > _NEGLIGIBLE * mixture.v.min()
        history = trainer.train(source, trainer.method.init(in_dimensions(start, N)), 0, count, np.arange(count + 1))

        w = history.states[:, : len(start)]
        beyond = np.flatnonzero(np.abs(w[1:]).max(axis=(1, 2)) > farthest_coordinate(scenario))
        self.stopped_at: float | None = None
        if len(beyond):
            count = int(beyond[0]) + 1
            self.status, self.stopped_at = Status.DIVERGED, count / N
        self.times = np.arange(count + 1) / N
        self.w, self.moves = w[: count + 1], history.moves[1 : count + 1]
        self.centres, self.examples = in_dimensions(mixture.centres, N), source.xi[:count]
        self.labels = [scenario.shown_labels[kind] for kind in source.clusters[:count]]
        groups, relevances = trainer.training.groups, relevances_in(history.states[: count + 1], trainer.training)
        self.groups = groups if scenario.features else None
        self.relevances = relevances if scenario.features or scenario.metric_rate else None
        self._weights = relevances[:, None, groups]
        """The relevance of each coordinate, with the shape [time, 1, coordinate]."""
        self.distances = squared_distances(self.examples, self.w[:-1], self._weights[:-1])
        self.winners = self.distances.argmin(axis=1)
        self._states, self.group_R, self.group_Q = states_of(mixture, groups, self.w, relevances)
        self.R, self.Q = self.group_R.sum(axis=1), self.group_Q.sum(axis=1)

    @property
    def message(self) -> str | None:
        sentences = []
        if self._is_cut:
            sentences.append(f"The start does not fit into {self.scenario.N} dimensions, and is projected on them.")
        if self.status == Status.DIVERGED:
            sentences.append(f"The prototypes diverge, so the run ends with example {len(self.examples):,}.")
        return " ".join(sentences) or None

    @cached_property
    def _errors(self) -> Errors:
        """Return the errors on new examples, which follow exactly from each group's R, Q and relevance at any N."""
        return self.scenario.errors(self.times, self._states)

    @property
    def error(self) -> Floats:
        """Return the probability that a new example is misclassified, at each time."""
        return self._errors.error

    @property
    def quantisation_error(self) -> Floats:
        """Return ⟨min_S d_S − ξ²⟩/2 over new examples, at each time."""
        return self._errors.quantisation_error

    @cached_property
    def k_means(self) -> Floats:
        """Return the centres of batch k-means after each round, on the same examples and from the same start."""
        return k_means(self.examples, self.w[0])

    @cached_property
    def scene(self) -> Scene:
        """Return the run among its examples, in the plane of the first two coordinates that `upright` gives."""
        scenario, count = self.scenario, len(self.examples)

        def seen(points: Floats) -> Floats:
            return upright(points, scenario.mixture)[..., :2]

        classes = np.array([scenario.classes.index(label) for label in self.labels])
        own_classes = [scenario.classes.index(label) for label in scenario.labels] if scenario.rule.supervised else None
        ties = np.sum(self.distances == self.distances.min(axis=1, keepdims=True), axis=1) > 1
        last_winners = squared_distances(self.examples, self.w[-1], self._weights[-1]).argmin(axis=1)
        # In a plane, each of two groups has one coordinate, and `upright` leaves their order as it is.
        metrics = self._weights * np.eye(2) if scenario.N == 2 and scenario.learns_relevances else None
        return Scene(
            rule=scenario.rule,
            axes=("first coordinate", "second coordinate"),
            is_whole=scenario.N == 2,
            points=seen(self.examples),
            classes=classes,
            held_out=np.zeros(count, bool),
            class_names=[Naming().title([label]) for label in scenario.classes],
            prototype_classes=None if own_classes is None else np.array(own_classes),
            times=self.times,
            shown=np.arange(count + 1),
            w=seen(self.w),
            singles=Singles(seen(self.examples), classes, self.winners, ties, self.moves),
            epoch=count,
            arrive_in_turn=True,
            half_widths=half_widths_of(scenario, self.times, scenario.N),
            has_weight_decay=bool(scenario.weight_decay),
            lattice=lattice_of(scenario.rule, len(scenario.labels)),
            dead=~np.isin(np.arange(len(scenario.labels)), last_winners) & (self.stopped_at is None),
            k_means=seen(self.k_means),
            can_drag=False,
            can_paint=False,
            has_matrix=scenario.learns_relevances,
            metrics=metrics,
        )

    def number(self, name: str, time: float | None = None) -> float | None:
        """Return a number after the last example. A run that has diverged has only its `stopped_at`."""
        return super().number(name) if self.stopped_at is None or name == "stopped_at" else None

    def rows(self) -> list[dict[str, Any]]:
        """Return a row for the start, and then one for each example with the state after it."""
        causes = [
            {"label": label} | cells(xi=xi, winner=winner + 1, move=move)
            for label, xi, winner, move in zip(self.labels, self.examples, self.winners, self.moves, strict=True)
        ]
        return [
            cells(example=n, alpha=self.times[n])
            | (causes[n - 1] if n else dict.fromkeys(causes[0]))
            | cells(w=w, error=self.error[n], quantisation_error=self.quantisation_error[n])
            | ({} if self.relevances is None else cells(relevances=self.relevances[n]))
            for n, w in enumerate(self.w)
        ]


def compute(scenario: Walkthrough, runner: Runner) -> WalkthroughResult:
    """Train on all the examples at once, since a walkthrough is too short for a job."""
    return WalkthroughResult(scenario)
