"""Ending on a request from outside."""

import signal
import sys


def tidy_up_when_terminated() -> None:
    """By default, `kill` and a closed terminal end Python on the spot, and leave half-written drafts."""
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
