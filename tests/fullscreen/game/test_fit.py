"""Nothing that a player needs is cut off, restyled or out of line."""

import re

import pytest
from msgspec.structs import replace
from rich.cells import cell_len

from coup_engine import Move, Rules, Verb
from coup_engine import questions as q
from coup_protocol import Kind, clean
from coup_protocol.wire.lobby import PHONE
from coup_tui.fullscreen.widgets.choices import details_of
from coup_tui.text import card_name, text_of
from coup_tui.text.i18n import _
from tests.fullscreen.game.seated import EVERYTHING, LONG_NAMES, SEATS, random_game, seated
from tests.support.open_table import OpenTable
from tests.support.patching import patch
from tests.support.pilot import lines, see, text

pytestmark = pytest.mark.usefixtures("unguarded")


def assert_complete(pilot, table):
    screen = pilot.app.screen
    shown = text(pilot)
    assert {cell_len(row) for row in lines(pilot)} == {pilot.app.size.width}
    assert "…" not in shown.replace(_("thinking…"), ""), shown
    prompt = screen.controller.prompt
    running_text = re.sub(r"[ \n┃│]+", " ", shown)
    assert text_of(prompt.title) in shown
    assert text_of(prompt.text) in running_text, shown
    for choice in prompt.choices:
        assert text_of(choice.label) in shown
        wordings = [text_of(details).strip() for details in details_of(choice)]
        if screen.controller.aiming is None and isinstance(
            table.game.state.question, q.ChooseAction
        ):
            wordings = wordings[:-1] or wordings  # An action's shortest is for smaller screens.
        assert any(wording in shown for wording in wordings), shown
    for seat, player in enumerate(table.scene.game.players):
        assert seat == table.seat or player.name in shown
    for card in table.scene.game.view.hand:
        assert card_name(card) in shown or card_name(card, short=True) in shown
    assert _("Leave") in lines(pilot)[-1]


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(
    ("seats", "rules"),
    [(2, Rules()), (2, EVERYTHING), (4, Rules()), (6, EVERYTHING), (10, Rules()), (10, EVERYTHING)],
)
async def test_a_whole_game_fits_80_by_24(seats, rules, language):
    kinds = {1: Kind.SSH, 2: Kind.BOT}
    table = OpenTable.dealt(LONG_NAMES[:seats], rules, seats, seconds=60, solo=True, kinds=kinds)
    if seats > 3:  # The longest of the marks
        members = [*table.scene.lobby.members]
        members[1] = replace(members[1], level=PHONE)
        table.change(lobby=replace(table.scene.lobby, members=tuple(members)))
    naming = "duchess" if rules.reformation else "duke"
    async with seated(table, language=language, card_names=naming) as pilot:
        screen, seen = pilot.app.screen, set()
        for question in random_game(table, seats):
            turn, mine = table.game.state.turn, 0 in question.seats
            kind = (type(question), mine, turn.action, turn.target == 0, bool(turn.block))
            if kind in seen and not (mine and isinstance(question, q.ChooseAction)):
                continue
            seen.add(kind)
            screen.follow()
            assert_complete(pilot, table)
            for index, choice in enumerate(screen.controller.prompt.choices):
                patch(screen.controller, "cursor", index)
                aims = isinstance(choice.answer, Verb) and not choice.is_barred
                patch(screen.controller, "aiming", choice.answer if aims else None)
                screen.follow()
                assert_complete(pilot, table)
                patch(screen.controller, "aiming", None)
                screen.follow()
        assert len(seen) > 8


@pytest.mark.parametrize("seats", [2, 6, 10])
async def test_a_spectator_sees_every_seat_and_no_secret(seats):
    table = OpenTable.dealt(LONG_NAMES[:seats], Rules(draft=False), seat=None)
    async with seated(table, language="fr") as pilot:
        assert_complete(pilot, table)
        assert text(pilot).count("?") == 2 * seats + 1  # and the key for the rules
        await pilot.press("i", "h", "z", "enter")
        assert table.played == []


@pytest.mark.parametrize("seat", [0, None])
async def test_resizing_in_mid_game(seat):
    table = OpenTable.dealt(LONG_NAMES[:6], seat=seat, seconds=60)
    table.move(0, Move(Verb.STEAL, 1))
    async with seated(table) as pilot:
        for size in [(140, 45), (100, 30), (120, 32), (1, 1), (250, 70), (20, 5), (80, 24)]:
            await pilot.resize_terminal(*size)
            await pilot.press("pageup", "pagedown", "left", "right", "?", "escape")
            if size[0] >= 80:
                assert_complete(pilot, table)


async def test_a_small_terminal_says_so_and_plays_on():
    table = OpenTable.of(SEATS)
    async with seated(table, size=(38, 16)) as pilot:
        await see(pilot, "40×24", "Tax", "Duke", "Bo", "Cy")
        await pilot.press("x")
        assert table.played == [Move(Verb.TAX)]


@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
async def test_other_peoples_text_stays_text(size):
    names = ["{name}", "x[/nope]", "[@click=quit]hi", "\x1b[31mZoë\u202e", "[b]{0}", "明" * 5000]
    table = OpenTable.dealt(names)
    async with seated(table, size=size) as pilot:
        for line in ("W" * 5000, "小明" * 2500, "[@click=app.quit]hi[/] {the}"):
            table.chat("x[/nope]", clean(line, 200))
        await see(pilot, "[@click=app.quit]hi[/]", "[@click=quit]hi", "[31mZoë", "[b]{0}", "明明")
        for key in ("s", "f", "escape", "1", "q"):
            await pilot.press(key)
            assert {cell_len(row) for row in lines(pilot)} == {size[0]}
            assert not set(text(pilot)) & {"\x1b", "\u202e"}
        assert table.played == [Move(Verb.STEAL, 1)]


async def test_ascii_is_ascii_in_french_too():
    table = OpenTable.dealt(["Ana", "Zoë", "Cy"], EVERYTHING, seconds=60)
    async with seated(table, ascii=True, language="fr", size=(140, 45)) as pilot:
        for keys in ([], ["?"], ["escape", "f"]):
            await pilot.press(*keys)
            assert text(pilot).isascii()


async def test_no_color_paints_no_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with seated(OpenTable.of(SEATS)) as pilot:
        await see(pilot, "► [i] Income")
        styles = {pilot.app.screen.get_style_at(x, y) for x in range(0, 80, 7) for y in range(24)}
        assert all(style.color.is_default and style.bgcolor.is_default for style in styles)
