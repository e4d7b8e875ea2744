"""One game: its story as it happens, and each prompt as a question."""

import asyncio
import time
from typing import NamedTuple

from coup_engine import Move, Verb, View
from coup_engine.questions import ChallengeWindow, ChooseAction
from coup_protocol import Contact, Countdown
from coup_tui.client import table_status
from coup_tui.client.coach import ask_coach
from coup_tui.client.help import fairness_paragraphs
from coup_tui.client.notices import game_warning
from coup_tui.client.prompt_controller import PromptController, TableSession, Topic
from coup_tui.client.prompts.base import Choice, Hints, Reply
from coup_tui.client.story_feed import StoryFeed
from coup_tui.client.table_status import Command
from coup_tui.plain import sentences
from coup_tui.plain.commands import Handler, word_for
from coup_tui.plain.dialogue import Dialogue
from coup_tui.plain.questions import NumberedQuestion, Option, labelled, sentence
from coup_tui.plain.sentences import spoken
from coup_tui.plain.transcript import Transcript
from coup_tui.text import _, card, listed, say, text_of

_HURRY_SECONDS = 5  # are left when the player is reminded
# A cheating host can choose when these are asked, to catch a line that was meant for a move.
_FOR_GOOD = (Reply.OPEN_SEED, Reply.GO_ON)


class _Situation(NamedTuple):
    """What is told when it changes. Whom the game waits for is told only on request."""

    contact: Contact = Contact.TOGETHER
    is_away: bool = False
    holds_block: bool = False
    absent: tuple[int, ...] = ()


class PlainGame:
    def __init__(
        self, session: TableSession, dialogue: Dialogue, transcript: Transcript, bell: bool
    ) -> None:
        back, away = word_for("back"), word_for("away")
        hints = Hints(
            take_seat_back=say(_("Type {word} to take it back.").format(word=away)),
            take_block_back=say(_("Type {word} to take that back.").format(word=back)),
        )
        self.controller = PromptController(session, hints, self.permits)
        self._session, self._dialogue, self._bell = session, dialogue, bell
        self._transcript = transcript
        self._say = dialogue.console.say
        self._feed = StoryFeed(self.controller.narrator, session.scene)
        self._situation = _Situation()
        self._countdown: Countdown | None = None  # of the open topic
        self._has_told_sides = False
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
                option = await self._dialogue.ask(self.question)
                topic = self._topic
                if option.value not in _FOR_GOOD or await self._is_sure(option):
                    self.controller.choose(topic, option.value)
                if option.value is Reply.WAIT:
                    self._say(_("The table waits."))
        finally:
            self._cancel_reminder()

    async def _is_sure(self, option: Option) -> bool:
        intro = [labelled(option.label, option.details), _("That cannot be undone. Are you sure?")]
        return await self._dialogue.confirm(intro, _("I am sure"), _("Not now"))

    def tell_news(self) -> None:
        controller = self.controller
        controller.follow()
        scene, game = controller.scene, controller.game
        is_closed = controller.topic != self._topic
        if is_closed and self._countdown and time.monotonic() >= self._countdown.ends:
            self._countdown = None
            self._transcript.tell(_("Your time has run out, so a safe move is played for you."))
        items = self._feed.take(scene, game)
        self._transcript.tell(*(sentence(text_of(item.line)) for item in items))
        if not self._has_told_sides and (sides := list(sentences.sides(game))):
            self._has_told_sides = True
            self._transcript.tell(*sides)
        self._tell_situation()

    def _tell_situation(self) -> None:
        controller, before = self.controller, self._situation
        scene, game = controller.scene, controller.game
        is_away = table_status.has_stepped_away(scene)
        holds_block = bool(controller.held and controller.held[1].verb is Verb.BLOCK)
        now = self._situation = _Situation(scene.contact, is_away, holds_block, (*game.absences,))
        if controller.is_over:
            return
        for seat in before.absent:
            if seat not in now.absent and seat in game.view.state.playing:
                self._transcript.tell(_("{name} is back.").format(name=game.players[seat].name))
        if before.contact is not now.contact is Contact.TOGETHER:
            self._transcript.tell(_("The game goes on."))
        elif now not in (before, _Situation()) and controller.topic is None:
            self._say(*self._waiting())
        elif now.contact is not before.contact:  # A question is open, and stays so.
            self._transcript.tell(game_warning(scene))

    def question(self) -> NumberedQuestion | None:
        controller, prompt, game = self.controller, self.controller.prompt, self.controller.game
        self._follow_topic()
        if controller.topic is None or controller.is_over:
            return None
        title, text = sentence(text_of(prompt.title)), text_of(prompt.text)
        intro = [line for line in (title, text) if not self._transcript.just_told(line)]
        if isinstance(game.view.question, ChooseAction) and not controller.aiming:
            intro += [sentences.hand(game), *sentences.sides(game)]
        if game.countdown:
            intro.append(next(sentences.time_left(game)))
        options = [_option(choice, game.view) for choice in prompt.choices]
        return NumberedQuestion((game.id, controller.topic, controller.aiming), intro, options)

    def _follow_topic(self) -> None:
        """Ring for a new topic, and keep the reminder in step with its timer."""
        topic, is_new = self.controller.topic, self.controller.topic != self._topic
        countdown = None if topic is None else self.controller.game.countdown
        if is_new and topic is not None and self._bell:
            self._dialogue.console.ring()
        if countdown != self._countdown or is_new:
            self._cancel_reminder()
            if countdown and not is_new:
                self._tell_time()  # A timer starts late for a player who has just come back.
            if countdown and countdown.length > 2 * _HURRY_SECONDS:
                delay = countdown.ends - _HURRY_SECONDS - time.monotonic()
                self._reminder = asyncio.get_running_loop().call_later(delay, self._tell_time)
        self._topic, self._countdown = topic, countdown

    def _cancel_reminder(self) -> None:
        if self._reminder:
            self._reminder.cancel()

    def _tell_time(self) -> None:
        self._say(next(sentences.time_left(self.controller.game)))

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
        if is_away := table_status.has_stepped_away(self.controller.scene):
            self._say(_("You play your seat again."))
        self._session.step_away(not is_away)

    def _tell_fairness(self, _rest: str) -> None:
        self._say(*map(spoken, fairness_paragraphs(self.controller.game)))

    async def _advise(self, _rest: str) -> None:
        advice = await ask_coach(self.controller)
        self._say(
            text_of(advice[0]) if advice else _("Ask the coach when you have a choice to make.")
        )


def _option(choice: Choice, view: View) -> Option:
    """After the first round, an action still says its effect and risk, but not who blocks it."""
    answer, label, state = choice.answer, choice.label, view.state
    details = choice.details[0]
    if choice.explanation and not choice.is_barred:
        details = choice.explanation[0 if state.turn.number <= len(state.seats) else 1]
    verb = answer.verb if isinstance(answer, Move) and answer.target is None else answer
    words = verb.value if isinstance(verb, Verb) else ""
    if isinstance(answer, Move) and verb is Verb.KEEP:
        label = listed([card(each) for each in answer.cards])
    if answer is Reply.GO_ON:
        words = "go on"
    is_attacked = state.turn.target == view.seat and not state.turn.block
    if isinstance(view.question, ChallengeWindow) and not is_attacked:  # "Do you believe Bo?"
        words += f" {_('yes') if verb is Verb.PASS else _('no')}"
    return Option(text_of(label), answer, spoken(details), words, choice.is_barred)
