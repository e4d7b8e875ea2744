"""`coup tutorial`"""

import click

from coup_tui.cli import options
from coup_tui.cli.launch import launch


@click.command(epilog="Example: coup tutorial --name Ana")
@options.name_option
@options.ascii_option
def command(name: str | None, ascii_only: bool) -> None:
    """Learn Coup in one short game, with a coach."""
    launch(lambda app: app.show_tutorial(), name=name, ascii_only=ascii_only)
