"""A learner over many decades of time."""

from itertools import combinations

import numpy as np

from lvqdash.figures.online.common import best_linear_traces, errors_axis, prototype_colours, time_axis
from lvqdash.figures.parts import Figure, axis, figure, line
from lvqdash.figures.text import LOSSES, prototype_name
from lvqdash.figures.theme import Theme, translucent
from lvqdash.status import Status
from lvqdash.tasks.asymptotics import AsymptoticsResult


class LongRun:
    """This draws the run by which a limit was sought, on a logarithmic axis of time."""

    def __init__(self, limit: AsymptoticsResult, theme: Theme) -> None:
        self.limit, self.run, self.learner, self.theme = limit, limit.run, limit.scenario, theme
        self.last = float(self.run.times[-1]) or 1.0
        first = float(self.run.times[1:].min(initial=self.last / 100))
        self.x = time_axis(theme, self.learner, first, self.last, log=True)

    def error(self) -> Figure:
        """Draw the error, and its limit if one was found."""
        theme, loss = self.theme, self.learner.loss
        symbol = LOSSES[loss].symbol
        traces = [line(self.run.times, getattr(self.run, loss), symbol, theme.stroke(theme.colours.accent, 2.6))]
        traces += best_linear_traces(theme, self.run)
        if self.limit.complete and self.limit.status == Status.OK and (value := getattr(self.limit, loss)) is not None:
            stroke = theme.stroke(translucent(theme.class_colour(1), 0.8), 1.5, "dash")
            traces.append(line([self.last * 1e-15, self.last], [value, value], f"{symbol}(∞)", stroke))
        y = errors_axis(theme, self.learner, traces)
        return figure(theme, "The error in the long run", traces, self.x, y, legend=True)

    def size(self) -> Figure:
        """Draw the length of each prototype, and the least distance between two of them."""
        theme, run, K = self.theme, self.run, len(self.learner.labels)
        traces = [
            line(run.times, np.sqrt(np.abs(run.Q[:, S, S])), f"|{prototype_name(S)}|", theme.stroke(colour, 2.2))
            for S, colour in enumerate(prototype_colours(theme, self.learner))
        ]
        gaps = np.min([run.distances[:, S, T] for S, T in combinations(range(K), 2)], axis=0)
        name = "Δq" if K == 2 else "least distance"
        traces.append(line(run.times, gaps, name, theme.stroke(theme.colours.muted, 2.2, "dash")))
        every = np.clip([trace["y"].exact for trace in traces], 1e-5, None)
        y = axis(theme, "length", [float(every.min()) / 1.5, float(every.max()) * 2], log=True)
        return figure(theme, "Do the prototypes settle?", traces, self.x, y, legend=True)
