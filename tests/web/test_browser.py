"""The real page in Chromium, by touch, at 320 px, from another machine of a private LAN.

A LAN address is no secure context, as `localhost` would be.
"""

import json
import re
import shutil
import subprocess
import time
from contextlib import ExitStack

import pytest

from tests.support.browser import browsers
from tests.support.evening import Evening, coup
from tests.support.lan import Lan
from tests.support.namespaces import need
from tests.support.terminal import PATIENCE, Terminal, wait_until

URL = "http://10.77.0.1:7780/"
BOLD = ("Coup", "Assassinate", "Challenge", "Tax", "Claim it anyway")
MILD = ("Tax", "Claim it anyway")
LONG_NAME = "Wolfgang Amadeus"


@pytest.fixture(scope="module")
def lan():
    with Lan(3) as lan:
        yield lan


@pytest.fixture(scope="module")
def chromium(lan):
    with browsers(lan.on(3, "env")) as (browser,):
        yield browser


@pytest.fixture
def browser(chromium):
    yield chromium
    chromium.close_pages()


@pytest.fixture
def evening(lan, tmp_path):
    with Evening(tmp_path, lan) as evening:
        yield evening


def headless(evening, *options):
    host = evening.host("--web", "--think", 0, *options, where=(), machine=1)
    host.wait_for(f"phones: {URL}\nscreen: {URL}screen\n")
    return host


class Thumb:
    """Plays for one phone: each of `to_try` once, and then by `liking`, or the last choice."""

    def __init__(self, phone, to_try=(), liking=BOLD):
        self.phone, self.to_try, self.liking = phone, list(to_try), liking
        self.titles = set()

    @property
    def text(self):
        return self.phone.text

    def answer(self):
        page = self.phone.page
        title, labels, ids, has_targets = page.evaluate(_OPEN_PROMPT)
        if not labels:
            page.evaluate("document.querySelector('[data-tap=results]')?.click()")
            return
        if (title := re.sub(rf"\b(Ana|Bo|{LONG_NAME})\b", "X", title)) not in self.titles:
            self.titles.add(title)
            assert self.phone.misfits() == [], title
        label = next((x for x in (*self.to_try, *self.liking) if x in labels), labels[-1])
        button = page.locator(f'.choice[data-tap="{ids[labels.index(label)]}"]')
        if has_targets:
            button = page.locator("button.seat").last
        try:
            button.tap(timeout=2000)
            if label in self.to_try:  # A tap is lost if its socket dies just then.
                button.wait_for(state="detached", timeout=2000)
        except Exception as error:
            if "Timeout" not in str(error):  # Otherwise somebody else has answered first.
                raise
        else:
            self.to_try = [each for each in self.to_try if each != label]


_OPEN_PROMPT = """() => {
    const choices = [...document.querySelectorAll(".choice:enabled:not([aria-disabled])")];
    return [
        document.querySelector(".asking h2")?.textContent,
        choices.map((each) => each.querySelector("b").textContent),
        choices.map((each) => each.dataset.tap),
        Boolean(document.querySelector("button.seat")),
    ];
}"""


def play(*players, until):
    def answer_all():
        for player in players:
            player.answer()
        return until()

    wait_until(answer_all, lambda: [player.text for player in players], 2 * PATIENCE)


def has_results(phone):
    return lambda: phone.page.locator(".winner").count()


def verdict_of(phone, tmp_path):
    with phone.page.expect_download() as download:
        phone.page.get_by_role("link", name="Save the record").tap()
    download.value.save_as(record := tmp_path / download.value.suggested_filename)
    return json.loads(coup("verify", "--json", record).stdout)


def scanned(page, tmp_path):
    need("reading a QR code", "zbarimg")
    page.page.screenshot(path=tmp_path / "page.png")
    command = ["zbarimg", "--quiet", "--raw", "--nodbus", tmp_path / "page.png"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def test_ten_seats_with_the_inquisitor_and_reformation(browser, evening, tmp_path):
    headless(evening, "--bots", 8, "--level", "tests.web.meek_bot:Meek")
    ana = browser.phone(URL).join("Ana").wait_for("owner")
    bo = browser.phone(URL).join(LONG_NAME).wait_for("10/10")
    ana.pick("Fifth card", "Inquisitor")
    bo.page.locator(".options").get_by_text("Inquisitor", exact=True).wait_for()
    ana.pick("Reformation", "on")
    ana.pick("Time for a turn", "300 s")
    bo.wait_for("300 s")
    assert ana.misfits() == bo.misfits() == []
    ana.tap("Ready")
    bo.tap("Ready")
    screen = browser.screen(URL + "screen", 1280, 720).wait_for("Turn ", LONG_NAME)
    assert screen.cut_texts() == ana.wait_for("Court").cut_texts() == []
    screen.page.close()  # It would slow the game.
    tried = ("Convert", "Examine", "Exchange", "Embezzle")
    thumbs = Thumb(ana, tried[:2], MILD), Thumb(bo, tried[1:], MILD)
    play(*thumbs, until=lambda: not any(thumb.to_try for thumb in thumbs))
    for thumb in thumbs:
        thumb.liking = BOLD
    play(*thumbs, until=has_results(ana))
    seen = " ".join(thumbs[0].titles | thumbs[1].titles)
    for title in ("Who changes sides?", "Examine whom?", "shows you a card", "what to keep"):
        assert title in seen
    verdict = verdict_of(ana, tmp_path)
    assert (verdict["verdict"], len(verdict["seats"])) == ("fair", 10)
    assert ana.errors == bo.errors == []


def test_a_duel_with_the_draft_the_rooms_screen_and_a_rematch(browser, evening, tmp_path):
    headless(evening)
    screen = browser.screen(URL + "screen", 1280, 720)
    screen.wait_for("Seats", "Scan to play", "coup join")
    assert scanned(screen, tmp_path) == URL
    name = "<img src=x>"
    ana = browser.phone(URL).join(name).wait_for("owner").tap("Chat")
    ana.page.get_by_role("textbox").fill("<script>alert(1)</script>")
    ana.page.keyboard.press("Enter")
    ana.tap("Close").pick("Match", "first to 2 wins")
    ana.tap("Chat").tap("Bravo!").tap("Ready")
    screen.wait_for(name, "<script>alert(1)</script>", "applauds", "first to 2 wins")
    bo = browser.phone(URL).join("Bo").tap("Ready").wait_for("Pick your second card")
    wait_until(lambda: bo.page.title().startswith("► Your answer"))
    for phone in (ana, bo):
        phone.choices.first.tap()
    screen.wait_for("Turn 1").page.evaluate(_KEEP_LARGE_WORDS)
    assert screen.page.locator(".seat .card").all_inner_texts() == ["?"] * 4
    assert scanned(screen, tmp_path) == URL
    play(Thumb(ana), Thumb(bo), until=has_results(ana))
    screen.wait_for("wins!", "Fair deal", "The evening", "What really happened", "Match point")
    assert {"Caught!", "True!", "Wrong!"} & {*screen.page.evaluate("words")}
    ana.tap("Rematch").wait_for("Waiting for Bo", "What really happened")
    bo.tap("Rematch").wait_for("Pick your second card")
    assert ana.errors == bo.errors == screen.errors == []


_KEEP_LARGE_WORDS = """() => {
    window.words = [];
    const keep = () => words.push(document.querySelector(".word")?.textContent);
    new MutationObserver(keep).observe(document.body, { subtree: true, childList: true });
}"""


@pytest.mark.parametrize(
    ("scheme", "locale", "first_to"), [("dark", "fr-FR", 0), ("light", "en-GB", 1)]
)
def test_axe_finds_nothing_serious(browser, evening, scheme, locale, first_to):
    def check(*pages):
        for page in pages:
            assert page.serious_faults() == []
        assert phone.misfits() == []

    def tap(selector):
        phone.page.locator(selector).first.tap()

    match = ("--first-to", first_to) if first_to else ()
    headless(evening, "--bots", 2, "--level", "random", "--reformation", "--turn-time", 300, *match)
    look = {"color_scheme": scheme, "locale": locale}
    screen, phone = browser.screen(URL + "screen", 1280, 720, **look), browser.phone(URL, **look)
    phone.page.get_by_role("textbox").fill("Ana")
    assert phone.page.locator("html").get_attribute("lang") == locale[:2]
    check(phone)
    tap(".button.main")
    phone.wait_for("3/10")
    check(phone, screen)
    phone.page.set_viewport_size({"width": 667, "height": 375})
    assert phone.misfits() == []
    phone.page.set_viewport_size({"width": 320, "height": 568})
    for tool in ("[data-toggle]", "[data-tap=rules]", "[data-tap=menu]", ".member .tool"):
        tap(tool)
        phone.page.get_by_role("dialog").wait_for()
        check(phone)
        phone.page.keyboard.press("Escape")
    tap(".dock .button")
    phone.page.locator(".choice").first.wait_for()
    check(phone, screen)
    tap("[data-tap=menu]")
    tap(".commands [data-tap*=ause]")
    screen.page.locator(".stage.is-paused").wait_for()
    check(phone, screen)
    play(Thumb(phone), until=has_results(phone))
    screen.page.locator(".podium" if first_to else ".winner").wait_for()
    check(phone, screen)


def test_a_phone_is_back_in_its_seat_whatever_befalls_it(browser, evening, lan):
    headless(evening, "--bots", 1, "--level", "tests.web.meek_bot:Meek", "--no-draft")
    ana = browser.phone(URL).join("Ana").tap("Ready").wait_for("Your turn")
    held = ana.page.locator(".held").inner_text()

    def plays_a_turn(coins):
        """A tap is lost if its socket dies just then, so the same button is tapped again."""
        income = ana.choices.first.get_attribute("data-tap")

        def has_played():
            ana.page.evaluate("id => document.querySelector(`[data-tap='${id}']`)?.click()", income)
            ana.page.wait_for_timeout(300)
            return ana.page.locator(".own .purse").inner_text() == str(coins)

        wait_until(has_played)
        ana.page.locator(f".choice:not([data-tap^='{income[:-1]}'])").first.wait_for()
        assert ana.page.locator(".held").inner_text() == held

    ana.page.reload()
    plays_a_turn(3)
    # As on waking: the page must not trust its socket, which here leads nowhere any more.
    lan.move(3, "10.77.0.33")
    assert ana.page.evaluate(_SOCKETS_OPENED_ON_WAKING) == 1
    plays_a_turn(4)
    lan.cut(3)
    try:
        ana.wait_for("No connection")
    finally:
        lan.mend(3)
    ana.page.locator(".offline").wait_for(state="detached")
    plays_a_turn(5)


_SOCKETS_OPENED_ON_WAKING = """() => {
    let count = 0;
    window.WebSocket = class extends WebSocket {
        constructor(url) {
            super(url);
            count += 1;
        }
    };
    document.dispatchEvent(new Event("visibilitychange"));
    return count;
}"""


def test_a_lone_laptop_that_crashes_comes_back_within_everybodys_reach(browser, evening):
    """The next host is then most often one of its phones' sessions, which came by loopback."""
    host = headless(evening, "--no-draft")
    screen = browser.screen(URL + "screen", 1280, 720)
    phones = [browser.phone(URL).join(name).wait_for("Seats") for name in ("Ana", "Bo")]
    for phone in phones:
        phone.tap("Ready")
    screen.wait_for("Turn 1")
    host.kill()
    screen.wait_for("No connection")
    host = headless(evening, "--no-draft")
    if "looking for the host" in host.output:
        host.wait_for("in touch with the table")
    is_at_usual_port = "this machine is the host now" in host.output
    screen.wait_for("Turn 1", "coup join 10.77.0.1" + ("" if is_at_usual_port else ":"))
    address = re.search(r"coup join (\S+)", screen.text)[1]
    evening.start("Cy", ["coup", "bot", address], machine=2).wait_for("Cy is seated")


def test_a_finger_that_came_down_before_a_prompt_does_not_answer_it(browser, evening):
    headless(evening, "--bots", 1, "--level", "tests.web.meek_bot:Meek", "--no-draft")
    ana = browser.phone(URL).join("Ana").tap("Ready").wait_for("Your turn")
    ana.page.evaluate(_TAP_INCOME_AND_AT_ONCE_AGAIN)
    ana.tap("Menu").pick("Hide cards", "on")
    ana.tap("Close").wait_for("Press to see")
    assert ana.page.locator(".own .purse").inner_text() == "3"
    assert ana.page.locator(".held .portrait").count() == 0
    ana.page.locator(".held").hover()
    ana.page.mouse.down()
    assert ana.page.locator(".held .portrait").count() == 2
    ana.page.mouse.up()
    assert ana.page.locator(".held .portrait").count() == 0


_TAP_INCOME_AND_AT_ONCE_AGAIN = """async () => {
    const until = (find) => new Promise((resolve) => {
        const look = () => (find() ? resolve(find()) : setTimeout(look));
        look();
    });
    const first = await until(() => document.querySelector(".choice:not([aria-disabled])"));
    first.click();
    first.dispatchEvent(new Event("pointerdown", { bubbles: true }));
    const next = () => document.querySelector(".choice:not([aria-disabled])");
    (await until(() => next() !== first && next())).click();
}"""


class Typist:
    """Plays in a terminal: it challenges, taxes, or else takes the choice at the cursor."""

    def __init__(self, terminal):
        self._terminal, self._next = terminal, 0.0

    @property
    def text(self):
        return self._terminal.text

    def answer(self):
        if time.monotonic() > self._next and "►" in (text := self._terminal.text):
            keys = {"] Challenge": "c", "must coup": "\r", "] Tax": "x", "►": "\r"}
            self._terminal.send(next(key for shown, key in keys.items() if shown in text))
            self._next = time.monotonic() + 0.75  # A quicker key would be taken for a held one.


def test_phones_terminals_ssh_and_release_0_1_0_at_one_table(browser, lan, old, tmp_path):
    shutil.which("ssh") or pytest.skip("this needs OpenSSH's client")
    with ExitStack() as stack:

        def terminal(host, name, *command):
            env = {"COUP_HOME": str(tmp_path / name), "SSH_AUTH_SOCK": ""}
            return stack.enter_context(Terminal(lan.on(host, *command), env=env))

        host = terminal(1, "Ana", "coup", "host", "--ssh", "--name", "Ana")
        host.wait_for("Seats")
        host.send("p")
        host.wait_for(URL)
        host.send("q")
        guest = terminal(2, "Cy", "coup", "join", "10.77.0.1", "--web", "--name", "Cy")
        older = terminal(2, "Old", *old.coup, "join", "10.77.0.1", "--name", "Old")
        trusting = (
            "-F",
            "/dev/null",
            "-oStrictHostKeyChecking=no",
            "-oUserKnownHostsFile=/dev/null",
        )
        ssh = terminal(
            2, "Di", "ssh", *trusting, "-oPubkeyAuthentication=no", "-p2222", "Di@10.77.0.1"
        )
        ssh.wait_for("holds your cards")
        ssh.send("\r")
        guest.wait_for("Seats")
        bo = browser.phone(URL).wait_for("Ana's machine knows the cards").join("Bo")
        eve = browser.phone("http://10.77.0.2:7780/").wait_for("Cy's machine").join("Eve")
        eve.wait_for("6/10", "ssh -p 2222 NAME@10.77.0.1", "coup join 10.77.0.1")
        assert re.search(r"Eve +ssh", older.wait_for("Eve"))
        assert re.search(r"Eve +phone", ssh.wait_for("Eve", URL))
        terminals = host, guest, older, ssh
        for each in terminals:
            each.wait_for("6/10")
            each.send("r")
        bo.tap("Ready")
        eve.tap("Ready").wait_for("Turn 1")
        eve.tap("Menu").wait_for("an older copy of Coup is at this table: Old")
        assert eve.page.get_by_role("button", name="Pause the game").count() == 0
        eve.tap("Close")
        play(Thumb(bo), Thumb(eve), *map(Typist, terminals), until=has_results(eve))
        verdict = verdict_of(eve, tmp_path)
        assert (verdict["verdict"], len(verdict["seats"])) == ("fair", 6)
        older.wait_for("Fair deal")
