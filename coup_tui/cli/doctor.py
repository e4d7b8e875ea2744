"""`coup doctor`: what on this machine keeps friends from a table."""

import click

from coup_protocol.wire.limits import DEFAULT_PORT
from coup_tui.cli import options

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}
_BEYOND = (
    "If friends still cannot connect, look at the network: everybody must be on the same one, "
    "and guest Wi-Fi often keeps its clients apart. A phone's hotspot usually works. "
    "For friends elsewhere, who come by an invite: coup doctor --internet."
)


@click.command()
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="The table's port.",
)
@options.internet_options(
    "Try play across the internet instead: it calls the relays and the router."
)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, and nothing else.")
def command(port: int, relays: tuple[str, ...] | None, as_json: bool) -> None:
    """Explain why friends cannot see or reach your table.

    Run it on the host while the table is open, and on guests that should be able to take over.
    Without --internet it looks at this machine only, and sends nothing to the network.
    The exit status is 1 if it finds a problem.

    \b
    Examples:
      coup doctor --port 7718
      coup doctor --internet
    """
    import asyncio
    import json
    import shutil
    from dataclasses import asdict

    if relays is None:
        from coup_tui.cli.diagnostics import examine

        findings = asyncio.run(examine(port))
    else:
        from coup_tui.cli.internet_diagnostics import examine_internet

        lan_only = options.saved_settings(warn=True).lan_only
        findings = asyncio.run(examine_internet(relays, lan_only))
    failed = any(finding.level == "problem" for finding in findings)
    if as_json:
        click.echo(json.dumps([asdict(finding) for finding in findings]))
    else:
        width = max(min(shutil.get_terminal_size((100, 0)).columns, 100), 40) - 1
        for finding in findings:
            level = click.style(f"{finding.level:8}", fg=_COLOURS[finding.level])
            text = click.wrap_text(finding.text, width, " " * 19, " " * 19).lstrip()
            click.echo(f"{level} {finding.topic:9} {text}")
        if not failed and relays is None:
            click.echo(f"\n{click.wrap_text(_BEYOND, width)}")
    raise SystemExit(failed)
