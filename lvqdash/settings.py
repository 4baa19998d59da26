"""The environment variables."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from platformdirs import user_cache_path

PORTS = (1, 65535)
WORKERS = (1, 256)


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


def _whole(variable: str, low: int, high: int) -> int | None:
    text = os.environ.get(variable, "").strip()
    if text and not (re.fullmatch(r"[0-9]{1,7}", text) and low <= int(text) <= high):
        raise SettingError(f"{variable} must be a whole number from {low} to {high}, not {text!r}")
    return int(text) if text else None


def port() -> int:
    """Kubernetes sets LVQDASH_PORT to the address of a service named lvqdash, which is no wish for a port."""
    is_address = os.environ.get("LVQDASH_PORT", "").startswith("tcp://")
    return (None if is_address else _whole("LVQDASH_PORT", *PORTS)) or _whole("PORT", *PORTS) or 8050


def workers() -> int | None:
    return _whole("LVQDASH_WORKERS", *WORKERS)


def url_prefix() -> str:
    """The path that a browser finds the dashboard under, as it is written in an address, with a slash at both ends."""
    text = os.environ.get("LVQDASH_URL_PREFIX", "").strip().strip("/")
    if re.search(r"[?#\\]|://", text):
        raise SettingError(f"LVQDASH_URL_PREFIX must be a path such as /teaching/lvq, not {text!r}")
    return f"/{quote(unquote(text), safe='/@+,:=')}/" if text else "/"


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
