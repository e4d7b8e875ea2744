"""The options and argument types that several commands share."""

from collections.abc import Callable
from functools import reduce, wraps
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

from coup_engine import Rules
from coup_engine.bots import LEVELS, YARDSTICKS, UnknownBot, load_policy
from coup_engine.rules import MAX_SEATS, MIN_SEATS
from coup_protocol import Problem, ProtocolError, Timers, clean
from coup_protocol.wire import limits

if TYPE_CHECKING:
    from coup_tui.config.settings import Settings

_Command = Callable[..., None]
Decorator = Callable[[_Command], _Command]


class _Level(click.ParamType[str]):
    """A bot's name. A plug-in is loaded here, so that it fails before anything starts."""

    name = "level"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            load_policy(value)
        except UnknownBot as error:
            self.fail(str(error), param, ctx)
        return value.strip() if ":" in value else value.strip().lower()

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        names = (*LEVELS, *YARDSTICKS)
        return [CompletionItem(name) for name in names if name.startswith(incomplete)]


class _Seconds(click.ParamType[float]):
    name = "seconds"

    def convert(
        self, value: str | float, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        seconds = read_seconds(str(value))
        if seconds is None:
            problem = f"{value!r:.40} is not a number of seconds from 0 to {limits.MAX_TIMER}."
            self.fail(problem, param, ctx)
        return seconds


def read_seconds(text: str) -> float | None:
    """A timer as people type it, such as `20`, `20s` or `0,5`. None if it is out of range."""
    try:
        seconds = float(text.strip().lower().removesuffix("s").replace(",", "."))
    except ValueError:
        return None
    return abs(seconds) if 0 <= seconds <= limits.MAX_TIMER else None  # NaN fails both bounds.


class Text(click.ParamType[str]):
    """One line for other people to read. Too long is refused, rather than cut unseen."""

    name = "text"

    def __init__(self, limit: int) -> None:
        self._limit = limit

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        text = clean(value, self._limit + 2)
        if not 0 < len(text) <= self._limit:
            self.fail(f"Write from 1 to {self._limit} visible characters.", param, ctx)
        return text


class Count(click.ParamType[int]):
    """A number of players or bots, which the size of a table bounds."""

    name = "n"

    def __init__(self, least: int, most: int) -> None:
        self._least, self._most = least, most

    def convert(
        self, value: str | int, param: click.Parameter | None, ctx: click.Context | None
    ) -> int:
        count: int = click.INT(value, param, ctx)
        if not self._least <= count <= self._most:
            table = f"A table seats {MIN_SEATS} to {MAX_SEATS} players"
            self.fail(f"{table}: choose from {self._least} to {self._most}.", param, ctx)
        return count


class _Relay(click.ParamType[str]):
    name = "url"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from coup_protocol.net import parse_relay

        try:
            return parse_relay(value)
        except ProtocolError as error:
            self.fail(str(error), param, ctx)


LEVEL = _Level()
SECONDS = _Seconds()

name_option = click.option(
    "--name",
    type=Text(limits.MAX_NAME),
    metavar="NAME",
    help="Your name at the table, in place of the one in the settings.",
)
ascii_option = click.option(
    "--ascii", "ascii_only", is_flag=True, help="Draw with ASCII characters only."
)
plain_option = click.option(
    "--plain",
    is_flag=True,
    help="Play in whole sentences, a line at a time, as for a screen reader.",
)
passphrase_option = click.option(
    "--passphrase",
    type=Text(limits.MAX_PASSPHRASE),
    envvar="COUP_PASSPHRASE",
    show_envvar=True,
    callback=lambda _context, _option, value: value or "",
    help="The table's passphrase.",
)
level_option = click.option(
    "--level",
    type=LEVEL,
    default="normal",
    show_default=True,
    help=f"How bots play: {', '.join(LEVELS)}, or your own as module:Class.",
)
think_option = click.option(
    "--think", type=SECONDS, help="How long bots pause before a move.  [default: like people]"
)
first_to_option = click.option(
    "--first-to",
    type=click.IntRange(0, limits.MAX_FIRST_TO),
    default=0,
    metavar="N",
    help="Play a match, which the first to win N games takes.",
)


def port_option(flag: str, default: int | None, text: str) -> Decorator:
    port = click.IntRange(0, 65535)
    return click.option(flag, type=port, default=default, show_default=True, metavar="P", help=text)


def bots_option(least: int, default: int, most: int = MAX_SEATS - 1) -> Decorator:
    count = Count(least, most)
    return click.option(
        "--bots", type=count, default=default, show_default=True, help="How many bots sit down."
    )


def stacked(*options: Decorator) -> Decorator:
    """Several options as one decorator. They keep their order in the help."""
    return lambda command: reduce(lambda inner, add: add(inner), reversed(options), command)


viewer_options = stacked(name_option, ascii_option, plain_option)
"""Those that `launch` takes."""


def rules_options(command: _Command) -> _Command:
    """Adds the four options for the rules, and passes them on as `rules`."""

    @wraps(command)
    def with_rules(
        *args: Any,
        inquisitor: bool,
        reformation: bool,
        no_draft: bool,
        short_start: bool,
        **others: Any,
    ) -> None:
        command(*args, rules=Rules(inquisitor, reformation, not no_draft, short_start), **others)

    flags = {
        "--inquisitor": "Play with the Inquisitor in place of the Ambassador.",
        "--reformation": "Play with sides, converting and the Reserve.",
        "--no-draft": "With two players, deal both cards in place of the draft.",
        "--short-start": "With two players, the first starts with one coin.",
    }
    options = (click.option(flag, is_flag=True, help=text) for flag, text in flags.items())
    return stacked(*options)(with_rules)


def timer_options(defaults: Timers) -> Decorator:
    """Adds the three options for the timers, and passes them on as `timers`."""

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def with_timers(
            *args: Any, turn_time: float, answer_time: float, grace: float, **others: Any
        ) -> None:
            command(*args, timers=Timers(turn_time, answer_time, grace), **others)

        timers = (
            ("--turn-time", defaults.turn, "Time to choose an action; 0 for no limit."),
            ("--answer-time", defaults.answer, "Time for any other answer; 0 for no limit."),
            ("--grace", defaults.grace, "How long a seat is kept for a player who is away."),
        )
        options = (
            click.option(flag, type=SECONDS, default=f"{seconds:g}", show_default=True, help=text)
            for flag, seconds, text in timers
        )
        return stacked(*options)(with_timers)

    return decorate


def internet_options(text: str) -> Decorator:
    """Adds --internet and the two options that imply it, and passes them on as `relays`.

    That is None unless the internet is asked for.
    """

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def with_relays(
            *args: Any, internet: bool, relay: tuple[str, ...], no_relay: bool, **others: Any
        ) -> None:
            named = tuple(dict.fromkeys(relay))
            if named and no_relay:
                raise click.UsageError("Give --relay or --no-relay, not both.")
            if len(named) > limits.MAX_RELAYS:
                raise click.UsageError(f"Give --relay at most {limits.MAX_RELAYS} times.")
            relays = None
            if named or no_relay:
                relays = named
            elif internet:
                from coup_tui.config.settings_file import relays_of

                relays = relays_of(saved_settings())
            command(*args, relays=relays, **others)

        own = "Use this relay in place of the usual ones. It can be repeated; implies --internet."
        none = "Use no relay, which needs a public address, IPv6 or UPnP; implies --internet."
        return stacked(
            click.option("--internet", is_flag=True, help=text),
            click.option("--relay", type=_Relay(), multiple=True, help=own),
            click.option("--no-relay", is_flag=True, help=none),
        )(with_relays)

    return decorate


def failure(problem: Problem) -> click.ClickException:
    """One sentence on standard error, in the player's language, and exit status 1."""
    from coup_tui.text import problem_text

    saved_settings()
    return click.ClickException(problem_text(problem))


def saved_settings(*, warn: bool = False) -> "Settings":
    """Loading them sets the language too. With no screen to name their faults, `warn` does."""
    from coup_tui.config.paths import settings_file
    from coup_tui.config.settings_file import SettingsFile

    settings, faults = SettingsFile(settings_file()).load()
    for fault in faults if warn else ():
        click.echo(fault, err=True)
    return settings
