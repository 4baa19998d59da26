"""Serving the app: with gunicorn, or with waitress where gunicorn cannot run."""

import os
import socket
import sys
from collections.abc import Callable
from typing import Any

import flask

from lvqdash import settings

LOG_FORMAT = "%(asctime)s [%(process)d] %(levelname)s %(message)s"
_THREADS = 8
_LOGGING = {
    "formatters": {"plain": {"format": LOG_FORMAT}},
    "handlers": {"stdout": {"class": "logging.StreamHandler", "formatter": "plain", "stream": "ext://sys.stdout"}},
    "root": {"level": "WARNING", "handlers": ["stdout"]},
    "loggers": {"gunicorn.error": {"level": "INFO", "propagate": True}, "gunicorn.access": {"level": "WARNING"}},
}


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _check_free(host: str, port: int) -> None:
    """Raises OSError now, and not after the kernels have been compiled."""
    socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()


def _with_gunicorn(application: Any, server: flask.Flask, options: dict[str, Any]) -> None:
    class Application(application):
        def load_config(self) -> None:
            for key, value in options.items():
                self.cfg.set(key, value)

        def load(self) -> flask.Flask:
            return server

    Application().run()


def serve(create: Callable[[], flask.Flask], host: str, port: int, workers: int | None) -> None:
    _check_free(host, port)
    server = create()
    shown = "localhost" if host in ("0.0.0.0", "::") else host
    print(f"lvqdash is at http://{_address(shown, port)}{settings.url_prefix()} (Ctrl+C stops it)", flush=True)
    try:
        from gunicorn.app.base import BaseApplication
    except ImportError:
        import waitress

        waitress.serve(server, host=host, port=port, threads=_THREADS)
        return
    options = {
        "bind": _address(host, port),
        "workers": workers or min(os.cpu_count() or 1, 4),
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
    _with_gunicorn(BaseApplication, server, options)
