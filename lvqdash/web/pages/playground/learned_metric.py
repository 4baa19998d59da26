"""The mode that shows a learned matrix: the columns' relevances, the matrix itself, and the rows in its plane."""

from dataclasses import dataclass
from functools import partial

from lvqdash.figures.plot import Plot
from lvqdash.scenario.data import Data
from lvqdash.solvers.data.setup import Setup
from lvqdash.web.framework import controls
from lvqdash.web.framework.screen import Slot
from lvqdash.web.pages.mode import Cards, PageMode

_PLOTS = ("learned_plane", "relevances", "matrix", "eigenvalues")


@dataclass
class LearnedMetric(PageMode[Data]):
    """The plots of the matrix. It builds on `Training`, whose plots make room for them."""

    setup: Setup[Data]

    def arrange(self, cards: Cards) -> None:
        """Put the learned plane in place of the points, unless those show the cells or have starts to drag.

        Where three plots fit, the relevances join it. What gives way moves to the tab of the prototypes.
        """
        setup, theme = self.setup, self.context.theme
        self.screen.plots |= {name: partial(Plot, name, setup.scenario, {}, self.view.options()) for name in _PLOTS}
        if not setup.fit.view.is_whole and setup.place != "points":
            *displaced, beside = cards.main
            cards.tabs["prototypes"] = [*displaced, *cards.tabs.get("prototypes", [])]
            cards.main = ["learned_plane", beside]
            if not theme.compact and theme.scale == 1 and beside != "ranking":
                cards.special["relevances"] = Slot("small", lambda: controls.plot("relevances", kind="relevances"))
                cards.main.insert(0, "relevances")
        cards.tabs["metric"] = [name for name in _PLOTS if name not in cards.main]
