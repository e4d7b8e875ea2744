"""In a narrow or low window, nothing that a player needs is out of sight."""

import re

import pytest
from rich.cells import cell_len

from coup_engine import Move, Rules, Verb
from coup_protocol import Kind, Member
from coup_tui.client import reactions
from coup_tui.fullscreen.look.lettering import large
from coup_tui.fullscreen.look.sizes import LEAST_SIZE
from coup_tui.fullscreen.screens.replay import ReplayScreen
from coup_tui.fullscreen.screens.tutorial import LessonScreen
from coup_tui.fullscreen.widgets.board import Board
from coup_tui.fullscreen.widgets.hand import Hand
from coup_tui.text import card_name, say, text_of
from coup_tui.text.glyphs import to_ascii
from coup_tui.text.i18n import _, pgettext
from coup_tui.tutorial import TutorialSession
from tests.fullscreen.game.seated import (
    BO_TO_PLAY,
    EVERYTHING,
    LONG_NAMES,
    SEATS,
    random_game,
    seated,
    text_in,
)
from tests.support.histories import crowded
from tests.support.open_table import OpenTable
from tests.support.patching import patch
from tests.support.pilot import click_on, running, see, text, until

pytestmark = pytest.mark.usefixtures("unguarded")

SHORT_NAMES = ["Ana", "Alembic", "Saffron", "Thimble", "Juniper", "Umber", "Kestrel", "Bo", "Cy"]


async def laid_out(pilot):
    screen = pilot.app.screen
    while screen.box.region != screen._layout_shown.prompt:
        await pilot.pause()


def assert_in_sight(pilot, table):
    screen, game = pilot.app.screen, table.scene.game
    written = to_ascii if screen.settings.ascii else str
    whole, box = text(pilot), text_in(pilot, screen.box.region)
    assert "×24" not in whole

    board = screen.query_one(Board)
    for view in board.model:
        seat = text_in(pilot, board._places[view.seat].translate(board.region.offset))
        assert written(view.name) in seat, whole
        assert written(text_of(view.status)).strip() in seat, whole
        assert view.out or str(view.coins) in seat.replace(written(view.name), ""), whole
        assert seat.count("?") >= game.view.state.seats[view.seat].influence, whole
    if game.view.seat is not None:
        hand = text_in(pilot, screen.query_one(Hand).region)
        for card in game.view.hand:
            assert written(card_name(card)) in hand or written(card_name(card, True)) in hand, whole

    prompt = screen.controller.prompt
    running = re.sub(r"[ \n┃│|]+", " ", box)
    assert written(text_of(prompt.title)) in running, whole
    assert written(text_of(prompt.text)) in running, whole
    assert not game.countdown or re.search(r"\d s", box), whole
    for choice, key in zip(prompt.choices, screen.controller.keys, strict=True):
        lead, mark = "-" if choice.is_barred else key, text_of(choice.details[-1])
        row = rf"{re.escape(lead)}\]? +{re.escape(written(text_of(choice.label)))}"
        if mark in (_("bluff"), pgettext("claim", "true")):
            row += rf"[^[]*{mark}" if choice.coins is not None else ""
            assert any(written(text_of(each)) in running for each in choice.details), whole
        assert re.search(row, box), whole

    assert text_in(pilot, screen.story.region).strip(" \n│|"), whole
    for key, _label in screen.key_labels():
        assert f" {key} " in "".join(whole.splitlines()[-2:]) + " ", whole


@pytest.mark.parametrize(
    ("size", "names", "rules", "seat", "settings"),
    [
        (LEAST_SIZE, LONG_NAMES, EVERYTHING, 0, {"language": "fr"}),
        (LEAST_SIZE, LONG_NAMES, EVERYTHING, None, {"language": "fr"}),
        (LEAST_SIZE, LONG_NAMES[:2], Rules(), 0, {"ascii": True}),
        ((44, 28), SHORT_NAMES[:5], Rules(inquisitor=True), 0, {}),
        ((60, 20), LONG_NAMES, EVERYTHING, 0, {"language": "fr"}),
        ((79, 24), SHORT_NAMES[:3], Rules(), 0, {}),
    ],
)
async def test_a_whole_game_is_in_sight(size, names, rules, seat, settings):
    kinds = {1: Kind.SSH, 2: Kind.BOT}
    table = OpenTable.dealt(names, rules, len(names), seat, seconds=60, solo=True, kinds=kinds)
    async with seated(table, size=size, **settings) as pilot:
        screen, seen = pilot.app.screen, set()

        async def check():
            screen.follow()
            await laid_out(pilot)
            assert_in_sight(pilot, table)

        for question in random_game(table, len(names)):
            turn, mine = table.game.state.turn, seat in question.seats
            kind = (type(question), mine and (turn.action, turn.target == seat, bool(turn.block)))
            if kind in seen:
                continue
            seen.add(kind)
            await check()
            for choice in screen.controller.prompt.choices:
                if isinstance(choice.answer, Verb) and not choice.is_barred:
                    patch(screen.controller, "aiming", choice.answer)
                    await check()
                    screen.controller.back()
        assert len(seen) > 3


async def test_what_a_choice_risks_is_told_even_where_it_has_no_room_beside_it():
    table = OpenTable.dealt(LONG_NAMES, seconds=60)
    table.move(0, Move(Verb.INCOME))
    table.move(1, Move(Verb.STEAL, 0))
    async with seated(table, size=LEAST_SIZE, language="fr") as pilot:
        pilot.app.screen.point_at(Move(Verb.CHALLENGE))
        await see(pilot, "si tu as tort")


async def test_the_mouse_finds_choices_seats_and_the_second_row_of_keys():
    table = OpenTable.of(SEATS)
    async with seated(table, size=LEAST_SIZE) as pilot:
        await click_on(pilot, "Steal")
        await see(pilot, "Steal from whom?")
        await click_on(pilot, "Cy")
        assert table.played == [Move(Verb.STEAL, 2)]
        await click_on(pilot, "Leave")
        await see(pilot, "Stay")


async def test_a_spectator_calls_a_claim_at_a_full_table():
    table = OpenTable.dealt(LONG_NAMES, EVERYTHING, seat=None, seconds=60)
    table.change(me=Member("Guest", b"guest", Kind.HUMAN, id=99))
    table.move(0, Move(Verb.STEAL, 1))
    async with seated(table, language="fr") as pilot:
        assert len(pilot.app.screen.controller.prompt.choices) == 2
        for size in [(80, 24), LEAST_SIZE]:
            await pilot.resize_terminal(*size)
            await laid_out(pilot)
            assert_in_sight(pilot, table)


async def test_a_pause_is_counted_in_minutes_and_rings_no_bell(monkeypatch):
    table, rings = OpenTable.of(BO_TO_PLAY, seconds=60), []
    async with seated(table, size=LEAST_SIZE, bell=True) as pilot:
        monkeypatch.setattr(pilot.app, "bell", lambda: rings.append(1))
        table.pause(True, 1)
        await until(pilot, lambda: re.search(r"■ (10:00|9:\d\d)", text(pilot)))
        assert rings == []


async def test_a_reaction_shows_at_its_seat_and_then_goes(monkeypatch):
    table = OpenTable.of(BO_TO_PLAY)
    async with seated(table, size=LEAST_SIZE) as pilot:
        monkeypatch.setattr(reactions, "SECONDS_AT_SEAT", 9000)
        table.chat("Cy", "*applauds*")
        await see(pilot, "Bravo!", "Cy applauds.")
        monkeypatch.setattr(reactions, "SECONDS_AT_SEAT", 0.05)
        table.chat("Cy", "*laughs*")
        await see(pilot, "Cy laughs.")
        await until(pilot, lambda: "Ha ha!" not in text(pilot))


async def test_a_replay_and_a_lesson_are_in_sight():
    async with running(lambda: ReplayScreen(crowded()), size=LEAST_SIZE, language="fr") as pilot:
        await see(pilot, "WWWWWWWWWWWWWWWW", "J ", "Récit", "Espace Jouer", "q Retour")
    lessons = TutorialSession("Ana")
    async with running(lambda: LessonScreen(lessons), size=LEAST_SIZE, language="fr") as pilot:
        await see(pilot, "1/")
        await laid_out(pilot)
        assert_in_sight(pilot, lessons)


@pytest.mark.parametrize("seats", [3, 10])
async def test_the_shared_screen_cuts_no_name(seats):
    names = ["小明" * 8, "WWWWWWWWWWWWWWWW", *LONG_NAMES][:seats]
    assert cell_len(names[0]) == 32
    table = OpenTable.dealt(names, EVERYTHING, seat=None, kinds={0: Kind.SSH, 1: Kind.BOT})
    table.move(0, Move(Verb.STEAL, 1))
    async with seated(table) as pilot:
        for size in [(80, 24), (140, 45)]:
            await pilot.resize_terminal(*size)
            board = text_in(pilot, pilot.app.screen.query_one(Board).region)
            assert all(name in board for name in names), board
            assert "…" not in board.replace("thinking…", "")


async def test_large_names_are_whole_too():
    names = [*SHORT_NAMES, "Orrery"]
    async with seated(OpenTable.dealt(names, seat=None), size=(140, 45)) as pilot:
        await see(pilot, *(text_of(large(say(name), 99)[1]).strip() for name in names))
