"""The mode that shows a learned matrix: the columns' relevances, the matrix itself, and the rows in its plane."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from dash import html

from lvqdash.figures.plot import Plot
from lvqdash.rules import Rule
from lvqdash.scenario.data import Data
from lvqdash.solvers.data.setup import Setup
from lvqdash.web.pages.mode import Cards, Headline, PageMode
from lvqdash.web.panels.formulas import prose_card, strength_in_formulas

_PLOTS = ("learned_plane", "relevances", "matrix", "eigenvalues")
_STEP = r"""The distance has a matrix $\Lambda = \Omega^\top \Omega$, which starts as the unit matrix. With
$x_S = \xi - w_S$, each example $\xi$ moves every prototype $S$ by

$$
\Delta w_S = \frac{\eta}{N}\, f_S\, \Lambda x_S, \qquad d_S = x_S^\top \Lambda x_S
$$

where $\eta$ is the learning rate, $N$ the number of columns and $d_S$ the squared distance. The rule sets the strength
$f_S$.

"""
_SATO_AND_YAMADA = r"In Sato and Yamada's form, $d_J - d_W$ is divided by $d_J + d_W$, and both are learned distances."
_MATRIX = r"""The same example moves the matrix by

$$
\Delta \Omega = -\frac{\rho \eta}{N}\, \Omega \sum_S f_S\, x_S\, x_S^\top
$$

and $\Omega$ is then rescaled so that the diagonal of $\Lambda$ has the mean 1. That diagonal holds the columns'
relevances. This is GMLVQ, by Schneider, Biehl and Hammer (2009).

Its theory is approximate. It takes each class as a Gaussian with the mean and the covariance of its training rows, and
neglects the fluctuations of $\Omega$.
"""


def matrix_in_formulas(rule: Rule) -> list[html.Section]:
    """Return the cards about a rule's step under a learned matrix, and about the step of that matrix."""
    step = _STEP + strength_in_formulas(rule) + (_SATO_AND_YAMADA if rule.normalised else "")
    return [prose_card(rule.long_title(), step), prose_card("The learned matrix", _MATRIX)]


@dataclass
class LearnedMetric(PageMode[Data]):
    """The plots of the matrix. It builds on `Training`, whose plots make room for them."""

    setup: Setup[Data]
    pins: Mapping[str, Setup[Data]]

    @property
    def _replaces_points(self) -> bool:
        return not self.setup.fit.view.is_whole and self.setup.place != "points"

    def arrange(self, cards: Cards) -> None:
        """Put the learned plane in place of the points, unless those show the cells or have starts to drag.

        Where three plots fit, the relevances join it. What gives way moves to the tab of the prototypes.
        """
        setup, theme = self.setup, self.context.theme
        self.screen.plots |= {name: partial(Plot, name, setup.scenario, {}, self.view.options()) for name in _PLOTS}
        pins = {role: pin.scenario for role, pin in self.pins.items()}
        self.screen.plots["relevances"] = partial(Plot, "relevances", setup.scenario, pins, self.view.options())
        if self._replaces_points:
            *displaced, beside = cards.main
            cards.tabs["prototypes"] = [*displaced, *cards.tabs.get("prototypes", [])]
            cards.main = ["learned_plane", beside]
            if theme.scale > 1:
                cards.reserve.append("relevances")
            elif not theme.compact and beside != "ranking":
                cards.main = ["relevances", beside, "learned_plane"]
        cards.tabs["metric"] = [name for name in _PLOTS if name not in cards.main]

    def show_results(self, headline: Headline) -> None:
        """Let the player set off at its full pace, unless the points are in view to show each example."""
        timeline, only = self.screen.timeline, self.context.only
        if timeline and timeline.stepping and ("points" not in only if only else self._replaces_points):
            timeline.stepping["is_brisk"] = True
