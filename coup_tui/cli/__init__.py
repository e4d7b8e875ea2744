"""The `coup` command. Each subcommand is a module here, loaded only when it is needed."""

from importlib import import_module
from typing import Any

import click

from coup_tui.cli.options import viewer_options
from coup_tui.cli.output import guarded_output

COMMANDS = (
    "play",
    "host",
    "join",
    "watch",
    "tables",
    "tutorial",
    "replay",
    "stats",
    "verify",
    "serve",
    "bot",
    "sim",
    "referee",
    "doctor",
)

_EXAMPLES = """\b
Examples:
  coup                      the home screen
  coup play --bots 3        straight into a game against bots
  coup host                 open a table for your friends
  coup join                 pick a table on this network

\b
Completion, in ~/.bashrc (for zsh, write zsh_source; for fish, fish_source):
  eval "$(_COUP_COMPLETE=bash_source coup)"
"""


class _LazyGroup(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        with guarded_output():
            return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] == "help":  # `coup help host` means `coup host --help`.
            args = [*args[1:2], "--help"]
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:  # click suggests only commands that are loaded.
            raise click.NoSuchCommand(error.command_name, possibilities=COMMANDS, ctx=ctx) from None


def _print_version(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        from importlib.metadata import version

        from coup_protocol.wire.limits import PROTOCOL_VERSION

        click.echo(f"coup {version('coup-tui')} (protocol {PROTOCOL_VERSION})")
        context.exit()


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@viewer_options
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version, and the protocol's.",
)
@click.pass_context
def main(context: click.Context, /, **viewer: Any) -> None:
    """Coup, the bluffing card game, in the terminal. With no command: the home screen."""
    if context.invoked_subcommand is None:
        from coup_tui.cli.launch import launch

        launch(asks_name=True, **viewer)
    else:  # `coup --name Ana play` means the same as `coup play --name Ana`.
        context.default_map = {context.invoked_subcommand: {k: v for k, v in viewer.items() if v}}
