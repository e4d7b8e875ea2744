"""The server for phones in this process, on loopback, and pages that have no browser.

async with Served(await friends.host()) as served:
    bo = await served.seat("Bo")
    await bo.tap("Ready")
"""

import asyncio
import json
import os
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import aiohttp

from coup_protocol import net
from coup_tui.client.backend import Backend
from coup_tui.web.service import PhoneService, WebOptions

PATIENCE = 60.0


def words(line):
    return "".join(text for text, _tone in line or ())


def buttons_in(part):
    """Each thing that can be tapped, at any depth."""
    if isinstance(part, dict):
        if "id" in part and "label" in part and "values" not in part and not part.get("isBarred"):
            yield part
        part = list(part.values())
    for inner in part if isinstance(part, list) else ():
        yield from buttons_in(inner)


def choosing(*labels):
    """The first of these that is offered, or else the last choice."""

    def pick(choices):
        offered = {words(choice["label"]): choice for choice in choices}
        return next((offered[label] for label in labels if label in offered), choices[-1])

    return pick


QUICKLY = choosing("Challenge", "Coup", "Tax")


async def start(*pages):
    for page in pages:
        await page.tap("Ready")
    for page in pages:
        await page.sees(lambda parts: parts.get("hand") and parts["hand"]["cards"][0]["character"])


async def asked_among(*pages):
    waits = {asyncio.create_task(page.sees(lambda _, p=page: p.choices)) for page in pages}
    done, rest = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    for task in rest:
        task.cancel()
    return done.pop().result()


class BarePage:
    """A browser with one tab. It keeps the parts as the real page does."""

    def __init__(self, url, *, is_screen=False, language="en", source=None):
        self.url, self.frames, self.parts = url, [], {}
        self._query = "?screen" if is_screen else ""
        self.http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(local_addr=source and (source, 0)),
            cookie_jar=aiohttp.CookieJar(unsafe=True),
            headers={"Accept-Language": language},
        )
        self.socket = self._reading = None
        self._news = asyncio.Event()

    async def open(self):
        """As a reload does."""
        await self.sleep()
        async with self.http.get(self.url) as response:
            assert response.status == 200
        self.socket, self.parts = await self.new_socket(), {}
        self._reading = asyncio.create_task(self._read())
        return await self.sees(lambda parts: parts)

    async def new_socket(self, **options):
        url = f"{self.url}socket{self._query}"
        return await self.http.ws_connect(url, origin=self.url.rstrip("/"), **options)

    async def sleep(self):
        if self._reading:
            self._reading.cancel()
            await self.socket.close()

    async def close(self):
        await self.sleep()
        await self.http.close()

    async def closing_code(self):
        await asyncio.wait_for(self._reading, PATIENCE)
        return self.socket.close_code

    @property
    def choices(self):
        return [*buttons_in((self.parts.get("prompt") or {}).get("choices", []))]

    @property
    def text(self):
        return json.dumps(self.parts, ensure_ascii=False)

    def button(self, label):
        """The dialog's, if one is open."""
        found = buttons_in(self.parts.get("dialog") or self.parts)
        return next((each["id"] for each in found if words(each["label"]) == label), None)

    def sent(self, name):
        """Every value that this part has had, however briefly."""
        values = (json.loads(frame)["set"].get(name) for frame in self.frames)
        return [value for value in values if value is not None]

    async def sees(self, condition):
        """A text, or what a function finds in the parts."""
        try:
            async with asyncio.timeout(PATIENCE):
                while not (
                    condition in self.text if type(condition) is str else condition(self.parts)
                ):
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            shown = {name: self.parts.get(name) for name in ("entrance", "prompt", "dialog")}
            raise AssertionError(f"No {condition} beside {shown}") from None
        return self

    async def tap(self, label, text=""):
        await self.sees(lambda parts: self.button(label))
        await self.send(self.button(label), text)
        return self

    async def pick(self, label, value):
        """One of a row's values."""

        def find(parts):
            sheet, lobby = parts.get("dialog") or {}, parts.get("lobby") or {}
            rows = sheet.get("rows") or lobby.get("options", ())
            values = (
                each for row in rows if words(row["label"]) == label for each in row["values"]
            )
            return next((each["id"] for each in values if words(each["label"]) == value), None)

        await self.sees(find)
        await self.send(find(self.parts))
        return self

    async def send(self, button, text=""):
        await self.socket.send_json({"id": button, "text": text})

    async def play(
        self, pick=lambda choices: choices[-1], until=lambda parts: parts.get("results"), pause=0
    ):
        answered = None
        while not until(self.parts):
            await self.sees(lambda p, old=answered: until(p) or self.choices not in ([], old))
            if not until(self.parts):
                answered = self.choices
                await asyncio.sleep(pause)
                await self.send(pick(answered)["id"])

    async def _read(self):
        with suppress(aiohttp.ClientError):
            async for message in self.socket:
                self.frames.append(message.data)
                frame = json.loads(message.data)
                longer = {name: self.parts[name] + new for name, new in frame["append"].items()}
                self.parts = self.parts | frame["set"] | longer
                self._news.set()


class Pages(AsyncExitStack):
    """The browsers of one server."""

    def __init__(self, url=""):
        super().__init__()
        self.url = url

    def new_page(self, **options):
        page = BarePage(self.url, **options)
        self.push_async_callback(page.close)
        return page

    async def page(self, **options):
        return await self.new_page(**options).open()

    async def seat(self, name, **options):
        page = await self.page(**options)
        await page.sees(lambda parts: (parts.get("entrance") or {}).get("field"))
        await page.send("join", name)
        return await page.sees(lambda parts: parts.get("lobby") or parts.get("game"))


class Served(Pages):
    def __init__(self, session, port=0, **options):
        super().__init__()
        folder = net.Folder(Path(os.environ["COUP_HOME"]))
        self.backend = Backend(folder, think=0, bind="127.0.0.1", discovery=False)
        self.service = PhoneService(self.backend, WebOptions(port=port, **options))
        self.folder, self._session = folder.path / "web", session

    async def __aenter__(self):
        await self.service.open()
        self.push_async_callback(self.service.close)
        await self.service.follow(self._session)
        self.url = self.service.url
        return self
