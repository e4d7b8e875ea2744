"""`coup` on a laptop that sleeps from SIGUSR1 until SIGCONT.

SIGSTOP alone is not like a real suspend, in which `time.monotonic` stops too.
"""

import os
import signal
import time

from tests.support.patching import patch

_monotonic, _slept = time.monotonic, 0.0


def _sleep(*_):
    global _slept
    before = _monotonic()
    os.kill(os.getpid(), signal.SIGSTOP)
    _slept += _monotonic() - before


if __name__ == "__main__":
    patch(time, "monotonic", lambda: _monotonic() - _slept)
    signal.signal(signal.SIGUSR1, _sleep)

    from coup_tui.cli import main

    main()
