"""The parts that the figures of training on actual points share: the axis of time, and the names of classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.online.common import played_figure, time_axis
from lvqdash.figures.parts import Canvas, Figure, PlotAxis, axis
from lvqdash.figures.text import Worded, markup, shortened, without_shared_word, worded
from lvqdash.figures.theme import Theme
from lvqdash.scenario.data import Data
from lvqdash.solvers.online.details import rounded_up
from lvqdash.tasks.data import DataResult


def rows_words(scenario: Data, rows: str, lead: str = "") -> Worded:
    """Return the words for the "train" or the "test" rows after a `lead`. On screen, generated rows are points."""
    kind = lead + ("training" if rows == "train" else "held-out")
    return worded(f"{kind} {scenario.dataset.row_word}s", f"{kind} rows")


def fitted_to(theme: Theme, words: str) -> str:
    """Return the name of a curve for a key, which is shortened where words have little room."""
    return words.replace("approximate", "approx.") if theme.is_cramped else words


def judged_rows(result: DataResult) -> str:
    """Return the rows by which a run is judged, which are "test" unless none are held out."""
    return "test" if len(result.test_rows) else "train"


def time_scale(result: DataResult, shown: DataResult) -> float:
    """Return the factor that takes a result's α to the time axis of the run shown, which counts epochs or α."""
    fit = result.setup.fit
    return 1.0 if shown.scenario.epochs is None else fit.N / len(fit.train.xi)


def timed_figure(result: DataResult, canvas: Canvas, title: str, y: PlotAxis, **more: Any) -> Figure:
    """Return what has been added as a figure against time, in which the player shows its cursor."""
    theme, log, timed = canvas.theme, canvas.options.log_time, result.setup.timed
    end, scale = timed.end or 1.0, time_scale(result, result)
    # Nothing happens before the first example.
    first = min(max(0.1, 1 / result.setup.fit.N), end / 10)
    if result.scenario.epochs is None:
        return played_figure(canvas, title, time_axis(theme, timed, first, end, log), y, **more)
    x = axis(theme, "epochs", [scale * first if log else 0, scale * end], log)
    drawn = played_figure(canvas, title, x, y, **more)
    drawn["layout"]["meta"]["cursor_scale"] = scale
    return drawn


def share_range(highest: float) -> list[float]:
    """Return a range for shares up to the `highest`. Its steps are coarse, so that it seldom moves in a drag."""
    top = next((top for top in (0.1, 0.2, 0.4, 0.6, 0.8) if highest <= top), 1.02)
    return [-0.02 * top, top]


def size_range(highest: float) -> list[float]:
    """Return a range from 0 for sizes up to the `highest`, which has a round end."""
    return [0, rounded_up(max(highest, 1e-12))]


def brief_names(names: Sequence[str], most: int = 16) -> tuple[str, list[str]]:
    """Return a noun for some classes and a brief name for each, all as markup, for an axis with little room."""
    noun, rests = without_shared_word(names)
    return shortened(noun or "class"), [shortened(rest, most) for rest in rests]


def brief_columns(names: Sequence[str], most: int) -> list[str]:
    """Return columns' names as markup of at most so many letters. They lose their ends, unless only those differ."""
    cut = [name if len(name) <= most else f"{name[: most - 1].rstrip('_ ')}…" for name in names]
    return [markup(own) if cut.count(own) == 1 else shortened(name, most) for own, name in zip(cut, names, strict=True)]


def blended(colour: str, share: float, theme: Theme) -> str:
    """Return the paper's colour with a share of another. Plotly picks the ink of a cell's text from opaque ones."""
    paper, full = (np.array(list(bytes.fromhex(each[1:]))) for each in (theme.colours.paper, colour))
    return "#" + bytes(np.round(paper + share * (full - paper)).astype(int).tolist()).hex()


def named_ticks(names: Sequence[str], places: Sequence[float] | None = None) -> PlotAxis:
    """Return the keys of an axis whose ticks are names. By default these stand at 0, 1 and so on."""
    ticks = {"tickvals": list(places or range(len(names))), "ticktext": list(names)}
    return ticks | {
        "automargin": True,
        "showgrid": False,
        "ticks": "",
        "ticklabeloverflow": "allow",
        "fixedrange": True,
    }
