"""The errors or the distortion of real training, beside the theory's."""

from collections import defaultdict
from typing import Any

import numpy as np

from lvqdash.figures.data.common import (
    fitted_to,
    judged_rows,
    rows_words,
    share_range,
    size_range,
    time_scale,
    timed_figure,
)
from lvqdash.figures.inputs import Pin
from lvqdash.figures.marks import TRAINING_COLOUR, deviation_bars
from lvqdash.figures.online.common import own_name
from lvqdash.figures.parts import RUNS, Canvas, Figure, PlotAxis, axis
from lvqdash.figures.text import distortion_title, seen_loss_title, symbols, tinted, worded
from lvqdash.figures.theme import translucent
from lvqdash.kernels import Floats
from lvqdash.tasks.data import DataResult
from lvqdash.tasks.simulation import spaced

CURVE_TITLE = "Learning curve"
_ATTRIBUTES = {
    ("train", "error"): "train_error",
    ("test", "error"): "test_error",
    ("train", "distortion"): "distortion",
    ("test", "distortion"): "test_distortion",
}
_FAINT = 0.3
"""The opacity of a theory that does not describe the rows."""
_HEADROOM = 1.35
"""The axis reaches this many times as high as the curves' second halves, which leaves room for the key."""


class _Curve:
    """This draws the error of a rule with labels, or else the distortion.

    Attributes:
        key: The entries of the key so far, from the last to the first.
        pinned: For each kind of curve that the pins have, a dash in the colour of each of those.
        remarks: The phrases on what is not drawn.
    """

    def __init__(self, result: DataResult, canvas: Canvas) -> None:
        self.result, self.canvas, self.theme = result, canvas, canvas.theme
        self.loss = "error" if result.scenario.rule.supervised else "distortion"
        self.pins, self.scale = canvas.pins(result.scenario), time_scale(result, result)
        self.end = self.scale * result.setup.timed.end
        self.key: list[str] = []
        self.pinned: defaultdict[str, str] = defaultdict(str)
        self.remarks: list[str] = []

    def _theory_of(self, run: DataResult) -> tuple[Floats, Floats]:
        """Return the times on the axis and the values of a run's theory."""
        if self.loss == "distortion":
            assert run.theory
            return run.theory.times * time_scale(run, self.result), run.distortion_of(run.theory.quantisation_error)
        assert run.any_theory
        return run.any_theory.times * time_scale(run, self.result), run.any_theory.error

    def _add_theory(self) -> None:
        result, colour, words = self.result, self.theme.colours.accent, self.result.theory_name
        if not result.any_theory:
            self.remarks.append(f"No theory: {result.setup.why_no_theory}.")
            return
        if result.model_fits is False:
            colour, words = translucent(colour, _FAINT), f"{words}, does not fit"
        name = worded(words, own_name(result.scenario, self.pins, result.theory_name))
        self.canvas.line(*self._theory_of(result), name, self.theme.stroke(colour, 2.8))
        self.key.append(f"{fitted_to(self.theme, words)} {tinted('━', colour)}")

    def _add_k_means(self) -> None:
        """Add the level that batch k-means reaches on the training rows."""
        muted, level = self.theme.colours.muted, self.result.k_means_distortion
        self.key.append(f"batch k-means {tinted('┈', muted)}")
        if level is not None:
            # A logarithmic axis needs a point near its left end.
            times, stroke = self.end * np.array([0, 1e-9, 1]), self.theme.stroke(muted, 1.5, "dot")
            self.canvas.line(
                times, np.full(3, level), rows_words(self.result.scenario, "train", "batch k-means, "), stroke
            )

    def _add_pin(self, pin: Pin) -> None:
        """Add the curve by which a pin is judged, and its theory as a pale line in the same dashes."""
        run: DataResult = pin.result
        name, rows, stroke = symbols(pin.name), judged_rows(run), self.theme.pin_stroke(pin.number)
        values = getattr(run, _ATTRIBUTES[rows, self.loss])
        if values is None:
            self.remarks.append(f"Pin {pin.number} is left out: it has no labels.")
            return
        if run.theory or (run.matrix_theory and self.loss == "error"):
            pale = translucent(stroke["color"], _FAINT / 2 if run.model_fits is False else 0.45)
            words = f"{name}, {run.theory_name}"
            self.canvas.line(
                *self._theory_of(run), worded(words, name if run.theory else words), stroke | {"color": pale}
            )
            self.pinned[fitted_to(self.theme, run.theory_name)] += tinted("╍", pale)
        times = run.times * time_scale(run, self.result)
        self.canvas.line(times, values, rows_words(run.scenario, rows, f"{name}, "), stroke, legendgroup=RUNS)
        self.pinned[rows_words(run.scenario, rows)] += tinted("╍", stroke["color"])

    def _key_of_pins(self) -> list[str]:
        """Return the key's lines on the pins' curves, which name the theories last."""
        kinds = sorted(self.pinned, key=lambda kind: kind.endswith("theory"))
        entries = [f"{kind} {self.pinned[kind]}" for kind in kinds]
        if self.theme.is_cramped or len(entries) != 2:
            return [f"pinned: {entry}" for entry in entries]
        # The theory's full name stands just above.
        return [f"pinned: {entries[0]}  {entries[1].removeprefix('approximate ')}"]

    def _add_measured(self, rows: str, colour: str) -> None:
        """Add the mean on the "train" or the "test" rows, with bars of one standard error.

        A single run has no bars on its training rows, since it is not known how much runs differ.
        """
        result, name, attribute = self.result, rows_words(self.result.scenario, rows), _ATTRIBUTES[rows, self.loss]
        self.key.append(f"{name} {tinted('━', colour)}")
        if not len(result.times):
            return
        times, mean = self.scale * result.times, getattr(result, attribute)
        group = RUNS if rows == judged_rows(result) else ""
        self.canvas.line(times, mean, name, self.theme.stroke(colour, 2), legendgroup=group)
        if rows == "test":
            spread = getattr(result, f"{attribute}_uncertainty")
        elif result.runs > 1:
            spread = getattr(result, f"{attribute}_std") / result.runs**0.5
        else:
            return
        at = spaced(result.times, 5 if self.theme.compact else 10, self.canvas.options.log_time)
        name = rows_words(result.scenario, rows, "mean, ")
        deviation_bars(self.canvas, times[at], mean[at], spread[at], name, colour, "uncertainty")

    def _highest(self, start: float) -> float:
        """Return the highest value of the curves and bars from this time on, as far as the axis goes."""
        highest = 0.0
        for trace in self.canvas.traces:
            times, values = trace["x"].exact, trace["y"].exact
            if "error_y" in trace:
                values = values + trace["error_y"]["array"].exact
            highest = max(highest, values[(start <= times) & (times <= 1.001 * self.end)].max(initial=0))
        return highest

    def _vertical_axis(self) -> PlotAxis:
        # The first instant's plunge would flatten all the rest.
        early = self._highest(0 if self.canvas.options.log_time else 0.02 * self.end)
        # Beside the plots of a matrix the curve has half the height, of which the key takes more.
        headroom = _HEADROOM**2 if self.result.setup.has_matrix else _HEADROOM
        highest = max(1.03 * early, headroom * self._highest(self.end / 2))
        if self.loss == "error":
            return axis(self.theme, seen_loss_title("error"), share_range(highest or 0.4))
        # One prototype on the rows' mean has this distortion. A run that diverges leaves the plot far above it.
        of_one = float(self.result.setup.fit.train.xi.var(axis=0).sum()) or 1.0
        most = 3 * max([of_one, *self.result.distortion[:1]])
        return axis(self.theme, distortion_title(self.theme.is_cramped), size_range(min(highest or of_one, most)))

    def _add_words(self) -> None:
        """Add the key in the corner, and the remarks under it."""
        theme, lines = self.theme, [*reversed(self.key), *self._key_of_pins()]
        self.canvas.corner_note("<br>".join(lines), y=0.995, align="right", name="key")
        if self.remarks:
            below = -(1.2 * len(lines) + 0.3) * theme.type_size
            font = theme.font(translucent(theme.colours.muted, 0.9), 0.82)
            look: dict[str, Any] = {"font": font, "bgcolor": translucent(theme.colours.paper, 0.65), "yshift": below}
            self.canvas.corner_note("<br>".join(self.remarks), y=0.995, align="right", **look)

    def figure(self) -> Figure:
        self._add_theory()
        if self.loss == "distortion":
            self._add_k_means()
        for pin in self.pins:
            self._add_pin(pin)
        self._add_measured("train", self.theme.neutral(TRAINING_COLOUR))
        if len(self.result.test_rows):
            self._add_measured("test", self.theme.colours.ink)
        y = self._vertical_axis()
        self._add_words()
        return timed_figure(self.result, self.canvas, CURVE_TITLE, y)


def data_curve(result: DataResult, canvas: Canvas) -> Figure:
    """Draw the loss on the training rows and the held-out rows over time, beside the theory and the pins."""
    return _Curve(result, canvas).figure()
