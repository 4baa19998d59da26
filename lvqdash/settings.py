"""The settings that come from environment variables. Each is read anew whenever it is asked for."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from platformdirs import user_cache_path

PORTS = (1, 65535)
WORKERS = (1, 256)


class SettingError(ValueError):
    """An environment variable holds something that cannot be used."""


def _text(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _folder(variable: str, name: str) -> Path:
    return Path(os.environ.get(variable) or user_cache_path("lvqdash") / name).expanduser()


def cache_dir() -> Path:
    """Return the folder in which results are cached."""
    return _folder("LVQDASH_CACHE_DIR", "results")


def kernel_dir() -> Path:
    """Return the folder in which compiled kernels are kept."""
    return _folder("LVQDASH_KERNEL_DIR", "kernels")


def cache_bytes() -> int:
    """Return the most bytes that the cached results may take, where 0 turns the cache off."""
    text = _text("LVQDASH_CACHE_MB") or "256"
    if not re.fullmatch(r"[0-9]{1,7}", text):
        raise SettingError(f"LVQDASH_CACHE_MB must be a whole number of megabytes (0 for no cache), not {text!r}")
    return int(text) * 1_000_000


def _whole(variable: str, low: int, high: int) -> int | None:
    text = _text(variable)
    if text and not (re.fullmatch(r"[0-9]{1,7}", text) and low <= int(text) <= high):
        raise SettingError(f"{variable} must be a whole number from {low} to {high}, not {text!r}")
    return int(text) if text else None


def port() -> int:
    """Return the port to listen on: LVQDASH_PORT, or else PORT, or else 8050.

    Kubernetes sets LVQDASH_PORT to the address of a service that is named lvqdash. Such a value is ignored.
    """
    is_address = os.environ.get("LVQDASH_PORT", "").startswith("tcp://")
    return (None if is_address else _whole("LVQDASH_PORT", *PORTS)) or _whole("PORT", *PORTS) or 8050


def workers() -> int | None:
    """Return the number of processes to serve with, or None to leave that to the server."""
    return _whole("LVQDASH_WORKERS", *WORKERS)


def url_prefix() -> str:
    """Return the path under which a browser finds the dashboard, percent-encoded and with a slash at both ends."""
    text = _text("LVQDASH_URL_PREFIX").strip("/")
    if re.search(r"[?#\\]|://", text):
        raise SettingError(f"LVQDASH_URL_PREFIX must be a path such as /teaching/lvq, not {text!r}")
    return f"/{quote(unquote(text), safe='/@+,:=')}/" if text else "/"


def content_dir() -> Path | None:
    """Return the folder with a lecturer's own lessons and presets, or None if there is none."""
    text = _text("LVQDASH_CONTENT_DIR")
    return Path(text).expanduser() if text else None


def embedders() -> list[str]:
    """Return the other sites that may show the dashboard in a frame."""
    sites = _text("LVQDASH_EMBED_ORIGINS").replace(",", " ").split()
    for site in sites:
        if not re.fullmatch(r"\*|(https?://)?[A-Za-z0-9*.-]+(:(\d+|\*))?/?", site):
            raise SettingError(f"LVQDASH_EMBED_ORIGINS must list sites such as https://example.org, or *, not {site!r}")
    return [site.rstrip("/") for site in sites]
