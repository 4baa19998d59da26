"""Many scenarios, each reduced to one reading, as a job."""

import logging
from collections.abc import Callable
from typing import Any

from lvqdash.jobs.runner import Runner
from lvqdash.jobs.series import Items, Series
from lvqdash.status import Status
from lvqdash.tasks.result import Reading

NUMERICAL_FAULTS = (ArithmeticError, ValueError, RuntimeError)
_log = logging.getLogger(__name__)


class Readings(Items[Reading]):
    """The progress of `readings_job`."""


def failure(error: Exception) -> str:
    """The message of a point that has failed. The others are not lost for it, but the log hears of it."""
    _log.warning("%s: %r", Status.FAILED.message, error)
    return f"{Status.FAILED.message}: {error}"[:300]


def readings_job(question: Any, label: str, count: int, read: Callable[[int, Runner], Reading]) -> Series[Reading]:
    def item(index: int, runner: Runner) -> Reading:
        try:
            return read(index, runner)
        except NUMERICAL_FAULTS as error:
            return Reading(Status.FAILED, message=failure(error))

    return Series(question, label, count, item, Readings)
