"""A real Chromium on one host of a private network, and the phones and screens that it plays.

with Lan(2) as lan, browsers(lan.on(2, "env")) as (browser,):
    bo = browser.phone("http://10.77.0.1:7780/").join("Bo")
    bo.tap("Ready")
"""

import shlex
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.evening import ROOT
from tests.support.terminal import PATIENCE

AXE = ROOT / "tests/page/node_modules/axe-core/axe.min.js"

_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
)
# What reaches past the side of the window, and the controls that are too small for a thumb.
_MISFITS = """(least) => [...document.querySelectorAll("#page *")].flatMap((element) => {
    const box = element.getBoundingClientRect();
    if (!box.width || element.closest("[inert], .stage, .winner h2, .purse")) return [];
    const isOutside = box.left < -1 || box.right > innerWidth + 1;
    const isControl = element.matches("button, select, input, a");
    const isSmall = isControl && Math.min(element.offsetWidth, element.offsetHeight) < least;
    const isCut = element.matches(".choice, .dock .button") && box.bottom > innerHeight + 1;
    const isClipped = element.closest(".member-name, .seat, .bar-title, .dock .told, .held");
    return (isOutside && !isClipped) || isSmall || isCut ? [element.outerHTML.slice(0, 200)] : [];
})"""
# The names and large words that do not fit their place.
_CUT_TEXTS = """() => [...document.querySelectorAll(".fit")].flatMap((element) => {
    const place = element.closest(".seat, .member, .step, th") || element;
    const isCut = [element, place].some((each) => each.scrollWidth > each.clientWidth + 1);
    return isCut || element.scrollHeight > place.offsetHeight + 8 ? [element.textContent] : [];
})"""


@contextmanager
def browsers(*commands):
    """One for each command, such as `lan.on(2, "env")`, which is put before Chromium's own."""
    chromium = shutil.which("chromium") or pytest.skip("the page's tests need chromium")
    playwright = pytest.importorskip("playwright.sync_api")
    with tempfile.TemporaryDirectory() as folder, playwright.sync_playwright() as driver:
        started = []
        for number, command in enumerate(commands):
            # Playwright talks to it through pipes, so only the browser need be on that network.
            script = Path(folder, f"chromium-{number}")
            script.write_text(f'#!/bin/sh\nexec {shlex.join([*command, chromium])} "$@"\n')
            script.chmod(0o700)
            started.append(driver.chromium.launch(executable_path=script, args=_FLAGS))
        yield [Browser(each) for each in started]


class Browser:
    def __init__(self, chromium):
        self._chromium = chromium

    def phone(self, url, width=320, height=568, **options):
        touch = {"has_touch": True, "is_mobile": True}
        return self._open(url, width, height, touch | options)

    def screen(self, url, width=1920, height=1080, **options):
        return self._open(url, width, height, options)

    def close_pages(self):
        for context in self._chromium.contexts:
            context.close()

    def _open(self, url, width, height, options):
        usual = {"locale": "en-GB", "color_scheme": "dark", "reduced_motion": "reduce"}
        size = {"width": width, "height": height}
        context = self._chromium.new_context(viewport=size, **(usual | options))
        context.set_default_timeout(PATIENCE * 1000)
        return Page(context.new_page(), url)


class Page:
    """One browser's only tab. It keeps every frame and every error."""

    def __init__(self, page, url):
        self.page, self.frames, self.errors = page, [], []
        page.on("websocket", lambda socket: socket.on("framereceived", self._keep))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._keep_violation)
        page.goto(url)

    @property
    def text(self):
        return self.page.locator("body").inner_text()

    @property
    def choices(self):
        """Those of the open prompt that can be tapped."""
        return self.page.get_by_role("group", name="Your choices").locator("button:enabled")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, name):
        self.button(name).tap()
        return self

    def join(self, name):
        self.page.get_by_role("textbox", name="Name").fill(name)
        return self.tap("Join")

    def pick(self, name, value):
        self.page.get_by_role("combobox", name=name, exact=True).select_option(label=value)

    def wait_for(self, *texts):
        for text in texts:
            self.page.get_by_text(text).filter(visible=True).first.wait_for()
        return self

    def misfits(self, least=48):
        return self.page.evaluate(_MISFITS, least)

    def cut_texts(self):
        return self.page.evaluate(_CUT_TEXTS)

    def serious_faults(self):
        """By axe-core."""
        if not AXE.exists():
            pytest.skip("axe-core is not installed: `make page` does that, with npm")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8") + "; null")
        found = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = (each for each in found if each["impact"] in ("serious", "critical"))
        return [(each["id"], [node["html"] for node in each["nodes"]][:3]) for each in serious]

    def _keep(self, frame):
        self.frames.append(frame)

    def _keep_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)
