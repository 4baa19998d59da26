"""A drawn rule's steps over the examples that meet them. On a page the steps have grips."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from lvqdash.figures.grips import Travel, grip
from lvqdash.figures.inputs import Pin
from lvqdash.figures.online.moment import Moment, frames
from lvqdash.figures.online.window import GAP, gaps_around
from lvqdash.figures.parts import Figure, Trace, axis, figure, line
from lvqdash.figures.text import symbols
from lvqdash.figures.theme import Theme, translucent
from lvqdash.kernels import Floats
from lvqdash.solvers.online.details import rounded_up
from lvqdash.tasks.dynamics import DynamicsResult

_NAMES = ("f<sub>J</sub>, right", "f<sub>W</sub>, wrong")


class Editor:
    def __init__(self, result: DynamicsResult, theme: Theme, pins: Sequence[Pin], cursor: float | None) -> None:
        self.result, self.theme, self.pins, self.cursor = result, theme, pins, cursor
        self.rule = rule = result.scenario.rule
        self.times, self.gaps, self.densities = result.gap_frames()
        self.reach = float(self.gaps[-1])
        self.unit = 1.0 if 0.25 <= rule.strength <= 1.2 else rounded_up(max(rule.strength, 1e-9))
        """The height that the axis is made for."""
        self.bounds = np.array([-self.reach, *rule.edges, self.reach])
        self.colours = theme.neutral(0), theme.neutral(-1)

    def _examples(self) -> tuple[Trace, dict[str, Any]]:
        """Their density at the cursor, and at the other times for the player. Each is scaled to fill the plot."""
        times, gaps, densities = self.times, self.gaps, self.densities
        muted = self.theme.colours.muted
        # Examples that have left the range must not be blown up to a hill.
        scaled: Floats = 1.15 * self.unit * densities / np.maximum(densities.max(axis=1), 0.25 / self.reach)[:, None]
        look = {"fill": "tozeroy", "fillcolor": translucent(muted, 0.16), "hoverinfo": "skip", "hovertemplate": None}
        stroke = self.theme.stroke(translucent(muted, 0.35), 1)
        trace = line(gaps, Moment(times, self.cursor).of(scaled), "examples (scaled)", stroke, **look)
        return trace, frames(times, [(0, "y", scaled)])

    def _pinned(self) -> list[Trace]:
        traces = []
        for pin in self.pins:
            if pin.result.scenario.rule.supervised:
                end = float(pin.result.times[-1])
                gaps = gaps_around(pin.result, [end], self.reach)
                heights = np.vstack([pin.result.step_shape(gaps, end), [np.nan] * 2]).T.ravel()
                stroke = self.theme.pin_stroke(pin.number) | {"width": 1.1 * self.theme.scale}
                traces.append(line(np.tile([*gaps, np.nan], 2), heights, symbols(pin.name), stroke, showlegend=False))
        return traces

    def _grips(self) -> list[dict[str, Any]]:
        """From left to right, which is also the keyboard's order."""
        rule, bounds, top, grips = self.rule, self.bounds.tolist(), 1.25 * self.unit, []
        height = Travel(low=-min(top, 1000), high=min(top, 1000), step=self.unit / 20, snaps=[-self.unit, 0, self.unit])
        for step, (begin, end) in enumerate(pairwise(bounds)):
            if step:
                along = Travel(low=bounds[step - 1], high=end, apart=True, snaps=[0])
                along["step"] = 10.0 ** math.floor(math.log10(self.reach / 20))
                key, ink = f"rule.edges.{step - 1}", self.theme.colours.muted
                grips.append(grip(key, f"Edge {step}", (begin, -top), ink, "edge", ("rule.merge", step - 1), x=along))
            for side, (key, symbol, shape) in enumerate((("right", "f J", "round"), ("wrong", "f W", "square"))):
                # Side by side, so that both can be reached where they are equally high.
                at = begin + (0.35, 0.65)[side] * (end - begin), getattr(rule, key)[step]
                name = f"{symbol} on step {step + 1}"
                grips.append(grip(f"rule.{key}.{step}", name, at, self.colours[side], shape, y=height))
        return grips

    def figure(self) -> Figure:
        theme, rule, top = self.theme, self.rule, 1.25 * self.unit
        examples, moving = self._examples()
        steps = [
            line(self.bounds.repeat(2)[1:-1], np.repeat(heights, 2), name, theme.stroke(colour, 2.6))
            for heights, name, colour in zip((rule.right, rule.wrong), _NAMES, self.colours, strict=True)
        ]
        upright = {"type": "line", "y0": -top, "y1": top, "layer": "below"}
        edges = [
            upright | {"x0": x, "x1": x, "line": theme.stroke(translucent(theme.colours.muted, 0.4), 1, "dot")}
            for x in rule.edges
        ]
        x = axis(
            theme,
            f"← correct     {GAP}     mistakes →",
            [-self.reach, self.reach],
            showgrid=False,
            ticklabelstandoff=round(8 * theme.scale),
        )
        y = axis(theme, "← pushed     f     pulled →", [-top, top], zeroline=True, zerolinecolor=theme.colours.muted)
        meta = {"grips": self._grips(), "adds": "rule.split"} | moving
        traces = [examples | {"legendrank": 2000}, *self._pinned(), *steps]
        return figure(theme, "Your rule", traces, x, y, legend=True, meta=meta, shapes=edges, dragmode=False)
