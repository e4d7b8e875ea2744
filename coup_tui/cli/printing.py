"""What `coup stats` and `coup replay` print, where they do not open a screen."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import click
from msgspec import to_builtins

from coup_protocol import History
from coup_tui.cli.options import saved_settings
from coup_tui.cli.parallel import on_all_cores
from coup_tui.config.paths import data_folder
from coup_tui.stats import sections, wording
from coup_tui.stats.figures import Figures, figures_of
from coup_tui.stats.open_story import story_of
from coup_tui.stats.summary import Digest, Summary, read_digest
from coup_tui.text import _, text_of
from coup_tui.text.encoding import as_printed, encoding_of, is_unicode
from coup_tui.text.glyphs import to_ascii

_WORTH_MORE_CORES = 8  # records
_WIDTH = 56


def print_stats(name: str | None, as_json: bool, ascii_only: bool) -> None:
    ascii_only |= saved_settings().ascii
    figures = figures_of([game.digest for game in _whole_summary().games], name)
    if as_json:
        click.echo(json.dumps(_stats_json(figures)))
    else:
        _print_lines(_stats_text(figures, name), ascii_only)


def print_replay(history: History | None, ascii_only: bool) -> None:
    """A game's story or, with no game, the list of saved games."""
    ascii_only |= saved_settings().ascii
    _print_lines(_story(history) if history else _saved_games(), ascii_only)


def _print_lines(lines: Iterable[str], ascii_only: bool) -> None:
    text = "\n".join(line.rstrip() for line in lines).replace("\u00a0", " ")
    if ascii_only or not is_unicode(encoding_of(sys.stdout)):
        text = to_ascii(text)
    click.echo(as_printed(text))


def _whole_summary() -> Summary:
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


def _stats_text(figures: Figures, name: str | None) -> Iterator[str]:
    if figures.games:
        yield f"{sections.headline(figures)} ({', '.join(figures.names)})"
        for title, rows in sections.sections(figures, _WIDTH):
            yield from ("", title, *(f"  {text_of(row)}" for row in rows))
    else:
        yield sections.nothing_yet(name)
    if left_out := sections.not_counted(figures):
        yield from ("", left_out)


def _stats_json(figures: Figures) -> dict[str, Any]:
    tally, lies = figures.tally, figures.got_away + figures.caught
    return {
        "names": figures.names,
        "games": figures.games,
        "wins": figures.wins,
        "claims": tally.claims,
        "bluffs": tally.bluffs,
        "bluffs_caught": tally.caught,
        "bluffs_believed": tally.believed,
        "challenges_right": tally.right,
        "challenges_wrong": tally.wrong,
        "challenges_survived": tally.survived,
        "cards_struck": tally.struck,
        "coins_stolen": tally.stolen,
        "blocks": tally.blocks,
        "streak": figures.streak,
        "best_streak": figures.best_streak,
        "honest_wins": figures.honest_wins,
        "quickest_win": figures.quickest_win,
        "by_character": {
            card: {"bluffs": lies[card], "caught": figures.caught[card]} for card in sorted(lies)
        },
        "by_seats": to_builtins(figures.by_size),
        "rivals": to_builtins(figures.rivals),
        "watched": figures.watched,
        "unfinished": figures.unfinished,
        "damaged": figures.damaged,
    }


def _story(history: History) -> Iterator[str]:
    for passage in story_of(history):
        yield "  " * (not passage.heading) + text_of(passage.line)
    yield text_of(wording.verdict_line(history.report, history.fairness))


def _saved_games() -> Iterator[str]:
    summary = _whole_summary()
    for game in summary.games:
        digest, path = game.digest, str(summary.path_of(game))
        about = [text_of(wording.outcome(digest)), text_of(wording.players_line(digest))]
        shown = path if path.isprintable() else ascii(path)
        yield "\t".join([shown, wording.date_and_time(game.time), *about])
    if not summary.games:
        yield wording.no_games()
