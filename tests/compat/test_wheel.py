"""The wheel that the other tests run really is release 0.1.0."""

from zipfile import ZipFile

from tests.compat.release import WHEEL, released_files, run


def test_the_wheel_runs(old):
    assert run(*old.coup, "--version").stdout == "coup 0.1.0 (protocol 1)\n"


def test_the_wheel_holds_the_files_of_the_released_commit_and_no_other():
    released = released_files("coup_tui", "engine/coup_engine", "protocol/coup_protocol")
    with ZipFile(WHEEL) as wheel:
        held = {name: wheel.read(name) for name in wheel.namelist() if ".dist-info/" not in name}
    assert held == {
        name.removeprefix("engine/").removeprefix("protocol/"): content
        for name, content in released.items()
    }
