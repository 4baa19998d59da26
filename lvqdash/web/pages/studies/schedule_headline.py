"""The words in which the study "Schedules" reports how its runs end."""

from collections.abc import Mapping

from lvqdash.status import Status
from lvqdash.tasks.dynamics import DynamicsResult
from lvqdash.web.pages.studies.words import setting_words
from lvqdash.web.panels.phrases import loss_number, scoring

_MOST_DIGITS = 5
"""Good schedules often differ only in the fourth or fifth digit of their last error."""
_SUBJECTS = {"own": "Your schedule", "optimised": "The best schedule found", "given": "The learner as set"}
"""The runs that a headline can be about, with the one that comes first if there are several."""
_RIVALS = {"optimised": "the best found", "fixed": "the best constant", "given": "the learner as set"}
"""The runs that it can be compared with, in the same order."""


def _last_loss(run: DynamicsResult, digits: int) -> str:
    loss = run.scenario.loss
    return loss_number(loss, getattr(run, loss)[-1], digits)


def ending(run: DynamicsResult) -> str:
    """Return a run's last error in full, or the reason why it has none."""
    if not run.complete:
        return "…"
    return _last_loss(run, _MOST_DIGITS) if run.status == Status.OK else run.status.verb


def _told_apart(run: DynamicsResult, rival: DynamicsResult) -> tuple[str, str]:
    """Return the last errors of two runs to three digits, or to more if that tells them apart."""
    for digits in range(3, _MOST_DIGITS + 1):
        if _last_loss(run, digits) != _last_loss(rival, digits):
            return _last_loss(run, digits), _last_loss(rival, digits)
    return _last_loss(run, 3), _last_loss(rival, 3)


def schedule_headline(runs: Mapping[str, DynamicsResult], loss: str, searched: str | None) -> str:
    """Return the sentence on the user's schedule, or else on the best found, beside its nearest rival.

    `runs` holds those that are known so far, by their kind. `searched` is the key whose best schedule is sought.
    """
    done = {kind: run for kind, run in runs.items() if run.complete}
    kind = next((kind for kind in _SUBJECTS if kind in done), None)
    if kind is None:
        return f"The best schedule for {setting_words(searched)} is being sought…" if searched else "Training…"
    subject, run = _SUBJECTS[kind], done.pop(kind)
    if run.status != Status.OK:
        return f"{subject} does not reach the end of training: the run {run.status.verb}."
    rival = next((kind for kind in _RIVALS if kind in done and done[kind].status == Status.OK), None)
    if rival is None:
        return f"{subject} {scoring(loss, _last_loss(run, 3))} at the end."
    own, other = _told_apart(run, done[rival])
    return f"{subject} {scoring(loss, own)} at the end, and {_RIVALS[rival]} {other}."
