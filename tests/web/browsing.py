"""A browser tab without the browser: edits and changes of page through links, and what the controls then show."""

from lvqdash.figures.theme import Theme
from lvqdash.scenario.links import read_link, write_link
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.jobs import RequestRunner
from lvqdash.web.framework.screen import Screen
from lvqdash.web.pages.studies.schedule import search_values
from lvqdash.web.pages.studies.sweep import axis_values
from lvqdash.web.panels.data import show_data
from lvqdash.web.server.cache import Cache
from lvqdash.web.site import PAGES

LEARNING, EQUILIBRIUM, STUDIES = "/", "/equilibrium", "/studies"


class Tab:
    """It computes nothing, which makes it quick."""

    def __init__(self, link="", path=LEARNING):
        self.path, self.links, self.last_with_time = path, {path: link}, None
        self.edit()

    def edit(self, *edits):
        page, context = PAGES[self.path], Context(Theme(), RequestRunner(Cache.none(), {}, advance=False))
        before, faults = page.open(read_link(self.links.get(self.path, "")))
        assert faults == []
        revision = page.revised(before, edits, context)
        self.state, self.refused, self.notes = revision.state, revision.refused, " ".join(revision.notes)
        self.links[self.path] = write_link(self.state.link())
        self.last_with_time = self.last_with_time if self.path == EQUILIBRIUM else self.path
        return self

    def go(self, *paths):
        """As `assets/scripts/navigation/visits.js` does."""
        for path in paths:
            sources = dict.fromkeys([self.last_with_time, self.path] if path != self.path else [])
            self.path = path
            self.edit(*(("data", self.links[source]) for source in sources if source not in (None, path)))
            assert self.refused == {}
        return self

    @property
    def scenario(self):
        return self.state.scenario

    @property
    def values(self):
        """By the controls' keys, with those of both studies that have any."""
        screen, scenario, view = Screen(), self.scenario, self.state.view
        if self.path == EQUILIBRIUM:
            show_data(scenario, view, screen)
            beta = {"beta": scenario.beta} if len(scenario.labels) == 2 else {}
            return screen.values | {"lambda": scenario.lam, "alphas": scenario.alphas[0]} | beta
        PAGES[self.path].show_panel(self.state, screen)
        return screen.values | (
            axis_values(scenario, view) | search_values(scenario, view) if self.path == STUDIES else {}
        )

    @property
    def priors(self):
        values = self.values
        return [values[f"clusters.{sigma}.p"] for sigma in range(len(self.scenario.clusters))]
