"""Reading the keys in a scenario file, as people really save and type them."""

import json
import re
import tomllib
from typing import Any

from lvqdash.schema.decoding import decoded
from lvqdash.schema.errors import ScenarioError, invalid

LARGEST_FILE = 1_000_000


def decode(content: bytes) -> str:
    """Return the text of a file, with plain line ends and spaces, or raise `ScenarioError`."""
    if len(content) > LARGEST_FILE:
        raise ScenarioError(f"the file is larger than {LARGEST_FILE:,} bytes")
    if (found := decoded(content)) is None:
        raise ScenarioError("this is not a text file; a scenario is JSON or TOML, best saved as UTF-8")
    return found.text


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise invalid("is given twice", key[:60])
        table[key] = value
    return table


def _hint(line: str) -> str:
    """Return advice to append to the message about a line that cannot be parsed, if it has a common fault."""
    if re.search("[“”‘’]", line):
        return '; it has curly quotes, which must be plain ones (")'
    if re.search(r"[:=]\s*-?\d+,\d", line):
        return "; a decimal comma must be a point"
    return ""


def _cause(error: json.JSONDecodeError) -> str:
    """Return our words for the two most common faults in JSON, and the parser's for any other."""
    before, after = error.doc[: error.pos], error.doc[error.pos :]
    if before.rstrip().endswith(",") and after.startswith(("]", "}")):
        return "a comma before the closing bracket"
    return "JSON has no comments" if after.startswith(("/", "#")) else error.msg


def parse(text: str) -> Any:
    """Return the contents of a text in JSON or TOML, which are told apart by how the text begins."""
    if not text.strip():
        raise ScenarioError("the file is empty")
    last_line = len(text.rstrip().splitlines())
    # Text copied from a chat or a manual may come with its Markdown fence. The lines keep their numbers.
    text = re.sub(r"\A(\s*)```\w*(\n.*\n)```\s*\Z", r"\1\2", text, flags=re.DOTALL)
    is_json = re.match(r'\s*(//.*\s*)*(\{|\[\s*[{\]"\d])', text) is not None
    lines = text.split("\n")
    try:
        return json.loads(text, object_pairs_hook=_no_repeats) if is_json else tomllib.loads(text)
    except json.JSONDecodeError as error:
        problem = f"not valid JSON at line {error.lineno}, column {error.colno}: {_cause(error)}"
        raise ScenarioError(problem + _hint(lines[error.lineno - 1]), line=error.lineno) from None
    except tomllib.TOMLDecodeError as error:
        # `tomllib` gives the place only in its message, which ends in a line and a column, or in "end of document".
        place = re.search(r"(\d+), column \d+\)$", str(error))
        line = int(place[1]) if place else last_line
        raise ScenarioError(f"not valid TOML: {error}{_hint(lines[line - 1]) if place else ''}", line=line) from None
    except RecursionError:
        raise ScenarioError("the file's brackets are nested too deeply") from None
    except ScenarioError:
        raise
    except ValueError:
        raise ScenarioError("the file holds a number with too many digits") from None
