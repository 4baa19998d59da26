"""Finding the line of a TOML file that a mistake is on."""

import contextlib
import tomllib
from bisect import bisect_left
from typing import Any


def _depth(node: Any, path: list[str]) -> int:
    """Return how many of the first parts of a path lead to something in a document, whatever their letter case."""
    if not isinstance(node, (dict, list)):
        return 0
    deepest = 0
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        parts = str(key).strip().lower().split(".")  # a key in quotes may hold dots
        if parts == path[: len(parts)]:
            deepest = max(deepest, len(parts) + _depth(value, path[len(parts) :]))
    return deepest


def line_of(text: str, key: str) -> int:
    """Return the line on which a TOML file sets a dotted key or, if that is missing, begins the table that lacks it.

    `tomllib` gives no lines, so this bisects for the shortest beginning of the file that has as much of the key as the
    whole file has.
    """
    lines, path = text.split("\n"), key.lower().split(".")

    def parsed(count: int) -> tuple[int, dict[str, Any]]:
        """Return the length and the contents of the longest valid beginning of at most `count` lines.

        A beginning also counts as valid if it only lacks the bracket that closes a list.
        """
        for length in range(count, max(count - 200, 0), -1):
            for ending in ("", "]"):
                with contextlib.suppress(tomllib.TOMLDecodeError):
                    return length, tomllib.loads("\n".join([*lines[:length], ending]))
        return 0, {}

    depth = _depth(parsed(len(lines))[1], path)
    count = bisect_left(range(len(lines) + 1), depth, key=lambda count: _depth(parsed(count)[1], path))
    return parsed(count - 1)[0] + 1
