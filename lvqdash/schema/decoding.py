"""Turning a file's bytes into its text."""

import re
from typing import NamedTuple

from bs4 import UnicodeDammit


class Decoded(NamedTuple):
    """The text of a file, and the name of the encoding that it was read in."""

    text: str
    """The text, with plain line ends and spaces."""
    encoding: str


def decoded(content: bytes) -> Decoded | None:
    """Return the text of a file with the name of its encoding, or None if the file is not text."""
    found = UnicodeDammit(content or b"\n", user_encodings=["utf-8", "windows-1252"])
    text = (found.unicode_markup or "").lstrip("\ufeff").rstrip("\x1a\0")
    if "\0" in text:
        return None
    return Decoded(re.sub(r"\r\r?\n|\r", "\n", text).replace("\xa0", " "), found.original_encoding or "")
