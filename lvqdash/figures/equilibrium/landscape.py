"""The free-energy landscape, as a map or as a surface.

For more than two prototypes, each axis is a contrast: a weighted sum of their positions u_k whose weights sum to 0.
"""

import math
from typing import Any

import numpy as np

from lvqdash.figures.keys import Margin, key_above
from lvqdash.figures.parts import SILENT, Canvas, Figure, PlotAxis, Trace, axis, blank, packed
from lvqdash.figures.text import format_number, prototype_name, subscript, tinted, worded
from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.landscape import Coordinates
from lvqdash.tasks.landscape import LandscapeResult

_EXCESS = "f − f<sub>min</sub>"
_RAMP = ("#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725")
"""Evenly spaced colours of the scale Viridis, from low to high."""
_OF_TWO = (
    ("how far they part", "how far the prototypes part", "specialisation", "u₁ − u₂"),
    ("which strays more", "which of them strays further", "imbalance", "ln(C₂₂ / C₁₁)"),
)
"""Each axis for two prototypes has few words, full words, a term and a formula."""


def _separation_words(contrast: Floats) -> str:
    """Return words for the prototypes that count most on either side of a contrast, with the smaller side first."""
    sides = sorted((np.flatnonzero(sign * contrast > 0.3 * (sign * contrast).max()) for sign in (1, -1)), key=len)
    one, other = (", ".join(map(prototype_name, side.tolist())) for side in sides)
    return f"{one} away from {other}"


def _contrast_formulas(contrasts: Floats) -> list[str]:
    if contrasts.shape[1] == 3:
        return ["(u₁ − u₂) / √2", "(u₁ + u₂ − 2u₃) / √6"]
    terms = ([f"{w:+.1f}u{subscript(k)}" for k, w in enumerate(row) if abs(w) > 0.05] for row in contrasts)
    return [" ".join(row).removeprefix("+").replace("-", "−") for row in terms]


def _axis_titles(coordinates: Coordinates, brief: bool) -> list[str]:
    """Return words for both axes, followed by their formulas unless they must be `brief`."""
    if coordinates.ensemble.K == 2:
        if brief:
            return [worded(few, term) for few, _, term, _ in _OF_TWO]
        return [worded(f"{full}<br>{term} {formula}", f"{term} {formula}") for _, full, term, formula in _OF_TWO]
    words = list(map(_separation_words, coordinates.contrasts))
    formulas = _contrast_formulas(coordinates.contrasts)
    return words if brief else ["<br>".join(pair) for pair in zip(words, formulas, strict=True)]


def _power_words(power: float) -> str:
    """Return the markup for 0 or a power of ten."""
    return f"10<sup>−{-round(math.log10(power))}</sup>" if 0 < power < 0.01 else format_number(power)


class _LandscapeFigure:
    """This draws f on a scale that is logarithmic above a floor, so that shallow wells show beside steep walls.

    Attributes:
        base: The f of the lowest minimum shown, which has the height 0.
        rise: How far the highest f lies above the base. It has the height `top`.
        floor: The excess over the base up to which the scale is linear.
        levels: The f of up to two higher minima, at which the scale is stretched too.
        sinks: It is true if f falls below the base somewhere.
    """

    def __init__(self, landscape: LandscapeResult, canvas: Canvas) -> None:
        self.landscape, self.canvas, self.theme = landscape, canvas, canvas.theme
        self.coordinates, self.capped, self.minima = landscape.coordinates, landscape.capped, landscape.states[0]
        f = landscape.f
        wells = [self.minima[index].f for index in self.coordinates.shown]
        known = f[np.isfinite(f)] if np.isfinite(f).any() else np.zeros(1)
        self.base = min(wells, default=float(known.min()))
        self.rise = max(float(known.max()) - self.base, 1e-9)
        self.floor = self.rise * (4e-4 if wells else 1.0)
        self.levels = [level for level in wells if level > self.base + 10 * self.floor][:2]
        self.top = self._height(self.base + self.rise)
        self.title = "Landscape" if self.theme.compact else "Free-energy landscape"
        self.z = packed(self._height(f))
        self.z.stands_for = f
        self.sinks = bool(np.any(f < self.base - 2 * self.floor))

    def _height(self, f: Any) -> Any:
        """Return the height at which a free energy, or an array of them, is drawn."""

        def above(level: float, floor: float) -> Any:
            return np.arcsinh((f - level) / floor) - np.arcsinh((self.base - level) / floor)

        # The scale is stretched at the level of each higher minimum too, or its well would not show.
        height = above(self.base, self.floor) + sum(0.6 * above(level, 5 * self.floor) for level in self.levels)
        return np.maximum(height, -0.15 * np.arcsinh(self.rise / self.floor))

    def _ticks(self) -> PlotAxis:
        if self.coordinates.shown:
            levels = [0.0, *10.0 ** np.arange(math.ceil(math.log10(self.floor)), math.log10(self.rise))]
            words = list(map(_power_words, levels))
        else:
            levels = [float(f"{share * self.rise:.1g}") for share in (0, 0.3, 0.6, 0.9)]
            words = list(map(format_number, levels))
        return {"tickvals": self._height(self.base + np.array(levels)).tolist(), "ticktext": words}

    def _colours(self) -> Trace:
        size = self.theme.type_size
        bar = {"thickness": 0.8 * size, "outlinewidth": 0, "xpad": 6, "ypad": 0, "tickfont": {"size": 0.85 * size}}
        if self.theme.compact:
            bar |= {"thickness": 0.5 * size, "xpad": 0}
        else:
            bar["title"] = {"text": f"height: free energy {_EXCESS}", "side": "right", "font": {"size": size}}
        return {"colorscale": "Viridis", "colorbar": bar | self._ticks()}

    def _add_key(self, dot: str, margin: Margin) -> Margin:
        """Add a key that says in words what the colours and the minima's sign `dot` mean, and return the margins."""
        ramp = "".join(tinted("■", colour) for colour in _RAMP)
        if self.theme.compact:
            lines = [f"valley, likely {ramp} unlikely", f"{dot} outcomes; 1 is the lowest"]
        else:
            lines = [f"valley: most likely {ramp} least likely", f"{dot} where training can end; 1 is lowest"]
        return key_above(self.canvas, lines, margin)

    def _marks(self) -> tuple[Floats, Floats, Trace]:
        """Return the x and y of the minima, and the keys by which a trace numbers them and a click chooses one."""
        numbers = [index for index, _ in self.coordinates.marks]
        x, y = np.array([at for _, at in self.coordinates.marks]).reshape(-1, 2).T
        return x, y, {
            "text": [str(index + 1) for index in numbers], "customdata": numbers,
            "meta": {"edit": "view.state"}, "hovertemplate": "valley %{text}, counted from the lowest<extra></extra>",
        }  # fmt: skip

    def _add_hatching(self) -> None:
        """Add short diagonal lines over the part of the map in which a cap on C sets the height."""
        across, up = self.landscape.across, self.landscape.up
        every = max(len(across) // 20, 1)
        rows, columns = np.nonzero(self.capped[::every, ::every])
        offsets = np.array([-0.5, 0.5, np.nan]) * every * (across[1] - across[0])
        x = np.add.outer(across[::every][columns], offsets).ravel()
        y = np.add.outer(up[::every][rows], offsets).ravel()
        if len(rows):
            self.canvas.line(x, y, "capped", self.theme.stroke("rgba(20,20,30,0.5)", 1), **SILENT)

    def _add_notes(self) -> None:
        theme, ensemble = self.theme, self.coordinates.ensemble
        look = {"font": theme.font("#fff", 0.9), "bgcolor": "rgba(20,20,30,0.65)"}
        if ensemble.K == 2 and (self.sinks or not self.coordinates.shown) and not ensemble.weights[-1]:
            self.canvas.note("w₁ runs away ↓", 0.5, 0, yanchor="bottom", **look)
            self.canvas.note("w₂ runs away ↑", 0.5, 1, yanchor="top", **look)
        elif np.any(self.capped):
            words = "a cap on straying sets the height" if theme.type_size == Theme().type_size else "capped"
            self.canvas.note(f"hatched: {words}", 0.5, 0, yanchor="bottom", **look)

    def map(self) -> Figure:
        theme, landscape = self.theme, self.landscape
        bottom = -0.15 * self.top if self.sinks else 0.0
        self.canvas.add({
            "type": "contour", "x": packed(landscape.across), "y": packed(landscape.up), "z": self.z, "name": "f",
            "contours": {"start": bottom + self.top / 16, "end": self.top, "size": self.top / 16, "showlines": False},
            "zmin": bottom, "zmax": self.top, "connectgaps": False, "hoverinfo": "skip",
        } | self._colours())  # fmt: skip
        self._add_hatching()
        x, y, marks = self._marks()
        numbers = {"mode": "markers+text", "textposition": "top right", "textfont": {"color": "#fff", "weight": 700}}
        self.canvas.dots(x, y, "minima", theme.marker("#fff", 8, rim=0), **numbers, **marks)
        titles = _axis_titles(self.coordinates, brief=theme.is_cramped)
        across, up = (
            axis(theme, title, [-r, r], showgrid=False) for title, r in zip(titles, self.coordinates.reach, strict=True)
        )
        self._add_notes()
        # The full titles have a second line.
        room = {} if theme.is_cramped else {"l": 5.9 * theme.type_size, "b": 4.9 * theme.type_size}
        margin = self._add_key("●" if theme.dark else "○", theme.margin | room)
        return self.canvas.figure(self.title, across, up, meta={"follows": True}, margin=margin)

    def _add_flags(self) -> list[dict[str, Any]]:
        """Add a line from each minimum up, since a well is too narrow to look into. Return the numbers on top."""
        theme = self.theme
        x, y, marks = self._marks()
        bottoms = [self._height(self.minima[index].f) for index, _ in self.coordinates.marks]
        tops, colour = np.full(len(x), 1.25 * self.top), theme.class_colour(1)
        self.canvas.add({
            "type": "scatter3d", "name": "way down", "x": packed(np.repeat(x, 3)), "y": packed(np.repeat(y, 3)),
            "z": packed(np.column_stack([bottoms, tops, np.nan * tops]).ravel()),
            "mode": "lines+markers", "line": theme.stroke(colour, 3), "hoverinfo": "skip",
            "marker": {"color": colour, "size": 3 * theme.scale},
        })  # fmt: skip
        self.canvas.add({
            "type": "scatter3d", "name": "minima", "x": packed(x), "y": packed(y), "z": packed(tops),
            "mode": "markers", "marker": {"color": colour, "size": 5 * theme.scale},
        } | marks)  # fmt: skip
        badge = {
            "font": {"color": theme.colours.ink, "size": theme.type_size, "weight": 700}, "showarrow": False,
            "bgcolor": theme.colours.paper, "bordercolor": colour, "yanchor": "bottom", "yshift": 3,
        }  # fmt: skip
        return [
            badge | {"text": t, "x": a, "y": b, "z": c} for t, a, b, c in zip(marks["text"], x, y, tops, strict=True)
        ]

    def _scene(self) -> dict[str, Any]:
        """Return the three axes and the camera."""
        size, colours = self.theme.type_size, self.theme.colours
        style = {
            "gridcolor": colours.paper, "zeroline": False, "showbackground": False, "showspikes": False, "nticks": 5,
            "tickfont": {"size": 0.8 * size},
        }  # fmt: skip
        titles = [*_axis_titles(self.coordinates, brief=True), f"height {_EXCESS}"]
        x, y, z = (style | {"title": {"text": title, "font": {"size": 0.9 * size}}} for title in titles)
        z |= self._ticks() | {"showbackground": True, "backgroundcolor": colours.grid}
        # The camera is far off, so that the nearest titles do not loom.
        # `assets/scripts/fitting/scene.js` is measured for this view.
        camera = {"eye": {"x": 1.2, "y": -3.6, "z": 3.0}, "center": {"x": 0, "y": 0, "z": -0.35}}
        shape = {"x": 2, "y": 2, "z": 1.3}
        return {"xaxis": x, "yaxis": y, "zaxis": z, "aspectratio": shape, "camera": camera, "dragmode": "turntable"}

    def surface(self) -> Figure:
        theme, landscape = self.theme, self.landscape
        grid = {"type": "surface", "x": packed(landscape.across), "y": packed(landscape.up), "hoverinfo": "skip"}
        ground = {"z": self.z, "name": "f", "cmax": self.top, "opacity": 0.8, "showscale": False}
        self.canvas.add(grid | self._colours() | ground)
        if np.any(self.capped):
            veil = packed(np.where(self.capped, self.z.exact + 0.01 * self.top, np.nan))
            veil.stands_for = np.where(self.capped, landscape.f, np.nan)
            grey = [[0, "#9aa0aa"], [1, "#9aa0aa"]]
            self.canvas.add(grid | {"z": veil, "name": "capped", "colorscale": grey, "showscale": False})
            words = "grey: capped" if theme.compact else "grey: a cap on straying sets the height"
            self.canvas.note(words, 0.5, 1, yanchor="top")
        scene = self._scene() | {"annotations": self._add_flags()}
        margin = self._add_key(tinted("●", theme.class_colour(1)), dict.fromkeys("lrtb", 0))
        return self.canvas.figure(self.title, {}, {}, scene=scene, margin=margin, uirevision="camera")


def landscape_figure(result: LandscapeResult, canvas: Canvas) -> Figure:
    """Draw the landscape in the way that the option `relief` asks for."""
    if not result.searched:
        return blank(canvas.theme, "Free-energy landscape", "Finding the valleys…")
    drawn = _LandscapeFigure(result, canvas)
    return drawn.map() if canvas.options.relief == "map" else drawn.surface()
