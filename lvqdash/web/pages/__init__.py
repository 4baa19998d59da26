"""The pages."""

from typing import Any

from lvqdash.web.drawing import Responder
from lvqdash.web.page import Page
from lvqdash.web.pages.equilibrium import EquilibriumPage
from lvqdash.web.pages.gallery import Gallery
from lvqdash.web.pages.learning import LearningPage
from lvqdash.web.pages.lessons import Lessons
from lvqdash.web.pages.studies import StudiesPage

WORKBENCHES: dict[str, Page[Any, Any]] = {
    page.name: page for page in (LearningPage(), EquilibriumPage(), StudiesPage())
}
"""The pages with a scenario, by name."""
GALLERY, LESSONS = Gallery(WORKBENCHES), Lessons(WORKBENCHES)
_ALL: list[Responder] = [*WORKBENCHES.values(), GALLERY, LESSONS]
PAGES = {page.path: page for page in _ALL}
