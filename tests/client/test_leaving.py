"""What leaving a table is said to cost, and the ways to go on without the player."""

from itertools import product

import pytest
from msgspec.structs import replace

from coup_protocol import Kind, Timers, net
from coup_tui.client import joining
from coup_tui.client.backend import Backend
from coup_tui.client.front_end import Answer, FrontEnd
from coup_tui.client.leaving import (
    Departure,
    ask_to_leave,
    cost_between_games,
    cost_in_game,
    keeping_note,
)
from coup_tui.client.phones import Phones
from coup_tui.client.ssh_guests import SshGuests
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.client.window_title import RESTORE_TITLE, SAVE_TITLE, title_sequence, window_title
from tests.support.friends import names, sees
from tests.support.open_table import OpenTable
from tests.support.patching import patch

ON_PHONE, BY_SSH = {"kind": Kind.SSH, "level": "phone"}, {"kind": Kind.SSH}
ADDED_BOT = {"kind": Kind.BOT, "added": True, "machine": bytes(32)}
GUEST_BOT, NATIVE = {"kind": Kind.BOT}, {}


class ServedPhones(Phones):
    names = ("Bo",)


class OpenSsh(SshGuests):
    url = "ssh://127.0.0.1:2222/"


def departure_of_ana(*guests, **fields):
    """She hosts, and serves SSH and Bo's phone. Each guest is given as the fields of a member."""
    scene = OpenTable.dealt(["Ana", "Bo", "Cy", "Di"][: 1 + len(guests)]).scene
    others = [replace(m, **f) for m, f in zip(scene.lobby.members[1:], guests, strict=True)]
    players = [
        replace(p, machine=m.machine) for p, m in zip(scene.game.players[1:], others, strict=True)
    ]
    scene = replace(
        scene,
        lobby=replace(scene.lobby, members=(scene.me, *others)),
        game=replace(scene.game, players=(scene.game.players[0], *players)),
        **{"hosting": True, **fields},
    )
    return Departure.of(scene, Backend(phones=ServedPhones(), ssh=OpenSsh()))


def costs(*guests, **fields):
    departure = departure_of_ana(*guests, **fields)
    return cost_in_game(departure), cost_between_games(departure)


def test_a_host_is_promised_a_successor_only_if_there_is_one():
    for possible, words in (True, "takes over as host."), (False, "so the game ends."):
        assert costs(NATIVE, NATIVE, can_hand_over=possible)[0].endswith(words)


@pytest.mark.parametrize(
    ("cy", "is_promised", "ends"),
    [
        (NATIVE, True, False),
        (ON_PHONE, True, False),  # that another machine serves
        (GUEST_BOT, False, False),
        (BY_SSH, False, True),
        (ADDED_BOT, False, True),
        ({"seated": False}, False, True),
    ],
)
def test_the_phones_of_a_host_who_leaves_are_named_and_are_no_heirs(cy, is_promised, ends):
    in_game, between = costs(ON_PHONE, cy)
    for text in in_game, between:
        assert "Bo plays on a phone that this machine serves, and loses the seat." in text
        assert ("No other machine" in text) == ends
    assert ("takes over as host" in in_game) == ("stays open" in between) == is_promised


def test_guests_and_bots_are_named_and_so_is_whoever_would_win():
    in_game, between = costs(BY_SSH, ADDED_BOT, NATIVE)
    for text in in_game, between:
        assert "Bo plays over SSH on this machine, and loses the seat." in text
        assert "The bot Cy leaves with you." in text
    assert "That leaves only Di, who wins." in in_game
    assert "who wins" not in costs(BY_SSH, NATIVE, NATIVE)[0]


def test_a_guest_who_leaves_is_told_of_its_own_phones_alone():
    lost = "Bo plays on a phone that this machine serves, and loses the seat."
    in_game, between = costs(ON_PHONE, ON_PHONE, NATIVE, hosting=False)
    assert in_game.endswith(f"unseen. {lost}")
    assert between == f"{lost} The table stays open without you."


def test_only_a_host_who_leaves_takes_the_invite_along():
    for hosting, invite in product((True, False), ("coup1x", "")):
        texts = costs(NATIVE, NATIVE, hosting=hosting, invite=invite)
        assert {"invite stops working" in text for text in texts} == {bool(hosting and invite)}


@pytest.mark.parametrize(
    ("guests", "is_needed"),
    [([NATIVE], False), ([ADDED_BOT], False), ([BY_SSH], True), ([ADDED_BOT, NATIVE], True)],
)
def test_a_machine_is_needed_only_by_people(guests, is_needed):
    assert departure_of_ana(*guests).is_needed == is_needed


class Keeper(FrontEnd):
    """Would always rather keep the table running."""

    async def choose(self, title, text, yes, other, no):
        return Answer.OTHER

    def warn(self, sentence):
        pass


async def keeping(friends):
    """Bo, who hosts a bot and Cy, gives up his seat in a game."""
    bo = await friends.host(bots=("easy",), timers=Timers(0, 0))
    cy = await friends.join(bo.address)
    front = Keeper()
    patch(front, "table_flow", flow := TableFlow(bo))
    for each in bo, cy:
        each.set_ready(True)
    await sees(bo, lambda scene: scene.game and scene.lobby.playing)
    assert not await ask_to_leave(front, bo)
    await sees(bo, lambda scene: scene.me.autopilot)
    return flow, cy


async def test_a_bot_plays_out_a_seat_that_is_given_up_and_then_the_player_watches(friends):
    flow, cy = await keeping(friends)
    assert not keeping_note(flow.session.scene, Backend())
    cy.step_away(True)
    scene = await sees(cy, lambda scene: "Bo" not in names(scene) and scene.game.report)
    assert (scene.game.report.verdict, scene.game.report.dropped) == ("fair", ())
    assert scene.owns_lobby
    assert "keeps the table running" in keeping_note(flow.session.scene, Backend())


async def test_whoever_takes_their_cards_back_keeps_their_seat(friends):
    flow, _cy = await keeping(friends)
    flow.session.step_away(False)
    await sees(flow.session, lambda scene: not scene.me.autopilot)
    assert not flow.stands_up


async def test_the_lobby_leads_back_to_the_results(friends):
    bo = await friends.host(bots=("easy",), timers=Timers(0, 0))
    flow, shown = TableFlow(bo), []
    ways_out = iter([Exit.CONTINUE, Exit.RESULTS, Exit.LEAVE])

    async def show(phase):
        shown.append(phase)
        if flow.has_results:
            return next(ways_out)
        if phase is Phase.LOBBY:
            bo.set_ready(True)
        else:
            bo.step_away(True)
        await sees(bo, lambda _scene: flow.phase is not phase)
        return Exit.CONTINUE

    await flow.run(show)
    assert shown == [Phase.LOBBY, Phase.GAME, Phase.RESULTS, Phase.LOBBY, Phase.RESULTS]


async def test_a_solo_player_starts_again_with_the_same_options():
    scenes = []

    class Restarter(FrontEnd):
        async def show_phase(self, flow, phase):
            scenes.append(await sees(flow.session, lambda scene: scene.game))
            return Exit.RESTART if len(scenes) == 1 else Exit.LEAVE

    front = Restarter()
    options = net.TableOptions(timers=Timers(0, 0), bots=("easy", "hard"), first_to=2)
    await joining.play(front, options)
    first, second = scenes
    assert first.game.id != second.game.id
    assert [member.level for member in second.lobby.seated] == ["", "easy", "hard"]
    assert (second.lobby.timers, second.evening.first_to) == (options.timers, 2)
    assert front.backend.saved_seats() == []


def test_the_title_says_what_is_awaited_and_carries_no_escape():
    scene = OpenTable.dealt(["Ana", "Bo", "Cy"]).scene
    assert window_title(scene, is_urgent=True) == "Your turn - Friday night"
    assert window_title(scene, is_urgent=False) == ""
    assert title_sequence("", "A\x1b\\\x07\x9cB") == f"{SAVE_TITLE}\x1b]2;A\\B\x1b\\"
    assert title_sequence("A", "Zoë", is_ascii=True) == "\x1b]2;Zo?\x1b\\"
    assert title_sequence("A", "") == RESTORE_TITLE
