"""Reading content: ours from this folder, and a lecturer's from the one that LVQDASH_CONTENT_DIR names.

A lecturer's file is read again when it changes. One with a mistake is left out, with a message that gives its line.
"""

import contextlib
import logging
import os
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lvqdash import settings
from lvqdash.content.backslashes import with_commands_kept
from lvqdash.content.lesson import Course, Lesson
from lvqdash.content.lines import line_of
from lvqdash.content.moved import moved_item
from lvqdash.content.schema import PAGE_NAMES, Entry, Preset
from lvqdash.scenario.text import LARGEST_FILE, decode, parse
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.model import AnyModel

CONTENT = Path(__file__).parent
MOST_FILES = 200
_HIDDEN = (".", "~", "__MACOSX")
_log = logging.getLogger(__name__)

Check = Callable[[Preset | Lesson], Iterable[ScenarioError]]
"""A function that tries an item on its page. It raises if the page cannot show it, and returns any lesser faults."""


@dataclass
class Content:
    """The presets and lessons that are on offer. Each is known by its file's name."""

    presets: dict[str, dict[str, Preset]]
    """The presets of each page, by the page's name and in the order of their own. A page's first is its default."""
    lessons: dict[str, Lesson]
    """Ours in the order of their courses, and then the lecturer's in the order of their files' names."""
    our_courses: tuple[Course, ...] = ()
    faults: list[str] = field(default_factory=list)
    """A message for each mistake in the lecturer's files."""
    left_out: set[str] = field(default_factory=set)
    """The names of the files that cannot be used until a mistake in them is put right."""

    @property
    def courses(self) -> list[Course]:
        """Return our courses, and a further one with the lecturer's lessons if there are any."""
        ours = {name for course in self.our_courses for name in course.lessons}
        others = tuple(name for name in self.lessons if name not in ours)
        more = Course(title="More lessons", summary="Your teacher has added these.", lessons=others)
        return [*self.our_courses, more] if others else list(self.our_courses)

    def course_of(self, name: str) -> Course:
        """Return the course that has the lesson with this name."""
        return next(course for course in self.courses if name in course.lessons)


def _read_folder(model: type[AnyModel], folder: str) -> dict[str, AnyModel]:
    paths = sorted((CONTENT / folder).glob("*.toml"))
    return {path.stem: model.read(tomllib.loads(path.read_text("utf-8"))) for path in paths}


@cache
def built_in() -> Content:
    """Return the presets and lessons that come with lvqdash."""
    presets = {page: _read_folder(Preset, f"presets/{page}") for page in PAGE_NAMES}
    courses = tuple(map(Course.read, tomllib.loads((CONTENT / "courses.toml").read_text("utf-8"))["courses"]))
    lessons = _read_folder(Lesson, "lessons")
    return Content(presets, {name: lessons[name] for course in courses for name in course.lessons}, courses)


@cache
def gallery_entries() -> dict[str, Entry]:
    """Return the entries of the gallery, by their files' names."""
    return _read_folder(Entry, "gallery")


class _File(NamedTuple):
    """One version of a file. Two of these are equal for as long as the file is unchanged."""

    path: Path
    changed: float
    size: int


def _lecturers_files() -> tuple[list[_File], list[str]]:
    """Return the lecturer's files, and a message for each thing that keeps some of them from being found."""
    if (folder := settings.content_dir()) is None:
        return [], []
    found, errors = [], list[OSError]()
    for inside, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
        for name in names:
            path = Path(inside, name)
            if not name.startswith(_HIDDEN) and path.suffix.lower() in (".toml", ".txt"):
                with contextlib.suppress(OSError):
                    status = path.stat()
                    found.append(_File(path, status.st_mtime, status.st_size))
    faults = [f"LVQDASH_CONTENT_DIR: the folder {error.filename} cannot be read: {error.strerror}" for error in errors]
    if len(found) > MOST_FILES:
        faults.append(f"LVQDASH_CONTENT_DIR: only the first {MOST_FILES} of its {len(found):,} files are read")
    return sorted(found)[:MOST_FILES], faults


def _is_lesson(fields: Any) -> bool:
    return not isinstance(fields, dict) or any(str(key).lower() in ("steps", "step") for key in fields)


def name_of(path: Path) -> str:
    """Return the name by which links and menus know the lesson or preset in this file."""
    return path.stem[:60]


class Read(NamedTuple):
    """The outcome of reading one of the lecturer's files."""

    item: Preset | Lesson | None
    """The preset or lesson, or None if a mistake keeps the file from being used."""
    faults: list[str]


class ContentLoader:
    """This joins our content with the lecturer's, and keeps what it has read.

    `check` tries each item of the lecturer's.
    """

    def __init__(self, check: Check) -> None:
        self.check = check
        self._read: dict[_File, Read] = {}
        self._logged: set[str] = set()

    def read(self, path: Path) -> Read:
        """Return the preset or lesson in a file, and a message for each mistake, with its line if that is known."""
        try:
            with path.open("rb") as file:
                text = with_commands_kept(decode(file.read(LARGEST_FILE + 1)))
            fields = parse(text)
        except OSError as error:
            return Read(None, [f"{path.name}: cannot be read: {error.strerror}"])
        except ScenarioError as error:
            line = f", line {error.line}" if error.line else ""
            return Read(None, [f"{path.name}{line}: {error}"])
        item: Preset | Lesson | None
        try:
            item = moved_item(Lesson.read(fields) if _is_lesson(fields) else Preset.read(fields))
            errors = list(self.check(item))
        except ScenarioError as error:
            item, errors = None, [error]
        return Read(item, [f"{path.name}, line {line_of(text, error.key)}: {error}" for error in errors])

    def load(self) -> Content:
        """Return our content, followed by the lecturer's, and log each new fault.

        Each call scans the folder once, and parses only the files that have changed.
        """
        files, faults = _lecturers_files()
        self._read = read = {file: self._read.get(file) or self.read(file.path) for file in files}
        ours = built_in()
        presets = {page: dict(of_page) for page, of_page in ours.presets.items()}
        content = Content(presets, dict(ours.lessons), ours.our_courses, faults)
        for file, (item, file_faults) in read.items():
            name = name_of(file.path)
            listed: dict[str, Any] = content.presets[item.page] if isinstance(item, Preset) else content.lessons
            faults += file_faults
            if not item:
                content.left_out.add(name)
            elif listed.setdefault(name, item) is not item:
                faults.append(f"{file.path.name}: another file has the name {name}; rename this one")
        for fault in faults:
            if fault not in self._logged:
                _log.warning("%s", fault)
        self._logged = set(faults)
        return content
