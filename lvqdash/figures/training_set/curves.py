"""Errors, costs and the prototypes' axis against the size of the training set, and the error against weight decay."""

from itertools import product

import numpy as np

from lvqdash.figures.marks import TRAINING_COLOUR, best_linear, deviation_bars, least_possible, settings_ring, star
from lvqdash.figures.parts import Canvas, Figure, PlotAxis, axis, round_range
from lvqdash.figures.text import format_number
from lvqdash.figures.training_set.phases import by_phase, dashed_unless, shade_phases, size_axis
from lvqdash.kernels import Floats
from lvqdash.tasks.batch import BatchResult
from lvqdash.tasks.sweep import SweepResult
from lvqdash.tasks.training_set import TrainingSetResult
from lvqdash.theory.training_set.state import Phase

SIMPLER_THEORIES = {"hot": "hot limit", "annealed": "annealed"}
_IN_BRANCHES = {"e_test": ("energy", 0), "e_train": ("energy", 1), "match": ("match", 0)}
"""The quantity of a simpler theory's branches that stands for each attribute, and the index of its curve."""
_SIMPLER = {"hot": (4, "dot"), "annealed": (1, "dashdot")}
"""The index of each simpler theory's neutral colour, and its dashes."""


class SetCurves:
    """This draws quantities against the size of the training set. A curve is dashed where its theory is not exact.

    Beside the result there may be a `simulation`, a further one at the `chosen` size, and the branches of the
    `SIMPLER_THEORIES`.
    """

    def __init__(self, result: TrainingSetResult, canvas: Canvas) -> None:
        self.result, self.canvas, self.theme = result, canvas, canvas.theme
        self.order = np.argsort(result.alphas)
        self.alphas, self.exact = result.alphas[self.order], np.array(result.exact, dtype=bool)[self.order]

    def _add_curve(self, attribute: str, name: str, colour: str) -> None:
        """Add the theory's curve of an attribute, and the simulation's means."""
        alphas, exact, values = self.alphas, self.exact, getattr(self.result, attribute)[self.order]
        if attribute == "match":
            # The match is 0 right up to the transition, which lies between two sizes.
            for _, end, kind in self.result.stretches[:-1]:
                if kind.phase in (Phase.GLASS, Phase.UNSPECIALISED):
                    at = np.searchsorted(alphas, end)
                    alphas = np.insert(alphas, at, end)
                    values = np.insert(values, at, 0)
                    exact = np.insert(exact, at, kind.exact)
        dashed_unless(self.canvas, exact, alphas, values, name, self.theme.stroke(colour, 2.6))
        self._add_simulated(attribute, name, colour)

    def _add_simulated(self, attribute: str, name: str, colour: str) -> None:
        """Add the means of an attribute at all sizes that have been simulated, as one trace."""
        beside = self.canvas.beside
        batches: list[BatchResult] = [beside[role] for role in ("chosen", "simulation") if role in beside]
        points = {
            alpha: (mean, spread)
            for runs in batches
            for alpha, mean, spread in zip(
                runs.alphas, getattr(runs, attribute), getattr(runs, f"{attribute}_std"), strict=True
            )
        }
        if points:
            alphas = sorted(points)
            means, spreads = np.array([points[alpha] for alpha in alphas]).T
            deviation_bars(self.canvas, np.array(alphas), means, spreads, f"simulated mean, {name}", colour)

    def _add_simpler(self, *attributes: str) -> None:
        """Add a trace for each simpler theory, with these attributes of its lowest states at α = α̃/β."""
        for role, name in SIMPLER_THEORIES.items():
            branches = self.canvas.beside[role].branches if role in self.canvas.beside else []
            lowest = [stretch for stretch in branches if stretch.standing == "lowest"]
            x, y = [], []
            for stretch, attribute in product(lowest, attributes):
                quantity, index = _IN_BRANCHES[attribute]
                if index < len(stretch[quantity]):
                    x += [*np.divide(stretch.alphas, self.result.scenario.beta or 1), np.nan]
                    y += [*stretch[quantity][index], np.nan]
            if x:
                colour, dash = _SIMPLER[role]
                self.canvas.line(x, y, name, self.theme.stroke(self.theme.neutral(colour), 1.6, dash))

    def _figure(self, title: str, y: PlotAxis) -> Figure:
        """Draw the traces over a band for each phase. A supervised rule has a band only where no state was found."""
        theme = self.theme
        bottom, top = y["range"]
        bands: dict[Phase | None, list[Floats]] = {}
        for begin, end, phase in by_phase(self.result.stretches):
            if begin < end and (self.result.phase is not None or phase is None):
                bands.setdefault(phase, []).append(np.array([(begin, bottom), (end, bottom), (end, top), (begin, top)]))
        shade_phases(self.canvas, bands)
        if any("error_y" in trace for trace in self.canvas.traces):
            self.canvas.dots([np.nan], [np.nan], "simulated", theme.marker(theme.colours.muted, 6, "circle-open"))
        x = size_axis(theme, *self.result.scenario.bounds)
        drawn = self.canvas.figure(title, x, y, legend=True, meta={"cursor": True}, annotations=[])
        drawn["layout"]["legend"]["traceorder"] = "normal"
        return drawn

    def _add_pair(self, new: str, stored: str, noun: str) -> None:
        """Add the curves of the attribute for `new` examples, and of that for the `stored` ones."""
        self._add_curve(new, f"test {noun}", self.theme.colours.accent)
        self._add_curve(stored, f"training {noun}", self.theme.neutral(TRAINING_COLOUR))

    def errors(self) -> Figure:
        """Draw the test and the training error, with the benchmarks."""
        theme, result = self.theme, self.result
        self._add_pair("error", "train_error", "error")
        best = np.full(len(self.alphas), result.best_linear_error)
        best_linear(self.canvas, self.alphas, best, "best linear")
        if (least := result.least_error) is not None:
            # It is not shaded, since the training error does go below it.
            least_possible(self.canvas, self.alphas, least[self.order], "least possible", fill="none")
        top = np.ceil(10 * np.nanmax(np.concatenate(self.canvas.values())) + 0.1) / 10
        return self._figure("Test and training error", axis(theme, "share misclassified", [-0.02 * top, top]))

    def costs(self) -> Figure:
        """Draw the cost per example on new examples and on the stored ones."""
        self._add_pair("e_test", "e_train", "cost")
        # Prototypes that are far out, or on their way there, have costs that would flatten all the rest.
        first = self.result.alphas[self.result.has_state].min() if self.result.has_state.any() else 0.0
        values = np.concatenate([[], *self.canvas.values(first)])
        values = values[np.isfinite(values)]
        if len(values):
            low, middle, high = np.percentile(values, [15, 50, 85])
            values = values[np.abs(values - middle) <= 6 * (high - low) + 1e-9]
        y = axis(self.theme, "cost per example", round_range([values], least_span=0.01))
        self._add_simpler("e_test", "e_train")
        return self._figure("Test and training cost", y)

    def match(self) -> Figure:
        """Draw how well the axis between the prototypes matches that between the clusters."""
        self._add_curve("match", "axis match", self.theme.colours.accent)
        self._add_simpler("match")
        return self._figure("Is it the clusters' axis?", axis(self.theme, "axis match", [-0.03, 1.03]))


def decay_figure(result: SweepResult, canvas: Canvas) -> Figure:
    """Draw the test error in a sweep of a supervised rule's weight decay. A click on a point sets that decay."""
    theme = canvas.theme
    decays, errors = np.array(result.axes[0].values, dtype=float), result.values[:, -1]
    exact = np.zeros(len(decays), bool)
    for index, found in enumerate(result.readings):
        exact[index] = bool(found.stretches) and found.stretches[-1].kind.exact
    order, stroke = np.argsort(decays), theme.stroke(theme.colours.accent, 2.6)
    dashed_unless(canvas, exact[order], decays[order], errors[order], "test error", stroke)
    for trace in canvas.traces:
        trace["showlegend"] = False
    click = {
        "meta": {"edit": "view.set.weight_decay"}, "customdata": decays.tolist(), "showlegend": False,
        "hovertemplate": "%{y:.4f} at a weight decay of %{x:.2~g}: click to set it<extra></extra>",
    }  # fmt: skip
    canvas.dots(decays, errors, "computed", theme.marker(theme.colours.accent, 5, rim=0), **click)
    if result.complete and np.isfinite(errors).any():
        at = np.nanargmin(errors)
        name = f"least: {format_number(errors[at], 4)} at {format_number(decays[at], 2)}"
        look = click | {"customdata": [float(decays[at])], "showlegend": True, "cliponaxis": False}
        star(canvas, decays[at], errors[at], name, **look)
    if marker := canvas.options.marker:
        settings_ring(canvas, marker, 13, showlegend=False)
    x = axis(theme, "weight decay κ", [decays.min() / 1.3, decays.max() * 1.3], log=True)
    y = axis(theme, "test error", round_range([errors], floor=0, least_span=0.01))
    size = format_number(result.sweep.first.to_dict()["alphas"][-1])
    return canvas.figure(f"Test error at size α = {size}", x, y, legend=True)
