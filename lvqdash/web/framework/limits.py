"""What a page refuses to compute, since one request would hold up the server or grow too large."""

from collections.abc import Iterable
from typing import Any

from lvqdash.jobs.job import LONGEST_STEP
from lvqdash.prices.estimate import Estimate
from lvqdash.prices.limit import MOST_SECONDS, whole_estimate
from lvqdash.scenario.common import Scenario

PAGE_WORK = 600
"""The estimated seconds of the most that a page takes on."""
_MOST_NUMBERS = 300_000
"""In the progress of all jobs of one request."""
_BY_FILE = "Or choose Export → Scenario file, and compute it with: lvqdash run scenario.json"
_NOR_BY_FILE = f"The command lvqdash run takes on at most {MOST_SECONDS:,} s."
_BY_LINK = 'Or copy this page\'s link, and draw it with: lvqdash run "LINK" -o report.html'


def seconds_of(scenario: Scenario) -> float:
    return whole_estimate(scenario).seconds


def _too_long(cost: Estimate) -> str:
    """The refusal, if there is one."""
    seconds = cost.seconds
    advice = f"{cost.advice}. {_BY_FILE if seconds <= MOST_SECONDS else _NOR_BY_FILE}"
    if seconds > PAGE_WORK:
        return f"Not computed: this would take about {seconds:,.0f} s, and a page's limit is {PAGE_WORK} s; {advice}"
    if cost.longest_step > LONGEST_STEP:
        return f"Not computed: one step of this is too long for a shared server; {advice}"
    return ""


class WorkLimits:
    """Judges the scenarios of one request, in the order in which they are asked for."""

    def __init__(self) -> None:
        self._refusals, self._numbers = dict[Scenario, str](), 0

    def _judged(self, scenario: Scenario) -> str:
        cost = whole_estimate(scenario)
        if refusal := _too_long(cost):
            return refusal
        if cost.numbers_held > _MOST_NUMBERS:
            return f"Not computed: this is too large for a page; {cost.advice}. {_BY_FILE}"
        if self._numbers + cost.numbers_held > _MOST_NUMBERS:
            advice = f"remove a pin, or {cost.advice}"
            return f"Not all is computed: together these runs are too large for a page; {advice}. {_BY_LINK}"
        self._numbers += cost.numbers_held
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
