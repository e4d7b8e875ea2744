"""`coup replay`"""

from collections.abc import Iterator
from pathlib import Path

import click

from coup_protocol import History, ProtocolError
from coup_tui.cli import options
from coup_tui.cli.launch import has_terminal, launch

_EXAMPLES = """\b
Examples:
  coup replay                  choose among your saved games
  coup replay final.coup
  coup replay final.coup | less
"""


@click.command(epilog=_EXAMPLES)
@click.argument("file", required=False, type=click.Path(readable=False, path_type=Path))
@options.ascii_option
def command(file: Path | None, ascii_only: bool) -> None:
    """Go through a saved game again, with all hands open.

    In a pipe it prints the game's story or, with no FILE, the list of saved games.
    """
    from coup_tui.cli import printing
    from coup_tui.stats.digest import open_record

    try:
        history = open_record(file) if file else None
    except ProtocolError as error:
        raise options.failure(error.problem) from None
    if not has_terminal():
        ascii_only = printing.follow_settings(ascii_only)
        printing.print_lines(_story(history) if history else _saved_games(), ascii_only)
        return

    from coup_tui.fullscreen.app import showing
    from coup_tui.fullscreen.screens.replay import ReplayScreen
    from coup_tui.fullscreen.screens.replays import ReplaysScreen

    opening = showing(lambda: ReplayScreen(history) if history else ReplaysScreen())
    launch(opening, ascii_only=ascii_only)


def _story(history: History) -> Iterator[str]:
    from coup_tui.stats.open_story import story_of
    from coup_tui.stats.wording import verdict_line
    from coup_tui.text.narration import text_of

    for passage in story_of(history):
        yield "  " * (not passage.heading) + text_of(passage.line)
    yield text_of(verdict_line(history.report, history.fairness))


def _saved_games() -> Iterator[str]:
    from coup_tui.cli.printing import whole_summary
    from coup_tui.stats import wording
    from coup_tui.text.narration import text_of

    summary = whole_summary()
    for game in summary.games:
        digest, path = game.digest, str(summary.path_of(game))
        about = [text_of(wording.outcome(digest)), text_of(wording.players_line(digest))]
        shown = path if path.isprintable() else ascii(path)
        yield "\t".join([shown, wording.date_and_time(game.time), *about])
    if not summary.games:
        yield wording.no_games()
