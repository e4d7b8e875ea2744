"""`coup bot`: seat a bot from this machine."""

import click

from coup_tui.cli import options

_EXAMPLES = """\b
Examples:
  coup bot 192.168.1.20 --level hard --name Rook
  coup bot INVITE
"""


@click.command(epilog=_EXAMPLES)
@click.argument("address", metavar="ADDR[:PORT] | INVITE")
@click.argument("rest", nargs=-1, metavar="")  # of an invite that has come in several words
@options.level_option
@options.think_option
@options.name_option
@options.passphrase_option
@click.option("--no-discovery", is_flag=True, help="Announce nothing, even after a hand-over.")
def command(
    address: str,
    rest: tuple[str, ...],
    level: str,
    think: float | None,
    name: str | None,
    passphrase: str,
    no_discovery: bool,
) -> None:
    """Seat a bot at a table, until the table closes.

    After a crash, the same command with the same name takes the seat back.
    """
    from coup_protocol import Kind, ProtocolError, net
    from coup_tui.cli.headless import join
    from coup_tui.config.paths import data_folder

    try:
        table = net.Address.parse(" ".join((address, *rest)))
    except ProtocolError as error:
        raise click.UsageError(str(error)) from None
    lan_only = options.saved_settings(warn=True).lan_only
    profile = net.Profile(name or "Bot", data_folder(), Kind.BOT, level, think, lan_only=lan_only)
    join(profile, table, passphrase, discovery=not no_discovery)
