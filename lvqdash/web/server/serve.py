"""Serving the app: with gunicorn, or with waitress where gunicorn cannot run."""

import contextlib
import gc
import importlib.util
import logging
import os
import socket
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import flask
import joblib

from lvqdash import settings
from lvqdash.web.server.security import LARGEST_WITH_TABLE

LOG_FORMAT = "%(asctime)s [%(process)d] %(levelname)s %(message)s"
_THREADS = 16
"""The number of threads in a worker.

Uploads, large tables and long work may occupy 13 between them, mostly by waiting. The others are for the sliders.
"""
_MOST_SOCKETS = 500
"""The most connections that waitress may hold, since Python on Windows can wait on only 512."""
_LOGGING = {
    "formatters": {"plain": {"format": LOG_FORMAT}},
    "handlers": {"stdout": {"class": "logging.StreamHandler", "formatter": "plain", "stream": "ext://sys.stdout"}},
    "root": {"level": "WARNING", "handlers": ["stdout"]},
    "loggers": {"gunicorn.error": {"level": "INFO", "propagate": True}, "gunicorn.access": {"level": "WARNING"}},
}


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _check_free(host: str, port: int) -> None:
    """Raise OSError if the port cannot be used. Gunicorn would try for seconds, and then end with only a log."""
    socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()


def _folder_for_gunicorn() -> str | None:
    """Return a folder in which gunicorn's workers can keep a file each, or None if gunicorn cannot run here."""
    # On macOS a process that has loaded NumPy and Numba may crash when it forks.
    if sys.platform == "darwin" or not importlib.util.find_spec("gunicorn"):
        return None
    if os.access("/dev/shm", os.W_OK):
        return "/dev/shm"
    with contextlib.suppress(FileNotFoundError):
        return tempfile.gettempdir()
    return None


def _with_gunicorn(server: flask.Flask, address: str, workers: int, folder: str) -> None:
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": address,
        "workers": workers,
        "worker_tmp_dir": folder,
        # Threads, because a browser's idle connection would occupy a whole synchronous worker.
        "worker_class": "gthread",
        "threads": _THREADS,
        # Linux then deals the connections out evenly; otherwise one worker may take a whole class.
        "reuse_port": sys.platform == "linux",
        "keepalive": 75,
        "graceful_timeout": 8,
        "control_socket_disable": True,
        "logconfig_dict": _LOGGING,
    }

    class Application(BaseApplication):
        def load_config(self) -> None:
            for key, value in options.items():
                self.cfg.set(key, value)

        def load(self) -> flask.Flask:
            return server

    Application().run()


def _with_waitress(server: flask.Flask, host: str, port: int) -> None:
    import waitress

    if sys.platform != "win32":
        import resource

        # macOS begins with 256 open files.
        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, 2 * _MOST_SOCKETS), most))
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it would report every request that has to wait
    options: dict[str, Any] = {
        "threads": _THREADS,
        # A browser opens six connections to load the page and then needs one, so idle ones soon make room.
        "connection_limit": _MOST_SOCKETS,
        "channel_timeout": 10,
        "cleanup_interval": 1,
        # Nothing goes through a file: a table is to stay in memory, and there may be no folder to write to.
        "max_request_body_size": 2 * LARGEST_WITH_TABLE,
        "inbuf_overflow": 2 * LARGEST_WITH_TABLE,
        "outbuf_overflow": 2 * LARGEST_WITH_TABLE,
    }
    waitress.serve(server, host=host, port=port, **options)


def _announce(host: str, port: int) -> None:
    def url(name: str) -> str:
        return f"http://{_address(name, port)}{settings.url_prefix()}"

    for_all = host in ("0.0.0.0", "::")
    print(f"lvqdash is at {url('localhost' if for_all else host)} (Ctrl+C stops it)", flush=True)
    if for_all:
        print(f"Other machines use this one's IP address or its name, as in {url(socket.gethostname())}", flush=True)


def serve(create: Callable[[], flask.Flask], host: str, port: int, workers: int | None) -> None:
    """Serve the app that `create` returns until the process is stopped, or raise OSError if the port cannot be used.

    The port is tried first, since creating the app takes seconds. Without a number of `workers` there is one for each
    core, and at most four.
    """
    _check_free(host, port)
    server = create()
    # What is loaded stays for good. A request makes few circles, so they can wait for a rarer collection.
    gc.freeze()
    gc.set_threshold(20_000)
    _announce(host, port)
    if folder := _folder_for_gunicorn():
        # joblib's count heeds a container's limit.
        _with_gunicorn(server, _address(host, port), workers or min(joblib.cpu_count(), 4), folder)
    else:
        if workers and workers > 1:
            print(f"lvqdash: this system can run one worker, not {workers}.", flush=True)
        _with_waitress(server, host, port)
