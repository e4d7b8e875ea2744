"""Finished games for the tests of what comes after one: written by hand, or really played."""

import asyncio
from pathlib import Path
from random import Random

from msgspec.structs import replace

from coup_engine import Rules
from coup_engine.script import run_script
from coup_protocol import Fairness, History, Kind, Moment, Player, Report, Timers, Verdict, net
from coup_tui.stats.summary import Summary

PATIENCE = 120

SEATS = """
seat Ana 2 captain contessa
seat Bo 2 duke ambassador
seat Cy 2 assassin captain
draws contessa
"""
# Ana bluffs three times and is caught once, Bo bluffs once, and Cy twice.
MOVES = """
Ana tax; all pass
Bo tax; Cy challenge; Bo reveal duke; Cy reveal captain
Cy steal Ana; all pass; Ana block captain; all pass
Ana assassinate Cy; all pass; Cy block contessa; Bo challenge; Cy reveal assassin
Bo assassinate Ana; Ana pass; Ana pass; Ana reveal contessa
Ana tax; Bo challenge; Ana reveal captain
"""


def written(seats=SEATS, moves=MOVES, *, unopened=(), seat=0, game=b"game", at=0.0, bots=()):
    """The history of a game script, with a moment for each move."""
    moves = [move.strip() for line in moves.splitlines() for move in line.split(";") if move]
    moments, told = [], 0
    for count in range(len(moves) + 1):
        table = run_script("\n".join([seats, *moves[:count]]))
        names, state, events = table.names, table.game.state, table.game.events
        hands = [None if n in unopened else table.game.view(i).hand for i, n in enumerate(names)]
        moments.append(Moment(state, tuple(events[told:]), tuple(hands)))
        told = len(events)
    report = Report(Verdict.UNFINISHED, None, names, state.turn.number)
    if state.winner is not None:
        verdict = Verdict.FAIR_UNOPENED if unopened else Verdict.FAIR
        report = Report(verdict, names[state.winner], names, state.turn.number, (), unopened)
    players = tuple(Player(n, bytes(32), Kind.BOT if n in bots else Kind.HUMAN) for n in names)
    return History(players, tuple(moments), report, Fairness({0: game}, (), 12, 34), seat, at)


async def play_out(session, seed=0):
    """Play this seat at random until the game has its report."""
    random = Random(seed)
    async with asyncio.timeout(PATIENCE):
        while True:
            scene = await session.until(lambda s: s.game and (s.game.asked or s.game.report))
            if scene.game.report:
                return session
            view = scene.game.view
            session.play(view.question.number, random.choice(view.moves))
            await session.until(lambda s, before=scene: s is not before)


async def played(home, *, name="Ana", bots=2, rules=None, seed=0):
    """A solo session whose game is over, with its record saved under `home`."""
    profile = net.Profile(name, net.Folder(Path(home)), think=0)
    table = net.TableOptions("Friday", rules or Rules(), Timers(0, 0), ("random",) * bots)
    return await play_out(await net.solo(profile, table, entropy=Random(seed).randbytes), seed)


async def recorded(home, **options):
    """The path of a game's record, and its history as the table had it."""
    session = await played(home, **options)
    path, history = session.record_path, session.history()
    await session.leave()
    return path, history


def shelve(home, histories):
    """Files that the summary already knows as these games, so that nothing needs checking."""
    records = Path(home) / "records"
    records.mkdir(parents=True, exist_ok=True)
    for number, history in enumerate(histories):
        (path := records / f"{number}.coup").write_bytes(b"")
        Summary(records).remember(path, history)


def crowded():
    """Ten seats with awkward names, under all the options. The first player bluffs."""
    names = ["Ana", "W" * 16, "小明" * 8, "x[/nope]", "Zoë", "[@click=q]hi", "G", "H", "I", "J"]
    hands = ["captain contessa", "duke assassin", "inquisitor duke", "assassin captain"] * 2
    hands += ["contessa inquisitor"] * 2
    seats = [f"seat P{seat} 2 {hand}" for seat, hand in enumerate(hands)]
    history = written(
        "\n".join(["with inquisitor reformation", *seats]), "P0 tax; all pass; P1 convert P2"
    )
    return replace(history, players=tuple(Player(name, bytes(32)) for name in names))
