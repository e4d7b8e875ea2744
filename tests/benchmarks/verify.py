"""`coup verify` on a hundred records, on all cores, beside one record. Real processes.

    python -m tests.benchmarks.verify [--records N]

Each record is another game of four, so that none is checked from a cache.
"""

import argparse
import asyncio
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from coup_tui.cli.parallel import cores, on_all_cores
from tests.benchmarks.measuring import seconds_to_run
from tests.support.histories import recorded

RUNS = 3


def record_of(home, seed):
    path, _ = asyncio.run(recorded(home / str(seed), bots=3, seed=seed))
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--records", type=int, default=100)
    most = max(parser.parse_args().records, 8)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        records = list(on_all_cores(partial(record_of, home), range(most)))
        counts = (1, most // 4, most // 2, most)
        runs = [
            [seconds_to_run(["coup", "verify", *records[:count]], home) for count in counts]
            for _ in range(RUNS)
        ]
    seconds = [median(times) for times in zip(*runs, strict=True)]
    print(f"On {cores()} cores. Target: linear, so the last column does not grow.")
    print("records  seconds  beside one  ms for each further record")
    for count, taken in zip(counts, seconds, strict=True):
        further = f"{1000 * (taken - seconds[0]) / (count - 1):8.1f}" if count > 1 else ""
        print(f"{count:7}{taken:9.2f}{taken / seconds[0]:11.1f}x{further}")


if __name__ == "__main__":
    main()
