"""What a player is shown and may do during a game, with no front end."""

from random import Random

import pytest
from msgspec.structs import replace

from coup_engine import Move, Rules, Verb
from coup_engine import questions as q
from coup_engine.bots import load_policy
from coup_engine.moves import CHALLENGE, PASS
from coup_protocol import ChatLine, Contact, Evening, Member, Timers
from coup_tui.client.calls import CallScore, score_calls
from coup_tui.client.commands import command_rows
from coup_tui.client.explanation import explain
from coup_tui.client.help import fairness_paragraphs
from coup_tui.client.prompt_controller import Call, PromptController
from coup_tui.client.prompts.base import Hints, Reply
from coup_tui.client.reactions import REACTIONS, SECONDS_AT_SEAT, RecentReactions, chat_line
from coup_tui.client.story_feed import StoryFeed
from coup_tui.client.table_status import Command
from coup_tui.text import _, text_of
from coup_tui.text.i18n import set_language
from tests.support.friends import sees
from tests.support.histories import written
from tests.support.open_table import OpenTable
from tests.support.patching import patch

CONTESSA = Move(Verb.BLOCK, cards=("contessa",))
FOUR = (
    "seat Ana 3 {}\nseat Bo 3 assassin captain\nseat Cy 2 duke contessa\nseat Di 1 duke captain\n"
)
BO_TO_PLAY = FOUR.format("duke contessa") + "Ana income\n"
NO_ASSASSINS = "seat Ana 3 {} -assassin\nseat Bo 3 duke -assassin\nseat Cy 2 duke -assassin\n"


class Viewer:
    def __init__(self, script, seat=0, hidden=False, **options):
        self.table = table = OpenTable.of(script, seat, **options)
        self.controller = controller = PromptController(table, Hints())
        patch(controller, "hidden", hidden)
        self._feed = StoryFeed(controller.narrator, table.scene, controller.remarks)
        self.news()

    @property
    def prompt(self):
        self.controller.follow()
        return self.controller.prompt

    @property
    def pointed(self):
        return self.prompt.choices[self.prompt.start].answer

    def news(self):
        self.controller.follow()
        items = self._feed.take(self.controller.scene, self.controller.game)
        return [text_of(item.line) for item in items if item.line]

    def choose(self, answer):
        self.controller.follow()
        self.controller.choose(self.controller.topic, answer)

    def row(self, command):
        self.controller.follow()
        return command_rows(self.controller, {Command.COACH: print}).get(command)


def test_the_cursor_starts_on_the_true_block_that_two_timeouts_end_in():
    ana = Viewer(BO_TO_PLAY + "Bo assassinate Ana")
    assert ana.pointed == CONTESSA
    ana.table.others_pass()
    ana.table.time_out(0)
    assert ana.pointed == CONTESSA == ana.controller.game.view.default_move()
    ana.table.time_out(0)
    assert ana.news() == [
        "You run out of time, and do not challenge.",
        "You run out of time, so the game chooses for you.",
        "You claim the Contessa to block Bo.",
    ]


def test_a_held_true_block_outlasts_a_pause():
    ana = Viewer(BO_TO_PLAY + "Bo assassinate Ana")
    ana.choose(ana.pointed)
    ana.table.pause(True, seat=2)
    ana.table.others_pass()
    ana.controller.follow()
    ana.table.pause(False)
    ana.controller.follow()
    assert ana.table.played == [PASS, CONTESSA]


@pytest.mark.parametrize(
    ("hand", "hidden", "start"),
    [("captain", False, CHALLENGE), ("contessa", False, CONTESSA), ("contessa", True, CHALLENGE)],
)
def test_the_cursor_never_starts_on_going_out_beside_a_sure_way_out(hand, hidden, start):
    ana = Viewer(NO_ASSASSINS.format(hand) + "Ana income\nBo assassinate Ana", hidden=hidden)
    assert ana.pointed == start


@pytest.mark.parametrize(
    "hands", [("contessa duke", "duke captain"), ("contessa -duke", "captain -duke")]
)
def test_with_hidden_cards_the_cursor_tells_nothing(hands):
    script = FOUR + "Ana income\nBo assassinate Ana"
    one, other = (Viewer(script.format(hand), hidden=True) for hand in hands)
    assert one.prompt == other.prompt
    assert "you are out" not in text_of(one.prompt.choices[one.prompt.start].details[0])[:11]


@pytest.mark.parametrize("is_sent", [False, True])
@pytest.mark.parametrize(
    ("action", "move", "told"),
    [
        ("tax", CHALLENGE, "Cy challenged first."),
        ("aid", Move(Verb.BLOCK, cards=("duke",)), "Cy blocked first."),
    ],
)
def test_the_loser_of_a_race_is_told_once(action, move, told, is_sent, monkeypatch):
    ana = Viewer(f"{BO_TO_PLAY}Bo {action}")
    topic = ana.controller.topic
    if is_sent:
        monkeypatch.setattr(ana.table, "play", lambda number, move: None)  # as the host refuses it
        ana.choose(move)
    ana.table.move(2, move)
    ana.controller.choose(topic, move)
    assert ana.news().count(told) == 1
    ana.controller.choose(topic, move)
    assert (ana.news(), ana.table.played) == ([], [])


def test_a_challenge_after_the_timer_is_too_late_and_one_in_time_is_not():
    late, quick = Viewer(BO_TO_PLAY + "Bo tax"), Viewer(BO_TO_PLAY + "Bo tax")
    topic = late.controller.topic
    late.table.time_out(0)
    for ana in late, quick, quick:
        ana.controller.choose(topic, CHALLENGE)
    assert "too late" in late.news()[-1]
    assert quick.news() == ["You challenge Bo to show the Duke!"]


def arrive(table, name, seated):
    lobby = table.scene.lobby
    member = Member(name, name.encode().ljust(32), id=len(lobby.members), seated=seated)
    table.change(lobby=replace(lobby, members=(*lobby.members, member)))
    return member


def test_latecomers_are_announced_and_told_their_place_in_line():
    ana, eve = Viewer(BO_TO_PLAY), Viewer(BO_TO_PLAY, seat=None)
    for table in ana.table, eve.table:
        arrive(table, "Ed", seated=True)
        arrive(table, "Gus", seated=False)
        line = [arrive(table, name, seated=False) for name in ("Flo", "Eve")]
        table.change(evening=Evening(queue=tuple(member.machine for member in line)))
    assert ana.news() == [
        "Ed is here, and plays in the next game.",
        "Gus is here, and is watching.",
        "Flo is here, and is in line for a seat.",
        "Eve is here, and is in line for a seat.",
    ]
    eve.table.change(me=line[1])
    assert eve.news()[-1] == "You are number 2 in line for a seat."
    for table in ana.table, eve.table:
        table.change(evening=Evening(queue=(line[1].machine,)))
    assert ana.news() == ["Flo is here, and is watching."]
    assert "You are next in line for a seat." in text_of(eve.prompt.text)


def test_a_lone_opponent_is_not_assassinated_at_once():
    ana = Viewer("seat Ana 3 assassin duke\nseat Bo 2 duke captain")
    ana.choose(Verb.ASSASSINATE)
    assert ana.table.played == []
    ana.choose(ana.pointed)
    assert ana.table.played == [Move(Verb.ASSASSINATE, 1)]


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(
    ("dead", "moves", "answer"),
    [
        ("assassin", "", Verb.ASSASSINATE),
        ("ambassador", "", Move(Verb.EXCHANGE)),
        ("contessa", "Ana income\nBo assassinate Ana\nall pass", CONTESSA),
    ],
)
def test_a_claim_that_all_can_see_is_false_is_warned_of(dead, moves, answer, hidden):
    ana = Viewer(NO_ASSASSINS.format("captain").replace("assassin", dead) + moves, hidden=hidden)
    (choice,) = (each for each in ana.prompt.choices if each.answer == answer)
    assert all("all dead" in text_of(details) for details in choice.details)
    ana.choose(answer)
    assert ana.table.played == []
    assert f"Every {dead.title()} is dead" in text_of(ana.prompt.text)
    if isinstance(answer, Move):
        assert ana.pointed is Reply.BACK
    meant = ana.prompt.choices[0].answer
    ana.choose(meant)
    assert ana.table.played == [meant]


def test_a_table_of_two_does_not_speak_of_the_others():
    ana = Viewer("seat Ana 2 duke duke\nseat Bo 2 captain duke")
    game, lines = ana.controller.game, []
    for version in 1, 2:
        lines += fairness_paragraphs(
            replace(game, fairness=replace(game.fairness, version=version))
        )
    for contact in Contact.SEARCHING, Contact.OUTNUMBERED:
        ana.table.change(contact=contact, may_go_on=True)
        lines += [ana.prompt.text, *(choice.label for choice in ana.prompt.choices)]
    ana.table.change_game(dropped=(1,), asked_to_open=True)
    said = " ".join(map(text_of, [*lines, ana.prompt.text]))
    assert [
        word for word in ("others", "other players", "half", "without them") if word in said
    ] == []


def test_stepping_away_is_no_pause_in_french():
    set_language("fr")
    assert "pause" not in (_("Step away") + _("stepped away")).lower()


def test_any_player_resumes_a_pause_and_a_spectator_only_sees_it():
    ana, watcher = Viewer(BO_TO_PLAY + "Bo tax"), Viewer(BO_TO_PLAY + "Bo tax", seat=None)
    for viewer in ana, watcher:
        viewer.table.pause(True, seat=2)
        assert text_of(viewer.prompt.title) == "Cy has paused the game"
        assert viewer.controller.countdown.length == 600
    assert (watcher.prompt.choices, ana.prompt.urgent) == ((), False)
    ana.choose(Reply.RESUME)
    assert ana.news() == ["Cy pauses the game.", "You resume the game."]
    assert ana.prompt.urgent


def test_pauses_and_more_time_run_out_and_say_so():
    ana = Viewer(BO_TO_PLAY + "Bo tax", seconds=20)
    assert text_of(ana.row(Command.MORE_TIME).value) == "2 left"
    ana.row(Command.MORE_TIME).choose()
    assert ana.news() == ["You take 30 more seconds."]
    assert ana.row(Command.MORE_TIME).help == "This question has had its extra time."
    for _press in range(4):
        ana.row(Command.PAUSE).choose()
    ana.row(Command.MORE_TIME).choose()
    for command in Command.PAUSE, Command.MORE_TIME:
        assert ana.row(command).choose is None
        assert "You have used all" in ana.row(command).help


def test_an_old_copy_turns_pauses_and_more_time_off_by_name():
    ana = Viewer(BO_TO_PLAY + "Bo tax")
    fairness = replace(ana.controller.game.fairness, version=1, old_copies=("Di",))
    ana.table.change_game(fairness=fairness, pauses_left=0, more_times_left=0)
    for command in Command.PAUSE, Command.MORE_TIME:
        assert ana.row(command).choose is None
        assert "older copy of Coup is at this table: Di." in ana.row(command).help


def test_the_coach_comes_to_a_table_that_allows_hints():
    ana = Viewer(BO_TO_PLAY)
    assert ana.row(Command.COACH).choose is None
    assert "does not allow hints" in ana.row(Command.COACH).help
    ana.table.change(evening=Evening(hints=True))
    assert ana.row(Command.COACH).choose


@pytest.mark.parametrize("hand", ["duke contessa", "ambassador ambassador"])
def test_passing_goes_on_whatever_the_hand_until_an_attack(hand):
    ana = Viewer(FOUR.format(hand) + "Ana income\nBo tax")
    table = ana.table
    ana.choose(Reply.KEEP_PASSING)
    table.others_pass()
    table.move(2, Move(Verb.AID))
    assert (ana.prompt.urgent, ana.controller.topic) == (False, None)
    assert "Passing until it concerns you." in text_of(ana.prompt.note[0])
    table.others_pass()
    table.move(3, Move(Verb.STEAL, 0))
    assert ana.prompt.urgent
    assert (table.played, ana.controller.is_passing) == ([PASS, PASS], False)
    assert Reply.KEEP_PASSING not in [choice.answer for choice in ana.prompt.choices]


def test_passing_stops_for_a_block_of_ones_action_or_when_asked_to():
    ana = Viewer(FOUR.format("duke contessa") + "Ana aid")
    ana.row(Command.KEEP_PASSING).choose()
    ana.table.move(2, Move(Verb.BLOCK, cards=("duke",)))
    assert (ana.prompt.urgent, ana.table.played) == (True, [])
    ana = Viewer(BO_TO_PLAY)
    ana.row(Command.KEEP_PASSING).choose()
    ana.controller.back()
    ana.table.move(1, Move(Verb.TAX))
    assert (ana.prompt.urgent, ana.table.played) == (True, [])


def test_on_the_last_card_the_cursor_never_starts_on_going_out():
    table = OpenTable.of("seat Bo 3 assassin duke\nseat Me 2 captain -duke\nBo assassinate Me", 1)
    controller = PromptController(table, Hints())
    controller.follow()
    assert controller.prompt.choices[controller.prompt.start].answer.verb is Verb.BLOCK


def prompts_and_turns(seed, passes):
    """Of the first of ten seats, in a whole game. It never challenges or blocks for others."""
    table = OpenTable.dealt([f"P{n}" for n in range(10)], seed=seed)
    controller, bot, prompts, turns = PromptController(table, Hints()), load_policy("easy")(), 0, 0
    while 0 in table.game.state.playing and table.game.state.winner is None:
        controller.follow()
        if controller.game is not table.scene.game:  # It has just answered by itself.
            continue
        question = table.game.state.question
        seat = question.seats[0]
        move = bot.choose(table.game.view(seat), [], Random(f"{question.number} {seat}"))
        if not controller.prompt.urgent:
            table.move(seat, move)
            continue
        prompts += 1
        turns += isinstance(question, q.ChooseAction)
        if controller.is_concerned:
            table.move(0, move)
        elif passes:
            command_rows(controller, {})[Command.KEEP_PASSING].choose()
        else:
            controller.choose(controller.topic, PASS)
    return prompts, turns


def test_passing_spares_most_prompts_at_ten_seats():
    (usual, turns), (fewer, same_turns) = prompts_and_turns(1, False), prompts_and_turns(1, True)
    assert turns == same_turns > 1
    assert 2 * fewer < usual


@pytest.mark.parametrize("seat", [0, None])
def test_a_claim_can_be_called_once_and_only_until_a_card_is_shown(seat):
    out = "seat Bo 7 duke captain\nseat Ana 2 duke -captain\nseat Cy 2 contessa contessa\n"
    viewer = Viewer(out + "Bo coup Ana\nAna reveal duke\nCy tax", None if seat is None else 1)
    table = viewer.table
    table.change(me=table.scene.me or arrive(table, "Eve", seated=False))
    assert (text_of(viewer.prompt.title), viewer.prompt.urgent) == (
        "Your call: is Cy bluffing?",
        False,
    )
    viewer.choose(Reply.CALL_BLUFF)
    assert not viewer.prompt.choices
    assert "Your call: Cy bluffs." in text_of(viewer.prompt.note[0])
    table.move(0, PASS)
    table.move(0, Move(Verb.TAX))
    table.move(2, CHALLENGE)
    assert viewer.prompt.choices
    table.move(0, Move(Verb.REVEAL, cards=("duke",)))
    viewer.controller.choose(Call(1), Reply.CALL_TRUE)
    assert table.scene.game.calls == {table.scene.me.name: {0: False}}


def test_calls_are_scored_against_the_hands_that_were_opened():
    calls = {"Eve": {0: False, 1: True, 2: True}, "Flo": {0: True, 99: True}, "Gus": {}}
    assert score_calls(written(), calls) == [CallScore("Eve", 2, 3), CallScore("Flo", 0, 1)]
    assert score_calls(written(unopened=("Ana",)), calls) == [CallScore("Eve", 1, 2)]


async def test_a_real_table_is_paused_and_its_spectator_calls_unheard(friends):
    bo = await friends.host(timers=Timers(900, 900), rules=Rules(draft=False))
    cy = await friends.join(bo.address)
    await sees(bo, lambda scene: len(scene.lobby.seated) == 2)
    for session in bo, cy:
        session.set_ready(True)
    for session in bo, cy:
        scene = await sees(session, lambda scene: scene.game and scene.game.view.state.question)
    actor, other = (cy, bo) if scene.game.asked else (bo, cy)
    eve = await friends.join(bo.address, "Eve", watch=True)
    await sees(eve, lambda scene: scene.game)
    acting, waiting, watching = (PromptController(each, Hints()) for each in (actor, other, eve))

    command_rows(waiting, {})[Command.PAUSE].choose()
    await sees(actor, lambda scene: scene.game.pause)
    acting.follow()
    acting.choose(acting.topic, Reply.RESUME)
    await sees(actor, lambda scene: scene.game.may_ask_more_time)
    acting.follow()
    command_rows(acting, {})[Command.MORE_TIME].choose()
    await sees(actor, lambda scene: scene.game.more_times_left == 1)
    acting.choose(acting.topic, Move(Verb.TAX))
    await sees(eve, lambda scene: scene.game.view.state.turn.action)
    watching.choose(Call(0), Reply.CALL_BLUFF)
    scene = await sees(eve, lambda scene: scene.game.calls)

    items = StoryFeed(watching.narrator, scene).take(scene, scene.game)
    told = " ".join(text_of(item.line) for item in items)
    names = actor.scene.me.name, other.scene.me.name
    assert "{1} pauses the game. {0} resumes the game. {0} takes 30 more".format(*names) in told
    assert (scene.game.calls, other.scene.game.calls) == ({"Eve": {0: False}}, {})


def test_a_reaction_is_chat_to_an_old_copy_and_stays_at_the_seat_for_a_while():
    table = OpenTable.of(BO_TO_PLAY)
    recent, applause = RecentReactions(table.scene), REACTIONS[0]
    table.chat("Bo", "*applauds*")
    table.chat("Cy", "*applauds* slowly")
    recent.follow(table.scene, 100)
    assert (recent.showing(101), recent.showing(100 + SECONDS_AT_SEAT)) == ({"Bo": applause}, {})
    set_language("fr")
    assert text_of(chat_line(ChatLine("Bo", applause.text))) == "Bo applaudit."
    assert text_of(chat_line(table.scene.chat[-1])) == "Cy › *applauds* slowly"


@pytest.mark.parametrize(
    ("moves", "rules"),
    [
        ("", ["Nothing has happened yet"]),
        ("Ana assassinate Bo\nCy challenge\nAna reveal duke", ["gets its coins back", "not prove"]),
        (
            "Ana income\nBo assassinate Cy\nCy challenge\nBo reveal assassin\nCy reveal duke\n"
            "Cy pass\nCy reveal contessa",
            ["swapped for one from the Court", "the challenger loses", "two in one turn", "is out"],
        ),
        (
            "Ana assassinate Bo\nall pass\nBo block contessa\nall pass\nBo aid",
            ["true or not, the action has no effect", "stay spent", "Foreign aid claims nothing"],
        ),
        (
            "Ana aid\nCy block duke\nAna challenge\nCy reveal duke\nAna reveal duke\n"
            "Bo income\nCy aid\nall pass",
            ["It was proved, so the action has no effect", "You lose the Duke", "Cy takes 2 coins"],
        ),
        ("Ana steal Di\nall pass\nDi pass", ["or all there is", "no card is shown"]),
    ],
)
def test_the_last_turn_is_explained_by_its_rules(moves, rules):
    ana = Viewer(FOUR.format("duke contessa") + moves)
    steps = explain(ana.controller.game, ana.controller.narrator)
    said = " ".join(text_of(step.told + step.rule) for step in steps)
    assert [rule for rule in rules if rule not in said] == []
    assert "Income" not in said  # That is a turn too long ago.


@pytest.mark.parametrize(("coins", "is_forced"), [(9, False), (10, True)])
def test_a_forced_coup_a_timeout_and_the_sides_are_explained(coins, is_forced):
    ana = Viewer(
        f"with reformation\nseat Ana {coins} duke duke\nseat Bo 2 captain duke\nAna coup Bo"
    )
    ana.table.time_out(1)
    ana.controller.follow()
    said = " ".join(
        text_of(step.rule) for step in explain(ana.controller.game, ana.controller.narrator)
    )
    assert ("a coup is the only action" in said) == is_forced
    assert "When time runs out" in said
    assert "own side" in said
