"""All that release 0.1.0 made public is still there, and is used in the same way."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.compat import surface
from tests.compat.release import NEW_COUP, run
from tests.fixtures.kept import RECORDS, VERSION_1
from tests.support.lan import Lan
from tests.support.terminal import wait_until

API = json.loads(Path(__file__).with_name("api-0.1.0.json").read_text())
JSON_KEYS = json.loads(Path(__file__).with_name("json-keys-0.1.0.json").read_text())

_SCRIPTS = {
    "open": "seat Ana 2 duke -duke\nseat Bo 2 assassin captain\nAna tax",
    "won": "seat Ana 7 duke duke\nseat Bo 2 assassin -captain\nAna coup Bo\nBo reveal assassin",
    "illegal": "seat Ana 2 duke duke\nseat Bo 2 assassin captain\nAna coup Bo",
}


def test_the_snapshot_is_that_of_the_wheel(old):
    assert old.json_from("-m", surface.__name__) == API


def test_names_signatures_commands_and_flags_are_kept():
    assert surface.breaks(API, surface.of_this_release()) == []


def verify(coup, folder):
    return run(*coup, "verify", "--json", "--jobs", 1, *RECORDS.values()).stdout


def stats(coup, folder):
    shutil.copytree(VERSION_1, folder / "records", ignore=shutil.ignore_patterns("home"))
    return run("env", f"COUP_HOME={folder}", *coup, "stats", "--json").stdout


def sim(coup, folder):
    return run(*coup, "sim", "--json", "--bots", "easy,random", "--games", 2, "--jobs", 1).stdout


def referee(coup, folder):
    for name, script in _SCRIPTS.items():
        (folder / name).write_text(script)
    return run(*coup, "referee", "--json", *(folder / name for name in _SCRIPTS)).stdout


def doctor(coup, folder):
    with Lan(1) as lan:
        return lan.run(1, *coup, "doctor", "--json").stdout


def tables(coup, folder):
    """The table is today's, so this also shows that 0.1.0 can find it."""

    def listed():
        output = lan.run(2, *coup, "tables", "--json").stdout
        return json.loads(output) and output

    with Lan(2) as lan:
        assert "listening" in lan.start(1, "coup", "host", "--headless").stdout.readline()
        return wait_until(listed)


PRINTERS = (verify, stats, sim, referee, doctor, tables)


def keys_printed(printer, coup, folder):
    folder.mkdir()
    return surface.of_json(printer.__name__, *map(json.loads, printer(coup, folder).splitlines()))


@pytest.mark.parametrize("printer", PRINTERS)
def test_json_keys_are_kept(printer, old, tmp_path):
    kept = {
        key: facts
        for key, facts in JSON_KEYS.items()
        if re.match(r"\w+", key)[0] == printer.__name__
    }
    assert keys_printed(printer, old.coup, tmp_path / "old") == kept
    assert surface.breaks(kept, keys_printed(printer, NEW_COUP, tmp_path / "new")) == []


def test_every_command_that_printed_json_is_tried():
    commands = {name.split()[1] for name in API if name.endswith(" --json")}
    assert commands == {printer.__name__ for printer in PRINTERS}
