"""The names and the colours of prototypes that are trained on a table."""

import numpy as np

from lvqdash.figures.online.moment import Moment
from lvqdash.figures.parts import Canvas
from lvqdash.figures.text import MOST_NAMED, markup, prototype_name, shortened, worded
from lvqdash.tasks.table_run import TableRun

PROTOTYPES_TITLE = "The prototypes"
DEAD_KEY = "✕ dead: it wins no training row at the end"


class Prototypes:
    """The prototypes of the first run over time, and how each is shown.

    Attributes:
        times: The α at which their coordinates are known.
        classes: The index of each one's class, or None if the rule uses no labels.
        order: Their indices, sorted by class.
        dead: An entry is true for one that wins no training row at the end.
    """

    def __init__(self, run: TableRun, canvas: Canvas) -> None:
        self.setup, self.fit, self.theme, self.K = run.setup, run.fit, canvas.theme, run.setup.K
        self.path, self.times = run.trained.path, run.trained.on_path / run.fit.N
        self.now = Moment(self.times, canvas.options.cursor)
        self.classes: list[int] | None = run.setup.prototype_classes.tolist() if run.setup.rule.supervised else None
        self.order: list[int] = np.argsort(self.classes or np.zeros(self.K), kind="stable").tolist()
        self.dead = run.dead

    def class_name(self, S: int) -> str:
        """Return the name of a prototype's class as markup, or "" if it has none."""
        return shortened(self.fit.class_titles[self.classes[S]], 20) if self.classes else ""

    def name(self, S: int) -> str:
        """Return the markup that names a prototype and its class."""
        name, state = prototype_name(S), " (dead)" if self.dead[S] else ""
        if not self.classes:
            return worded(name + state, name)
        return worded(f"{name}: {self.class_name(S)}{state}", f"{name}: {markup(self.setup.labels[S])}")

    def colour(self, S: int) -> str:
        """Return a prototype's colour, which is that of its class if it has one."""
        is_named = self.K <= MOST_NAMED
        if not self.classes:
            return self.theme.neutral(S if is_named else 0)
        return self.theme.class_colour(self.classes[S], self.classes[:S].count(self.classes[S]) if is_named else 0)
