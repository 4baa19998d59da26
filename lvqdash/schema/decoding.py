"""From a file's bytes to its text."""

import re

import charset_normalizer

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
"""Only with ASCII listed does charset_normalizer settle for valid UTF-8, and not read w₂ as cp1252."""


def text_of(content: bytes) -> str | None:
    """With plain line ends and spaces; None if it is no text."""
    # Its usual threshold takes a text full of symbols for noise.
    match = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None or "\0" in (text := str(match).lstrip("\ufeff").rstrip("\x1a\0")):
        return None
    return re.sub(r"\r\r?\n|\r", "\n", text).replace("\xa0", " ")
