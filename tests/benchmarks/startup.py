"""`coup` to its first screen, beside a minimal Textual app. Real processes on a pseudo-terminal.

    python -m tests.benchmarks.startup [--runs N] [--records N] [--discovery]

Linux only: memory is read from /proc. With --discovery the app browses the real network.
"""

import argparse
import os
import select
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path
from statistics import median

MINIMAL = """
from textual.app import App
from textual.widgets import Static

class Minimal(App):
    def compose(self):
        yield Static("Welcome")

Minimal().run()
"""
FIRST_SCREEN = b"Welcome"
SETTLING = 1.0  # seconds, for what the app loads once its first screen is up
ROWS = (
    ("time to the first screen", "ms", 1.4),
    ("CPU time to the first screen", "ms", 1.4),
    ("memory at the first screen", "MB", 1.6),
    ("memory a second later", "MB", 1.6),
)


def start_once(command, environment):
    """One figure for each of ROWS."""
    master, slave = os.openpty()
    termios.tcsetwinsize(master, (24, 80))
    began = time.perf_counter()
    process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=environment)
    os.close(slave)
    try:
        output = b""
        while FIRST_SCREEN not in output:
            output += os.read(master, 65536)
        painted, memory = time.perf_counter(), resident_megabytes(process.pid)
        threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
        cpu = sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6
        while (left := painted + SETTLING - time.perf_counter()) > 0:
            if select.select([master], [], [], left)[0]:
                os.read(master, 65536)
        return 1000 * (painted - began), cpu, memory, resident_megabytes(process.pid)
    finally:
        process.kill()
        process.wait()
        os.close(master)


def resident_megabytes(pid):
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--records", type=int, default=0, help="files in the records' folder")
    parser.add_argument("--discovery", action="store_true")
    options = parser.parse_args(arguments)
    commands = ([str(Path(sys.executable).with_name("coup"))], [sys.executable, "-c", MINIMAL])
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "records").mkdir()
        (home / "settings.toml").write_text('name = "Ana"\nlanguage = "en"\n')
        for number in range(options.records):
            (home / "records" / f"{number}.coup").touch()
        environment = {
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "COUP_HOME": scratch,
            "PYTHONPYCACHEPREFIX": str(home / "bytecode"),  # Both run from bytecode, as installed.
        } | ({} if options.discovery else {"COUP_NO_DISCOVERY": "1"})
        # In turns, so that a busy moment costs both alike. The first pair only warms the caches.
        pairs = [[start_once(c, environment) for c in commands] for _ in range(options.runs + 1)]
    heads = f"{'coup':>10}{'minimal':>10}{'ratio':>8}{'of bests':>10}{'target':>8}"
    print(f"median of {options.runs}".ljust(30) + heads)
    for index, (label, unit, target) in enumerate(ROWS):
        samples = [[pair[app][index] for pair in pairs[1:]] for app in (0, 1)]
        ours, minimal = map(median, samples)
        bests = min(samples[0]) / min(samples[1])  # The least disturbed, on a busy machine.
        figures = f"{ours:7.0f} {unit}{minimal:7.0f} {unit}"
        print(f"{label:30}{figures}{ours / minimal:7.2f}x{bests:9.2f}x{target:7.1f}x")


if __name__ == "__main__":
    main(sys.argv[1:])
