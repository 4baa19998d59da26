"""A run in two dimensions: one example at a time, and k-means on all of them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.online.curves import left_out, prototype_colour
from lvqdash.figures.online.narration import VISIBLE_MOVE, named, sentences
from lvqdash.figures.online.plane import boundaries, prototype_symbol, tinted
from lvqdash.figures.parts import Figure, Trace, dots, line, note, packed
from lvqdash.figures.plane import SILENT, key_note, plane_bounds, plane_figure, prototype_dot
from lvqdash.figures.section import Cut, boundary_cuts, outline, window_cuts
from lvqdash.figures.text import markup, subscript, symbols
from lvqdash.figures.theme import Theme, class_marker, translucent
from lvqdash.kernels import Floats
from lvqdash.rules.regions import nearer_than
from lvqdash.tasks.walkthrough import WalkthroughResult
from lvqdash.theory.plane import Plane
from lvqdash.theory.state import PARAMETER

_BEFORE = "The prototypes wait for the first example."
_GAP = np.full(2, np.nan)
_LABEL_SIDES = ("top right", "top left", "middle right", "middle left", "top center")
"""None is below its prototype, where the key would cover it."""


class _Scene:
    """What both figures share. Their axes are the same, and hold every example."""

    def __init__(self, result: WalkthroughResult, theme: Theme, clusters: Sequence[int]) -> None:
        self.result, self.theme, self.scenario = result, theme, result.scenario
        self.plane = Plane(self.scenario.mixture, clusters)
        first, second = np.pad(self.plane.axes, [(0, 0), (0, 2)])[:, :2]
        self.axes = np.array([first, second if second.any() else first[::-1] * [-1, 1]]).T
        self.examples, self.paths = result.examples @ self.axes, result.w @ self.axes
        self.classes = np.array(list(map(self.scenario.classes.index, result.labels)))
        always, passed = np.concatenate([self.examples, self.paths[0]]), self.paths.reshape(-1, 2)
        low, high = plane_bounds(self.plane, always, always).T
        is_near = np.all(np.abs(passed - (low + high) / 2) < 0.7 * (high - low).max(), axis=1)
        self.bounds = plane_bounds(self.plane, always, passed[is_near])
        self.reach = 8 * float(np.abs(self.bounds).max())
        self.colours = [prototype_colour(theme, self.scenario, S) for S in range(len(self.scenario.labels))]
        self.traces: list[Trace] = []

    def add(self, trace: Trace) -> int:
        self.traces.append(trace | {"showlegend": False})
        return len(self.traces) - 1

    def add_line(self, points: Floats, name: str, stroke: dict[str, Any], **more: Any) -> int:
        return self.add(line(points[:, 0], points[:, 1], name, stroke, **{"mode": "lines"} | SILENT | more))

    def add_dots(self, points: Floats, name: str, marker: dict[str, Any], **more: Any) -> int:
        return self.add(dots(points[:, 0], points[:, 1], name, marker, **more))

    def add_cuts(
        self, cuts: list[Cut], w: Floats, name: str, stroke: dict[str, Any], half_width: float = 0, **more: Any
    ) -> dict[str, Any]:
        corners = outline(cuts, w, np.sum(w**2, axis=1), half_width, self.reach)
        return {"trace": self.add_line(corners, name, stroke, **more), "cuts": [cut._asdict() for cut in cuts]}

    def add_cells(self, w: Floats, colours: Sequence[str]) -> list[dict[str, Any]]:
        """Where each prototype is the nearest."""
        cuts = [Cut([(near, far, 0) for near, far in nearer_than(S, range(len(w)))], False) for S in range(len(w))]
        fills: list[Trace] = [{"fill": "toself", "fillcolor": translucent(colour, 0.055)} for colour in colours]
        return [
            self.add_cuts([cut], w, f"cell {S + 1}", {"width": 0}, **fill)
            for S, (cut, fill) in enumerate(zip(cuts, fills, strict=True))
        ]

    def add_examples(self, shown: slice, name: str, opacity: float, size: float, rim: float = 0) -> list[int]:
        """A trace for each class."""
        return [
            self.add_dots(
                self.examples[shown][self.classes[shown] == index],
                f"{name}class {markup(label)}",
                self.theme.marker(translucent(self.theme.class_colour(index), opacity), size, class_marker(index), rim),
            )
            for index, label in enumerate(self.scenario.classes)
        ]

    def class_key(self) -> list[str]:
        signs, theme = "●■◆▲▼", self.theme
        return [
            f"{tinted(signs[index], theme.class_colour(index))} class {markup(label)}"
            for index, label in enumerate(self.scenario.classes[: len(signs)])
        ]

    def figure(self, title: str, words: str, key: list[str], meta: dict[str, Any], notes: Sequence[Any] = ()) -> Figure:
        """With room for the words above it. They are its first note, which `assets/walkthrough.js` shows as HTML."""
        theme = self.theme
        place = {"xanchor": "left", "xshift": -3.5 * theme.type_size, "yanchor": "bottom", "yshift": 4, "align": "left"}
        font = {"color": theme.colours.ink, "size": 1.1 * theme.type_size}
        said = note(theme, words, 0, 1, font=font, name="caption", **place)
        annotations = [said, *key_note(theme, key), *notes]
        drawn = plane_figure(theme, title, self.plane, self.traces, self.bounds, meta=meta, annotations=annotations)
        drawn["layout"]["margin"]["t"] = theme.type_size * (4.6 if theme.compact else 3.4)
        for name, which in (("xaxis", "first"), ("yaxis", "second")):
            drawn["layout"][name]["title"]["text"] = f"{which} coordinate"
        return drawn


def k_means_figure(result: WalkthroughResult, theme: Theme, clusters: Sequence[int]) -> Figure:
    scene = _Scene(result, theme, clusters)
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
    meta = {"starts": starts} if scene.plane.axes[1].any() else {}
    return scene.figure("k-means: all at once", words, [*scene.class_key(), "✖ centre"], meta)


class Stepping(_Scene):
    """After one example. The figure of the last has a `meta.walkthrough`, by which the browser plays any other."""

    def __init__(
        self,
        result: WalkthroughResult,
        theme: Theme,
        clusters: Sequence[int],
        pins: Sequence[Pin],
        cursor: float | None,
    ) -> None:
        super().__init__(result, theme, clusters)
        self.pins, self.count = pins, len(self.examples)
        self.shown = self.count if cursor is None else min(math.ceil(2 * cursor - 1e-9), self.count)
        self.last = slice(max(self.shown - 1, 0), self.shown)
        self.before, self.after = self.paths[self.last.start], self.paths[self.shown]
        self.moves = np.where(np.abs(result.moves) >= VISIBLE_MOVE, np.sign(result.moves), 0)

    def _add_ground(self) -> dict[str, Any]:
        theme, scenario, rule, ink = self.theme, self.scenario, self.scenario.rule, self.theme.colours.ink
        following, half_widths = self.add_cells(self.after, self.colours), np.zeros(self.count + 1)
        if rule.window and rule.parameter is not None:
            # After an example, the window is the one that will judge the next.
            half_widths = rule.window * scenario.settings(self.result.times + 0.25)[:, PARAMETER]
            fill = {"fill": "toself", "fillcolor": translucent(theme.colours.accent, 0.12)}
            cuts, half_width = window_cuts(rule, scenario.labels), float(half_widths[self.shown])
            following.append(self.add_cuts(cuts, self.after, "window", {"width": 0}, half_width, **fill))
        cuts = boundaries(scenario)
        former = self.add_cuts(cuts, self.before, "former boundary", theme.stroke(translucent(ink, 0.3), 1))
        following.append(self.add_cuts(cuts, self.after, "boundary", theme.stroke(ink, 1.8)))
        return {"following": following, "former": former, "half_widths": half_widths.tolist()}

    def _add_pin(self, pin: Pin) -> dict[str, Any]:
        theme, scenario, paths, name = self.theme, pin.result.scenario, pin.result.w @ self.axes, symbols(pin.name)
        w = paths[min(self.shown, len(paths) - 1)]
        colours = [prototype_colour(theme, scenario, S) for S in range(len(w))]
        rings = self.add_dots(w, f"{name}, prototypes", theme.marker(colours[0], 9, "circle-open") | {"color": colours})
        boundary = self.add_cuts(boundaries(scenario), w, f"{name}, boundary", theme.pin_stroke(pin.number))
        return {"K": len(w), "paths": packed(paths.ravel(), "f8"), "rings": rings, "boundary": boundary}

    def _has_the_same_examples(self, pin: Pin) -> bool:
        count = min(len(pin.result.examples), self.count)
        return np.array_equal(pin.result.examples[:count], self.result.examples[:count])

    def _add_arrows(self, sign: int, name: str, dash: str) -> int:
        """Between the example and the prototypes that it moves one way, with the head in the middle."""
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
        theme, colour, name = self.theme, self.colours[S], f"w{subscript(S)}"
        trail = theme.stroke(translucent(colour, 0.3), 1.2)
        origin = theme.marker(translucent(colour, 0.45), 9, prototype_symbol(self.scenario, S), 0)
        origin |= {"size": [origin["size"], 0], "opacity": 1}
        move = np.array([self.before[S], self.after[S]])
        return {
            "trail": self.add_line(self.paths[: self.shown + 1, S], f"path of {name}", trail),
            "move": self.add_line(
                move, f"move of {name}", theme.stroke(colour, 3), mode="lines+markers", marker=origin
            ),
        }

    def _add_event(self) -> dict[str, Any]:
        """The example, its winner and the moves, and the prototypes on top."""
        theme, winner = self.theme, self.after[self.result.winners[self.last]]
        prototypes = [self._add_prototype(S) for S in range(len(self.colours))]
        traces: dict[str, Any] = {
            "towards": self._add_arrows(1, "towards the example", "solid"),
            "away": self._add_arrows(-1, "away from the example", "dot"),
            "winner": self.add_dots(winner, "winner", theme.marker(theme.colours.ink, 30, "circle-open", 2), **SILENT),
            "newest": self.add_examples(self.last, "newest example, ", 1, 11, 1.5),
        }
        for index in traces["newest"]:
            self.traces[index]["marker"]["line"]["color"] = theme.colours.ink
        for S, colour in enumerate(self.colours):
            dot = prototype_dot(theme, self.after[S], S, colour, prototype_symbol(self.scenario, S), 18)
            prototypes[S]["dot"] = self.add(dot | {"textposition": _LABEL_SIDES[S]})
        return traces | {"prototypes": prototypes}

    def _aside(self, w: Floats) -> str:
        far = np.flatnonzero(np.any((w < self.bounds[:, 0]) | (w > self.bounds[:, 1]), axis=1)).tolist()
        decay = ["with weight decay"] * bool(self.scenario.weight_decay)
        return "<br>".join([*decay, f"{named(far, 'is', 'are')} far out"] if far else decay)

    def draw(self) -> Figure:
        theme, rule = self.theme, self.scenario.rule
        steps: dict[str, Any] = self._add_ground()
        steps |= {"earlier": self.add_examples(slice(self.last.start), "", 0.33, 6)}
        key = [*self.class_key(), "◯ winner"]
        key += [f"{tinted('■', translucent(theme.colours.accent, 0.3))} window"] * any(steps["half_widths"])
        if not rule.supervised:
            marker = theme.marker(theme.colours.muted, 12, "x", 1)
            self.add_dots(self.result.k_means[-1] @ self.axes, "k-means centre", marker)
            key.append("✖ k-means")
        alike = [pin for pin in self.pins if self._has_the_same_examples(pin)]
        steps |= {"pins": [self._add_pin(pin) for pin in alike]} | self._add_event()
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
        words = "<br>".join([" ".join(said[:2]), *said[2:]])
        notes = left_out(theme, [pin for pin in self.pins if pin not in alike], "it has other examples")
        place = {"xanchor": "left", "yanchor": "top", "align": "left", "name": "aside"}
        notes.append(note(theme, steps["asides"][self.shown], 0.01, 0.99, **place))
        meta = {"walkthrough": steps if self.shown == self.count else None}
        return self.figure(f"{rule.title}: one at a time", words, key + ["┅ pinned"] * bool(alike), meta, notes)
