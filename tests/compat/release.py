"""Release 0.1.0, run from its own wheel in child processes, with this environment's dependencies.

The wheel is what `python -m hatchling build -t wheel` (1.33.0) makes of COMMIT. It is kept here
so that these tests need neither the git history nor a network.
"""

import hashlib
import json
import os
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support.evening import ROOT
from tests.support.terminal import PATIENCE, program

COMMIT = "5a4d4ca5a1d782e5303b3aaf69971a6c2bbbae2d"
WHEEL = Path(__file__).with_name("coup_tui-0.1.0-py3-none-any.whl")
WHEEL_SHA256 = "5cb2ac6a3c3c1892329fb0aa928ed0468292fcc509608619cbaffdf5f574f6e6"
PACKAGES = ("coup_engine", "coup_protocol", "coup_tui")

NEW_COUP = tuple(program(["coup"]))

_PRINT_ORIGINS = """
import importlib, json, sys
print(json.dumps([importlib.import_module(name).__file__ for name in sys.argv[1:]]))
"""


class Release:
    """The wheel, unpacked in a folder. `python` and `coup` are the commands that run it."""

    def __init__(self, folder):
        assert hashlib.sha256(WHEEL.read_bytes()).hexdigest() == WHEEL_SHA256
        with ZipFile(WHEEL) as wheel:
            wheel.extractall(folder)
        # ROOT is there for `tests`. Without -P, the current folder would come before the wheel.
        path = os.pathsep.join(map(str, (folder, ROOT)))
        self.python = ("env", f"PYTHONPATH={path}", sys.executable, "-P")
        self.coup = (*self.python, "-m", "coup_tui")
        origins = self.json_from("-c", _PRINT_ORIGINS, *PACKAGES)
        assert origins == [str(folder / name / "__init__.py") for name in PACKAGES]

    def json_from(self, *arguments):
        """What the old Python prints, given these arguments."""
        result = run(*self.python, *arguments)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)


def run(*command):
    result = subprocess.run(
        program(command), capture_output=True, text=True, timeout=PATIENCE, cwd=ROOT
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def released_files(*paths, commit=COMMIT):
    """The bytes of each file under these paths in a commit. Skips the test if git lacks it."""
    try:
        git = ["git", "archive", "--format=zip", commit, *paths]
        archive = subprocess.run(git, capture_output=True, check=True, cwd=ROOT).stdout
    except (FileNotFoundError, subprocess.CalledProcessError):
        pytest.skip(f"this checkout's history does not have commit {commit:.7}")
    with ZipFile(BytesIO(archive)) as files:
        return {name: files.read(name) for name in files.namelist() if not name.endswith("/")}
