"""What a page refuses to compute, since one request would hold up the server or grow too large."""

from collections.abc import Iterable
from typing import Any

from lvqdash.jobs.job import LONGEST_STEP
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.sweeps import Sweep
from lvqdash.scenario.work import MOST_SECONDS

PAGE_WORK = 600
"""The estimated seconds of the most that a page takes on."""
_MOST_NUMBERS = 300_000
"""In the progress of all jobs of one request."""
_BY_FILE = "Or choose Export → Scenario file, and compute it with: lvqdash run scenario.json"
_NOR_BY_FILE = f"The command lvqdash run takes on at most {MOST_SECONDS:,} s."
_BY_LINK = 'Or copy this page\'s link, and draw it with: lvqdash run "LINK" -o report.html'


def seconds_of(scenario: Scenario) -> float:
    return Sweep(scenario).seconds if scenario.sweep else scenario.seconds


def _too_long(scenario: Scenario) -> str:
    """The refusal, if there is one."""
    kinds = Sweep(scenario).kinds if scenario.sweep else [(scenario, 1)]
    seconds = sum(point.seconds * count for point, count in kinds)
    advice = f"{scenario.lighter}. {_BY_FILE if seconds <= MOST_SECONDS else _NOR_BY_FILE}"
    if seconds > PAGE_WORK:
        return f"Not computed: this would take about {seconds:,.0f} s, and a page's limit is {PAGE_WORK} s; {advice}"
    if max(point.longest_step for point, _ in kinds) > LONGEST_STEP:
        return f"Not computed: one step of this is too long for a shared server; {advice}"
    return ""


class WorkLimits:
    """Judges the scenarios of one request, in the order in which they are asked for."""

    def __init__(self) -> None:
        self._refusals, self._numbers = dict[Scenario, str](), 0

    def _judged(self, scenario: Scenario) -> str:
        if refusal := _too_long(scenario):
            return refusal
        if scenario.numbers_held > _MOST_NUMBERS:
            return f"Not computed: this is too large for a page; {scenario.lighter}. {_BY_FILE}"
        if self._numbers + scenario.numbers_held > _MOST_NUMBERS:
            advice = f"remove a pin, or {scenario.lighter}"
            return f"Not all is computed: together these runs are too large for a page; {advice}. {_BY_LINK}"
        self._numbers += scenario.numbers_held
        return ""

    def admit(self, scenario: Scenario) -> bool:
        if scenario not in self._refusals:
            self._refusals[scenario] = self._judged(scenario)
        return not self._refusals[scenario]

    @property
    def admitted(self) -> set[Scenario]:
        return {scenario for scenario, refusal in self._refusals.items() if not refusal}

    def refusal(self, scenarios: Iterable[Scenario]) -> str:
        """The first among those that have been judged."""
        return next(filter(None, map(self._refusals.get, scenarios)), "")

    def words(self) -> dict[str, Any]:
        """What stands in place of a screen's remark, and of its headline if the page's own scenario is refused."""
        remark = self.refusal(self._refusals)
        headline = {"headline": "Too much work for a page"} if next(iter(self._refusals.values()), "") else {}
        return headline | {"remark": remark} if remark else {}
