"""Reading content: ours from this folder, and a lecturer's from the one that LVQDASH_CONTENT_DIR names.

A lecturer's file is read again when it changes. One with a mistake is left out, with a message that gives its line.
"""

import contextlib
import logging
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lvqdash import settings
from lvqdash.content.lines import line_of
from lvqdash.content.schema import PAGE_NAMES, Entry, Lesson, Preset
from lvqdash.scenario.text import LARGEST_FILE, decode, parse
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.model import AnyModel

CONTENT = Path(__file__).parent
MOST_FILES = 200
_log = logging.getLogger(__name__)


@dataclass
class Content:
    """By name, in the order of the files' names."""

    presets: dict[str, dict[str, Preset]]
    """For each page. Its first is its default."""
    lessons: dict[str, Lesson]
    faults: list[str] = field(default_factory=list)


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


def _lecturers_files() -> list[_File]:
    folder, found = settings.content_dir(), []
    for path in sorted(folder.rglob("*")) if folder else ():
        if path.suffix.lower() in (".toml", ".txt") and not path.name.startswith((".", "~")):
            with contextlib.suppress(OSError):
                status = path.stat()
                found.append(_File(path, status.st_mtime, status.st_size))
    return found[:MOST_FILES]


def _is_lesson(fields: Any) -> bool:
    return not isinstance(fields, dict) or any(str(key).lower() in ("steps", "step") for key in fields)


class ContentLoader:
    def __init__(self, check: Callable[[Preset | Lesson], None]) -> None:
        """`check` raises a `ScenarioError` for what a page cannot show."""
        self.check, self._read = check, dict[_File, Preset | Lesson | str]()

    def _item(self, path: Path) -> Preset | Lesson | str:
        """Or what is wrong with the file."""
        try:
            with path.open("rb") as file:
                fields = parse(text := decode(file.read(LARGEST_FILE + 1)))
        except (OSError, ScenarioError) as error:
            problem = f"cannot be read: {error.strerror}" if isinstance(error, OSError) else str(error)
            line = "".join(f", line {number}" for number in re.findall(r"at line (\d+)", problem))
            if "at end of document" in problem:
                line = f", line {len(text.rstrip().splitlines())}"
            return f"{path.name}{line}: {problem}"
        try:
            item = Lesson.read(fields) if _is_lesson(fields) else Preset.read(fields)
            self.check(item)
        except ScenarioError as error:
            return f"{path.name}, line {line_of(text, error.key)}: {error}"
        return item

    def load(self) -> Content:
        """Ours, and then the lecturer's. This scans the folder once, and parses only what has changed."""
        ours, before = built_in(), self._read
        self._read = read = {file: before.get(file) or self._item(file.path) for file in _lecturers_files()}
        content = Content({page: dict(presets) for page, presets in ours.presets.items()}, dict(ours.lessons))
        for file, item in read.items():
            name = file.path.stem[:60]
            listed: dict[str, Any] = content.presets[item.page] if isinstance(item, Preset) else content.lessons
            if not isinstance(item, str) and name not in listed:
                listed[name] = item
                continue
            clash = f"{file.path.name}: another file has the name {name}; rename this one"
            content.faults.append(item if isinstance(item, str) else clash)
            if file not in before:
                _log.warning("Left out: %s", content.faults[-1])
        return content
