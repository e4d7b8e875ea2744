"""The plain front end at real tables."""

import re
from functools import partial

import pytest

from coup_engine import Move, Rules, Verb
from coup_engine import events as e
from coup_protocol import Timers, Verdict
from coup_protocol.net import TableOptions
from coup_tui.client import joining
from coup_tui.tutorial import LESSONS
from tests.support.friends import names, sees
from tests.support.plain_player import at, playing, scene_of, solo

UNTIMED = Timers(0, 0)
NO_DRAFT = Rules(draft=False)
TOO_LATE = "may have been for an earlier question"
LAST_ACTION = r"^7\. Exchange"


async def answer(session, move):
    game = (await sees(session, lambda scene: scene.game and scene.game.asked)).game
    session.play(game.view.question.number, move)
    await sees(session, lambda scene: scene.game.view.state != game.view.state)


async def turn_of(host, name, others=()):
    """Everybody before that player takes income."""
    for _turn in range(3):
        scene = await sees(host, lambda scene: scene.game and scene.game.view.state.question)
        actor = scene.game.players[scene.game.view.state.turn.actor].name
        if actor == name:
            return
        await answer(
            next(s for s in (host, *others) if s.scene.me.name == actor), Move(Verb.INCOME)
        )
        await sees(
            host, lambda s, n=scene.game.view.state.turn.number: s.game.view.state.turn.number > n
        )


def take_income(session):
    if (game := session.scene.game).asked:
        session.play(game.view.question.number, Move(Verb.INCOME))


def moves_of(session, name):
    game = session.scene.game
    seat = [player.name for player in game.players].index(name)
    kinds = (e.Acted, e.Challenged, e.Blocked)
    return [event for event in game.events if isinstance(event, kinds) and event.seat == seat]


@pytest.mark.parametrize(
    ("bots", "rules"), [(1, Rules()), (2, Rules(inquisitor=True, reformation=True))]
)
async def test_a_whole_game_its_results_and_a_rematch(bots, rules):
    async with playing(solo(bots, rules)) as ana:
        await ana.plays_until(r"^Fair deal: All \d+ proofs hold")
        first = scene_of(ana).game
        assert first.report.verdict is Verdict.FAIR
        assert f"{first.report.winner} 1 win" in await ana.hears(r"^\d\. Leave")
        await ana.asks("whole story", r"^Turn 1: \w+, holding \w+, \w+\.")
        assert "ready" not in await ana.asks("rematch", "^A game of Ana")
        assert scene_of(ana).game.id != first.id


async def test_the_words_that_work_at_any_time(friends):
    bo = await friends.host(rules=NO_DRAFT, timers=Timers(600, 600))
    async with playing(at(bo)) as ana:
        await ana.hears(r"Leave\.")
        await ana.asks("hand", "^You hold no cards")
        await ana.asks("time", "^No timer is running")
        await ana.asks("table", "^Bo: owner, not ready")
        await ana.asks("rules", "^Coup: Pay 7")
        await ana.asks("say 1 {name} [b]", r"^You say: 1 \{name\} \[b\]")
        bo.set_ready(True)
        await ana.hears(r"^1\. Start the game")
        ana.type("ready")
        await turn_of(bo, "Ana")
        await ana.hears(LAST_ACTION)
        hand = scene_of(ana).game.view.hand
        said = await ana.asks("hand", "^You hold")
        assert all(card.value in said.lower() for card in hand)
        assert re.search(r"^Bo: 2 cards, \d coins", await ana.asks("table", "^Copies"), re.M)
        await ana.asks("time", r"^Time left to answer: [56]\d\d seconds")
        bo.say("\x1b[2Jhurry   up")
        await ana.hears(r"^Bo says: \S*hurry up")
        assert "Turn" in await ana.asks("last", "^Bo says")
        await ana.asks("", LAST_ACTION)
        listed = await ana.asks("help", "^help:")
        assert {"hand", "table", "last", "time", "rules", "say"} < set(re.findall(r"\w+", listed))
        assert "coach" not in listed
        await ana.asks("coach", "does not allow hints")
        await ana.asks("fair", "^Limits")
        await ana.asks("come on", "^Type a number from 1 to 7.* To chat, begin with the word say")
        await ana.asks("coup", "^You cannot choose that: needs 7 coins")
        await ana.asks("say " + "x" * 5000, "in up to 200 characters")
        assert moves_of(bo, "Ana") == []
        await ana.asks("tax", "^You claim the Duke")
        await ana.asks("1", "^Nothing is asked of you")


@pytest.mark.parametrize(("late", "reply"), [("2", TOO_LATE), ("challenge", "too late")])
async def test_a_line_for_a_question_that_closed_does_not_answer_the_next(friends, late, reply):
    bo = await friends.host(rules=NO_DRAFT, timers=Timers(0, 1), start_at=2)
    async with playing(at(bo)) as ana:
        await sees(bo, lambda scene: scene.game and scene.game.view.state.question)
        if not bo.scene.game.asked:
            await ana.hears(LAST_ACTION)
            ana.type("income")
        await answer(bo, Move(Verb.TAX))
        await ana.hears("^Do you believe Bo")
        assert "You run out of time" in await ana.hears(LAST_ACTION)
        before = moves_of(bo, "Ana")
        await ana.asks(late, reply)
        await ana.asks("hand", "^You hold")
        assert moves_of(bo, "Ana") == before
        await ana.asks("1", "^You take income")


async def test_a_second_line_for_one_question_does_not_answer_the_next():
    async with playing(solo(2)) as ana:
        await ana.plays_until("^Your turn")
        await ana.hears(LAST_ACTION)
        ana.type("steal", "1")
        await ana.hears(TOO_LATE)
        assert "You claim" not in await ana.asks("back", "^That is taken back")
        await ana.hears(LAST_ACTION)
        await ana.asks("6", r"^2\. ")
        await ana.asks("1", "^You claim the Captain to steal")


async def test_an_action_says_its_price_after_the_first_round_too(friends):
    bo = await friends.host(rules=NO_DRAFT, timers=UNTIMED, start_at=2)
    async with playing(at(bo)) as ana:
        for _round in range(2):
            await turn_of(bo, "Ana")
            await ana.hears(LAST_ACTION)
            await ana.asks("income", "^You take income")
            await sees(bo, lambda scene: scene.game.asked)
        await turn_of(bo, "Ana")
        menu = await ana.hears(LAST_ACTION)
        assert "Assassinate: Pay 3: a player loses a card." in menu
        assert "Tax: Take 3 coins." in menu
        assert "Blocked by" not in menu


async def test_the_owner_runs_the_lobby(friends):
    async with playing(partial(joining.host, options=TableOptions())) as ana:
        await ana.hears(r"^A friend types: coup join 127\.0\.0\.1:")
        await ana.hears(r"Leave\.")
        cy = await friends.join(ana.app.table_flow.session.address)
        assert "Cy joins the table." in await ana.hears("^Cy: not ready")
        await ana.asks("bot", ": bot normal, ready")
        for steps, news in {
            ("set", "reformation", "on"): "^Reformation: on",
            ("set", "turn", "90"): "^Time for a turn: 90 s",
            ("seat", "2", "hard"): ": bot hard, ready",
        }.items():
            await ana.asks(steps[0], r"Back\.")
            await ana.asks(steps[1], r"Back\.")
            await ana.asks(steps[2], news)
        lobby = (await sees(cy, lambda scene: scene.lobby.members[-1].level == "hard")).lobby
        assert (lobby.rules.reformation, lobby.timers.turn) == (True, 90)
        await ana.asks("set", r"Back\.")
        await ana.asks("passphrase", "Leave it empty")
        await ana.asks("help", "^If that was your answer")
        await ana.asks("help", "^Passphrase: help")
        await ana.asks("seat", r"Back\.")
        await ana.asks("cy", r"Back\.")
        await ana.asks("remove", r"^2\. Remove")
        await ana.asks("yes", "^Cy has left the table")


async def test_a_passphrase_is_asked_for_and_a_spectator_sees_no_hand(friends):
    bo = await friends.host(passphrase="red herring", bots=("easy",), rules=NO_DRAFT)
    async with playing(at(bo, watch=True)) as ana:
        await ana.hears("^Passphrase")
        await ana.asks("red herring", r"Leave\.")
        bo.set_ready(True)
        await sees(bo, lambda scene: scene.game)
        bo.step_away(True)
        told = await ana.hears("^Fair deal")
        assert "You are watching." in told
        assert not re.search("gets the|You get|red herring", told)
        assert "Rematch" not in await ana.hears(r"Leave\.")


@pytest.mark.parametrize("in_game", [False, True])
async def test_the_end_of_input_leaves_the_table(friends, in_game):
    bo = await friends.host(rules=NO_DRAFT, start_at=2 if in_game else None)
    async with playing(at(bo)) as ana:
        await ana.hears("^Turn 1" if in_game else r"Leave\.")
        ana.end_input()
        assert (await ana.rest()).endswith("You have left the table.\n")
    await sees(bo, lambda scene: names(scene) == ["Bo"])
    assert ana.app.backend.saved_seats() == []
    if in_game:
        report = (await sees(bo, lambda scene: scene.game.report)).game.report
        assert (report.winner, report.dropped) == ("Bo", ())


async def test_two_viewers_in_one_process_have_two_languages(friends):
    bo = await friends.host(rules=NO_DRAFT, start_at=3)
    async with (
        playing(at(bo), language="en") as ana,
        playing(at(bo), seed=1, name="Zoé", language="fr", card_names="duchess") as zoe,
    ):
        await ana.hears("^Turn 1")
        await zoe.hears("^Tour 1")
        await zoe.asks("règles", "annoncer la Duchesse")
        await ana.asks("rules", "claims the Duke")


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_the_tutorial_can_be_followed_to_a_real_game(language):
    order = r"(?:type|tape) (\d) (?:for|pour) "
    async with playing(lambda app: app.show_tutorial(), language=language) as ana:
        await ana.hears(order)
        await ana.asks("1", "Not just yet|Pas (encore|tout de suite|si vite)")
        while not re.search(r"^2\. (Play a real|Jouer une vraie)", line := await ana.line()):
            if told := re.search(order, line):
                ana.type(told[1])
        assert len(re.findall(r"^(Lesson|Leçon) \d", ana.output, re.M)) == len(LESSONS)
        await ana.asks("2", "^(A game of|Une partie entre) Ana")


async def test_home_changes_settings_sets_up_a_game_and_quits():
    async with playing() as ana:
        await ana.hears(r"Quit\.")
        await ana.asks("table", "^You are at no table")
        await ana.asks("settings", r"Back\.")
        await ana.asks("name", "^Name")
        await ana.asks("x" * 17, "^Type at most 16")
        await ana.asks("Zoë", r"Back\.")
        await ana.asks("back", r"Quit\.")
        assert ana.app.file.load()[0].name == "Zoë"
        await ana.asks("join", r"Back\.")
        await ana.asks("address", "^Join by invite or address")
        await ana.asks("1.2.3", "is not an address")
        await ana.asks("", r"Quit\.")
        await ana.asks("set up", r"Back\.")
        await ana.asks("bots", r"Back\.")
        await ana.asks("1", r"Back\.")
        await ana.asks("play", r"^A game of Zoë and \w+\.")
        await ana.asks("leave", r"^2\. Leave")
        await ana.asks("leave", r"Quit\.")
        ana.type("quit")
        await ana.rest()


async def test_sides_are_told_and_ready_never_means_its_opposite(friends):
    bo = await friends.host(rules=Rules(reformation=True, draft=False))
    async with playing(at(bo)) as ana:
        await ana.hears(r"Leave\.")
        await ana.asks("ready", r"^1\. Wait for me")
        await ana.asks("ready", "^Type a number")
        bo.set_ready(True)
        await ana.hears("^(Loyalist|Reformist): you")


async def test_a_player_who_comes_back_hears_the_end_of_the_story_and_their_timer(friends):
    bo = await friends.host(rules=NO_DRAFT, timers=Timers(600, 600), start_at=2)
    async with playing(at(bo)) as ana:
        await sees(bo, lambda scene: scene.game)
        bo.subscribe(lambda: take_income(bo))
        take_income(bo)
        await ana.plays_until("^Turn 1[56]: you")
        ana.app.exit()
        assert (await ana.rest()).endswith("Your seat is kept: start Coup again to resume.\n")
    async with playing(at(bo)) as ana:
        assert "Turn 2:" not in await ana.hears("^Time left to answer")
        await ana.asks("last 99", "^Turn 2:")


async def test_a_hold_and_its_end_are_told(friends):
    async with playing(partial(joining.host, options=TableOptions(start_at=2))) as ana:
        await ana.hears(r"Leave\.")
        cy = await friends.join(ana.app.table_flow.session.address)
        await ana.hears(r"^5\. Ambassador")
        ana.type("duke")
        await ana.asks("table", "^Copies")
        await cy.suspend()
        await ana.hears("^The game is on hold")
        await friends.resume(0)
        assert "Cy is back." in await ana.hears("^The game goes on")


async def test_a_hold_is_told_while_a_question_is_open_too(friends):
    async with playing(partial(joining.host, options=TableOptions(start_at=2))) as ana:
        await ana.hears(r"Leave\.")
        cy = await friends.join(ana.app.table_flow.session.address)
        await ana.hears(r"^5\. Ambassador")
        await cy.suspend()
        await ana.hears("^A player is out of reach")


async def test_the_end_of_input_reads_out_no_more_menus():
    async with playing() as ana:
        await ana.asks("1", "^A game of")
        ana.end_input()
        assert (await ana.rest()).endswith("You have left the table.\n")


async def test_no_stray_line_goes_on_alone_or_opens_the_seed(friends):
    options = TableOptions(rules=NO_DRAFT, timers=Timers(0, 0, 0.2), start_at=2)
    async with playing(partial(joining.host, options=options)) as ana:
        await ana.hears(r"Leave\.")
        cy = await friends.join(ana.app.table_flow.session.address)
        await sees(cy, lambda scene: scene.game and scene.game.view.state.question)
        if not cy.scene.game.asked:
            await ana.hears(LAST_ACTION)
            await ana.asks("income", "^Turn 2")
        await cy.suspend()
        for second_choice, is_done in (
            ("Keep waiting", lambda scene: scene.game.dropped),
            ("Keep it closed", lambda scene: scene.game.report),
        ):
            await ana.hears(rf"^2\. {second_choice}")
            await ana.asks("hand", "^You hold")
            await ana.asks("1", "^2. I am sure")
            await ana.asks("1", rf"^2\. {second_choice}")
            assert not is_done(scene_of(ana))
            await ana.asks("1", "^2. I am sure")
            ana.type("yes")
            await sees(ana.app.table_flow.session, is_done)
        assert "Ana" not in scene_of(ana).game.report.unopened
