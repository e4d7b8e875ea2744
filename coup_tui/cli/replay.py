"""`coup replay`"""

from pathlib import Path

import click

from coup_protocol import ProtocolError
from coup_tui.cli import options
from coup_tui.cli.launch import has_full_screen, launch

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
    from coup_tui.stats.summary import open_record

    try:
        history = open_record(file) if file else None
    except ProtocolError as error:
        raise options.failure(error.problem) from None
    if not has_full_screen():
        from coup_tui.cli.printing import print_replay

        print_replay(history, ascii_only)
        return

    from coup_tui.fullscreen.app import showing
    from coup_tui.fullscreen.screens.replay import ReplayScreen
    from coup_tui.fullscreen.screens.saved_games import ReplaysScreen

    task = showing(lambda: ReplayScreen(history) if history else ReplaysScreen())
    launch(task, ascii_only=ascii_only)
