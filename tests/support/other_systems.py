"""Skips the tests that cannot run on Windows or macOS, each with its reason.

A test is skipped if its own code asks for a part of the standard library that the system lacks,
such as `termios` or `SIGHUP`. The product's code gets no such pardon, and nor does anything on
Linux, where all tests must run. What cannot be told that way is listed in `NOT_ON_WINDOWS`.
"""

import sys
import traceback
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import pytest

TESTS = Path(__file__).parents[1]

NOT_ON_WINDOWS = {
    "the SSH server needs a POSIX system": ["e2e/ssh/"],
    "training needs cc, and numpy crashes wine 8": ["engine/bots/test_training.py"],
    "it plays on a pseudo-terminal": [
        "e2e/test_install.py::test_every_command",
        "e2e/test_install.py::test_a_game",
    ],
    "Windows has no SIGTERM: `terminate` kills": [
        "e2e/test_faults.py::test_a_host_that_quits",
        "e2e/test_faults.py::test_a_seat_that_quits",
        "e2e/test_faults.py::test_the_same_command_takes_a_seat_back",
    ],
    "Windows allows no control character in a file's name": [
        "e2e/test_verify.py::test_each_bad_file",
        "fullscreen/test_summary.py::test_replay_in_a_pipe",
    ],
    "Windows has no /dev/full, and takes wine's for a terminal": [
        "cli/test_output.py::test_a_full_disk",
        "cli/test_output.py::test_however_python_is_set_up",
    ],
    "it takes standard input for UTF-8": ["fullscreen/test_input.py::test_no_stray_byte"],
    "Windows has no file modes": ["e2e/test_faults.py::test_a_seat_that_is_restarted"],
}
"""For each reason, how the tests' ids begin."""


def lacking(error):
    """The part of the standard library for want of which a test raised this error, if any."""
    frames = traceback.extract_tb(error.__traceback__) if error else []
    if sys.platform == "linux" or not frames or TESTS not in Path(frames[-1].filename).parents:
        return None
    if isinstance(error, ModuleNotFoundError):
        module, part = error.name, error.name
    elif isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        module, part = error.obj.__name__, f"{error.obj.__name__}.{error.name}"
    else:
        return None
    return part if module in sys.stdlib_module_names else None


def listed_reason(node):
    for reason, beginnings in NOT_ON_WINDOWS.items():
        if sys.platform == "win32" and node.nodeid.startswith(tuple(beginnings), len("tests/")):
            return reason
    return None


@contextmanager
def skipping_if_lacking():
    try:
        yield
    except Exception as error:
        # In collecting, pytest wraps an ImportError in an error of its own.
        if part := lacking(error) or lacking(error.__cause__):
            pytest.skip(f"this system has no {part}")
        raise


class Module(pytest.Module):
    def collect(self):
        if reason := listed_reason(self):
            pytest.skip(reason)
        with skipping_if_lacking():
            return super().collect()


def pytest_pycollect_makemodule(module_path, parent):
    return Module.from_parent(parent, path=module_path)


def pytest_itemcollected(item):
    if reason := listed_reason(item):
        item.add_marker(pytest.mark.skip(reason))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    with skipping_if_lacking():
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    with skipping_if_lacking():
        return (yield)
