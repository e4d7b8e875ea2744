"""The game as its users get it: installed by pip in a clean environment, far from the checkout.

The dependencies come from the package index, at the versions in the lock.
"""

import asyncio
import json
import re
import subprocess
import sys
import tarfile
import venv
from zipfile import ZipFile

import pytest

from coup_tui.cli import COMMANDS
from coup_tui.web.files import files
from tests.support.bare_page import Pages
from tests.support.evening import ROOT
from tests.support.terminal import ENTER, Terminal

PACKAGES = ("coup_tui", "engine/coup_engine", "protocol/coup_protocol")
PATIENCE = 600  # seconds, for a slow index
LOOPBACK = ("--bind", "127.0.0.1", "--port", 0)


def run(*command, cwd=None, statuses=(0,)):
    result = subprocess.run(
        [str(word) for word in command], cwd=cwd, capture_output=True, text=True, timeout=PATIENCE
    )
    assert result.returncode in statuses, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result.stdout


@pytest.fixture
def source(tmp_path, monkeypatch):
    """The working tree's source distribution, unpacked."""
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, cwd=ROOT)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in 3.11.4
        archive.extractall(tmp_path / "source")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return next((tmp_path / "source").iterdir())


@pytest.fixture
def wheel(source, tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=source)
    return next(tmp_path.glob("*.whl"))


def install(what, folder):
    """The `coup` command of a new environment."""
    venv.create(folder, symlinks=True)
    pip = (sys.executable, "-m", "pip", "--python", folder / "bin" / "python")
    run(*pip, "install", "--no-compile", "--constraint", ROOT / "tests/requirements.lock", what)
    return folder / "bin" / "coup"


def plays_a_move(coup):
    with Terminal([coup, "play", "--bots", 2, "--think", 0, "--level", "duke"]) as app:
        app.wait_for("deal checked")
        app.press_until("p", lambda text: "Your turn" in text)
        # Not `i`: so soon after `p`, it would be taken for a word.
        app.press_until(ENTER, lambda text: "You take income" in text)


async def a_phone_is_dealt_in(url):
    async with Pages(url) as pages:
        phone = await (await pages.seat("Ana")).tap("Ready")
        await phone.sees("Pick your second card")
        for path, file in files().items():
            assert await (await phone.http.get(url + path[1:])).read() == file.data


def test_the_wheel_holds_every_file_of_the_packages_and_no_other(wheel):
    expected = {
        path.relative_to(ROOT.joinpath(package).parent).as_posix()
        for package in PACKAGES
        for path in (ROOT / package).rglob("*.*")
        if "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    assert {name.rpartition(".")[2] for name in expected} >= {"py", "tcss", "po", "txt", "typed"}
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_every_command_works_from_the_wheel(wheel, tmp_path, monkeypatch):
    coup = install(wheel, tmp_path / "clean")
    used = set()

    def output(name, *arguments, **options):
        used.add(name)
        return run(coup, name, *arguments, **options)

    def terminal(name, *arguments):
        used.add(name)
        return Terminal([coup, name, *arguments])

    assert re.fullmatch(r"coup \S+ \(protocol \d+\)\n", run(coup, "--version"))
    plays_a_move(coup)
    used.add("play")

    with terminal("host", *LOOPBACK) as host:
        address = re.search(r"coup join (\S+)", host.wait_for("coup join", "Leave"))[1]
        with terminal("join", address, "--name", "Bobbin"), terminal("watch", address) as spectator:
            spectator.wait_for("Rules in force", "Bobbin")
        port = address.rpartition(":")[2]
        assert json.loads(output("doctor", "--json", "--port", port, statuses=(0, 1)))
    with terminal("host", "--headless", *LOOPBACK, "--bots", 1, "--web-port", 0) as host:
        url = re.search(r"phones: (\S+)", host.wait_for("screen:"))[1]
        asyncio.run(a_phone_is_dealt_in(url))
    with terminal("serve", *LOOPBACK, "--table-port", 0) as server:
        server.wait_for("listening on", "Host key")

    bot = ("--level", "random", "--think", 0)
    table = ("--bots", 1, "--start-at", 2, "--games", 1)
    with terminal("host", "--headless", *LOOPBACK, *table, *bot) as host:
        monkeypatch.setenv("COUP_HOME", str(tmp_path / "bot"))
        output("bot", re.search(r"listening on (\S+)\s", host.wait_for("listening on"))[1], *bot)
    (record,) = tmp_path.glob("bot/records/*.coup")
    report = json.loads(output("verify", "--json", record))
    assert f"{report['winner']} wins" in output("replay", record)
    assert json.loads(output("stats", "--json"))["games"] == 1

    assert json.loads(output("sim", "--bots", "easy,normal", "--games", 4, "--json"))["games"] == 4
    (tmp_path / "dispute.txt").write_text(
        "seat Ana 2 duke duke\nseat Bo 2 duke captain\nAna income"
    )
    assert "Ana: 3 coins" in output("referee", "dispute.txt")
    assert json.loads(output("tables", "--json")) == []

    monkeypatch.setenv("LANGUAGE", "fr")
    with terminal("tutorial") as lesson:
        lesson.wait_for("Annoncer")
    assert used == set(COMMANDS)


def test_the_game_runs_from_a_git_url(source, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")  # no signing and no hooks of the user's
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    for step in (("init",), ("add", "."), ("commit", "--message", "Release")):
        run("git", *author, *step, cwd=source)
    plays_a_move(install(f"git+{source.as_uri()}", tmp_path / "clean"))
