"""The short addresses by which a text in Markdown points to a lesson, to one of its steps or to a preset."""

import re

from lvqdash.content.loader import built_in
from lvqdash.scenario.links import Address, Link, write_link

_LESSON = re.compile(r"lesson:([^/]+)(?:/([1-9][0-9]?))?")
_PRESET = re.compile(r"preset:(\w+)/(.+)")


def is_reference(target: str) -> bool:
    """Return whether the target of a link is meant as a short address."""
    return target.startswith(("lesson:", "preset:"))


def address_of(reference: str) -> Address | None:
    """Return where lesson:NAME, lesson:NAME/STEP or preset:PAGE/NAME leads, or None if it leads nowhere.

    A preset must be a built-in one. A lesson may be any, since the page says so if the server does not have it.
    """
    if found := _LESSON.fullmatch(reference):
        name, step = found.groups()
        return Address("/lessons", write_link(Link(view={"lesson": name, "step": int(step or 1)})))
    if found := _PRESET.fullmatch(reference):
        page, name = found.groups()
        if preset := built_in().presets.get(page, {}).get(name):
            return Address("/" if page == "learning" else f"/{page}", write_link(preset.as_link()))
    return None
