"""Reading content: ours from this folder, and a lecturer's from the one that LVQDASH_CONTENT_DIR names.

A lecturer's file is read again when it changes. One with a mistake is left out, with a message that gives its line.
"""

import contextlib
import logging
import os
import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lvqdash import settings
from lvqdash.content.backslashes import with_commands_kept
from lvqdash.content.lesson import Lesson
from lvqdash.content.lines import line_of
from lvqdash.content.schema import PAGE_NAMES, Entry, Preset
from lvqdash.scenario.text import LARGEST_FILE, decode, parse
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.model import AnyModel

CONTENT = Path(__file__).parent
MOST_FILES = 200
_HIDDEN = (".", "~", "__MACOSX")
_log = logging.getLogger(__name__)

Check = Callable[[Preset | Lesson], Iterable[ScenarioError]]
"""Raises for what a page cannot show, and returns the faults with which it can."""


@dataclass
class Content:
    """By name, in the order of the files' names."""

    presets: dict[str, dict[str, Preset]]
    """For each page. Its first is its default."""
    lessons: dict[str, Lesson]
    faults: list[str] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)
    """The names of the files that cannot be used until a mistake in them is put right."""


def _read_folder(model: type[AnyModel], folder: str) -> dict[str, AnyModel]:
    paths = sorted((CONTENT / folder).glob("*.toml"))
    return {path.stem: model.read(tomllib.loads(path.read_text("utf-8"))) for path in paths}


@cache
def built_in() -> Content:
    presets = {page: _read_folder(Preset, f"presets/{page}") for page in PAGE_NAMES}
    return Content(presets, _read_folder(Lesson, "lessons"))


@cache
def gallery_entries() -> dict[str, Entry]:
    return _read_folder(Entry, "gallery")


class _File(NamedTuple):
    """Equal for as long as a file is unchanged."""

    path: Path
    changed: float
    size: int


def _lecturers_files() -> tuple[list[_File], list[str]]:
    """And what keeps any from being found."""
    folder, found, errors = settings.content_dir(), [], list[OSError]()
    for inside, folders, names in os.walk(folder, onerror=errors.append) if folder else ():
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
        for path in (Path(inside, name) for name in names if not name.startswith(_HIDDEN)):
            if path.suffix.lower() in (".toml", ".txt"):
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
    return path.stem[:60]


class Read(NamedTuple):
    item: Preset | Lesson | None
    """None if the file is left out."""
    faults: list[str]


class ContentLoader:
    def __init__(self, check: Check) -> None:
        self.check, self._read, self._logged = check, dict[_File, Read](), set[str]()

    def read(self, path: Path) -> Read:
        try:
            with path.open("rb") as file:
                fields = parse(text := with_commands_kept(decode(file.read(LARGEST_FILE + 1))))
        except (OSError, ScenarioError) as error:
            problem = f"cannot be read: {error.strerror}" if isinstance(error, OSError) else str(error)
            line = "".join(f", line {number}" for number in re.findall(r"at line (\d+)", problem))
            if "at end of document" in problem:
                line = f", line {len(text.rstrip().splitlines())}"
            return Read(None, [f"{path.name}{line}: {problem}"])
        item: Preset | Lesson | None
        try:
            item = Lesson.read(fields) if _is_lesson(fields) else Preset.read(fields)
            errors = list(self.check(item))
        except ScenarioError as error:
            item, errors = None, [error]
        return Read(item, [f"{path.name}, line {line_of(text, error.key)}: {error}" for error in errors])

    def load(self) -> Content:
        """Ours, and then the lecturer's. This scans the folder once, and parses only what has changed."""
        ours, before, (files, faults) = built_in(), self._read, _lecturers_files()
        self._read = read = {file: before.get(file) or self.read(file.path) for file in files}
        content = Content({page: dict(presets) for page, presets in ours.presets.items()}, dict(ours.lessons), faults)
        for file, (item, of_file) in read.items():
            name = name_of(file.path)
            listed: dict[str, Any] = content.presets[item.page] if isinstance(item, Preset) else content.lessons
            faults += of_file
            if not item:
                content.left_out.add(name)
            if item and listed.setdefault(name, item) is not item:
                faults.append(f"{file.path.name}: another file has the name {name}; rename this one")
        for fault in faults:
            if fault not in self._logged:
                _log.warning("%s", fault)
        self._logged = set(faults)
        return content
