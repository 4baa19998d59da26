"""Finding the line of a TOML file that a mistake is on."""

import contextlib
import tomllib
from bisect import bisect_left
from typing import Any


def _depth(node: Any, path: list[str]) -> int:
    """How many parts of a path there are in a document, whatever their letter case. A key in quotes may hold dots."""
    entries = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    depths = [
        len(parts) + _depth(value, path[len(parts) :])
        for key, value in entries
        if (parts := str(key).strip().lower().split(".")) == path[: len(parts)]
    ]
    return max(depths, default=0)


def line_of(text: str, key: str) -> int:
    """The line on which a TOML file sets a dotted key or, if that is missing, begins the table that lacks it."""
    lines, path = text.split("\n"), key.lower().split(".")

    def parsed(count: int) -> tuple[int, dict[str, Any]]:
        """The longest beginning of the file that has at most `count` lines and is whole, once its list is closed."""
        for length in range(count, max(count - 200, 0), -1):
            for ending in ("", "]"):
                with contextlib.suppress(tomllib.TOMLDecodeError):
                    return length, tomllib.loads("\n".join([*lines[:length], ending]))
        return 0, {}

    depth = _depth(parsed(len(lines))[1], path)
    count = bisect_left(range(len(lines) + 1), depth, key=lambda count: _depth(parsed(count)[1], path))
    return parsed(count - 1)[0] + 1
