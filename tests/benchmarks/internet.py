"""Joining, moves and recovery across the internet, beside plain TCP under the same delay and loss.

    python -m tests.benchmarks.internet [--joins N] [--moves N] [--faults N] [--starts N] [PART...]

Between any two sites, a packet takes 40 ± 10 ms each way, and 2% are lost. A relay is a site too,
so a relayed packet meets that twice. It needs network namespaces, and so Linux and root.
"""

import argparse
import os
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import mean, median

import pytest

from tests.benchmarks import lan_start
from tests.benchmarks.latency import PAUSE, YOUR_TURN
from tests.benchmarks.measuring import Apps, environment, spread
from tests.support.evening import Evening
from tests.support.internet import POOR_LINE, Internet
from tests.support.internet_evening import InternetEvening
from tests.support.relay import real_relay

PLAIN, DIRECT, RELAYED = "plain TCP", "direct", "relayed"
HOSTS_HOME = {PLAIN: "public", DIRECT: "public", RELAYED: "symmetric"}
NAMES = ("Ana", "Bo", "Cy")
MOVES_IN_A_GAME = 7 * len(NAMES)  # No coup can be forced this early.
NEXT_ROUND = 2 * len(NAMES) + 1
TITLE = "Friday night"


class Table:
    """A headless host, and a home behind a symmetric router for each player."""

    def __init__(self, apps, route, *options):
        self._apps = apps
        self._folder = Path(apps.enter_context(tempfile.TemporaryDirectory()))
        homes = (HOSTS_HOME[route], *["symmetric"] * len(NAMES))
        evening = apps.enter_context(InternetEvening(self._folder, *homes, weather=POOR_LINE))
        self._internet, options = evening.internet, ("--title", TITLE, *options)
        if route == PLAIN:
            self.way = Evening.host(evening, *options).address
        else:
            self.way = evening.host(*options).invite

    def start(self, name, *command):
        (home := self._folder / name).mkdir()
        (home / "settings.toml").write_text(f'name = "{name}"\nmotion = false\n')
        command = self._internet.on(2 + NAMES.index(name), "coup", *command)
        return self._apps.start(command, environment(home))


def join_once(route):
    """From the Enter after the paste, so the app's own start is not in it, but iroh's is."""
    with Apps() as apps:
        table = Table(apps, route)
        app = table.start("Ana")
        apps.wait_for("Join by", app)
        apps.rest(1)
        apps.press(app, "j", "192.168.1.20")
        apps.rest(PAUSE)
        apps.press(app, f"\x1b[200~{table.way}\x1b[201~", table.way[:9])
        apps.rest(PAUSE)
        return apps.press(app, "\r", TITLE)


def joins(count):
    times = defaultdict(list)
    for _ in range(count):
        for route in HOSTS_HOME:
            times[route].append(join_once(route))
    compare("pasting to the lobby", times, {DIRECT: "3x and 5 s", RELAYED: "3x and 5 s"})


def moves(count):
    """The three tables play in turns, so that a busy spell slows all alike."""
    times = defaultdict(list)
    while len(times[PLAIN]) < count:
        with Apps() as apps:
            tables = {route: seated_players(apps, route) for route in HOSTS_HOME}
            for _ in range(MOVES_IN_A_GAME):
                for route, players in tables.items():
                    times[route].append(one_move(apps, players))
    compare("a move, key to another player's screen", times, {DIRECT: "1.3x", RELAYED: "2.2x"})


def seated_players(apps, route):
    table = Table(apps, route, "--start-at", len(NAMES))
    players = [table.start(name, "join", table.way) for name in NAMES]
    for player in players:
        apps.wait_for("deal checked", player)
    apps.rest(2 * PAUSE)
    return players


def one_move(apps, players):
    """Income, until the next player is asked: through the host, so over two links."""
    apps.rest(PAUSE / 2)
    (mover,) = (player for player in players if YOUR_TURN in player.text)
    return apps.press(mover, "i", YOUR_TURN, [each for each in players if each is not mover])


def compare(what, times, targets):
    print(what)
    for route, seconds in times.items():
        line = f"  {route:11}{spread(seconds, 90)}, worst {max(seconds) * 1e3:.0f} ms"
        if route in targets:
            ratios = [average(seconds) / average(times[PLAIN]) for average in (median, mean)]
            line += ": {:.2f}x, of means {:.2f}x (target {})".format(*ratios, targets[route])
        print(line, flush=True)


@contextmanager
def game(route):
    """With plain TCP, only a public guest can take over."""
    sites = 1 + len(NAMES)
    with tempfile.TemporaryDirectory() as folder:
        if route == PLAIN:
            internet = Internet(*["public"] * sites, weather=POOR_LINE)
            with internet, Evening(Path(folder), internet) as evening:
                yield evening, internet, evening.game_in_progress(*NAMES)[0]
        else:
            homes = ["symmetric"] * sites
            with InternetEvening(Path(folder), *homes, relays=2, weather=POOR_LINE) as evening:
                yield evening, evening.internet, evening.game_in_progress(*NAMES)[0]


FAULTS = {
    "the host is killed": lambda internet, host: host.kill(),
    "the host's cable is pulled": lambda internet, host: internet.cut(host.machine),
    "the busier relay is killed": lambda internet, host: busier_relay(internet).kill(),
    "its cable is pulled": lambda internet, host: internet.cut(busier_relay(internet).site),
}


def busier_relay(internet):
    def bytes_in(relay):
        return int(
            internet.run(relay.site, "cat", "/sys/class/net/eth0/statistics/rx_bytes").stdout
        )

    return max(internet.relays, key=bytes_in)


def recover_once(route, fault):
    with game(route) as (evening, internet, host):
        FAULTS[fault](internet, host)
        began = time.monotonic()
        evening.play_to(NEXT_ROUND)
        return time.monotonic() - began


def faults(count):
    print("until every player has had another turn, after (target 10 s)")
    for fault in FAULTS:
        for route in (PLAIN, RELAYED) if "host" in fault else (RELAYED,):
            seconds = [recover_once(route, fault) for _ in range(count)]
            figures = f"median {median(seconds):.1f} s, worst {max(seconds):.1f} s (n={count})"
            print(f"  {fault:28}{route:11}{figures}", flush=True)


PARTS = {"joins": (joins, 7), "moves": (moves, 42), "faults": (faults, 2)}
PARTS["starts"] = partial(lan_start.compare, commit="9b660d5"), 7  # the last that had no iroh


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    for name, (_, usual) in PARTS.items():
        parser.add_argument(f"--{name}", type=int, default=usual, metavar="N")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part “{unknown.pop()}”.")
    os.environ.setdefault("RUST_LOG", "off")  # The relay reports each caller that is killed.
    print(f"The relay is {'iroh-relay' if real_relay() else 'the stand-in'}.")
    for name in options.parts or PARTS:
        try:
            PARTS[name][0](max(getattr(options, name), 2))
        except pytest.skip.Exception as why:
            print(f"No {name}: {why}")


if __name__ == "__main__":
    main()
