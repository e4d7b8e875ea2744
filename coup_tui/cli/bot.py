"""`coup bot`: seat a bot from this machine."""

import click

from coup_tui.cli.options import level_option, name_option, passphrase_option, think_option


@click.command(epilog="\b\nExample:\n  coup bot 192.168.1.20 --level hard --name Rook")
@click.argument("address", metavar="ADDR[:PORT]")
@level_option
@think_option
@name_option
@passphrase_option
@click.option("--no-discovery", is_flag=True, help="Announce nothing, even after a hand-over.")
def command(
    address: str,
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
    from coup_tui.cli.headless import attend
    from coup_tui.config.paths import data_folder

    try:
        table = net.Address.parse(address)
    except ProtocolError as error:
        raise click.UsageError(str(error)) from None
    profile = net.Profile(name or "Bot", data_folder(), Kind.BOT, level, think)
    attend(lambda: net.join(profile, table, passphrase=passphrase, discovery=not no_discovery))
