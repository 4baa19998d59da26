"""Errors, costs and the prototypes' axis against the size of the training set, and the error against weight decay."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lvqdash.figures.inputs import Inputs
from lvqdash.figures.online.curves import LEAST_POSSIBLE, TRAINING_COLOUR, deviation_bars, least_possible
from lvqdash.figures.parts import Figure, Trace, axis, dots, figure, line, round_range
from lvqdash.figures.text import format_number
from lvqdash.figures.training_set.phases import by_phase, dashed_unless, named_region, size_axis
from lvqdash.kernels import Floats
from lvqdash.tasks.batch import BatchResult
from lvqdash.tasks.sweep import SweepResult
from lvqdash.tasks.training_set import TrainingSetResult
from lvqdash.theory.training_set.state import Phase

SIMPLER_THEORIES = {"hot": "hot limit", "annealed": "annealed"}
_IN_BRANCHES = {"e_test": ("energy", 0), "e_train": ("energy", 1), "match": ("match", 0)}
_SIMPLER = {"hot": (4, "dot"), "annealed": (1, "dashdot")}
"""Among the theme's neutral colours."""


class SetCurves:
    """Beside the result there may be a `simulation`, and the branches of the `SIMPLER_THEORIES`."""

    def __init__(self, result: TrainingSetResult, inputs: Inputs) -> None:
        self.result, self.theme, self.beside = result, inputs.theme, inputs.beside
        self.order = np.argsort(result.alphas)
        self.alphas, self.exact = result.alphas[self.order], np.array(result.exact, dtype=bool)[self.order]

    def _curve(self, attribute: str, name: str, colour: str) -> list[Trace]:
        values, stroke = getattr(self.result, attribute)[self.order], self.theme.stroke(colour, 2.6)
        alphas, exact = self.alphas, self.exact
        # The match is 0 right up to the transition, which lies between two sizes.
        for _, end, kind in self.result.stretches[:-1] if attribute == "match" else ():
            if kind.phase in (Phase.GLASS, Phase.UNSPECIALISED):
                at = np.searchsorted(alphas, end)
                alphas, values, exact = (
                    np.insert(alphas, at, end),
                    np.insert(values, at, 0),
                    np.insert(exact, at, kind.exact),
                )
        traces = dashed_unless(exact, alphas, values, (name, f"{name}, approximate"), stroke)
        runs: BatchResult | None = self.beside.get("simulation")
        if runs and len(runs.alphas):
            mean, spread = getattr(runs, attribute), getattr(runs, f"{attribute}_std")
            traces.append(deviation_bars(self.theme, runs.alphas, mean, spread, f"simulated mean, {name}", colour))
        return traces

    def _simpler(self, *attributes: str) -> list[Trace]:
        """Their lowest states, at α = α̃/β."""
        traces = []
        for role, name in SIMPLER_THEORIES.items():
            branches, (colour, dash) = self.beside.get(role), _SIMPLER[role]
            curves = [
                [
                    *zip(np.array(stretch.alphas) / (self.result.scenario.beta or 1), curve, strict=True),
                    (np.nan, np.nan),
                ]
                for stretch in (branches.branches if branches else ())
                for quantity, index in map(_IN_BRANCHES.__getitem__, attributes)
                for curve in stretch[quantity][index : index + 1]
                if stretch.standing == "lowest"
            ]
            if curves:
                x, y = np.concatenate(curves).T
                traces.append(line(x, y, name, self.theme.stroke(self.theme.neutral(colour), 1.6, dash)))
        return traces

    def _figure(self, title: str, traces: Sequence[Trace], y: dict[str, Any]) -> Figure:
        """Behind the curves lie the phases; of a supervised rule, only the gaps."""
        cut, (bottom, top) = by_phase(self.result.stretches), y["range"]
        bands: dict[Any, list[Floats]] = {}
        for begin, end, phase in cut:
            if begin < end and (self.result.phase is not None or phase is None):
                bands.setdefault(phase, []).append(np.array([(begin, bottom), (end, bottom), (end, top), (begin, top)]))
        regions = [named_region(self.theme, polygons, phase) for phase, polygons in bands.items()]
        x, labels = size_axis(self.theme, *self.result.scenario.bounds), [label for _, label in regions]
        every = [*(trace for trace, _ in regions), *traces]
        if any("error_y" in trace for trace in traces):
            every.append(
                dots([np.nan], [np.nan], "simulated", self.theme.marker(self.theme.colours.muted, 6, "circle-open"))
            )
        drawn = figure(self.theme, title, every, x, y, legend=True, meta={"cursor": True}, annotations=labels)
        drawn["layout"]["legend"]["traceorder"] = "normal"
        return drawn

    def _pair(self, new: str, stored: str, noun: str) -> list[Trace]:
        theme = self.theme
        return [
            *self._curve(new, f"test {noun}", theme.colours.accent),
            *self._curve(stored, f"training {noun}", theme.neutral(TRAINING_COLOUR)),
        ]

    def errors(self) -> Figure:
        theme, result, traces = self.theme, self.result, self._pair("error", "train_error", "error")
        best = np.full(len(self.alphas), result.best_linear_error)
        traces.append(line(self.alphas, best, "best linear", theme.stroke(theme.colours.muted, 1.5, "dot")))
        if (least := result.least_error) is not None:
            # Unshaded, since the training error does go below it.
            name = LEAST_POSSIBLE.removesuffix(" error")
            traces.append(least_possible(theme, self.alphas, least[self.order]) | {"fill": "none", "name": name})
        top = np.ceil(10 * np.nanmax(np.concatenate([trace["y"].exact for trace in traces])) + 0.1) / 10
        return self._figure("Test and training error", traces, axis(theme, "share misclassified", [-0.02 * top, top]))

    def costs(self) -> Figure:
        traces = self._pair("e_test", "e_train", "cost")
        # Prototypes that are far out, or on their way there, have costs that would flatten all the rest.
        first = self.result.alphas[self.result.has_state].min() if self.result.has_state.any() else 0.0
        values = np.concatenate([[], *(trace["y"].exact[trace["x"].exact >= first] for trace in traces)])
        if len(known := values[np.isfinite(values)]):
            low, middle, high = np.percentile(known, [15, 50, 85])
            values = known[np.abs(known - middle) <= 6 * (high - low) + 1e-9]
        y = axis(self.theme, "cost per example", round_range([values], least_span=0.01))
        return self._figure("Test and training cost", [*traces, *self._simpler("e_test", "e_train")], y)

    def match(self) -> Figure:
        traces = [*self._curve("match", "axis match", self.theme.colours.accent), *self._simpler("match")]
        return self._figure("Is it the clusters' axis?", traces, axis(self.theme, "axis match", [-0.03, 1.03]))


def decay_figure(result: SweepResult, inputs: Inputs) -> Figure:
    """Of a sweep of a supervised rule's weight decay. A click sets that."""
    theme, marker, count = inputs.theme, inputs.options.marker, len(result.readings)
    decays, errors = np.array(result.axes[0].values, dtype=float), result.values[:, -1]
    exact = np.zeros(len(decays), bool)
    exact[:count] = [bool(found.stretches) and found.stretches[-1].kind.exact for found in result.readings]
    order, stroke = np.argsort(decays), theme.stroke(theme.colours.accent, 2.6)
    traces = dashed_unless(
        exact[order], decays[order], errors[order], ("test error", "test error, approximate"), stroke
    )
    traces = [trace | {"showlegend": False} for trace in traces]
    click = {
        "meta": {"edit": "view.set.weight_decay"}, "customdata": decays.tolist(), "showlegend": False,
        "hovertemplate": "%{y:.4f} at κ = %{x:.2~g}: click to set it<extra></extra>",
    }  # fmt: skip
    traces.append(dots(decays, errors, "computed", theme.marker(theme.colours.accent, 5, rim=0), **click))
    if result.complete and np.isfinite(errors).any():
        at, star = np.nanargmin(errors), theme.marker(theme.class_colour(1), 17, "star", 1)
        name = f"least: {format_number(errors[at], 4)} at {format_number(decays[at], 2)}"
        look = click | {"customdata": [float(decays[at])], "showlegend": True, "cliponaxis": False}
        traces.append(dots(decays[[at]], errors[[at]], name, star, **look))
    if marker:
        ring = theme.marker(theme.colours.ink, 13, "circle-open")
        traces.append(
            dots(marker[:1], marker[1:], "your settings", ring, cliponaxis=False, showlegend=False, meta={"live": True})
        )
    x = axis(theme, "weight decay κ", [decays.min() / 1.3, decays.max() * 1.3], log=True)
    y = axis(theme, "test error", round_range([errors], floor=0, least_span=0.01))
    size = format_number(result.sweep.first.to_dict()["alphas"][-1])
    return figure(theme, f"Test error at α = {size}", traces, x, y, legend=True)
