"""The release's number, and a fingerprint of its code."""

import hashlib
from functools import cache
from pathlib import Path

__version__ = "0.1.0"


@cache
def source_digest(marker: bytes = b"") -> str:
    """A hash of the package's modules that contain `marker`, so that no cache outlives the code that filled it."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        source = path.read_bytes()
        if marker in source:
            digest.update(source)
    return digest.hexdigest()[:16]
