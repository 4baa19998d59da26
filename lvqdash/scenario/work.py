"""The limit on the work that a scenario may ask for."""

from pydantic import ValidationInfo

from lvqdash.schema.errors import ScenarioError

MOST_SECONDS = 3600
"""Of estimated work on one core."""


def work_limit(info: ValidationInfo) -> float:
    """A page sets a lower one, by `read(fields, seconds=…)`."""
    return (info.context or {}).get("seconds", MOST_SECONDS)


def check_work(seconds: float, limit: float, key: str, advice: str) -> None:
    if seconds > limit:
        raise ScenarioError(f"this would take about {seconds:,.0f} s, and the limit is {limit:,.0f} s; {advice}", key)
