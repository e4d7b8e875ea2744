"""The client layer by itself, with no front end."""

import asyncio

from msgspec.structs import replace

from coup_engine import Move, Verb
from coup_engine.moves import CHALLENGE, PASS
from coup_protocol import Contact, Kind, Timers
from coup_tui.client.lobby import tags_of
from coup_tui.client.notices import ChatCursor
from coup_tui.client.prompt_controller import PromptController
from coup_tui.client.prompts.base import Hints, Reply
from coup_tui.client.story_feed import StoryFeed
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.text import Narrator, text_of
from coup_tui.text.i18n import new_viewer, set_language
from tests.support.friends import sees
from tests.support.open_table import OpenTable

SEATS = "seat Ana 3 duke captain\nseat Bo 3 assassin contessa\nseat Cy 2 duke contessa\n"


def following(table):
    controller = PromptController(table, Hints())
    controller.follow()
    return controller


def test_an_answer_to_a_topic_that_has_closed_is_ignored():
    table = OpenTable.of(SEATS + "Ana income\nBo tax")
    controller = following(table)
    stale = controller.topic
    table.move(2, CHALLENGE)
    table.move(1, Move(Verb.REVEAL, cards=("assassin",)))
    table.move(2, Move(Verb.TAX))
    controller.choose(stale, CHALLENGE)
    assert table.played == []
    controller.choose(controller.topic, CHALLENGE)
    assert table.played == [CHALLENGE]


def test_only_what_the_prompt_offers_can_be_chosen():
    table = OpenTable.of(SEATS)
    controller = following(table)
    for answer in (PASS, Verb.COUP, Move(Verb.STEAL, 1)):
        controller.choose(controller.topic, answer)
    assert (table.played, controller.aiming) == ([], None)
    controller.choose(controller.topic, Verb.STEAL)
    controller.choose(controller.topic, Move(Verb.STEAL, 1))
    assert table.played == [Move(Verb.STEAL, 1)]


def test_going_on_without_the_others_is_offered_on_ones_own_turn_too():
    table = OpenTable.of(SEATS)
    table.change(contact=Contact.SEARCHING, may_go_on=True)
    controller = following(table)
    assert "your seat is lost by now" in text_of(controller.prompt.text)
    controller.choose(controller.topic, Reply.GO_ON)
    assert table.calls == [("go_on",)]
    table.change(contact=Contact.TOGETHER, may_go_on=False)
    assert text_of(following(table).prompt.title) == "Your turn"


def test_a_dropped_player_is_told_why_and_the_others_that_it_was_no_choice():
    def told(seat, dropped):
        table = OpenTable.of(SEATS + "Ana leave", seat)
        table.change_game(dropped=dropped)
        controller = following(table)
        items = StoryFeed(controller.narrator, table.scene).take(table.scene, table.scene.game)
        return " ".join(map(text_of, [*(item.line for item in items), controller.prompt.text]))

    assert "You were out of reach for too long" in told(0, (0,))
    assert "no answer from you for 60 s. You play in the next game." in told(0, (0,))
    assert "Ana is dropped from the game." in told(1, (0,))
    assert "Ana has left the game." in told(1, ())


def hosted_with(*guests):
    """The scene of Ana, who hosts. Each guest is given as the fields of a member."""
    table = OpenTable.dealt(["Ana", "Bo", "Cy"])
    others = (replace(m, **f) for m, f in zip(table.scene.lobby.members[1:], guests, strict=True))
    lobby = replace(table.scene.lobby, members=(table.scene.me, *others))
    return replace(table.scene, lobby=lobby, hosting=True)


ON_PHONE, BY_SSH = {"kind": Kind.SSH, "level": "phone"}, {"kind": Kind.SSH}


def test_a_phone_is_marked_and_is_not_called_a_machine():
    before = hosted_with(ON_PHONE, BY_SSH)
    _ana, bo, cy = before.lobby.members
    assert [text_of(tags_of(member, before)[0]) for member in (bo, cy)] == ["phone", "ssh"]
    for me, whose in (bo, "your"), (cy, "Bo's"):
        lobby = replace(before.lobby, host=bo.machine)
        scene = replace(before, lobby=lobby, me=me, hosting=me is bo)
        *_, last = StoryFeed(Narrator(["Ana", "Bo", "Cy"], 1), before).take(scene, scene.game)
        assert text_of(last.line) == f"The machine that serves {whose} phone hosts the table now."


def test_the_story_and_the_chat_give_each_item_once():
    table = OpenTable.of(SEATS)
    feed, chat = StoryFeed(Narrator(["Ana", "Bo", "Cy"], 0), table.scene), ChatCursor()

    def news():
        items = feed.take(table.scene, table.scene.game)
        told = [text_of(item.line) for item in items if item.line]
        return told + [line.text for line in chat.take(table.scene)]

    assert "The last with a hidden card wins" in news()[0]
    table.move(0, Move(Verb.INCOME))
    table.chat("Bo", "timid")
    assert news() == ["You take income: 1 coin.", "Turn 2: Bo", "timid"]
    assert news() == []


async def test_each_viewer_keeps_their_language_while_others_run():
    both_set = asyncio.Barrier(2)

    async def title_in(language):
        new_viewer()
        set_language(language)
        await both_set.wait()
        return text_of(following(OpenTable.of(SEATS)).prompt.title)

    assert await asyncio.gather(title_in("en"), title_in("fr")) == ["Your turn", "À toi de jouer"]


async def test_a_stay_goes_from_the_lobby_through_a_rematch(friends):
    bo = await friends.host(bots=("easy",), timers=Timers(0.01, 0.01))
    flow, shown = TableFlow(bo), []

    async def show(phase):
        shown.append(phase)
        if phase is Phase.RESULTS:
            await sees(bo, lambda scene: not scene.lobby.playing)
            if shown.count(phase) == 2:
                return Exit.LEAVE
            bo.set_ready(True)
            return Exit.CONTINUE
        if len(shown) == 1:
            bo.set_ready(True)
        await sees(bo, lambda _scene: flow.phase is not phase)
        return Exit.CONTINUE

    assert await flow.run(show) is None
    assert shown == [Phase.LOBBY, Phase.GAME, Phase.RESULTS] * 2
    assert bo.scene.ended
