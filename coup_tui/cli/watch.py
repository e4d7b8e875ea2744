"""`coup watch`"""

from typing import Any

import click

from coup_tui.cli.join import arrival_options, arrive

_EXAMPLES = """\b
Examples:
  coup watch                   pick a table on this network
  coup watch 192.168.1.20:7717
  coup watch INVITE            a table across the internet
"""


@click.command(epilog=_EXAMPLES)
@arrival_options
def command(**given: Any) -> None:
    """Watch a table, as on a screen for the whole room.

    A spectator checks the deal as the players do, and sees no hidden card.
    """
    arrive(watch=True, **given)
