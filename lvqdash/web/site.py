"""The pages, the content and the dialogs, put together."""

from functools import partial
from typing import Any

from lvqdash.content.lesson import Lesson
from lvqdash.content.loader import ContentLoader
from lvqdash.content.schema import Preset
from lvqdash.schema.errors import ScenarioError
from lvqdash.web.dialogs.dispatch import answer_dialog
from lvqdash.web.framework.callback import Site
from lvqdash.web.framework.page import Page
from lvqdash.web.framework.scenario_page import ScenarioPage
from lvqdash.web.offline.saving import next_part
from lvqdash.web.pages.equilibrium.page import EquilibriumPage
from lvqdash.web.pages.gallery import Gallery
from lvqdash.web.pages.learning.page import LearningPage
from lvqdash.web.pages.lessons.page import Lessons
from lvqdash.web.pages.playground.page import PlaygroundPage
from lvqdash.web.pages.studies.page import StudiesPage

SCENARIO_PAGES: dict[str, ScenarioPage[Any, Any]] = {
    page.name: page for page in (PlaygroundPage(), LearningPage(), EquilibriumPage(), StudiesPage())
}
"""The pages that show a scenario, by the names that presets and lessons use."""
GALLERY, LESSONS = Gallery(SCENARIO_PAGES), Lessons(SCENARIO_PAGES)
_IN_THE_BAR: list[Page] = [*SCENARIO_PAGES.values(), GALLERY, LESSONS]
PAGES = {page.path: page for page in _IN_THE_BAR}
"""All pages by their paths, in the order of the top bar."""


def _check(item: Preset | Lesson) -> list[ScenarioError]:
    """Open a lecturer's preset or lesson on its page. Raise if that fails, and return any lesser faults."""
    if isinstance(item, Lesson):
        return list(LESSONS.check(item))
    SCENARIO_PAGES[item.page].read(item.as_link())
    return []


SITE = Site(PAGES, ContentLoader(_check), partial(answer_dialog, SCENARIO_PAGES, partial(next_part, PAGES)))
