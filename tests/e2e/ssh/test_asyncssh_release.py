"""The server reaches inside asyncssh, so it starts only with a release that it knows."""

import tomllib
from pathlib import Path

import asyncssh
import pytest
from click.testing import CliRunner

from coup_tui.cli import main
from coup_tui.ssh import hooks

each_command = pytest.mark.parametrize("command", [["serve"], ["host", "--ssh-port", "0"]])


def assert_says_what_to_install(command):
    # With an address that is none, it ends even if the check is lost.
    done = CliRunner().invoke(main, [*command, "--bind", "x" * 100, "--port", "0"])
    assert (done.exit_code, done.stdout) == (1, "")
    (sentence,) = done.stderr.splitlines()
    assert f"pip install --force-reinstall --no-deps 'asyncssh=={hooks.SERIES}.*'" in sentence


@each_command
@pytest.mark.parametrize("version", ["2.24.1", "2.250.0", "3.0.0"])
def test_another_release_is_refused(monkeypatch, command, version):
    monkeypatch.setattr(asyncssh, "__version__", version)
    assert_says_what_to_install(command)


@each_command
@pytest.mark.parametrize(("owner", "name"), hooks.INTERNALS)
def test_a_release_without_one_of_the_internals_is_refused(monkeypatch, command, owner, name):
    for each in owner.__mro__:
        if name in vars(each):
            monkeypatch.delattr(each, name)
    assert_says_what_to_install(command)


def test_pip_installs_the_series_that_is_checked_for():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))
    major, minor = map(int, hooks.SERIES.split("."))
    assert f"asyncssh>={major}.{minor},<{major}.{minor + 1}" in project["project"]["dependencies"]
