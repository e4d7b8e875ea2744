"""A full SSH server: memory, the first screen, key to paint, and a crowd at the door.

    python -m tests.benchmarks.ssh [--guests 100]

The guests sit five to a table, and bots play their seats at a person's pace. A key is a letter
typed in the chat line, timed until that letter comes back. The clients run on this machine too.
"""

import argparse
import asyncio
import multiprocessing
import os
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import mean, median

import asyncssh

from tests.benchmarks.measuring import first_screen, spread
from tests.support.ssh_server import HOME_SCREEN, WELCOME, Guests, ServerProcess, private_memory
from tests.support.terminal import PATIENCE

SEATS = 5
SETTLE = 0.5  # A new screen ignores keys for a moment.


class Guest(asyncssh.SSHClientSession):
    """Searches the bytes, because emulating a hundred terminals would be most of the load."""

    def __init__(self):
        self.channel = self.connection = self.first_screen = None
        self.turn = 0
        self.is_connected = True
        self._recent = b""
        self._more = asyncio.Event()
        self._letters = cycle("бгджзлпфцчшщыэюя")

    @classmethod
    async def arrive(cls, server, name):
        started = time.perf_counter()
        connection = await server.connect(name)
        channel, guest = await connection.create_session(
            cls, term_type="xterm-256color", term_size=(80, 24), encoding=None
        )
        guest.channel, guest.connection = channel, connection
        await guest.see(WELCOME)  # over the home screen
        guest.first_screen = time.perf_counter() - started
        await guest.press("\r", HOME_SCREEN)
        return guest

    def data_received(self, data, datatype):
        self._recent = self._recent[-100_000:] + data
        self.turn = max([self.turn, *map(int, re.findall(rb"turn (\d+)", data))])
        self._more.set()

    def connection_lost(self, exc):
        self.is_connected = False

    async def see(self, text):
        async with asyncio.timeout(PATIENCE):
            while text.encode() not in self._recent:
                self._more.clear()
                await self._more.wait()

    async def press(self, key, until=""):
        """The seconds from the key to the text."""
        self._recent = b""
        started = time.perf_counter()
        self.channel.write(key.encode())
        await self.see(until)
        return time.perf_counter() - started

    async def play(self):
        await self.see("Court")
        for key, sign in (("z", "A bot is playing"), ("t", "sends it")):
            await asyncio.sleep(SETTLE)
            await self.press(key, sign)

    async def key_to_paint(self):
        letter = next(self._letters)
        seconds = await self.press(letter, letter)
        await self.press("\x7f")
        return seconds


async def seat_table(server, number, people):
    """Each table's title sorts before the last one's, so that the key 1 joins it."""
    owner = await Guest.arrive(server, f"t{999 - number}")
    await owner.press("h", "Add a bot")
    guests = [owner]
    for seat in range(1, SEATS):
        if seat < people:
            guests.append(await Guest.arrive(server, f"g{seat}"))
            await guests[-1].press("1", "Rules in force")
        else:
            await owner.press("b", f"{seat + 1}/10")
    return guests


async def start(guests, delay=0):
    await asyncio.sleep(delay)
    for guest in guests:
        await guest.press("r")
    await asyncio.gather(*(guest.play() for guest in guests))


async def sample(guests, until):
    """One key somewhere every tenth of a second, whether or not the last has come back."""
    times = []

    async def keep_typing(guest, delay):
        await asyncio.sleep(delay)
        while not until.done():
            seconds, _ = await asyncio.gather(guest.key_to_paint(), asyncio.sleep(len(guests) / 10))
            times.append(seconds)

    await asyncio.gather(*(keep_typing(guest, n / 10) for n, guest in enumerate(guests)))
    return times


def knock(folder, port, count):
    """In a process of its own: the seconds until each of a crowd is refused, 32 at a time."""
    clients = Guests(folder, port)

    async def one(at_once):
        async with at_once:
            started = time.perf_counter()
            try:
                async with clients.connect("extra") as connection:
                    said = (await connection.run(term_type="xterm", timeout=PATIENCE)).stdout
            except asyncssh.DisconnectError as error:
                said = error.reason
            assert "is full" in said, said
            return time.perf_counter() - started

    async def crowd():
        at_once = asyncio.Semaphore(32)
        return await asyncio.gather(*(one(at_once) for _ in range(count)))

    return asyncio.run(crowd())


async def measure(server, count, seconds, cold):
    def timer():
        return asyncio.ensure_future(asyncio.sleep(seconds))

    (lone,) = await seat_table(server, 0, people=1)
    await start([lone])
    alone = await sample([lone], timer())
    lone.connection.close()

    tables = [await seat_table(server, n + 1, SEATS) for n in range(count // SEATS)]
    await asyncio.gather(*(start(table, delay=n / 2) for n, table in enumerate(tables)))
    guests = [guest for table in tables for guest in table]
    first = [guest.first_screen for guest in guests]
    crowded = await sample(guests, timer())
    memory = [private_memory(process) / 1e6 for process in server.guest_processes()]

    print(f"{len(memory)} guests in {len(tables)} games, on {os.cpu_count()} cores")
    print(f"private memory   mean {mean(memory):.1f} MB, most {max(memory):.1f} MB a guest")
    shared = [private_memory(process) / 1e6 for process in (server.process.pid, server.parent())]
    print("                 the server {:.0f} MB, the parent {:.0f} MB".format(*shared))
    print(f"first screen     {spread(first)}")
    print(f"                 {median(first) / cold:.2f}× a cold `coup` ({cold * 1e3:.0f} ms)")
    print(f"key, lone guest  {spread(alone)}")
    print(f"key, full house  {spread(crowded)}: {median(crowded) / median(alone):.2f}×")

    turns = [table[0].turn for table in tables]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        crowd = asyncio.wrap_future(pool.submit(knock, server.folder, server.port, 9 * count))
        besieged = await sample(guests, asyncio.gather(crowd, timer()))
    went_on = sum(table[0].turn > turn for table, turn in zip(tables, turns, strict=True))
    print(f"refusals         {spread(await crowd)}")
    print(f"key, meanwhile   {spread(besieged)}: {median(besieged) / median(alone):.2f}×")
    kept = sum(guest.is_connected for guest in guests)
    print(f"                 {went_on} of {len(tables)} games went on, with {kept} guests")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--guests", type=int, default=100, help=f"a multiple of {SEATS}")
    parser.add_argument("--seconds", type=float, default=15, help="of typing, in each phase")
    given = parser.parse_args()
    count = max(SEATS, given.guests // SEATS * SEATS)
    os.environ.update(COUP_NO_DISCOVERY="1", LC_ALL="C.UTF-8")
    with tempfile.TemporaryDirectory() as scratch:
        (home := Path(scratch, "cold")).mkdir()
        (home / "settings.toml").write_text('name = "Ana"\n')  # Or it would ask for one first.
        cold = median(first_screen(["coup"], HOME_SCREEN, home) for _ in range(5))
        limits = ("--max-guests", count, "--max-per-address", 1000)
        with ServerProcess(Path(scratch), *limits, think=None) as server:
            asyncio.run(measure(server, count, given.seconds, cold))


if __name__ == "__main__":
    main()
