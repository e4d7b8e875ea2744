"""The player's side of the table: which prompt is open, and what comes of choosing from it."""

import time
from collections.abc import Callable

from coup_engine import Move, Verb
from coup_engine.moves import CHALLENGE, PASS
from coup_engine.questions import BlockWindow
from coup_protocol import Contact, GameScene, Scene
from coup_tui.client.prompts import PromptContext, prompt_for, waiting
from coup_tui.client.prompts.windows import may_block_next
from coup_tui.client.session import TableSession
from coup_tui.fullscreen.screens.game.key_guard import KeyGuard
from coup_tui.fullscreen.widgets.prompt import Prompt
from coup_tui.text.narration import Narrator

_SEED, _GO_ON = "seed", "go on"


class PromptController:
    def __init__(
        self, session: TableSession, narrator: Narrator, permits: Callable[[Move], bool]
    ) -> None:
        self.prompt = Prompt()
        self.cursor = 0
        self.topic: int | str | None = None  # what is being asked: a question's number, or a name
        self.aiming: Verb | None = None
        self.hidden = False
        self.guard = KeyGuard()
        self._session, self._narrator, self._permits = session, narrator, permits
        self._held: tuple[int, Move] | None = None  # the answer to the question of this number
        self._answered: Scene | None = None  # a scene that is out of date, though none has followed

    def follow(self, scene: Scene, game: GameScene) -> None:
        away = bool(scene.me and scene.me.autopilot)
        self._settle_held(scene, game, away)
        topic = self._topic_of(scene, game, away)
        if topic != self.topic:
            self.topic, self.aiming, self.prompt = topic, None, Prompt()
            self.guard.new_prompt(time.monotonic())
        context = PromptContext(game.view, self._narrator, self.hidden)
        if topic == _SEED:
            prompt = waiting.seed_question(context, game)
        elif isinstance(topic, int):
            prompt = prompt_for(context, self.aiming)
        elif scene.contact is not Contact.TOGETHER or topic == _GO_ON:
            prompt = waiting.out_of_reach(context, scene, game)
        elif away and game.view.state.winner is None:
            prompt = waiting.stepped_away(context, scene, game)
        else:
            prompt = waiting.waiting(context, scene, game, self._held[1] if self._held else None)
        if [c.answer for c in prompt.choices] != [c.answer for c in self.prompt.choices]:
            self.cursor = prompt.start
        self.prompt = prompt

    def _topic_of(self, scene: Scene, game: GameScene, away: bool) -> int | str | None:
        if scene is self._answered or game.report:
            return None
        if game.asked_to_open:
            return _SEED
        if (question := game.view.question) and game.asked and not away:
            return question.number
        return _GO_ON if scene.may_go_on else None

    def _settle_held(self, scene: Scene, game: GameScene, away: bool) -> None:
        """A challenge would have taken the held answer's number, so then the player is asked."""
        if self._held is None or game.view.state.asked < self._held[0]:
            return
        (number, move), question = self._held, game.view.question
        due = isinstance(question, BlockWindow) and question.number == number and not away
        if due and not game.asked:
            return
        self._held = None
        if due:
            self._answered = scene
            self._session.play(number, move)

    def choose(self, index: int, scene: Scene, game: GameScene) -> None:
        self.cursor = index
        answer = self.prompt.choices[index].answer
        if isinstance(answer, Verb):
            aims = [move for move in game.view.moves if move.verb is answer]
            # A coup shares its key with a challenge, so it is never one press away.
            if len(aims) > 1 or answer in (Verb.COUP, Verb.CONVERT):
                self.aiming = answer
                return
            answer = aims[0]
        if isinstance(answer, Move):
            self._play(answer, scene, game)
        elif self.topic == _SEED:
            self._answered = scene
            self._session.open_seed(bool(answer))
        elif answer:
            self._answered = scene
            self._session.go_on()

    def _play(self, move: Move, scene: Scene, game: GameScene) -> None:
        assert isinstance(self.topic, int)
        self.aiming = None
        if not self._permits(move):
            return
        if move != CHALLENGE and may_block_next(game.view):
            self._held, move = (self.topic + 1, move), PASS
        self._answered = scene
        self._session.play(self.topic, move)

    def back(self) -> None:
        """Out of picking a target; or take back the answer that is held for the block window."""
        self.aiming = self._held = None

    def index_of(self, key: str) -> int | None:
        return next((i for i, c in enumerate(self.prompt.choices) if c.key == key), None)

    def move_cursor(self, steps: int) -> None:
        if self.prompt.choices:
            self.cursor = (self.cursor + steps) % len(self.prompt.choices)

    def point_at(self, move: Move) -> None:
        for index, choice in enumerate(self.prompt.choices):
            if choice.answer == move or choice.answer is move.verb:
                self.cursor = index

    @property
    def target_keys(self) -> dict[int, str]:
        """By seat, while a target is being picked."""
        answers = ((choice.answer, choice.key) for choice in self.prompt.choices)
        return {a.target: key for a, key in answers if isinstance(a, Move) and a.target is not None}
