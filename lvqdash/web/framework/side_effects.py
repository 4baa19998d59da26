"""Saying what an edit had to change besides the control that was touched."""

from collections.abc import Iterator
from typing import Any

from lvqdash.figures.names import equation
from lvqdash.figures.text import subscript
from lvqdash.scenario.common import Scenario
from lvqdash.scenario.edits.priors import scheduled, starting_priors
from lvqdash.scenario.equilibrium import StoredSet
from lvqdash.scenario.learner import Learner
from lvqdash.schema.parameters import Schedule
from lvqdash.web.framework.own_work import about_own_work
from lvqdash.web.framework.state import PageState


def _of_priors(before: Scenario, after: Scenario, key: str, typed: tuple[int, ...]) -> Iterator[str]:
    old, new = (scenario.to_dict()["clusters"] for scenario in (before, after))
    if (sigma := scheduled(old)) is not None and key != "priors.shape" and scheduled(new) is None:
        yield f"p{subscript(sigma)} no longer follows a schedule."
    if key.startswith("clusters.") and key.endswith(".p"):
        priors = enumerate(zip(starting_priors(old), starting_priors(new), strict=True))
        moved = [s for s, (was, now) in priors if s in typed and key != f"clusters.{s}.p" and abs(was - now) > 1e-9]
        if moved:
            yield f"{' and '.join(f'p{subscript(s)}' for s in moved)} gave way, so that the priors sum to 1."


def _of_prototypes(before: Learner, after: Learner, key: str) -> Iterator[str]:
    if len(before.labels) != len(after.labels) and key not in ("K", "data"):
        yield f"K is now {len(after.labels)}: {after.rule.title} needs a prototype for each class."
    pairs = enumerate(zip(before.labels, after.labels, strict=False))
    if after.rule.supervised and any(was != now and key != f"prototypes.{S}" for S, (was, now) in pairs):
        yield f"The prototypes' labels are now {', '.join(map(str, after.labels))}, so that they serve the classes."
    lost = [f"{name}(0)" for name in "RQ" if getattr(before.init, name) and not getattr(after.init, name)]
    if lost and key != "init.reset":
        yield f"Your {' and '.join(lost)} did not fit these clusters, and went back to the default."


def _of_rule(before: Learner, after: Learner, key: str, hold_waits: bool) -> Iterator[str]:
    if before.rule.name != after.rule.name and key not in ("rule.name", "rule.restore"):
        yield (
            f"The rule is {after.rule.title} again."
            if after.rule.supervised
            else f"The rule is {after.rule.title} for now: {before.rule.title} needs two classes or more, and a "
            "prototype for each."
        )
    if key == "view.search" and before.eta != after.eta:
        yield f"The heights are divided by {before.rule.strength:g} and η is multiplied by it, which is the same run."
    if key == "hold" and isinstance(before.eta, Schedule) and after.eta is None:
        yield "η now follows the softness, and not its own schedule."
    if key == "rule.name" and hold_waits and after.rule.soft:
        yield "The ratio of η to the softness is not held, since that would change η."


def side_effects(before: PageState[Any, Any], after: PageState[Any, Any], key: str) -> list[str]:
    """Sentences, for an edit of this key."""
    old, new = before.scenario, after.scenario
    if key == "pin.add" and before.pins == after.pins:
        return ["This is pinned already."]
    if key in ("preset", "reset"):
        return about_own_work(before, after, key)
    if old is new or key == "pin.open":
        return []
    said = list(_of_priors(old, new, key, before.view.kept.typed))
    if key == "clusters.*.ell" and len(set(old.mixture.ell)) > 1:
        said.append("The clusters had different separations, and now all have this one.")
    if isinstance(old, Learner):
        said += [*_of_rule(old, new, key, after.view.kept.hold), *_of_prototypes(old, new, key)]
    if isinstance(old, StoredSet) and old.beta != new.beta and key != "beta":
        why = " again" if new.beta else " for now: the annealed approximation needs two prototypes and β·v < 1"
        said.append(f"{equation('β', new.beta)}{why}.")
    return said
