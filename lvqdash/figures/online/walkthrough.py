"""A run in two dimensions: one example at a time, and k-means on all of them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.keys import Margin, plane_key
from lvqdash.figures.online.common import boundaries, note_left_out, prototype_colours, prototype_symbol
from lvqdash.figures.online.narration import VISIBLE_MOVE, sentences
from lvqdash.figures.parts import SILENT, Canvas, Figure, Meta, filled, packed
from lvqdash.figures.plane import outside, plane_axes, plane_bounds, prototype_dot
from lvqdash.figures.section import Cut, boundary_cuts, outline, window_cuts
from lvqdash.figures.sides import name_sides
from lvqdash.figures.text import class_name, prototype_name, prototypes_clause, symbols, tinted
from lvqdash.figures.theme import Style, class_marker, translucent
from lvqdash.kernels import Floats
from lvqdash.rules.regions import nearer_than
from lvqdash.tasks.walkthrough import WalkthroughResult
from lvqdash.theory.state import PARAMETER

_BEFORE = "The prototypes wait for the first example."
_GAP = np.full(2, np.nan)
_LABEL_SIDES = ("top right", "top left", "middle right", "middle left", "top center")
"""The side of each prototype on which its name stands if it has room. None is below, where the key is."""


class _Scene:
    """This holds what both figures share. Their axes are the same, and hold every example.

    Each method that adds a trace returns its index, or a dict that holds it, by which the browser finds the trace.

    Attributes:
        examples: The examples in the plot's coordinates, in the shape [example, axis].
        classes: The index of each example's class.
        paths: The prototypes at the start and after each example, in the shape [time, prototype, axis].
    """

    def __init__(self, result: WalkthroughResult, canvas: Canvas) -> None:
        self.result, self.scenario, self.canvas, self.theme = result, result.scenario, canvas, canvas.theme
        self.plane = canvas.plane(self.scenario)
        first, second = np.pad(self.plane.axes, [(0, 0), (0, 2)])[:, :2]
        self.axes = np.array([first, second if second.any() else first[::-1] * [-1, 1]]).T
        self.examples, self.paths = result.examples @ self.axes, result.w @ self.axes
        self.classes = np.array(list(map(self.scenario.classes.index, result.labels)))
        always, passed = np.concatenate([self.examples, self.paths[0]]), self.paths.reshape(-1, 2)
        low, high = plane_bounds(self.plane, always, always).T
        is_near = np.all(np.abs(passed - (low + high) / 2) < 0.7 * (high - low).max(), axis=1)
        self.bounds = plane_bounds(self.plane, always, passed[is_near])
        self.reach = 8 * float(np.abs(self.bounds).max())
        self.colours = prototype_colours(self.theme, self.scenario)

    def add_line(self, points: Floats, name: str, stroke: Style, **more: Any) -> int:
        look = {"mode": "lines", "showlegend": False} | SILENT | more
        return self.canvas.line(points[:, 0], points[:, 1], name, stroke, **look)

    def add_dots(self, points: Floats, name: str, marker: Style, **more: Any) -> int:
        return self.canvas.dots(points[:, 0], points[:, 1], name, marker, showlegend=False, **more)

    def add_cuts(
        self, cuts: list[Cut], w: Floats, name: str, stroke: Style, half_width: float = 0, **more: Any
    ) -> dict[str, Any]:
        corners = outline(cuts, w, np.sum(w**2, axis=1), half_width, self.reach)
        return {"trace": self.add_line(corners, name, stroke, **more), "cuts": [cut._asdict() for cut in cuts]}

    def add_cells(self, w: Floats, colours: Sequence[str]) -> list[dict[str, Any]]:
        """Tint the area in which each prototype is the nearest."""
        cells = []
        for S, colour in enumerate(colours):
            cut = Cut([(near, far, 0) for near, far in nearer_than(S, range(len(w)))], edge=False)
            cells.append(self.add_cuts([cut], w, f"cell {S + 1}", {"width": 0}, **filled(colour, 0.055, "toself")))
        return cells

    def add_examples(self, shown: slice, prefix: str, opacity: float, size: float, rim: float = 0) -> list[int]:
        """Add some of the examples, in a trace for each class."""
        theme, traces = self.theme, []
        for index, label in enumerate(self.scenario.classes):
            own = self.examples[shown][self.classes[shown] == index]
            marker = theme.marker(translucent(theme.class_colour(index), opacity), size, class_marker(index), rim)
            traces.append(self.add_dots(own, prefix + class_name(label), marker))
        return traces

    def class_key(self) -> list[str]:
        signs, theme = "●■◆▲▼", self.theme
        return [
            f"{tinted(signs[index], theme.class_colour(index))} {class_name(label)}"
            for index, label in enumerate(self.scenario.classes[: len(signs)])
        ]

    def add_words(self, words: str, key: list[str]) -> Margin:
        """Add the key, and the `words` above the plot, which a page shows as HTML. Return margins that hold both."""
        theme = self.theme
        place = {"xanchor": "left", "xshift": -3.5 * theme.type_size, "yanchor": "bottom", "yshift": 4, "align": "left"}
        self.canvas.note(words, 0, 1, font=theme.font(theme.colours.ink, 1.1), name="caption", **place)
        return plane_key(self.canvas, key) | {"t": theme.type_size * (4.6 if theme.compact else 3.4)}

    def figure(self, title: str, meta: Meta, margin: Margin) -> Figure:
        x, y = plane_axes(self.theme, self.plane, self.bounds)
        x["title"]["text"], y["title"]["text"] = "first coordinate", "second coordinate"
        return self.canvas.figure(title, x, y, meta=meta, margin=margin)


def k_means_figure(result: WalkthroughResult, canvas: Canvas) -> Figure:
    """Draw the rounds of k-means on all the examples of a run, and the cells in which it ends."""
    theme = canvas.theme
    scene = _Scene(result, canvas)
    path, K = result.k_means @ scene.axes, result.w.shape[1]
    colours = [theme.neutral(S) for S in range(K)]
    scene.add_cells(path[-1], colours)
    scene.add_cuts(boundary_cuts(range(K)), path[-1], "boundary", theme.stroke(theme.colours.ink, 1.5))
    scene.add_examples(slice(None), "", 0.55, 6)
    for S, colour in enumerate(colours):
        rounds = {"mode": "lines+markers", "marker": theme.marker(colour, 6, rim=0)}
        scene.add_line(path[:, S], f"rounds of centre {S + 1}", theme.stroke(colour, 1.6), **rounds)
    for S, colour in enumerate(colours):
        scene.add_dots(path[-1, S : S + 1], f"centre {S + 1}", theme.marker(colour, 17, "x"))
    words = f"Each round uses all {len(scene.examples):,} examples.<br>The centres stop after round {len(path) - 1}."
    starts = [{"at": at.tolist(), "colour": colour} for at, colour in zip(path[0], colours, strict=True)]
    margin = scene.add_words(words, [*scene.class_key(), "✖ centre"])
    return scene.figure("k-means: all at once", {"starts": starts} if scene.plane.axes[1].any() else {}, margin)


class Stepping(_Scene):
    """This draws a run just after one example, which is the one at the `cursor` or else the last.

    The figure of the last has a `meta.walkthrough`, by which the browser plays any other.

    Attributes:
        shown: The number of examples so far. In two dimensions each takes the time 1/2.
        last: A slice that holds the latest of them, and is empty before the first.
        moves: It is 1 for a visible move towards the example, −1 for one away, and else 0, as [example, prototype].
    """

    def __init__(self, result: WalkthroughResult, canvas: Canvas) -> None:
        super().__init__(result, canvas)
        self.pins, self.count = canvas.pins(self.scenario), len(self.examples)
        cursor = canvas.options.cursor
        self.shown = self.count if cursor is None else min(math.ceil(2 * cursor - 1e-9), self.count)
        self.last = slice(max(self.shown - 1, 0), self.shown)
        self.before, self.after = self.paths[self.last.start], self.paths[self.shown]
        self.moves = np.where(np.abs(result.moves) >= VISIBLE_MOVE, np.sign(result.moves), 0)

    def _add_ground(self) -> dict[str, Any]:
        """Add the cells, the window, and the boundary before and after the latest example."""
        theme, scenario, rule, ink = self.theme, self.scenario, self.scenario.rule, self.theme.colours.ink
        following = self.add_cells(self.after, self.colours)
        half_widths = np.zeros(self.count + 1)
        if rule.window and rule.parameter is not None:
            # After an example, the window is the one that will judge the next.
            half_widths = rule.window * scenario.settings(self.result.times + 0.25)[:, PARAMETER]
            fill = filled(theme.colours.accent, 0.12, "toself")
            cuts, half_width = window_cuts(rule, scenario.labels), float(half_widths[self.shown])
            following.append(self.add_cuts(cuts, self.after, "window", {"width": 0}, half_width, **fill))
        cuts = boundaries(scenario)
        former = self.add_cuts(cuts, self.before, "former boundary", theme.stroke(translucent(ink, 0.3), 1))
        following.append(self.add_cuts(cuts, self.after, "boundary", theme.stroke(ink, 1.8)))
        return {"following": following, "former": former, "half_widths": half_widths.tolist()}

    def _add_pin(self, pin: Pin) -> dict[str, Any]:
        theme, scenario, name = self.theme, pin.result.scenario, symbols(pin.name)
        paths = pin.result.w @ self.axes
        w = paths[min(self.shown, len(paths) - 1)]
        colours = prototype_colours(theme, scenario)
        rings = self.add_dots(w, f"{name}, prototypes", theme.marker(colours[0], 9, "circle-open") | {"color": colours})
        boundary = self.add_cuts(boundaries(scenario), w, f"{name}, boundary", theme.pin_stroke(pin.number))
        return {"K": len(w), "paths": packed(paths.ravel(), "f8"), "rings": rings, "boundary": boundary}

    def _has_the_same_examples(self, pin: Pin) -> bool:
        count = min(len(pin.result.examples), self.count)
        return np.array_equal(pin.result.examples[:count], self.result.examples[:count])

    def _add_arrows(self, sign: int, name: str, dash: str) -> int:
        """Add arrows to the example from the prototypes that it pulls, or with the `sign` −1 to those that it pushes.

        Each has its head in the middle.
        """
        theme, K = self.theme, len(self.colours)
        ends = [
            (self.after[S], example)[::sign]
            for example, moves in zip(self.examples[self.last], self.moves[self.last], strict=True)
            for S in np.flatnonzero(moves == sign)
        ]
        points = np.reshape([(a, (a + b) / 2, b, _GAP) for a, b in ends], (-1, 2))
        head = theme.marker(theme.colours.ink, 11, "arrow", 0)
        head |= {"size": [0, head["size"], 0, 0] * K, "angleref": "previous", "opacity": 1}
        stroke = theme.stroke(translucent(theme.colours.ink, 0.7), 1.3, dash)
        return self.add_line(points, name, stroke, mode="lines+markers", marker=head)

    def _add_prototype(self, S: int) -> dict[str, int]:
        theme, colour, name = self.theme, self.colours[S], prototype_name(S)
        trail = theme.stroke(translucent(colour, 0.3), 1.2)
        origin = theme.marker(translucent(colour, 0.45), 9, prototype_symbol(self.scenario, S), 0)
        origin |= {"size": [origin["size"], 0], "opacity": 1}
        move, stroke = np.array([self.before[S], self.after[S]]), theme.stroke(colour, 3)
        return {
            "trail": self.add_line(self.paths[: self.shown + 1, S], f"path of {name}", trail),
            "move": self.add_line(move, f"move of {name}", stroke, mode="lines+markers", marker=origin),
        }

    def _add_event(self) -> dict[str, Any]:
        """Add the latest example, its winner and the moves, with the prototypes on top."""
        theme, winner = self.theme, self.after[self.result.winners[self.last]]
        prototypes = [self._add_prototype(S) for S in range(len(self.colours))]
        traces: dict[str, Any] = {
            "towards": self._add_arrows(1, "towards the example", "solid"),
            "away": self._add_arrows(-1, "away from the example", "dot"),
            "winner": self.add_dots(winner, "winner", theme.marker(theme.colours.ink, 30, "circle-open", 2), **SILENT),
            "newest": self.add_examples(self.last, "newest example, ", 1, 11, 1.5),
        }
        for index in traces["newest"]:
            self.canvas.traces[index]["marker"]["line"]["color"] = theme.colours.ink
        markers = [
            theme.marker(colour, 18, prototype_symbol(self.scenario, S)) for S, colour in enumerate(self.colours)
        ]
        sides = name_sides(theme, self.after, self.paths, self.bounds, markers[0]["size"], _LABEL_SIDES)
        for S, side in enumerate(sides):
            prototypes[S]["dot"] = prototype_dot(self.canvas, self.after[S], S, markers[S], side)
        return traces | {"prototypes": prototypes}

    def _aside(self, w: Floats) -> str:
        """Return the words in the corner, when the prototypes are at `w`."""
        lines = ["with weight decay"] if self.scenario.weight_decay else []
        if far := outside(w, self.bounds):
            lines.append(f"{prototypes_clause(far, 'is', 'are')} far out")
        return "<br>".join(lines)

    def draw(self) -> Figure:
        """Draw the examples so far, and what the latest of them does."""
        theme, rule = self.theme, self.scenario.rule
        steps = self._add_ground()
        steps["earlier"] = self.add_examples(slice(self.last.start), "", 0.33, 6)
        key = [*self.class_key(), "◯ winner"]
        if any(steps["half_widths"]):
            key.append(f"{tinted('■', translucent(theme.colours.accent, 0.3))} window")
        if not rule.supervised:
            marker = theme.marker(theme.colours.muted, 12, "x", 1)
            self.add_dots(self.result.k_means[-1] @ self.axes, "k-means centre", marker)
            key.append("✖ k-means")
        alike = [pin for pin in self.pins if self._has_the_same_examples(pin)]
        if alike:
            key.append("┅ pinned")
        steps["pins"] = [self._add_pin(pin) for pin in alike]
        steps |= self._add_event()
        steps |= {
            "examples": packed(self.examples.ravel(), "f8"),
            "classes": self.classes.tolist(),
            "paths": packed(self.paths.ravel(), "f8"),
            "winners": self.result.winners.tolist(),
            "moves": packed(self.moves.ravel()),
            "sentences": [[_BEFORE], *(sentences(self.result, n) for n in range(self.count))],
            "asides": list(map(self._aside, self.paths)),
            "reach": self.reach,
        }
        said = steps["sentences"][self.shown]
        margin = self.add_words("<br>".join([" ".join(said[:2]), *said[2:]]), key)
        note_left_out(self.canvas, [pin for pin in self.pins if pin not in alike], "it has other examples")
        place = {"xanchor": "left", "yanchor": "top", "align": "left", "name": "aside"}
        self.canvas.note(steps["asides"][self.shown], 0.01, 0.99, **place)
        meta = {"walkthrough": steps if self.shown == self.count else None}
        return self.figure(f"{rule.title}: one at a time", meta, margin)
