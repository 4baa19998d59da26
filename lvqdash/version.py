"""The release's number, and fingerprints of its code."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

__version__ = "0.7.0"


def source_files() -> list[Path]:
    """Return the paths of all the package's modules, in a fixed order."""
    return sorted(Path(__file__).parent.rglob("*.py"))


def digest_of(paths: Iterable[Path]) -> str:
    """Return a short hash of the contents of these files."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


@cache
def source_digest() -> str:
    """Return a hash of all the package's modules, so that no cached result outlives the code that computed it."""
    return digest_of(source_files())
