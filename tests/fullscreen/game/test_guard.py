"""No key answers a prompt that the player has not seen."""

import pytest
from textual import events

from coup_engine import Move, Verb
from coup_tui.fullscreen.screens.game import keys
from coup_tui.fullscreen.screens.game.keys import KeyGuard
from tests.fullscreen.game.seated import BO_TO_PLAY, SEATS, seated
from tests.support.open_table import OpenTable
from tests.support.pilot import see, until


def answers(presses):
    """The times of the presses that answer, when each answer brings a new prompt at once."""
    guard, admitted = KeyGuard(), []
    guard.new_prompt(0)
    for key, time in presses:
        if guard.admits(key, time, answers=key in "pc1", known=False):
            admitted.append(time)
            guard.new_prompt(time)
    return admitted


def test_a_new_prompt_takes_no_answer_for_a_moment():
    assert answers([("p", 0.1), ("c", 0.5)]) == [0.5]


@pytest.mark.parametrize("delay", [0.2, 0.25, 0.5, 0.66])
@pytest.mark.parametrize("interval", [0.025, 0.033, 0.09])
def test_a_held_key_answers_once(delay, interval):
    assert answers([("p", 1), *[("p", 1 + delay + n * interval) for n in range(200)]]) == [1]


def test_a_person_who_keeps_tapping_gets_through():
    assert answers([("p", 1), ("p", 1.3), ("p", 1.6)]) == [1, 1.6]


def test_a_paste_that_arrives_as_keys_answers_nothing():
    assert answers([(key, 1 + n * 0.004) for n, key in enumerate("accept copy 1" * 50)]) == []


async def burst(pilot, typed):
    """Keys that were read in one go, as from a terminal that does not mark pastes."""
    pressed = [events.Key("enter" if key == "\r" else key, key) for key in typed]
    for event in pressed:
        event.time = pressed[0].time
        pilot.app.post_message(event)
    await pilot.pause()


async def test_a_paste_makes_no_move(monkeypatch):
    monkeypatch.setattr(keys, "SETTLE", 0)
    table = OpenTable.of(SEATS)
    async with seated(table) as pilot:
        pilot.app.post_message(events.Paste("i\nx\ns1\n"))
        await burst(pilot, "s1\rixa\rqy")
        await see(pilot, "Steal from whom?")  # The first key was for a prompt that was in sight.
        assert table.played == []


async def test_a_key_for_the_last_prompt_does_not_answer_the_next(monkeypatch):
    monkeypatch.setattr(keys, "SETTLE", 0)
    table = OpenTable.of(BO_TO_PLAY + "Bo tax")
    async with seated(table) as pilot:
        late = events.Key("c", "c")
        table.move(0, Move(Verb.PASS))
        table.move(2, Move(Verb.PASS))
        table.move(2, Move(Verb.TAX))
        await see(pilot, "Do you believe Cy?")
        pilot.app.post_message(late)
        await pilot.pause()
        assert table.played == []


async def test_typing_in_the_chat_never_moves(unguarded):
    table = OpenTable.of(SEATS)
    async with seated(table) as pilot:
        await pilot.press(*"tixq?s1", "enter")
        await until(pilot, lambda: table.calls)
        await pilot.press("t", "i", "escape")
        assert (table.calls, table.played) == ([("say", "ixq?s1")], [])
        await pilot.press("i")
        assert table.played == [Move(Verb.INCOME)]
