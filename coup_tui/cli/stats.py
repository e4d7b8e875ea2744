"""`coup stats`"""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from coup_protocol.wire.limits import MAX_NAME
from coup_tui.cli import options
from coup_tui.cli.launch import has_terminal, launch

if TYPE_CHECKING:
    from coup_tui.stats.figures import Figures

_WIDTH = 56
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
    from coup_tui.cli import printing
    from coup_tui.stats.figures import figures_of

    if has_terminal() and not as_json:
        from coup_tui.fullscreen.app import showing
        from coup_tui.fullscreen.screens.stats import StatsScreen

        launch(showing(lambda: StatsScreen(name)), ascii_only=ascii_only)
        return
    ascii_only = printing.follow_settings(ascii_only)
    figures = figures_of([game.digest for game in printing.whole_summary().games], name)
    if as_json:
        click.echo(json.dumps(_as_json(figures)))
    else:
        printing.print_lines(_as_text(figures, name), ascii_only)


def _as_text(figures: "Figures", name: str | None) -> Iterator[str]:
    from coup_tui.stats import sections
    from coup_tui.text.narration import text_of

    if figures.games:
        yield f"{sections.headline(figures)} ({', '.join(figures.names)})"
        for title, rows in sections.sections(figures, _WIDTH):
            yield from ("", title, *(f"  {text_of(row)}" for row in rows))
    else:
        yield sections.nothing_yet(name)
    if left_out := sections.not_counted(figures):
        yield from ("", left_out)


def _as_json(figures: "Figures") -> dict[str, Any]:
    from msgspec import to_builtins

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
