"""A preset and Reset replace the settings, but not what the user has made: the pins, and a drawn rule."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lvqdash.scenario.edits.rule import own_drawing
from lvqdash.scenario.learner import Learner
from lvqdash.scenario.links import MOST_PINS
from lvqdash.web.framework.state import PageState, S, V


def _with_pins(before: PageState[S, V], after: PageState[S, V], given: Sequence[PageState[S, V]]) -> PageState[S, V]:
    """The user's own pins keep their numbers, and those of the new state take the places that are left."""
    not_own = [pin for state in given for pin in state.pins.values()]
    own = {number: pin for number, pin in before.pins.items() if pin not in not_own}
    free = (number for number in range(1, MOST_PINS + 1) if number not in own)
    return replace(after, pins=own | dict(zip(free, after.pins.values(), strict=False))) if own else after


def _with_drawing(before: PageState[S, V], after: PageState[S, V], given: Sequence[PageState[S, V]]) -> PageState[S, V]:
    if not isinstance(before.scenario, Learner):
        return after
    drawing = own_drawing(before.scenario.rule, before.view.kept)
    if any(drawing == getattr(state.scenario, "rule", None) for state in given):
        drawing = None
    drawing = drawing or before.view.kept.drawing or after.view.kept.drawing
    return after.with_scenario(after.scenario, after.view.kept.but(drawing=drawing))


def with_own_work(before: PageState[S, V], after: PageState[S, V], given: Sequence[PageState[S, V]]) -> PageState[S, V]:
    """Return the state `after` with what was the user's own `before`. What stands in a `given` state is not."""
    return _with_drawing(before, _with_pins(before, after, given), given)


def about_own_work(before: PageState[Any, Any], after: PageState[Any, Any], key: str) -> list[str]:
    """Return sentences on what has outlasted a preset or Reset."""
    said = []
    if (drawing := after.view.kept.drawing) and drawing == before.scenario.rule != after.scenario.rule:
        said.append("Your drawing is put aside. Restore your drawing brings it back.")
    if key == "reset" and after.pins and after.pins == before.pins and not before.view.start:
        said.append("Your pins stay. The × beside one removes it.")
    if key == "reset" and any(pin not in after.pins.values() for pin in before.pins.values()):
        said.append("The pins that came with the preset have gone with it.")
    return said
