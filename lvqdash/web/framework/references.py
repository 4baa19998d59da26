"""The short addresses by which a text in Markdown points to a lesson, to one of its steps or to a preset."""

import re
from typing import NamedTuple

from lvqdash.content.loader import built_in
from lvqdash.scenario.links import Address, Link, write_link

_LESSON = re.compile(r"lesson:([^/]+)(?:/([1-9][0-9]?))?")
_PRESET = re.compile(r"preset:(\w+)/(.+)")


class Target(NamedTuple):
    """The place to which a short address leads."""

    address: Address
    on_paper: str
    """The words by which the reader of a printed text finds it, such as "lesson 3, step 2". They may be empty."""


def _numbers_of(name: str, step: str | None) -> str:
    """Return a built-in lesson's number in its course, with that of the step if there is one."""
    if name not in built_in().lessons:
        return ""
    lesson = f"lesson {built_in().course_of(name).number_of(name)}"
    return f"{lesson}, step {step}" if step else lesson


def is_reference(href: str) -> bool:
    """Return whether the target of a link is meant as a short address."""
    return href.startswith(("lesson:", "preset:"))


def target_of(reference: str) -> Target | None:
    """Return where lesson:NAME, lesson:NAME/STEP or preset:PAGE/NAME leads, or None if it leads nowhere.

    A preset must be a built-in one. A lesson may be any, since the page says so if the server does not have it.
    """
    if found := _LESSON.fullmatch(reference):
        name, step = found.groups()
        link = Link(view={"lesson": name, "step": int(step or 1)})
        return Target(Address("/lessons", write_link(link)), _numbers_of(name, step))
    if found := _PRESET.fullmatch(reference):
        page, name = found.groups()
        if preset := built_in().presets.get(page, {}).get(name):
            address = Address("/" if page == "learning" else f"/{page}", write_link(preset.as_link()))
            return Target(address, f"{page.capitalize()}: {preset.title}")
    return None
