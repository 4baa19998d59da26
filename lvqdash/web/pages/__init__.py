"""The pages, by path."""

from typing import Any

from lvqdash.web.page import Page
from lvqdash.web.pages.equilibrium import EquilibriumPage
from lvqdash.web.pages.learning import LearningPage
from lvqdash.web.pages.studies import StudiesPage

PAGES: dict[str, Page[Any, Any]] = {page.path: page for page in (LearningPage(), EquilibriumPage(), StudiesPage())}
