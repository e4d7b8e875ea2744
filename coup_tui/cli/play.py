"""`coup play`"""

from typing import Any

import click

from coup_engine import Rules
from coup_protocol import Timers
from coup_tui.cli import options
from coup_tui.cli.launch import launch

_EXAMPLES = """\b
Examples:
  coup play
  coup play --bots 1 --level hard
  coup play --bots 5 --inquisitor --turn-time 30
  coup play --level my_bot:Careful
"""


@click.command(epilog=_EXAMPLES)
@options.bots_option(least=1, default=3)
@options.level_option
@options.think_option
@options.rules_options
@options.timer_options(Timers(0, 0))
@options.first_to_option
@options.viewer_options
def command(
    bots: int,
    level: str,
    think: float | None,
    rules: Rules,
    timers: Timers,
    first_to: int,
    **viewer: Any,
) -> None:
    """Play against bots, with no network."""
    from coup_protocol.net import TableOptions
    from coup_tui.client import joining
    from coup_tui.client.backend import Backend

    table = TableOptions(rules=rules, timers=timers, bots=(level,) * bots, first_to=first_to)
    launch(lambda app: joining.play(app, table), backend=Backend(think=think), **viewer)
