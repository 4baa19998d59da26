"""Fitting a figure's words to a narrow width on paper. Plotly wraps nothing, and cuts what does not fit."""

import html
import math
import re
from collections.abc import Sequence
from typing import Any

from lvqdash.figures.parts import Figure, PlotAxis, Trace

_LINE = 1.3
"""The height of a line, in units of the type size."""
_WIDTHS = {
    "ijl'|": 0.23, " .,:;/ftI": 0.28, "r()-": 0.34, "₀₁₂₃₄₅₆₇₈₉": 0.42, "cksvxyz": 0.5, "mMW→∞━◌■▬┈┅◯○●◆▲▼✚★✖─": 0.9,
}  # fmt: skip
"""The widths of Helvetica's letters, in the same unit."""
_CELL_PADDING, _LEGEND_SIGN = 8, 44
"""These widths are in pixels, whatever the type size."""
_FULL_HEADS = {width: f"ε(∞) {width}" for width in ("narrow", "middle", "wide")}
"""These heads replace the short ones, since on paper a table may lack the title that explains its numbers."""


def text_width(text: str, size: float) -> float:
    """Return the width of the longest line of some markup, in the unit of the type `size`."""

    def letter_width(letter: str) -> float:
        usual = 0.72 if letter.isupper() or letter == "w" else 0.57
        return next((width for letters, width in _WIDTHS.items() if letter in letters), usual)

    def line_width(line: str) -> float:
        letters = html.unescape(re.sub("<.*?>", "", line))
        lowered = "".join(re.findall("<sub>(.*?)</sub>", line))
        return sum(map(letter_width, letters)) - 0.3 * sum(map(letter_width, lowered))

    return size * max(map(line_width, text.split("<br>")))


def filled_lines(parts: Sequence[str], gap: str, room: float, size: float) -> list[str]:
    """Return the parts in lines, each with as many as fit the `room` when they stand a `gap` apart."""
    lines: list[str] = []
    for part in parts:
        if lines and text_width(lines[-1] + gap + part, size) <= room:
            lines[-1] += gap + part
        else:
            lines.append(part)
    return lines


def wrapped(text: str, room: float, size: float) -> str:
    """Return markup in lines that fit the `room`. It is broken at spaces, but not in a tag or beside an equals sign."""
    lines: list[str] = []
    for paragraph in text.split("<br>"):
        lines += filled_lines(re.split(r"(?<!=) (?!=)(?![^<]*>)", paragraph), " ", room, size)
    return "<br>".join(lines)


def _line_count(text: str) -> int:
    return text.count("<br>") + 1


def _fit_table(table: Trace, room: float, size: float) -> float:
    """Fit a table's columns into the room, with smaller type if need be, and return its height."""
    header, cells = table["header"], table["cells"]
    heads = [_FULL_HEADS.get(head, head) for head in header["values"]]
    columns = [[wrapped(head, 0, 1), *column] for head, column in zip(heads, cells["values"], strict=True)]
    least = [text_width("<br>".join(column), 1) for column in columns]
    room -= (_CELL_PADDING + 2) * len(columns)
    size = min(size, room / sum(least))
    widths = [size * width + (room - size * sum(least)) / len(columns) for width in least]
    table["columnwidth"] = [width + _CELL_PADDING + 2 for width in widths]
    header["values"] = [wrapped(head, width, size) for head, width in zip(heads, widths, strict=True)]
    for part, texts in ((header, header["values"]), (cells, [text for column in cells["values"] for text in column])):
        # The further line's share is for a subscript.
        part["height"] = _LINE * size * (max(map(_line_count, texts)) + 0.3) + 2 * _CELL_PADDING
        part["font"] = part["font"] | {"size": size}
    return float(header["height"] + cells["height"] * len(cells["values"][0]))


def _in_legend(figure: Figure) -> list[Trace]:
    keyed = [trace for trace in figure["data"] if trace.get("showlegend", trace["type"] == "scatter")]
    return [trace for trace in keyed if trace.get("visible", True) and figure["layout"]["showlegend"]]


def legend_height(figure: Figure, room: float, size: float) -> float:
    """Return the height that the legend takes in a `room` of this width.

    Plotly sets entries that do not fit in one row in columns as wide as the widest.
    """
    keyed = _in_legend(figure)
    if not keyed:
        return 0.0
    widths = [text_width(trace["name"], size) + _LEGEND_SIGN for trace in keyed]
    across = len(keyed) if sum(widths) < room else max(math.floor(room / max(widths)), 1)
    rows = (keyed[start : start + across] for start in range(0, len(keyed), across))
    return 10 + sum(max(_LINE * size * max(_line_count(trace["name"]) for trace in row), 16) + 3 for row in rows)


def _fit_legend(figure: Figure, room: float, size: float) -> float:
    """Wrap the entries of the legend, and return its height."""
    for trace in _in_legend(figure):
        trace["name"] = wrapped(trace["name"], room - _LEGEND_SIGN, size)
    return legend_height(figure, room, size)


def _turned_ticks(axis: PlotAxis, room: float, size: float) -> float:
    """Return the height that the words on an axis add, if Plotly must turn them to fit them in."""
    widths = [text_width(text, size) for text in axis.get("ticktext", []) if axis["type"] != "log"]
    return max(widths) if widths and max(widths) * len(widths) > room else 0.0


def _is_key_above(note: dict[str, Any]) -> bool:
    return note.get("name") == "key" and note["yref"] == "paper" and note["y"] >= 1


def _fit_key_above(figure: Figure, room: float, size: float) -> float:
    """Wrap a key that stands above the plot, and return the height that its further lines add."""
    added = 0
    for note in filter(_is_key_above, figure["layout"].get("annotations", [])):
        text = wrapped(note["text"], room - note["xshift"], size)
        added += _line_count(text) - _line_count(note["text"])
        note["text"] = text
    return _LINE * size * added


def _fit_words(figure: Figure, width: float, height: float, size: float) -> None:
    """Wrap the titles and notes of a plot whose area has this size. A title may be a little longer than its side."""
    layout = figure["layout"]
    for name, ticks in (("xaxis", 6), ("yaxis", 8)):
        layout[name] = {"nticks": ticks} | layout[name] | {"automargin": True}
    bars = [(trace["colorbar"], height) for trace in figure["data"] if "colorbar" in trace]
    for scale, length in [(layout["xaxis"], width + size), (layout["yaxis"], height), *bars]:
        if "title" in scale:
            text = wrapped(scale["title"]["text"], length + size, size)
            scale["title"] |= {"text": text, "font": layout["font"]}
    room, notes = width - size, []
    for note in layout.get("annotations", []):
        if "name" not in note:
            notes.append(note | {"text": wrapped(note["text"], room, size)})
        # A key that is wider than the plot is left out, since it would cover the data if it were wrapped.
        elif note["name"] != "key" or _is_key_above(note) or text_width(note["text"], size) < room:
            notes.append(note)
    layout["annotations"] = notes


def fit_to_width(figure: Figure, width: float, title: str) -> None:
    """Change a figure to fit a width in pixels. The plot keeps its shape, and the figure grows by what is above it."""
    layout, size = figure["layout"], figure["layout"]["font"]["size"]
    margin, body = layout["margin"], 0.75 * width
    room = width - margin["l"] - margin["r"]
    if title:
        title = wrapped(title, 0.97 * width, size)
        # Plotly anchors a title by its first line.
        layout["title"] = {"text": title, "x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 0.4 * size}}
        layout["title"]["font"] = layout["font"]
    above = _LINE * size * (_line_count(title) + 0.5) if title else 0.0
    above += _fit_key_above(figure, width - margin["l"] - size, size)
    if tables := [trace for trace in figure["data"] if trace["type"] == "table"]:
        margin = dict.fromkeys("lrtb", 2)
        body = _fit_table(tables[0], width - 4, size) + 6
    elif "scene" in layout:
        body = 0.9 * width
    else:
        height = body - margin["t"] - margin["b"]
        # The legend has the whole width, and stands clear of the top tick.
        layout["legend"] |= {"x": (2 - margin["l"]) / room, "y": 1 + 0.4 * size / height, "bgcolor": "rgba(0,0,0,0)"}
        above += _fit_legend(figure, width - margin["r"], size)
        body += _turned_ticks(layout["xaxis"], room, size)
        _fit_words(figure, room, height, size)
    layout |= {"margin": margin | {"t": margin["t"] + above}, "width": round(width), "height": round(body + above)}
