"""Nine phones on one process: a tap to another's paint, the first visit, memory and start-up.

Two of the phones are pages, each in its own Chromium: one taps, and the next player's is timed. The
other seven only keep the parts. All but the timed one run at the lowest priority, as they would
have processors of their own. The reference is a bare aiohttp server, which passes a message from a
page in the first browser to one in the second.
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.benchmarks import lan_start
from tests.benchmarks.measuring import cpu_seconds, environment, resident_megabytes, spread
from tests.support.bare_page import Pages
from tests.support.browser import browsers
from tests.support.lan import Lan

BEFORE = "a98ef8c"  # the last commit that served no phones
PHONES, IN_CHROMIUM = 9, 2
PAUSE = 0.02  # seconds before each move of the phones that have no browser
URL, ECHO_URL = "http://10.77.0.1:7780/", "http://10.77.0.1:7790/"

_ECHO = """
from aiohttp import web

PAGE = '''<meta name=viewport content="width=device-width"><button>Tap</button><p>0</p><script>
const socket = new WebSocket(`ws://${location.host}/socket`);
document.querySelector("button").onclick = () => socket.send(Date.now());
socket.onmessage = (event) => (document.querySelector("p").textContent = event.data);
</script>'''
sockets = []

async def handle(request):
    if request.path != "/socket":
        return web.Response(text=PAGE, content_type="text/html")
    sockets.append(own := web.WebSocketResponse())
    await own.prepare(request)
    async for message in own:
        for other in sockets:
            if other is not own:
                await other.send_str(message.data)
    return own

app = web.Application()
app.router.add_get("/{path:.*}", handle)
web.run_app(app, port=7790, print=lambda text: print("ready", flush=True))
"""
_NOTE_TAPS = """document.addEventListener("click", () => {
    window.tapped = performance.timeOrigin + performance.now();
}, true)"""
# A task that is queued from a frame's callback runs once that frame has been painted.
_NOTE_PAINT = """(selector) => {
    const text = () => document.querySelector(selector).textContent;
    const before = text();
    window.painted = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
            if (text() === before) return;
            observer.disconnect();
            const note = () => resolve(performance.timeOrigin + performance.now());
            requestAnimationFrame(() => setTimeout(note));
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    });
}"""
_LOADED = """["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
    .map((each) => [each.name, each.transferSize, each.decodedBodySize])"""


def tap_to_paint(button, watcher, selector):
    watcher.page.evaluate(_NOTE_PAINT, selector)
    time.sleep(0.4)  # All is at rest, and the button takes taps.
    button.tap()
    return (watcher.page.evaluate("painted") - button.page.evaluate("tapped")) / 1000


async def other_phones(count):
    """They take income, until they have to coup, and are ready for every game."""

    async def play(page):
        await page.tap("Ready")
        while True:
            await page.play(lambda choices: choices[0], pause=PAUSE)
            await page.tap("Rematch")
            await page.sees(lambda parts: parts.get("game"))

    async with Pages(URL) as pages:
        seated = [await pages.seat(f"Bare {number}") for number in range(count)]
        await asyncio.gather(*map(play, seated))


def first_visit(phone):
    loaded = phone.page.evaluate(_LOADED)
    assert all(name.startswith(URL) for name, *_sizes in loaded), loaded
    socket = sum(len(frame.encode()) for frame in phone.frames)
    sent, unpacked = (sum(each[column] for each in loaded) + socket for column in (1, 2))
    print(
        f"the first visit, to the lobby: {sent / 1000:.0f} kB in {len(loaded)} requests, all to "
        f"the table's machine; {unpacked / 1000:.0f} kB unpacked (target: under 150 kB)"
    )


def waking(lan, phone, address):
    """Its old socket then leads nowhere, and nothing says so."""
    lan.move(2, address)
    began, seen = time.perf_counter(), len(phone.frames)
    phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    while not any('"words"' in frame for frame in phone.frames[seen:]):
        phone.page.wait_for_timeout(1)
    return time.perf_counter() - began


def measure(lan, both, home, rounds):
    env = environment(home)
    command = ("coup", "host", "--headless", "--web", "--turn-time", 0, "--answer-time", 0)
    host, echo = lan.start(1, *command, env=env), lan.start(1, "python", "-c", _ECHO)
    while "screen:" not in host.stdout.readline():
        assert host.poll() is None
    assert echo.stdout.readline()
    phones = [each.phone(URL).wait_for("Join") for each in both]
    without = resident_megabytes(host.pid)
    for number, phone in enumerate(phones):
        phone.join(f"Page {number}").wait_for("Seats")
    first_visit(phones[0])
    lan.start(2, "python", "-m", __spec__.name, "--others", PHONES - IN_CHROMIUM, env=env)
    bare = [each.phone(ECHO_URL) for each in both]
    for phone in (*phones, *bare):
        phone.page.evaluate(_NOTE_TAPS)
    for phone in phones:
        phone.wait_for(f"{PHONES}/10").tap("Ready")

    (tapper, watcher), ours, theirs, most = phones, [], [], 0
    while len(ours) < rounds:
        for phone in phones:
            labels = phone.choices.all_inner_texts()
            if phone.button("Rematch").count():
                phone.tap("Rematch").button("Rematch").wait_for(state="detached")
            elif phone is tapper and labels and labels[0].startswith("Income"):
                ours.append(tap_to_paint(phone.choices.first, watcher, ".bar-title small"))
                theirs.append(tap_to_paint(bare[0].button("Tap"), bare[1], "p"))
            elif labels:
                phone.choices.first.tap()
        most = max(most, resident_megabytes(host.pid))
        time.sleep(0.05)
    before, began = cpu_seconds(host.pid), time.monotonic()
    time.sleep(5)
    idle = (cpu_seconds(host.pid) - before) / (time.monotonic() - began)
    print(f"a tap to another phone's paint: {spread(ours, 95)}")
    print(f"a bare WebSocket echo to a page: {spread(theirs, 95)}")
    print(f"ratio: {median(ours) / median(theirs):.2f}x (target: within 3x)")
    print(
        f"memory for each phone: {(most - without) / PHONES:.1f} MB (target: under 5 MB); "
        f"{without:.0f} MB with none, and {most:.0f} MB at most with {PHONES}"
    )
    print(f"an idle game: {idle:.1%} of a core")
    wakings = [waking(lan, watcher, f"10.77.0.{100 + number}") for number in range(10)]
    print(f"back after waking at a new address: {max(wakings):.2f} s at worst, of 10 (target: 2 s)")


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.phones", description=__doc__)
    parser.add_argument("--taps", type=int, default=60, help="how many are timed")
    parser.add_argument("--starts", type=int, default=9, help="how many are timed; 0 for none")
    parser.add_argument("--others", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.others:
        os.nice(19)  # They stand for other machines.
        sys.exit(asyncio.run(other_phones(options.others)))
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        lan = stack.enter_context(Lan(2))
        both = stack.enter_context(browsers(lan.on(2, "nice", "-19"), lan.on(2, "env")))
        measure(lan, both, home, options.taps)
    if options.starts:
        lan_start.compare(options.starts, BEFORE)


if __name__ == "__main__":
    main()
