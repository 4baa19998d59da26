"""The free-energy landscape, as a map or as a surface."""

import math
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Inputs
from lvqdash.figures.parts import Figure, Trace, axis, blank, dots, figure, line, note, packed
from lvqdash.figures.text import format_number, subscript
from lvqdash.figures.theme import Theme
from lvqdash.kernels import Floats
from lvqdash.solvers.equilibrium.landscape import Coordinates
from lvqdash.tasks.landscape import LandscapeResult

_GLASS = {"showscale": False, "opacity": 0.8}


def _separation_words(contrast: Floats) -> str:
    """The prototypes that count most on either side of a contrast, the fewer first."""
    sides = sorted((np.flatnonzero(sign * contrast > 0.3 * (sign * contrast).max()) for sign in (1, -1)), key=len)
    one, other = (", ".join(f"w{subscript(k)}" for k in side.tolist()) for side in sides)
    return f"{one} away from {other}"


def _contrast_formulas(contrasts: Floats) -> list[str]:
    if contrasts.shape[1] == 3:
        return ["(u₁ − u₂) / √2", "(u₁ + u₂ − 2u₃) / √6"]
    terms = ([f"{w:+.1f}u{subscript(k)}" for k, w in enumerate(row) if abs(w) > 0.05] for row in contrasts)
    return [" ".join(row).removeprefix("+").replace("-", "−") for row in terms]


def _axis_titles(coordinates: Coordinates, brief: bool) -> list[str]:
    """Words, and unless they must be brief the formula."""
    if coordinates.ensemble.K == 2:
        words, formulas, between = ["specialisation", "imbalance"], ["u₁ − u₂", "ln(C₂₂ / C₁₁)"], " "
    else:
        words = list(map(_separation_words, coordinates.contrasts))
        formulas, between = _contrast_formulas(coordinates.contrasts), "<br>"
    return words if brief else [between.join(pair) for pair in zip(words, formulas, strict=True)]


class LandscapeFigure:
    """Heights on a scale that is logarithmic above a floor, so that shallow wells show beside steep walls."""

    def __init__(self, landscape: LandscapeResult, theme: Theme) -> None:
        self.landscape, self.coordinates, self.theme = landscape, landscape.coordinates, theme
        f, self.capped, minima = landscape.f, landscape.capped, landscape.states[0]
        self.minima = minima
        known = f[np.isfinite(f)] if np.isfinite(f).any() else np.zeros(1)
        self.base = min((minima[index].f for index in self.coordinates.shown), default=float(known.min()))
        self.rise = max(float(known.max()) - self.base, 1e-9)
        self.floor = self.rise * (4e-4 if self.coordinates.shown else 1.0)
        self.levels = [minima[i].f for i in self.coordinates.shown if minima[i].f > self.base + 10 * self.floor][:2]
        self.top = self._height(self.base + self.rise)
        self.title = "Landscape" if theme.compact else "Free-energy landscape"
        self.z = packed(self._height(f))
        self.z.stands_for = f
        self.sinks = bool(np.any(f < self.base - 2 * self.floor))

    def _height(self, f: Any) -> Any:
        def above(level: float, floor: float) -> Any:
            return np.arcsinh((f - level) / floor) - np.arcsinh((self.base - level) / floor)

        # The scale is stretched at the level of each higher minimum too, or its well would not show.
        height = above(self.base, self.floor) + sum(0.6 * above(level, 5 * self.floor) for level in self.levels)
        return np.maximum(height, -0.15 * np.arcsinh(self.rise / self.floor))

    def _ticks(self) -> dict[str, Any]:
        if self.coordinates.shown:
            levels = [0.0, *10.0 ** np.arange(math.ceil(math.log10(self.floor)), math.log10(self.rise))]
        else:
            levels = [float(f"{share * self.rise:.1g}") for share in (0, 0.3, 0.6, 0.9)]
        words = [
            f"10<sup>{round(math.log10(x))}</sup>".replace("-", "−")
            if 0 < x < 0.01 and self.coordinates.shown
            else format_number(x)
            for x in levels
        ]
        return {"tickvals": self._height(self.base + np.array(levels)).tolist(), "ticktext": words}

    def _colours(self) -> dict[str, Any]:
        size = self.theme.type_size
        bar = {"thickness": 0.8 * size, "outlinewidth": 0, "xpad": 6, "ypad": 0, "tickfont": {"size": 0.85 * size}}
        title = {"text": "f − f<sub>min</sub>", "side": "right", "font": {"size": size}}
        return {
            "colorscale": "Viridis",
            "showscale": not self.theme.compact,
            "colorbar": bar | self._ticks() | {"title": title},
        }

    def _marks(self) -> tuple[Floats, Floats, dict[str, Any]]:
        numbers = [index for index, _ in self.coordinates.marks]
        x, y = np.array([at for _, at in self.coordinates.marks]).reshape(-1, 2).T
        return x, y, {
            "text": [str(index + 1) for index in numbers], "customdata": numbers,
            "meta": {"edit": "view.state"}, "hovertemplate": "minimum %{text}<extra></extra>",
        }  # fmt: skip

    def _hatching(self) -> list[Trace]:
        every = max(len(self.landscape.across) // 20, 1)
        rows, columns = np.nonzero(self.capped[::every, ::every])
        stroke = np.array([-0.5, 0.5, np.nan]) * every * (self.landscape.across[1] - self.landscape.across[0])
        x, y = (
            np.add.outer(along[::every][at], stroke).ravel()
            for along, at in ((self.landscape.across, columns), (self.landscape.up, rows))
        )
        return (
            [line(x, y, "capped", self.theme.stroke("rgba(20,20,30,0.5)", 1), hoverinfo="skip", hovertemplate=None)]
            if len(rows)
            else []
        )

    def _notes(self) -> list[dict[str, Any]]:
        look = {"font": {"color": "#fff", "size": 0.9 * self.theme.type_size}, "bgcolor": "rgba(20,20,30,0.65)"}
        if (
            self.coordinates.ensemble.K == 2
            and (self.sinks or not self.coordinates.shown)
            and not self.coordinates.ensemble.weights[-1]
        ):
            return [
                note(self.theme, f"w{subscript(k)} runs away {'↓↑'[k]}", 0.5, k, yanchor=("bottom", "top")[k], **look)
                for k in (0, 1)
            ]
        if np.any(self.capped):
            text = (
                "hatched: C capped"
                if self.theme.type_size != Theme().type_size
                else "hatched: a cap on C sets the height"
            )
            return [note(self.theme, text, 0.5, 0, yanchor="bottom", **look)]
        return []

    def map(self) -> Figure:
        theme, landscape, bottom = self.theme, self.landscape, -0.15 * self.top * self.sinks
        ground = {
            "type": "contour", "x": packed(landscape.across), "y": packed(landscape.up), "z": self.z, "name": "f",
            "contours": {"start": bottom + self.top / 16, "end": self.top, "size": self.top / 16, "showlines": False},
            "zmin": bottom, "zmax": self.top, "connectgaps": False, "hoverinfo": "skip",
        } | self._colours()  # fmt: skip
        x, y, marks = self._marks()
        numbers = {"mode": "markers+text", "textposition": "top right", "textfont": {"color": "#fff", "weight": 700}}
        wells = dots(x, y, "minima", theme.marker("#fff", 8, rim=0), **numbers, **marks)
        titles = _axis_titles(self.coordinates, brief=theme.compact and self.coordinates.ensemble.K > 2)
        across, up = (
            axis(theme, title, [-r, r], showgrid=False, automargin="<br>" in title)
            for title, r in zip(titles, self.coordinates.reach, strict=True)
        )
        traces, notes = [ground, *self._hatching(), wells], self._notes()
        return figure(theme, self.title, traces, across, up, meta={"follows": True}, annotations=notes)

    def _flags(self) -> tuple[list[Trace], list[dict[str, Any]]]:
        """A well is too narrow to look into, so a line rises from each minimum to its number above the surface."""
        theme, (x, y, marks) = self.theme, self._marks()
        bottoms = [self._height(self.minima[index].f) for index, _ in self.coordinates.marks]
        tops, colour = np.full(len(x), 1.25 * self.top), theme.class_colour(1)
        stems = {
            "x": packed(np.repeat(x, 3)), "y": packed(np.repeat(y, 3)),
            "z": packed(np.column_stack([bottoms, tops, np.nan * tops]).ravel()),
            "mode": "lines+markers", "line": theme.stroke(colour, 3), "hoverinfo": "skip",
            "marker": {"color": colour, "size": 3 * theme.scale},
        }  # fmt: skip
        heads = {"x": packed(x), "y": packed(y), "z": packed(tops), "mode": "markers"}
        heads |= {"marker": {"color": colour, "size": 5 * theme.scale}} | marks
        badge = {
            "font": {"color": theme.colours.ink, "size": theme.type_size, "weight": 700}, "showarrow": False,
            "bgcolor": theme.colours.paper, "bordercolor": colour, "yanchor": "bottom", "yshift": 3,
        }  # fmt: skip
        numbers = [
            badge | {"text": t, "x": a, "y": b, "z": c} for t, a, b, c in zip(marks["text"], x, y, tops, strict=True)
        ]
        named = ({"name": "way down"} | stems, {"name": "minima"} | heads)
        return [{"type": "scatter3d"} | trace for trace in named], numbers

    def surface(self) -> Figure:
        theme, landscape, colours = self.theme, self.landscape, self.theme.colours
        grid = {"type": "surface", "x": packed(landscape.across), "y": packed(landscape.up), "hoverinfo": "skip"}
        traces = [grid | {"z": self.z, "name": "f", "cmax": self.top} | self._colours() | _GLASS]
        if np.any(self.capped):
            veil = packed(np.where(self.capped, self.z.exact + 0.01 * self.top, np.nan))
            veil.stands_for = np.where(self.capped, landscape.f, np.nan)
            traces.append(
                grid | {"z": veil, "name": "capped", "colorscale": [[0, "#9aa0aa"], [1, "#9aa0aa"]], "showscale": False}
            )
        style = {
            "gridcolor": colours.paper,
            "zeroline": False,
            "showbackground": False,
            "showspikes": False,
            "nticks": 5,
            "tickfont": {"size": 0.8 * theme.type_size},
        }
        titles = [*_axis_titles(self.coordinates, brief=True), "f − f<sub>min</sub>"]
        scene: dict[str, Any] = {
            f"{name}axis": style | {"title": {"text": t, "font": {"size": 0.9 * theme.type_size}}}
            for name, t in zip("xyz", titles, strict=True)
        }
        scene["zaxis"] |= self._ticks() | {"showbackground": True, "backgroundcolor": colours.grid}
        scene |= {
            "aspectratio": {"x": 2, "y": 2, "z": 1.3},
            # From far off, so that the nearest titles do not loom. `assets/scene.js` is measured for this view.
            "camera": {"eye": {"x": 1.2, "y": -3.6, "z": 3.0}, "center": {"x": 0, "y": 0, "z": -0.35}},
            "dragmode": "turntable",
        }
        veiled = "grey: C capped" if theme.compact else "grey: a cap on C sets the height"
        notes = [note(theme, veiled, 0.5, 1, yanchor="top")] * (len(traces) > 1)
        flags, scene["annotations"] = self._flags()
        traces += flags
        flat = {"l": 0, "r": 0, "t": 0, "b": 0}
        return figure(
            theme, self.title, traces, {}, {}, scene=scene, margin=flat, uirevision="camera", annotations=notes
        )


def landscape_figure(result: LandscapeResult, inputs: Inputs) -> Figure:
    if not result.searched:
        return blank(inputs.theme, "Free-energy landscape", "Finding the minima…")
    drawn = LandscapeFigure(result, inputs.theme)
    return drawn.map() if inputs.options.relief == "map" else drawn.surface()
