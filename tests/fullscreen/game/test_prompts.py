"""Every prompt of every rule, by key, by arrows and by mouse."""

import pytest

from coup_engine import Move, Verb
from coup_engine.moves import CHALLENGE, PASS
from coup_engine.script import write_move
from tests.fullscreen.game.seated import BO_TO_PLAY, SEATS, seated
from tests.support.open_table import OpenTable
from tests.support.pilot import click_on, see, text

pytestmark = pytest.mark.usefixtures("unguarded")

INQUISITOR = "with inquisitor\n" + SEATS
REFORMATION = "with reformation\nreserve 2\n" + SEATS
NO_DUKE = REFORMATION.replace("3 duke captain", "3 assassin captain")
DRAFT = "with draft\nseat Ana 2 duke\nseat Bo 2 captain\n"
EXAMINED = INQUISITOR + "Ana examine Bo\nall pass\nBo show contessa"

# A position, the keys, the words to click on, and the move that either must make.
CASES = [
    (SEATS, "i", ["[i] Income"], "income"),
    (SEATS, "a", ["Foreign aid"], "aid"),
    (SEATS, "x", ["Tax"], "tax"),
    (SEATS, "e", ["Exchange"], "exchange"),
    (SEATS, "k1", ["Assassinate", "2 cards, 3 coins"], "assassinate Bo"),
    (SEATS, "s2", ["Steal", "[2] Cy"], "steal Cy"),  # The first "[2] Cy" is on Cy's tile.
    (SEATS.replace("Ana 3", "Ana 10"), "c2", ["[c] Coup", "2 cards, 2 coins"], "coup Cy"),
    (INQUISITOR, "n1", ["Examine", "[1] Bo"], "examine Bo"),
    (REFORMATION, "v0", ["Convert", "Yourself"], "convert Ana"),
    (REFORMATION, "s", ["Steal"], "steal Bo"),  # Cy is an ally, so there is nobody else.
    (REFORMATION, "m", ["Embezzle"], "embezzle"),
    (BO_TO_PLAY + "Bo tax", "c", ["Challenge"], "challenge"),
    (BO_TO_PLAY + "Bo tax", "p", ["Let it happen"], "pass"),
    (BO_TO_PLAY + "Bo aid", "b", ["Block as Duke"], "block duke"),
    (BO_TO_PLAY + "Bo steal Ana\nall pass", "n", ["Block as Amb"], "block ambassador"),
    (SEATS + "Ana aid\nCy block duke", "p", ["Accept the block"], "pass"),
    (SEATS + "Ana tax\nBo challenge", "2", ["[2] Show the Duke"], "reveal duke"),
    (SEATS + "Ana tax\nBo challenge", "1", ["Give up the Captain"], "reveal captain"),
    (NO_DUKE + "Ana embezzle\nBo challenge", "s", ["Show your hand"], "prove"),
    (BO_TO_PLAY + "Bo assassinate Ana\nall pass\nAna pass", "2", ["up the Duke"], "reveal duke"),
    (
        SEATS + "draws assassin contessa\nAna exchange\nall pass",
        "2",
        ["Assassin + Contessa"],
        "keep assassin contessa",
    ),
    (DRAFT, "4", ["[4] Contessa"], "keep contessa"),
    (INQUISITOR + "Ana income\nBo examine Ana\nall pass", "2", ["Show the Duke"], "show duke"),
    (EXAMINED, "r", ["Hand it back"], "return"),
    (EXAMINED, "d", ["Make them swap it"], "discard"),
]


def spoken(table):
    return [write_move(move, ["Ana", "Bo", "Cy"]) for move in table.played]


@pytest.mark.parametrize(("script", "keys", "words", "move"), CASES, ids=[c[3] for c in CASES])
async def test_keys_and_mouse_make_the_same_move(script, keys, words, move):
    table = OpenTable.of(script)
    async with seated(table) as pilot:
        await pilot.press(*keys)
        assert spoken(table) == [move]
    table = OpenTable.of(script)
    async with seated(table) as pilot:
        for phrase in words:
            await click_on(pilot, phrase)
        await pilot.pause()
        assert spoken(table) == [move]


async def test_arrows_pick_and_escape_backs_out():
    table = OpenTable.of(SEATS)
    async with seated(table) as pilot:
        await pilot.press("right", "enter")
        await see(pilot, "Assassinate whom?")
        await pilot.press("escape")
        await see(pilot, "[i] Income")
        await pilot.press("up", "up", "enter", "down", "enter")
        assert spoken(table) == ["steal Cy"]


async def test_actions_show_their_cost_claim_and_bluff_and_why_they_are_barred():
    table = OpenTable.of(SEATS)
    async with seated(table) as pilot:
        await see(pilot, "+3 Duke true", "-3 Assassin bluff", "needs 7 coins", "Duke 2 Assn 3")
        await pilot.press("c")
        assert "against whom" not in text(pilot)
        assert table.played == []


async def test_a_forced_coup_bars_everything_else():
    table = OpenTable.of(SEATS.replace("Ana 3", "Ana 10"))
    async with seated(table) as pilot:
        await see(pilot, "with 10 coins you must coup", "► [c] Coup")
        await pilot.press("i", "x")
        assert table.played == []


@pytest.mark.parametrize(
    ("hand", "costs"),
    [
        ("duke captain", ["may lose both cards", "if caught, you lose both", "you lose a card"]),
        ("duke -captain", ["if wrong, you are out", "if caught, you are out"]),
        ("duke contessa", ["you have the Contessa"]),
    ],
)
async def test_an_assassins_target_is_told_what_each_answer_may_cost(hand, costs):
    table = OpenTable.of(BO_TO_PLAY.replace("duke captain", hand) + "Bo assassinate Ana")
    async with seated(table) as pilot:
        await see(pilot, "Bo wants to assassinate you", "Waiting for you and Cy.", *costs)


@pytest.mark.parametrize(("key", "held"), [("b", "block contessa"), ("p", "pass")])
async def test_the_target_is_asked_once(key, held):
    table = OpenTable.of(BO_TO_PLAY + "Bo assassinate Ana")
    async with seated(table) as pilot:
        await pilot.press(key)
        assert table.played == [PASS]
        table.move(2, PASS)
        await pilot.pause()
        assert spoken(table) == ["pass", held]


async def test_the_target_is_asked_again_after_a_challenge():
    table = OpenTable.of(BO_TO_PLAY + "Bo assassinate Ana")
    async with seated(table) as pilot:
        await pilot.press("b")
        # All in one breath: the screen never sees the scenes in between.
        table.move(2, CHALLENGE)
        table.move(1, Move(Verb.REVEAL, cards=("assassin",)))
        table.move(2, Move(Verb.REVEAL, cards=("duke",)))
        await see(pilot, "[b] Block as Contessa")
        assert "[c] Challenge" not in text(pilot)
        assert table.played == [PASS]


async def test_a_held_block_can_be_taken_back():
    table = OpenTable.of(BO_TO_PLAY + "Bo assassinate Ana")
    async with seated(table) as pilot:
        await pilot.press("b")
        await see(pilot, "you then block as Contessa")
        await pilot.press("escape")
        table.move(2, PASS)
        await see(pilot, "[b] Block as Contessa")
        assert table.played == [PASS]
