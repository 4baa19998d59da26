"""Errors, costs and the prototypes' axis against the size of the training set, and the error against weight decay."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from lvqdash.figures.inputs import Inputs
from lvqdash.figures.marks import TRAINING_COLOUR, best_linear, deviation_bars, least_possible, settings_ring, star
from lvqdash.figures.parts import Figure, PlotAxis, Trace, axis, dots, figure, line, round_range, values_from
from lvqdash.figures.text import format_number
from lvqdash.figures.training_set.phases import by_phase, dashed_unless, named_regions, size_axis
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

    Beside the result there may be a `simulation`, and the branches of the `SIMPLER_THEORIES`.
    """

    def __init__(self, result: TrainingSetResult, inputs: Inputs) -> None:
        self.result, self.theme, self.beside = result, inputs.theme, inputs.beside
        self.order = np.argsort(result.alphas)
        self.alphas, self.exact = result.alphas[self.order], np.array(result.exact, dtype=bool)[self.order]

    def _curve(self, attribute: str, name: str, colour: str) -> list[Trace]:
        """Return the theory's curve of an attribute, and the simulation's means."""
        alphas, exact, values = self.alphas, self.exact, getattr(self.result, attribute)[self.order]
        if attribute == "match":
            # The match is 0 right up to the transition, which lies between two sizes.
            for _, end, kind in self.result.stretches[:-1]:
                if kind.phase in (Phase.GLASS, Phase.UNSPECIALISED):
                    at = np.searchsorted(alphas, end)
                    alphas = np.insert(alphas, at, end)
                    values = np.insert(values, at, 0)
                    exact = np.insert(exact, at, kind.exact)
        traces = dashed_unless(exact, alphas, values, name, self.theme.stroke(colour, 2.6))
        runs: BatchResult | None = self.beside.get("simulation")
        if runs and len(runs.alphas):
            mean, spread = getattr(runs, attribute), getattr(runs, f"{attribute}_std")
            traces.append(deviation_bars(self.theme, runs.alphas, mean, spread, f"simulated mean, {name}", colour))
        return traces

    def _simpler(self, *attributes: str) -> list[Trace]:
        """Return a trace for each simpler theory, with these attributes of its lowest states at α = α̃/β."""
        traces = []
        for role, name in SIMPLER_THEORIES.items():
            branches = self.beside[role].branches if role in self.beside else []
            lowest = [stretch for stretch in branches if stretch.standing == "lowest"]
            x, y = [], []
            for stretch, attribute in product(lowest, attributes):
                quantity, index = _IN_BRANCHES[attribute]
                if index < len(stretch[quantity]):
                    x += [*np.divide(stretch.alphas, self.result.scenario.beta or 1), np.nan]
                    y += [*stretch[quantity][index], np.nan]
            if x:
                colour, dash = _SIMPLER[role]
                traces.append(line(x, y, name, self.theme.stroke(self.theme.neutral(colour), 1.6, dash)))
        return traces

    def _figure(self, title: str, traces: Sequence[Trace], y: PlotAxis) -> Figure:
        """Draw the traces over a band for each phase. A supervised rule has a band only where no state was found."""
        theme = self.theme
        bottom, top = y["range"]
        bands: dict[Phase | None, list[Floats]] = {}
        for begin, end, phase in by_phase(self.result.stretches):
            if begin < end and (self.result.phase is not None or phase is None):
                bands.setdefault(phase, []).append(np.array([(begin, bottom), (end, bottom), (end, top), (begin, top)]))
        shades, labels = named_regions(theme, bands)
        every = [*shades, *traces]
        if any("error_y" in trace for trace in traces):
            every.append(dots([np.nan], [np.nan], "simulated", theme.marker(theme.colours.muted, 6, "circle-open")))
        x = size_axis(theme, *self.result.scenario.bounds)
        drawn = figure(theme, title, every, x, y, legend=True, meta={"cursor": True}, annotations=labels)
        drawn["layout"]["legend"]["traceorder"] = "normal"
        return drawn

    def _pair(self, new: str, stored: str, noun: str) -> list[Trace]:
        """Return the curves of the attribute for `new` examples, and of that for the `stored` ones."""
        test = self._curve(new, f"test {noun}", self.theme.colours.accent)
        return test + self._curve(stored, f"training {noun}", self.theme.neutral(TRAINING_COLOUR))

    def errors(self) -> Figure:
        """Draw the test and the training error, with the benchmarks."""
        theme, result = self.theme, self.result
        traces = self._pair("error", "train_error", "error")
        best = np.full(len(self.alphas), result.best_linear_error)
        traces.append(best_linear(theme, self.alphas, best, "best linear"))
        if (least := result.least_error) is not None:
            # It is not shaded, since the training error does go below it.
            traces.append(least_possible(theme, self.alphas, least[self.order], "least possible") | {"fill": "none"})
        top = np.ceil(10 * np.nanmax(np.concatenate([trace["y"].exact for trace in traces])) + 0.1) / 10
        return self._figure("Test and training error", traces, axis(theme, "share misclassified", [-0.02 * top, top]))

    def costs(self) -> Figure:
        """Draw the cost per example on new examples and on the stored ones."""
        traces = self._pair("e_test", "e_train", "cost")
        # Prototypes that are far out, or on their way there, have costs that would flatten all the rest.
        first = self.result.alphas[self.result.has_state].min() if self.result.has_state.any() else 0.0
        values = np.concatenate([[], *values_from(first, traces)])
        values = values[np.isfinite(values)]
        if len(values):
            low, middle, high = np.percentile(values, [15, 50, 85])
            values = values[np.abs(values - middle) <= 6 * (high - low) + 1e-9]
        y = axis(self.theme, "cost per example", round_range([values], least_span=0.01))
        return self._figure("Test and training cost", [*traces, *self._simpler("e_test", "e_train")], y)

    def match(self) -> Figure:
        """Draw how well the axis between the prototypes matches that between the clusters."""
        traces = [*self._curve("match", "axis match", self.theme.colours.accent), *self._simpler("match")]
        return self._figure("Is it the clusters' axis?", traces, axis(self.theme, "axis match", [-0.03, 1.03]))


def decay_figure(result: SweepResult, inputs: Inputs) -> Figure:
    """Draw the test error in a sweep of a supervised rule's weight decay. A click on a point sets that decay."""
    theme = inputs.theme
    decays, errors = np.array(result.axes[0].values, dtype=float), result.values[:, -1]
    exact = np.zeros(len(decays), bool)
    for index, found in enumerate(result.readings):
        exact[index] = bool(found.stretches) and found.stretches[-1].kind.exact
    order, stroke = np.argsort(decays), theme.stroke(theme.colours.accent, 2.6)
    curve = dashed_unless(exact[order], decays[order], errors[order], "test error", stroke)
    traces = [trace | {"showlegend": False} for trace in curve]
    click = {
        "meta": {"edit": "view.set.weight_decay"}, "customdata": decays.tolist(), "showlegend": False,
        "hovertemplate": "%{y:.4f} at κ = %{x:.2~g}: click to set it<extra></extra>",
    }  # fmt: skip
    traces.append(dots(decays, errors, "computed", theme.marker(theme.colours.accent, 5, rim=0), **click))
    if result.complete and np.isfinite(errors).any():
        at = np.nanargmin(errors)
        name = f"least: {format_number(errors[at], 4)} at {format_number(decays[at], 2)}"
        look = click | {"customdata": [float(decays[at])], "showlegend": True, "cliponaxis": False}
        traces.append(star(theme, decays[at], errors[at], name, **look))
    if marker := inputs.options.marker:
        traces.append(settings_ring(theme, marker, 13, showlegend=False))
    x = axis(theme, "weight decay κ", [decays.min() / 1.3, decays.max() * 1.3], log=True)
    y = axis(theme, "test error", round_range([errors], floor=0, least_span=0.01))
    size = format_number(result.sweep.first.to_dict()["alphas"][-1])
    return figure(theme, f"Test error at α = {size}", traces, x, y, legend=True)
