"""The part that all pages with a learner have in common."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from lvqdash.figures.names import equation
from lvqdash.scenario.dynamics import TRAINING_TIME, Dynamics, Timed
from lvqdash.scenario.edits import learner
from lvqdash.scenario.edits.drift_course import drift_course_of
from lvqdash.scenario.edits.features import NOISY, has_sliders
from lvqdash.scenario.edits.kept import Kept
from lvqdash.scenario.edits.rule import waiting_rate
from lvqdash.scenario.edits.steps import own_drawing
from lvqdash.scenario.learner import Learner
from lvqdash.schema.parameters import Schedule
from lvqdash.web.framework.context import Context
from lvqdash.web.framework.scenario_page import BEGIN_ANEW
from lvqdash.web.framework.screen import Screen
from lvqdash.web.framework.state import PageState
from lvqdash.web.pages.clusters import ClustersPage, V, is_adjusted
from lvqdash.web.panels.data import show_data
from lvqdash.web.panels.features import about_metric, show_features
from lvqdash.web.panels.learner import show_learner
from lvqdash.web.panels.phrases import NO_BREAK, amount
from lvqdash.web.panels.steps import OtherPage, show_steps

LearnerState = PageState[Dynamics, Any]
"""The state of any page that shows a learner."""
_AnyState = PageState[Any, Any]
_LONG_ENOUGH = 100.0
"""The training time shown for a scenario that has none."""


def shown_learner(scenario: Learner) -> Dynamics:
    """Return a learner as a page shows it. The page chooses its own times, up to the last one that is wanted."""
    end = scenario.end if isinstance(scenario, Timed) else getattr(scenario, "alpha_max", _LONG_ENOUGH)
    return scenario.as_task(Dynamics, {"alpha_max": max(end, TRAINING_TIME.limits[0])})


def kept_anew(state: _AnyState, fresh: _AnyState, given: Sequence[_AnyState]) -> Kept:
    """Return what the `fresh` state keeps, with the user's drawing. One that is in a `given` state is not theirs."""
    kept: Kept = fresh.view.kept
    drawing = own_drawing(state.scenario.rule, state.view.kept)
    if any(drawing == each.scenario.rule for each in given):
        drawing = None
    return kept.but(drawing=drawing or state.view.kept.drawing or kept.drawing)


def note_on_drawing(before: _AnyState, after: _AnyState, key: str) -> Iterator[str]:
    """Yield a sentence if the edit of this key has put the user's drawing aside."""
    if key in BEGIN_ANEW and after.view.kept.drawing == before.scenario.rule != after.scenario.rule:
        yield "Your drawing is put aside. Restore your drawing brings it back."


def _notes_on_rule(before: Learner, after: Learner, key: str, hold_waits: bool) -> Iterator[str]:
    """Yield what else has changed in the rule and in η. `hold_waits` says that η is to follow the softness later."""
    if before.rule.name != after.rule.name and key not in ("rule.name", "rule.restore"):
        needs = f"{before.rule.title} needs two classes or more, and a prototype for each"
        why = "again" if after.rule.supervised else f"for now: {needs}"
        yield f"The rule is {after.rule.title} {why}."
    if key == "hold" and isinstance(before.eta, Schedule) and after.eta is None:
        yield "η now follows the softness, and not its own schedule."
    if key == "rule.name" and hold_waits and after.rule.soft:
        yield "The ratio of η to the softness is not held, since that would change η."


def _notes_on_prototypes(before: Learner, after: Learner, key: str) -> Iterator[str]:
    """Yield what else has changed in the number of prototypes, their labels and their start."""
    # A view's key changes the prototypes by choosing a table, and it goes without saying that they follow its classes.
    if not key.startswith("view."):
        K = len(after.labels)
        if len(before.labels) != K and key not in ("K", "data"):
            yield f"K is now {K}: {after.rule.title} needs a prototype for each class."
        pairs = enumerate(zip(before.labels, after.labels, strict=False))
        if after.rule.supervised and any(was != now and key != f"prototypes.{S}" for S, (was, now) in pairs):
            labels = ", ".join(map(str, after.labels))
            yield f"The prototypes' labels are now {labels}, so that they serve the classes."
    lost = " and ".join(f"{name}(0)" for name in "RQ" if getattr(before.init, name) and not getattr(after.init, name))
    if lost and key != "init.reset":
        yield f"Your {lost} did not fit these clusters, and went back to the default."


def _notes_on_drift(before: Learner, after: Learner, key: str) -> Iterator[str]:
    """Yield what an edit of the drift has changed besides the control's own value."""
    if key == "drift.shape" and after.fastest_drift and not before.fastest_drift:
        yield f"The drift was 0, and now has the speed {equation('c', after.fastest_drift)}."
    if key == "drift" and drift_course_of(before.to_dict(), Kept()) is None and isinstance(after.drift, float):
        yield "The drift no longer follows a schedule."


def notes_on_metric(before: _AnyState, after: _AnyState, key: str) -> Iterator[str]:
    """Yield a sentence if an edit has put the rate of the metric aside, or has brought it back."""
    if key == "metric_rate" and waiting_rate(after.scenario, after.view.kept):
        # The line under the headline says this too, but a verdict or a warning may take its place.
        yield about_metric(after.scenario, after.view.kept)
    if key != "metric_rate" and before.scenario.metric_rate and after.view.kept.metric_rate:
        yield "The metric is not learned for now. Its rate ρ returns with a rule that can learn one."
    if key != "metric_rate" and before.view.kept.metric_rate and after.scenario.metric_rate:
        yield f"The metric is learned again, with {equation('ρ', after.scenario.metric_rate)}."


def notes_on_features(before: Learner, after: Learner, key: str) -> Iterator[str]:
    """Yield what else has changed in the groups of features."""
    old, new = before.features or (), after.features or ()
    if new and not old and key in (f"{NOISY}.variance", f"{NOISY}.signal"):
        yield f"The clusters were round. Now {amount(100 * new[1].share)}{NO_BREAK}% of the features are noisy."
    if old and not new and key == "features.round":
        yield "The groups of features are put aside. Restore the groups brings them back."
    if old and not new and key == "data":
        yield "The clusters are round now, as on the page that you came from."
    if key == "clusters.add" and any(group.overlaps or isinstance(group.variance, tuple) for group in new):
        yield "In each group of features, the new cluster has the mean variance and an even part of its signal."
    pairs = zip(old, new, strict=False)
    if key.startswith("overlaps.") and any(was.overlaps != now.overlaps for was, now in pairs):
        yield "The groups of features have their own overlaps, which were changed to sum to these."


class LearnerPage(ClustersPage[Dynamics, V]):
    """A page whose scenario is a learner over time: clusters, a rule with its parameters, and a start."""

    scenario_type = Dynamics
    edits = learner
    grids: ClassVar[tuple[str, ...]] = (*ClustersPage.grids, "init.R", "init.Q")
    other_page: OtherPage

    def show_panel(self, state: LearnerState, screen: Screen) -> None:
        """Fill the slots of the panel, and show its values."""
        show_data(state.scenario, state.view, screen)
        show_learner(state.scenario, state.view.kept, screen)
        show_features(state.scenario, state.view.kept, screen)
        show_steps(state.scenario, state.view.kept, self.other_page, screen)
        screen.values |= {"alpha_max": state.scenario.alpha_max, "init": True}
        # `assets/scripts/explanations/terms.js` needs to know which α̃ and which f are meant.
        screen.texts["vocabulary"] = "learning"

    def main_slider(self, state: LearnerState) -> str:
        return "eta"

    def admit(self, scenario: Dynamics) -> Dynamics:
        return shown_learner(scenario) if scenario.times or scenario.sweep else scenario

    def edit(self, state: LearnerState, key: str, value: Any, context: Context) -> LearnerState:
        """Let a pin that is opened keep its own rate of the metric, if its rule can learn one."""
        state = super().edit(state, key, value, context)
        if key != "pin.open":
            return state
        kept = state.view.kept
        return state.with_view_fields(kept=kept.but(metric_rate=waiting_rate(state.scenario, kept)))

    def edit_scenario(self, state: LearnerState, key: str, value: Any) -> LearnerState:
        plane = state.view.options().plane(len(state.scenario.clusters))
        return state.with_scenario(*learner.edited(state.scenario, state.view.kept, key, value, plane))

    def begun_anew(self, state: LearnerState, fresh: LearnerState, given: Sequence[LearnerState]) -> LearnerState:
        """Put the user's drawing aside in the fresh state, and groups of features that no slider can make anew."""
        kept = kept_anew(state, fresh, given)
        for groups in (state.view.kept.features, state.scenario.features):
            if groups and not has_sliders(groups) and all(groups != each.scenario.features for each in given):
                kept = kept.but(features=groups)
        return super().begun_anew(state, fresh, given).with_view_fields(kept=kept)

    def side_effects(self, before: LearnerState, after: LearnerState, key: str) -> Iterator[str]:
        old, new, kept = before.scenario, after.scenario, after.view.kept
        yield from note_on_drawing(before, after, key)
        yield from super().side_effects(before, after, key)
        if is_adjusted(before, after, key):
            yield from _notes_on_rule(old, new, key, kept.hold)
            yield from _notes_on_prototypes(old, new, key)
            yield from _notes_on_drift(old, new, key)
            yield from notes_on_features(old, new, key)
            yield from notes_on_metric(before, after, key)
        elif key in BEGIN_ANEW and kept.features and kept.features == old.features:
            yield "Your groups of features are put aside. Restore the groups brings them back."
