"""The sentences on what an edit has changed besides its own control."""

from collections.abc import Iterator

from lvqdash.figures.text import format_number
from lvqdash.scenario.data import Data
from lvqdash.scenario.learner import ALTERING
from lvqdash.tables.drawn import MOST_DRAWN
from lvqdash.web.framework.scenario_page import BEGIN_ANEW
from lvqdash.web.pages.learner import note_on_drawing, notes_on_features, notes_on_metric
from lvqdash.web.pages.playground.view import PlaygroundState
from lvqdash.web.panels.phrases import counted


def _reason_for_count(scenario: Data) -> str:
    """Return the end of a sentence on why the number of prototypes has changed, if the rule is the reason."""
    if scenario.rule.is_map:
        return ", to fill the rows of the grid"
    return f": {scenario.rule.title} needs one for each class" if scenario.rule.supervised else ""


def _on_learner(old: Data, new: Data, key: str) -> Iterator[str]:
    if old.rule.name != new.rule.name and key not in ("rule.name", "rule.restore"):
        why = "again" if new.rule.supervised else f"for now: {old.rule.title} needs labels"
        yield f"The rule is {new.rule.title} {why}."
    if key != "K" and old.count and new.count and old.count != new.count:
        yield f"There are now {new.count} prototypes{_reason_for_count(new)}."
    was_placed, is_placed = (bool(each.init.points or each.init.is_spelt_out) for each in (old, new))
    if was_placed and not is_placed and key != "init.at":
        yield "Your starts do not fit here, and went back to the usual ones."


def _on_other_data(old: Data, new: Data) -> Iterator[str]:
    for key in (key for key in old.alterations if key not in new.alterations):
        yield f"The {ALTERING[key].name.lower()} is now 0: only Gaussian clusters have it."
    if old.features and not new.features:
        yield "The groups of features are put aside with their clusters: only Gaussian clusters have them."
    changes = []
    if old.count and not new.count:
        changes.append("one prototype for each class")
    if old.eta != new.eta and isinstance(new.eta, float):
        changes.append(f"η = {format_number(new.eta)}")
    if isinstance(old.init.at, str) and not new.init.at:
        changes.append("the usual start")
    if new.epochs and not old.epochs:
        changes.append(counted(new.epochs, "epoch"))
    if old.runs != new.runs:
        changes.append(counted(new.runs, "run"))
    if old.dataset.test_share != new.dataset.test_share:
        changes.append(f"a held-out share of {format_number(new.dataset.test_share)}")
    if changes:
        yield f"To suit these data, training now has: {', '.join(changes)}."


def notes_on(before: PlaygroundState, after: PlaygroundState, key: str) -> Iterator[str]:
    """Yield a sentence on each thing that an edit of this key has changed, besides the control that was touched."""
    old, new = before.scenario, after.scenario
    if after.view.painted and after.view.painted == old.dataset.points and not key.startswith("paint"):
        way = "Restore yours" if new.dataset.is_drawn else "Paint your own"
        yield f"Your points are put aside. {way} brings them back."
    yield from note_on_drawing(before, after, key)
    if key in (*BEGIN_ANEW, "pin.open") or old is new:
        return
    yield from _on_learner(old, new, key)
    if not (after.view.kept.metric_rate and new.rule.can_learn_metric):
        # Otherwise the columns are too many, which the page says for as long as they are.
        yield from notes_on_metric(before, after, key)
    if old.is_on_clusters and new.is_on_clusters:
        yield from notes_on_features(old, new, key)
    if key == "source":
        yield from _on_other_data(old, new)
    if key == "paint" and len(new.dataset.points or ()) == MOST_DRAWN:
        yield f"There is room for {MOST_DRAWN} points, and it is now full. Erase some to paint more."
    if key != "dataset.dimension" and old.is_on_clusters and new.is_on_clusters and new.dimension > old.dimension:
        yield f"The dimension is now {new.dimension}, to hold these clusters."
