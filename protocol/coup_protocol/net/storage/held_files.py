"""Waiting for a file that another program has open, as virus scanners and indexers do.

Windows then refuses to replace or delete it and, if that program says so, to write or read it.
"""

import sys
from collections.abc import Callable
from time import monotonic, sleep
from typing import TypeVar

# Seconds. The event loop stands still meanwhile: three waits in a row must not pass for silence.
PATIENCE = 0.75 if sys.platform == "win32" else 0.0

_Result = TypeVar("_Result")


def patiently(attempt: Callable[[], _Result]) -> _Result:
    """Try again while the system refuses. The attempt must be safe to repeat."""
    deadline = monotonic() + PATIENCE
    while True:
        try:
            return attempt()
        except PermissionError:
            if monotonic() >= deadline:
                raise
        sleep(0.01)
