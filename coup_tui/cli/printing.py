"""What `coup stats` and `coup replay` share when they print."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from pathlib import Path

import click

from coup_tui.cli.parallel import on_all_cores
from coup_tui.config.paths import data_folder, settings_file
from coup_tui.config.settings_file import SettingsFile
from coup_tui.stats.digest import Digest, read_digest
from coup_tui.stats.summary import Summary
from coup_tui.text.glyphs import to_ascii
from coup_tui.text.i18n import _

_WORTH_MORE_CORES = 8  # records


def follow_settings(ascii_only: bool) -> bool:
    """Take up the player's language and card names. Returns whether to keep to ASCII."""
    settings = SettingsFile(settings_file()).load()[0]
    return ascii_only or settings.ascii or "utf" not in sys.stdout.encoding.lower()


def print_lines(lines: Iterable[str], ascii_only: bool) -> None:
    text = "\n".join(line.rstrip() for line in lines).replace("\u00a0", " ")
    if ascii_only:
        text = to_ascii(text)
    click.echo(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))


def whole_summary() -> Summary:
    """With every record read, and a progress bar on a terminal if there are any to read."""
    summary = Summary(data_folder().records)
    with closing(summary.catch_up(_read_all)) as steps:
        next(steps)
        hidden = not summary.unread or not sys.stderr.isatty()
        label = _("Reading games")
        with click.progressbar(steps, summary.unread, label, hidden=hidden, file=sys.stderr) as bar:
            for _step in bar:
                pass
    return summary


def _read_all(paths: Sequence[Path]) -> Iterator[Digest]:
    """In this process if there are only a few, or if no others can be had."""
    done = 0
    if len(paths) >= _WORTH_MORE_CORES:
        with suppress(OSError, BrokenExecutor):
            for digest in on_all_cores(read_digest, paths):
                yield digest
                done += 1
    yield from map(read_digest, paths[done:])
