"""A part of `internet.py` and `phones.py`: what a LAN game costs, beside an earlier commit."""

import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.measuring import Apps, environment, resident_megabytes
from tests.compat.release import released_files
from tests.support.evening import ROOT
from tests.support.internet import Internet

ROWS = (
    ("the host, to its lobby", "ms"),
    ("a guest, to the deal", "ms"),
    ("the host's memory then", "MB"),
    ("the guest's", "MB"),
)


def start_once(home, source, scratch):
    """One figure for each of ROWS."""
    path = ":".join(str(source / part) for part in ("", "engine", "protocol"))
    with tempfile.TemporaryDirectory() as homes, Apps() as apps:

        def start(machine, name, *command):
            env = environment(Path(homes, name), PYTHONPATH=path, PYTHONPYCACHEPREFIX=str(scratch))
            command = ("python", "-Pm", "coup_tui", *command, "--name", name)
            return apps.start(home.on(machine, *command), env)

        host = start(1, "Ana", "host", "--start-at", 2)
        opened = apps.wait_for("coup join", host)
        apps.rest(0.5)
        guest = start("1b", "Bo", "join", home.lan_address(1))
        dealt = apps.wait_for("deal checked", guest)
        apps.rest(0.5)
        pids = [app.process.pid for app in (host, guest)]
        assert not any("libiroh" in Path(f"/proc/{pid}/maps").read_text() for pid in pids)
        return 1000 * opened, 1000 * dealt, *map(resident_megabytes, pids)


def compare(count, commit):
    with tempfile.TemporaryDirectory() as scratch, Internet("cone") as home:
        before, bytecode = Path(scratch, "before"), Path(scratch, "bytecode")
        for name, data in released_files("coup_tui", "engine", "protocol", commit=commit).items():
            (before / name).parent.mkdir(parents=True, exist_ok=True)
            (before / name).write_bytes(data)
        # In turns, so that a busy moment costs both alike. The first pair only warms the caches.
        pairs = [[start_once(home, s, bytecode) for s in (ROOT, before)] for _ in range(count + 1)]
    print(f"a LAN game, beside commit {commit} (target: unchanged); iroh was never loaded")
    for index, (label, unit) in enumerate(ROWS):
        now, then = (median(pair[side][index] for pair in pairs[1:]) for side in (0, 1))
        print(f"  {label:26}{now:.1f} {unit}, beside {then:.1f}: {now / then:.2f}x (n={count})")
