"""The limits of the work that a page takes on, so that no request holds up the server or grows too large."""

from collections.abc import Iterable

from lvqdash.jobs.job import LONGEST_STEP
from lvqdash.prices.estimate import Estimate
from lvqdash.prices.limit import MOST_SECONDS, check_seconds, whole_estimate
from lvqdash.scenario.common import Scenario
from lvqdash.schema.errors import ScenarioError

PAGE_WORK = 600
"""The estimated seconds of the longest computation that a page takes on."""
_MOST_NUMBERS = 300_000
"""The most numbers that the progress of all jobs of one request may hold together."""
_MOST_OF_ONE_RUN = 200_000
"""The most of those numbers that one training on a table may hold."""
_BY_FILE = "Or choose Export → Scenario file, and compute it with: lvqdash run scenario.json"
_NOR_BY_FILE = f"The command lvqdash run takes on at most {MOST_SECONDS:,} s."
_BY_LINK = 'Or copy this page\'s link, and draw it with: lvqdash run "LINK" -o report.html'


def seconds_of(scenario: Scenario) -> float:
    """Return the estimated time that a scenario takes, with all points of its sweep."""
    return whole_estimate(scenario).seconds


def check_training(cost: Estimate, seconds: float) -> None:
    """Raise `ScenarioError` if training on a table takes more than so many seconds, or is too large for a page.

    The `cost` is that on the actual rows, whereas `WorkLimits` cannot know the size of the user's table.
    """
    advice = cost.advice_on_time
    if cost.seconds <= MOST_SECONDS:
        advice = f"{advice}. {_BY_FILE}"
    check_seconds(cost._replace(key="", advice_on_time=advice), seconds)
    if cost.longest_step > LONGEST_STEP or cost.numbers_held > _MOST_OF_ONE_RUN:
        raise ScenarioError(f"this is too large for a page; {cost.advice}")


class WorkLimits:
    """This judges the scenarios of one request, in the order in which they are asked for."""

    def __init__(self) -> None:
        self.refusals: dict[Scenario, str] = {}
        """The reason why each scenario is refused, or an empty text. The first scenario is the page's own."""
        self._numbers = 0

    def _judged(self, scenario: Scenario) -> str:
        """Return why a scenario is refused. If it is not, count its numbers and return an empty text."""
        cost = whole_estimate(scenario)
        advice = f"{cost.advice}. {_BY_FILE if cost.seconds <= MOST_SECONDS else _NOR_BY_FILE}"
        if cost.seconds > PAGE_WORK:
            problem = f"this would take about {cost.seconds:,.0f} s, and a page's limit is {PAGE_WORK} s"
            return f"Not computed: {problem}; {advice}"
        if cost.longest_step > LONGEST_STEP:
            return f"Not computed: one step of this is too long for a shared server; {advice}"
        if cost.numbers_held > _MOST_NUMBERS:
            return f"Not computed: this is too large for a page; {cost.advice}. {_BY_FILE}"
        if self._numbers + cost.numbers_held > _MOST_NUMBERS:
            advice = f"remove a pin, or {cost.advice}"
            return f"Not all is computed: together these runs are too large for a page; {advice}. {_BY_LINK}"
        self._numbers += cost.numbers_held
        return ""

    def admit(self, scenario: Scenario) -> bool:
        """Return whether a scenario may be computed. Each is judged only once."""
        if scenario not in self.refusals:
            self.refusals[scenario] = self._judged(scenario)
        return not self.refusals[scenario]

    @property
    def admitted(self) -> set[Scenario]:
        """Return the scenarios that have been admitted so far."""
        return {scenario for scenario, refusal in self.refusals.items() if not refusal}

    def refusal(self, scenarios: Iterable[Scenario]) -> str:
        """Return the first refusal among these scenarios, or an empty text. None is judged anew."""
        return next(filter(None, map(self.refusals.get, scenarios)), "")
