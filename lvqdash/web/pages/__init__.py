"""The pages."""

from typing import Any

from lvqdash.web.framework.page import Page
from lvqdash.web.framework.reply import Responder
from lvqdash.web.pages.equilibrium.page import EquilibriumPage
from lvqdash.web.pages.gallery import Gallery
from lvqdash.web.pages.learning.page import LearningPage
from lvqdash.web.pages.lessons.page import Lessons
from lvqdash.web.pages.studies.page import StudiesPage

WORKBENCHES: dict[str, Page[Any, Any]] = {
    page.name: page for page in (LearningPage(), EquilibriumPage(), StudiesPage())
}
"""The pages with a scenario, by name."""
GALLERY, LESSONS = Gallery(WORKBENCHES), Lessons(WORKBENCHES)
_ALL: list[Responder] = [*WORKBENCHES.values(), GALLERY, LESSONS]
PAGES = {page.path: page for page in _ALL}
