"""`coup sim`: bots play each other, and the wins are counted."""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import redirect_stdout
from functools import partial
from math import sqrt

import click

from coup_engine import Rules
from coup_engine.bots import LEVELS, YARDSTICKS, BotError, UnknownBot, load_policy
from coup_engine.bots.self_play import MAX_TURNS, Result, play_game
from coup_engine.rules import MAX_SEATS, MIN_SEATS
from coup_tui.cli.options import LEVEL, rules_options
from coup_tui.cli.parallel import cores, on_all_cores

_MOST_GAMES = 1_000_000
_BATCH = 20  # games handed to a process at a time
_Z_95 = 1.96


def _read_bots(context: click.Context, option: click.Parameter, value: str) -> list[str]:
    names = value.replace(",", " ").split()
    if not MIN_SEATS <= len(names) <= MAX_SEATS:
        table = f"A table seats {MIN_SEATS} to {MAX_SEATS} players, not {len(names)}"
        raise click.BadParameter(f"{table}. Name a bot for each seat, as in hard,normal.")
    with redirect_stdout(sys.stderr):
        return [LEVEL.convert(name, option, context) for name in names]


@click.command(epilog="Example: coup sim --bots hard,normal,normal --games 200")
@click.option(
    "--bots",
    required=True,
    callback=_read_bots,
    metavar="A,B,...",
    help=f"One for each seat: {', '.join(LEVELS + YARDSTICKS)}, or module:Class.",
)
@click.option(
    "--games",
    type=click.IntRange(1, _MOST_GAMES),
    default=100,
    show_default=True,
    metavar="N",
    help="How many games to play.",
)
@click.option(
    "--seed",
    default=0,
    show_default=True,
    metavar="S",
    help="The same seed gives the same result, whatever --jobs.",
)
@click.option(
    "--jobs", type=click.IntRange(1), metavar="J", help="Processes to use.  [default: all cores]"
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@rules_options
def command(
    bots: list[str], games: int, seed: int, jobs: int | None, as_json: bool, rules: Rules
) -> None:
    """Let bots play each other, and count the wins."""
    began = time.perf_counter()
    winners: Counter[int | None] = Counter()
    decisions = 0
    try:
        with click.progressbar(
            _results(rules, bots, seed, games, jobs or cores()),
            length=games,
            label="Playing",
            file=sys.stderr,
            hidden=not sys.stderr.isatty(),
        ) as results:
            for result in results:
                winners[result.winner] += 1
                decisions += result.decisions
    except (BotError, UnknownBot) as error:
        raise click.ClickException(str(error)) from None
    except BrokenExecutor:
        problem = "A process died in the middle of a game. Try --jobs 1 to see why."
        raise click.ClickException(problem) from None
    seconds = time.perf_counter() - began
    wins = [winners[place] for place in range(len(bots))]
    intervals = [interval(count, games) for count in wins]
    if as_json:
        report = {"games": games, "wins": wins, "decisions": decisions, "seconds": seconds}
        details = {"bots": bots, "intervals": intervals, "abandoned": winners[None]}
        click.echo(json.dumps(report | details))
        return
    width = max(map(len, bots))
    click.echo(f"{'bot':{width}}  {'wins':>7}   share  95% interval")
    for name, count, (low, high) in zip(bots, wins, intervals, strict=True):
        click.echo(f"{name:{width}}  {count:7,}  {count / games:6.1%}  {low:.1%} to {high:.1%}")
    click.echo(f"\nGames: {games:,}. Decisions: {decisions:,}. Seconds: {seconds:.1f}.")
    if winners[None]:
        click.echo(f"Abandoned with no winner after {MAX_TURNS:,} turns: {winners[None]:,}.")


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for the share of wins, which holds near 0 and 1 too."""
    middle = wins + _Z_95**2 / 2
    reach = _Z_95 * sqrt(wins * (games - wins) / games + _Z_95**2 / 4)
    scale = games + _Z_95**2
    return round(max(0.0, middle - reach) / scale, 4), round((middle + reach) / scale, 4)


def _results(rules: Rules, bots: list[str], seed: int, games: int, jobs: int) -> Iterator[Result]:
    size = max(1, min(_BATCH, games // (10 * jobs)))
    batches = [range(games)[start : start + size] for start in range(0, games, size)]
    for results in on_all_cores(partial(_play_batch, rules, bots, seed), batches, jobs):
        yield from results


def _play_batch(rules: Rules, bots: list[str], seed: int, numbers: range) -> list[Result]:
    with redirect_stdout(sys.stderr):  # what a plug-in prints must not spoil the result
        makers = [load_policy(name) for name in bots]
        return [play_game(rules, makers, seed, number) for number in numbers]
