"""The scenes of a saved file, which are one page or a lesson's steps and texts, and the controls that work in each."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lvqdash.content.lesson import Lesson, Step
from lvqdash.content.loader import Content
from lvqdash.scenario.links import Address, Link, read_link, write_link
from lvqdash.schema.errors import ScenarioError, quoted, suggestion
from lvqdash.web.framework.page import Edits, Page
from lvqdash.web.framework.plain_formulas import in_plain_text
from lvqdash.web.framework.scenario_page import ScenarioPage
from lvqdash.web.pages.lessons.page import Lessons

MOST_SLIDERS = 2
_DRAWING = {"rule.steps", "rule.table", "view.search", "view.own"}


class Scene(NamedTuple):
    """A screen of a saved file, which is a page, a step of a lesson, or a lesson's glossary or answers."""

    name: str
    """The name by which a saved file's transport finds it: a step's number, or the name of the text to read."""
    link: str
    keys: Sequence[str] = ()
    """The keys of the controls that are to work."""
    strict: bool = False
    """This is true if the user has named the `keys`, so that one which cannot be used is a mistake."""
    wanted: Mapping[str, Sequence[Any]] = {}
    """The positions that the scene's question speaks of, by the controls' keys."""
    reveal: Edits = ()
    """The edits by which the reader gets to see what is held back, such as the answer to a question."""
    needed: Sequence[str] = ()
    """The controls that the scene's question may need."""
    is_drawn_on: bool = False
    """This is true if the reader is invited to drag something in a plot."""


class Subject(NamedTuple):
    """The page or lesson that a file is made of. Its `page` gives the replies for all its scenes."""

    page: Page
    title: str
    scenes: list[Scene]
    shown: tuple[ScenarioPage[Any, Any], Link]
    """The page and the link that open when the file is dropped on the dashboard."""


def _numbers_in(words: str) -> list[float]:
    found = re.findall(r"(?<![\w.])\d[\d,]{0,12}(?:\.\d{1,9})?(?:e-?\d{1,2})?", words)
    return [float(number.replace(",", "")) for number in found[:4]]


def _of_step(name: str, number: int, step: Step, sliders: Sequence[str]) -> Scene:
    """Return a step's scene. Of its controls, those that the user named go first, then those that its question sets."""
    to_set = dict(step.number.edits) if step.number else {}
    own = [key for key in step.sliders if key != "player"]
    keys = sorted(own, key=lambda key: (key not in sliders, key not in to_set))[: len(sliders) or MOST_SLIDERS]
    wanted = {key: [to_set.get(key), *_numbers_in(step.question)] for key in keys}
    link = write_link(Link(view={"lesson": name, "step": number}))
    reveal = [("guess", 1)] if step.question else []
    needed = own if step.goal else list(to_set)
    draws = (
        "editor" in step.plots
        or ("own" in step.view and any("schedule" in plot for plot in step.plots))
        or bool(_DRAWING & set(own))
    )
    return Scene(str(number), link, keys, wanted=wanted, reveal=reveal, needed=needed, is_drawn_on=draws)


def _of_lesson(page: Lessons, name: str, lesson: Lesson, sliders: Sequence[str]) -> Subject:
    known = dict.fromkeys(key for step in lesson.steps for key in step.sliders if key != "player")
    for key in sliders:
        if key not in known:
            raise ScenarioError(f"no step has the slider {quoted(key)}; {suggestion(key, known)}")
    steps = [_of_step(name, number, step, sliders) for number, step in enumerate(lesson.steps, 1)]
    texts = [Scene(text, write_link(Link(view={"lesson": name, "reading": text}))) for text in ("glossary", "answers")]
    first = lesson.steps[0]
    return Subject(page, in_plain_text(lesson.title), steps + texts, (page.pages[first.page], first.as_link()))


def _of_page(page: ScenarioPage[Any, Any], link: Link, sliders: Sequence[str]) -> Subject:
    state, faults = page.open(link)
    if faults:
        raise ScenarioError(f"the link is damaged: {faults[0]}")
    view = state.view
    # The file's own first state is the one that its Reset returns to.
    begun = state.with_view({"start": None}).link()
    embedded = [key for key in view.sliders if key != "player"][:MOST_SLIDERS]
    keys = sliders or (embedded if view.plots else [page.main_slider(state)])
    reveal = [("view.hide", "false")] if view.hide else []
    scene = Scene("1", write_link(begun), keys, strict=bool(sliders), reveal=reveal)
    return Subject(page, in_plain_text(view.title) or page.title, [scene], (page, begun))


def subject_at(address: Address, sliders: Sequence[str], pages: Mapping[str, Page], content: Content) -> Subject:
    """Return the page or lesson at an address, or refuse one that cannot be saved.

    `sliders` are the keys of the controls that are to work. If there are none, the page or each step chooses its own.
    """
    page, link = pages.get(address.path), read_link(address.link)
    sliders = list(dict.fromkeys(sliders))
    if len(sliders) > MOST_SLIDERS:
        raise ScenarioError(f"a file can have one or two working sliders, not {len(sliders)}")
    if isinstance(page, ScenarioPage):
        return _of_page(page, link, sliders)
    name = str(link.view.get("lesson", ""))
    if not isinstance(page, Lessons) or not name:
        raise ScenarioError("only a lesson or a page with sliders can be saved; open one, and take its link")
    if name not in content.lessons:
        raise ScenarioError(f"there is no lesson {quoted(name)}; {suggestion(name, content.lessons)}")
    return _of_lesson(page, name, content.lessons[name], sliders)
