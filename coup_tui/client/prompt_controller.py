"""Which prompt is open in one game, and what comes of choosing from it."""

import time
from collections.abc import Callable
from typing import NamedTuple, Protocol

from coup_engine import Move, State, Verb
from coup_engine import questions as q
from coup_engine.moves import CHALLENGE, PASS
from coup_protocol import Contact, Countdown, GameScene, Problem, Scene
from coup_tui.client.calls import open_claim, own_calls
from coup_tui.client.early_question import asked_early
from coup_tui.client.prompts import cards, onlookers, turn, waiting, warnings, windows
from coup_tui.client.prompts.base import Answer, Hints, Prompt, PromptContext, Reply
from coup_tui.client.races import Races
from coup_tui.client.reactions import RecentReactions
from coup_tui.client.table_status import has_stepped_away, has_winner
from coup_tui.text import Line, Narrator


class Call(NamedTuple):
    claim: int


class HeldAnswer(NamedTuple):
    """To a question that is not open yet: the block window to come, or one that was asked early."""

    number: int
    move: Move
    state: State | None = None  # in which it was asked early

    @property
    def is_shown(self) -> bool:
        """A held pass goes without saying."""
        return self.state is not None or self.move.verb is Verb.BLOCK

    def fits(self, state: State) -> bool:
        """If not, a challenge has taken its number or a seat has gone, and the player is asked."""
        if self.state:
            return state == self.state
        return isinstance(state.question, q.BlockWindow) and state.question.number == self.number


Topic = int | str | Call
"""What is being asked: a question's number, one of the names below, or a call of a claim."""

_NEWS_SECONDS, _DEALING_SECONDS = 0.03, 0.25
_SEED, _GO_ON, _PAUSE = "seed", "go on", "pause"
# These cost coins, and a coup shares its key with a challenge, so none is ever one press away.
_ALWAYS_AIMED = (Verb.COUP, Verb.ASSASSINATE, Verb.CONVERT)


class TableSession(Protocol):
    """What a game needs of a session. The tutorial and tests have their own."""

    @property
    def scene(self) -> Scene:
        """The latest. Its times are on `time.monotonic()`."""

    @property
    def is_solo(self) -> bool: ...

    def subscribe(
        self, on_change: Callable[[], None], on_notice: Callable[[Problem], None] | None = None
    ) -> Callable[[], None]:
        """Returns what ends the subscription."""

    def play(self, question_number: int, move: Move) -> None: ...

    def open_seed(self, consent: bool) -> None: ...

    def say(self, text: str) -> None: ...

    def step_away(self, away: bool) -> None: ...

    def go_on(self) -> None: ...

    def pause(self, paused: bool) -> None: ...

    def ask_more_time(self) -> None: ...

    def call(self, claim: int, is_true: bool) -> None: ...

    def hurry_bots(self) -> None: ...


class PromptController:
    def __init__(
        self, session: TableSession, hints: Hints, permits: Callable[[Move], bool] = bool
    ) -> None:
        """`permits` is asked before a chosen move is played. The tutorial refuses some."""
        assert session.scene.game
        self.session = session
        self.scene, self.game = session.scene, session.scene.game  # the latest of this game
        self.narrator = Narrator([player.name for player in self.game.players], self.game.view.seat)
        self.prompt = Prompt()
        self.topic: Topic | None = None
        self.aiming: Verb | Move | None = None  # an action that needs a target, or a claim a "yes"
        self.hidden = False  # the player's cards
        self.held: HeldAnswer | None = None
        self.is_passing = False  # on every window, until one concerns the player
        self.offers_calls = True
        self.remarks: list[Line] = []  # for this player's story alone
        self.reactions = RecentReactions(self.scene)
        self.hints = hints
        self._permits, self._races = permits, Races()
        self._answered: Scene | None = None  # a scene that is out of date, though none has followed

    @property
    def is_over(self) -> bool:
        latest = self.session.scene
        is_replaced = not latest.game or latest.game.id != self.game.id
        return latest.ended or is_replaced or bool(self.game.report)

    @property
    def countdown(self) -> Countdown | None:
        """The one to show with the prompt."""
        return self.game.pause.countdown if self.game.pause else self.game.countdown

    @property
    def is_concerned(self) -> bool:
        """Whether the game has a question for the player that passing would not answer."""
        return self.game.view.question is not None and not windows.is_bystander(self.game.view)

    @property
    def news_delay(self) -> float:
        """The seconds for which a screen may put off showing the latest scene.

        A new question is shown at once. Other changes come in a rush, and are shown together.
        """
        latest = self.session.scene
        if latest.game is None or latest.game.report or self.is_over:
            return 0.0
        game = asked_early(latest.game)
        question = game.view.question if game.asked and not has_stepped_away(latest) else None
        if question and question.number != self.topic:
            return 0.0
        return _DEALING_SECONDS if self.game.dealing and game.dealing else _NEWS_SECONDS

    @property
    def has_sent_answer(self) -> bool:
        """Whether an answer has gone to the session, which has yet to show what came of it."""
        return self._answered is self.session.scene

    def follow(self) -> None:
        """Bring the prompt up to the session's latest scene."""
        latest = self.session.scene
        if latest.game and latest.game.id == self.game.id:
            self.scene, self.game = latest, asked_early(latest.game)
        scene, game = self.scene, self.game
        # Just after "go on", the events are newer than the rest of the scene.
        self.narrator.has_winner = has_winner(game) and not scene.may_go_on
        self.narrator.dropped = game.dropped
        self.reactions.follow(scene, time.monotonic())
        if lost_race := self._races.follow(game):
            self.remarks.append(lost_race)
        away = has_stepped_away(scene)
        self._settle_held(scene, game, away)
        self._keep_passing(scene, game, away)
        if (topic := self._topic_of(scene, game, away)) != self.topic:
            self.topic, self.aiming = topic, None
        self.prompt = self._prompt_for(scene, game, away)

    def _topic_of(self, scene: Scene, game: GameScene, away: bool) -> Topic | None:
        if scene is self._answered or game.report:
            return None
        if game.asked_to_open:
            return _SEED
        if scene.may_go_on:  # No answer can be played until that is settled.
            return _GO_ON
        question, held = game.view.question, self.held
        if question and game.asked and not (away or (held and held.number == question.number)):
            return question.number
        if scene.contact is not Contact.TOGETHER:
            return None
        if game.pause:
            return None if game.view.seat is None else _PAUSE
        claim = open_claim(game) if self.offers_calls and scene.me and not away else None
        return Call(claim.number) if claim and claim.number not in own_calls(scene, game) else None

    def _prompt_for(self, scene: Scene, game: GameScene, away: bool) -> Prompt:
        context = PromptContext(game.view, self.narrator, self.hints, self.hidden)
        if self.topic == _SEED:
            return waiting.seed_question(context, game)
        if isinstance(self.topic, int) and game.view.question:
            return self._ask(context, game.view.question)._replace(urgent=True)
        if scene.contact is not Contact.TOGETHER or self.topic == _GO_ON:
            return waiting.out_of_reach(context, scene, game)
        if game.pause and not game.report:
            return waiting.paused(context, game.pause, may_resume=self.topic == _PAUSE)
        if away and game.view.state.winner is None:
            return waiting.stepped_away(context, scene, game)
        usual = waiting.waiting(context, scene, game, self.held.move if self.held else None)
        if self.is_passing:
            return waiting.passing(context, usual)
        return onlookers.with_call(context, scene, game, usual, isinstance(self.topic, Call))

    def _ask(self, context: PromptContext, question: q.Question) -> Prompt:
        if isinstance(self.aiming, Move):
            return warnings.confirmation(context, self.aiming)
        if isinstance(question, q.ChooseAction):
            return turn.targets(context, self.aiming) if self.aiming else turn.actions(context)
        if isinstance(question, q.ChallengeWindow | q.BlockWindow):
            return windows.window(context, question)
        return cards.choice_of_cards(context, question)

    def _settle_held(self, scene: Scene, game: GameScene, away: bool) -> None:
        held, state = self.held, game.view.state
        if held is None or state.asked < held.number:
            return
        if (away and not held.state) or not (game.view.question and held.fits(state)):
            self.held = None
        elif game.asked and not game.dealing:
            self.held, self._answered = None, scene
            self.session.play(held.number, held.move)

    def _keep_passing(self, scene: Scene, game: GameScene, away: bool) -> None:
        """It never looks at the hand, so neither what it plays nor when can tell of the cards."""
        state = game.view.state
        is_done = game.view.seat not in state.playing or state.winner is not None
        if self.is_concerned or is_done or away:
            self.is_passing = False
        elif self.is_passing and isinstance(topic := self._topic_of(scene, game, away), int):
            self._answered = scene
            self.session.play(topic, PASS)

    def choose(self, topic: Topic | None, answer: Answer) -> None:
        """Nothing is played unless the topic is still the open one, and offers that answer.

        A challenge or a block for a window that has closed is told of in `remarks`.
        """
        self.follow()
        if topic != self.topic:
            is_withheld = (question := self.game.view.question) and question.number == topic
            if isinstance(topic, int) and not is_withheld:
                self._races.answer(topic, answer)
                self.follow()
        elif answer in (choice.answer for choice in self.prompt.choices if not choice.is_barred):
            if isinstance(answer, Reply):
                self._reply(answer)
            elif move := self.move_for(answer):
                self._play(move)
            else:
                self.aiming = answer

    def move_for(self, answer: Move | Verb) -> Move | None:
        """What choosing this plays at once. None if it leads to a second step."""
        view = self.game.view
        if isinstance(answer, Verb):
            aims = [move for move in view.moves if move.verb is answer]
            is_plain = len(aims) == 1 and answer not in _ALWAYS_AIMED
            return aims[0] if is_plain and not warnings.is_seen_false(view, aims[0]) else None
        return None if self.aiming is None and warnings.is_seen_false(view, answer) else answer

    def is_harmless(self, answer: Answer) -> bool:
        """Whether choosing this by mistake can cost no card and no coin, whatever the hand."""
        if isinstance(answer, Reply):
            return False
        move = self.move_for(answer)
        is_idle_pass = move == PASS and windows.is_bystander(self.game.view)
        return move is None or is_idle_pass or move.verb in (Verb.INCOME, Verb.AID)

    def _reply(self, reply: Reply) -> None:
        match reply:
            case Reply.GO_ON:
                self._answered = self.scene
                self.session.go_on()
            case Reply.OPEN_SEED | Reply.KEEP_SEED:
                self._answered = self.scene
                self.session.open_seed(reply is Reply.OPEN_SEED)
            case Reply.RESUME:
                self.session.pause(False)
            case Reply.CALL_TRUE | Reply.CALL_BLUFF:
                assert isinstance(self.topic, Call)
                self._answered = self.scene
                self.session.call(self.topic.claim, reply is Reply.CALL_TRUE)
            case Reply.KEEP_PASSING:
                self.is_passing = True
                self.follow()
            case Reply.BACK:
                self.back()

    def _play(self, move: Move) -> None:
        assert isinstance(self.topic, int)
        self.aiming = None
        if not self._permits(move):
            return
        if self.game.dealing:  # Nothing leaves this machine until the question is open.
            self.held = HeldAnswer(self.topic, move, self.game.view.state)
            return
        if move != CHALLENGE and windows.may_block_next(self.game.view):
            self.held, move = HeldAnswer(self.topic + 1, move), PASS
        self._races.answer(self.topic, move)
        self._answered = self.scene
        self.session.play(self.topic, move)

    def back(self) -> None:
        """Out of a second step; or take back a held answer; or stop passing."""
        self.aiming = self.held = None
        self.is_passing = False
