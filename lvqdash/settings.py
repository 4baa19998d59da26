"""The `LVQDASH_*` environment variables."""

import os
import re
from pathlib import Path

from platformdirs import user_cache_path


class SettingError(ValueError):
    """An environment variable holds something that cannot be used."""


def _folder(variable: str, name: str) -> Path:
    return Path(os.environ.get(variable) or user_cache_path("lvqdash") / name).expanduser()


def cache_dir() -> Path:
    return _folder("LVQDASH_CACHE_DIR", "results")


def kernel_dir() -> Path:
    return _folder("LVQDASH_KERNEL_DIR", "kernels")


def cache_bytes() -> int:
    text = os.environ.get("LVQDASH_CACHE_MB", "").strip() or "256"
    if not re.fullmatch(r"[0-9]{1,7}", text):
        raise SettingError(f"LVQDASH_CACHE_MB must be a whole number of megabytes (0 for no cache), not {text!r}")
    return int(text) * 1_000_000


def port() -> str:
    """As text: it is checked as the default of `--port`."""
    return os.environ.get("LVQDASH_PORT", "").strip() or "8050"


def url_prefix() -> str:
    """The path that the dashboard is served under, with a slash at both ends."""
    text = os.environ.get("LVQDASH_URL_PREFIX", "").strip().strip("/")
    if not re.fullmatch(r"[A-Za-z0-9_./~-]*", text):
        raise SettingError(f"LVQDASH_URL_PREFIX must be a path such as /teaching/lvq, not {text!r}")
    return f"/{text}/" if text else "/"


def content_dir() -> Path | None:
    """The folder with a lecturer's own lessons and presets."""
    text = os.environ.get("LVQDASH_CONTENT_DIR", "").strip()
    return Path(text).expanduser() if text else None


def embedders() -> list[str]:
    """The other sites that may show the dashboard in a frame."""
    sites = os.environ.get("LVQDASH_EMBED_ORIGINS", "").replace(",", " ").split()
    for site in sites:
        if not re.fullmatch(r"\*|(https?://)?[A-Za-z0-9*.-]+(:(\d+|\*))?/?", site):
            raise SettingError(f"LVQDASH_EMBED_ORIGINS must list sites such as https://example.org, or *, not {site!r}")
    return [site.rstrip("/") for site in sites]
