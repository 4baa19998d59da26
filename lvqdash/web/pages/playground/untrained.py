"""The modes in which nothing is trained: the learner does not suit the rows, or a table waits for its owner."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from lvqdash.figures.data.offer import OFFERS
from lvqdash.figures.parts import Canvas, Figure, blank
from lvqdash.figures.plot import Compute, Plot
from lvqdash.figures.points.run import points_figure
from lvqdash.figures.theme import Theme
from lvqdash.rules.steps import Steps
from lvqdash.scenario.data import Data
from lvqdash.schema.errors import ScenarioError
from lvqdash.tables.fit import Fit
from lvqdash.tasks.result import Result
from lvqdash.tasks.scene import Scene, Singles
from lvqdash.web.framework.screen import Importance, Slot, as_sentence
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.mode import Cards, Headline, PageMode
from lvqdash.web.pages.playground.painting import brush_of
from lvqdash.web.pages.playground.table_panel import waiting_card

_MOST_SHOWN, _MOST_SHOWN_OF_OWN = 1000, 400
_TITLES = {name: offer.title for name, offer in OFFERS.items() if name != "plane"} | {
    "kmeans": "Batch k-means",
    "elbow": "How many prototypes?",
    "ranking": "Which rule?",
}


@dataclass(frozen=True)
class Refused(Plot):
    """A plot without a result. It shows the bare points of a `scene`, or else nothing, and an export says why."""

    scene: Scene | None = None

    def results(self, compute: Compute, further: tuple[str, ...] = ()) -> tuple[Result, dict[str, Result]]:
        raise ScenarioError(self.refusal)

    def draw(self, compute: Compute, theme: Theme) -> Figure:
        if self.scene is None:
            return blank(theme, _TITLES[self.figure], "Not computed: the line above says why.")
        return points_figure(self.scene, Canvas(theme, {}, self.options))


def _bare_scene(scenario: Data, fit: Fit | None) -> Scene:
    """Return the rows as a scene without prototypes. Of a large table, they are an even sample."""
    points, classes, held_out = np.zeros((0, 2)), np.zeros(0, np.int64), np.zeros(0, bool)
    if fit:
        count = len(fit.train.xi) + len(fit.test.xi)
        most = _MOST_SHOWN_OF_OWN if scenario.dataset.is_own else _MOST_SHOWN
        picks = np.linspace(0, count - 1, min(count, most)).round().astype(int)
        points = np.concatenate([rows.xi @ fit.view.axes.T for rows in (fit.train, fit.test)])[picks]
        classes, held_out = np.concatenate([fit.train.classes, fit.test.classes])[picks], picks >= len(fit.train.xi)
    none, nobody = np.zeros(0, np.int64), np.zeros((1, 0, 2))
    return Scene(
        rule=scenario.rule, axes=fit.view.names if fit else ("x", "y"), is_whole=not fit or fit.view.is_whole,
        points=points, classes=classes, held_out=held_out, class_names=fit.class_titles if fit else [],
        prototype_classes=None, times=np.zeros(1), shown=np.zeros(1, np.int64), w=nobody,
        singles=Singles(np.zeros((0, 2)), none, none, np.zeros(0, bool), np.zeros((0, 0))),
        epoch=len(fit.train.xi) if fit else 0, arrive_in_turn=False, half_widths=np.zeros(1), has_weight_decay=False,
        lattice=np.zeros((0, 2), np.int64), dead=np.zeros(0, bool), k_means=nobody, can_drag=False,
        can_paint=scenario.dataset.name == "drawn",
    )  # fmt: skip


@dataclass
class Untrained(PageMode[Data]):
    """The bare points, and the reason why nothing is trained on them. They can still be painted."""

    fit: Fit | None
    problem: ScenarioError

    def arrange(self, cards: Cards) -> None:
        # A page judges the work of each plot's scenario, and these plots ask for none.
        idle = self.scenario.model_copy(update={"runs": 1, "alpha_max": 1.0})
        refused = partial(Refused, scenario=idle, refusal=f"nothing is trained: {in_words(self.problem)}")
        options = self.view.options()._replace(brush=brush_of(self.state))
        self.screen.plots |= {name: partial(refused, name) for name in _TITLES}
        if not isinstance(self.scenario.rule, Steps):
            del self.screen.plots["editor"]
        scene = _bare_scene(self.scenario, self.fit)
        self.screen.plots["points"] = partial(refused, "points", options=options, scene=scene)
        cards.main = ["points", self.view.beside if self.view.beside in self.screen.plots else "curve"]

    def show_results(self, headline: Headline) -> None:
        if self.scenario.dataset.name == "drawn" and not self.scenario.dataset.points:
            headline.finding = "waits for your points"
            self.screen.say(Importance.REFUSAL, "There are no points yet. Click or drag on the plot to paint some.")
        else:
            headline.finding = "is not trained"
            self.screen.say(Importance.REFUSAL, as_sentence(in_words(self.problem)))


@dataclass
class WaitingTable(PageMode[Data]):
    """A card that says what a table needs, while it cannot be used or its owner has not checked it."""

    is_usable: bool

    def arrange(self, cards: Cards) -> None:
        cards.main = ["waiting"]
        cards.special["waiting"] = Slot(self.is_usable, lambda: waiting_card(self.is_usable))

    def show_results(self, headline: Headline) -> None:
        headline.subject, headline.finding = "The table", "waits for you to choose its columns and classes"
