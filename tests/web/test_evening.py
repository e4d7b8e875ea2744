"""What the page has for an evening: pauses, calls, reactions, the owner's controls and a match."""

import asyncio
from urllib.parse import urlsplit

import pytest

from coup_engine import Rules
from coup_protocol import Timers
from coup_tui.web import limits
from coup_tui.web.absence import Absence
from tests.support.bare_page import QUICKLY, Served, asked_among, start, words
from tests.support.friends import names, sees

LONG_TIMERS = Timers(300, 300)


@pytest.fixture
async def host(friends):
    rules = Rules(draft=False)
    return await friends.host("Host", seated=False, timers=LONG_TIMERS, rules=rules, first_to=1)


@pytest.fixture
async def served(host, monkeypatch):
    monkeypatch.setattr("coup_tui.web.views.stage._ASLEEP", 3600)  # A busy machine may seem so.
    async with Served(host) as served:
        yield served


def says(text):
    return lambda parts: any(text in words(item["line"]) for item in parts["story"])


def asks(text):
    return lambda parts: text in words((parts.get("prompt") or {}).get("title"))


async def from_menu(page, command):
    return await (await page.tap("Menu")).tap(command)


async def test_more_time_and_a_pause_that_any_player_ends(served):
    screen = await served.page(is_screen=True)
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    await start(ana, bo)
    first = await asked_among(ana, bo)
    second, ends = bo if first is ana else ana, first.parts["countdown"]["ends"]
    assert (first.parts["tabTitle"], second.parts["tabTitle"]) == ("Your turn - Host", "")
    await first.tap("+30 s")
    await first.sees(lambda parts: parts["countdown"]["ends"] > ends + 29)
    await first.sees(lambda parts: not parts["prompt"]["moreTime"])
    await from_menu(second, "Pause the game")
    for page in (first, screen):
        await page.sees(asks("has paused the game"))
        assert page.parts["game"]["isPaused"]
        assert not page.parts["prompt"]["isUrgent"]
    assert screen.choices == []
    await (await first.tap("Resume the game")).sees(asks("Your turn"))


async def test_a_pause_uses_none_of_the_wait_for_an_absent_phone(friends):
    ana = await friends.host("Ana", timers=LONG_TIMERS, rules=Rules(draft=True))
    bo = await friends.join(ana.address, "Bo")
    for session in (ana, bo):
        session.set_ready(True)
    await sees(bo, lambda scene: scene.game and scene.game.asked)
    ana.pause(True)
    await sees(bo, lambda scene: scene.game.pause)
    (absence := Absence()).count(limits.WAIT_FOR_ABSENT, bo)
    bo.pause(False)
    assert not (await sees(bo, lambda scene: scene.game.asked)).me.autopilot
    absence.count(limits.WAIT_FOR_ABSENT, bo)
    await sees(bo, lambda scene: scene.me.autopilot)


async def test_a_challenge_is_a_moment_a_late_one_is_told_and_both_are_explained(served):
    screen = await served.page(is_screen=True)
    pages = [await served.seat(name) for name in ("Ana", "Bo", "Cy")]
    await start(*pages)
    claimant = await asked_among(*pages)
    quick, slow = (page for page in pages if page is not claimant)
    await claimant.tap("Tax")
    late = (await slow.sees(asks("Do you believe"))).button("Challenge")
    await quick.tap("Challenge")
    await slow.sees(says("challenges"))
    await slow.send(late)
    await slow.sees(says("challenged first"))
    assert "challenged first" in str(slow.sent("notices"))
    for page in (claimant, screen):
        await page.sees(says("challenges"))
        moment = next(each for each in page.sent("stage") if each["isMoment"])
        assert (words(moment["word"]), moment["card"]) == ("Challenge!", "duke")
    await from_menu(slow, "Why did that happen?")
    await slow.sees("The first to do so takes the risk.")


async def test_a_phone_passes_in_silence_and_in_its_sleep_until_it_is_concerned(served):
    pages = [await served.seat(name) for name in ("Ana", "Bo", "Cy", "Di")]
    await start(*pages)
    place = pages.index(await asked_among(*pages))
    first, second, third, last = pages[place:] + pages[:place]
    await first.tap("Tax")
    await (await last.tap("Pass until it concerns me")).sees("Stop passing")
    last.frames.clear()
    for page in (second, third):
        await page.tap("Let it happen")
    await second.tap("Tax")
    for page in (first, third):
        await (await page.sees(says("Turn 2"))).tap("Let it happen")
    await last.sees(says("Turn 3"))
    assert not any(prompt["isUrgent"] for prompt in last.sent("prompt"))
    await last.sleep()
    await third.tap("Tax")
    for page in (first, second):
        await (await page.sees(says("Turn 3"))).tap("Let it happen")
    await first.sees(says("Turn 4"))
    await (await last.open()).sees(asks("Your turn"))
    assert last.button("Stop passing") is None


async def test_a_lone_target_takes_a_second_tap_and_hints_need_the_tables_leave(served):
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    await start(ana, bo)
    first = await asked_among(ana, bo)
    second = bo if first is ana else ana
    await (await first.tap("Menu")).sees("This table does not allow hints.")
    assert first.button("Coach") is None
    await (await first.tap("Close")).tap("Income")
    await second.tap("Income")
    await (await first.sees(says("Turn 3"))).tap("Assassinate")
    (target,) = (await first.sees(asks("Assassinate whom?"))).choices
    await (await first.tap("Back")).sees(asks("Your turn"))
    await first.send(target["id"])
    await (await first.tap("Income")).sees(says("Turn 4"))
    assert first.parts["hand"]["coins"] == 4


async def test_the_story_tells_of_a_timeout_and_a_latecomer(friends):
    host = await friends.host("Host", seated=False, timers=Timers(0.2, 0), rules=Rules(draft=False))
    async with Served(host) as served:
        ana, bo = await served.seat("Ana"), await served.seat("Bo")
        await start(ana, bo)
        await ana.sees(says("out of time"))
        await from_menu(ana, "Pause the game")
        await (await served.seat("Cy")).sees("You play in the next game.")
        await ana.sees(says("Cy is here, and plays in the next game."))


async def test_a_match_with_hints_calls_and_reactions_ends_on_the_podium(served, host):
    async def play_to_the_results(page):
        await page.play(QUICKLY, lambda parts: parts.get("results") or page.button("Results"))
        await page.send("results")
        await page.sees(lambda parts: parts.get("results"))

    screen, cy = await served.page(is_screen=True), await served.page()
    await cy.tap("Only watch", "Cy")
    ana, bo = await served.seat("Ana"), await served.seat("Bo")
    await ana.pick("Hints allowed", "on")
    await sees(host, lambda scene: scene.evening.hints)
    await start(ana, bo)
    first = await asked_among(ana, bo)
    await (await first.tap("Coach")).sees(
        lambda parts: "Coach:" in words(parts["prompt"]["advice"])
    )
    await first.tap("Tax")
    await (await cy.tap("A bluff")).sees(lambda p: "Your call" in words(p["prompt"]["note"]))
    await cy.tap("Ha ha!")
    await screen.sees(says("Cy laughs."))
    assert [{"name": "Cy", "label": "Ha ha!"}] in screen.sent("reactions")
    await asyncio.gather(play_to_the_results(ana), play_to_the_results(bo))
    assert not any("Your call" in frame for page in (screen, ana) for frame in page.frames)

    await ana.sees(lambda parts: parts.get("podium") and "Cy" in str(parts["awards"]))
    steps, standings = ana.parts["podium"]["steps"], ana.parts["standings"]
    assert [(step["label"], step["wins"]) for step in steps] == [
        ("1st", "1 win"),
        ("2nd", "0 wins"),
    ]
    assert [[row["name"]] for row in standings] == [step["names"] for step in steps]
    assert [(row["place"], row["finish"]) for row in standings] == [(1, "1st"), (2, "2nd")]
    await (await ana.tap("New match")).sees(lambda parts: ana.button("Not ready"))
    assert (words(ana.parts["status"]), bool(ana.parts["results"])) == ("Waiting for Bo.", True)
    await (await ana.tap("Lobby")).sees(lambda parts: parts.get("lobby"))
    await (await from_menu(ana, "Last results")).sees(lambda parts: parts.get("podium"))


async def test_the_owner_sets_the_seats_benches_and_starts_without_the_unready(served, host):
    ana, bo, _cy, di = [await served.seat(name) for name in ("Ana", "Bo", "Cy", "Di")]
    await (await ana.tap("Options for Di")).pick("Seat", "2")
    await sees(host, lambda scene: names(scene) == ["Ana", "Di", "Bo", "Cy"])
    await (await ana.tap("Bench")).sees(says("Di now watches."))
    await di.sees(lambda parts: di.button("Sit down and play"))
    assert di.button("Options for Bo") is None
    for page in (ana, bo):
        await page.tap("Ready")
    await ana.tap("Start without Cy")
    game = (await sees(host, lambda scene: scene.game)).game
    assert [player.name for player in game.players] == ["Ana", "Bo"]


async def test_a_phone_waits_in_line_at_a_full_table_until_a_seat_is_free(served, host):
    screen = await served.page(is_screen=True)
    ana, bo, *_others = [await served.seat(f"P{number}") for number in range(10)]
    late = await (await served.seat("Late")).sees("are 1st in line for a seat")
    await screen.sees(lambda parts: "1st in line" in str(parts.get("lobby")))
    await from_menu(ana, "Shuffle the seats")
    await sees(host, lambda scene: names(scene) != sorted(names(scene)))
    await bo.tap("Stand up and watch")
    await late.sees(lambda parts: late.button("Ready"))


async def test_a_new_name_outlives_a_reload_and_a_restart(friends, host):
    async with Served(host) as served:
        ana, bo = await served.seat("Ana"), await served.seat("Bo")
        await (await from_menu(ana, "Change my name")).tap("OK", "bo")
        await (await ana.sees("Bo is at this table already")).tap("OK", "Anabel")
        await bo.sees(says("Ana is now called Anabel."))
        await start(await ana.open(), bo)
        assert sorted(served.service.names) == ["Anabel", "Bo"]
        await served.service.close()
        async with Served(host, port=urlsplit(served.url).port):
            await (await ana.open()).sees(lambda parts: parts.get("hand"))
            assert (ana.parts["hand"]["player"], names(host.scene)) == ("Anabel", ["Anabel", "Bo"])


async def test_a_phone_that_has_come_to_host_may_give_up_only_its_seat(friends, host):
    watcher = await friends.join(host.address, "Cy", watch=True)
    async with Served(watcher) as served:
        ana = await served.seat("Ana")
        await sees(host, lambda scene: names(scene) == ["Ana"] and scene.can_hand_over)
        await host.leave()
        await sees(watcher, lambda scene: scene.lobby.member_at(scene.lobby.host))
        await (await from_menu(ana, "Leave")).tap("Keep the table running")
        await sees(watcher, lambda scene: names(scene) == [] and len(scene.lobby.members) == 2)
        await ana.sees(lambda parts: ana.button("Sit down and play"))
