"""Starts the command, so that Ctrl-C ends it quietly at any moment."""

import os
import signal
import sys
from typing import Any

_INTERRUPTED = 130


def _unraisable(report: Any) -> None:
    """Exit on a Ctrl-C that strikes in a callback from the compiler, where Python would only print the exception."""
    if isinstance(report.exc_value, KeyboardInterrupt):
        os._exit(_INTERRUPTED)
    sys.__unraisablehook__(report)


def main() -> int:
    """Import and run the command, and return its exit status."""
    # A library that is being loaded may turn the interrupt into an error of its own.
    usual = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, (lambda *_: os._exit(_INTERRUPTED)) if callable(usual) else usual)
    from lvqdash import cli

    sys.unraisablehook = _unraisable
    signal.signal(signal.SIGINT, usual)
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
