"""A preset and Reset replace the settings, but they leave the pins that the user has made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lvqdash.scenario.links import MOST_PINS
from lvqdash.web.framework.messages import Note, NoteKind
from lvqdash.web.framework.state import PageState, S, V


def with_own_pins(before: PageState[S, V], after: PageState[S, V], given: Sequence[PageState[S, V]]) -> PageState[S, V]:
    """Return the state `after` with the user's own pins from `before`. A pin of a `given` state is not the user's.

    The user's pins keep their numbers, and those of the new state take the places that are left.
    """
    not_own = [pin for state in given for pin in state.pins.values()]
    own = {number: pin for number, pin in before.pins.items() if pin not in not_own}
    free = (number for number in range(1, MOST_PINS + 1) if number not in own)
    return replace(after, pins=own | dict(zip(free, after.pins.values(), strict=False))) if own else after


def notes_on_pins(before: PageState[S, V], after: PageState[S, V], key: str) -> Iterator[Note]:
    """Yield what an edit of this key has done to the pins, where that may be a surprise."""
    if key == "pin.add" and before.pins == after.pins:
        yield Note(NoteKind.KEPT, "This is pinned already.")
    if key == "reset" and after.pins and after.pins == before.pins and not before.view.start:
        yield Note(NoteKind.KEPT, "Your pins stay. The × beside one removes it.")
    if key == "reset" and any(pin not in after.pins.values() for pin in before.pins.values()):
        yield Note(NoteKind.LOST, "The pins that came with the preset have gone with it.")
