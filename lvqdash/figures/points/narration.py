"""Plain words for what a scene shows, and for what each of its single examples does. All of them are markup."""

from collections.abc import Sequence

import numpy as np

from lvqdash.figures.points.looks import are_named, short_name
from lvqdash.figures.text import prototypes_clause
from lvqdash.kernels import Floats
from lvqdash.tasks.scene import Scene

VISIBLE_MOVE = 0.005
"""A smaller share of the way is not drawn or named."""
BEFORE = "The prototypes wait for the first example."
UNDER_WAY = "The examples come one after another,<br>and the prototypes follow them."


def finished(scene: Scene) -> str:
    """Return the two lines that say what is seen at the end of the run."""
    if not scene.is_whole:
        return "The large markers are the prototypes.<br>They learn in more dimensions than these two."
    if len(scene.lattice):
        return "Each prototype stands for the points in its cell.<br>Lines join neighbours on the map."
    if scene.has_matrix:
        return "The large markers are the prototypes.<br>Their cells are those of the learned distance."
    if scene.prototype_classes is None:
        return "The large markers are the prototypes.<br>Each stands for the points in its cell."
    return "The large markers are the prototypes.<br>Each gives its class to all points in its cell."


def _winning(scene: Scene, n: int) -> str:
    singles, winner, classes = scene.singles, int(scene.singles.winners[n]), scene.prototype_classes
    verdict = None
    if classes is not None:
        verdict = "right" if classes[winner] == singles.classes[n] else "wrong"
    if not are_named(scene):
        return f"The ringed winner is {verdict}." if verdict else "A ring marks the winner."
    wins = prototypes_clause([winner], "wins a tie" if singles.ties[n] else "is nearest")
    return f"{wins}, and {verdict}." if verdict else f"{wins}."


def _some(scene: Scene, prototypes: Sequence[int], singular: str = "", plural: str = "") -> str:
    """Return the prototypes' names, or their number if they have none, and the form of a verb that agrees."""
    if are_named(scene):
        return prototypes_clause(prototypes, singular, plural)
    return (f"1 prototype {singular}" if len(prototypes) == 1 else f"{len(prototypes)} prototypes {plural}").strip()


def _moving(scene: Scene, move: list[float], winner: int) -> str:
    """Return a sentence on a `move`, which holds the share of the way to the example that each prototype goes."""
    towards = [S for S, share in enumerate(move) if share >= VISIBLE_MOVE]
    away = [S for S, share in enumerate(move) if share <= -VISIBLE_MOVE]
    moved = towards + away
    if towards and away:
        return f"{_some(scene, towards, 'moves', 'move')} towards it, and {_some(scene, away)} away."
    if len(moved) > 1:
        return f"{_some(scene, moved)} move {'towards' if towards else 'away from'} it."
    if moved:
        name = "The winner" if moved == [winner] and not are_named(scene) else _some(scene, moved)
        if scene.has_matrix:
            # A matrix turns and stretches the step, which is then no share of the way.
            return f"{name} moves {'towards' if towards else 'away from'} it."
        share = f"{100 * abs(move[moved[0]]):.0f}\N{NO-BREAK SPACE}%"
        how = f"{share} of the way towards it" if towards else f"away, by {share} of its distance"
        return f"{name} moves {how}."
    if any(move):
        return "Hardly anything moves."
    return "The rule moves nothing." if scene.has_weight_decay else "Nothing moves."


def sentences(scene: Scene, n: int) -> list[str]:
    """Return three sentences on the single example n, from 0: that it appears, who wins it, and what moves."""
    singles, appears = scene.singles, "arrives"
    if scene.prototype_classes is not None:
        appears = f"is labelled {short_name(scene.class_names[singles.classes[n]])}"
    moving = _moving(scene, singles.moves[n].tolist(), int(singles.winners[n]))
    return [f"Example {n + 1:,} {appears}.", _winning(scene, n), moving]


def asides(scene: Scene, w: Floats, bounds: Floats) -> list[str]:
    """Return the words in the corner for each moment of `w` [moment, prototype, axis], which name what is far out."""
    always = ["with weight decay"] if scene.has_weight_decay else []
    are_out = np.any((w < bounds[:, 0]) | (w > bounds[:, 1]), axis=2)
    texts = ["<br>".join(always)] * len(w)
    for moment in np.flatnonzero(are_out.any(axis=1)):
        far = _some(scene, np.flatnonzero(are_out[moment]).tolist(), "is", "are")
        texts[moment] = "<br>".join([*always, f"{far} far out"])
    return texts
