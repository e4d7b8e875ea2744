"""`coup stats`"""

import click

from coup_protocol.wire.limits import MAX_NAME
from coup_tui.cli import options
from coup_tui.cli.launch import has_full_screen, launch

_EXAMPLES = """\b
Examples:
  coup stats
  coup stats --name Ana > stats.txt
  coup stats --json
"""


@click.command(epilog=_EXAMPLES)
@click.option(
    "--name",
    type=options.Text(MAX_NAME),
    metavar="NAME",
    help="Count only the games played under this name.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@options.ascii_option
def command(name: str | None, as_json: bool, ascii_only: bool) -> None:
    """Show your wins, bluffs and challenges.

    They come from the saved records of finished games. In a pipe they are printed as text.
    """
    if has_full_screen() and not as_json:
        from coup_tui.fullscreen.app import showing
        from coup_tui.fullscreen.screens.saved_games import StatsScreen

        launch(showing(lambda: StatsScreen(name)), ascii_only=ascii_only)
    else:
        from coup_tui.cli.printing import print_stats

        print_stats(name, as_json, ascii_only)
