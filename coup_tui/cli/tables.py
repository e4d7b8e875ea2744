"""`coup tables`: the tables on the local network."""

import json
from contextlib import suppress
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from coup_protocol.net.discovery.tables import FoundTable


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, and nothing else.")
@click.option(
    "--wait",
    type=click.FloatRange(0.1, 60),
    default=2.0,
    show_default=True,
    metavar="SECONDS",
    help="How long to listen. A table may take over a second to answer.",
)
def command(as_json: bool, wait: float) -> None:
    """List the tables on the local network.

    \b
    Example:
      coup tables --json
    """
    import asyncio

    from coup_protocol.net.discovery.multicast import is_turned_off

    if is_turned_off():
        click.echo("COUP_NO_DISCOVERY is set: unset it to look for tables.", err=True)
        tables = []
    else:
        tables = asyncio.run(_listen(wait))
    if as_json:
        click.echo(json.dumps([_as_json(table) for table in tables]))
    elif tables:
        _print(tables)
    else:
        click.echo(
            "No table was found: open one with `coup host`, "
            "or run `coup doctor` on the machine that should have one."
        )


async def _listen(seconds: float) -> "list[FoundTable]":
    import asyncio

    from coup_tui.client.backend import Backend

    lists: list[list[FoundTable]] = [[]]
    with suppress(TimeoutError):
        await asyncio.wait_for(Backend().browse(lists.append), seconds)
    return lists[-1]


def _as_json(table: "FoundTable") -> dict[str, object]:
    return {
        "name": table.card.title,
        "address": table.address.host,
        "port": table.address.port,
        "seats": table.card.seats,
        "playing": table.card.playing,
        "locked": table.card.locked,
    }


def _print(tables: "list[FoundTable]") -> None:
    from rich.cells import cell_len

    from coup_tui.client.ways_in import join_command
    from coup_tui.text.encoding import as_printed

    rows = [("TABLE", "SEATS", "STATE", "TO JOIN")]
    for table in tables:
        card = table.card
        state = ("playing" if card.playing else "open") + (", passphrase" if card.locked else "")
        rows.append((as_printed(card.title), str(card.seats), state, join_command(table.address)))
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (text + " " * (w - cell_len(text)) for text, w in zip(row, widths, strict=True))
        click.echo("  ".join(cells).rstrip())
