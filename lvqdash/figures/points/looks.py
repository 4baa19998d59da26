"""How the prototypes of a scene look. A few have names and colours of their own, and many are drawn by class."""

from typing import NamedTuple

import numpy as np

from lvqdash.figures.text import MOST_NAMED, markup, prototype_name, shortened
from lvqdash.figures.theme import Style, Theme, class_marker, translucent
from lvqdash.kernels import Ints
from lvqdash.tasks.scene import Scene

_LONGEST_NAME = 18


class Group(NamedTuple):
    """Some prototypes that look alike, and so share a trace. Its name is markup."""

    name: str
    members: list[int]
    colour: str
    symbol: str = "hexagon"


def are_named(scene: Scene) -> bool:
    """Return whether the prototypes are so few that each has its name, such as w₁, on the plot."""
    return bool(scene.w.shape[1] <= MOST_NAMED)


def short_name(name: str) -> str:
    """Return a class's name as markup, cut to a length that a key has room for."""
    return shortened(name, _LONGEST_NAME)


def labels_of(scene: Scene) -> Ints:
    """Return the labels between which a boundary runs. Without classes, each prototype has one of its own."""
    return np.arange(scene.w.shape[1]) if scene.prototype_classes is None else scene.prototype_classes


def _by_class(theme: Theme, scene: Scene, classes: Ints) -> list[Group]:
    groups = []
    for index in np.unique(classes).tolist():
        name, members = markup(scene.class_names[index]), np.flatnonzero(classes == index).tolist()
        groups.append(Group(f"prototypes, {name}", members, theme.class_colour(index), class_marker(index)))
    return groups


def marker_groups(theme: Theme, scene: Scene) -> list[Group]:
    """Return the prototypes in groups that have the same marker."""
    everyone = list(range(scene.w.shape[1]))
    if scene.prototype_classes is None:
        if are_named(scene):
            return [Group(prototype_name(S), [S], theme.neutral(S)) for S in everyone]
        return [Group("prototypes", everyone, theme.colours.accent, "circle")]
    if not are_named(scene):
        return _by_class(theme, scene, scene.prototype_classes)
    classes = scene.prototype_classes.tolist()
    return [
        Group(prototype_name(S), [S], theme.class_colour(index, classes[:S].count(index)), class_marker(index))
        for S, index in enumerate(classes)
    ]


def varied_groups(theme: Theme, K: int) -> list[Group]:
    """Return K prototypes without classes in groups, which take the neutral colours in turn."""
    count = min(K, len(theme.colours.neutral))
    # Each round of colours is shifted, or a map with as many columns would be striped.
    turns = [(S + 2 * (S // count)) % count for S in range(K)]
    return [Group(f"cell {T + 1}", [S for S in range(K) if turns[S] == T], theme.neutral(T)) for T in range(count)]


def tint_groups(theme: Theme, scene: Scene) -> list[Group]:
    """Return the prototypes in groups whose cells have the same tint."""
    if scene.prototype_classes is None:
        return varied_groups(theme, scene.w.shape[1])
    groups = _by_class(theme, scene, scene.prototype_classes)
    return [group._replace(name=f"cells of the {group.name}") for group in groups]


def colours_of(groups: list[Group]) -> list[str]:
    """Return the colour of each prototype, in the order of the prototypes."""
    colours = {S: group.colour for group in groups for S in group.members}
    return [colours[S] for S in sorted(colours)]


def marker_size(theme: Theme, K: int) -> float:
    """Return the size of a prototype's marker. It is the smaller the more there are, and the less room they have."""
    return float(np.interp(K, [MOST_NAMED, 20, 64], [14, 10, 7.5] if theme.is_cramped else [16, 12, 9]))


def outlined(theme: Theme, colour: str, size: float, symbol: str) -> Style:
    """Return a marker with a rim of ink, which lifts it from the points of the same colour."""
    marker = theme.marker(colour, size, symbol, 1.0 if theme.is_cramped else 1.4)
    return marker | {"line": marker["line"] | {"color": theme.colours.ink}}


def glowing(theme: Theme, colour: str, symbol: str) -> Style:
    """Return the marker of the newest example, whose halo tells it from both the points and the prototypes."""
    marker = theme.marker(colour, 10, symbol, 8 if theme.compact else 12)
    return marker | {"line": marker["line"] | {"color": translucent(colour, 0.3)}}
