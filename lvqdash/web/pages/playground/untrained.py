"""The modes in which nothing is trained: the learner does not suit the rows, or a table waits for its owner."""

from dataclasses import dataclass
from functools import partial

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
from lvqdash.tasks.scene import Scene
from lvqdash.tasks.table_run import bare_scene
from lvqdash.web.framework.screen import Importance, Slot, as_sentence
from lvqdash.web.framework.wording import in_words
from lvqdash.web.pages.mode import Cards, Headline, PageMode
from lvqdash.web.pages.playground.painting import brush_of
from lvqdash.web.pages.playground.table_panel import waiting_card

_TITLES = {name: offer.title for name, offer in OFFERS.items() if name != "plane"} | {
    "kmeans": "Batch k-means",
    "elbow": "How many prototypes?",
    "ranking": "Which rule?",
}


@dataclass(frozen=True)
class Refused(Plot):
    """A plot without a result. It shows the bare points of a `scene`, or else nothing.

    Its scenario can be exported, and any other export says why there is nothing.
    """

    scene: Scene | None = None

    def results(self, compute: Compute, further: tuple[str, ...] = ()) -> tuple[Result, dict[str, Result]]:
        raise ScenarioError(self.refusal)

    def draw(self, compute: Compute, theme: Theme) -> Figure:
        if self.scene is None:
            return blank(theme, _TITLES[self.figure], "Not computed: the line above says why.")
        return points_figure(self.scene, Canvas(theme, {}, self.options))


@dataclass
class Untrained(PageMode[Data]):
    """The bare points, and the reason why nothing is trained on them. They can still be painted."""

    fit: Fit | None
    problem: ScenarioError

    def arrange(self, cards: Cards) -> None:
        refused = partial(Refused, scenario=self.scenario, refusal=f"nothing is trained: {in_words(self.problem)}")
        options = self.view.options()._replace(brush=brush_of(self.state))
        self.screen.plots |= {name: partial(refused, name) for name in _TITLES}
        if not isinstance(self.scenario.rule, Steps):
            del self.screen.plots["editor"]
        scene = bare_scene(self.scenario, self.fit)
        self.screen.plots["points"] = partial(refused, "points", options=options, scene=scene)
        cards.main = ["points", self.view.beside if self.view.beside in self.screen.plots else "curve"]

    def show_results(self, headline: Headline) -> None:
        if self.scenario.dataset.is_drawn and not self.scenario.dataset.points:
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
