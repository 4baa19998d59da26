"""Small pictures of plots. Each is drawn by a job, so that a page need not wait and the server's cache keeps it."""

import logging
from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from lvqdash.figures.plot import Plot
from lvqdash.figures.theme import Theme
from lvqdash.figures.variants import still
from lvqdash.jobs.job import PART, Job, P, Progress
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import NotCompiled
from lvqdash.scenario.common import Scenario
from lvqdash.schema.errors import ScenarioError
from lvqdash.tasks.result import Result
from lvqdash.tasks.sweep import compute
from lvqdash.web.framework.jobs import Pending, RequestRunner
from lvqdash.web.framework.limits import WorkLimits, seconds_of
from lvqdash.web.framework.thumbnail_svg import svg_of

_MOST_PICTURES = 40
_MOST_LETTERS = 40_000
"""The size of the largest picture. The browser sends those that it has with each request, until all are drawn."""
_MOST_WORK = 4 * PART
"""A picture whose results take more work than this is left out."""
_DRAWING_WORK = PART / 3
_log = logging.getLogger(__name__)
Svg = Annotated[str, Field(max_length=_MOST_LETTERS)]


class Wanted(NamedTuple):
    """A plot of which a picture is to be drawn."""

    question: Any
    """The JSON that says all that the plot depends on."""
    plot: Callable[[], Plot]


class Drawn(Progress):
    """A picture as SVG, in both themes. The texts are empty until it is `done`, or if there is none."""

    done: bool = False
    light: Svg = ""
    dark: Svg = ""


class _TooLong(Exception):
    """A picture would take more work than it is worth."""


class _ThriftyRunner(Runner):
    """A runner that does each job to its end, but raises `_TooLong` once all together have taken `_MOST_WORK`."""

    def __init__(self) -> None:
        super().__init__()
        self.spent = 0.0
        self._limits = WorkLimits()

    def spend(self, work: float) -> None:
        self.spent += work

    def run(self, job: Job[P]) -> P:
        progress = job.begin()
        while not job.is_done(progress):
            if self.spent > _MOST_WORK:
                raise _TooLong
            self.spend(job.advance(progress))
        return progress

    def result(self, scenario: Scenario, details: tuple[str, ...]) -> Result:
        """Return a scenario's result with these details, unless its price shows beforehand that it is too long."""
        if not self._limits.admit(scenario) or 1e6 * seconds_of(scenario) > _MOST_WORK:
            raise _TooLong
        return compute(scenario, self).detailed(details, self)


class _PictureJob(Job[Drawn]):
    """This draws a picture in one part."""

    label = "Drawing"

    def __init__(self, wanted: Wanted) -> None:
        self.question, self._plot = ["picture", wanted.question], wanted.plot

    def begin(self) -> Drawn:
        return Drawn()

    def share_done(self, progress: Drawn) -> float:
        return float(progress.done)

    def advance(self, progress: Drawn) -> float:
        runner = _ThriftyRunner()
        try:
            plot, result = self._plot(), cache(runner.result)
            light, dark = (svg_of(still(plot.draw(result, Theme(dark=dark)))) for dark in (False, True))
            if max(len(light), len(dark)) <= _MOST_LETTERS:
                progress.light, progress.dark = light, dark
        except (_TooLong, ScenarioError):
            pass
        except NotCompiled:
            raise
        except Exception:  # One picture must not cost the whole page.
            _log.exception("A picture could not be drawn")
        progress.done = True
        return runner.spent + _DRAWING_WORK


def thumbnails_of(wanted: Mapping[str, Wanted], runner: RequestRunner) -> tuple[dict[str, Drawn], Pending | None]:
    """Return each picture as far as this request takes it, and the work that waits for a kernel, if there is any."""
    pictures, waiting, mark = {name: Drawn(done=True) for name in wanted}, None, runner.mark()
    for name in list(wanted)[:_MOST_PICTURES]:
        try:
            pictures[name] = runner.run(_PictureJob(wanted[name]))
        except NotCompiled:
            # The page stays in use. While the runner is busy it begins nothing, and the browser asks ever less often.
            pictures[name], waiting = Drawn(), Pending(label=_PictureJob.label, share=0)
            runner.busy = True
    if not waiting:
        runner.release(mark)
    return pictures, waiting
