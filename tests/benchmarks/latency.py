"""From a move's key to the paint on another player's screen, beside a minimal Textual app.

    python -m tests.benchmarks.latency [--redraws N] [--spectators N]

Six real apps play over TLS on loopback, with animation off. A move is timed until another player
is asked what follows from it. A redraw is timed from the key that shows a challenged card until
the challenger is asked for one of theirs, which is while the six shuffle to replace it.
The key of a claim or a challenge waits in case it begins a word, so those moves are timed from the
Enter that ends the wait. Linux only.
"""

import argparse
import asyncio
import multiprocessing
import os
import re
import tempfile
from collections import defaultdict
from itertools import cycle
from pathlib import Path
from statistics import mean, median

from tests.benchmarks.measuring import MINIMAL, Apps, cpu_seconds, environment, spread
from tests.support.terminal import PATIENCE

NAMES = ("Ana", "Bo", "Cy", "Dee", "Eli", "Fay")
TURNS = 3 * len(NAMES)  # No coup can be forced this early.
PAUSE = 0.4  # A new prompt takes no key for a moment.
CLAIMS = {"Tax": "x", "Exchange": "e"}
YOUR_TURN = "Your turn"
REFERENCE, MOVE, REDRAW = "minimal app", "a move", "with a redraw"
CPU = "CPU in each app"
TARGETS = {MOVE: 3, REDRAW: 8}
CROWD_TARGET = 1.5


class Table:
    """Plays by keys until each seat has lost one card, and adds what it times to `times`."""

    def __init__(self, apps, folder, times, spectators):
        self._apps, self._folder, self._times = apps, folder, times
        self._letters = cycle("ab")
        self._minimal = apps.start(MINIMAL, environment(folder))
        timers = ("--turn-time", 0, "--answer-time", 0)
        where = ("--bind", "127.0.0.1", "--port", 0, "--start-at", len(NAMES))
        host = self._start(NAMES[0], "host", *where, *timers)
        apps.wait_for("coup join", host)
        apps.rest(PAUSE)
        address = re.search(r"coup join (\S+)", host.text)[1]
        if spectators:
            self._let_in(spectators, address)
        self._players = [host, *(self._start(name, "join", address) for name in NAMES[1:])]
        for player in self._players:
            apps.wait_for("deal checked", player)

    def play(self):
        unhurt = self._players[::-1]
        for _ in range(TURNS):
            actor = self._asked(YOUR_TURN)
            others = [player for player in self._players if player is not actor]
            challenger = next((player for player in unhurt if player is not actor), None)
            claim = next((c for c in CLAIMS if re.search(rf"{c} +[^[]* true", actor.text)), None)
            if claim and challenger:
                unhurt.remove(challenger)
                self._prove(actor, claim, challenger)
            elif unhurt:
                self._time(MOVE, actor, "i", YOUR_TURN, others)
            else:
                return

    def _prove(self, actor, claim, challenger):
        self._begin(actor, CLAIMS[claim])
        self._time(MOVE, actor, "\r", "Do you believe", [challenger])
        self._begin(challenger, "c")
        self._time(MOVE, challenger, "\r", "challenges you", [actor])
        show = re.search(r"\[(\d)\] Show", actor.text)[1]
        self._time(REDRAW, actor, show, "Choose a card to lose", [challenger])
        if claim == "Exchange":  # These two keys wait for other work of the dealer's.
            self._apps.press(challenger, "1", "Choose what to keep", [actor])
            self._apps.rest(2 * PAUSE)  # The same key again too soon counts as held down.
            self._apps.press(actor, "1", YOUR_TURN, self._players)
        else:
            self._apps.press(challenger, "1", YOUR_TURN, self._players)

    def _begin(self, player, key):
        os.write(player.fileno(), key.encode())
        self._apps.rest(PAUSE / 4)

    def _time(self, kind, player, key, text, watchers):
        """The reference is timed in each pause, so that a busy spell slows both alike."""
        self._sample(kind, self._players, player, key, text, watchers)
        letter = next(self._letters)
        self._sample(REFERENCE, [self._minimal], self._minimal, letter, f"Pressed {letter}")

    def _sample(self, kind, working, *press):
        def cpu():
            return mean(cpu_seconds(app.process.pid) for app in working)

        before = cpu()
        self._times[kind].append(self._apps.press(*press))
        self._apps.rest(PAUSE / 2)
        self._times[kind, CPU].append(cpu() - before)

    def _asked(self, text):
        for _ in range(int(PATIENCE / PAUSE)):
            asked = next((player for player in self._players if text in player.text), None)
            self._apps.rest(PAUSE)
            if asked:
                return asked
        raise AssertionError(f"No “{text}” on:\n{self._players[0].text}")

    def _start(self, name, *command):
        (home := self._folder / name).mkdir()
        (home / "settings.toml").write_text(f'name = "{name}"\nmotion = false\n')
        return self._apps.start(["coup", *command], environment(home))

    def _let_in(self, count, address):
        spawn = multiprocessing.get_context("spawn")
        arrived = spawn.Event()
        crowd = spawn.Process(target=watch, args=(count, address, self._folder, arrived))
        crowd.start()
        self._apps.callback(crowd.join)
        self._apps.callback(crowd.kill)
        while not arrived.is_set():
            assert crowd.is_alive(), "The spectators could not join."
            self._apps.rest(PAUSE)
        self._crowd = crowd

    @property
    def is_watched(self):
        return self._crowd.is_alive()


def watch(count, address, folder, arrived):
    """Spectators with no screens. It ends as soon as one of them is off the table."""
    from coup_protocol import net

    async def crowd():
        sessions = []
        for number in range(count):
            profile = net.Profile(f"Fan {number}", net.Folder(folder / f"fan-{number}"))
            sessions.append(await net.join(profile, where, watch=True, discovery=False))
        os.nice(19)  # They stand for other machines, so they get only the time that is left.
        arrived.set()
        ends = [asyncio.create_task(s.until(lambda scene: scene.ended)) for s in sessions]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)

    where = net.Address.parse(address)
    asyncio.run(crowd())


def measure(redraws, spectators=0):
    times = defaultdict(list)
    while len(times[REDRAW]) < redraws:
        with tempfile.TemporaryDirectory() as scratch, Apps() as apps:
            table = Table(apps, Path(scratch), times, spectators)
            table.play()
            assert not spectators or table.is_watched, "A spectator was cut off."
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--redraws", type=int, default=8, help="at least; a game has up to 6")
    parser.add_argument("--spectators", type=int, default=50, help="0 skips the second part")
    options = parser.parse_args()
    alone = measure(max(options.redraws, 2))
    print(f"{len(NAMES)} apps on {os.cpu_count()} cores")
    print(f"{REFERENCE:15}{spread(alone[REFERENCE], 90)}")
    for kind, target in TARGETS.items():
        ratio = median(alone[kind]) / median(alone[REFERENCE])
        print(f"{kind:15}{spread(alone[kind], 90)}: {ratio:.1f}x (target {target}x)")
    costs = (f"{kind} {median(alone[kind, CPU]) * 1e3:.1f} ms" for kind in (REFERENCE, *TARGETS))
    print(f"{CPU}: {', '.join(costs)}")
    if options.spectators:
        watched = measure(max(options.redraws // 2, 2), options.spectators)
        print(f"\nWith {options.spectators} spectators, beside none (target {CROWD_TARGET}x)")
        for kind in TARGETS:
            ratio = median(watched[kind]) / median(alone[kind])
            print(f"{kind:15}{spread(watched[kind], 90)}: {ratio:.2f}x")


if __name__ == "__main__":
    main()
