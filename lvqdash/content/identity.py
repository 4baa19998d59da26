"""The name by which a question is known, in a student's browser and in a link that is handed in.

It does not depend on the step's place in its lesson, and it changes with anything that the right answer depends on.
Students have it stored, so the way in which it is made is part of the format.
"""

import re
import zlib
from collections.abc import Sequence

from lvqdash.content.schema import Setting
from lvqdash.scenario.keys import flatten
from lvqdash.scenario.origin import checksum
from lvqdash.schema.errors import invalid, quoted

_OF_THE_LOOK = ("tab", "log_time", "cursor", "x", "y", "relief", "preset", "kept", "ranges", "searches", "start")
"""The keys of a view that change no result, and so are no part of an identity."""


def identity_of(wording: object, setting: Setting) -> str:
    """Return WORDING-SETTING: a checksum of what is asked, and one of the state in which it is asked."""
    view = flatten({key: value for key, value in setting.view.items() if key not in _OF_THE_LOOK})
    state = [setting.page, setting.scenario.brief(), [pin.brief() for pin in setting.pinned.values()], view]
    return f"{zlib.crc32(repr(wording).encode()):x}-{checksum(state)[:6]}"


def checked_identity(given: object) -> str:
    """Return an identity that a step's file gives, or refuse what is none."""
    if isinstance(given, str) and re.fullmatch(r"[0-9a-f]{1,8}-[0-9a-f]{6}(-[0-9]{1,2})?", given.strip()):
        return given.strip()
    example = "such as 68677253-bd2704"
    raise invalid(f"must be what follows view.asked= in the step's address, {example}, not {quoted(given)}")


def nearest_step(identities: Sequence[str], wanted: str, number: int) -> int | None:
    """Return the number of the step with the `wanted` identity, counted from 1.

    If there is none, take the step with the same wording that is nearest to `number`. Return None if that fails too.
    """
    if wanted in identities:
        return identities.index(wanted) + 1
    alike = [n for n, each in enumerate(identities, 1) if each.partition("-")[0] == wanted.partition("-")[0]]
    return min(alike, key=lambda n: abs(n - number), default=None)
