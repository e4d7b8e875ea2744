"""Run every benchmark, or those that are named, each in a process of its own.

    python -m tests.benchmarks [NAME...]

A benchmark's own options are in `python -m tests.benchmarks.NAME --help`.
"""

import argparse
import ast
import os
import platform
import re
import subprocess
import sys
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

FOLDER = Path(__file__).parent
QUIET = "-Wignore:DSA is deprecated"  # asyncssh's own imports


def benchmarks():
    """The first line of each module here that has a `main`, by its name."""
    found = {}
    for path in sorted(FOLDER.glob("[a-z]*.py")):
        module = ast.parse(path.read_text(encoding="utf-8"))
        if any(isinstance(node, ast.FunctionDef) and node.name == "main" for node in module.body):
            found[path.stem] = ast.get_docstring(module).splitlines()[0]
    return found


def hardware():
    processor = platform.machine()
    with suppress(OSError, TypeError):
        processor = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())[1]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{processor}, {os.cpu_count()} cores, {memory:.0f} GiB; load {os.getloadavg()[0]:.1f}\n"
        f"{platform.system()} {platform.machine()}, Python {platform.python_version()}, "
        f"Textual {version('textual')}, coup {version('coup-tui')}"
    )


def main():
    known = benchmarks()
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    names = parser.parse_args().names or list(known)
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no benchmark “{unknown[0]}”: choose from {', '.join(known)}.")
    print(hardware())
    failed, began = [], time.monotonic()
    for name in names:
        print(f"\n== {name} ==\n{known[name]}\n", flush=True)
        started = time.monotonic()
        command = [sys.executable, QUIET, "-m", f"{__package__}.{name}"]
        if subprocess.run(command, cwd=FOLDER.parents[1]).returncode:
            failed.append(name)
        print(f"({time.monotonic() - started:.0f} s)")
    print(f"\n{len(names) - len(failed)} of {len(names)} ran, in {time.monotonic() - began:.0f} s.")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
