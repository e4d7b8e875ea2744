"""Coverage-guided fuzzing, with atheris: python -m tests.fuzz [--seconds S] [TARGET...]

What it learns, and any input that fails, are kept in .fuzz/. `--replay FILE TARGET` runs one again.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["coup_engine", "coup_protocol", "coup_tui"]):
    from tests.fuzz.targets import PARSERS, TABLES

TARGETS = {target.__name__: target for target in (*PARSERS, *TABLES)}


def fuzz(name, seconds):
    """libFuzzer ends the process itself."""
    target, corpus = TARGETS[name], Path(".fuzz", name)
    corpus.mkdir(parents=True, exist_ok=True)
    seeds = PARSERS.get(target) or [Random(seed).randbytes(1000) for seed in range(20)]
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={seconds}", f"-artifact_prefix={corpus}-", "-timeout=60"]
    atheris.Setup([name, str(corpus), "-verbosity=0", "-print_final_stats=1", *options], target)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--replay", type=Path, metavar="FILE")
    arguments = parser.parse_args()
    names = arguments.targets or list(TARGETS)
    if unknown := set(names) - set(TARGETS):
        parser.error(f"no such target: {', '.join(unknown)}")
    if arguments.replay:
        TARGETS[names[0]](arguments.replay.read_bytes())
    elif len(names) == 1:
        fuzz(names[0], arguments.seconds)
    else:
        command = [sys.executable, "-m", "tests.fuzz", f"--seconds={arguments.seconds}"]
        failed = [name for name in names if subprocess.run([*command, name]).returncode]
        sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
