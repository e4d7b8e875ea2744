"""A phone's seat: what it is sent, and what it outlives."""

import asyncio
import json
import re
from urllib.parse import urlsplit

import pytest

from coup_engine import Character, Rules
from coup_protocol import Timers, Verdict
from coup_protocol.core.records import verify
from coup_tui.text import _
from coup_tui.web import limits
from tests.support.bare_page import QUICKLY, Pages, Served, asked_among, choosing, start, words
from tests.support.evening import Evening
from tests.support.friends import names, sees

NO_TIMERS = Timers(0, 0)


def hand(page):
    return [card["character"] for card in page.parts["hand"]["cards"]]


@pytest.fixture
async def host(friends):
    return await friends.host("Host", seated=False, timers=NO_TIMERS, rules=Rules(draft=False))


@pytest.fixture
async def served(host, monkeypatch):
    monkeypatch.setattr("coup_tui.web.views.game._LAST_LOOK", 0)
    async with Served(host) as served:
        yield served


def characters_told(page):
    """All that its frames name, less what names every character whatever the hands are."""
    told = set()
    for frame in map(json.loads, page.frames):
        parts = frame["set"] | frame["append"]
        for name in ("characters", "lobby", "entrance"):
            parts.pop(name, None)
        (parts.get("game") or {}).pop("unseen", None)
        if words((parts.get("prompt") or {}).get("title")) == "Your turn":
            del parts["prompt"]["choices"]
        told |= {card for card in Character if card in json.dumps(parts).lower()}
    return told


async def test_no_byte_tells_of_anothers_hand(served, host):
    """Ten cards are dealt to the others, and seven at most are of a kind that one may hear of."""
    screen = await served.page(is_screen=True)
    watched, *others = pages = [await served.seat(f"P{number}") for number in range(6)]
    await start(*pages)

    def has_gone_round(parts):
        return any(words(item["line"]).startswith("Turn 7") for item in parts["story"])

    await asyncio.gather(
        watched.play(choosing("Income"), has_gone_round),
        *(page.play(choosing("Exchange"), has_gone_round) for page in others),
        screen.sees(has_gone_round),
    )
    assert characters_told(screen) == {"ambassador"}
    assert characters_told(watched) == {"ambassador", *hand(watched)}
    assert {card for page in others for card in hand(page)} - characters_told(watched)
    assert {len(frame.encode()) % 1024 for frame in watched.frames if "hand" in frame} == {0}
    for page, own in ((screen, []), (watched, hand(watched))):
        counts = re.findall(r"\d", words(page.parts["game"]["unseen"]))
        assert counts == [str(3 - own.count(card)) for card in Rules().characters]


async def test_a_game_its_record_and_a_rematch(served, host, tmp_path):
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    await start(ana, bo)
    assert (await ana.http.get(served.url + "record")).status == 404
    assert {seat["tag"] for seat in ana.parts["seats"]} == {"phone"}
    await asyncio.gather(ana.play(QUICKLY), bo.play(QUICKLY))
    assert sorted("You win!" in page.text for page in (ana, bo)) == [False, True]
    record = await (await ana.http.get(served.url + "record")).read()
    assert verify(record).verdict is Verdict.FAIR
    await ana.tap("Rematch")
    await bo.sees(lambda parts: any(row["isReady"] for row in parts["standings"]))
    await bo.tap("Rematch")
    await asked_among(ana, bo)
    assert (host.scene.lobby.games, len([*served.folder.glob("*/records/*")])) == (2, 2)


async def test_a_rematch_agrees_to_no_new_rules(served, host):
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    await start(ana, bo)
    await asyncio.gather(ana.play(QUICKLY), bo.play(QUICKLY))
    await (await (await ana.tap("Lobby")).tap("Inquisitor")).tap("Send", "changed")
    await (await bo.sees("changed")).tap("Rematch")
    await (await bo.sees("Fifth card")).tap("Send", "seen")
    assert not (await sees(host, lambda scene: len(scene.chat) == 2)).lobby.members[1].ready


async def test_each_guest_has_their_own_language(served):
    ana, bo = await served.seat("Ana"), await served.seat("Bo", language="fr-CA,en;q=0.8")
    await ana.tap("Ready")
    await bo.tap("On joue\u00a0!")
    await ana.sees("You get ")
    await bo.sees("Tu reçois ")
    await (await ana.tap("Menu")).tap("Français")
    await ana.sees(lambda parts: "Tu reçois " in ana.text and "You get " not in ana.text)
    assert _("Ready") == "Ready"


async def test_a_reload_gives_the_same_seat_and_prompt(served, host):
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    await start(ana, bo)
    asked = await asked_among(ana, bo)
    before = asked.parts
    await asked.open()
    assert all(asked.parts[name] == before[name] for name in ("hand", "prompt", "story"))
    assert names(host.scene) == ["Ana", "Bo"]


async def test_a_tap_meant_for_an_earlier_prompt_does_nothing(served, host):
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    await start(ana, bo)
    first = await asked_among(ana, bo)
    second, stale = bo if first is ana else ana, first.button("Tax")
    await first.tap("Income")
    await second.tap("Income")
    await first.sees(lambda parts: first.button("Tax") not in (None, stale))
    await first.send(stale)
    await first.tap("Income")
    scene = await sees(host, lambda scene: scene.game.view.state.turn.number == 4)
    assert sorted(seat.coins for seat in scene.game.view.state.seats) == [3, 4]


async def test_ready_is_only_for_the_rules_that_were_shown(served, host):
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    stale = bo.button("Ready")
    await ana.tap("Inquisitor")
    await bo.sees(lambda parts: bo.button("Ready") != stale)
    await bo.send(stale)
    await bo.tap("Send", "after")
    assert not (await sees(host, lambda scene: scene.chat)).lobby.members[1].ready


async def test_hidden_cards_are_in_no_prompt_until_they_are_asked_for(served):
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    await start(ana, bo)
    first = await asked_among(ana, bo)
    await (await first.tap("Menu")).tap("on")
    await (await first.sees(lambda parts: parts["game"]["isHidden"])).tap("Close")
    assert not re.search("bluff|true", " ".join(words(c["details"]) for c in first.choices))
    await first.tap("Tax")
    await (bo if first is ana else ana).tap("Challenge")
    await first.tap("Show cards")
    await first.sees(lambda parts: first.choices and first.choices[0].get("cards"))


async def test_a_sleeping_phone_shuffles_and_its_timer_runs(friends):
    host = await friends.host("Host", seated=False, timers=Timers(0.2, 0.2, 0))
    async with Served(host) as served:
        ana, bo = await served.seat("Ana"), await served.seat("Bo")
        await (await ana.tap("Ready")).sleep()
        await (await bo.tap("Ready")).sleep()
        scene = await sees(host, lambda s: s.game and s.game.view.state.turn.number > 2)
        assert (scene.game.dropped, scene.game.absences) == ((), {})


async def test_the_table_plays_on_around_an_absent_phone_until_it_is_back(
    served, host, monkeypatch
):
    monkeypatch.setattr(limits, "WAIT_FOR_ABSENT", 1)
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    await ana.sleep()
    await bo.tap("Ready")
    await sees(host, lambda scene: names(scene) == ["Bo"])
    await (await ana.open()).tap("Ready")
    await bo.sees(lambda parts: parts.get("game"))
    await ana.sleep()
    await bo.play(choosing("Income"), lambda parts: parts["seats"][0]["tag"] == "auto")
    await ana.open()
    await sees(host, lambda scene: not scene.lobby.members[0].autopilot)


async def test_a_phone_that_stays_away_is_forgotten_with_its_files(served, host, monkeypatch):
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    await start(ana, bo)
    await asyncio.gather(ana.play(QUICKLY), bo.play(QUICKLY))
    monkeypatch.setattr(limits, "KEEP_SEAT", 0)
    await ana.sleep()
    await sees(host, lambda scene: names(scene) == ["Bo"])
    await bo.sees(lambda parts: len([*served.folder.iterdir()]) == 1)


async def test_a_guests_phones_outlive_the_host(friends, host):
    guest = await friends.join(host.address, "Cy", watch=True)
    async with Served(guest) as served:
        ana, bo = await served.seat("Ana"), await served.seat("Bo")
        assert "Cy's machine knows the cards" in (await served.page()).text
        await start(ana, bo)
        await host.suspend()
        await asyncio.gather(ana.play(QUICKLY), bo.play(QUICKLY))
        assert "Fair deal" in ana.text
        await served.seat("Late")


async def test_phones_leave_before_the_player_who_serves_them(friends, host):
    guest, other = await friends.join(host.address, "Cy"), await friends.join(host.address, "Di")
    async with Served(guest) as served:
        ana = await served.seat("Ana")
        guest.set_ready(True)
        other.set_ready(True)
        await start(ana)
        assert served.service.names == ["Ana"]
        await served.service.follow(None)
        await guest.leave()
        await ana.sees("No table is open here.")
        await ana.sees("has left the table")
        report = (await sees(other, lambda scene: scene.game.report)).game.report
        assert (report.winner, report.dropped) == ("Di", ())


async def test_a_screen_leaves_and_comes_back_with_the_player_who_serves_it(friends, host):
    guest = await friends.join(host.address, "Cy")
    async with Served(guest) as served:
        screen = await (await served.page(is_screen=True)).sees(lambda parts: parts.get("lobby"))
        await served.service.follow(None)
        await guest.leave()
        await screen.sees("No table is open here.")
        assert host.scene.lobby.admitted == 2
        await served.service.follow(await friends.join(host.address, "Cy"))
        await screen.sees(lambda parts: parts.get("lobby"))


async def test_a_table_that_closes_after_its_game_leaves_the_results_on_each_page(tmp_path):
    with Evening(tmp_path) as evening:
        host = evening.host("--web-port", 0, "--start-at", 2, "--games", 1)
        host.wait_for("screen: ")
        async with Pages(re.search(r"phones: (\S+)", host.output)[1]) as pages:
            screen = await pages.page(is_screen=True)
            await screen.sees(lambda parts: parts.get("lobby"))
            ana, bo = await pages.seat("Ana"), await pages.seat("Bo")
            await asyncio.gather(ana.play(QUICKLY), bo.play(QUICKLY))
            for page in (ana, bo, screen):
                await page.closing_code()
                assert "Fair deal" in words(page.parts["results"]["verdict"])
        assert evening.outcome(host)["verdict"] == "fair"
        assert [*host.home.glob("web/*")] == []


@pytest.mark.parametrize("table_closes_first", [True, False])
async def test_a_server_that_stops_in_the_last_look_at_a_game_still_sends_the_results(
    host, monkeypatch, table_closes_first
):
    def is_last_look(parts):
        return "Next: every hand" in words((parts.get("prompt") or {}).get("text"))

    monkeypatch.setattr("coup_tui.web.views.game._LAST_LOOK", 3600)
    async with Served(host) as served:
        screen = await served.page(is_screen=True)
        await screen.sees(lambda parts: parts.get("lobby"))
        ana, bo = await served.seat("Ana"), await served.seat("Bo")
        await start(ana, bo)
        await asyncio.gather(*(page.play(QUICKLY, is_last_look) for page in (ana, bo, screen)))
        if table_closes_first:
            await host.leave()
            await served.service.follow(None)
        await served.service.close()
        for page in (ana, bo, screen):
            await page.closing_code()
            assert "Fair deal" in words(page.parts["results"]["verdict"])
            assert page.parts["farewell"]


async def test_after_a_crash_the_same_command_gives_sleeping_phones_their_seats_back(tmp_path):
    def serve(port):
        host = evening.host("--no-draft", "--web-port", port, where=where)
        host.wait_for("screen: ")
        return host, re.search(r"phones: (\S+)", host.output)[1]

    with Evening(tmp_path) as evening:
        where = ("--bind", "127.0.0.1", "--port", 0)
        host, url = serve(0)
        async with Pages(url) as pages:
            ana, bo = await pages.seat("Ana"), await pages.seat("Bo")
            await start(ana, bo)
            await asked_among(ana, bo)
            held = hand(ana)
            await (await (await ana.tap("Menu")).tap("on")).sees(lambda p: p["game"]["isHidden"])
            host.kill()
            host, _url = serve(urlsplit(url).port)
            await asyncio.to_thread(host.wait_for, "resumed the table")
            await (await ana.open()).sees(lambda parts: parts.get("hand"))
            assert (hand(ana), ana.parts["game"]["isHidden"]) == (held, True)
            await asyncio.gather(ana.play(QUICKLY), (await bo.open()).play(QUICKLY))
            assert "Fair deal" in ana.text


async def test_the_owner_is_not_offered_the_removal_of_the_host(friends):
    host = await friends.host("Host")
    host.sit(False)
    async with Served(host) as served:
        ana, _bo = await served.seat("Ana"), await served.seat("Bo")
        await (await ana.tap("Options for Bo")).sees(lambda parts: ana.button("Remove"))
        await (await ana.tap("Close")).sees(lambda parts: not parts["dialog"])
        assert ana.button("Options for Host") is None


async def test_a_screen_that_is_removed_from_the_results_says_so(served):
    screen = await served.page(is_screen=True)
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    await start(ana, bo)
    await asyncio.gather(ana.play(QUICKLY), bo.play(QUICKLY))
    await screen.sees(lambda parts: parts.get("results"))
    await (await (await ana.tap("Lobby")).tap("Options for TV")).tap("Remove")
    await (await ana.sees("Remove this player?")).tap("Remove")
    await screen.sees(lambda parts: screen.button("Watch") and parts["notices"])


async def test_the_screen_has_no_button_that_acts_on_the_table(served, host):
    screen = await (await served.page(is_screen=True)).sees(lambda parts: parts.get("lobby"))
    for button in ("action:sit", "say"):
        await screen.send(button, "hello")
    await screen.tap("Menu")
    await screen.sees("Language")
    await served.seat("Ana")
    assert (names(host.scene), host.scene.chat) == (["Ana"], ())
    assert dict(screen.parts["ways"]["best"])["Phone"] == served.url
