"""A player is asked while the machines shuffle, and the answer waits for them."""

import pytest
from msgspec.structs import replace

from coup_engine import Move, Verb, inputs
from coup_engine import questions as q
from coup_engine.moves import PASS
from coup_engine.operations import Draw
from coup_protocol import Absence, Countdown
from coup_tui.client.prompt_controller import PromptController
from coup_tui.client.prompts.base import Hints
from coup_tui.client.window_title import window_title
from coup_tui.text import text_of
from tests.support.open_table import OpenTable
from tests.support.sessions import Club, sees

TABLE = "seat Ana 2 duke captain\nseat Bo 2 duke contessa\nseat Cy 2 assassin contessa\n"
CHALLENGED = TABLE + "Ana income\nBo tax\nAna challenge\n"
SHOW_THE_DUKE, LOSE_THE_CAPTAIN = (Move(Verb.REVEAL, cards=(c,)) for c in ("duke", "captain"))


class Redraw:
    """Bo has proved his Duke to Ana, and the machines are shuffling for his new card."""

    def __init__(self, seat=0):
        self.table = table = OpenTable.of(CHALLENGED, seat)
        self.controller = PromptController(table, Hints())
        self.state, _ = inputs.finish(inputs.play(table.game.state, 1, SHOW_THE_DUKE)[0])
        self.show(self.state)

    def show(self, state):
        view = replace(self.table.scene.game.view, state=state)
        self.table.change_game(view=view, asked=False, dealing=(2,))
        self.controller.follow()

    def answer(self, move):
        self.controller.choose(self.controller.topic, move)
        self.controller.follow()

    def finish(self):
        self.table.game.play(1, SHOW_THE_DUKE)
        self.table.change_game(dealing=())
        self.table.publish()
        self.controller.follow()


def test_the_challenger_has_the_same_prompt_before_the_redraw_as_after_it():
    ana = Redraw()
    early = ana.controller.topic, ana.controller.prompt
    assert text_of(ana.controller.prompt.title) == "Choose a card to lose"
    ana.finish()
    assert (ana.controller.topic, ana.controller.prompt) == early


@pytest.mark.parametrize("seat", [1, 2, None])
def test_nobody_else_is_asked(seat):
    assert not Redraw(seat).controller.prompt.urgent


def test_the_answer_stays_on_this_machine_until_the_redraw_is_over():
    ana = Redraw()
    ana.answer(LOSE_THE_CAPTAIN)
    assert (ana.table.played, ana.controller.topic) == ([], None)
    assert "played once the cards are shuffled" in text_of(ana.controller.prompt.text)
    assert text_of(ana.controller.prompt.note[0]) == "Waiting for Cy."
    ana.finish()
    assert ana.table.played == [LOSE_THE_CAPTAIN]


def test_the_answer_can_be_taken_back():
    ana = Redraw()
    ana.answer(LOSE_THE_CAPTAIN)
    ana.controller.back()
    ana.finish()
    assert ana.table.played == []
    assert ana.controller.prompt.urgent


def test_the_answer_stands_if_the_player_then_steps_away():
    ana = Redraw()
    ana.answer(LOSE_THE_CAPTAIN)
    ana.table.step_away(True)
    ana.controller.follow()
    ana.finish()
    assert ana.table.played == [LOSE_THE_CAPTAIN]


def test_a_shuffler_that_is_away_is_told_of_beside_the_answer():
    ana = Redraw()
    ana.answer(LOSE_THE_CAPTAIN)
    ana.table.change_game(absences={2: Absence(Countdown(0, 60))})
    ana.controller.follow()
    assert "in time: Cy. Your answer is played once" in text_of(ana.controller.prompt.text)


def test_the_answer_outlasts_a_pause():
    ana = Redraw()
    ana.answer(LOSE_THE_CAPTAIN)
    ana.table.pause(True, seat=2)
    ana.show(ana.state)
    ana.finish()
    assert ana.table.played == []
    ana.table.pause(False)
    ana.controller.follow()
    assert ana.table.played == [LOSE_THE_CAPTAIN]


def test_the_player_is_asked_again_if_a_seat_has_gone_meanwhile():
    ana = Redraw()
    ana.answer(LOSE_THE_CAPTAIN)
    rebuilt, _ = inputs.finish(inputs.leave(ana.state, 2)[0])
    ana.show(rebuilt)
    assert ana.controller.held is None
    assert text_of(ana.controller.prompt.title) == "Choose a card to lose"


def test_nobody_is_asked_before_a_card_of_their_own_has_come():
    bo = Redraw(seat=1)
    lose = q.LoseCard(bo.state.asked, (1,), q.Cause.COUP)
    bo.show(replace(bo.state, steps=(lose, Draw(((1, 1),)))))
    assert not bo.controller.prompt.urgent


async def test_at_a_real_table_the_shuffle_after_an_exchange_is_done_while_the_next_one_thinks(
    tmp_path,
):
    async with Club(tmp_path) as club:
        sessions = await club.game("Ana", "Bo", "Cy")
        actor = sessions[0].scene.game.view.state.turn.actor
        first, second, third = (sessions[(actor + place) % 3] for place in range(3))
        controller, early = PromptController(second, Hints()), []

        def answer_at_once():
            controller.follow()
            if isinstance(controller.game.view.question, q.ChooseAction) and controller.topic:
                early.append((second.scene.game.dealing, window_title(second.scene, True)))
                controller.choose(controller.topic, Move(Verb.EXCHANGE))

        async def play(session, move=None):
            game = (await sees(session, lambda scene: scene.game.asked)).game
            session.play(game.view.question.number, move or game.view.default_move())
            await sees(session, lambda scene: scene.game.view.state != game.view.state)

        await play(first, Move(Verb.EXCHANGE))
        for session in (second, third):
            await play(session, PASS)
        second.subscribe(answer_at_once)
        await play(first)
        await sees(third, lambda scene: scene.game.asked)
        ((shufflers, title),) = early
        assert shufflers
        assert title.startswith("Your turn")

        shuffles = third.scene.game.fairness.fingerprints
        for session in (third, first):
            await play(session, PASS)
        scene = await sees(second, lambda scene: len(scene.game.view.hand) == 4)
        assert len(shuffles) == 2
        assert scene.game.fairness.fingerprints == shuffles
