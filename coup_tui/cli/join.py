"""`coup join`, and what `coup watch` shares with it."""

from functools import partial
from typing import Any

import click

from coup_tui.cli import options
from coup_tui.cli.launch import launch
from coup_tui.cli.web_options import web_options

_EXAMPLES = """\b
Examples:
  coup join                    pick a table on this network
  coup join 192.168.1.20
  coup join "[::1]:7717" --name Bo
  coup join INVITE             a table across the internet
  coup join INVITE --web       and serve the phones in your own home
"""


def arrive(
    watch: bool, address: tuple[str, ...], passphrase: str, no_discovery: bool, **viewer: Any
) -> None:
    from coup_protocol import ProtocolError, net
    from coup_tui.client import joining
    from coup_tui.client.backend import Backend

    backend = Backend(discovery=not no_discovery)
    viewer |= {"backend": backend, "asks_name": not watch}
    if not address:
        launch(lambda app: app.show_tables(watch, passphrase), **viewer)
        return
    try:
        where = net.Address.parse(" ".join(address))
    except ProtocolError as error:
        raise options.failure(error.problem) from None
    join = partial(joining.join, watch=watch, passphrase=passphrase, offers_other_ways=False)
    # A command that cannot start is no reason to go online.
    check = None if where.is_invite else partial(net.ask_table, where)
    launch(lambda app: join(app, where), check=check, **viewer)


arrival_options = options.stacked(
    # Several words, so that a stray space in an address or an invite is the parser's matter.
    click.argument("address", nargs=-1, metavar="[ADDR[:PORT] | INVITE]"),
    options.passphrase_option,
    click.option(
        "--no-discovery",
        is_flag=True,
        help="Neither look for tables, nor announce this one if you become its host.",
    ),
    web_options,
    options.viewer_options,
)


@click.command(epilog=_EXAMPLES)
@arrival_options
def command(**given: Any) -> None:
    """Take a seat at a table, or take back the one that you had.

    With no address or invite, choose among the tables on this network.
    """
    arrive(watch=False, **given)
