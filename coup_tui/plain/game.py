"""One game: its story as it happens, and each prompt as a question."""

import asyncio
import time
from collections.abc import Callable

from coup_engine import Move, Verb
from coup_engine.questions import ChooseAction
from coup_protocol import Contact
from coup_tui.client import table_status
from coup_tui.client.coach import ask_coach
from coup_tui.client.help import fairness_paragraphs
from coup_tui.client.prompt_controller import PromptController, Topic
from coup_tui.client.prompts.base import Choice, Hints, Reply
from coup_tui.client.session import TableSession
from coup_tui.client.story_feed import StoryFeed
from coup_tui.client.table_status import Command
from coup_tui.plain import sentences
from coup_tui.plain.commands import Handler, word_for
from coup_tui.plain.dialogue import Dialogue
from coup_tui.plain.questions import NumberedQuestion, Option, sentence
from coup_tui.plain.sentences import spoken
from coup_tui.text import _, say, text_of

_HURRY_SECONDS = 5  # are left when the player is reminded
_USUAL_SITUATION = Contact.TOGETHER, False, False, ()


class PlainGame:
    def __init__(
        self, session: TableSession, dialogue: Dialogue, tell: Callable[[str], None], bell: bool
    ) -> None:
        """`tell` says a line of the story, and keeps it for `last`."""
        back, away = word_for("back"), word_for("away")
        hints = Hints(
            take_seat_back=say(_("Type {word} to take it back.").format(word=away)),
            take_block_back=say(_("Type {word} to take that back.").format(word=back)),
        )
        self.controller = PromptController(session, hints, self.permits)
        self._session, self._dialogue, self._tell, self._bell = session, dialogue, tell, bell
        self._say = dialogue.console.say
        self._feed = StoryFeed(self.controller.narrator, session.scene)
        self._last_told = ""
        self._situation: object = None
        self._topic: Topic | None = None
        self._reminder: asyncio.TimerHandle | None = None

    def permits(self, move: Move) -> bool:
        return True

    def commands(self) -> dict[str, Handler]:
        controller = self.controller
        offered = table_status.commands(
            controller.scene, controller.game, False, self._session.is_solo
        )
        extras: dict[Command, tuple[str, Handler]] = {
            Command.FAIRNESS: ("fair", self._tell_fairness),
            Command.COACH: ("coach", self._advise),
            Command.STEP_AWAY: ("away", self._toggle_away),
        }
        return {
            "hand": lambda _rest: self._say(sentences.hand(controller.game)),
            "table": lambda _rest: self._say(
                *sentences.game_table(controller.scene, controller.game)
            ),
            "time": lambda _rest: self._say(*sentences.time_left(controller.game)),
            "again": lambda _rest: self._say(*self._waiting()),
            "back": self._take_back,
            **dict(extras[command] for command in offered if command in extras),
        }

    async def play(self) -> None:
        """Until `tell_news` raises."""
        try:
            while True:
                answer = (await self._dialogue.ask(self.question)).value
                self.controller.choose(self._topic, answer)
                if answer is Reply.WAIT:
                    self._say(_("The table waits."))
        finally:
            if self._reminder:
                self._reminder.cancel()

    def tell_news(self) -> None:
        controller = self.controller
        controller.follow()
        scene, game = controller.scene, controller.game
        for item in self._feed.take(scene, game):
            if line := sentence(text_of(item.line)):
                self._tell(line)
                self._last_told = line
        # Whom the game waits for changes all the time, and is told only on request.
        is_away = bool(scene.me and scene.me.autopilot)
        holds_block = bool(controller.held and controller.held[1].verb is Verb.BLOCK)
        situation = scene.contact, is_away, holds_block, tuple(game.absences)
        if situation not in (self._situation, _USUAL_SITUATION) and controller.topic is None:
            self._say(*self._waiting())
        self._situation = situation

    def question(self) -> NumberedQuestion | None:
        controller, prompt = self.controller, self.controller.prompt
        if controller.topic != self._topic:
            self._topic = controller.topic
            self._call_attention()
        if controller.topic is None or controller.is_over:
            return None
        text = text_of(prompt.text)
        intro = [sentence(text_of(prompt.title)), text * (text != self._last_told)]
        if isinstance(controller.game.view.question, ChooseAction) and not controller.aiming:
            intro.append(sentences.hand(controller.game))
        if controller.game.countdown:
            intro.append(next(sentences.time_left(controller.game)))
        options = list(map(_option, prompt.choices))
        return NumberedQuestion(
            (controller.game.id, controller.topic, controller.aiming), intro, options
        )

    def _call_attention(self) -> None:
        if self._reminder:
            self._reminder.cancel()
        if self._topic is None:
            return
        if self._bell:
            self._dialogue.console.ring()
        countdown = self.controller.game.countdown
        if countdown and countdown.length > 2 * _HURRY_SECONDS:
            self._reminder = asyncio.get_running_loop().call_later(
                countdown.ends - _HURRY_SECONDS - time.monotonic(),
                lambda: self._say(next(sentences.time_left(self.controller.game))),
            )

    def _waiting(self) -> list[str]:
        prompt = self.controller.prompt
        return [sentence(text_of(line)) for line in (prompt.title, prompt.text, prompt.note[0])]

    def _take_back(self, _rest: str) -> None:
        if not (self.controller.aiming or self.controller.held):
            self._say(_("There is nothing to take back."))
            return
        self._say(_("That is taken back."))
        self._dialogue.withdraw()
        self.controller.back()

    def _toggle_away(self, _rest: str) -> None:
        me = self.controller.scene.me
        if is_away := bool(me and me.autopilot):
            self._say(_("You play your seat again."))
        self._session.step_away(not is_away)

    def _tell_fairness(self, _rest: str) -> None:
        self._say(*map(spoken, fairness_paragraphs(self.controller.game)))

    async def _advise(self, _rest: str) -> None:
        advice = await ask_coach(self.controller)
        self._say(
            text_of(advice[0]) if advice else _("Ask the coach when you have a choice to make.")
        )


def _option(choice: Choice) -> Option:
    answer = choice.answer
    details = choice.details if choice.is_barred else choice.explanation or choice.details
    verb = answer.verb if isinstance(answer, Move) and answer.target is None else answer
    words = verb.value if isinstance(verb, Verb) else ""
    return Option(text_of(choice.label), answer, spoken(details[0]), words, choice.is_barred)
