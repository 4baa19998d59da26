"""Reading content: ours from `content/`, and a lecturer's from the folder that LVQDASH_CONTENT_DIR names.

A lecturer's files are read again when they change. One with a mistake is left out, with a message that gives its line.
"""

import contextlib
import logging
import re
import tomllib
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Generic

from lvqdash import settings
from lvqdash.content.schema import Setting
from lvqdash.scenario.files import LARGEST_FILE, decode, parse
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.model import AnyModel

CONTENT = Path(__file__).parent
MOST_FILES = 200
_log = logging.getLogger(__name__)


def _depth(node: Any, path: list[str]) -> int:
    """How many parts of a path there are in a document, whatever their letter case."""
    entries = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    inner = [value for key, value in entries if path and str(key).strip().lower() == path[0].lower()]
    return 1 + _depth(inner[0], path[1:]) if inner else 0


def line_of(text: str, key: str) -> int:
    """The line on which a TOML file sets a dotted key or, if that is missing, begins the table that lacks it."""
    lines, path = text.split("\n"), key.split(".")

    def parsed(count: int) -> tuple[int, dict[str, Any]]:
        """The longest beginning of the file that has at most `count` lines and is whole."""
        for length in range(count, max(count - 200, 0), -1):
            with contextlib.suppress(tomllib.TOMLDecodeError):
                return length, tomllib.loads("\n".join(lines[:length]))
        return 0, {}

    depth = _depth(parsed(len(lines))[1], path)
    count = bisect_left(range(len(lines) + 1), depth, key=lambda count: _depth(parsed(count)[1], path))
    return parsed(count - 1)[0] + 1


def _kind(fields: Any) -> str:
    """Either `lesson` or the name of the page that a preset is for."""
    if not isinstance(fields, dict) or any(str(key).lower() in ("steps", "step") for key in fields):
        return "lesson"
    try:
        keys = [*Setting.known_keys(), "link"]
        return Setting.read({key: value for key, value in fields.items() if key.lower() in keys}).page
    except ScenarioError:
        return "learning"


def _lecturers_files() -> tuple[tuple[Path, float, int], ...]:
    folder, found = settings.content_dir(), []
    for path in sorted(folder.rglob("*")) if folder else ():
        if path.suffix.lower() in (".toml", ".txt") and not path.name.startswith((".", "~")):
            with contextlib.suppress(OSError):
                status = path.stat()
                found.append((path, status.st_mtime, status.st_size))
    return tuple(found[:MOST_FILES])


class Shelf(Generic[AnyModel]):
    """The content of one kind, by name, in the order of the files' names."""

    def __init__(
        self, model: type[AnyModel], folder: str, kind: str = "", check: Callable[[AnyModel], object] = id
    ) -> None:
        """Of a lecturer's files it takes those of its `kind`, unless `check` raises a `ScenarioError`."""
        self.model, self.folder, self.kind, self.check = model, folder, kind, check
        self._lecturers: tuple[object, dict[str, AnyModel], list[str]] = (), {}, []

    @cached_property
    def ours(self) -> dict[str, AnyModel]:
        paths = sorted((CONTENT / self.folder).glob("*.toml"))
        return {path.stem: self.model.read(tomllib.loads(path.read_text("utf-8"))) for path in paths}

    def _read(self, path: Path) -> AnyModel | str | None:
        """The item, or what is wrong with it; None if it is of another kind. Lessons report what nobody can read."""
        try:
            with path.open("rb") as file:
                fields = parse(text := decode(file.read(LARGEST_FILE + 1)))
        except (OSError, ScenarioError) as error:
            problem = f"cannot be read: {error.strerror}" if isinstance(error, OSError) else str(error)
            line = "".join(f", line {number}" for number in re.findall(r"at line (\d+)", problem))
            if "at end of document" in problem:
                line = f", line {len(text.rstrip().splitlines())}"
            return f"{path.name}{line}: {problem}" if self.kind == "lesson" else None
        if _kind(fields) != self.kind:
            return None
        try:
            self.check(item := self.model.read(fields))
        except ScenarioError as error:
            return f"{path.name}, line {line_of(text, error.key)}: {error}"
        return item

    def _refreshed(self) -> tuple[dict[str, AnyModel], list[str]]:
        files = _lecturers_files()
        if files != self._lecturers[0]:
            items, faults = dict[str, AnyModel](), list[str]()
            for path, _, _ in files:
                name, item = path.stem[:60], self._read(path)
                if item is not None and (name in self.ours or name in items):
                    item = f"{path.name}: another file has the name {name}; rename this one"
                if isinstance(item, str):
                    faults.append(item)
                    _log.warning("Left out: %s", item)
                elif item is not None:
                    items[name] = item
            self._lecturers = files, items, faults
        return self._lecturers[1:]

    def items(self) -> dict[str, AnyModel]:
        return self.ours | self._refreshed()[0]

    def faults(self) -> list[str]:
        return self._refreshed()[1]
