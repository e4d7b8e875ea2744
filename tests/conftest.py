import sys

import pytest

from coup_tui.text.i18n import new_viewer
from tests.compat.release import Release
from tests.support.friends import Friends

pytest_plugins = ["tests.support.other_systems", "tests.support.online"]


@pytest.fixture(autouse=True)
def private_machine(tmp_path, monkeypatch):
    """No test touches the user's own files, or announces, browses or calls on the real network."""
    monkeypatch.setenv("COUP_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COUP_NO_DISCOVERY", "1")
    monkeypatch.setenv("COUP_NO_INTERNET", "1")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm")  # A dumb terminal would choose the plain mode.
    for name in ("LANGUAGE", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def english():
    """One test's French must not reach the next."""
    new_viewer()


@pytest.fixture
async def friends(tmp_path):
    """Other machines, on loopback."""
    others = Friends(tmp_path)
    yield others
    await others.go_home()


@pytest.fixture(scope="session")
def old(tmp_path_factory):
    if sys.platform == "win32":
        pytest.skip("release 0.1.0 is started through `env`, which Windows lacks")
    return Release(tmp_path_factory.mktemp("release-0.1.0"))
