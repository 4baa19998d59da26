"""A figure as a small SVG picture, which has its curves, points and colours, but no axes and no words.

A browser shows such a picture without Plotly, so a page can have many of them and still be quick.
"""

import base64
import struct
import zlib
from html import escape
from typing import Any, NamedTuple

import numpy as np
from plotly.colors import sample_colorscale
from scipy.ndimage import map_coordinates

from lvqdash.figures.parts import Figure, Trace
from lvqdash.figures.theme import Style
from lvqdash.kernels import Floats

SIZE = np.array([320, 200])
"""The width and the height, in the pixels in which a figure gives the sizes of its lines and markers."""
_MARGIN = 20
_FAR = 100_000
_BOLDER = 1.3
_BANDS = 16
_DASHES = {"solid": "none", "dot": "0.1 5"}
_OUTLINES = {
    "square": "M-.44-.44h.88v.88h-.88z",
    "diamond": "M0-.6L.6 0L0 .6L-.6 0z",
    "x": "M0-.22l.28-.28l.22.22l-.28.28l.28.28l-.22.22l-.28-.28l-.28.28l-.22-.22l.28-.28l-.28-.28l.22-.22z",
    "cross-thin": "M-.5 0h1M0-.5v1",
    "circle": "M-.5 0a.5.5 0 1 0 1 0a.5.5 0 1 0-1 0z",
}
"""The markers of the size 1, by Plotly's names. Any other marker is drawn as a circle."""


class _Window(NamedTuple):
    """The part of a figure's plane that the picture shows.

    Attributes:
        middle: The point that lies in the middle of the picture.
        scale: The pixels for a unit along each axis.
    """

    middle: Floats
    scale: Floats

    def pixels(self, points: Floats) -> Floats:
        """Return where points [point, axis] lie in the picture, whose y runs downwards."""
        return np.clip(SIZE / 2 + (points - self.middle) * self.scale * [1, -1], -_FAR, _FAR)


def _tag(name: str, inside: str = "", **attributes: Any) -> str:
    written = "".join(f' {key.replace("_", "-")}="{escape(str(value))}"' for key, value in attributes.items())
    return f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>"


def _along(values: Floats, axis: dict[str, Any]) -> Floats:
    """Return values in the units of an axis's range, which are powers of ten if it is logarithmic."""
    return np.log10(np.where(values > 0, values, np.nan)) if axis.get("type") == "log" else values


def _points(trace: Trace, layout: dict[str, Any]) -> Floats:
    return np.column_stack([_along(trace[name].exact, layout[f"{name}axis"]) for name in "xy"])


def _window(traces: list[Trace], layout: dict[str, Any]) -> _Window | None:
    """Return the window around all that lies within the figure's axes, or None if nothing does.

    A map fills the whole picture. In a plane both axes keep the same scale, and the lines across it do not count.
    """
    ends = np.array([layout["xaxis"]["range"], layout["yaxis"]["range"]], dtype=float)
    if any("z" in trace for trace in traces):
        return _Window(ends.mean(axis=1), SIZE / (ends[:, 1] - ends[:, 0]))
    is_plane = "scaleanchor" in layout["yaxis"]
    counted = [_points(trace, layout) for trace in traces if "markers" in trace["mode"] or not is_plane]
    points = np.concatenate([np.empty((0, 2)), *counted])
    points = points[np.all((points >= ends.min(axis=1)) & (points <= ends.max(axis=1)), axis=1)]
    if len(points) < 2:
        return None
    low, high = points.min(axis=0), points.max(axis=0)
    # A cloud's outermost points are few, so it needs less of a margin.
    room = SIZE - _MARGIN if is_plane else SIZE - 2 * _MARGIN
    scale = room / np.maximum(high - low, 0.05 * np.ptp(ends, axis=1))
    return _Window((low + high) / 2, np.full(2, scale.min()) if is_plane else scale)


def _path(pixels: Floats) -> str:
    """Return the path through some points, which breaks at each NaN. Points that add nothing are left out."""
    steps, last = [], None
    for x, y in pixels.tolist():
        if np.isnan(x + y):
            last = None
        elif last is None or abs(x - last[0]) + abs(y - last[1]) > 1:
            steps.append(f"{'M' if last is None else 'L'}{x:.1f} {y:.1f}")
            last = x, y
    return "".join(steps)


def _curve(trace: Trace, pixels: Floats, zero: float) -> str:
    """Return a curve with its filling. `zero` is the height in the picture at which y is 0."""
    line, drawn = trace["line"], ""
    known = pixels[~np.isnan(pixels).any(axis=1)]
    if trace.get("fill") == "toself":
        drawn += _tag("path", d=_path(pixels), fill=trace["fillcolor"])
    if trace.get("fill") == "tozeroy" and len(known):
        outline = np.vstack([[known[0, 0], zero], known, [known[-1, 0], zero]])
        drawn += _tag("path", d=_path(outline), fill=trace["fillcolor"])
    if line.get("width") and "color" in line:
        width, dashes = round(_BOLDER * line["width"], 1), _DASHES.get(line.get("dash", "solid"), "7 7")
        look = {"stroke": line["color"], "stroke_width": width, "stroke_dasharray": dashes}
        drawn += _tag("path", d=_path(pixels), fill="none", **look)
    return drawn


def _markers(marker: Style, pixels: Floats, name: str) -> str:
    """Return a marker at each point in the picture, unless the markers differ. `name` is an id for their shape."""
    colour, size, symbol = marker.get("color"), marker.get("size"), marker.get("symbol", "circle")
    if not (isinstance(colour, str) and isinstance(symbol, str) and isinstance(size, (int, float)) and size):
        return ""
    rim = marker.get("line", {})
    shape = _tag(
        "path",
        d=_OUTLINES.get(symbol.removesuffix("-open"), _OUTLINES["circle"]),
        transform=f"scale({size:g})",
        fill="none" if symbol.endswith("-open") else colour,
        stroke=rim.get("color", colour),
        stroke_width=round(rim.get("width", 0) / size, 2),
    )
    shown = pixels[np.all((pixels > -size) & (pixels < SIZE + size), axis=1)]
    # The corners of an unseen line take a quarter of the text that an element for each point would.
    corners = " ".join(f"{round(x)},{round(y)}" for x, y in shown)
    at_each = {f"marker_{where}": f"url(#{name})" for where in ("start", "mid", "end")}
    declared = _tag("marker", shape, id=name, markerUnits="userSpaceOnUse", overflow="visible")
    return declared + _tag("polyline", points=corners, fill="none", **at_each)


def _png(bands: Floats, colours: Floats) -> bytes:
    """Return an image whose pixels [row, column] are numbers of `colours`. A further number is transparent."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    height, width = bands.shape
    rows = np.column_stack([np.zeros(height), bands]).astype(np.uint8)
    return b"".join([
        b"\x89PNG\r\n\x1a\n",
        chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0)),
        chunk(b"PLTE", np.round(255 * colours).astype(np.uint8).tobytes() + bytes(3)),
        chunk(b"tRNS", np.array([*np.full(len(colours), 255), 0], np.uint8).tobytes()),
        chunk(b"IDAT", zlib.compress(rows.tobytes())),
        chunk(b"IEND", b""),
    ])  # fmt: skip


def _map(trace: Trace, layout: dict[str, Any]) -> str:
    """Return a contour plot or a heat map in bands of colour, at twice the picture's resolution."""
    z, scale = trace["z"].exact, trace.get("colorscale")
    if not isinstance(scale, str) or not np.isfinite(z).any():
        return ""
    places: list[Floats] = []
    for name, count in zip("xy", 2 * SIZE, strict=True):
        axis = layout[f"{name}axis"]
        given = _along(trace[name].exact, axis)
        first, last = axis["range"]
        places.append(np.interp(np.linspace(float(first), float(last), int(count)), given, np.arange(len(given))))
    heights = map_coordinates(z, np.meshgrid(places[1][::-1], places[0], indexing="ij"), order=1, mode="nearest")
    low, high = trace.get("zmin", np.nanmin(z)), trace.get("zmax", np.nanmax(z))
    bands = np.clip(np.floor(_BANDS * (heights - low) / max(high - low, 1e-300)), 0, _BANDS - 1)
    colours = np.array(sample_colorscale(scale, _BANDS, colortype="tuple"))
    image = _png(np.nan_to_num(bands, nan=_BANDS), colours[::-1] if trace.get("reversescale") else colours)
    return _tag("image", href=f"data:image/png;base64,{base64.b64encode(image).decode()}", width="100%", height="100%")


def _outlines(trace: Trace) -> list[Floats]:
    """Return the points [point, axis] of each stretch of a line that breaks at NaNs."""
    points = np.column_stack([trace["x"].exact, trace["y"].exact])
    parts = np.split(points, np.flatnonzero(np.isnan(points[:, 0])))
    return [part[~np.isnan(part[:, 0])] for part in parts if np.isfinite(part).any()]


def _images(sheet: Trace, borders: list[Trace]) -> str:
    """Return the images of a heat map of ink, laid out as they are there, each in the colour of its border.

    One trace of the `borders` may surround several images.
    """
    x, y, ink = sheet["x"].exact, sheet["y"].exact, np.nan_to_num(sheet["z"].exact / sheet["zmax"]).clip(0, 1)
    bands = np.round(_BANDS * ink)
    drawn = []
    for border in borders:
        inside = np.zeros(ink.shape, dtype=bool)
        for outline in _outlines(border):
            (left, bottom), (right, top) = outline.min(axis=0), outline.max(axis=0)
            inside |= np.outer((y > bottom) & (y < top), (x > left) & (x < right))
        for band in np.unique(bands[inside & (bands > 0)]):
            squares = "".join(f"M{column} {row}h1v1h-1z" for row, column in np.argwhere(inside & (bands == band)))
            drawn.append(_tag("path", d=squares, fill=border["line"]["color"], opacity=f"{band / _BANDS:.2f}"))
    size = np.array([len(x), len(y)])
    scale = np.min((SIZE - 2 * _MARGIN) / size)
    left, top = (SIZE - scale * size) / 2
    place = f"translate({left:.1f} {top:.1f}) scale({scale:.2f})"
    return _tag("g", "".join(drawn), transform=place, shape_rendering="crispEdges") if drawn else ""


def _drawing(figure: Figure) -> str:
    layout = figure["layout"]
    traces = [trace for trace in figure["data"] if trace.get("visible", True) is True]
    if not traces or any(trace["type"] not in ("scatter", "contour", "heatmap") for trace in traces):
        return ""
    if traces[0]["type"] == "heatmap" and "scaleanchor" in layout["yaxis"]:
        return _images(traces[0], [trace for trace in traces[1:] if "lines" in trace.get("mode", "")])
    if (window := _window(traces, layout)) is None:
        return ""
    zero = float(window.pixels(np.zeros(2))[1])
    drawn = []
    for index, trace in enumerate(traces):
        if "z" in trace:
            drawn.append(_map(trace, layout))
            continue
        pixels = window.pixels(_points(trace, layout))
        curve = _curve(trace, pixels, zero) if "lines" in trace["mode"] else ""
        markers = _markers(trace.get("marker", {}), pixels, f"m{index}") if "markers" in trace["mode"] else ""
        opacity = trace.get("opacity", 1)
        drawn.append(curve + markers if opacity == 1 else _tag("g", curve + markers, opacity=opacity))
    return "".join(drawn)


def svg_of(figure: Figure) -> str:
    """Return the SVG of a figure, or an empty text for a table or an empty plot."""
    drawing = _drawing(figure)
    look = {"viewBox": f"0 0 {SIZE[0]} {SIZE[1]}", "stroke_linejoin": "round", "stroke_linecap": "round"}
    return _tag("svg", drawing, xmlns="http://www.w3.org/2000/svg", **look) if drawing else ""
