"""Prototypes among the data, in a plane of span(B)."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lvqdash.figures.inputs import Pin
from lvqdash.figures.keys import plane_key
from lvqdash.figures.marks import best_linear
from lvqdash.figures.online.common import boundaries, own_name, prototype_colours, prototype_symbol
from lvqdash.figures.online.moment import Moment, changing_priors, times_beside
from lvqdash.figures.parts import RUNS, SILENT, Canvas, Figure, PlotAxis, Trace, filled, packed
from lvqdash.figures.plane import (
    PLANE_TITLE,
    add_data,
    cloud_size,
    cluster_cloud,
    outside,
    plane_axes,
    plane_bounds,
    prototype_dot,
)
from lvqdash.figures.section import Cut, extent_within, outline, window_cuts
from lvqdash.figures.sides import name_sides
from lvqdash.figures.text import prototype_name, symbols, tinted
from lvqdash.figures.theme import Style, translucent
from lvqdash.kernels import Floats
from lvqdash.scenario.learner import Learner
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.tasks.simulation import SimulationResult
from lvqdash.theory.linear import Hyperplane
from lvqdash.theory.plane import Plane
from lvqdash.theory.state import PARAMETER

_LEAST_SEEN = 0.002
"""The share of the plane that a window must cover to be seen, and so to be listed in the key."""


class Sight(NamedTuple):
    """The prototypes of a run, as a plane shows them.

    At a point x of the plane, d_S is lengths_S − 2 x·weighted_S and a part that all prototypes share.
    """

    paths: Floats
    """Their places, with the shape [time, prototype, axis]."""
    weighted: Floats | None
    """The same with each group's part multiplied by its relevance, or None if that changes nothing."""
    lengths: Floats
    """Their squared lengths under the metric, with the shape [time, prototype]."""


def _best_lines(normals: Floats, thresholds: Floats, reach: float) -> Floats:
    """Return the lines normal·x = threshold, in the shape [time, end, axis]. One that does not exist is NaN."""
    size = np.linalg.norm(normals, axis=1)
    size[(size < 1e-6) | ~np.isfinite(thresholds)] = np.nan
    foot = normals * (np.clip(thresholds, -1e9, 1e9) / size**2)[:, None]
    along = normals[:, ::-1] * [1, -1] / size[:, None]
    return foot[:, None] + reach * along[:, None] * np.array([[-1], [1]])


class Trajectories:
    """This draws the prototypes' paths and their boundary at one moment, which is the `cursor` or else the end.

    The figure of the end has a `meta.motion`, by which the browser shows any other moment. It names each trace that
    moves by its index. An object draws its figure only once.

    The pins are named by how they differ from the run, or from `named_after` if that is given.

    Attributes:
        paths: The prototypes' places in the plane, in the shape [time, prototype, axis].
        weighted, lengths: The other parts of their `Sight`, which give the boundaries.
        bounds: The ranges of the axes, in the shape [axis, end].
        reach: How far from the origin boundaries and windows are drawn.
        other_prototypes: The places of the other runs' prototypes that have been drawn so far.
    """

    title = PLANE_TITLE

    def __init__(self, result: DynamicsResult, canvas: Canvas, named_after: Learner | None = None) -> None:
        self.result, self.scenario, self.canvas, self.theme = result, result.scenario, canvas, canvas.theme
        self.plane, cursor = self._chosen_plane(), canvas.options.cursor
        self.simulated, self.now = canvas.beside.get("simulation"), Moment(result.times, cursor)
        self.paused = cursor is not None and cursor < result.times[-1]
        # At rest the pins go as far as the learning curve's axis, even if this run stops early.
        self.time = cursor if cursor is not None and self.paused else self.scenario.end
        self.paths, self.weighted, self.lengths = self._sight_of(result)
        self.colours = prototype_colours(self.theme, self.scenario)
        self.pinned = [
            (pin, self._sight_of(pin.result), times_beside(pin.result, self.scenario))
            for pin in canvas.pins(named_after or self.scenario)
            if self._can_show(pin.result.scenario)
        ]
        others = [Moment(times, self.scenario.end).until(seen.paths).reshape(-1, 2) for _, seen, times in self.pinned]
        self.bounds = plane_bounds(self.plane, self.paths[0], np.concatenate([self.paths.reshape(-1, 2), *others]))
        self.reach = 8 * float(np.abs(self.bounds).max())
        rule = self.scenario.rule
        self.has_window = bool(rule.window and rule.parameter is not None)
        self.half_widths = rule.window * result.settings[:, PARAMETER] if self.has_window else 0 * result.times
        self.motion: dict[str, Any] = {"cuts": [], "prototypes": [], "pins": []}
        self.other_prototypes: list[Floats] = []

    def _chosen_plane(self) -> Plane:
        return self.canvas.plane(self.scenario)

    def _can_show(self, other: Learner) -> bool:
        """Return whether another run's path can be drawn, which it can if its clusters have the same directions."""
        own, theirs = self.plane.mixture.T, other.mixture.T
        return own.shape == theirs.shape and np.allclose(own, theirs, rtol=0, atol=1e-9)

    def _seen(self, group_R: Floats, group_Q: Floats, relevances: Floats | None = None) -> Sight:
        """Return how a run is seen, given its R [time, group, K, M], Q [time, group, K, K] and λ [time, group]."""
        paths = self.plane.coordinates(group_R.sum(axis=1))
        if relevances is None:
            return Sight(paths, None, np.einsum("tgkk->tk", group_Q))
        weighted = self.plane.coordinates(np.einsum("tg,tgkm->tkm", relevances, group_R))
        return Sight(paths, weighted, np.einsum("tg,tgkk->tk", relevances, group_Q))

    def _sight_of(self, run: DynamicsResult) -> Sight:
        return self._seen(run.group_R, run.group_Q, run.relevances if run.scenario.learns_relevances else None)

    def _spreads_of(self, runs: SimulationResult) -> dict[str, Floats]:
        """Return the runs' standard deviation [time, prototype] along each axis for which it is known, by its name."""
        # The spread of R is the spread along an axis only if that axis is a B.
        axes = "xy" if abs(self.plane.cosine) < 1e-9 else "x"
        return {axis: runs.R_std[:, :, sigma] for axis, sigma in zip(axes, self.plane.clusters, strict=False)}

    def _in_plane(self, best: Hyperplane) -> tuple[Floats, float]:
        """Return the normal and the threshold of the line in which a hyperplane cuts the plane."""
        return self.plane.axes @ best.normal, best.threshold

    def _best_name(self) -> str:
        return "best linear"

    def _axes(self) -> tuple[PlotAxis, PlotAxis]:
        return plane_axes(self.theme, self.plane, self.bounds)

    @property
    def _deciding(self) -> Floats:
        """Return the points [time, prototype, axis] from which the boundaries follow."""
        return self.paths if self.weighted is None else self.weighted

    def _add_cuts(self, cuts: list[Cut], name: str, stroke: Style, **more: Any) -> Floats:
        """Add the outline of cuts that follow the prototypes, and return its corners."""
        points, lengths, half_width = map(self.now.of, (self._deciding, self.lengths, self.half_widths))
        corners = outline(cuts, points, lengths, float(half_width), self.reach)
        index = self.canvas.line(corners[:, 0], corners[:, 1], name, stroke, **SILENT, **more)
        self.motion["cuts"].append({"trace": index, "cuts": [cut._asdict() for cut in cuts]})
        return corners

    def _add_boundaries(self) -> list[str]:
        """Add the window and the boundaries, and return their entries in the key."""
        theme, colours, scenario, rule = self.theme, self.theme.colours, self.scenario, self.scenario.rule
        key = [f"{tinted('━', colours.ink)} boundary"]
        if self.has_window:
            fill = filled(colours.accent, 0.09, "toself")
            corners = self._add_cuts(window_cuts(rule, scenario.labels), "window", {"width": 0}, **fill)
            # Where like prototypes coincide in the plane, the two nearest have one label and the window misses it.
            if extent_within(corners, self.bounds)[0] > _LEAST_SEEN * np.prod(np.diff(self.bounds)):
                key.append(f"{tinted('■', translucent(colours.accent, 0.3))} window")
        self._add_cuts(boundaries(scenario), "boundary", theme.stroke(colours.ink, 1.5))
        return key + self._add_best_line()

    def _add_best_line(self) -> list[str]:
        """Add the best linear boundary, and return the last entries of the key."""
        if not self.scenario.rule.supervised or not self.result.best_planes:
            return []
        planes, moves = self.result.best_planes, self.scenario.priors_change
        normals, thresholds = zip(*map(self._in_plane, planes if moves else planes[:1]), strict=True)
        lines = _best_lines(np.array(normals), np.array(thresholds), self.reach)
        ends = lines[self.now.index if moves else 0]
        index = best_linear(self.canvas, ends[:, 0], ends[:, 1], **SILENT)
        if moves:
            self.motion["best"] = {"trace": index, "ends": packed(lines.ravel())}
        return [f"┈ {self._best_name()}"] if moves or extent_within(ends, self.bounds)[1] else []

    def _add_data(self) -> None:
        """Add the clouds of examples. If priors change, the browser gets each cluster's cloud at its largest."""
        scenario, first = self.scenario, len(self.canvas.traces)
        priors = scenario.priors(np.array([min(self.time, self.result.times[-1])]))[0]
        add_data(self.canvas, scenario, self.plane, priors)
        if course := changing_priors(scenario):
            clusters = []
            for sigma, share in enumerate(course["shares"]):
                most = max(course["values"]) if share is None else share * (1 - min(course["values"]))
                cloud = cluster_cloud(self.plane, sigma, most, self.theme)
                trace = first + scenario.classes.index(scenario.cluster_labels[sigma])
                clusters.append({"trace": trace, "points": packed(cloud.ravel())})
            self.motion["cloud"] = {"priors": course, "size": cloud_size(self.theme), "clusters": clusters}

    def _add_simulated(self, runs: SimulationResult) -> None:
        """Add the paths of single runs, and their means at a few times, with bars of one standard deviation."""
        theme, now = self.theme, Moment(runs.times, self.time)
        at = np.asarray(runs.spaced(5))
        if self.paused:
            at = at[runs.times[at] <= self.time]
        means, spreads = self._seen(runs.group_R, runs.group_Q).paths[at], self._spreads_of(runs)
        paths = [now.until(self._seen(run["group_R"], run["group_Q"]).paths) for run in runs.singles]
        singles, averages = [], []
        for S, colour in enumerate(self.colours):
            name, stroke = prototype_name(S), theme.stroke(translucent(colour, 0.4), 1)
            for path in paths:
                x, y = path[:, S].T
                singles.append(self.canvas.line(x, y, f"one run of {name}", stroke, showlegend=False))
            look = {"color": translucent(colour, 0.7), "thickness": 1.1 * theme.scale, "width": 0}
            bars = {f"error_{axis}": look | {"array": packed(spread[at, S])} for axis, spread in spreads.items()}
            x, y = means[:, S].T
            marker = theme.marker(colour, 6, "circle-open", 1.3)
            averages.append(self.canvas.dots(x, y, f"simulated mean of {name}", marker, showlegend=False, **bars))
        self.motion["simulated"] = {
            "times": packed(runs.times, "f8"),
            "trails": singles,
            "measured": runs.times[at].tolist(),
            "means": averages,
        }

    def _add_seen_run(
        self, name: str, scenario: Learner, times: Floats, seen: Sight,
        strokes: Sequence[Style], marker: Style, boundary: Style, in_legend: bool = False,
    ) -> None:  # fmt: skip
        """Add another run's paths so far, where its prototypes have got to, and its boundary then.

        `strokes` holds a style for each prototype.
        """
        now, cuts = Moment(times, self.time), boundaries(scenario)
        times, paths, lengths = map(now.until, (times, seen.paths, seen.lengths))
        weighted = None if seen.weighted is None else now.until(seen.weighted)
        trails = []
        for S, stroke in enumerate(strokes):
            group = RUNS if in_legend and S == 0 else ""
            trails.append(self.canvas.line(paths[:, S, 0], paths[:, S, 1], name, stroke, legendgroup=group))
        rings = self.canvas.dots(paths[-1, :, 0], paths[-1, :, 1], f"{name}, prototypes", marker)
        self.other_prototypes += list(paths[-1])
        x, y = outline(cuts, (paths if weighted is None else weighted)[-1], lengths[-1], 0, self.reach).T
        self.motion["pins"].append({
            "times": None if np.array_equal(times, self.result.times) else packed(times, "f8"),
            # A boundary depends on the differences of the lengths alone, and single precision holds those.
            "lengths": packed((lengths - lengths.min(axis=1, keepdims=True)).ravel()),
            "weighted": None if weighted is None else packed(weighted.ravel()),
            "trails": trails,
            "rings": rings,
            "boundary": self.canvas.line(x, y, f"{name}, boundary", boundary, **SILENT),
            "cuts": [cut._asdict() for cut in cuts],
        })  # fmt: skip

    def _add_pin(self, pin: Pin, seen: Sight, times: Floats) -> None:
        theme, scenario = self.theme, pin.result.scenario
        colours = prototype_colours(theme, scenario)
        strokes = [theme.pin_stroke(pin.number, translucent(colour, 0.8)) for colour in colours]
        marker = theme.marker(colours[0], 8, "circle-open") | {"color": colours}
        boundary = theme.pin_stroke(pin.number, translucent(theme.colours.muted, 0.6)) | {"width": theme.scale}
        self._add_seen_run(symbols(pin.name), scenario, times, seen, strokes, marker, boundary, in_legend=True)

    def _trail_stroke(self, colour: str) -> Style:
        return self.theme.stroke(colour, 2.6)

    def _add_prototypes(self) -> None:
        """Add the pins, then this run's paths, and its prototypes on top."""
        theme, scenario = self.theme, self.scenario
        for pinned in self.pinned:
            self._add_pin(*pinned)
        trails = []
        for S, (x, y) in enumerate(self.now.until(self.paths).transpose(1, 2, 0)):
            name = own_name(scenario, [pin for pin, *_ in self.pinned], prototype_name(S))
            keyed: Trace = {"legendgroup": RUNS, "legendrank": 1} if S == 0 else {}
            trails.append(self.canvas.line(x, y, name, self._trail_stroke(self.colours[S]), **keyed))
        markers = [theme.marker(colour, 14, prototype_symbol(scenario, S)) for S, colour in enumerate(self.colours)]
        points = self.now.of(self.paths)
        sides = name_sides(theme, points, self.paths, self.bounds, markers[0]["size"], others=self.other_prototypes)
        for S, side in enumerate(sides):
            dot = prototype_dot(self.canvas, points[S], S, markers[S], side)
            self.motion["prototypes"].append({"trail": trails[S], "dot": dot})

    def figure(self) -> Figure:
        """Draw the plane, from the boundaries at the back to the prototypes at the front."""
        key = self._add_boundaries()
        self._add_data()
        if self.simulated and len(self.simulated.times):
            self._add_simulated(self.simulated)
        self._add_prototypes()
        margin = plane_key(self.canvas, ["+ centre", *key])
        if far := outside(self.paths[-1], self.bounds):
            text = f"{', '.join(map(prototype_name, far))} {'ends' if len(far) == 1 else 'end'} far out"
            self.canvas.corner_note(text, 0.995, 0.995)
        # Double precision: boundaries come from differences of the lengths.
        frames = np.column_stack([self._deciding.reshape(len(self.paths), -1), self.lengths, self.half_widths])
        starts = [{"at": at.tolist(), "colour": c} for at, c in zip(self.paths[0], self.colours, strict=True)]
        motion = self.motion | {"frames": packed(frames.ravel(), "f8"), "reach": self.reach}
        meta = {"starts": starts, "motion": None if self.paused else motion}
        x, y = self._axes()
        return self.canvas.figure(self.title, x, y, meta=meta, margin=margin, annotations=[])
