"""`coup tutorial`"""

from typing import Any

import click

from coup_tui.cli import options
from coup_tui.cli.launch import launch


@click.command(epilog="Example: coup tutorial --name Ana")
@options.viewer_options
def command(**viewer: Any) -> None:
    """Learn Coup in one short game, with a coach."""
    launch(lambda app: app.show_tutorial(), **viewer)
