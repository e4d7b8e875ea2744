"""Which prompt is open in one game, and what comes of choosing from it."""

from collections.abc import Callable
from typing import Protocol

from coup_engine import Move, Verb
from coup_engine import questions as q
from coup_engine.moves import CHALLENGE, PASS
from coup_protocol import Contact, GameScene, Problem, Scene
from coup_tui.client.prompts import cards, turn, waiting, windows
from coup_tui.client.prompts.base import Hints, Prompt, PromptContext, Reply
from coup_tui.client.table_status import has_stepped_away, has_winner
from coup_tui.text import Narrator

Topic = int | str
"""What is being asked: a question's number, or one of the two names below."""

_SEED, _GO_ON = "seed", "go on"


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


class PromptController:
    def __init__(
        self, session: TableSession, hints: Hints, permits: Callable[[Move], bool] = bool
    ) -> None:
        """`permits` is asked before a chosen move is played. The tutorial refuses some."""
        assert session.scene.game
        self.scene, self.game = session.scene, session.scene.game  # the latest of this game
        self.narrator = Narrator([player.name for player in self.game.players], self.game.view.seat)
        self.prompt = Prompt()
        self.topic: Topic | None = None
        self.aiming: Verb | None = None  # an action whose target is being chosen
        self.hidden = False  # the player's cards
        self._session, self._hints, self._permits = session, hints, permits
        self.held: tuple[int, Move] | None = None  # the answer to the question of this number
        self._answered: Scene | None = None  # a scene that is out of date, though none has followed

    @property
    def is_over(self) -> bool:
        latest = self._session.scene
        is_replaced = not latest.game or latest.game.id != self.game.id
        return latest.ended or is_replaced or bool(self.game.report)

    def follow(self) -> None:
        """Bring the prompt up to the session's latest scene."""
        latest = self._session.scene
        if latest.game and latest.game.id == self.game.id:
            self.scene, self.game = latest, latest.game
        scene, game = self.scene, self.game
        # Just after "go on", the events are newer than the rest of the scene.
        self.narrator.has_winner = has_winner(game) and not scene.may_go_on
        self.narrator.dropped = game.dropped
        away = has_stepped_away(scene)
        self._settle_held(scene, game, away)
        if (topic := self._topic_of(scene, game, away)) != self.topic:
            self.topic, self.aiming = topic, None
        context = PromptContext(game.view, self.narrator, self._hints, self.hidden)
        if topic == _SEED:
            self.prompt = waiting.seed_question(context, game)
        elif isinstance(topic, int) and game.view.question:
            self.prompt = self._ask(context, game.view.question)._replace(urgent=True)
        elif scene.contact is not Contact.TOGETHER or topic == _GO_ON:
            self.prompt = waiting.out_of_reach(context, scene, game)
        elif away and game.view.state.winner is None:
            self.prompt = waiting.stepped_away(context, scene, game)
        else:
            held = self.held[1] if self.held else None
            self.prompt = waiting.waiting(context, scene, game, held)

    def _ask(self, context: PromptContext, question: q.Question) -> Prompt:
        if isinstance(question, q.ChooseAction):
            return turn.targets(context, self.aiming) if self.aiming else turn.actions(context)
        if isinstance(question, q.ChallengeWindow | q.BlockWindow):
            return windows.window(context, question)
        return cards.choice_of_cards(context, question)

    def _topic_of(self, scene: Scene, game: GameScene, away: bool) -> Topic | None:
        if scene is self._answered or game.report:
            return None
        if game.asked_to_open:
            return _SEED
        if scene.may_go_on:  # No answer can be played until that is settled.
            return _GO_ON
        question = game.view.question
        return question.number if question and game.asked and not away else None

    def _settle_held(self, scene: Scene, game: GameScene, away: bool) -> None:
        """A challenge would have taken the held answer's number, so then the player is asked."""
        if self.held is None or game.view.state.asked < self.held[0]:
            return
        (number, move), question = self.held, game.view.question
        due = isinstance(question, q.BlockWindow) and question.number == number and not away
        if due and not game.asked:
            return
        self.held = None
        if due:
            self._answered = scene
            self._session.play(number, move)

    def choose(self, topic: Topic | None, answer: Move | Verb | Reply) -> None:
        """Nothing happens unless the topic is still the open one, and offers that answer."""
        self.follow()
        offered = (choice.answer for choice in self.prompt.choices if not choice.is_barred)
        if topic != self.topic or answer not in offered:
            return
        if isinstance(answer, Verb):
            aims = [move for move in self.game.view.moves if move.verb is answer]
            # A coup shares its key with a challenge, so it is never one press away.
            if len(aims) > 1 or answer in (Verb.COUP, Verb.CONVERT):
                self.aiming = answer
                return
            answer = aims[0]
        if isinstance(answer, Move):
            self._play(answer)
        elif answer is Reply.GO_ON:
            self._answered = self.scene
            self._session.go_on()
        elif answer is not Reply.WAIT:
            self._answered = self.scene
            self._session.open_seed(answer is Reply.OPEN_SEED)

    def _play(self, move: Move) -> None:
        assert isinstance(self.topic, int)
        self.aiming = None
        if not self._permits(move):
            return
        if move != CHALLENGE and windows.may_block_next(self.game.view):
            self.held, move = (self.topic + 1, move), PASS
        self._answered = self.scene
        self._session.play(self.topic, move)

    def back(self) -> None:
        """Out of picking a target; or take back the answer that is held for the block window."""
        self.aiming = self.held = None
