"""One run among its points, as it is seen in a plane. A figure draws this, and the player plays it."""

from dataclasses import dataclass

import numpy as np

from lvqdash.kernels import Flags, Floats, Ints
from lvqdash.rules import Rule
from lvqdash.scenario.learner import Learner
from lvqdash.theory.state import PARAMETER


@dataclass(frozen=True, eq=False)
class Singles:
    """The first examples of a run, of which every move is kept. Example n takes frame n to frame n + 1."""

    points: Floats
    """Their places, with the shape [example, axis]."""
    classes: Ints
    """The index of the class that each carries."""
    winners: Ints
    """The index of the prototype that was nearest to each."""
    ties: Flags
    """An entry is true if another prototype was just as near as the winner."""
    moves: Floats
    """The share of the way that a prototype goes towards the example, or away if negative, as [example, prototype]."""


@dataclass(frozen=True, eq=False)
class Scene:
    """The points and the prototypes of one run, in the two coordinates of a plane.

    A *frame* is a moment at which the prototypes are known. The first is the start. One follows each of the `singles`,
    and the later ones lie further and further apart.
    """

    rule: Rule
    axes: tuple[str, str]
    """The names of the plane's axes. They are plain text, and may come from a user's table."""
    is_whole: bool
    """It is true if the plane holds all coordinates, so that the cells in it are the true ones."""
    points: Floats
    """The rows, or some of them if they are many, with the shape [point, axis]."""
    classes: Ints
    """The index of each point's class, which is 0 for points without labels."""
    held_out: Flags
    """An entry is true for a point that is not trained on."""
    class_names: list[str]
    """The name of each class in plain text, such as "benign" or "class 2". Points without labels have none."""
    prototype_classes: Ints | None
    """The index of each prototype's class, or None if the rule uses no labels."""
    times: Floats
    """The time α of each frame."""
    shown: Ints
    """The number of examples that have been shown at each frame."""
    w: Floats
    """The prototypes, with the shape [frame, prototype, axis]."""
    singles: Singles
    epoch: int
    """The number of training rows, which is the number of examples in an epoch."""
    arrive_in_turn: bool
    """It is true if the `points` are the `singles`, so that each can appear when its turn comes."""
    half_widths: Floats
    """The half-width in d_J − d_W of the window that judges the next example, at each frame. It is 0 without one."""
    has_weight_decay: bool
    lattice: Ints
    """The pairs of prototypes that are neighbours on a map, with the shape [pair, 2]. Other rules have none."""
    dead: Flags
    """An entry is true for a prototype that is the nearest to no training row at the end."""
    k_means: Floats
    """The centres of batch k-means from the same start, with the shape [round, centre, axis]."""
    can_drag: bool
    """It is true if the user may drag the prototypes' starts."""
    can_paint: bool
    """It is true if the points are painted ones, to which the user may add."""
    has_matrix: bool = False
    """It is true if a matrix is learned for the distance."""
    metrics: Floats | None = None
    """That matrix, with the shape [frame, axis, axis], if the plane `is_whole`."""


@dataclass(frozen=True, eq=False)
class LearnedPlane:
    """The points and the prototypes of one run in the plane of its learned matrix, at some of its frames.

    The axes are the two leading eigenvectors, scaled by the roots of their eigenvalues. Before the end they are turned
    within their plane, so that the points move smoothly.
    """

    times: Floats
    """The time α of each moment."""
    eigenvalues: Floats
    """All eigenvalues from the largest on, with the shape [moment, eigenvalue]."""
    points: Floats
    """The rows, or some of them if they are many, with the shape [moment, point, axis]."""
    classes: Ints
    held_out: Flags
    w: Floats
    """The prototypes, with the shape [moment, prototype, axis]."""
    is_tied: bool
    """It is true if at the end other eigenvalues tie with the second, and its axis is a wide direction among theirs."""


def half_widths_of(learner: Learner, times: Floats, N: int) -> Floats:
    """Return `Scene.half_widths` for frames at these times. An example is judged in the middle of its own time."""
    if not learner.rule.window or learner.rule.parameter is None:
        return np.zeros(len(times))
    return learner.rule.window * learner.settings(times + 0.5 / N)[:, PARAMETER]


def lattice_of(rule: Rule, K: int) -> Ints:
    """Return `Scene.lattice` for K prototypes."""
    return np.argwhere(np.triu(rule.grid(K) == 1))
