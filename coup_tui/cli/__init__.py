"""The `coup` command. Each subcommand is a module here, loaded only when it is needed."""

from importlib import import_module

import click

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


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(cls=_LazyGroup)
def main() -> None:
    """Coup, the bluffing card game, in the terminal."""
