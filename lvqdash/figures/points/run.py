"""A run among its points: the prototypes with their cells and trails, and what a single example does to them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.online.common import note_left_out
from lvqdash.figures.parts import SILENT, Canvas, Figure, blank, filled, packed
from lvqdash.figures.plane import prototype_dot
from lvqdash.figures.points import looks, narration
from lvqdash.figures.points.cells import Cells, pieces
from lvqdash.figures.points.frames import Place, place_of, trails_of
from lvqdash.figures.points.sheet import NOTHING, Sheet, finite
from lvqdash.figures.sides import name_sides
from lvqdash.figures.text import MOST_NAMED, NOT_TRAINED, symbols, tinted
from lvqdash.figures.theme import translucent
from lvqdash.kernels import Flags
from lvqdash.rules.lvq21 import LVQ21
from lvqdash.tasks.scene import Scene

_TITLE = "Points and prototypes"
_LABEL_SIDES = ("top right", "top left", "middle right", "middle left", "top center")
"""The side of each prototype on which its name stands if it has room. None is below, where the key is."""
_MOST_ARROWS = 6

Part = dict[str, Any]
"""What the browser needs to move a part of the figure: the indices of its traces, and their numbers."""


def points_figure(scene: Scene | None, canvas: Canvas, pins: Sequence[Pin] = ()) -> Figure:
    """Draw a scene at the `cursor` or else at its end, with the pins whose scenes have the same points."""
    if scene is None:
        return blank(canvas.theme, _TITLE, NOT_TRAINED)
    if not scene.w.shape[1]:
        return _untrained(Sheet(scene, canvas))
    return _Run(scene, canvas).draw([pin for pin in pins if pin.result.scene])


def _untrained(sheet: Sheet) -> Figure:
    """Draw the points of a scene that has no prototypes."""
    scene = sheet.scene
    sheet.add_points()
    caption = "No prototypes are trained on these points." if len(scene.points) else "There are no points yet."
    margin = sheet.add_words(caption, sheet.class_key())
    if scene.can_paint and not len(scene.points):
        sheet.canvas.note("Click or drag here to paint some.", font=sheet.theme.font(sheet.theme.colours.muted, 1.2))
    return sheet.figure(_TITLE, sheet.brush(), margin)


def _have_the_same_points(one: Scene, other: Scene) -> bool:
    count = min(len(one.points), len(other.points)) if one.arrive_in_turn and other.arrive_in_turn else None
    return np.array_equal(one.points[:count], other.points[:count])


def _frames_of(scene: Scene) -> Part:
    """Return a run's times, with its prototypes at each, and its matrix if the plane has one."""
    frames = {"times": packed(scene.times, "f8"), "paths": packed(finite(scene.w).ravel())}
    return frames if scene.metrics is None else frames | {"metrics": packed(scene.metrics.ravel())}


class _Run(Sheet):
    """This draws one moment of a run. Every moment has the same traces, of which some may be empty.

    The figure of the end has a `meta.scene`, by which `assets/scripts/motion/points.js` plays any other moment.

    Attributes:
        w: The prototypes at all frames, in the shape [frame, prototype, axis].
        now: The prototypes at the moment that is drawn, in the shape [prototype, axis].
        latest: A slice of the singles, which holds the one that is marked, or none.
    """

    def __init__(self, scene: Scene, canvas: Canvas) -> None:
        super().__init__(scene, canvas)
        self.w, self.place = finite(scene.w), place_of(scene, canvas.options.cursor)
        self.now, self.K = self.place.of(self.w), self.w.shape[1]
        single = self.place.single
        self.latest = slice(0) if single is None else slice(single, single + 1)
        self.groups, self.size = looks.marker_groups(self.theme, scene), looks.marker_size(self.theme, self.K)
        self.has_window = scene.is_whole and bool(scene.half_widths.any())
        self.has_crosses = scene.prototype_classes is None and looks.are_named(scene) and scene.k_means.size > 0

    def _add_cells(self) -> Part:
        """Add the cells, the window, and the boundary before and after the latest example."""
        scene, theme, ink = self.scene, self.theme, self.theme.colours.ink
        cells, labels = Cells(self.now, self.square, self.place.metric(scene)), looks.labels_of(scene)
        has_classes = scene.prototype_classes is not None
        tints = self.add_tints(cells, looks.tint_groups(theme, scene), 0.09 if has_classes else 0.07)
        part: Part = {"labels": labels.tolist(), "tints": tints}
        if self.has_window:
            of_pairs, half_width = isinstance(scene.rule, LVQ21), float(self.place.of(scene.half_widths))
            area = cells.window_of_pairs(labels, half_width) if of_pairs else cells.window(labels, half_width)
            trace = self.add_line(area, "window", {"width": 0}, **filled(theme.colours.accent, 0.12, "toself"))
            part["window"] = {"trace": trace, "of_pairs": of_pairs, "half_widths": packed(scene.half_widths)}
        part["inner"] = self.add_line(cells.edges(labels, alike=True), "edges of the cells", self.thin_edge())
        former = NOTHING
        if self.place.single is not None:
            before = Place(self.place.single, False, None)
            former = Cells(before.of(self.w), self.square, before.metric(scene)).edges(labels)
        faint = theme.stroke(translucent(ink, 0.3), 1) if has_classes else self.thin_edge(0.15)
        part["former"] = self.add_line(former, "former boundary", faint)
        stroke = self.thin_edge(0.22 if len(scene.lattice) else 0.5)
        if has_classes:
            stroke = theme.stroke(translucent(ink, 0.85), 1.7)
        part["boundary"] = self.add_line(cells.edges(labels), "boundary", stroke)
        return part

    def _add_pin(self, pin: Pin) -> Part:
        theme, scene, name = self.theme, pin.result.scene, symbols(pin.name)
        # A pin that runs for longer is shown at the time at which this run ends.
        time = float(self.place.of(self.scene.times))
        w, labels = finite(scene.w), looks.labels_of(scene)
        place = place_of(scene, time)
        now, colours = place.of(w), looks.colours_of(looks.marker_groups(theme, scene))
        ring = theme.marker(theme.colours.ink, 9, "circle-open") | {"color": colours}
        part = _frames_of(scene) | {"labels": labels.tolist()}
        part["rings"] = self.add_dots(now, f"{name}, prototypes", ring)
        if scene.is_whole:
            edges = Cells(now, self.square, place.metric(scene)).edges(labels)
            part["boundary"] = self.add_line(edges, f"{name}, boundary", theme.pin_stroke(pin.number))
        return part

    def _add_trails(self) -> Part:
        """Add the way that each prototype has come, and its latest move."""
        theme, trails = self.theme, trails_of(self.scene)
        passed, parts = trails.until(self.w, self.place), []
        moves = np.stack([self.w[self.place.single or 0], self.now], axis=1)
        groups = self.groups
        if len(groups) > MOST_NAMED:
            groups = [looks.Group("prototypes", list(range(self.K)), theme.colours.muted, "circle")]
        for name, members, colour, symbol in groups:
            stroke = theme.stroke(translucent(colour, 0.35 if trails.stride == 1 else 0.55), 1.4)
            if trails.stride > 1:
                stroke |= {"shape": "spline"}
            trail = self.add_line(pieces(passed[members]), f"path of {name}", stroke)
            origin = theme.marker(translucent(colour, 0.45), self.size / 2, symbol, 0)
            origin |= {"size": [origin["size"], 0, 0] * len(members), "opacity": 1}
            moved = NOTHING if self.place.single is None else pieces(moves[members])
            move = self.add_line(moved, f"move of {name}", theme.stroke(colour, 3), mode="lines+markers", marker=origin)
            parts.append({"members": members, "trail": trail, "move": move})
        return trails._asdict() | {"groups": parts}

    def _with_arrows(self, sign: int) -> Flags:
        """Return which prototypes [example, prototype] have an arrow: those that are pulled most, or pushed for −1."""
        shares = sign * self.scene.singles.moves
        least = np.sort(shares, axis=1)[:, -min(_MOST_ARROWS, self.K), None]
        return shares >= np.maximum(least, narration.VISIBLE_MOVE)

    def _add_arrows(self, sign: int, name: str, dash: str) -> Part:
        """Add arrows to the example from the prototypes that it pulls, or with the `sign` −1 to those that it pushes.

        Each has its head in the middle.
        """
        theme, chosen = self.theme, self._with_arrows(sign)
        examples, prototypes = np.nonzero(chosen[self.latest])
        tails, tips = (self.now[prototypes], self.scene.singles.points[self.latest][examples])[::sign]
        head = theme.marker(theme.colours.ink, 0.7 * self.size, "arrow", 0)
        head |= {"size": [0, head["size"], 0, 0] * self.K, "angleref": "previous", "opacity": 1}
        stroke = theme.stroke(translucent(theme.colours.ink, 0.7), 1.3, dash)
        arrows = pieces(np.stack([tails, (tails + tips) / 2, tips], axis=1))
        trace = self.add_line(arrows, name, stroke, mode="lines+markers", marker=head)
        return {"trace": trace, "prototypes": [[S for S, has in enumerate(row) if has] for row in chosen.tolist()]}

    def _add_single(self) -> Part:
        """Add the latest example, with its arrows and the ring around its winner."""
        theme, scene, singles = self.theme, self.scene, self.scene.singles
        class_looks = map(self.class_look, range(max(len(scene.class_names), 1)))
        markers = [looks.glowing(theme, colour, symbol) for colour, symbol in class_looks]
        marker = markers[0 if self.place.single is None else singles.classes[self.place.single]]
        ring = theme.marker(theme.colours.ink, self.size + 14, "circle-open", 2)
        return {
            "towards": self._add_arrows(1, "towards the example", "solid"),
            "away": self._add_arrows(-1, "away from the example", "dot"),
            "winner": self.add_dots(self.now[singles.winners[self.latest]], "winner", ring, **SILENT),
            "newest": self.add_dots(singles.points[self.latest], "newest example", marker),
            "markers": markers,
            "points": packed(singles.points.ravel()),
            "classes": singles.classes.tolist(),
            "winners": singles.winners.tolist(),
        }

    def _add_prototypes(self) -> list[Part]:
        theme, groups = self.theme, self.groups
        markers = [looks.outlined(theme, group.colour, self.size, group.symbol) for group in groups]
        if looks.are_named(self.scene):
            sides = name_sides(theme, self.now, self.w, self.bounds, markers[0]["size"], _LABEL_SIDES)
            traces = [prototype_dot(self.canvas, self.now[S], S, markers[S], side) for S, side in enumerate(sides)]
        else:
            traces = [
                self.add_dots(self.now[group.members], group.name, marker)
                for group, marker in zip(groups, markers, strict=True)
            ]
        return [{"trace": trace, "members": group.members} for trace, group in zip(traces, groups, strict=True)]

    def _add_dead(self) -> int:
        """Veil and cross out the prototypes that win nothing, which is known only of the end."""
        theme = self.theme
        marker = looks.outlined(theme, translucent(theme.colours.paper, 0.75), self.size + 4, "circle-x")
        return self.add_dots(self.now[self.scene.dead] if self.place.is_finished else NOTHING, "dead prototype", marker)

    def _key(self, has_pins: bool) -> list[str]:
        scene, colours, key = self.scene, self.theme.colours, self.class_key()
        if scene.held_out.any():
            key.append("○ held out")
        if not (len(scene.lattice) or self.theme.is_cramped):
            key.append("─ trail")
        if self.has_window:
            key.append(f"{tinted('■', translucent(colours.accent, 0.3))} window")
        if self.has_crosses:
            key.append(f"{tinted('✖', colours.ink)} k-means")
        if has_pins:
            key.append("┅ pinned" if scene.is_whole else "◯ pinned")
        if scene.dead.any() and self.place.is_finished:
            key.append(self._dead_entry())
        return key

    def _dead_entry(self) -> str:
        """Return the key's entry for dead prototypes, which like their marks waits for the end."""
        return f"{tinted('⊗', self.theme.colours.ink)} dead: wins no point"

    def _caption(self) -> str:
        if self.place.is_finished:
            return narration.finished(self.scene)
        if self.place.single is None:
            return narration.UNDER_WAY if self.place.position else narration.BEFORE
        appears, wins, moves = narration.sentences(self.scene, self.place.single)
        return f"{appears} {wins}<br>{moves}"

    def _for_playing(self) -> Part:
        """Return the frames and the words of all other moments."""
        scene = self.scene
        sentences = [narration.sentences(scene, n) for n in range(len(scene.singles.winners))]
        return _frames_of(scene) | {
            "square": self.square._asdict(),
            "sentences": [[narration.BEFORE], *sentences],
            "under_way": narration.UNDER_WAY,
            "dead_entry": self._dead_entry(),
            "asides": narration.asides(scene, self.w, self.bounds),
        }

    def draw(self, pins: Sequence[Pin]) -> Figure:
        """Add all parts from the back to the front, and return the figure."""
        scene, theme, place = self.scene, self.theme, self.place
        parts: Part = {"cells": self._add_cells() if scene.is_whole else None}
        points = self.add_points(math.ceil(place.position) if scene.arrive_in_turn and not place.is_finished else None)
        parts["arriving"] = points if scene.arrive_in_turn else []
        if self.has_crosses:
            self.add_dots(finite(scene.k_means[-1]), "k-means centre", theme.marker(theme.colours.ink, 11, "x", 1))
        alike = [pin for pin in pins if _have_the_same_points(pin.result.scene, scene)]
        parts["pins"] = [self._add_pin(pin) for pin in alike]
        parts["trails"] = self._add_trails()
        if len(scene.lattice):
            stroke = theme.stroke(translucent(theme.colours.accent, 0.85), 1.8)
            trace = self.add_line(pieces(self.now[scene.lattice]), "lattice", stroke)
            parts["lattice"] = {"trace": trace, "pairs": scene.lattice.tolist()}
        parts |= {"singles": self._add_single(), "prototypes": self._add_prototypes(), "dead": self._add_dead()}

        margin = self.add_words(self._caption(), self._key(bool(alike)))
        note_left_out(self.canvas, [pin for pin in pins if pin not in alike], "it has other examples")
        (aside,) = narration.asides(scene, self.now[None], self.bounds)
        self.canvas.note(aside, 0.01, 0.99, xanchor="left", yanchor="top", align="left", name="aside")
        meta = self.brush() | self.handles(self.w[0], looks.colours_of(self.groups))
        meta["scene"] = parts | self._for_playing() if place.is_finished else None
        manner = ": one at a time" if scene.arrive_in_turn else " among the points"
        return self.figure(scene.rule.title + manner, meta, margin)
