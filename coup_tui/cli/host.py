"""`coup host`"""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from coup_engine import Rules
from coup_engine.rules import MAX_SEATS, MIN_SEATS
from coup_protocol import Timers
from coup_protocol.wire.limits import DEFAULT_PORT, MAX_TITLE
from coup_tui.cli import options
from coup_tui.cli.launch import launch
from coup_tui.cli.web_options import add_phones, web_options
from coup_tui.ssh import NOT_ON_WINDOWS
from coup_tui.ssh.limits import DEFAULT_PORT as SSH_PORT

if TYPE_CHECKING:
    from coup_tui.client.backend import Backend

_EXAMPLES = """\b
Examples:
  coup host
  coup host --bots 2 --inquisitor --passphrase "red herring"
  coup host --first-to 3 --hints
  coup host --internet
  coup host --relay https://relay.example.org
  coup host --web
  coup host --ssh
  coup host --headless --start-at 4 --games 1 --record-dir records
"""


@click.command(epilog=_EXAMPLES)
@click.option("--title", type=options.Text(MAX_TITLE), help="The table's name in lists.")
@click.option(
    "--bind", default="", metavar="ADDR", help="The address to listen on.  [default: all]"
)
@options.port_option(
    "--port", DEFAULT_PORT, "The port to listen on. 0 takes any free one, as a busy default does."
)
@click.option("--no-discovery", is_flag=True, help="Do not announce the table on the network.")
@options.internet_options("Open the table to the internet too, with an invite for friends.")
@click.option("--ssh", is_flag=True, help="Let in friends who have nothing but ssh, too.")
@options.port_option(
    "--ssh-port", None, f"The port for them; implies --ssh.  [default: {SSH_PORT}, or the next]"
)
@web_options
@options.passphrase_option
@options.bots_option(least=0, default=0, most=MAX_SEATS)
@options.level_option
@options.think_option
@options.rules_options
@options.timer_options(Timers())
@options.first_to_option
@click.option("--hints", is_flag=True, help="Let players ask the coach what to do.")
@click.option("--headless", is_flag=True, help="Run the table with no screen and no seat.")
@click.option(
    "--start-at",
    type=options.Count(MIN_SEATS, MAX_SEATS),
    help="Start the first game as soon as N seats are taken.",
)
@click.option(
    "--games", type=click.IntRange(1, 10**6), metavar="G", help="Close the table after G games."
)
@click.option(
    "--record-dir",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep this machine's records of the games here.",
)
@options.viewer_options
def command(
    title: str | None,
    bind: str,
    port: int,
    no_discovery: bool,
    relays: tuple[str, ...] | None,
    ssh: bool,
    ssh_port: int | None,
    passphrase: str,
    bots: int,
    level: str,
    think: float | None,
    rules: Rules,
    timers: Timers,
    first_to: int,
    hints: bool,
    headless: bool,
    start_at: int | None,
    games: int | None,
    record_dir: Path | None,
    **viewer: Any,
) -> None:
    """Open a table that others can join.

    Friends on the same network find it in `coup join`; the lobby shows the exact command.
    With --internet, friends anywhere paste its invite. Without, nothing leaves this network.
    """
    from coup_protocol.net import Folder, TableOptions
    from coup_protocol.net.address import bare_host
    from coup_tui.client import joining
    from coup_tui.client.backend import Backend
    from coup_tui.config.paths import data_path

    if bots == MAX_SEATS and not headless:
        problem = f"With you, a table of {MAX_SEATS} has room for 0 to {MAX_SEATS - 1} bots."
        raise click.BadParameter(problem, param_hint="'--bots'")
    is_shared = ssh or ssh_port is not None
    if headless and is_shared:
        raise click.UsageError("For SSH guests with no screen of your own, use `coup serve`.")
    folder = Folder(data_path(), record_dir)
    bind = bare_host(bind)
    backend = Backend(folder, think=think, bind=bind, port=port, discovery=not no_discovery)
    table = TableOptions(
        title=title or "",
        rules=rules,
        timers=timers,
        bots=(level,) * bots,
        passphrase=passphrase,
        seated=not headless,
        start_at=start_at,
        closes_after=games,
        first_to=first_to,
        hints=hints,
    )
    if headless:
        from coup_tui.cli.headless import run

        settings = options.saved_settings(warn=True)
        backend.lan_only = settings.lan_only
        profile = backend.profile(viewer["name"] or settings.name)
        add_phones(backend, viewer["web"])
        run(profile, table, bind, port, backend.discovery, relays, backend.phones)
    else:
        if is_shared:
            _listen_for_ssh(backend, ssh_port)
        task = partial(joining.host, options=table, relays=relays)
        is_attended = start_at is None and games is None
        launch(task, backend=backend, check=backend.try_listening, asks_name=is_attended, **viewer)


def _listen_for_ssh(backend: "Backend", port: int | None) -> None:
    if sys.platform == "win32":
        raise click.ClickException(NOT_ON_WINDOWS)
    from coup_tui.client.ssh_guests import CannotServe
    from coup_tui.ssh.own_table import SshService

    backend.ssh = service = SshService(backend)
    try:
        service.listen(port)
    except CannotServe as error:
        raise click.ClickException(str(error)) from None
