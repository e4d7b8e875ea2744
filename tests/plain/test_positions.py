"""The plain mode in chosen positions: slips, moments, and the words that work only at times."""

import asyncio
import os
from contextlib import asynccontextmanager

import pytest

from coup_engine import Character, Move, Verb
from coup_engine.moves import CHALLENGE, PASS
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.client.window_title import RESTORE_TITLE, SAVE_TITLE
from coup_tui.plain.console import Console
from coup_tui.plain.table import PlainTable
from tests.support.open_table import OpenTable
from tests.support.patching import patch
from tests.support.plain_player import playing

FOUR = """
seat Bo 2 captain contessa
seat Cy 3 duke assassin
seat Di 2 captain ambassador
seat Ana 2 duke contessa
"""
LAST_TWO = """
seat Ana 3 duke -assassin
seat Bo 2 captain -assassin
seat Cy 0 -assassin -contessa
"""
BO, CY, DI, ANA = range(4)
TAX = Move(Verb.TAX)


@asynccontextmanager
async def seated_at(table, on_exit=bool, **settings):
    async def task(app):
        patch(app, "table_flow", flow := TableFlow(table))
        try:
            on_exit(await PlainTable(flow, app, app._dialogue).show(Phase.GAME))
        finally:
            patch(app, "table_flow", None)

    async with playing(task, **settings) as player:
        yield player


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_chat_without_say_plays_nothing(language):
    slips = ("come on", "no way", "yes please", "let me think", "con man", "non mais", "allez Bo")
    table = OpenTable.of(FOUR + "Bo steal Ana", ANA)
    async with seated_at(table, language=language) as ana:
        await ana.hears(r"^4\. ")
        for slip in slips:
            await ana.asks(slip, "^(Type a number|Tape un)")
    assert table.played == []


async def test_a_lone_target_is_asked_for_and_dead_cards_are_warned_of():
    table = OpenTable.of(LAST_TWO)
    async with seated_at(table) as ana:
        assert "Assassinate: Every Assassin is dead" in await ana.hears(r"^7\. ")
        assert "Every Assassin is dead" in await ana.asks("assassinate", r"^1\. Bo")
        assert table.played == []
        await ana.asks("1", "^You pay 3")


async def test_a_claim_that_all_can_see_is_false_needs_a_yes():
    table = OpenTable.of(LAST_TWO.replace("duke", "ambassador").replace("assassin", "duke"))
    async with seated_at(table) as ana:
        await ana.hears(r"^7\. ")
        await ana.asks("tax", r"^2\. Choose again")
        await ana.asks("no", r"^7\. ")
        await ana.asks("tax", r"^2\. Choose again")
        assert table.played == []
        await ana.asks("yes", "^You claim the Duke")


async def test_a_late_challenge_is_told_and_each_moment_has_its_word():
    table = OpenTable.of(FOUR.replace("contessa", "-contessa", 1) + "Bo tax", ANA)
    async with seated_at(table) as ana:
        await ana.hears(r"^2\. Let it happen")
        table.move(CY, CHALLENGE)
        await ana.hears("^Challenge! Cy challenges Bo")
        await ana.asks("1", "^Cy challenged first")
        table.move(BO, Move(Verb.REVEAL, cards=(Character.CAPTAIN,)))
        told = await ana.hears("^Out! Bo is out")
        assert "Caught! Cy catches Bo out! Bo loses the Captain.\n" in told
        assert "Nothing is asked" not in told
        await ana.asks("why", "^Bo loses the Captain. Whoever does not prove")
    assert table.played == []


async def test_a_question_left_to_the_bot_does_not_take_a_later_answer():
    table = OpenTable.of(FOUR + "Bo tax", ANA)
    async with seated_at(table) as ana:
        await ana.hears(r"^2\. Let it happen")
        await ana.asks("away", "^A bot is playing")
        table.move(CY, CHALLENGE)
        await ana.hears("^Challenge! Cy challenges Bo")
        assert "challenged first" not in await ana.asks("1", "^(Nothing is asked|Cy challenged)")


async def test_autopass_is_offered_once_and_ends_with_an_attack():
    table = OpenTable.of(FOUR + "Bo tax", ANA)
    async with seated_at(table) as ana:
        assert "\n3. " not in await ana.hears("^Or type autopass")
        await ana.asks("autopass", "^Passing until it concerns you")
        table.others_pass()
        table.move(CY, TAX)
        await ana.hears("^Cy claims the Duke")
        table.others_pass()
        table.move(DI, Move(Verb.STEAL, ANA))
        assert "Do you believe" not in await ana.hears("^Di wants to steal from you")
        assert table.played == [PASS, PASS]
        await ana.asks("autopass", "This concerns you")
    assert ana.output.count("Or type autopass") == 1


async def test_a_pause_and_more_time_leave_the_question_to_be_answered():
    table = OpenTable.of(FOUR + "Bo tax", ANA, seconds=600)
    async with seated_at(table) as ana:
        await ana.hears(r"^2\. Let it happen")
        assert "You take 30 more seconds" in await ana.asks("extend", r"answer: 6\d\d seconds")
        await ana.asks("extend", "has had its extra time")
        await ana.asks("pause", "^Type resume")
        await ana.asks("time", "^The game is paused")
        await ana.asks("resume", r"^2\. Let it happen")
        table.pause(True, BO)
        await ana.hears("^Type resume")
        table.pause(False, BO)
        await ana.hears(r"^2\. Let it happen")
        await ana.asks("1", "^Challenge! You challenge")


async def test_who_is_out_calls_claims_with_a_word_and_is_asked_nothing():
    table = OpenTable.of(LAST_TWO, seat=2)
    async with seated_at(table) as cy:
        await cy.hears("^After any claim, type true or bluff")
        await cy.asks("bluff", "^No claim is open")
        table.move(0, TAX)
        await cy.hears("^Ana claims the Duke")
        await cy.asks("bluff", "^Your call: Ana bluffs")
        await cy.asks("true", "^Your call: Ana bluffs")
        assert table.scene.game.calls == {"Cy": {0: False}}
    assert "\n1. " not in cy.output


async def test_a_solo_player_who_is_out_skips_to_the_end_or_starts_again(monkeypatch):
    table, ways_out = OpenTable.of(LAST_TWO, seat=2, solo=True), []
    monkeypatch.setattr(table, "until", lambda _condition: asyncio.sleep(0), raising=False)
    async with seated_at(table, ways_out.append) as cy:
        await cy.hears("^Or type skip to go to the end, or restart")
        await cy.asks("skip", "^The bots finish")
        table.move(0, TAX)
        assert "Ana claims" not in await cy.asks("hand", "^You hold no cards")
        await cy.asks("last", "^Ana claims")
        cy.type("restart")
        await cy.rest()
    assert (table.calls, ways_out) == ([("hurry_bots",)], [Exit.RESTART])


async def test_a_reaction_is_one_word_in_the_viewers_language():
    table = OpenTable.of(FOUR, ANA)
    async with seated_at(table, language="fr") as ana:
        await ana.asks("plus", "^réagir.*bravo, .*aïe")
        await ana.asks("aie", "^Ana ")
        table.chat("Bo", "*applauds*")
        await ana.hears("^Bo applaudit")
    assert table.calls == [("say", "*groans*")]


async def test_the_title_says_when_it_is_the_players_turn(monkeypatch):
    titles = []
    monkeypatch.setattr(Console, "set_title", lambda _console, sequence: titles.append(sequence))
    async with seated_at(OpenTable.of(LAST_TWO)) as ana:
        await ana.hears(r"^7\. ")
        await ana.asks("income", "^Turn 2")
    assert titles == [f"{SAVE_TITLE}\x1b]2;Your turn - Friday night\x1b\\", RESTORE_TITLE]


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
def test_a_dumb_terminal_is_given_no_title(monkeypatch):
    screen, sink = os.openpty()
    with open(screen, "rb", 0) as shown, open(sink, "wb"):
        for term in ("dumb", "xterm"):
            monkeypatch.setenv("TERM", term)
            Console(sink, sink).set_title(term)
        assert shown.read(100) == b"xterm"
