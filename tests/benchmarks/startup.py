"""`coup` to its first screen, beside a minimal Textual app. Real processes on a pseudo-terminal.

    python -m tests.benchmarks.startup [--runs N] [--records N] [--discovery]

Linux only: memory is read from /proc. With --discovery the app browses the real network.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.measuring import MINIMAL, Apps, cpu_seconds, environment, resident_megabytes

FIRST_SCREEN = "Welcome"
SETTLING = 1.0  # seconds, for what the app loads once its first screen is up
ROWS = (
    ("time to the first screen", "ms", 1.4),
    ("CPU time to the first screen", "ms", 1.4),
    ("memory at the first screen", "MB", 1.6),
    ("memory a second later", "MB", 1.6),
)


def start_once(command, env):
    """One figure for each of ROWS."""
    with Apps() as apps:
        app = apps.start(command, env)
        seconds, pid = apps.wait_for(FIRST_SCREEN, app), app.process.pid
        memory, cpu = resident_megabytes(pid), cpu_seconds(pid)
        apps.rest(SETTLING)
        return 1000 * seconds, 1000 * cpu, memory, resident_megabytes(pid)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--records", type=int, default=0, help="files in the records' folder")
    parser.add_argument("--discovery", action="store_true")
    options = parser.parse_args()
    commands = (["coup"], MINIMAL)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "records").mkdir()
        (home / "settings.toml").write_text('name = "Ana"\nlanguage = "en"\n')
        for number in range(options.records):
            (home / "records" / f"{number}.coup").touch()
        # Both run from bytecode, as when installed.
        env = environment(home, PYTHONPYCACHEPREFIX=str(home / "bytecode"))
        if options.discovery:
            del env["COUP_NO_DISCOVERY"]
        # In turns, so that a busy moment costs both alike. The first pair only warms the caches.
        pairs = [[start_once(c, env) for c in commands] for _ in range(options.runs + 1)]
    heads = f"{'coup':>10}{'minimal':>10}{'ratio':>8}{'of bests':>10}{'target':>8}"
    print(f"median of {options.runs}".ljust(30) + heads)
    for index, (label, unit, target) in enumerate(ROWS):
        samples = [[pair[app][index] for pair in pairs[1:]] for app in (0, 1)]
        ours, minimal = map(median, samples)
        bests = min(samples[0]) / min(samples[1])  # The least disturbed, on a busy machine.
        figures = f"{ours:7.0f} {unit}{minimal:7.0f} {unit}"
        print(f"{label:30}{figures}{ours / minimal:7.2f}x{bests:9.2f}x{target:7.1f}x")


if __name__ == "__main__":
    main()
