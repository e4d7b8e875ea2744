"""`coup verify`: judge records."""

import json
import os
import sys
from concurrent.futures import BrokenExecutor
from glob import escape, glob
from pathlib import Path

import click

from coup_protocol import ProtocolError, Report, Verdict, clean
from coup_tui.cli.parallel import cores, on_all_cores

_RECORDS_A_JOB = 4  # Fewer are checked sooner than a process is started.
_ALL_HOLDS = "Every signature and proof holds, and so does the audit of the deal."


@click.command(epilog="\b\nExample:\n  coup verify ~/Downloads/*.coup")
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False)
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each record.")
@click.option("--jobs", type=click.IntRange(1), help="Processes to use.  [default: all cores]")
def command(files: tuple[str, ...], as_json: bool, jobs: int | None) -> None:
    """Prove games fair from their records. A folder stands for the records in it.

    The verdict is fair, fair-unopened (a seed is missing, but every proof holds), no-majority
    (half of the machines or fewer went on alone), unfinished, foul or damaged. The exit status is
    0 only if every record has one of the first two.
    """
    records = [record for file in files for record in _records_in(file)]
    jobs = min(jobs or cores(), len(records) // _RECORDS_A_JOB) or 1
    quiet = len(records) < _RECORDS_A_JOB or not sys.stderr.isatty()
    judged = on_all_cores(_judge, records, jobs)
    try:
        with click.progressbar(
            judged, len(records), "Verifying", hidden=quiet, file=sys.stderr
        ) as progress:
            reports = list(progress)
    except BrokenExecutor:
        raise click.ClickException("A process was killed: try again with --jobs 1.") from None
    for file, report in zip(records, reports, strict=True):
        click.echo(_as_json(file, report) if as_json else _in_words(file, report))
    sys.exit(0 if all(report.is_fair for report in reports) else 1)


def _records_in(file: str) -> list[str]:
    inside = glob(os.path.join(escape(file), "*.coup")) if os.path.isdir(file) else []
    return sorted(inside) or [file]


def _judge(file: str) -> Report:
    from coup_protocol.core.records import verify
    from coup_protocol.net import read_record

    try:
        return verify(read_record(Path(file)))
    except ProtocolError as error:
        return Report(Verdict.DAMAGED, problem=error.problem)


def _as_json(file: str, report: Report) -> str:
    return json.dumps(
        {
            "verdict": report.verdict,
            "winner": report.winner,
            "seats": report.seats,
            "turns": report.turns,
            "dropped": report.dropped,
            "unopened": report.unopened,
            "reason": str(report.problem) if report.problem else None,
            "culprit": report.culprit,
            "entry": report.entry,
            "file": file,
        }
    )


def _in_words(file: str, report: Report) -> str:
    parts = [f"{clean(file, 300)}: {report.verdict}."]
    if report.winner:
        parts.append(f"{report.winner} won in {report.turns} turns ({', '.join(report.seats)}).")
    if report.dropped:
        parts.append(f"Dropped: {', '.join(report.dropped)}.")
    if report.entry is not None:
        parts.append(f"Entry {report.entry}:")
    parts.append(str(report.problem or _ALL_HOLDS))
    return " ".join(parts)
