"""A drawn rule's steps over the examples that meet them. On a page the steps have grips."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lvqdash.figures.grips import Travel, grip
from lvqdash.figures.inputs import Pin
from lvqdash.figures.online.moment import Moment, frames
from lvqdash.figures.online.window import GAP, gaps_around
from lvqdash.figures.parts import SILENT, Canvas, Figure, Meta, axis, filled
from lvqdash.figures.text import symbols, worded
from lvqdash.figures.theme import translucent
from lvqdash.kernels import Floats
from lvqdash.scenario.learner import Learner
from lvqdash.solvers.online.details import rounded_up
from lvqdash.tasks.dynamics import DynamicsResult

EDITOR_TITLE = "Your rule"
LastShape = Callable[[Any, float], tuple[Floats, Floats]]
"""A function of a pin's result and a reach. It returns gaps within ±reach, and the last f as [gap, (f_J, f_W)]."""


class Examples(NamedTuple):
    """How densely the examples lie along the gap. The `densities` have the shape [time, gap]."""

    name: str
    times: Floats
    gaps: Floats
    densities: Floats


class StepsEditor:
    """This draws the steps of f for the right and the wrong prototype, against the gap that `window.py` explains.

    Attributes:
        reach: The gaps in view lie within ±reach.
        unit: The height for which the vertical axis is made. It ends at ±top, a little beyond.
        bounds: The gaps at which the steps begin and end.
    """

    def __init__(self, scenario: Learner, canvas: Canvas, examples: Examples, last_shape: LastShape) -> None:
        self.scenario, self.canvas, self.theme = scenario, canvas, canvas.theme
        self.rule = rule = scenario.rule
        self.examples, self.last_shape = examples, last_shape
        self.reach = float(examples.gaps[-1])
        self.unit = 1.0 if 0.25 <= rule.strength <= 1.2 else rounded_up(max(rule.strength, 1e-9))
        self.top = 1.25 * self.unit
        self.bounds = np.array([-self.reach, *rule.edges, self.reach])

    def _add_examples(self) -> Meta:
        """Add the examples' density at the cursor, scaled to fill the plot. Return its frames for the player."""
        (name, times, gaps, densities), muted = self.examples, self.theme.colours.muted
        # Examples that have left the range must not be blown up to a hill.
        scaled: Floats = 1.15 * self.unit * densities / np.maximum(densities.max(axis=1), 0.25 / self.reach)[:, None]
        now, stroke = Moment(times, self.canvas.options.cursor), self.theme.stroke(translucent(muted, 0.35), 1)
        look = filled(muted, 0.16) | SILENT
        index = self.canvas.line(gaps, now.of(scaled), name, stroke, legendrank=2000, **look)
        return frames(times, [(index, "y", scaled)]) if len(times) > 1 else {}

    def _add_pin(self, pin: Pin) -> None:
        """Add a pin's f for both prototypes at its last time, as one trace with a break between them."""
        gaps, f = self.last_shape(pin.result, self.reach)
        heights = np.vstack([f, [np.nan] * 2]).T.ravel()
        stroke = self.theme.pin_stroke(pin.number) | {"width": 1.1 * self.theme.scale}
        self.canvas.line(np.tile([*gaps, np.nan], 2), heights, symbols(pin.name), stroke, showlegend=False)

    def _grips(self) -> list[dict[str, Any]]:
        """Return a grip for each edge and each height, from left to right, which is also the keyboard's order."""
        bounds, limit = self.bounds.tolist(), min(self.top, 1000)
        height = Travel(low=-limit, high=limit, step=self.unit / 20, snaps=[-self.unit, 0, self.unit])
        nudge = 10.0 ** math.floor(math.log10(self.reach / 20))
        grips = []
        for step, (begin, end) in enumerate(pairwise(bounds)):
            if step:
                along = Travel(low=bounds[step - 1], high=end, apart=True, snaps=[0], step=nudge)
                key, at, ink = f"rule.edges.{step - 1}", (begin, -self.top), self.theme.colours.muted
                grips.append(grip(key, f"Edge {step}", at, ink, "edge", ("rule.merge", step - 1), x=along))
            for side, (key, symbol, shape) in enumerate((("right", "f J", "round"), ("wrong", "f W", "square"))):
                # The two stand side by side, so that both can be reached where they are equally high.
                at = begin + (0.35, 0.65)[side] * (end - begin), getattr(self.rule, key)[step]
                name = f"{symbol} on step {step + 1}"
                grips.append(grip(f"rule.{key}.{step}", name, at, self.theme.neutral(-side), shape, y=height))
        return grips

    def figure(self) -> Figure:
        """Draw the steps over the examples and the pins, with a dotted line at each edge."""
        theme, rule, top = self.theme, self.rule, self.top
        meta = {"grips": self._grips(), "adds": "rule.split"} | self._add_examples()
        for pin in self.canvas.pins(self.scenario):
            if pin.result.scenario.rule.supervised:
                self._add_pin(pin)
        corners = self.bounds.repeat(2)[1:-1]
        for side, (f, which, symbol) in enumerate(((rule.right, "right", "J"), (rule.wrong, "wrong", "W"))):
            noun = which if theme.compact else f"{which} prototype"
            name = worded(f"{noun} f<sub>{symbol}</sub>", f"f<sub>{symbol}</sub>, {which}")
            self.canvas.line(corners, np.repeat(f, 2), name, theme.stroke(theme.neutral(-side), 2.6))
        dotted = theme.stroke(translucent(theme.colours.muted, 0.4), 1, "dot")
        upright = {"type": "line", "y0": -top, "y1": top, "layer": "below", "line": dotted}
        edges = [upright | {"x0": edge, "x1": edge} for edge in rule.edges]
        title = f"← correct     {GAP}     mistakes →"
        x = axis(theme, title, [-self.reach, self.reach], showgrid=False, ticklabelstandoff=round(8 * theme.scale))
        y = axis(theme, "← pushed     f     pulled →", [-top, top], zeroline=True, zerolinecolor=theme.colours.muted)
        return self.canvas.figure(EDITOR_TITLE, x, y, legend=True, meta=meta, shapes=edges, dragmode=False)


def _last_shape(run: DynamicsResult, reach: float) -> tuple[Floats, Floats]:
    end = float(run.times[-1])
    gaps = gaps_around(run, [end], reach)
    return gaps, run.step_shape(gaps, end)


class Editor(StepsEditor):
    """This draws the steps over the theory's density of examples, which follows the player."""

    def __init__(self, result: DynamicsResult, canvas: Canvas) -> None:
        super().__init__(result.scenario, canvas, Examples("examples (scaled)", *result.gap_frames()), _last_shape)
