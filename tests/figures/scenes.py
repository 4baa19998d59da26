"""Scenes that are trained by a few lines of NumPy, so that their figures can be tested in any shape."""

import numpy as np

from lvqdash.rules.lvq1 import LVQ1
from lvqdash.simulation.k_means import k_means
from lvqdash.tasks.scene import Scene, Singles

SINGLES = 60


def scene_of(points, classes, K, strengths=None, epochs=4, eta=0.1, **changes):
    """Return LVQ1 from random rows, or with `strengths(d, share of the run)` a rule without labels."""
    random, count = np.random.default_rng(1), epochs * len(points)
    names = [f"class {index + 1}" for index in range(classes.max() + 1)] if classes.any() else []
    own = np.arange(K) % max(len(names), 1)
    path = [np.array([points[classes == index][S] for S, index in enumerate(own)])]
    order, winners, moves = random.integers(len(points), size=count), [], []
    for n, row in enumerate(order):
        d = np.sum((points[row] - path[-1]) ** 2, axis=1)
        lvq1 = (np.arange(K) == d.argmin()) * np.where(own == classes[row], 1, -1)
        winners.append(d.argmin())
        moves.append(eta * 0.1 ** (n / count) * (strengths(d, n / count) if strengths else lvq1))
        path.append(path[-1] + moves[-1][:, None] * (points[row] - path[-1]))
    shown = np.union1d(np.arange(SINGLES), np.geomspace(SINGLES, count, 100).round()).astype(int)
    first, nearest = order[:SINGLES], np.sum((points[:, None] - path[-1]) ** 2, axis=2).argmin(axis=1)
    ties = np.zeros(SINGLES, bool)
    fields = {
        "rule": LVQ1(), "axes": ("x", "y"), "is_whole": True, "points": points, "classes": classes,
        "held_out": np.zeros(len(points), bool), "class_names": names, "prototype_classes": None if strengths else own,
        "times": shown / 2, "shown": shown, "w": np.array(path)[shown], "epoch": len(points), "arrive_in_turn": False,
        "singles": Singles(points[first], classes[first], np.array(winners[:SINGLES]), ties, np.array(moves[:SINGLES])),
        "half_widths": np.zeros(len(shown)), "has_weight_decay": False, "lattice": np.empty((0, 2), int),
        "dead": ~np.isin(np.arange(K), nearest), "k_means": k_means(points, path[0]), "can_drag": True,
        "can_paint": False,
    }  # fmt: skip
    return Scene(**fields | changes)
