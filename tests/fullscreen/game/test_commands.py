"""The game's commands by key: the bottom row, the menu, and words typed without the chat."""

import time

import pytest
from textual import events

from coup_engine import Move, Verb
from coup_engine.moves import CHALLENGE, PASS
from coup_protocol import Evening
from coup_tui.client.table_flow import Exit
from coup_tui.fullscreen.screens.game import GameScreen, keys
from tests.fullscreen.game.seated import BO_TO_PLAY, SEATS, playing, seated
from tests.support.open_table import OpenTable
from tests.support.pilot import lines, on_screen, see, text, until

pytestmark = pytest.mark.usefixtures("unguarded")

ANA_IS_OUT = "seat Bo 7 duke captain\nseat Ana 2 duke -captain\nseat Cy 2 contessa contessa\n"
ANA_IS_OUT += "Bo coup Ana\nAna reveal duke\n"


@pytest.fixture
def type_in():
    """The keys carry the times of a person's typing, however slow this machine is."""
    clock = time.monotonic() + 3600

    async def send(pilot, typed, interval=0.2):
        nonlocal clock
        clock += 1
        for character in typed:
            event = events.Key({"\r": "enter", " ": "space"}.get(character, character), character)
            event.time = clock = clock + interval
            pilot.app.post_message(event)
            await pilot.pause()

    return send


@pytest.mark.parametrize(
    ("script", "messages"),
    [
        (BO_TO_PLAY + "Bo assassinate Ana", ["come on", "please no", "b4 u go", "quickly", "oui"]),
        (SEATS, ["kill him", "xd!", "eeks", "hello", "fine", "zut"]),
    ],
    ids=["attacked", "own turn"],
)
async def test_words_typed_without_the_chat_make_no_move(script, messages, type_in, monkeypatch):
    monkeypatch.setattr(keys, "TYPING", 900)
    table = OpenTable.of(script)
    async with seated(table) as pilot:
        game = pilot.app.screen
        for count, message in enumerate(messages, 1):
            await type_in(pilot, message[:4])
            await see(pilot, "To chat, press t first.")
            await type_in(pilot, message[4:] + "\r")
            await until(pilot, lambda count=count: len(table.calls) == count)
            assert game.controller.cursor == game.controller.prompt.start
        assert (table.played, table.calls) == ([], [("say", each) for each in messages])
        assert (pilot.app.screen, game.controller.hidden) == (game, False)
        assert (game.controller.aiming, table.scene.me.autopilot) == (None, False)


async def test_two_keys_hit_together_play_nothing_and_leave_the_next_key_free(type_in, monkeypatch):
    monkeypatch.setattr(keys, "TYPING", 900)
    table = OpenTable.of(SEATS)
    async with seated(table) as pilot:
        await type_in(pilot, "xd")
        await see(pilot, "One key at a time.")
        await type_in(pilot, "\r")  # A word of two letters is no move either.
        await see(pilot, "Enter sends this")
        await pilot.press("escape")
        await type_in(pilot, "xc")
        assert (table.played, table.calls) == ([], [])
        await type_in(pilot, "i", interval=1000)
        assert table.played == [Move(Verb.INCOME)]


async def test_a_word_that_comes_in_one_read_is_not_sent_either(type_in, monkeypatch):
    monkeypatch.setattr(keys, "TYPING", 900)
    table = OpenTable.of(BO_TO_PLAY + "Bo tax")
    async with seated(table) as pilot:
        monkeypatch.setattr(keys, "QUIET", 0.15)
        await type_in(pilot, "come on\r", interval=0)
        assert (table.played, table.calls) == ([], [])


async def test_a_challenge_is_one_key_and_enter_cuts_its_wait_short(type_in, monkeypatch):
    table = OpenTable.of(BO_TO_PLAY + "Bo tax")
    async with seated(table) as pilot:
        monkeypatch.setattr(keys, "TYPING", 900)
        await pilot.press("c")
        await see(pilot, "Challenge…")
        await pilot.press("escape")
        assert table.played == []
        await type_in(pilot, "c\r")
        assert table.played == [CHALLENGE]
        table.move(1, Move(Verb.REVEAL, cards=("assassin",)))
        table.move(2, Move(Verb.TAX))
        await see(pilot, "Do you believe Cy?")
        monkeypatch.setattr(keys, "TYPING", 0.01)
        await type_in(pilot, "c")
        await until(pilot, lambda: table.played == [CHALLENGE, CHALLENGE])


@pytest.mark.parametrize(
    ("script", "typed", "move"),
    [
        (SEATS, "i", Move(Verb.INCOME)),
        (SEATS, "7i", Move(Verb.INCOME)),
        (SEATS, "k2", Move(Verb.ASSASSINATE, 2)),
        (BO_TO_PLAY + "Bo tax", "p", PASS),
    ],
)
async def test_what_costs_nothing_and_a_target_do_not_wait(
    script, typed, move, type_in, monkeypatch
):
    monkeypatch.setattr(keys, "TYPING", 900)
    table = OpenTable.of(script)
    async with seated(table) as pilot:
        await type_in(pilot, typed)
        assert table.played == [move]


@pytest.mark.parametrize(
    ("script", "seat", "solo", "row"),
    [
        (SEATS, 0, False, "? Rules y Why? w Coach t Chat o More q Leave"),
        (SEATS, None, False, "? Rules t Chat o More q Leave"),
        (ANA_IS_OUT, 1, True, "? Rules j Skip to the end n Start again o More q Leave"),
    ],
)
async def test_the_bottom_row_stays_short(script, seat, solo, row):
    table = OpenTable.of(script, seat, solo=solo)
    table.change(evening=Evening(hints=True))
    async with seated(table) as pilot:
        assert lines(pilot)[-1].split() == row.split()


async def test_the_menu_runs_every_command_or_says_why_not():
    table = OpenTable.of(BO_TO_PLAY + "Bo tax", seconds=900)
    async with seated(table, size=(40, 24)) as pilot:
        await pilot.press("o")
        await see(pilot, "[=] Pause the game", "[u] Pass until it concerns me", "[q] Leave")
        await pilot.press("w")
        await see(pilot, "not allow hints")
        await pilot.press("=")
        await on_screen(pilot, GameScreen)
        await see(pilot, "You have paused the game", "[r] Resume the game")
        await pilot.press("r")
        await see(pilot, "[+] 30 s (×2)")
        await pilot.press("+")
        await see(pilot, "You take 30 more seconds.")
        assert "[+]" not in text(pilot)


async def test_skipped_prompts_and_calls_ring_no_bell(monkeypatch):
    rings = []
    for table in OpenTable.of(BO_TO_PLAY), OpenTable.of(ANA_IS_OUT + "Cy income", seat=1):
        async with seated(table, bell=True) as pilot:
            monkeypatch.setattr(pilot.app, "bell", lambda: rings.append(1))
            await pilot.press("u")
            table.move(table.game.state.turn.actor, Move(Verb.TAX))
            if table.seat:
                await see(pilot, "Your call: is Bo bluffing?", "[2] A bluff")
            else:
                await until(pilot, lambda table=table: table.played == [PASS])
                await see(pilot, "Passing until it concerns you. Esc Stop")
    assert rings == []


async def test_a_reaction_is_one_key_and_why_is_another():
    table = OpenTable.of(BO_TO_PLAY)
    async with seated(table) as pilot:
        await pilot.press("*")
        table.chat("Bo", "*gasps*")
        await see(pilot, "Ana applauds.", "Bo gasps.")
        await pilot.press("y")
        await see(pilot, "Why did that happen?", "Income can be neither challenged nor blocked.")


async def test_a_solo_player_who_is_out_skips_or_starts_again():
    table, results = OpenTable.of(ANA_IS_OUT, seat=1, solo=True), []
    async with playing(table, results) as pilot:
        await pilot.press("j", "n")
        await until(pilot, lambda: results)
    assert (table.calls, results) == ([("hurry_bots",)], [Exit.RESTART])
