"""`coup serve`"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from coup_protocol.wire.limits import DEFAULT_PORT as TABLE_PORT
from coup_tui.cli import options
from coup_tui.cli.options import Decorator
from coup_tui.cli.web_options import add_phones, url_lines, web_options
from coup_tui.ssh import NOT_ON_WINDOWS, ServerError
from coup_tui.ssh.limits import DEFAULT_PORT, Limits

if TYPE_CHECKING:
    from coup_protocol.net import Session
    from coup_protocol.net.table_pool import TablePool
    from coup_tui.client.phones import Phones
    from coup_tui.ssh.server import Server
    from coup_tui.web.service import WebOptions

_EXAMPLES = """\b
Examples:
  coup serve
  coup serve --password --web
  coup serve --authorized-keys club.keys --public-name coup.example.org
"""
_MEGABYTE = 1_000_000
_PER_ADDRESS = "How many of them may come from one address."
_IDLE = "Disconnect a guest who presses nothing for this long; 0 for never."
_DISK = "What each guest may keep. Past it, their oldest games are deleted."
_TOTAL_DISK = "What all guests may keep together. Near it, what is new may not be kept."
_FOLDERS = "How many different guests are remembered. Near it, a newcomer may not be."


def _limit(flag: str, unit: str, least: int, most: int | None, usual: int, text: str) -> Decorator:
    allowed = click.IntRange(least, most)
    return click.option(flag, type=allowed, default=usual, metavar=unit, help=text)


@click.command(epilog=_EXAMPLES, context_settings={"show_default": True})
@click.option("--bind", metavar="ADDR", help="The address to listen on.  [default: all]")
@options.port_option("--port", DEFAULT_PORT, "The port for SSH; 0 for any that is free.")
@options.port_option(
    "--table-port",
    TABLE_PORT,
    "The first port for `coup join`. Each table takes the next free one; 0 for any.",
)
@click.option("--no-discovery", is_flag=True, help="Do not announce the tables on the network.")
@click.option(
    "--public-name",
    type=options.Text(253),
    metavar="HOST",
    help="What to call this machine in the commands that guests are shown.",
)
@click.option(
    "--password",
    "asks_password",
    is_flag=True,
    help="Guests need a password. It is taken from COUP_PASSWORD, or else asked for.",
)
@click.option(
    "--password-file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Guests need the password that this file holds.",
)
@click.option(
    "--authorized-keys",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Let in only these public keys, and those who know the password if there is one.",
)
@_limit("--max-guests", "N", 1, 1000, Limits.guests, "How many guests may be connected at once.")
@_limit("--max-per-address", "N", 1, 1000, Limits.from_one_address, _PER_ADDRESS)
@_limit("--idle-time", "SECONDS", 0, None, Limits.idle_seconds, _IDLE)
@_limit("--guest-disk", "MB", 1, 100_000, Limits.disk_bytes // _MEGABYTE, _DISK)
@_limit("--total-disk", "MB", 1, None, Limits.total_disk_bytes // _MEGABYTE, _TOTAL_DISK)
@_limit("--max-folders", "N", 1, None, Limits.folders, _FOLDERS)
@web_options
@options.think_option
def command(
    bind: str | None,
    port: int,
    table_port: int,
    no_discovery: bool,
    public_name: str | None,
    asks_password: bool,
    password_file: Path | None,
    authorized_keys: Path | None,
    max_guests: int,
    max_per_address: int,
    idle_time: int,
    guest_disk: int,
    total_disk: int,
    max_folders: int,
    web: "WebOptions | None",
    think: float | None,
) -> None:
    """Host games over SSH: guests need nothing but `ssh` or, with --web, a phone.

    It needs no sshd, no root and no accounts, and guests get nothing but the game.
    Anybody who can reach it may play, unless you give a password or a list of keys.
    """
    if sys.platform == "win32":
        raise click.ClickException(NOT_ON_WINDOWS)
    import asyncio
    import logging

    from coup_protocol import net
    from coup_protocol.net.address import bare_host
    from coup_protocol.net.table_pool import TablePool
    from coup_tui.config.paths import data_path
    from coup_tui.ssh import hooks, listener, serve
    from coup_tui.ssh.access import Access
    from coup_tui.ssh.folders import ServerFolders
    from coup_tui.ssh.server import Server

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    log = logging.getLogger("coup_tui.ssh")
    log.setLevel(logging.INFO)
    bind = bare_host(bind or "")
    disk = guest_disk * _MEGABYTE, total_disk * _MEGABYTE
    limits = Limits(max_guests, max_per_address, idle_time, *disk, max_folders)
    try:
        hooks.check_asyncssh()
        access = Access(_password(asks_password, password_file), authorized_keys)
        listening = listener.listen(bind, [port])
        folders = ServerFolders(data_path() / "ssh")
        house = net.House(access.native_passphrase())
        profile = net.Profile(
            "", net.Folder(folders.tables), think=think, house=house, lan_only=True
        )
        pool = TablePool(profile, bind, table_port, not no_discovery, max_guests, log)
        server = Server(listening, folders, pool, access, limits, public_name or "")
        phones = _phones(server, pool, limits, web) if web else None
        lines = url_lines(phones.url) if phones else []
        asyncio.run(
            serve.run(server, pool, lambda text: click.echo("\n".join([text, *lines])), phones)
        )
    except ServerError as error:
        raise click.ClickException(str(error)) from None


def _phones(server: "Server", pool: "TablePool", most: Limits, web: "WebOptions") -> "Phones":
    from coup_protocol.net import Address
    from coup_tui.client.backend import Backend
    from coup_tui.client.ways_in import join_command
    from coup_tui.ssh.serve import shown_host
    from coup_tui.web.backend import ServedTables

    def commands(session: "Session") -> list[str]:
        host = shown_host(server, pool)
        return [join_command(Address(host, session.address.port))] if session.address else []

    password = server.access.password
    if not (password or server.access.is_open):
        raise ServerError("A phone has no SSH key to show: give --web a --password too.")
    machine = Backend(think=pool.think, bind=pool.bind, lan_only=True)
    folder = server.folders.root / "web"
    tables = ServedTables(
        pool, machine, folder, commands, password, most.guests, most.from_one_address
    )
    add_phones(machine, replace(web, public_name=server.public_name), tables)
    return machine.phones


def _password(asks: bool, file: Path | None) -> str:
    """Never from the command line, where every user of the machine could read it."""
    from coup_tui.ssh.access import checked_password, read_text

    if file:
        return checked_password(read_text(file))
    if "COUP_PASSWORD" in os.environ:
        return checked_password(os.environ["COUP_PASSWORD"])
    if not asks:
        return ""
    if not os.isatty(0):
        advice = "use --password-file, or set COUP_PASSWORD"
        raise ServerError(f"There is no terminal on which to ask for the password: {advice}.")
    typed = click.prompt("Password for guests", hide_input=True, confirmation_prompt=True, err=True)
    return checked_password(typed)
