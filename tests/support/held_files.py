"""Files that the system really refuses to change, as while a virus scanner has them open."""

import os
import shutil
import stat
import subprocess
import sys
from contextlib import contextmanager

import pytest

_GENERIC_READ, _OPEN_EXISTING = 0x80000000, 3
_SHARING = {"writing": 3, "reading": 1, "nothing": 0}


@contextmanager
def held(path, allowing):
    """It cannot be replaced or deleted. `allowing` is "writing", "reading" or "nothing"."""
    if sys.platform == "win32":
        import _winapi

        sharing = _SHARING[allowing]
        handle = _winapi.CreateFile(str(path), _GENERIC_READ, sharing, 0, _OPEN_EXISTING, 0, 0)
        try:
            yield
        finally:
            _winapi.CloseHandle(handle)
    elif allowing == "nothing":
        pytest.skip("only Windows lets one program keep another from reading")
    else:
        _set_flag(path, allowing, on=True)
        try:
            yield
        finally:
            _set_flag(path, allowing, on=False)


def _set_flag(path, allowing, on):
    """Elsewhere an open file hinders nobody, but an append-only or immutable one does the same."""
    if sys.platform != "linux":
        os.chflags(path, on * (stat.UF_APPEND if allowing == "writing" else stat.UF_IMMUTABLE))
        return
    command = ["chattr", ("+" if on else "-") + ("a" if allowing == "writing" else "i"), path]
    if not shutil.which("chattr") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("this needs chattr, root, and a file system that has attributes")
