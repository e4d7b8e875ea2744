"""Scenes of real processes on pseudo-terminals. Each returns one player's screen."""

import re
from base64 import b64decode
from contextlib import ExitStack
from itertools import groupby

import pytest
from rich.segment import Segment
from rich.style import Style

from tests.screenshots.in_process import TITLE
from tests.screenshots.seeding import SEEDED
from tests.support.internet import Internet, Weather
from tests.support.internet_evening import relay_options
from tests.support.ssh_server import ServerProcess
from tests.support.terminal import ENTER, Terminal, wait_until

IN_COLOUR = {"COLORTERM": "truecolor"}
LARGE = {"columns": 100, "rows": 30}
LOBBY = "Rules in force"
COPIED = re.compile(rb"\x1b\]52;c;([^\a\x1b]+)[\a\x1b]")


def internet(home):
    """The host's lobby, with a guest on each route. The homes are imitated, which needs root."""
    pytest.importorskip("iroh")
    homes = Internet("cone+6", "cone+6", "symmetric", relays=1, weather=Weather(delay=0.012))
    with homes, ExitStack() as terminals:

        def start(machine, name, *arguments):
            command = homes.on(machine, "coup", *arguments, "--name", name)
            env = SEEDED | IN_COLOUR | {"COUP_HOME": str(home / name)}
            return terminals.enter_context(Terminal(command, env=env, columns=80, rows=26))

        table = ("--title", TITLE, "--inquisitor", "--bots", 1, "--level", "hard")
        ana = start(1, "Ana", "host", "--internet", *relay_options(homes), *table)
        ana.wait_for(LOBBY, "Copy it")
        ana.send("c")
        invite = b64decode(wait_until(lambda: COPIED.search(bytes(ana.output)))[1]).decode()
        for machine, name, way, words in (
            (2, "Bo", invite, "No mercy tonight."),
            (3, "Cy", invite, "Wait for Dee!"),
            ("1b", "Dee", homes.lan_address(1), "Here, on the sofa."),
        ):
            guest = start(machine, name, "join", way)
            guest.wait_for(LOBBY)
            guest.press_until("t", lambda text: "Your message" in text)
            guest.send(words, ENTER)
            ana.wait_for(words)
            if name != "Dee":
                guest.send("r")
        routes = r"(?s)✓ Bo +direct \d.*✓ Cy +relayed \d.*Dee +LAN"
        ana.wait_until(lambda text: re.search(routes, text) and "opied" not in text)
        return _rows(ana)


def ssh(home):
    """One of three guests of `coup serve`, in the middle of an exchange."""
    with ServerProcess(home, env=SEEDED) as server:
        guests = []
        for name in ("ana", "bo", "cy"):
            guest = server.at_home(name, "-oSendEnv=COLORTERM", key=name, env=IN_COLOUR, **LARGE)
            guest.wait_for("Ana's table" if guests else "Host")
            guest.send("1" if guests else "h")
            guest.wait_for(LOBBY)
            guests.append(guest)
        for guest in guests:
            guest.wait_for(LOBBY, "3/10")
            guest.send("r")

        def next_turn():
            return wait_until(lambda: next((g for g in guests if "Your turn" in g.text), None))

        for _turn in guests:
            next_turn().press_until("i", lambda text: "Your turn" not in text)
        (player := next_turn()).press_until("e", lambda text: "Your turn" not in text)
        for guest in guests:
            if guest is not player:
                guest.wait_for("Let it happen")
                guest.press_until("p", lambda text: "Let it happen" not in text)
        player.wait_for("Choose what to keep")
        return _rows(player)


def _rows(terminal):
    """Its screen, as lists of Rich segments."""
    screen = terminal.screen
    rows = ([screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines))
    return [
        [Segment("".join(cell.data for cell in run), style) for style, run in groupby(row, _style)]
        for row in rows
    ]


def _style(cell):
    return Style(
        color="white" if cell.fg == "default" else f"#{cell.fg}",
        bgcolor=f"#{cell.bg}",
        bold=cell.bold,
        italic=cell.italics,
        strike=cell.strikethrough,
        reverse=cell.reverse,
    )
