"""The game as its users get it: installed by pip in a clean environment, far from the checkout.

The dependencies come from the package index, at the versions in the lock.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import venv
from zipfile import ZipFile

import pytest
from filelock import FileLock

from coup_tui.cli import COMMANDS
from coup_tui.web.files import files
from tests.support.bare_page import QUICKLY, Pages
from tests.support.evening import ROOT
from tests.support.internet import Internet
from tests.support.internet_evening import relay_options
from tests.support.namespaces import need
from tests.support.terminal import ENTER, Terminal, wait_until

PACKAGES = ("coup_tui", "engine/coup_engine", "protocol/coup_protocol")
PATIENCE = 600  # seconds, for a slow index
PAGE_UP = "\x1b[5~"  # It puts the banners away, so the results come sooner.
LOOPBACK = ("--bind", "127.0.0.1", "--port", 0)
QUICK_BOTS = ("--level", "random", "--think", 0)
ONE_GAME_WITH_A_BOT = ("--bots", 1, *QUICK_BOTS, "--start-at", 2, "--games", 1)


def run(*command, cwd=None, statuses=(0,)):
    result = subprocess.run(
        [str(word) for word in command], cwd=cwd, capture_output=True, text=True, timeout=PATIENCE
    )
    assert result.returncode in statuses, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result.stdout


@pytest.fixture(autouse=True)
def far_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture
def once(tmp_path_factory):
    """Has `make` fill a folder, once for all the workers of a run, and gives the folder."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def made(name, make):
        folder = shared / f"install-{name}"
        with FileLock(folder.with_suffix(".lock")):
            if not (done := folder.with_suffix(".done")).exists():
                make(folder)
                done.touch()
        return folder

    return made


@pytest.fixture
def source(once):
    """The working tree's source distribution, unpacked."""

    def unpack(folder):
        run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=ROOT)
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in 3.11.4
            archive.extractall(folder / "unpacked")

    return next((once("source", unpack) / "unpacked").iterdir())


@pytest.fixture
def wheel(once, source):
    def build(folder):
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=source)

    return next(once("wheel", build).glob("*.whl"))


@pytest.fixture
def git_url(once, source, monkeypatch):
    def commit(folder):
        shutil.copytree(source, folder)
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        for step in (("init",), ("add", "."), ("commit", "--message", "Release")):
            run("git", *author, *step, cwd=folder)

    need("installing from a git URL", "git")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")  # no signing and no hooks of the user's
    return f"git+{once('repository', commit).as_uri()}"


@pytest.fixture(params=["wheel", "git_url"])
def coup(request, once):
    """The `coup` command of a new environment."""
    what = request.getfixturevalue(request.param)

    def install(folder):
        venv.create(folder, symlinks=True)
        pip = (sys.executable, "-m", "pip", "--python", folder / "bin" / "python")
        run(*pip, "install", "--no-compile", "--constraint", ROOT / "tests/requirements.lock", what)

    return once(f"from-{request.param}", install) / "bin" / "coup"


def verdicts(coup, folder):
    reports = run(coup, "verify", "--json", *folder.rglob("*.coup"), statuses=(0, 1))
    return [json.loads(line)["verdict"] for line in reports.splitlines()]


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


def test_a_game_in_the_terminal(coup, tmp_path):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert re.fullmatch(rf"coup {version} \(protocol \d+\)\n", run(coup, "--version"))
    with Terminal([coup, "play", "--bots", 2, "--think", 0, "--level", "duke"]) as app:
        app.wait_for("deal checked")
        app.press_until("p", lambda text: "Your turn" in text)
        # Not `i`: so soon after `p`, it would be taken for a word.
        app.press_until(ENTER, lambda text: "You take income" in text)
        app.press_until("z", lambda text: "I'm back" in text or "Rematch" in text)
        app.press_until(PAGE_UP, lambda text: "Fair deal" in text)
    assert verdicts(coup, tmp_path) == ["fair"]


async def test_a_game_on_a_phone(coup, tmp_path):
    table = ("--headless", *LOOPBACK, "--bots", 1, *QUICK_BOTS, "--web-port", 0)
    with Terminal([coup, "host", *table]) as host:
        url = re.search(r"phones: (\S+)", host.wait_for("screen:"))[1]
        async with Pages(url) as pages:
            phone = await (await pages.seat("Ana")).tap("Ready")
            await phone.sees("Pick your second card")
            for path, file in files().items():
                assert await (await phone.http.get(url + path[1:])).read() == file.data
            await phone.play(QUICKLY)
            await phone.sees("Fair deal")


def test_a_game_across_the_internet(coup, tmp_path, monkeypatch):
    pytest.importorskip("iroh")
    monkeypatch.chdir(ROOT)  # where the stand-in for a relay is found
    with Internet("cone", "symmetric", relays=1) as internet:
        monkeypatch.chdir(tmp_path)
        table = ("--headless", "--internet", *relay_options(internet), *ONE_GAME_WITH_A_BOT)
        with Terminal(internet.on(1, coup, "host", *table)) as host:
            invite = wait_until(lambda: re.search(rb"invite: (\w+)\s", bytes(host.output)))[1]
            guest = ("bot", invite.decode(), *QUICK_BOTS)
            result = internet.run(2, coup, *guest, env={"COUP_HOME": str(tmp_path / "guest")})
            assert (result.returncode, host.wait_for_exit()) == (0, 0), result
    assert verdicts(coup, tmp_path) == ["fair", "fair"]


@pytest.mark.parametrize("coup", ["wheel"], indirect=True)
def test_every_command_works_from_the_wheel(coup, tmp_path, monkeypatch):
    used = {"play"}  # in the game above

    def output(name, *arguments, **options):
        used.add(name)
        return run(coup, name, *arguments, **options)

    def terminal(name, *arguments):
        used.add(name)
        return Terminal([coup, name, *arguments])

    with terminal("host", *LOOPBACK) as host:
        address = re.search(r"coup join (\S+)", host.wait_for("coup join", "Leave"))[1]
        with terminal("join", address, "--name", "Bobbin"), terminal("watch", address) as spectator:
            spectator.wait_for("Rules in force", "Bobbin")
        port = address.rpartition(":")[2]
        assert json.loads(output("doctor", "--json", "--port", port, statuses=(0, 1)))
    with terminal("serve", *LOOPBACK, "--table-port", 0) as server:
        server.wait_for("listening on", "Host key")

    with terminal("host", "--headless", *LOOPBACK, *ONE_GAME_WITH_A_BOT) as host:
        monkeypatch.setenv("COUP_HOME", str(tmp_path / "bot"))
        address = re.search(r"listening on (\S+)\s", host.wait_for("listening on"))[1]
        output("bot", address, *QUICK_BOTS)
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
